package io.braid.bench.suite;

import static io.braid.bench.data.Query.HINTED_SCAN;
import static io.braid.bench.data.Query.SCAN;

import io.braid.bench.data.Dataset;
import io.braid.bench.data.Query;
import io.braid.bench.measure.Measurement;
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
                Benchmark.onEachServer("relay", ScanBenchmarks::throughRelay));
    }

    private static void onLoopback(BenchmarkContext context, Dataset data) throws Exception {
        Bar bar = Bar.atLeastAsFast(data.engine() == Engine.POSTGRES ? 1.4 : 1.3);
        scan(context, data, SCAN).judge(context.report(), "scan on loopback", bar.withGoal(2));
    }

    private static void byCursor(BenchmarkContext context, Dataset data) throws Exception {
        int fetchSize = data.engine() == Engine.POSTGRES ? 1_000 : Integer.MIN_VALUE;
        StockAndBraid.Work read = connection -> SCAN.readByCursor(connection, fetchSize);
        StockAndBraid.overSameRows(context.race(), data, read, read)
                .judge(context.report(), "scan on loopback, where the program asks for a cursor", Bar.atLeastAsFast(1));
    }

    private static void firstRow(BenchmarkContext context, Dataset data) throws Exception {
        scan(context, data, SCAN)
                .judge(context.report(), "first row of the scan", Bar.atLeastAsFast(10), Measurement::firstRow);
    }

    private static void throughRelayWithHint(BenchmarkContext context, Dataset data) throws Exception {
        try (RemoteDataset far = RemoteDataset.to(data)) {
            scan(context, far.data(), HINTED_SCAN)
                    .judge(context.report(), "scan through the relay, `'numPartitions' 8`", Bar.atLeastAsFast(3));
        }
    }

    private static void throughRelay(BenchmarkContext context, Dataset data) throws Exception {
        StockAndBraid duel;
        if (data.engine() == Engine.POSTGRES) {
            try (RemoteDataset far = RemoteDataset.to(data)) {
                duel = scan(context, far.data(), SCAN);
            }
            duel.judge(
                    context.report(),
                    "scan through the relay, no hint",
                    Bar.atLeastAsFast(7).withGoal(10));
        } else {
            try (BusyTable busy = BusyTable.start(data);
                    RemoteDataset far = RemoteDataset.to(busy.forReader())) {
                duel = StockAndBraid.overSameRows(context.race(), far.data(), BusyTable::scan, BusyTable::scan);
                duel.judge(
                        context.report(),
                        "scan through the relay, no hint, only `SELECT`, " + busy.commitsPerSecond()
                                + " commits a second",
                        Bar.atLeastAsFast(3).withGoal(7));
            }
        }
        context.farChart().add(data.serverName() + ": a scan from 20 ms away", List.of(duel.stock(), duel.braid()));
    }

    private static StockAndBraid scan(BenchmarkContext context, Dataset data, Query forBraid) throws Exception {
        return StockAndBraid.overSameRows(context.race(), data, SCAN::read, forBraid::read);
    }
}
