package io.braid.spark.scan;

import io.braid.driver.engine.ScanDivider;
import io.braid.driver.jdbc.BraidConnection;
import io.braid.rewriter.spi.Dialect;
import io.braid.spark.compat.JdbcRows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.PrunedFilteredScan;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** One table. Spark tests every filter again, so those that are pushed need only keep the rows that it would. */
final class BraidRelation extends BaseRelation implements PrunedFilteredScan {
    private final SQLContext context;
    private final ScanOptions options;
    private final StructType schema;
    private final Dialect dialect;
    private final FilterWriter filters;
    private final OptionalLong bytes;

    private BraidRelation(SQLContext context, ScanOptions options, BraidConnection connection, ResultSet empty)
            throws SQLException {
        this.context = context;
        this.options = options;
        this.schema = JdbcRows.schema(connection, empty, options.login().sparkDialect());
        this.dialect = connection.session().user().dialect();
        this.filters = new FilterWriter(empty.getMetaData(), dialect);
        this.bytes = new ScanDivider(connection.session()).size(options.table());
    }

    static BraidRelation describe(SQLContext context, ScanOptions options) throws SQLException {
        try (BraidConnection connection = options.login().connect();
                Statement statement = connection.createStatement()) {
            return new BraidRelation(
                    context,
                    options,
                    connection,
                    statement.executeQuery("SELECT * FROM " + options.table() + " WHERE 1 = 0"));
        }
    }

    @Override
    public SQLContext sqlContext() {
        return context;
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public long sizeInBytes() {
        return bytes.orElse(super.sizeInBytes());
    }

    @Override
    public boolean needConversion() {
        return false;
    }

    @Override
    @SuppressWarnings("unchecked") // With no conversion, Spark takes these rows to be its internal ones.
    public RDD<Row> buildScan(String[] columns, Filter[] pushed) {
        String list = columns.length == 0
                ? "1"
                : Stream.of(columns).map(dialect::quote).collect(Collectors.joining(", "));
        return (RDD<Row>) (RDD<?>) new ScanRdd(
                context.sparkContext(),
                options,
                "SELECT " + list + " FROM " + options.table(),
                filters.where(pushed),
                new StructType(Stream.of(columns).map(schema::apply).toArray(StructField[]::new)));
    }

    @Override
    public String toString() {
        return "Braid(" + options.table().replaceAll("\\s+", " ") + ")";
    }
}
