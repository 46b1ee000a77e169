package io.braid.bench.measure;

import io.braid.bench.measure.Checksum.RowHash;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Callable;

/** One timed run of a piece of work. */
public record Measurement(Duration firstRow, Duration total, Checksum checksum) {
    public interface Execution {
        ResultSet execute() throws SQLException;
    }

    /** Times a query from its execution until its result is read and closed. */
    public static Measurement reading(Execution query, RowHash hash) throws SQLException {
        long start = System.nanoTime();
        Duration firstRow;
        long rows = 0;
        long sum = 0;
        try (ResultSet result = query.execute()) {
            boolean more = result.next();
            firstRow = since(start);
            for (; more; more = result.next()) {
                rows++;
                sum += hash.of(result);
            }
        }
        return new Measurement(firstRow, since(start), new Checksum(rows, sum));
    }

    /** Times work that shows nothing until it ends. */
    public static Measurement timing(Callable<Checksum> work) throws Exception {
        long start = System.nanoTime();
        Checksum checksum = work.call();
        Duration total = since(start);
        return new Measurement(total, total, checksum);
    }

    public Measurement then(Measurement next) {
        return new Measurement(firstRow, total.plus(next.total), checksum.plus(next.checksum));
    }

    private static Duration since(long startNanos) {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }
}
