package io.braid.bench.suite;

import io.braid.bench.data.Dataset;
import io.braid.bench.data.ExtraTables;
import io.braid.bench.data.Query;
import io.braid.bench.measure.InterleavedRuns;
import io.braid.bench.measure.Measurement;
import io.braid.bench.measure.Measurements;
import io.braid.bench.measure.Times;
import io.braid.bench.report.Table;
import io.braid.testkit.Relay;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads of every size over every kind of link, none of which may take much longer than with the stock driver, even the first time. */
final class ReadSweepBenchmark {
    private static final Table TABLE = new Table(
            "Reads, against the stock driver: the first run, and then the best of the next two",
            List.of("Server", "Link", "Read", "Stock driver", "Braid", "Worse ratio", "Result"));
    private static final List<Integer> SIZES = List.of(1_000, 20_000, 60_000, 200_000, 400_000);
    private static final int NARROW_WINDOW = 512 << 10;
    private static final int WIDE_WINDOW = 32 << 20;
    private static final List<Link> LINKS = List.of(
            new Link(0, 0),
            new Link(6, WIDE_WINDOW),
            new Link(6, NARROW_WINDOW),
            new Link(20, WIDE_WINDOW),
            new Link(20, NARROW_WINDOW));
    private static final InterleavedRuns LAPS = new InterleavedRuns(0, 3);
    private static final double BAR = 1.2;
    private static final Duration ALLOWANCE = Duration.ofMillis(20);

    private record Link(int millis, int window) {
        @Override
        public String toString() {
            return millis == 0 ? "loopback" : millis + " ms, " + (window == WIDE_WINDOW ? "wide" : "narrow");
        }
    }

    private record Read(String table, long rows, boolean isWide, boolean isPrepared) {
        Measurement run(Connection connection) throws SQLException {
            Query query = isWide ? Query.SCAN : Query.POINTS;
            String sql = query.sql().replace("hits", table);
            if (!isPrepared) {
                try (Statement statement = connection.createStatement()) {
                    return Measurement.reading(() -> statement.executeQuery(sql), query);
                }
            }
            try (PreparedStatement statement = connection.prepareStatement(sql + " WHERE bytes >= ?")) {
                statement.setInt(1, 0);
                return Measurement.reading(statement::executeQuery, query);
            }
        }

        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT, "%,d %s rows%s", rows, isWide ? "wide" : "narrow", isPrepared ? ", prepared" : "");
        }
    }

    private ReadSweepBenchmark() {}

    static void run(BenchmarkContext context, Dataset data) throws Exception {
        List<Read> reads = new ArrayList<>();
        for (boolean isPrepared : List.of(false, true)) {
            for (int rows : SIZES) {
                reads.add(new Read(ExtraTables.firstHits(data, rows), rows, true, isPrepared));
                reads.add(new Read(ExtraTables.firstHits(data, rows), rows, false, isPrepared));
            }
            reads.add(new Read("hits", data.rows(), false, isPrepared));
        }
        reads.add(new Read("hits", data.rows(), true, false));
        // Java compiles both drivers on a statement that is not among them.
        Read warmUp = new Read("hits h", data.rows(), true, true);
        StockAndBraid.overSameRows(new InterleavedRuns(0, context.race().warmUps()), data, warmUp::run, warmUp::run);
        for (Link link : LINKS) {
            for (Read read : reads) {
                // A new port for each, so that Braid knows nothing of the statement or of the link.
                try (Relay relay =
                        link.millis == 0 ? null : Relay.to(data.url(), Duration.ofMillis(link.millis), link.window)) {
                    judge(
                            context,
                            link,
                            read,
                            StockAndBraid.overSameRows(
                                    LAPS,
                                    relay == null ? data : data.at(data.url().through(relay)),
                                    read::run,
                                    read::run));
                }
            }
        }
    }

    private static void judge(BenchmarkContext context, Link link, Read read, StockAndBraid duel) {
        List<Duration> stock = firstAndLater(duel.stock());
        List<Duration> braid = firstAndLater(duel.braid());
        double ratio = IntStream.range(0, stock.size())
                .mapToDouble(i -> Times.ratio(braid.get(i).minus(ALLOWANCE).minusMillis(link.millis), stock.get(i)))
                .max()
                .orElseThrow();
        context.report()
                .judge(
                        TABLE,
                        List.of(
                                duel.data().serverName(),
                                link.toString(),
                                read.toString(),
                                format(stock),
                                format(braid),
                                String.format(Locale.ROOT, "%.2f", Math.max(0, ratio))),
                        ratio <= BAR);
    }

    private static List<Duration> firstAndLater(Measurements side) {
        List<Duration> times = side.laps().stream().map(Measurement::total).toList();
        return List.of(times.get(0), Collections.min(times.subList(1, times.size())));
    }

    private static String format(List<Duration> times) {
        return times.stream().map(Times::format).collect(Collectors.joining(", "));
    }
}
