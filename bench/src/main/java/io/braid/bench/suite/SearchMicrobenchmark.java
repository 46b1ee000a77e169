package io.braid.bench.suite;

import static io.braid.bench.measure.Checksum.mix;

import io.braid.bench.data.GeoRanges;
import io.braid.driver.operator.range.BatchSearch;
import java.io.IOException;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Finds the last range start at or below each of many random IPv4 addresses. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(2)
@Warmup(iterations = 3, time = 1)
@Measurement(time = 1)
@SuppressWarnings("NullAway.Init") // JMH calls prepare first.
public class SearchMicrobenchmark {
    /** The most keys that the driver passes at once. */
    private static final int BATCH = 1024;

    @Param("3000000")
    int pointCount;

    private long[] starts;
    private long[] points;
    private BatchSearch search;

    @Setup
    public void prepare() throws IOException {
        starts = GeoRanges.read().starts();
        points = new Random(1).longs(pointCount, 0, 1L << 32).toArray();
        search = new BatchSearch(starts);
        if (batchSearch() != binarySearch()) {
            throw new IllegalStateException("The two searches disagree");
        }
    }

    @Benchmark
    public long binarySearch() {
        long checksum = 0;
        for (long point : points) {
            checksum += mix(point, GeoRanges.floor(starts, point));
        }
        return checksum;
    }

    @Benchmark
    public long batchSearch() {
        long[] keys = new long[BATCH];
        int[] found = new int[BATCH];
        long checksum = 0;
        for (int first = 0; first < points.length; first += BATCH) {
            int count = Math.min(BATCH, points.length - first);
            System.arraycopy(points, first, keys, 0, count);
            search.floor(keys, count, found);
            for (int i = 0; i < count; i++) {
                checksum += mix(keys[i], found[i]);
            }
        }
        return checksum;
    }
}
