package io.braid.bench.suite;

import io.braid.bench.data.Dataset;
import io.braid.testkit.Engine;
import java.util.List;
import java.util.stream.Stream;

/** A measurement that can be asked for by name. */
public record Benchmark(String name, Body body) {
    /** Those that the name {@code far} stands for. */
    public static final List<String> FAR = List.of(
            "round-trips", "lookup-range", "partitions", "relay", "cross-limit", "tpch-dimensions", "tpch-orders");

    public interface Body {
        void run(BenchmarkContext context) throws Exception;
    }

    interface BodyOnServer {
        void run(BenchmarkContext context, Dataset data) throws Exception;
    }

    /** Every benchmark, in the order of the report. */
    public static List<Benchmark> all() {
        return Stream.of(
                        RangeJoinBenchmarks.all(),
                        ScanBenchmarks.all(),
                        List.of(Benchmark.onEachServer("reads", ReadSweepBenchmark::run)),
                        SmallResultBenchmarks.all(),
                        List.of(
                                new Benchmark("round-trips", RoundTripBenchmark::run),
                                on(List.of(Engine.POSTGRES), "partitions", PartitionBenchmark::run)),
                        SmallHeapBenchmarks.all(),
                        List.of(Benchmark.onEachServer("export", ExportBenchmark::run)),
                        RewriteBenchmarks.all(),
                        PhrasingBenchmarks.all(),
                        List.of(Benchmark.onEachServer("slower", SlowerBenchmarks::run)),
                        List.of(Benchmark.onEachServer("sweep", SweepBenchmark::run)),
                        PeerBenchmarks.all(),
                        List.of(on(List.of(Engine.POSTGRES), "duckdb", DuckDbBenchmarks::run)),
                        FederationBenchmarks.all(),
                        List.of(new Benchmark("files", FileBenchmarks::run)),
                        DashboardBenchmarks.all(),
                        TpchBenchmarks.all(),
                        SparkBenchmarks.all(),
                        ServeBenchmarks.all(),
                        LoadBenchmark.all())
                .flatMap(List::stream)
                .toList();
    }

    static Benchmark onEachServer(String name, BodyOnServer body) {
        return on(List.of(Engine.values()), name, body);
    }

    static Benchmark on(List<Engine> engines, String name, BodyOnServer body) {
        return new Benchmark(name, context -> {
            for (Engine engine : context.engines()) {
                if (engines.contains(engine)) {
                    body.run(context, context.dataset(engine));
                }
            }
        });
    }
}
