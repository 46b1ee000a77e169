package io.braid.bench.suite;

import io.braid.bench.data.Dataset;
import io.braid.bench.data.Query;
import io.braid.bench.measure.Checksum;
import io.braid.bench.measure.ChildJvm;
import io.braid.bench.measure.Measurement;
import io.braid.bench.measure.Measurements;
import io.braid.bench.measure.Subject;
import io.braid.bench.report.Bar;
import io.braid.bench.report.Table;
import io.braid.testkit.JdbcUrl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.util.List;

/** The command line's export to Parquet in a 256 MB heap. Each lap of either side is a new process, timed from its start to its end. */
final class ExportBenchmark {
    private static final Bar BAR = Bar.atMostAsLong(2);
    static final String JAR = "driver/target/braid-all.jar";

    private ExportBenchmark() {}

    static void run(BenchmarkContext context, Dataset data) throws Exception {
        Path file = Files.createTempFile("hits", ".parquet");
        try {
            List<Measurements> laps = context.race()
                    .overSameRows(
                            new Subject("stock", () -> read(data)), new Subject("export", () -> export(data, file)));
            context.report()
                    .judge(
                            Table.judged("Export to Parquet in a 256 MB heap", "Stock read", "Export"),
                            data.serverName(),
                            laps.get(0).median(),
                            laps.get(1).median(),
                            BAR);
        } finally {
            Files.delete(file);
        }
    }

    private static Measurement read(Dataset data) throws Exception {
        return Measurement.timing(() -> {
            try (ChildJvm child = ChildJvm.start(
                    data.url(),
                    List.of("-Xmx4g", "-cp", System.getProperty("java.class.path"), Reader.class.getName()))) {
                return child.lap().checksum();
            }
        });
    }

    /** Has the command line write a query's rows to a file. */
    static void write(JdbcUrl url, String sql, Path file) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-jar",
                        JAR,
                        "-o",
                        file.toString(),
                        url.text().replaceFirst("&password=[^&]*", ""),
                        sql)
                .inheritIO();
        command.environment().put("BRAID_PASSWORD", url.parameter("password"));
        if (command.start().waitFor() != 0) {
            throw new IOException("The export failed");
        }
    }

    private static Measurement export(Dataset data, Path file) throws Exception {
        Measurement lap = Measurement.timing(() -> {
            write(data.url(), Query.SCAN.sql(), file);
            return Checksum.EMPTY;
        });
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement written = duckDb.prepareStatement("FROM read_parquet(?)")) {
            written.setString(1, file.toString());
            return new Measurement(
                    lap.total(),
                    lap.total(),
                    Measurement.reading(written::executeQuery, Query.SCAN).checksum());
        }
    }

    static final class Reader {
        private Reader() {}

        public static void main(String[] arguments) throws Exception {
            try (Connection stock = DriverManager.getConnection(ChildJvm.url().text())) {
                ChildJvm.serve(() -> Query.SCAN.read(stock));
            }
        }
    }
}
