package io.braid.driver.federate;

import io.braid.driver.operator.Keys;
import io.braid.driver.range.BatchSearch;
import io.braid.driver.support.Resources;
import io.braid.rewriter.federate.model.Type;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Properties;
import java.util.function.BinaryOperator;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;

/** Connects to DuckDB and gives it Braid's functions. It is loaded only once DuckDB is known to be there. */
final class DuckDbNative {
    private DuckDbNative() {}

    static Connection connect(Properties settings) throws SQLException {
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
