package io.braid.bench.spark;

import io.braid.bench.data.Query;
import io.braid.bench.measure.Checksum;
import io.braid.bench.measure.ChildJvm;
import io.braid.bench.measure.Measurement;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Scans {@code hits} on Spark in local mode. Rows are read in its internal form, in the tasks, never gathered. Spark's own
 * JDBC source is shown at its best: it has a thread for each partition, and its planning is not timed.
 */
public final class SparkScan {
    private SparkScan() {}

    /** Takes the number of rows, the number of partitions and the fetch size; or nothing, to read through Braid. */
    public static void main(String[] arguments) throws Exception {
        if (arguments.length == 0) {
            throughBraid();
            return;
        }
        long rows = Long.parseLong(arguments[0]);
        int partitions = Integer.parseInt(arguments[1]);
        int fetchSize = Integer.parseInt(arguments[2]);
        try (SparkSession spark = LocalSpark.start(partitions)) {
            Dataset<Row> hits = spark.read()
                    .format("jdbc")
                    .option("url", ChildJvm.url().text())
                    .option("dbtable", "hits")
                    .option("partitionColumn", "id")
                    .option("lowerBound", 1)
                    .option("upperBound", rows + 1)
                    .option("numPartitions", partitions)
                    .option("fetchsize", fetchSize)
                    .load();
            JavaRDD<Checksum> checksums = checksums(hits);
            ChildJvm.serve(() -> Measurement.timing(() -> checksums.reduce(Checksum::plus)));
        }
    }

    /** Each lap plans anew, and so takes a new snapshot. */
    private static void throughBraid() throws Exception {
        try (SparkSession spark = LocalSpark.start(Runtime.getRuntime().availableProcessors())) {
            Dataset<Row> hits = spark.read()
                    .format("braid")
                    .option("url", ChildJvm.url().text())
                    .option("dbtable", "hits")
                    .load();
            ChildJvm.serve(
                    () -> Measurement.timing(() -> checksums(hits.select("*")).reduce(Checksum::plus)));
        }
    }

    private static JavaRDD<Checksum> checksums(Dataset<Row> hits) {
        return hits.queryExecution().toRdd().toJavaRDD().mapPartitions(SparkScan::checksum);
    }

    private static Iterator<Checksum> checksum(Iterator<InternalRow> partition) {
        long rows = 0;
        long sum = 0;
        while (partition.hasNext()) {
            InternalRow row = partition.next();
            rows++;
            sum += Query.hashHit(
                    row.getLong(0),
                    row.getLong(1),
                    row.getInt(2),
                    row.getLong(3) / 1000,
                    row.getDecimal(4, 12, 2).toJavaBigDecimal(),
                    row.getString(5));
        }
        return List.of(new Checksum(rows, sum)).iterator();
    }
}
