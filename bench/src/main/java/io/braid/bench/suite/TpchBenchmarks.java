package io.braid.bench.suite;

import io.braid.bench.data.TpchData;
import io.braid.bench.measure.Checksum;
import io.braid.bench.measure.ChildJvm;
import io.braid.bench.measure.Measurement;
import io.braid.bench.measure.Measurements;
import io.braid.bench.measure.Times;
import io.braid.bench.measure.TpchMeasurements;
import io.braid.bench.report.Bar;
import io.braid.bench.report.Table;
import io.braid.testkit.Engine;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Tpch;
import java.io.File;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** TPC-H with its tables split between the two servers: Braid in a 1 GB heap, beside Trino, Spark, DuckDB and PostgreSQL with all the tables. */
final class TpchBenchmarks {
    private static final Table JUDGED = Table.judged("TPC-H across two servers: geometric means", "The peer", "Braid");
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private TpchBenchmarks() {}

    static List<Benchmark> all() {
        return Stream.concat(
                        Stream.of(Tpch.Split.values())
                                .map(split -> new Benchmark(
                                        "tpch-" + split.name().toLowerCase(Locale.ROOT),
                                        context -> besideTrino(context, split))),
                        Stream.of(
                                new Benchmark("tpch-spark", TpchBenchmarks::besideSpark),
                                new Benchmark("tpch-duckdb", TpchBenchmarks::besideDuckDb)))
                .toList();
    }

    private static void besideTrino(BenchmarkContext context, Tpch.Split split) throws Exception {
        List<JdbcUrl> urls = urls(context);
        Measurements alone = warm("PostgreSQL alone", urls, OnPostgres.class, split, "");
        Measurements braid = onBraid(urls, split, alone);
        Measurements trino;
        try (Trino server = Trino.start(urls.get(0), urls.get(1))) {
            trino = warm(
                    "Trino",
                    List.of(server.url(), urls.get(1)),
                    OnTrino.class,
                    split,
                    File.pathSeparator + server.drivers().resolve("*"));
        }
        String work = describe(split);
        list(context, work, List.of(alone, braid, trino));
        boolean isFirst = split == Tpch.Split.DIMENSIONS;
        context.report()
                .judge(
                        JUDGED,
                        work + ", against Trino",
                        mean(trino),
                        mean(braid),
                        Bar.atLeastAsFast(isFirst ? 3.5 : 2.5).withGoal(5));
        if (isFirst) {
            context.report()
                    .judge(
                            JUDGED,
                            work + ", against PostgreSQL alone",
                            mean(alone),
                            mean(braid),
                            Bar.atMostAsLong(1.15).withGoal(1));
        }
        context.farChart()
                .add(
                        "TPC-H with " + work,
                        Stream.of(trino, alone, braid)
                                .map(laps -> new Measurements(
                                        laps.name(), List.of(new Measurement(mean(laps), mean(laps), Checksum.EMPTY))))
                                .toList());
    }

    private static void besideSpark(BenchmarkContext context) throws Exception {
        List<JdbcUrl> urls = urls(context);
        for (Tpch.Split split : Tpch.Split.values()) {
            Measurements alone = warm("PostgreSQL alone", urls, OnPostgres.class, split, "");
            Measurements braid = onBraid(urls, split, alone);
            Measurements spark = laps("Spark", urls, SparkJvm.arguments("SparkTpch", List.of(split.name())), 1);
            list(context, describe(split), List.of(alone, braid, spark));
            context.report()
                    .judge(
                            JUDGED,
                            describe(split) + ", against Spark",
                            mean(spark),
                            mean(braid),
                            Bar.atLeastAsFast(2).withGoal(5));
        }
    }

    private static void besideDuckDb(BenchmarkContext context) throws Exception {
        List<JdbcUrl> urls = urls(context);
        for (Tpch.Split split : Tpch.Split.values()) {
            Measurements alone = warm("PostgreSQL alone", urls, OnPostgres.class, split, "");
            Measurements braid = onBraid(urls, split, alone);
            JdbcUrl readOnly = urls.get(0).withParameter("options", "-c%20default_transaction_read_only=on");
            Measurements withoutTables = new Measurements(
                    "Braid, read-only",
                    onBraid(List.of(readOnly, urls.get(1)), split, alone).laps());
            Measurements duckDb = warm("DuckDB", urls, OnDuckDb.class, split, "");
            list(context, describe(split) + ", beside DuckDB", List.of(alone, braid, withoutTables, duckDb));
            context.report()
                    .judge(
                            JUDGED,
                            describe(split) + ", against DuckDB",
                            mean(duckDb),
                            mean(braid),
                            Bar.atLeastAsFast(split == Tpch.Split.DIMENSIONS ? 1.7 : 2.3)
                                    .withGoal(3));
        }
    }

    private static List<JdbcUrl> urls(BenchmarkContext context) throws SQLException, IOException {
        return List.of(TpchData.on(context.server(Engine.POSTGRES)), TpchData.on(context.server(Engine.MYSQL)));
    }

    private static String describe(Tpch.Split split) {
        return String.join(", ", split.inMysql()) + " in MySQL";
    }

