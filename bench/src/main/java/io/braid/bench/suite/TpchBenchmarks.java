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
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.stream.Stream;

/** TPC-H with its tables split between the two servers: Braid in a 1 GB heap, and its peers in 4 GB. */
final class TpchBenchmarks {
    private static final Table JUDGED =
            Table.judged("TPC-H across two servers: geometric means", "The better peer", "Braid");
    private static final Path CALCITE_CLASSPATH = Path.of("bench/target/calcite-classpath.txt");
    private static final Duration BRAIDS_PATIENCE = Duration.ofMinutes(5);

    private TpchBenchmarks() {}

    static List<Benchmark> all() {
        return Stream.of(Tpch.Split.values())
                .map(split ->
                        new Benchmark("tpch-" + split.name().toLowerCase(Locale.ROOT), context -> run(context, split)))
                .toList();
    }

    private static void run(BenchmarkContext context, Tpch.Split split) throws Exception {
        List<JdbcUrl> urls =
                List.of(TpchData.on(context.server(Engine.POSTGRES)), TpchData.on(context.server(Engine.MYSQL)));
        List<Checksum> expected = new ArrayList<>();
        try (Connection stock = urls.get(0).connect()) {
            for (int query = 1; query <= Tpch.QUERIES; query++) {
                expected.add(TpchMeasurements.read(stock, Tpch.query(query, table -> table)));
            }
        }
        Measurements braid = laps(
                "Braid",
                urls,
                first -> child("-Xmx1g", System.getProperty("java.class.path"), OnBraid.class, split, first));
        if (!braid.laps().stream().map(Measurement::checksum).toList().equals(expected)) {
            throw new IllegalStateException(
                    "Braid's rows differ from PostgreSQL's: " + braid.laps() + ", not " + expected);
        }
        Measurements spark = laps(
                "Spark",
                urls,
                first -> SparkJvm.arguments("SparkTpch", List.of(split.name(), Integer.toString(first))));
        Measurements calcite = laps(
                "Calcite",
                urls,
                first -> child(
                        "-Xmx4g",
                        Files.readString(CALCITE_CLASSPATH) + File.pathSeparator + "bench/target/classes",
                        OnCalcite.class,
                        split,
                        first));

        String work = String.join(", ", split.inMysql()) + " in MySQL";
        Table each = new Table("TPC-H with " + work, List.of("Query", "Braid", "Spark", "Calcite"));
        for (int i = 0; i < Tpch.QUERIES; i++) {
            context.report()
                    .add(
                            each,
                            List.of(
                                    Integer.toString(i + 1),
                                    Times.format(braid.laps().get(i).total()),
                                    cell(spark.laps().get(i), expected.get(i)),
                                    cell(calcite.laps().get(i), expected.get(i))));
        }
        context.report()
                .add(
                        each,
                        List.of(
                                "Geometric mean",
                                Times.format(mean(braid, braid)),
                                Times.format(mean(spark, braid)),
                                Times.format(mean(calcite, braid))));
        context.report()
                .judge(
                        JUDGED,
                        work,
                        Collections.min(List.of(mean(spark, braid), mean(calcite, braid))),
                        mean(braid, braid),
                        Bar.atLeastAsFast(2).withGoal(5));
    }

    private interface Command {
        List<String> startingAt(int query) throws IOException;
    }

    /** After a query that was given up, a new JVM takes over, so that its work does not slow the next. */
    private static Measurements laps(String name, List<JdbcUrl> urls, Command command) throws Exception {
        List<Measurement> laps = new ArrayList<>();
        while (laps.size() < Tpch.QUERIES) {
            try (ChildJvm child = ChildJvm.start(urls, command.startingAt(laps.size() + 1))) {
                Measurement lap;
                do {
                    lap = child.lap();
                    laps.add(lap);
                    System.err.println("  " + name + ", query " + laps.size() + ": " + Times.format(lap.total()));
                    // Spark can cancel its own.
                } while (laps.size() < Tpch.QUERIES && (lap.checksum().rows() > 0 || name.equals("Spark")));
            }
        }
        return new Measurements(name, laps);
    }

    private static List<String> child(String heap, String classPath, Class<?> program, Tpch.Split split, int first) {
        return List.of(heap, "-cp", classPath, program.getName(), split.name(), Integer.toString(first));
    }

    /** The peers round quotients in their own ways, so only their counts of rows are checked. */
    private static String cell(Measurement lap, Checksum expected) {
        long rows = lap.checksum().rows();
        if (lap.total().isZero()) {
            return "failed";
        }
        return rows == 0 ? "given up" : Times.format(lap.total()) + (rows == expected.rows() ? "" : " (wrong rows)");
    }

    /** A query that a peer could not run counts as a draw. */
    private static Duration mean(Measurements laps, Measurements braid) {
        double logs = 0;
        for (int i = 0; i < Tpch.QUERIES; i++) {
            Duration time = laps.laps().get(i).total();
            logs += Math.log((double) (time.isZero() ? braid.laps().get(i).total() : time).toNanos());
        }
        return Duration.ofNanos((long) Math.exp(logs / Tpch.QUERIES));
    }

    static final class OnBraid {
        private OnBraid() {}

        public static void main(String[] arguments) throws Exception {
            TpchMeasurements laps = TpchMeasurements.of(arguments);
            JdbcUrl mysql = ChildJvm.urls().get(1);
            try (Connection braid = FederationBenchmarks.connect(ChildJvm.url(), mysql)) {
                laps.serve(
                        table -> laps.isInMysql(table) ? "my." + mysql.database() + "." + table : table,
                        BRAIDS_PATIENCE,
                        sql -> TpchMeasurements.read(braid, sql));
            }
        }
    }

    static final class OnCalcite {
        private static final String SCHEMA = "{name: '%s', type: 'jdbc', jdbcUrl: '%s', jdbcDriver: '%s', %s: '%s'}";

        private OnCalcite() {}

        public static void main(String[] arguments) throws Exception {
            TpchMeasurements laps = TpchMeasurements.of(arguments);
            JdbcUrl mysql = ChildJvm.urls().get(1);
            Properties properties = new Properties();
            properties.setProperty("unquotedCasing", "UNCHANGED");
            properties.setProperty(
                    "model",
                    "inline:{version: '1.0', schemas: ["
                            + SCHEMA.formatted(
                                    "pg", ChildJvm.url().text(), "org.postgresql.Driver", "jdbcSchema", "public")
                            + ", "
                            + SCHEMA.formatted(
                                    "my", mysql.text(), "com.mysql.cj.jdbc.Driver", "jdbcCatalog", mysql.database())
                            + "]}");
            try (Connection calcite = DriverManager.getConnection("jdbc:calcite:", properties)) {
                // VALUE is a keyword there.
                laps.serve(
                        table -> (laps.isInMysql(table) ? "my." : "pg.") + table,
                        TpchMeasurements.PATIENCE,
                        sql -> TpchMeasurements.read(calcite, sql.replaceAll("\\bvalue\\b", "worth")));
            }
        }
    }
}
