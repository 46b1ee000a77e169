package io.braid.rewriter.rule.split;

import io.braid.rewriter.sql.Declined;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Where a column's rows lie between two bounds; within a bucket they are taken to be spread evenly. */
record Histogram(List<Bucket> buckets) {
    private static final int FAN_OUT = 32;
    private static final int MAX_ROUNDS = 14;
    private static final int HEAVY_SHARE = 8;

    record Bucket(BigDecimal low, BigDecimal high, double rows) {
        BigDecimal at(double fraction) {
            return low.add(high.subtract(low).multiply(BigDecimal.valueOf(fraction)));
        }
    }

    /** Counts the rows of many buckets in one round trip. */
    interface Counter {
        List<Long> count(List<Bucket> buckets) throws SQLException, Declined;
    }

    static Histogram even(BigDecimal low, BigDecimal high) {
        return new Histogram(List.of(new Bucket(low, high.max(low), 1)));
    }

    /** Divides every bucket that holds much of the table, until none does or none can be divided. */
    Histogram refine(UnaryOperator<BigDecimal> round, Counter counter) throws SQLException, Declined {
        List<Bucket> current = new ArrayList<>(buckets);
        for (int rounds = 0; rounds < MAX_ROUNDS; rounds++) {
            double heavy = total(current) / HEAVY_SHARE;
            List<Bucket> pieces = new ArrayList<>();
            List<Bucket> next = new ArrayList<>();
            for (Bucket bucket : current) {
                List<Bucket> divided = bucket.rows > heavy ? divide(bucket, round) : List.of();
                if (divided.size() > 1) {
                    pieces.addAll(divided);
                } else {
                    next.add(bucket);
                }
            }
            if (pieces.isEmpty()) {
                break;
            }
            List<Long> counts = counter.count(pieces);
            for (int i = 0; i < pieces.size(); i++) {
                next.add(new Bucket(pieces.get(i).low, pieces.get(i).high, Math.max(1, counts.get(i))));
            }
            next.sort(Comparator.comparing(Bucket::low));
            current = next;
        }
        return new Histogram(current);
    }

    /** The values, in order, that divide the rows into so many equal parts. */
    List<BigDecimal> quantiles(int parts) {
        double total = total(buckets);
        List<BigDecimal> cuts = new ArrayList<>();
        int index = 0;
        double before = 0;
        for (int part = 1; part < parts; part++) {
            double wanted = total * part / parts;
            while (index < buckets.size() - 1 && before + buckets.get(index).rows < wanted) {
                before += buckets.get(index++).rows;
            }
            cuts.add(buckets.get(index).at(Math.min(1, (wanted - before) / buckets.get(index).rows)));
        }
        return cuts.stream().sorted().toList();
    }

    private static List<Bucket> divide(Bucket bucket, UnaryOperator<BigDecimal> round) {
        List<BigDecimal> edges = IntStream.rangeClosed(0, FAN_OUT)
                .mapToObj(i -> round.apply(bucket.at((double) i / FAN_OUT)))
                .distinct()
                .toList();
        return IntStream.range(1, edges.size())
                .mapToObj(i -> new Bucket(edges.get(i - 1), edges.get(i), 0))
                .toList();
    }

    private static double total(List<Bucket> buckets) {
        return buckets.stream().mapToDouble(Bucket::rows).sum();
    }
}
