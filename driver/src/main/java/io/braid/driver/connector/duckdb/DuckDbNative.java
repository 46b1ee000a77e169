package io.braid.driver.connector.duckdb;

import io.braid.driver.operator.Keys;
import io.braid.driver.operator.range.BatchSearch;
import io.braid.driver.support.Resources;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.SqlState;
import java.io.File;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connects to DuckDB and gives it Braid's functions. It is loaded only once DuckDB is known to be there. */
final class DuckDbNative {
    private static final Logger LOG = LoggerFactory.getLogger(DuckDbNative.class);

    private static boolean loaded;
    // A class that has failed to load says why only the first time.
    private static @Nullable String loadFailure;

    private DuckDbNative() {}

    static Connection connect(Properties settings) throws SQLException {
        load();
        settings.setProperty("jdbc_stream_results", "true");
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        Connection connection = new DuckDBDriver().connect("jdbc:duckdb:", settings);
        try {
            addDecimal(connection, "braid_quotient", Quotients::divide);
            addDecimal(connection, "braid_product", (a, b) -> Quotients.fit(a.multiply(b)));
            return connection;
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, connection);
            throw e;
        }
    }

    static void preload() {
        Properties settings = new Properties();
        try (Connection unused = connect(settings)) {
            LOG.trace("DuckDB is loaded");
        } catch (SQLException e) {
            LOG.debug("DuckDB does not load", e);
        }
    }

    /** Adds a function that gives a double's bucket: how many of the boundaries are at or below it. */
    static void addBucket(Connection connection, String name, long[] boundaries) throws SQLException {
        BatchSearch shared = new BatchSearch(boundaries);
        try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
            function.withName(name)
                    .withParameter(DuckDBColumnType.DOUBLE)
                    .withReturnType(DuckDBColumnType.INTEGER)
                    .withVectorizedFunction((input, output) -> {
                        DuckDBReadableVector values = input.vector(0);
                        long[] keys = new long[(int) input.rowCount()];
                        Arrays.setAll(keys, row -> Keys.ordered(values.getDouble(row, 0)));
                        int[] found = new int[keys.length];
                        shared.forThisThread().floor(keys, keys.length, found);
                        for (int row = 0; row < keys.length; row++) {
                            if (values.isNull(row)) {
                                output.setNull(row);
                            } else {
                                output.setInt(row, found[row] + 1);
                            }
                        }
                    })
                    .register(connection);
        }
    }

    /** DuckDB unpacks its library into the temporary directory, where a killed process would leave it. Once loaded, it can go. */
    private static synchronized void load() throws SQLException {
        if (!loaded && loadFailure == null) {
            Set<File> before = unpackedLibraries();
            try {
                Class.forName("org.duckdb.DuckDBNative", true, DuckDBDriver.class.getClassLoader());
                loaded = true;
            } catch (ClassNotFoundException | LinkageError e) {
                loadFailure = Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                        .reduce(e, (outer, inner) -> inner)
                        .toString();
            }
            List<File> unpacked = unpackedLibraries().stream()
                    .filter(file -> !before.contains(file))
                    .toList();
            // If there are two, one is another process's.
            if (unpacked.size() == 1 && !unpacked.get(0).delete()) {
                LOG.debug("{} stays until the process ends", unpacked.get(0));
            }
        }
        if (loadFailure != null) {
            throw cannotLoad(loadFailure);
        }
    }

    private static Set<File> unpackedLibraries() {
        File[] files = new File(System.getProperty("java.io.tmpdir"))
                .listFiles((directory, name) -> name.startsWith("libduckdb_java"));
        return files == null ? Set.of() : Set.of(files);
    }

    private static SQLException cannotLoad(String cause) {
        return new SQLNonTransientException(
                "A statement across databases needs DuckDB, whose native library does not load on this "
                        + System.getProperty("os.name") + " " + System.getProperty("os.arch") + " machine: "
                        + cause
                        + ". The library is unpacked into " + System.getProperty("java.io.tmpdir")
                        + "; if that is full or mounted noexec, set java.io.tmpdir to another directory."
                        + " The jar has it for Linux with glibc, Macs with Apple silicon and Windows on x86-64."
                        + " On Alpine or an Intel Mac, use braid.jar beside a build of org.duckdb:duckdb_jdbc for that system, or run on one of those.",
                SqlState.SYSTEM_ERROR.code());
    }

    /** The operands come as text, so that one function serves decimals of every scale. */
    private static void addDecimal(Connection connection, String name, BinaryOperator<BigDecimal> operation)
            throws SQLException {
        try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction();
                DuckDBLogicalType result = DuckDBLogicalType.decimal(Type.MAX_DIGITS, Type.QUOTIENT_SCALE)) {
            function.withName(name)
                    .withParameters(DuckDBColumnType.VARCHAR, DuckDBColumnType.VARCHAR)
                    .withReturnType(result)
                    .withVectorizedFunction((input, output) -> {
                        DuckDBReadableVector left = input.vector(0);
                        DuckDBReadableVector right = input.vector(1);
                        for (long row = 0; row < input.rowCount(); row++) {
                            boolean isNull = left.isNull(row) || right.isNull(row);
                            output.setBigDecimal(
                                    row,
                                    isNull
                                            ? null
                                            : operation.apply(
                                                    new BigDecimal(left.getString(row)),
                                                    new BigDecimal(right.getString(row))));
                        }
                    })
                    .register(connection);
        }
    }
}
