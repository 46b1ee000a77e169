package io.braid.bench.suite;

import io.braid.bench.data.AnyQuery;
import io.braid.bench.data.DashboardData;
import io.braid.bench.measure.Checksum;
import io.braid.bench.measure.ChildJvm;
import io.braid.bench.measure.Measurement;
import io.braid.bench.measure.Measurements;
import io.braid.bench.measure.Subject;
import io.braid.bench.measure.Times;
import io.braid.bench.report.Bar;
import io.braid.bench.report.Table;
import io.braid.testkit.Engine;
import io.braid.testkit.JdbcUrl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.FutureTask;

/** A BI tool's queries on events in the other kind of server, beside the own server with all the tables. */
final class DashboardBenchmarks {
    private static final Table NARROWED = new Table(
            "Rows read of 1,200,000 events in a catalog",
            List.of("Connection", "Query", "Rows", "Time", "Bar", "Result"));
    private static final Table TILES = Table.judged("Twelve tiles, one after another", "The own server alone", "Braid");
    private static final Table AT_ONCE = new Table(
            "Twelve tiles at once, read-only, in a 512 MB heap", List.of("Connection", "View", "Time", "Result"));
    private static final int MOST_ROWS = 150_000;
    private static final String USAGE =
            "SELECT e.id, e.occurred_at, e.event_type, e.platform, e.duration_ms, e.customer_id, a.segment, a.region, a.owner"
                    + " FROM %s e JOIN accounts a ON a.customer_id = e.customer_id";
    private static final String VIEW = "braid.views.usage";

    private DashboardBenchmarks() {}

    static List<Benchmark> all() {
        return List.of(
                onEachHost("narrow", DashboardBenchmarks::narrow),
                onEachHost("tiles", DashboardBenchmarks::tiles),
                onEachHost("tiles-at-once", DashboardBenchmarks::atOnce));
    }

    /** The connection's own database, and the catalog {@code app}. */
    private record Hosts(JdbcUrl own, JdbcUrl app) {
        Engine engine() {
            return own.scheme().equals("postgresql") ? Engine.POSTGRES : Engine.MYSQL;
        }

        String name() {
            return engine() == Engine.POSTGRES ? "PostgreSQL" : "MySQL";
        }

        String events() {
            return "app." + (engine() == Engine.POSTGRES ? app.database() : "public") + ".events";
        }

        Connection braid(Map<String, String> more) throws SQLException {
            Properties properties = new Properties();
            properties.setProperty("braid.catalog.app.url", app.text());
            properties.setProperty("braid.view.usage", USAGE.formatted(events()));
            properties.putAll(more);
            return DriverManager.getConnection(JdbcUrl.throughBraid(own.text()), properties);
        }

        List<AnyQuery> tiles(String relation) throws IOException {
            return DashboardData.queries("tiles", engine()).values().stream()
                    .map(sql -> new AnyQuery(sql.replace("{usage}", relation)))
                    .toList();
        }

        List<AnyQuery> tilesAlone() throws IOException {
            return tiles("(" + USAGE.formatted("events") + ") u");
        }
    }

    private interface Body {
        void run(BenchmarkContext context, Hosts hosts) throws Exception;
    }

    private static Benchmark onEachHost(String name, Body body) {
        return new Benchmark(name, context -> {
            for (Engine own : context.engines()) {
                Engine other = own == Engine.POSTGRES ? Engine.MYSQL : Engine.POSTGRES;
                body.run(
                        context,
                        new Hosts(DashboardData.on(context.server(own)), DashboardData.on(context.server(other))));
            }
        });
    }

    private static void narrow(BenchmarkContext context, Hosts hosts) throws Exception {
        try (Connection alone = hosts.own.connect();
                Connection braid = hosts.braid(Map.of())) {
            for (Map.Entry<String, String> query :
                    DashboardData.queries("narrow", hosts.engine()).entrySet()) {
                AnyQuery across = new AnyQuery(query.getValue().replace("{events}", hosts.events()));
                Measurements laps = context.longRace()
                        .run(new Subject("Braid", () -> across.read(braid)))
                        .get(0);
                laps.requireRows(new AnyQuery(query.getValue().replace("{events}", "events"))
                        .read(alone)
                        .checksum());
                long rows = lastRowsRead(braid);
                context.report()
                        .judge(
                                NARROWED,
                                List.of(
                                        hosts.name(),
                                        query.getKey(),
                                        String.format(Locale.ROOT, "%,d", rows),
                                        Times.format(laps.median()),
                                        String.format(Locale.ROOT, "at most %,d", MOST_ROWS)),
                                rows <= MOST_ROWS);
            }
        }
    }