    private static Measurements onBraid(List<JdbcUrl> urls, Tpch.Split split, Measurements expected) throws Exception {
        Measurements braid = warm("Braid", urls, OnBraid.class, split, "");
        for (int i = 0; i < Tpch.QUERIES; i++) {
            if (!braid.laps().get(i).checksum().equals(expected.laps().get(i).checksum())) {
                throw new IllegalStateException("Braid's rows differ from PostgreSQL's in query " + (i + 1));
            }
        }
        return braid;
    }

    private static Measurements warm(
            String name, List<JdbcUrl> urls, Class<?> program, Tpch.Split split, String moreClassPath)
            throws Exception {
        return laps(
                name,
                urls,
                List.of(
                        "-Xmx1g",
                        "-cp",
                        System.getProperty("java.class.path") + moreClassPath,
                        program.getName(),
                        split.name()),
                2);
    }

    /** The last of so many passes over the queries. */
    private static Measurements laps(String name, List<JdbcUrl> urls, List<String> command, int passes)
            throws Exception {
        List<Measurement> laps = new ArrayList<>();
        try (ChildJvm child = ChildJvm.start(urls, command)) {
            for (int i = 0; i < passes * Tpch.QUERIES; i++) {
                laps.add(child.lap());
                System.err.println("  " + name + ", query " + (i % Tpch.QUERIES + 1) + ": "
                        + Times.format(laps.get(i).total()));
            }
        }
        return new Measurements(name, laps.subList(laps.size() - Tpch.QUERIES, laps.size()));
    }

    private static void list(BenchmarkContext context, String work, List<Measurements> contenders) {
        Table table = new Table(
                "TPC-H with " + work,
                Stream.concat(Stream.of("Query"), contenders.stream().map(Measurements::name))
                        .toList());
        for (int i = 0; i < Tpch.QUERIES; i++) {
            List<String> cells = new ArrayList<>(List.of(Integer.toString(i + 1)));
            for (Measurements each : contenders) {
                cells.add(
                        cell(each.laps().get(i), contenders.get(0).laps().get(i).checksum()));
            }
            context.report().add(table, cells);
        }
    }

    /** The peers round quotients in their own ways, so only their counts of rows are checked. */
    private static String cell(Measurement lap, Checksum expected) {
        long rows = lap.checksum().rows();
        return rows == 0 ? "given up" : Times.format(lap.total()) + (rows == expected.rows() ? "" : " (wrong rows)");
    }

    private static Duration mean(Measurements laps) {
        return Duration.ofNanos((long) Math.exp(laps.laps().stream()
                .mapToDouble(lap -> Math.log((double) lap.total().toNanos()))
                .average()
                .orElseThrow()));
    }

    static final class OnPostgres {
        private OnPostgres() {}

        public static void main(String[] arguments) throws Exception {
            try (Connection stock = ChildJvm.url().connect()) {
                TpchMeasurements.of(arguments)
                        .serve(table -> table, PATIENCE, sql -> TpchMeasurements.read(stock, sql));
            }
        }
    }

    static final class OnBraid {
        private OnBraid() {}

        public static void main(String[] arguments) throws Exception {
            TpchMeasurements laps = TpchMeasurements.of(arguments);
            JdbcUrl mysql = ChildJvm.urls().get(1);
            try (Connection braid = FederationBenchmarks.connect(ChildJvm.url(), mysql)) {
                laps.serve(
                        table -> laps.isInMysql(table) ? "my." + mysql.database() + "." + table : table,
                        PATIENCE,
                        sql -> TpchMeasurements.read(braid, sql));
            }
        }
    }

    static final class OnDuckDb {
        private OnDuckDb() {}

        public static void main(String[] arguments) throws Exception {
            TpchMeasurements laps = TpchMeasurements.of(arguments);
            try (DuckDbShell shell = DuckDbShell.start(PeerPrograms.install("duckdb"), ChildJvm.urls())) {
                laps.serve(table -> (laps.isInMysql(table) ? "my." : "pg.public.") + table, PATIENCE, shell::run);
            }
        }
    }

    static final class OnTrino {
        private static final int MOST_TRIES = 60;

        private OnTrino() {}

        /** Trino takes queries a few seconds before it has found that it is its own worker. */
        private static void awaitWorker(Connection trino) throws SQLException, InterruptedException {
            for (int tries = 1; ; tries++) {
                try {
                    TpchMeasurements.read(trino, "SELECT n_name FROM pg.public.nation");
                    return;
                } catch (SQLException e) {
                    if (tries == MOST_TRIES) {
                        throw e;
                    }
                    Thread.sleep(1_000);
                }
            }
        }

        public static void main(String[] arguments) throws Exception {
            TpchMeasurements laps = TpchMeasurements.of(arguments);
            String database = ChildJvm.urls().get(1).database();
            try (Connection trino = DriverManager.getConnection(ChildJvm.url().text())) {
                awaitWorker(trino);
                laps.serve(
                        table -> (laps.isInMysql(table) ? "my." + database : "pg.public") + "." + table,
                        PATIENCE,
                        sql -> TpchMeasurements.read(trino, sql));
            }
        }
    }
}
