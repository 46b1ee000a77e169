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
import io.braid.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.util.List;
import java.util.stream.Stream;

/** The command line's export to Parquet in a 256 MB heap. Each lap of either side is a new process, timed from its start to its end. */
final class ExportBenchmark {
    private static final Bar BAR = Bar.atMostAsLong(2);
    private static final List<String> CLASS_PATH = List.of("-cp", System.getProperty("java.class.path"));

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
            try (ChildJvm child = start(data, "-Xmx4g", Reader.class.getName())) {
                return child.lap().checksum();
            }
        });
    }

    private static Measurement export(Dataset data, Path file) throws Exception {
        Files.write(file, new byte[0]);
        Measurement lap = Measurement.timing(() -> {
            start(data, "-Xmx256m", Exporter.class.getName(), file.toString()).close();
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

    private static ChildJvm start(Dataset data, String... arguments) throws IOException {
        return ChildJvm.start(
                data.url(),
                Stream.concat(CLASS_PATH.stream(), Stream.of(arguments)).toList());
    }

    static final class Reader {
        private Reader() {}

        public static void main(String[] arguments) throws Exception {
            try (Connection stock = DriverManager.getConnection(ChildJvm.url().text())) {
                ChildJvm.serve(() -> Query.SCAN.read(stock));
            }
        }
    }

    static final class Exporter {
        private Exporter() {}

        public static void main(String[] arguments) {
            Main.main(new String[] {"-o", arguments[0], ChildJvm.url().text(), Query.SCAN.sql()});
        }
    }
}
