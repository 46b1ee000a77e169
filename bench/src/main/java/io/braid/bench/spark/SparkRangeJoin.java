package io.braid.bench.spark;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import io.braid.bench.measure.Checksum;
import io.braid.bench.measure.ChildJvm;
import io.braid.bench.measure.Measurement;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Joins hits to their ranges on Spark, from inputs that it has cached. Broadcasting the ranges is timed. */
public final class SparkRangeJoin {
    private static final int WARM_UP_POINTS = 500;

    private SparkRangeJoin() {}

    /** Takes the number of hits, and whether Braid plans the join. */
    public static void main(String[] arguments) throws Exception {
        int cores = Runtime.getRuntime().availableProcessors();
        try (SparkSession spark = LocalSpark.start(cores)) {
            spark.conf().set("spark.braid.rangeJoin.enabled", arguments[1]);
            Dataset<Row> hits = table(spark, "hits")
                    .where(col("id").leq(Long.parseLong(arguments[0])))
                    .select("id", "ip")
                    .repartition(cores)
                    .cache();
            Dataset<Row> geo = table(spark, "geo").cache();
            hits.count();
            for (int i = 0; i < 3; i++) {
                join(hits.where(col("id").leq(WARM_UP_POINTS)), geo);
            }
            ChildJvm.serve(() -> Measurement.timing(() -> join(hits, geo)));
        }
    }

    private static Dataset<Row> table(SparkSession spark, String name) {
        return spark.read()
                .format("braid")
                .option("url", ChildJvm.url().text())
                .option("dbtable", name)
                .load();
    }

    private static Checksum join(Dataset<Row> hits, Dataset<Row> geo) {
        Row total = hits.join(broadcast(geo), expr("ip BETWEEN ipstart AND ipend"))
                .selectExpr("count(*)", "coalesce(bit_xor(xxhash64(id, country)), 0)")
                .first();
        return new Checksum(total.getLong(0), total.getLong(1));
    }
}
