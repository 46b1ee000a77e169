package io.braid.bench.suite;

import io.braid.bench.data.AnyQuery;
import io.braid.bench.data.Dataset;
import io.braid.bench.data.ExtraTables;
import io.braid.bench.report.Table;
import io.braid.testkit.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** How often a small statement waits for a server that is 20 ms away. Each run has other constants. */
final class RoundTripBenchmark {
    private static final Table TRIPS =
            new Table("Round trips", List.of("Work", "First run", "Second run", "Bar", "Result"));

    private RoundTripBenchmark() {}

    static void run(BenchmarkContext context) throws Exception {
        for (Engine engine : context.engines()) {
            Dataset own = context.dataset(engine);
            Dataset other = context.dataset(engine == Engine.POSTGRES ? Engine.MYSQL : Engine.POSTGRES);
            String few = ExtraTables.fewPoints(own, 100);
            String bands = ExtraTables.fewBands(own);
            String hits = "my." + (engine == Engine.POSTGRES ? other.url().database() : "public") + ".hits";
            try (RemoteDataset farOwn = RemoteDataset.to(own);
                    RemoteDataset farOther = RemoteDataset.to(other);
                    Connection braid = FederationBenchmarks.connect(
                            farOwn.data().url(), farOther.data().url())) {
                Counter counter = (work, sql, judgesFirst, bar, goal) -> {
                    long[] trips = new long[2];
                    for (int run = 0; run < trips.length; run++) {
                        long before =
                                farOwn.relay().roundTrips() + farOther.relay().roundTrips();
                        new AnyQuery(sql.formatted(10 + run)).read(braid);
                        trips[run] =
                                farOwn.relay().roundTrips() + farOther.relay().roundTrips() - before;
                    }
                    context.report()
                            .judge(
                                    TRIPS,
                                    List.of(
                                            own.serverName() + ": " + work,
                                            String.valueOf(trips[0]),
                                            String.valueOf(trips[1]),
                                            "at most " + bar + (judgesFirst ? " at first" : " again") + " (goal " + goal
                                                    + ")"),
                                    trips[judgesFirst ? 0 : 1] <= bar);
                };
                counter.judge(
                        "a small `GROUP BY`",
                        "SELECT id %% 7, COUNT(*) FROM " + few + " WHERE id > %d GROUP BY 1",
                        true,
                        2,
                        1);
                counter.judge(
                        "a small range join",
                        "SELECT b.id, COUNT(*) FROM " + few + " p JOIN " + bands
                                + " b ON p.ip BETWEEN b.lo AND b.hi WHERE p.id > %d GROUP BY 1",
                        false,
                        4,
                        1);
                counter.judge(
                        "a lookup in " + other.serverName(), "SELECT * FROM " + hits + " WHERE id = %d", false, 4, 1);
                counter.judge(
                        "a small join to " + other.serverName(),
                        "SELECT p.ip, h.url FROM " + few + " p JOIN " + hits + " h ON h.id = p.id WHERE p.id < %d",
                        false,
                        8,
                        3);
            }
        }
    }

    private interface Counter {
        void judge(String work, String sql, boolean judgesFirst, int bar, int goal) throws SQLException;
    }
}
