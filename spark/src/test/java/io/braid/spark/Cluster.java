package io.braid.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Spark with two executors, each in a JVM of its own, for all the tests of a run. */
final class Cluster {
    static final SparkSession SPARK = start();

    private Cluster() {}

    static List<String> sortedRows(Dataset<Row> rows) {
        return rows.collectAsList().stream()
                .map(row -> row.mkString("|"))
                .sorted()
                .toList();
    }

    private static SparkSession start() {
        try {
            Path home = Path.of(System.getenv("SPARK_HOME"));
            Files.createDirectories(home.resolve("jars"));
            return SparkSession.builder()
                    .master("local-cluster[2, 1, 1024]")
                    .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
                    .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1")
                    .config("spark.driver.host", "127.0.0.1")
                    .config("spark.ui.enabled", false)
                    .config("spark.default.parallelism", 4)
                    .config("spark.sql.shuffle.partitions", 2)
                    .config(
                            "spark.sql.warehouse.dir",
                            Files.createTempDirectory(home, "warehouse").toString())
                    .getOrCreate();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
