package io.braid.bench.suite;

import static io.braid.bench.data.Query.HINTED_SCAN;
import static io.braid.bench.data.Query.SCAN;

import io.braid.bench.data.Dataset;
import io.braid.bench.data.Query;
import io.braid.bench.measure.Lap;
import io.braid.bench.report.Bar;
import io.braid.testkit.Engine;
import java.util.List;

/** Reading all six columns of {@code hits}, from near and from far. */
final class ScanBenchmarks {
    private ScanBenchmarks() {}

    static List<Benchmark> all() {
        return List.of(
                Benchmark.onEachServer("scan", ScanBenchmarks::onLoopback),
                Benchmark.onEachServer("scan-cursor", ScanBenchmarks::byCursor),
                Benchmark.onEachServer("first-row", ScanBenchmarks::firstRow),
                Benchmark.onEachServer("relay-hinted", ScanBenchmarks::throughRelayWithHint),
                // On MySQL, Braid reads in parallel only when it is told that it may take a lock.
                Benchmark.on(List.of(Engine.POSTGRES), "relay", ScanBenchmarks::throughRelay));
    }

    private static void onLoopback(Lab lab, Dataset data) throws Exception {
        Bar bar = Bar.atLeastAsFast(data.engine() == Engine.POSTGRES ? 1.4 : 1.3);
        scan(lab, data, SCAN).judge(lab.report(), "scan on loopback", bar.withGoal(2));
    }

    private static void byCursor(Lab lab, Dataset data) throws Exception {
        int fetchSize = data.engine() == Engine.POSTGRES ? 1_000 : Integer.MIN_VALUE;
        Duel.Work read = connection -> SCAN.readByCursor(connection, fetchSize);
        Duel.overSameRows(lab.race(), data, read, read)
                .judge(lab.report(), "scan on loopback, where the program asks for a cursor", Bar.atLeastAsFast(1));
    }

    private static void firstRow(Lab lab, Dataset data) throws Exception {
        scan(lab, data, SCAN).judge(lab.report(), "first row of the scan", Bar.atLeastAsFast(10), Lap::firstRow);
    }

    private static void throughRelayWithHint(Lab lab, Dataset data) throws Exception {
        try (Distance far = Distance.to(data)) {
            scan(lab, far.data(), HINTED_SCAN)
                    .judge(lab.report(), "scan through the relay, `'numPartitions' 8`", Bar.atLeastAsFast(3));
        }
    }

    private static void throughRelay(Lab lab, Dataset data) throws Exception {
        Bar bar = Bar.atLeastAsFast(5).withGoal(8);
        try (Distance far = Distance.to(data)) {
            scan(lab, far.data(), SCAN).judge(lab.report(), "scan through the relay, no hint", bar);
        }
    }

    private static Duel scan(Lab lab, Dataset data, Query forBraid) throws Exception {
        return Duel.overSameRows(lab.race(), data, SCAN::read, forBraid::read);
    }
}
