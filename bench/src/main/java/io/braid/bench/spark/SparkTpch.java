package io.braid.bench.spark;

import io.braid.bench.measure.Checksum;
import io.braid.bench.measure.ChildJvm;
import io.braid.bench.measure.TpchMeasurements;
import io.braid.testkit.Tpch;
import java.util.Map;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.SparkSession;

/** TPC-H over Spark's JDBC source, with a fetch size, and with the large tables partitioned by key, one part for each core. */
public final class SparkTpch {
    private static final Map<String, Integer> GREATEST_KEYS = Map.of(
            "lineitem", 6_000_000, "orders", 6_000_000, "partsupp", 200_000, "part", 200_000, "customer", 150_000);

    private SparkTpch() {}

    public static void main(String[] arguments) throws Exception {
        TpchMeasurements laps = TpchMeasurements.of(arguments);
        int cores = Runtime.getRuntime().availableProcessors();
        SparkSession spark = LocalSpark.start(cores);
        for (String table : Tpch.TABLES) {
            DataFrameReader reader = spark.read()
                    .format("jdbc")
                    .option(
                            "url",
                            ChildJvm.urls().get(laps.isInMysql(table) ? 1 : 0).text())
                    .option("dbtable", table)
                    .option("fetchsize", 10_000);
            Integer greatest = GREATEST_KEYS.get(table);
            if (greatest != null) {
                reader.option("partitionColumn", Tpch.key(table))
                        .option("lowerBound", 1)
                        .option("upperBound", greatest)
                        .option("numPartitions", cores);
            }
            reader.load().createTempView(table);
        }
        laps.serve(table -> table, TpchMeasurements.PATIENCE, sql -> {
            // Stops the query before, if it was given up.
            spark.sparkContext().cancelAllJobs();
            return new Checksum(
                    spark.sql(sql.replaceAll("(?i)decimal '([\\d.]+)'", "$1"))
                            .collectAsList()
                            .size(),
                    0);
        });
    }
}
