package io.braid.bench.suite;

import static java.util.Objects.requireNonNull;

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
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The first query on a CSV file, in a 256 MB heap, beside DuckDB's own read of it. Before each lap the file is touched, so that Braid must find
 * its types again.
 */
final class FileBenchmarks {
    private static final Table LARGE =
            Table.judged("The first query on a 400 MB CSV file, in a 256 MB heap", "DuckDB", "Braid");
    private static final Table WIDE = new Table(
            "The first query on 1,000 rows of 1,000 columns", List.of("Work", "DuckDB", "Braid", "Bar", "Result"));
    private static final Table SAVED =
            new Table("The same rows with American dates and dollar signs", List.of("Work", "Braid"));
    private static final Bar BAR = Bar.atMostAsLong(3);
    private static final Duration WIDE_BAR = Duration.ofSeconds(3);
    private static final String SUM = "SELECT count(*), sum(amount)::decimal(18, 2) FROM %s";
    private static final String ORDERS = """
            SELECT i AS id, DATE '2020-01-01' + (i % 1800)::int AS day, TIMESTAMP '2020-01-01' + to_seconds(i * 7) AS paid,
                'customer ' || hash(i) % 50000 AS customer, ['EMEA', 'AMER', 'APAC'][1 + i % 3] AS region, (hash(i + 1) % 20)::int AS quantity,
                (hash(i + 2) % 1000000 / 100)::decimal(9, 2) AS amount, CASE WHEN i % 9 = 0 THEN 'late, resent' END AS note
            FROM range(5650000) t(i)""";
    private static final String AS_SAVED =
            "SELECT * REPLACE (strftime(day, '%-m/%-d/%Y') AS day, strftime(paid, '%-m/%-d/%Y %-I:%M %p') AS paid,"
                    + " format('${:,.2f}', amount) AS amount) FROM (" + ORDERS + ")";

    private FileBenchmarks() {}

    static void run(BenchmarkContext context) throws Exception {
        JdbcUrl own = context.server(Engine.POSTGRES).url();
        Path file = Files.createTempDirectory("files").resolve("t.csv");
        try {
            write(file, ORDERS);
            for (Map.Entry<String, String> work : List.of(
                    Map.entry("A count and a sum", SUM),
                    Map.entry("Sums by region", "SELECT region, sum(amount)::decimal(18, 2) FROM %s GROUP BY 1"),
                    Map.entry(
                            "One customer's rows",
                            "SELECT id, day, quantity FROM %s WHERE customer = 'customer 77'"))) {
                List<Measurements> laps = race(context, own, file, work.getValue());
                context.report()
                        .judge(
                                LARGE,
                                work.getKey(),
                                laps.get(0).median(),
                                laps.get(1).median(),
                                BAR);
            }

            write(file, AS_SAVED);
            try (ChildJvm braid = child(own, "braid", file, SUM)) {
                Duration time = context.longRace()
                        .run(new Subject("Braid", braid::lap))
                        .get(0)
                        .median();
                context.report().add(SAVED, List.of("A count and a sum", Times.format(time)));
            }

            write(
                    file,
                    IntStream.range(0, 1_000)
                            .mapToObj(i ->
                                    List.of("i * " + i + " % 7", "i + 0.5", "'x' || i", "DATE '2025-01-01' + i::int")
                                                    .get(i % 4)
                                            + " AS q" + i)
                            .collect(Collectors.joining(", ", "SELECT ", " FROM range(1000) t(i)")));
            for (Map.Entry<String, String> work : List.of(
                    Map.entry("Two columns", "SELECT q1, q999 FROM %s"),
                    Map.entry("All columns", "SELECT * FROM %s"))) {
                List<Measurements> laps = race(context, own, file, work.getValue());
                Duration time = laps.get(1).median();
                context.report()
                        .judge(
                                WIDE,
                                List.of(
                                        work.getKey(),
                                        Times.format(laps.get(0).median()),
                                        Times.format(time),
                                        "under " + Times.format(WIDE_BAR)),
                                time.compareTo(WIDE_BAR) < 0);
            }
        } finally {
            Files.deleteIfExists(file);
            Files.delete(requireNonNull(file.getParent()));
        }
    }

    private static List<Measurements> race(BenchmarkContext context, JdbcUrl own, Path file, String query)
            throws Exception {
        try (ChildJvm duckDb = child(own, "duckdb", file, query);
                ChildJvm braid = child(own, "braid", file, query)) {
            return context.race().overSameRows(new Subject("DuckDB", duckDb::lap), new Subject("Braid", braid::lap));
        }
    }

    private static ChildJvm child(JdbcUrl own, String side, Path file, String query) throws IOException {
        return ChildJvm.start(
                own,
                List.of(
                        "-Xmx256m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Reader.class.getName(),
                        side,
                        file.toString(),
                        query));
    }

    private static void write(Path file, String query) throws SQLException {
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            statement.execute("COPY (" + query + ") TO '" + file + "'");
        }
    }

    static final class Reader {
        private Reader() {}

        public static void main(String[] arguments) throws Exception {
            boolean isBraid = arguments[0].equals("braid");
            Path file = Path.of(arguments[1]);
            Properties properties = new Properties();
            properties.setProperty("braid.catalog.files.url", "file:" + file.getParent());
            String query = arguments[2].formatted(isBraid ? "files.main.t" : "'" + file + "'");
            try (Connection connection = isBraid
                            ? DriverManager.getConnection(
                                    JdbcUrl.throughBraid(ChildJvm.url().text()), properties)
                            : DriverManager.getConnection("jdbc:duckdb:");
                    Statement statement = connection.createStatement()) {
                ChildJvm.serve(() -> {
                    Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
                    return Measurement.reading(() -> statement.executeQuery(query), Reader::hash);
                });
            }
        }

        private static long hash(ResultSet row) throws SQLException {
            long hash = 0;
            for (int column = row.getMetaData().getColumnCount(); column > 0; column--) {
                hash = Checksum.mix(hash, row.getString(column).hashCode());
            }
            return hash;
        }
    }
}
