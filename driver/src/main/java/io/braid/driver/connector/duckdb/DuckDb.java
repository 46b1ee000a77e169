package io.braid.driver.connector.duckdb;

import io.braid.driver.buffer.Budget;
import io.braid.driver.buffer.ScratchDirectory;
import io.braid.driver.cache.LocalTable;
import io.braid.driver.federation.LocalEngine;
import io.braid.driver.scan.Rows;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.ValueReader;
import io.braid.driver.support.Resources;
import io.braid.driver.support.Threads;
import io.braid.rewriter.dialect.duckdb.DuckDbRenderer;
import io.braid.rewriter.dialect.duckdb.FolderRenderer;
import io.braid.rewriter.federation.local.RangeLink;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.pushdown.KeyLink;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.sql.SqlState;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A DuckDB database that lives for one statement. It can reach no file but its own spill, no extension and no network. */
public final class DuckDb implements LocalEngine {
    private static final Renderer RENDERER = new DuckDbRenderer();
    private static final String DRIVER = "org.duckdb.DuckDBDriver";
    // DuckDB cannot work in less.
    private static final long MIN_MEMORY = 64 << 20;
    private static final long MEMORY_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    // The databases that are being filled or queried, and so will give memory back whatever the program does.
    private static final AtomicInteger COMPUTING = new AtomicInteger();
    private static final AtomicBoolean PRELOADING = new AtomicBoolean();
    private static final String MACROS = """
            CREATE MACRO braid_divisor(a, b) AS CASE WHEN b = 0 AND a IS NOT NULL THEN error('[22012] division by zero') ELSE b END;
            CREATE MACRO braid_checked(t, pattern) AS
              CASE WHEN NOT regexp_full_match(trim(t, ' '), pattern) THEN error('[22P02] invalid input for a cast: ' || t) ELSE trim(t, ' ') END;
            CREATE MACRO braid_finite(t) AS CASE WHEN isinf(t) THEN error('[22008] an infinite time has no fields') ELSE t END;
            CREATE MACRO braid_odd_seconds(t) AS
              CASE WHEN isfinite(t) AND t < TIMESTAMPTZ '1973-01-01 00:00:00+00' THEN abs(epoch_us(t::TIMESTAMP) - epoch_us(t)) // 1000000 % 60 END;
            CREATE MACRO braid_instant_text(t) AS CASE WHEN braid_odd_seconds(t) > 0
              THEN regexp_replace(t::VARCHAR, '([+-][0-9]{2})$', '\\1:00') || printf(':%02d', braid_odd_seconds(t)) ELSE t::VARCHAR END;
            CREATE MACRO braid_upper(t) AS
              CASE WHEN contains(t, 'ß') THEN array_to_string([upper(piece) FOR piece IN string_split(t, 'ß')], 'ß') ELSE upper(t) END;
            CREATE MACRO braid_substr(t, start, n) AS CASE WHEN n < 0 THEN error('[22011] negative substring length')
              WHEN start < 1 THEN substr(t, 1, CASE WHEN start + n < 1 THEN 0 ELSE start + n - 1 END) ELSE substr(t, start, n) END;
            """;

    private final Connection connection;
    private final ScratchDirectory spill;
    private final Budget.Reservation memory;
    private final Budget.Reservation disk;
    private final CancellationScope scope;
    private final AtomicBoolean computing = new AtomicBoolean(true);
    private @Nullable Statement reading;

    private DuckDb(
            Connection connection,
            ScratchDirectory spill,
            Budget.Reservation memory,
            Budget.Reservation disk,
            CancellationScope scope) {
        this.connection = connection;
        this.spill = spill;
        this.memory = memory;
        this.disk = disk;
        this.scope = scope;
    }

    public static final class Provider implements LocalEngine.Provider {
        @Override
        public Renderer renderer() {
            return RENDERER;
        }

        @Override
        public LocalEngine open(Settings limits, ZoneId zone, CancellationScope scope) throws SQLException {
            return DuckDb.open(limits, zone, scope);
        }

        @Override
        public Renderer tableRenderer() {
            return new FolderRenderer();
        }

