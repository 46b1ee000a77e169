package io.braid.driver.scan;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.spi.PlainVendor;
import io.braid.driver.spi.ReaderGroup;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.support.Resources;
import io.braid.driver.support.Threads;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Fetch;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Scans that the caller reads from the vendor's own streaming result, on the user's connection. It is for
 * a program that has asked for the vendor's cursor, and for a driver whose rows cannot be copied.
 */
public final class CursorRead implements Read {
    private final ReadContext context;
    private final ReaderGroup.Reader member;
    private final boolean mayPause;
    private final int maxRows;
    private volatile boolean finished;
    private final Deque<Statement> statements = new ConcurrentLinkedDeque<>();
    private final AtomicBoolean released = new AtomicBoolean();
    private volatile @Nullable Open open;

    @GuardedBy("this")
    private @Nullable CompletableFuture<Boolean> draining;

    private volatile @Nullable SQLException failure;

    /** {@code recorder} is null if the result needs no help when the connection is used for something else. */
    private record Open(
            Statement statement, ResultSet result, @Nullable RecordedResult recorder) {}

    public CursorRead(ReaderGroup group, long maxRows, ReadContext context) {
        this.maxRows = (int) Math.min(maxRows, Integer.MAX_VALUE);
        this.context = context;
        this.member = group.members().get(0);
        this.mayPause = group.mayPause() && !context.user().marks().isUnwrapped();
    }

    @Override
    public List<SourceRows> rows(Plan.Scan scan) throws SQLException {
        Open started = start(scan);
        return List.of(new LiveRows(started.recorder == null ? started.result : started.recorder.face(), () -> {
            context.warnings().add(started.result.getWarnings());
            release(true);
            return null;
        }));
    }

    @Override
    public ResultSet description(Plan.Scan scan) throws SQLException {
        return start(scan).result;
    }

    @Override
    public @Nullable StoredRows store(Plan.Scan scan, int extraPerRow, LongPredicate hasRoom) throws SQLException {
        return LiveStore.load(scan, extraPerRow, hasRoom, context, statements::push);
    }

    @Override
    public boolean occupiesConnection() {
        return !released.get();
    }

    /** On a thread of its own, so that whoever waits can give up. */
    @Override
    public boolean drain(long millis) {
        CompletableFuture<Boolean> task;
        synchronized (this) {
            if (draining == null) {
                draining = released.get()
                        ? CompletableFuture.completedFuture(true)
                        : Threads.async(Threads.executor("braid-reader"), this::takeRest);
            }
            task = draining;
        }
        return Threads.await(task, millis);
    }

    @Override
    public @Nullable SQLException failure() {
        return failure;
    }

    @Override
    public void finish() {
        finished = true;
    }

    @Override
    public int connections() {
        return 1;
    }

    /** The result first: a driver skips what is left of it, where its statement would load that. */
    @Override
    public void close() throws SQLException {
        Open started = open;
        List<AutoCloseable> steps = new ArrayList<>();
        if (started != null) {
            steps.add(started.result);
        }
        Stream.generate(statements::poll).takeWhile(Objects::nonNull).forEach(steps::add);
        steps.add(() -> release(false));
        Resources.closeAll(steps);
    }

    private Open start(Plan.Scan scan) throws SQLException {
        Open started = open;
        if (started != null) {
            return started;
        }
        RemoteQuery query = context.query(member.check().guarded(scan.sql()));
        Statement statement = query.open(context.user().connection());
        statements.push(statement);
        statement.setMaxRows(maxRows);
        Fetch fetch = context.fetch();
        PlainVendor streaming =
                fetch.cursor() != Fetch.Cursor.AT_SERVER && mayPause ? (PlainVendor) member.vendor() : null;
        int unstreamed = fetch.cursor() == Fetch.Cursor.AT_SERVER ? fetch.mostRows() : 0;
        statement.setFetchSize(
                streaming != null ? streaming.streamingFetchSize(scan.fetchSize(), fetch.mostRows()) : unstreamed);
        ResultSet result;
        try {
            result = context.scope().run(statement, () -> query.executeQuery(statement));
        } catch (SQLException e) {
            throw member.check().explain(e);
        }
        started = new Open(
                statement,
                result,
                streaming == null || streaming.keepsInterruptedResults() ? null : new RecordedResult(result));
        open = started;
        context.scope().add(statement::cancel);
        if (streaming == null) {
            release(true);
        }
        return started;
    }

    private boolean takeRest() throws SQLException {
        Open started = requireNonNull(open);
        while (finished && started.result.next()) {
            // A limit has been met, so nobody wants these.
        }
        failure = finished || started.recorder == null ? null : started.recorder.detach();
        release(failure == null);
        return true;
    }

    private void release(boolean clean) throws SQLException {
        Open started = open;
        if (!released.getAndSet(true)) {
            Resources.closeAll(List.<AutoCloseable>of(
                    () -> context.warnings().add(clean && started != null ? started.statement.getWarnings() : null),
                    () -> member.release().run(clean)));
        }
    }
}
