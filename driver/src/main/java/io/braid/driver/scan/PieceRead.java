package io.braid.driver.scan;

import static java.util.Objects.requireNonNull;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.JdbcMetadata;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.ResultPiece;
import io.braid.driver.spi.Source;
import io.braid.driver.support.Resources;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Settings;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One query whose result the vendor's driver divides. Several pieces download at once, and are read in their order. */
public final class PieceRead implements Read {
    private final Statement statement;
    private final ResultSet whole;
    private final Iterator<ResultPiece> unopened;
    private final int window;
    private final Deque<ResultSet> open = new ConcurrentLinkedDeque<>();
    private final CancellationScope scope;

    private PieceRead(
            Statement statement,
            ResultSet whole,
            List<ResultPiece> pieces,
            CancellationScope scope,
            Settings settings) {
        long largest = pieces.stream().mapToLong(ResultPiece::bytes).max().orElse(0);
        this.statement = statement;
        this.whole = whole;
        this.unopened = pieces.iterator();
        this.window = (int) Math.max(
                1, Math.min(Math.min(settings.readers(), pieces.size()), settings.memoryLimit() / (largest + 1)));
        this.scope = scope;
    }

    public static PieceRead open(Plan.Pieces plan, JdbcMetadata metadata, ReadContext context) throws SQLException {
        Source.User user = context.user();
        CancellationScope scope = context.scope();
        RemoteQuery query = context.query(plan.input().sql());
        Statement statement = query.open(user.connection());
        try {
            ResultSet whole = scope.run(statement, () -> query.executeQuery(statement));
            context.warnings().add(statement.getWarnings());
            return new PieceRead(
                    statement, whole, metadata.divide(whole, plan.count(), plan.bytes()), scope, context.settings());
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, statement);
            throw e;
        }
    }

    @Override
    public List<SourceRows> rows(Plan.Scan scan) throws SQLException {
        return List.of(new LiveRows(requireNonNull(fillWindow()), () -> {
            scope.check();
            open.remove().close();
            return fillWindow();
        }));
    }

    /** A piece's own metadata lacks what only the session knows. */
    @Override
    public ResultSet description(Plan.Scan scan) {
        return whole;
    }

    @Override
    public @Nullable StoredRows store(Plan.Scan scan, int extraPerRow, LongPredicate hasRoom) {
        throw new IllegalStateException("Pieces are never the input of a join");
    }

    @Override
    public int connections() {
        return window;
    }

    @Override
    public void close() throws SQLException {
        Resources.closeAll(Stream.<AutoCloseable>concat(
                        Stream.generate(open::poll).takeWhile(Objects::nonNull), Stream.of(statement))
                .toList());
    }

    private @Nullable ResultSet fillWindow() throws SQLException {
        while (open.size() < window && unopened.hasNext()) {
            open.add(unopened.next().opener().call());
        }
        return open.peek();
    }
}
