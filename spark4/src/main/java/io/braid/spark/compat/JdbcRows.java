package io.braid.spark.compat;

import java.sql.Connection;
import java.sql.ResultSet;
import org.apache.spark.executor.InputMetrics;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.jdbc.JdbcUtils$;
import org.apache.spark.sql.jdbc.JdbcDialect;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.Iterator;

/** The types and rows that the JDBC source of Spark 4 makes of a result. */
public final class JdbcRows {
    private JdbcRows() {}

    public static StructType schema(Connection connection, ResultSet result, JdbcDialect dialect) {
        return JdbcUtils$.MODULE$.getSchema(connection, result, dialect, true, false, false);
    }

    public static Iterator<InternalRow> of(
            ResultSet result, JdbcDialect dialect, StructType schema, InputMetrics metrics) {
        return JdbcUtils$.MODULE$.resultSetToSparkInternalRows(result, dialect, schema, metrics, Option.empty());
    }
}
