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
                // On MySQL, Braid reads in parallel only when it is told that it may take a lock.
                Benchmark.on(List.of(Engine.POSTGRES), "relay", ScanBenchmarks::throughRelay));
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
        Bar bar = Bar.atLeastAsFast(5).withGoal(8);
        try (RemoteDataset far = RemoteDataset.to(data)) {
            scan(context, far.data(), SCAN).judge(context.report(), "scan through the relay, no hint", bar);
        }
    }

    private static StockAndBraid scan(BenchmarkContext context, Dataset data, Query forBraid) throws Exception {
        return StockAndBraid.overSameRows(context.race(), data, SCAN::read, forBraid::read);
    }
}