    private static void tiles(BenchmarkContext context, Hosts hosts) throws Exception {
        Path file = Files.createTempDirectory("tiles").resolve("usage.parquet");
        try (Connection alone = hosts.own.connect();
                Connection live = hosts.braid(Map.of("braid.catalog.files.url", "file:" + file.getParent()));
                Connection cached = hosts.braid(Map.of("braid.cache.usage", "1h"))) {
            ExportBenchmark.write(hosts.own, USAGE.formatted("events"), file);
            List<Measurements> laps = context.longRace()
                    .overSameRows(
                            inTurn("alone", hosts.tilesAlone(), alone),
                            inTurn("live", hosts.tiles(VIEW), live),
                            inTurn("cached", hosts.tiles(VIEW), cached),
                            inTurn("on a Parquet file", hosts.tiles("files.main.usage"), live));
            List<Bar> bars = List.of(
                    Bar.atMostAsLong(2).withGoal(1),
                    Bar.atMostAsLong(0.2).withGoal(0.07),
                    Bar.atMostAsLong(0.3).withGoal(0.07));
            for (int i = 0; i < bars.size(); i++) {
                context.report()
                        .judge(
                                TILES,
                                hosts.name() + ": " + laps.get(i + 1).name(),
                                laps.get(0).median(),
                                laps.get(i + 1).median(),
                                bars.get(i));
            }
        } finally {
            Files.deleteIfExists(file);
            Files.delete(Objects.requireNonNull(file.getParent()));
        }
    }

    /** The first lap of a new process, with any load of the copy in it. */
    private static void atOnce(BenchmarkContext context, Hosts hosts) throws Exception {
        Checksum expected;
        try (Connection alone = hosts.own.connect()) {
            expected = inTurn("alone", hosts.tilesAlone(), alone).lap().call().checksum();
        }
        for (String age : List.of("off", "1h")) {
            try (ChildJvm child = ChildJvm.start(
                    List.of(hosts.own, hosts.app),
                    List.of(
                            "-Xmx512m",
                            "-XX:+ExitOnOutOfMemoryError",
                            "-cp",
                            System.getProperty("java.class.path"),
                            AtOnce.class.getName(),
                            age))) {
                Measurement lap = child.lap();
                context.report()
                        .judge(
                                AT_ONCE,
                                List.of(hosts.name(), age.equals("off") ? "live" : "cached", Times.format(lap.total())),
                                lap.checksum().equals(expected));
            }
        }
    }

    private static Subject inTurn(String name, List<AnyQuery> tiles, Connection connection) {
        return new Subject(name, () -> {
            Measurement all = new Measurement(Duration.ZERO, Duration.ZERO, Checksum.EMPTY);
            for (AnyQuery tile : tiles) {
                all = all.then(tile.read(connection));
            }
            return all;
        });
    }

    private static long lastRowsRead(Connection braid) throws SQLException {
        try (Statement statement = braid.createStatement();
                ResultSet last = statement.executeQuery(
                        "SELECT catalog_rows FROM braid.runtime.queries WHERE query LIKE '%events%' ORDER BY id DESC LIMIT 1")) {
            last.next();
            return last.getLong(1);
        }
    }

    static final class AtOnce {
        private AtOnce() {}

        public static void main(String[] arguments) throws Exception {
            Hosts hosts = new Hosts(ChildJvm.url(), ChildJvm.urls().get(1));
            ChildJvm.serve(() -> Measurement.timing(() -> {
                List<FutureTask<Measurement>> tiles = hosts.tiles(VIEW).stream()
                        .map(tile -> new FutureTask<>(() -> read(tile, hosts, arguments[0])))
                        .toList();
                tiles.forEach(tile -> new Thread(tile).start());
                Checksum all = Checksum.EMPTY;
                for (FutureTask<Measurement> tile : tiles) {
                    all = all.plus(tile.get().checksum());
                }
                return all;
            }));
        }

        /** Such a session can make no temporary table. */
        private static Measurement read(AnyQuery tile, Hosts hosts, String age) throws SQLException {
            try (Connection braid = hosts.braid(Map.of("braid.cache.usage", age, "braid.disable", "temporaryTables"));
                    Statement statement = braid.createStatement()) {
                statement.execute(
                        hosts.engine() == Engine.POSTGRES
                                ? "SET default_transaction_read_only = on"
                                : "SET SESSION TRANSACTION READ ONLY");
                return tile.read(statement);
            }
        }
    }
}
