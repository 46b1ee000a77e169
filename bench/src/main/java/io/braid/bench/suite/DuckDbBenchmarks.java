package io.braid.bench.suite;

import io.braid.bench.data.Dataset;
import io.braid.bench.data.Query;
import io.braid.bench.measure.Checksum;
import io.braid.bench.measure.Measurement;
import io.braid.bench.measure.Measurements;
import io.braid.bench.measure.Subject;
import io.braid.bench.report.Bar;
import io.braid.bench.report.Table;
import io.braid.testkit.JdbcUrl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.concurrent.Callable;

/** Our headline beside DuckDB's own program, which reads the same PostgreSQL through its scanner. */
final class DuckDbBenchmarks {
    private static final Table TABLE = Table.judged("Against DuckDB with its PostgreSQL scanner", "DuckDB", "Braid");

    private DuckDbBenchmarks() {}

    static void run(BenchmarkContext context, Dataset data) throws Exception {
        Path programs = PeerPrograms.install("duckdb");
        join(
                context,
                programs,
                data.url(),
                "Hits per country, on loopback",
                Bar.atLeastAsFast(1.35).withGoal(2));
        try (RemoteDataset far = RemoteDataset.to(data)) {
            join(
                    context,
                    programs,
                    far.data().url(),
                    "Hits per country, 20 ms away",
                    Bar.atLeastAsFast(1.5).withGoal(2));
        }
        export(context, programs, data);
    }

    private static void join(BenchmarkContext context, Path programs, JdbcUrl url, String work, Bar bar)
            throws Exception {
        try (DuckDbShell duckDb = DuckDbShell.start(programs, List.of(url));
                Connection braid = DriverManager.getConnection(JdbcUrl.throughBraid(url.text()))) {
            judge(
                    context,
                    work,
                    bar,
                    () -> Measurement.timing(
                            () -> duckDb.run(RewriteBenchmarks.perCountry("pg.public.hits", "pg.public.geo")
                                    .sql())),
                    () -> RewriteBenchmarks.perCountry("hits", "geo").read(braid));
        }
    }

    /** Each lap of either side is a new process. */
    private static void export(BenchmarkContext context, Path programs, Dataset data) throws Exception {
        Path file = Files.createTempFile("hits", ".parquet");
        try {
            judge(
                    context,
                    "Export to Parquet, the whole process",
                    Bar.atMostAsLong(1.75).withGoal(1),
                    () -> Measurement.timing(() -> {
                        try (DuckDbShell duckDb = DuckDbShell.start(programs, List.of(data.url()))) {
                            return duckDb.run("USE pg.public; COPY (" + Query.SCAN.sql() + ") TO '" + file + "'");
                        }
                    }),
                    () -> Measurement.timing(() -> {
                        ExportBenchmark.write(data.url(), Query.SCAN.sql(), file);
                        return Checksum.EMPTY;
                    }));
        } finally {
            Files.delete(file);
        }
    }

    /** Braid's values are checked by {@code country-expert} and {@code export}. */
    private static void judge(
            BenchmarkContext context, String work, Bar bar, Callable<Measurement> duckDb, Callable<Measurement> braid)
            throws Exception {
        List<Measurements> laps = context.race().run(new Subject("DuckDB", duckDb), new Subject("Braid", braid));
        if (laps.stream()
                        .flatMap(side -> side.laps().stream())
                        .mapToLong(lap -> lap.checksum().rows())
                        .distinct()
                        .count()
                > 1) {
            throw new IllegalStateException("DuckDB and Braid gave different counts of rows");
        }
        context.report().judge(TABLE, work, laps.get(0).median(), laps.get(1).median(), bar);
    }
}
