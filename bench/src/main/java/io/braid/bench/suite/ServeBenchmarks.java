package io.braid.bench.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.bench.data.Dataset;
import io.braid.bench.data.Query;
import io.braid.bench.measure.Checksum;
import io.braid.bench.measure.Measurement;
import io.braid.bench.measure.Measurements;
import io.braid.bench.measure.PsqlShell;
import io.braid.bench.measure.Subject;
import io.braid.bench.report.Bar;
import io.braid.bench.report.Table;
import io.braid.testkit.Engine;
import io.braid.testkit.Front;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Libpq;
import io.braid.testkit.PgBouncer;
import io.braid.testkit.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the front costs and gains, for PostgreSQL's own clients. */
final class ServeBenchmarks {
    static final List<String> JAVA = List.of(
            "-Xmx512m", "-jar", Path.of(ExportBenchmark.JAR).toAbsolutePath().toString());

    private static final Table RELAY =
            Table.judged("The front: time for 1,000 of pgbench's lookups", "PgBouncer", "Braid");
    private static final Table THROUGH_PSQL = Table.judged("The front, through psql", "Baseline", "Braid");
    private static final Pattern RATE = Pattern.compile("tps = ([\\d.]+)");
    private static final int MOST_CLIENTS = 16;

    private ServeBenchmarks() {}

    static List<Benchmark> all() {
        List<Engine> postgres = List.of(Engine.POSTGRES);
        return List.of(
                Benchmark.on(postgres, "serve-pgbench", ServeBenchmarks::lookups),
                Benchmark.on(postgres, "serve-psql", ServeBenchmarks::throughPsql),
                new Benchmark("serve-load", ServeLoadBenchmark::run));
    }

    private static void lookups(BenchmarkContext context, Dataset data) throws Exception {
        Server server = context.server(Engine.POSTGRES);
        JdbcUrl url = server.createDatabase("braid_pgbench");
        try (Server pooler = PgBouncer.forSessions(url, MOST_CLIENTS);
                Front front = new Front(JAVA, url)) {
            pgbench(url, "-iq", "-s10");
            for (int clients : List.of(1, MOST_CLIENTS)) {
                List<Measurements> laps = context.race()
                        .run(
                                new Subject("PgBouncer", () -> lookups(pooler.url(), clients)),
                                new Subject("Braid", () -> lookups(front.url(), clients)));
                context.report()
                        .judge(
                                RELAY,
                                "`-S -M prepared -c " + clients + "`",
                                laps.get(0).median(),
                                laps.get(1).median(),
                                Bar.atLeastAsFast(0.8).withGoal(1.2));
            }
        } finally {
            server.dropDatabase(url.database());
        }
    }

    private static Measurement lookups(JdbcUrl url, int clients) throws Exception {
        String report = pgbench(url, "-nS", "-Mprepared", "-T3", "-c" + clients);
        Matcher rate = RATE.matcher(report);
        if (!rate.find()) {
            throw new IOException("pgbench has given no rate: " + report);
        }
        Duration time = Duration.ofNanos((long) (1e12 / Double.parseDouble(rate.group(1))));
        return new Measurement(time, time, Checksum.EMPTY);
    }

    private static String pgbench(JdbcUrl url, String... arguments) throws Exception {
        Process process = Libpq.process(url, "pgbench", arguments)
                .redirectErrorStream(true)
                .start();
        String report = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException("pgbench failed: " + report);
        }
        return report;
    }

    private static void throughPsql(BenchmarkContext context, Dataset data) throws Exception {
        String join = RewriteBenchmarks.perCountry("hits", "geo").sql();
        try (Front front = new Front(JAVA, data.url());
                PsqlShell psql = new PsqlShell(front.url());
                Connection braid = data.braid();
                Statement statement = braid.createStatement()) {
            judge(
                    context,
                    "Hits per country, against the driver",
                    Bar.atMostAsLong(1.15),
                    () -> Measurement.reading(
                            () -> statement.executeQuery(join),
                            row -> PsqlShell.of(row.getString(1) + "|" + row.getString(2))
                                    .sum()),
                    () -> psql.run(join));
        }
        try (RemoteDataset far = RemoteDataset.to(data);
                Front front = new Front(JAVA, far.data().url());
                PsqlShell direct = new PsqlShell(far.data().url());
                PsqlShell psql = new PsqlShell(front.url())) {
            judge(
                    context,
                    "A scan 20 ms away, against psql direct",
                    Bar.atLeastAsFast(5),
                    () -> direct.run(Query.SCAN.sql()),
                    () -> psql.run(Query.SCAN.sql()));
        }
    }

    private static void judge(
            BenchmarkContext context, String work, Bar bar, Callable<Measurement> baseline, Callable<Measurement> front)
            throws Exception {
        List<Measurements> laps =
                context.race().overSameRows(new Subject("baseline", baseline), new Subject("front", front));
        context.report()
                .judge(THROUGH_PSQL, work, laps.get(0).median(), laps.get(1).median(), bar);
    }
}