        @Override
        public LocalTable keep(
                String name,
                List<String> columns,
                List<Type> types,
                Rows rows,
                ValueReader values,
                Settings limits,
                CancellationScope scope)
                throws SQLException {
            requirePresent();
            DuckDb duck = DuckDb.open(limits, ZoneOffset.UTC, scope);
            try {
                return DuckDbTable.load(duck, name, columns, types, rows, values);
            } catch (SQLException | RuntimeException e) {
                Resources.closeAfter(e, duck);
                throw e;
            }
        }

        @Override
        public void writeParquet(Rows rows, List<String> names, List<Type> types, ValueReader values, Path file)
                throws SQLException {
            requirePresent();
            ParquetWriter.write(rows, names, types, values, file);
        }

        @Override
        public void preload() {
            if (!PRELOADING.getAndSet(true) && isPresent()) {
                Threads.create("braid-load", DuckDbNative::preload).start();
            }
        }

        @Override
        public boolean isPresent() {
            try {
                Class.forName(DRIVER, true, DuckDb.class.getClassLoader());
                return true;
            } catch (ClassNotFoundException e) {
                return false;
            }
        }

        @Override
        public void requirePresent() throws SQLException {
            if (!isPresent()) {
                throw new SQLFeatureNotSupportedException(
                        "This statement needs DuckDB. Use braid-all.jar, or put the jar of org.duckdb:duckdb_jdbc beside Braid's.",
                        SqlState.FEATURE_NOT_SUPPORTED.code());
            }
        }
    }

