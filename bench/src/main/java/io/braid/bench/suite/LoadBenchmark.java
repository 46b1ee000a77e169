package io.braid.bench.suite;

import io.braid.bench.data.Dataset;
import io.braid.bench.load.ClientPool;
import io.braid.bench.load.ResourceUsage;
import io.braid.bench.report.Bar;
import io.braid.bench.report.Table;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Braid under a crowd for a long time, between two shorter shifts of the stock driver. */
final class LoadBenchmark {
    private static final Table GAUGES = new Table(
            "Under load", List.of("Gauge", "Before", "First third", "Last third", "Most", "Cap", "After", "Result"));
    private static final Table THROUGHPUT = Table.judged("Under load: time for 1,000 chores", "Stock driver", "Braid");
    // The default braid.maxConnections.
    private static final int READERS = 8;
    // What a gauge's median may gain from the first third to the last, for the noise of what happens to be running.
    private static final double FLAT = 1.25;

    private LoadBenchmark() {}

    static List<Benchmark> all() {
        return List.of(Benchmark.onEachServer("load", LoadBenchmark::run));
    }

    private static void run(BenchmarkContext context, Dataset data) throws Exception {
        ClientPool crowd = new ClientPool(data);
        Duration stockShift = context.loadTime().dividedBy(5);
        ClientPool.Shift first = crowd.work(false, stockShift);
        ClientPool.Shift braid = crowd.work(true, context.loadTime());
        ClientPool.Shift last = crowd.work(false, stockShift);

        String server = data.serverName() + ": ";
        context.report()
                .judge(
                        THROUGHPUT,
                        server + ClientPool.CLIENTS + " clients",
                        first.time().plus(last.time()).multipliedBy(1_000).dividedBy(first.chores() + last.chores()),
                        braid.time().multipliedBy(1_000).dividedBy(braid.chores()),
                        Bar.atLeastAsFast(1));
        judge(
                context,
                server + "live heap, MB",
                braid,
                ResourceUsage::heapMegabytes,
                (Runtime.getRuntime().maxMemory() / 4) >> 20);
        // A client, the thread that streams for it and one that stops that; and the readers.
        judge(
                context,
                server + "threads",
                braid,
                ResourceUsage::threads,
                braid.before().threads() + 3 * ClientPool.CLIENTS + READERS);
        judge(context, server + "connections", braid, ResourceUsage::connections, ClientPool.CLIENTS + READERS);
    }

    private static void judge(
            BenchmarkContext context,
            String name,
            ClientPool.Shift shift,
            ToLongFunction<ResourceUsage> gauge,
            long cap) {
        long[] values = shift.during().stream().mapToLong(gauge).toArray();
        int third = Math.max(1, values.length / 3);
        long early = median(Arrays.copyOfRange(values, 0, third));
        long late = median(Arrays.copyOfRange(values, values.length - third, values.length));
        long most = LongStream.of(values).max().orElseThrow();
        context.report()
                .judge(
                        GAUGES,
                        Stream.of(
                                        name,
                                        gauge.applyAsLong(shift.before()),
                                        early,
                                        late,
                                        most,
                                        cap,
                                        gauge.applyAsLong(shift.after()))
                                .map(String::valueOf)
                                .toList(),
                        most <= cap && late <= early * FLAT);
    }

    private static long median(long[] values) {
        Arrays.sort(values);
        return values[values.length / 2];
    }
}
