package io.braid.bench.spark;

import org.apache.spark.sql.SparkSession;

/** Spark in local mode, listening on loopback only. */
final class LocalSpark {
    private LocalSpark() {}

    static SparkSession start(int threads) {
        return SparkSession.builder()
                .master("local[" + threads + "]")
                .config("spark.ui.enabled", false)
                .config("spark.sql.shuffle.partitions", threads)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .getOrCreate();
    }
}
