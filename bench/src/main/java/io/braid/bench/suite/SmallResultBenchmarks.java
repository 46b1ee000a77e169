package io.braid.bench.suite;

import static io.braid.bench.data.Query.AGGREGATE;
import static io.braid.bench.data.Query.SCAN;

import io.braid.bench.data.Dataset;
import io.braid.bench.data.ExtraTables;
import io.braid.bench.measure.Checksum;
import io.braid.bench.measure.InterleavedRuns;
import io.braid.bench.measure.Measurement;
import io.braid.bench.report.Bar;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** What Braid costs where it has nothing to gain. */
final class SmallResultBenchmarks {
    private static final String LOOKUP = SCAN.sql() + " WHERE id = ";
    private static final int LOOKUPS_PER_LAP = 2_000;
    /** Short laps let the two sides take turns often, which a difference of a few percent needs in order to show. */
    private static final int MORE_ROUNDS = 10;

    private interface Lookup {
        ResultSet find(long id) throws SQLException;
    }

    private SmallResultBenchmarks() {}

    static List<Benchmark> all() {
        return List.of(
                Benchmark.onEachServer("lookup-prepared", SmallResultBenchmarks::preparedLookups),
                Benchmark.onEachServer("lookup-literal", SmallResultBenchmarks::literalLookups),
                Benchmark.onEachServer("lookup-range", SmallResultBenchmarks::rangeLookups),
                Benchmark.onEachServer("aggregate", SmallResultBenchmarks::aggregate));
    }

    private static void preparedLookups(BenchmarkContext context, Dataset data) throws Exception {
        StockAndBraid duel = StockAndBraid.overSameRows(
                longRace(context), data, new Lookups(data)::prepared, new Lookups(data)::prepared);
        judgeOneLookup(context, duel, "lookup by primary key, prepared", 1.05);
    }

    private static void literalLookups(BenchmarkContext context, Dataset data) throws Exception {
        StockAndBraid duel = StockAndBraid.overSameRows(
                longRace(context), data, new Lookups(data)::literal, new Lookups(data)::literal);
        judgeOneLookup(context, duel, "lookup by primary key, a new literal each time", 1.25);
    }

    private static void rangeLookups(BenchmarkContext context, Dataset data) throws Exception {
        String sql =
                "SELECT h.id, h.ip, p.lo, h.ts, h.amount, h.url FROM hits h JOIN " + ExtraTables.indexedPeriods(data)
                        + " p ON p.account = h.id % 20000 AND h.bytes % 1000 BETWEEN p.lo AND p.hi WHERE h.id = ?";
        Lookups ofStock = new Lookups(data);
        Lookups ofBraid = new Lookups(data);
        StockAndBraid duel = StockAndBraid.overSameRows(
                longRace(context), data, stock -> ofStock.prepared(stock, sql), braid -> ofBraid.prepared(braid, sql));
        judgeOneLookup(context, duel, "lookup by key and range, prepared", 1.2);
    }

    private static void aggregate(BenchmarkContext context, Dataset data) throws Exception {
        InterleavedRuns race =
                new InterleavedRuns(context.race().warmUps(), 3 * context.race().rounds());
        StockAndBraid.overSameRows(race, data, AGGREGATE::read, AGGREGATE::read)
                .judge(context.report(), "aggregate over the whole table", Bar.atMostAsLong(1.05));
    }

    private static InterleavedRuns longRace(BenchmarkContext context) {
        return new InterleavedRuns(
                MORE_ROUNDS * context.race().warmUps(),
                MORE_ROUNDS * context.race().rounds());
    }

    private static void judgeOneLookup(BenchmarkContext context, StockAndBraid duel, String work, double limit) {
        Bar bar = Bar.atMostAsLong(limit).withGoal(1.02);
        duel.judge(context.report(), work, bar, lap -> lap.total().dividedBy(LOOKUPS_PER_LAP));
    }

    /** Walks the ids in a scattered order that goes on from lap to lap, so that no cache has seen a literal before. */
    private static final class Lookups {
        /** A prime above any row count, so that the walk meets every id before it repeats one. */
        private static final long STRIDE = 2_654_435_761L;

        private final long rows;
        private long position;

        Lookups(Dataset data) {
            this.rows = data.rows();
        }

        Measurement prepared(Connection connection) throws Exception {
            return prepared(connection, LOOKUP + "?");
        }

        Measurement prepared(Connection connection, String sql) throws Exception {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                return lap(id -> {
                    statement.setLong(1, id);
                    return statement.executeQuery();
                });
            }
        }

        Measurement literal(Connection connection) throws Exception {
            try (Statement statement = connection.createStatement()) {
                return lap(id -> statement.executeQuery(LOOKUP + id));
            }
        }

        private Measurement lap(Lookup lookup) throws Exception {
            return Measurement.timing(() -> {
                long found = 0;
                long sum = 0;
                for (int i = 0; i < LOOKUPS_PER_LAP; i++) {
                    position = (position + STRIDE) % rows;
                    try (ResultSet result = lookup.find(position + 1)) {
                        while (result.next()) {
                            found++;
                            sum += SCAN.of(result);
                        }
                    }
                }
                return new Checksum(found, sum);
            });
        }
    }
}
