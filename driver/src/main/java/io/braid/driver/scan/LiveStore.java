package io.braid.driver.scan;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.RemoteQuery;
import io.braid.rewriter.plan.Plan;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Keeps all the rows of a query on a driver whose rows cannot be copied: in its own result if that scrolls, and else recorded. */
final class LiveStore {
    // A guess at what a driver spends on a value that it holds.
    private static final int BYTES_PER_CELL = 64;

    private LiveStore() {}

    /** Null if there is no room. The statement, which must stay open, is handed to {@code owner}. */
    static @Nullable StoredRows load(
            Plan.Scan scan, int extraPerRow, LongPredicate hasRoom, ReadContext context, Consumer<Statement> owner)
            throws SQLException {
        Connection user = context.user().connection();
        boolean scrolls = context.user().connector().scrollsInMemory(context.user());
        long rowBytes = extraPerRow + (long) BYTES_PER_CELL * scan.slots();
        RemoteQuery query = context.query(scan.sql());
        Statement statement =
                query.open(user, scrolls ? ResultSet.TYPE_SCROLL_INSENSITIVE : ResultSet.TYPE_FORWARD_ONLY);
        owner.accept(statement);
        statement.setFetchSize(scan.fetchSize());
        if (scrolls) {
            // One more than can fit, so that a result which was cut short is never taken for whole.
            statement.setMaxRows(
                    (int) Math.min(Integer.MAX_VALUE, context.settings().memoryLimit() / rowBytes + 1));
        }
        ResultSet result = context.scope().run(statement, () -> query.executeQuery(statement));
        StoredRows rows;
        if (scrolls) {
            int size = result.last() ? result.getRow() : 0;
            rows = hasRoom.test(size * rowBytes) ? new Scrolled(result, size) : null;
        } else {
            rows = record(result, extraPerRow, hasRoom, context.scope());
        }
        context.warnings().add(statement.getWarnings());
        return rows;
    }

    private static @Nullable StoredRows record(
            ResultSet result, int extraPerRow, LongPredicate hasRoom, CancellationScope scope) throws SQLException {
        int[] types = RecordedRow.types(result);
        List<RecordedRow> rows = new ArrayList<>();
        long bytes = 0;
        while (result.next()) {
            RecordedRow row = new RecordedRow(result, types);
            rows.add(row);
            bytes += row.bytes() + extraPerRow;
            if (!hasRoom.test(bytes)) {
                return null;
            }
            scope.check();
        }
        return new Recorded(rows, result, new RecordedResult(result));
    }

    private record Scrolled(ResultSet result, int size) implements StoredRows {
        @Override
        public ResultSet row(int index) throws SQLException {
            result.absolute(index + 1);
            return result;
        }

        @Override
        public ResultSet pin(int index) throws SQLException {
            return RecordedResult.ofCurrentRow(row(index));
        }
    }

    private record Recorded(List<RecordedRow> rows, ResultSet origin, RecordedResult cursor) implements StoredRows {
        @Override
        public int size() {
            return rows.size();
        }

        @Override
        public ResultSet row(int index) {
            return cursor.show(rows.get(index));
        }

        @Override
        public ResultSet pin(int index) {
            return new RecordedResult(origin).show(rows.get(index));
        }
    }
}
