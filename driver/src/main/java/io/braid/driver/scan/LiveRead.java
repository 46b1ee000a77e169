package io.braid.driver.scan;

import io.braid.driver.pool.Lease;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.driver.support.Resources;
import io.braid.driver.support.Threads;
import io.braid.driver.support.Unsupported;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.plan.Summary;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Scans on a driver whose rows cannot be copied. The parts execute at once on their readers, and the caller then reads
 * each one's own result set, in the memory that the vendor's fetch size allows. Connections are held until it is closed.
 */
public final class LiveRead implements Read {
    private final ReadContext context;
    private final List<Lease> leases;
    private final Set<Statement> open = ConcurrentHashMap.newKeySet();
    private final List<CompletableFuture<ResultSet>> started = new ArrayList<>();

    private final List<Statement> statements = new ArrayList<>();

    private LiveRead(ReadContext context, List<Lease> leases) {
        this.context = context;
        this.leases = leases;
        context.scope().add(this::cancel);
    }

    /** Connects the readers that a split needs, if there is one. */
    public static LiveRead open(@Nullable Split split, ReadContext context) throws SQLException, Declined {
        Source.User user = context.user();
        int wanted = split == null
                ? 0
                : Math.min(context.settings().readers(), split.parts().size());
        List<Lease> leases = wanted == 0 ? List.of() : user.pool().reserve(wanted, Integer.MAX_VALUE / 2);
        try {
            Declined.unless(
                    split == null || leases.size() >= (split.order() == Split.Order.SORTED ? wanted : 1),
                    "too few connections are free (raise braid.maxConnections)");
            if (split != null) {
                imitate(user, leases);
            }
        } catch (Declined | RuntimeException e) {
            leases.forEach(Lease::close);
            throw e;
        }
        return new LiveRead(context, leases);
    }

    @Override
    public List<SourceRows> rows(Plan.Scan scan) throws SQLException {
        List<Sql> parts = Jobs.parts(scan);
        start(scan);
        if (Jobs.order(scan) == Split.Order.SORTED) {
            List<SourceRows> streams = new ArrayList<>();
            for (CompletableFuture<ResultSet> result : started) {
                streams.add(new LiveRows(Threads.join(result), () -> null));
            }
            return streams;
        }
        AtomicInteger finished = new AtomicInteger();
        return List.of(new LiveRows(description(scan), () -> {
            int part = finished.getAndIncrement();
            context.warnings().add(statements.get(part).getWarnings());
            // The first stays open, for its metadata.
            if (part > 0) {
                Statement statement = statements.get(part);
                open.remove(statement);
                statement.close();
            }
            if (started.size() < parts.size()) {
                startNext(scan);
            }
            return part + 1 < parts.size() ? Threads.join(started.get(part + 1)) : null;
        }));
    }

    @Override
    public ResultSet description(Plan.Scan scan) throws SQLException {
        start(scan);
        return Threads.join(started.get(0));
    }

    @Override
    public @Nullable StoredRows store(Plan.Scan scan, int extraPerRow, LongPredicate hasRoom) throws SQLException {
        return LiveStore.load(scan, extraPerRow, hasRoom, context, open::add);
    }

    @Override
    public int connections() {
        return Math.max(1, leases.size());
    }

    @Override
    public boolean hasReaders() {
        return !leases.isEmpty();
    }

    @Override
    public void close() throws SQLException {
        List<AutoCloseable> steps = new ArrayList<>();
        if (!started.stream().allMatch(CompletableFuture::isDone)) {
            steps.add(context.scope()::cancel);
            steps.add(() -> CompletableFuture.allOf(started.toArray(CompletableFuture<?>[]::new))
                    .handle((result, cancelled) -> true)
                    .join());
        }
        steps.add(() -> Resources.closeAll(List.copyOf(open)));
        steps.add(open::clear);
        steps.addAll(leases);
        Resources.closeAll(steps);
    }

    /** Copies the only session state that JDBC can see. */
    private static void imitate(Source.User user, List<Lease> leases) throws Declined {
        try {
            String catalog = Unsupported.name(user.connection()::getCatalog);
            String schema = Unsupported.name(user.connection()::getSchema);
            Threads.runAll("braid-connect", leases, lease -> {
                Connection reader = lease.connection(user.connector().readsInTransaction(user.dialect()));
                if (catalog != null && !catalog.equals(reader.getCatalog())) {
                    lease.noteChanged();
                    reader.setCatalog(catalog);
                }
                if (schema != null && !schema.equals(reader.getSchema())) {
                    lease.noteChanged();
                    reader.setSchema(schema);
                    // Some drivers ignore the call.
                    if (!schema.equals(reader.getSchema())) {
                        throw new SQLException("it stayed in another schema");
                    }
                }
                if (!Objects.equals(catalog, Unsupported.name(reader::getCatalog))) {
                    throw new SQLException("it reached another database");
                }
            });
        } catch (SQLException e) {
            throw new Declined("a reader could not start (" + Summary.SERVERS_WORDS + e.getMessage() + ")");
        }
    }

    private void start(Plan.Scan scan) throws SQLException {
        while (started.size() < Math.max(1, leases.size())) {
            startNext(scan);
        }
    }

    private void startNext(Plan.Scan scan) throws SQLException {
        int part = started.size();
        RemoteQuery query = context.query(Jobs.parts(scan).get(part));
        Statement statement = query.open(
                leases.isEmpty()
                        ? context.user().connection()
                        : leases.get(part % leases.size()).connection());
        open.add(statement);
        statements.add(statement);
        statement.setFetchSize(scan.fetchSize());
        started.add(Threads.async(
                leases.isEmpty() ? Runnable::run : Threads.executor("braid-reader"),
                () -> context.scope().run(statement, () -> query.executeQuery(statement))));
    }

    private void cancel() throws SQLException {
        Resources.closeAll(
                open.stream().<AutoCloseable>map(statement -> statement::cancel).toList());
    }
}
