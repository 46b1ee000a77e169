package io.braid.it.dialect;

import io.braid.it.Sql;
import io.braid.testkit.DialectCheck;
import io.braid.testkit.ImpersonatingDriver;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;

/** H2 in the place of each warehouse. It is spared only the syntax that it lacks, which the golden files pin. */
enum StandIn {
    SQL_SERVER("Microsoft SQL Server", ";MODE=MSSQLServer;IGNORECASE=TRUE"),
    SYNAPSE("Microsoft SQL Server", ";MODE=MSSQLServer;IGNORECASE=TRUE"),
    ORACLE("Oracle", ";MODE=Oracle;DEFAULT_NULL_ORDERING=HIGH"),
    REDSHIFT("Redshift", ";DEFAULT_NULL_ORDERING=HIGH"),
    TERADATA("Teradata", ";MODE=LEGACY;IGNORECASE=TRUE"),
    SNOWFLAKE("Snowflake", ""),
    BIGQUERY("Google BigQuery", ""),
    DATABRICKS("SparkSQL", ""),
    TRINO("Trino", ";DEFAULT_NULL_ORDERING=LAST"),
    DATA_360("salesforce-datacloud-queryservice", ";DEFAULT_NULL_ORDERING=HIGH");

    private static final Map<String, String> FOR_H2 = Map.of(
            "SELECT (DBMS_FLASHBACK|DATE_PART\\(epoch_nano|UNIX_MICROS\\(CURRENT).*|DESCRIBE HISTORY.*", "SELECT 42",
            " (AS OF SCN 42|VERSION AS OF 42|AT\\(TIMESTAMP => \\w+\\(42, 9\\)\\)|FOR SYSTEM_TIME AS OF \\w+\\(42\\))",
                    "",
            "SET TRANSACTION READ ONLY|SELECT typeof.*", "SELECT 'timestamp'",
            "(?:BIGNUMERIC|DECIMAL) ('[^']*')", "CAST($1 AS DECIMAL(50, 9))",
            "AS BIGNUMERIC", "AS DECIMAL(50, 9)",
            "AS STRING", "AS VARCHAR",
            "TO_VARCHAR\\(", "TO_CHAR(",
            "TO_DATE\\(('[^']*'), 'YYYY-MM-DD'\\)", "DATE $1",
            "date_format\\(([^,]*), '[^']*'\\)", "CAST($1 AS VARCHAR)",
            "SELECT .*(dm_db_partition_stats|all_tables|reltuples|TableSizeV).*",
                    "SELECT 3145728 WHERE ? = 'PUBLIC' AND ? = 'BRAID_PEOPLE'");

    final String product;
    private final String mode;

    StandIn(String product, String mode) {
        this.product = product;
        this.mode = mode;
    }

    /** A database that lasts as long as the JVM, with the checks' table in it. */
    ImpersonatingDriver start() throws SQLException {
        String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1" + mode;
        try (Connection connection = DriverManager.getConnection(url)) {
            Sql.execute(
                    connection, DialectCheck.setup("VARCHAR(20)", "TIMESTAMP").toArray(String[]::new));
        }
        return new ImpersonatingDriver(
                product, this == SYNAPSE ? "pool.sql.azuresynapse.invalid" : "host.invalid", url, sql -> {
                    String translated = sql;
                    for (Map.Entry<String, String> rule : FOR_H2.entrySet()) {
                        translated = translated.replaceAll(rule.getKey(), rule.getValue());
                    }
                    return translated;
                });
    }
}