    private static DuckDb open(Settings limits, ZoneId zone, CancellationScope scope) throws SQLException {
        Budget.Reservation memory = Budget.memory(limits.memoryLimit());
        Budget.Reservation disk = Budget.disk(limits.spoolLimit());
        long granted = reserve(memory, Math.max(MIN_MEMORY, limits.memoryLimit()), scope);
        Deque<AutoCloseable> undo = new ArrayDeque<>(List.<AutoCloseable>of(memory, COMPUTING::decrementAndGet));
        DuckDb duck;
        try {
            ScratchDirectory spill = scratch();
            undo.push(spill);
            Properties settings = new Properties();
            settings.setProperty("memory_limit", granted + "B");
            settings.setProperty("temp_directory", spill.path().resolve("spill").toString());
            settings.setProperty("max_temp_directory_size", disk.available() + "B");

            duck = new DuckDb(DuckDbNative.connect(settings), spill, memory, disk, scope);
        } catch (SQLException | RuntimeException | LinkageError e) {
            undo.forEach(step -> Resources.closeAfter(e, step));
            throw Resources.asSqlException(e);
        }
        try {
            duck.execute("SET GLOBAL TimeZone = '" + (zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId())
                    + "'; SET GLOBAL errors_as_json = true; SET enable_external_access = false; SET lock_configuration = true; "
                    + MACROS);
            return duck;
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, duck);
            throw e;
        }
    }

    /** Takes as much of what is wanted as the process can spare. For the least that will do, it waits while others are computing. */
    private static long reserve(Budget.Reservation memory, long wanted, CancellationScope scope) throws SQLException {
        while (true) {
            synchronized (COMPUTING) {
                long granted = Math.min(wanted, memory.available());
                if (granted >= MIN_MEMORY || COMPUTING.get() == 0) {
                    memory.hold(Math.max(MIN_MEMORY, granted));
                    COMPUTING.incrementAndGet();
                    return Math.max(MIN_MEMORY, granted);
                }
            }
            scope.check();
            LockSupport.parkNanos(MEMORY_POLL_NANOS);
        }
    }

    static ScratchDirectory scratch() throws SQLException {
        try {
            return ScratchDirectory.create();
        } catch (IOException e) {
            throw new SQLException(
                    "Cannot make a directory in " + System.getProperty("java.io.tmpdir") + ". Set java.io.tmpdir.",
                    SqlState.IO_ERROR.code(),
                    e);
        }
    }

    Connection connection() {
        return connection;
    }

    @Override
    public long[] load(Rows rows, List<Fragment> fragments, ValueReader values) throws SQLException {
        return DuckDbLoader.load(this, rows, fragments, values);
    }

    @Override
    public void addBuckets(RangeLink link) throws SQLException {
        RangeBuckets.add(link, this);
    }

    @Override
    public void createTable(Fragment fragment) throws SQLException {
        List<Type> types = fragment.types();
        execute("CREATE TABLE " + fragment.name()
                + IntStream.range(0, types.size())
                        .mapToObj(i ->
                                "c" + i + " " + RENDERER.mapping(types.get(i)).name())
                        .collect(Collectors.joining(", ", " (", ")")));
    }

    @Override
    public long compute(String sql, long maxRows) throws SQLException {
        execute("CREATE TABLE result AS " + (maxRows > 0 ? "SELECT * FROM (" + sql + ") LIMIT " + maxRows : sql));
        settle();
        return number("SELECT count(*) FROM result");
    }

    /** The bytes that it takes up. */
    record Footprint(long memory, long disk) {}

    /** From here on it only holds rows. */
    Footprint settle() throws SQLException {
        List<String> sizes =
                texts("SELECT unnest([sum(memory_usage_bytes), sum(temporary_storage_bytes)]) FROM duckdb_memory()");
        Footprint held = new Footprint(Long.parseLong(sizes.get(0)), Long.parseLong(sizes.get(1)));
        memory.hold(held.memory);
        disk.hold(held.disk);
        stopComputing();
        return held;
    }

    @Override
    public ResultSet result(List<Type> types, long first, boolean textsAsBytes) throws SQLException {
        String columns = IntStream.range(0, types.size())
                .mapToObj(i -> (textsAsBytes && LocalEngine.isReadAsText(types.get(i))
                                ? "encode(" + reader(types.get(i)) + ")"
                                : reader(types.get(i)))
                        .formatted("c" + i))
                .collect(Collectors.joining(", "));
        // It streams only one result at a time.
        if (reading != null) {
            reading.close();
        }
        reading = connection.createStatement();
        return reading.executeQuery(
                "SELECT " + columns + " FROM result" + (first == 0 ? "" : " WHERE rowid >= " + first));
    }

    @Override
    public Optional<List<String>> keys(KeyLink.FragmentKeys column, int most) throws SQLException {
        // If they are too many, it gives only a NULL.
        List<String> keys =
                texts("""
                WITH found AS MATERIALIZED (SELECT DISTINCT c%s AS key FROM %s WHERE c%1$s IS NOT NULL LIMIT %s)
                SELECT CAST(key AS VARCHAR) FROM (FROM found WHERE (SELECT count(*) FROM found) < %3$s
                UNION ALL SELECT NULL WHERE (SELECT count(*) FROM found) = %3$s ORDER BY key)""".formatted(column.index(), column.fragment().name(), most + 1));
        return keys.contains(null) ? Optional.empty() : Optional.of(keys);
    }

    /** The first column of a query. */
    List<String> texts(String sql) throws SQLException {
        return run(statement -> {
            List<String> texts = new ArrayList<>();
            for (ResultSet rows = statement.executeQuery(sql); rows.next(); ) {
                texts.add(rows.getString(1));
            }
            return texts;
        });
    }

    /** The one value of a query. */
    long number(String sql) throws SQLException {
        return Long.parseLong(texts(sql).get(0));
    }

    long update(String sql) throws SQLException {
        return run(statement -> statement.executeLargeUpdate(sql));
    }

    void execute(String sql) throws SQLException {
        run(statement -> statement.execute(sql));
    }

    @Override
    public void close() throws SQLException {
        Resources.closeAll(List.<AutoCloseable>of(connection, spill, memory, disk, this::stopComputing));
    }

    /** DuckDB's text for a time is PostgreSQL's, infinities included, except that it drops the seconds of an old zone's offset. */
    private static String reader(Type type) {
        if (type.is(Type.Kind.TIMESTAMPTZ)) {
            return "braid_instant_text(%s)";
        }
        return type.isTime() || type.is(Type.Kind.TIME) || type.is(Type.Kind.INTERVAL) ? "CAST(%s AS VARCHAR)" : "%s";
    }

    private void stopComputing() {
        if (computing.getAndSet(false)) {
            COMPUTING.decrementAndGet();
        }
    }

    private interface Work<T> {
        T on(Statement statement) throws SQLException;
    }

    private <T> T run(Work<T> work) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return scope.run(statement, () -> work.on(statement));
        } catch (SQLException e) {
            scope.check();
            throw DuckDbErrors.translate(e);
        }
    }
}
