package io.braid.driver.connector.duckdb;

import static java.util.Objects.requireNonNull;

import io.braid.driver.buffer.TextCells;
import io.braid.driver.scan.Rows;
import io.braid.driver.spi.ValueReader;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.Fragment;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.jspecify.annotations.Nullable;

/** A source's rows as a table function. DuckDB's appender would run a statement for each 2,048 rows, which takes most of its time. */
final class DuckDbLoader implements DuckDBTableFunction<Object, Object, Object> {
    private static final long BATCH_CHARACTERS = 2 << 20;
    private static final AtomicLong LOADS = new AtomicLong();

    private @Nullable Rows source;
    private final List<ColumnTransfer> transfers = new ArrayList<>();
    private final List<Function<Exception, SQLException>> losses = new ArrayList<>();
    private int batchSize;
    private int nextInBatch;
    private boolean ended;
    // DuckDB keeps only the message of what a function throws.
    private volatile @Nullable SQLException failure;

    DuckDbLoader(Rows rows) {
        this.source = rows;
    }

    static long[] load(DuckDb duck, Rows rows, List<Fragment> fragments, ValueReader values) throws SQLException {
        DuckDbLoader loader = new DuckDbLoader(rows);
        boolean shared = fragments.size() > 1;
        String part = shared ? loader.add(Type.INTEGER, values, "the part") : "";
        List<String> inserts = new ArrayList<>();
        for (Fragment fragment : fragments) {
            StringJoiner insert = new StringJoiner(", ", "INSERT INTO " + fragment.name() + " SELECT ", " FROM ");
            for (int i = 0; i < fragment.types().size(); i++) {
                insert.add(loader.add(fragment.types().get(i), values, fragment.describe(i)));
            }
            inserts.add(insert.toString());
        }
        String function = loader.register(duck.connection());
        try {
            if (!shared) {
                return new long[] {duck.update(inserts.get(0) + function)};
            }
            duck.execute("CREATE TABLE shared AS FROM " + function);
            long[] counts = new long[fragments.size()];
            for (int i = 0; i < counts.length; i++) {
                counts[i] = duck.update(inserts.get(i) + "shared WHERE " + part + " = " + i);
            }
            duck.execute("DROP TABLE shared");
            return counts;
        } catch (SQLException e) {
            throw loader.causeOf(e);
        }
    }

    @Override
    public Object bind(DuckDBTableFunctionBindInfo info) throws SQLException {
        for (int i = 0; i < transfers.size(); i++) {
            try (DuckDBLogicalType type = transfers.get(i).logicalType()) {
                info.addResultColumn("v" + i, type);
            }
        }
        return this;
    }

    @Override
    public Object init(DuckDBTableFunctionInitInfo info) {
        info.setMaxThreads(1);
        return this;
    }

    @Override
    public synchronized long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk) throws SQLException {
        try {
            return fill(chunk);
        } catch (SQLException e) {
            failure = e;
            throw e;
        }
    }

    /** Returns the SQL for the column's value. {@code loss} makes the error for one that its type cannot hold. */
    String add(ColumnTransfer transfer, Function<Exception, SQLException> loss) {
        transfers.add(transfer);
        losses.add(loss);
        return transfer.arrival().replace("{0}", "v" + (transfers.size() - 1));
    }

    /** Returns the call that gives the rows, once. */
    String register(Connection connection) throws SQLException {
        String function = "rows_" + LOADS.incrementAndGet();
        try (DuckDBTableFunctionBuilder builder = DuckDBFunctions.tableFunction()) {
            builder.withName(function).withFunction(this).register(connection);
        }
        return function + "()";
    }

    /** DuckDB keeps a function for as long as its database lives. */
    synchronized void forgetRows() {
        source = null;
        transfers.clear();
    }

    SQLException causeOf(SQLException reported) {
        return Objects.requireNonNullElse(failure, reported);
    }

    private String add(Type type, ValueReader values, String name) {
        return add(ColumnTransfer.of(type, values), cause -> Errors.lossy(name, type, cause));
    }

    private int fill(DuckDBDataChunkWriter chunk) throws SQLException {
        Rows rows = requireNonNull(source);
        int capacity = (int) chunk.capacity();
        ColumnBatch[] columns = new ColumnBatch[transfers.size()];
        Arrays.setAll(columns, i -> new ColumnBatch(transfers.get(i), chunk.vector(i), capacity));
        int count = 0;
        for (long characters = 0; count < capacity && characters < BATCH_CHARACTERS && !ended; ) {
            if (nextInBatch == batchSize) {
                batchSize = rows.nextBatch();
                nextInBatch = 0;
                ended = batchSize == 0;
            }
            if (!ended) {
                count += copyRows(rows, columns, count, Math.min(capacity - count, batchSize - nextInBatch));
                characters = 0;
                for (ColumnBatch column : columns) {
                    characters += column.characters();
                }
            }
        }
        for (ColumnBatch column : columns) {
            column.handOver(count);
        }
        return count;
    }

    /** Copies some of the next {@code most} rows of the batch, and returns how many. Only a page is known to be small. */
    private int copyRows(Rows rows, ColumnBatch[] columns, int at, int most) throws SQLException {
        Rows.Paged paged = rows.paged();
        if (paged == null) {
            copyRow(rows, nextInBatch++, columns, at, true);
            return 1;
        }
        TextCells cells = new TextCells(paged.page(), nextInBatch, most);
        boolean hasCells = IntStream.rangeClosed(1, columns.length).anyMatch(paged.decoder()::isPlain);
        BitSet left = new BitSet();
        for (int i = 0; i < columns.length; i++) {
            columns[i].take(cells, paged.decoder(), i + 1, at, most);
            left.or(columns[i].left());
            if (hasCells) {
                cells.nextColumn();
            }
        }
        for (int row = left.nextSetBit(at); row >= 0; row = left.nextSetBit(row + 1)) {
            copyRow(rows, nextInBatch + row - at, columns, row, false);
        }
        nextInBatch += most;
        return most;
    }

    private void copyRow(Rows rows, int index, ColumnBatch[] columns, int at, boolean isWhole) throws SQLException {
        rows.seek(index);
        for (int i = 0; i < columns.length; i++) {
            try {
                if (isWhole || columns[i].left().get(at)) {
                    columns[i].copy(rows.holder(i + 1), rows.position(i + 1), at);
                }
            } catch (SQLException | ArithmeticException | DateTimeException | IllegalArgumentException e) {
                throw losses.get(i).apply(e);
            }
        }
    }
}
