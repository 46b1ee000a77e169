package io.braid.bench.suite;

import io.braid.bench.data.Dataset;
import io.braid.bench.data.ExpectedRows;
import io.braid.bench.data.Query;
import io.braid.bench.measure.ChildJvm;
import io.braid.bench.measure.Measurements;
import io.braid.bench.measure.Subject;
import io.braid.bench.report.Bar;
import io.braid.bench.report.Table;
import io.braid.testkit.JdbcUrl;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Locale;

/** Braid in a 256 MB heap, on the usual table and on one ten times its size. */
final class SmallHeapBenchmarks {
    private static final int GROWTH = 10;
    /** In line with the rows, give or take a fifth: the larger table does not fit the server's cache. */
    private static final Bar LINEAR = Bar.atMostAsLong(12);

    private SmallHeapBenchmarks() {}

    static List<Benchmark> all() {
        return List.of(
                Benchmark.onEachServer("heap-scan", (context, data) -> grow(context, data, Query.SCAN, "scan")),
                Benchmark.onEachServer(
                        "heap-join", (context, data) -> grow(context, data, Query.RANGE_JOIN, "range join")));
    }

    private static void grow(BenchmarkContext context, Dataset small, Query query, String work) throws Exception {
        Dataset large = context.dataset(small.engine(), GROWTH * small.rows());
        List<Measurements> laps;
        try (ChildJvm onSmall = start(query, small);
                ChildJvm onLarge = start(query, large)) {
            laps = context.race().run(new Subject(size(small), onSmall::lap), new Subject(size(large), onLarge::lap));
        }
        laps.get(0).requireRows(ExpectedRows.of(query, small));
        laps.get(1).requireRows(ExpectedRows.of(query, large));
        context.report()
                .judge(
                        Table.judged("Braid in a 256 MB heap", size(small), size(large)),
                        small.serverName() + ": " + work,
                        laps.get(0).median(),
                        laps.get(1).median(),
                        LINEAR);
    }

    private static ChildJvm start(Query query, Dataset data) throws IOException {
        return ChildJvm.start(
                data.url(),
                List.of(
                        "-Xms256m",
                        "-Xmx256m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Child.class.getName(),
                        query.name()));
    }

    private static String size(Dataset data) {
        return String.format(Locale.ROOT, "%,d rows", data.rows());
    }

    static final class Child {
        private Child() {}

        public static void main(String[] arguments) throws Exception {
            Query query = Query.valueOf(arguments[0]);
            try (Connection braid = DriverManager.getConnection(
                    JdbcUrl.throughBraid(ChildJvm.url().text()))) {
                ChildJvm.serve(() -> query.read(braid));
            }
        }
    }
}
