package io.braid.rewriter.dialect.warehouse;

import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.DialectProvider;
import io.braid.rewriter.spi.Product;
import java.util.Locale;
import java.util.Optional;

/** Recognises each warehouse by the product name that its driver reports. */
public final class Warehouses implements DialectProvider {
    @Override
    public Optional<Dialect> recognise(Product product) {
        return Optional.ofNullable(
                switch (product.name()) {
                    case "Microsoft SQL Server" ->
                        product.address().toLowerCase(Locale.ROOT).contains(".azuresynapse.")
                                ? new SynapseDialect()
                                : new SqlServerDialect();
                    case "Oracle" -> new OracleDialect();
                    case "Redshift" -> new RedshiftDialect();
                    // Through pgjdbc, Redshift calls itself PostgreSQL 8.0.2.
                    case "PostgreSQL" -> product.version().startsWith("8.0.") ? new RedshiftDialect() : null;
                    case "Teradata" -> new TeradataDialect();
                    case "Trino" -> new TrinoDialect();
                    case "Snowflake" -> new SnowflakeDialect();
                    case "Google BigQuery" -> new BigQueryDialect();
                    case "SparkSQL", "Spark SQL" -> new DatabricksDialect();
                    case "salesforce-datacloud-queryservice" -> new Data360Dialect();
                    default -> null;
                });
    }
}
