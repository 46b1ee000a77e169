package io.braid.bench.suite;

import io.braid.bench.data.Dataset;
import io.braid.bench.data.Query;
import io.braid.bench.load.ResourceUsage;
import io.braid.bench.measure.Checksum;
import io.braid.bench.measure.Measurement;
import io.braid.bench.measure.Times;
import io.braid.bench.report.Table;
import io.braid.testkit.Engine;
import io.braid.testkit.Front;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A crowd on one front in a 512 MB heap, with every answer checked. Its server is its own, as it needs more connections than the usual. */
final class ServeLoadBenchmark {
    private static final Table TABLE = new Table(
            "The front under load",
            List.of(
                    "Clients",
                    "Time",
                    "Lookups",
                    "Scans",
                    "Connections left",
                    "Threads before",
                    "Threads after",
                    "Result"));
    private static final int CLIENTS = 200;
    private static final int SCANNING = 20;
    private static final int ROWS = 300_000;
    private static final int KEYS = 1_000;
    private static final long THINKING_MILLIS = 20;
    private static final String LOOKUP = Query.SCAN.sql() + " WHERE id = ?";

    // The compiler's and the collector's come and go.
    private static final int SPARE_THREADS = 4;

    private final LongAdder lookups = new LongAdder();
    private final LongAdder scans = new LongAdder();
    private final List<Checksum> byKey = new ArrayList<>();
    private final Checksum whole;
    private final long end;

    private ServeLoadBenchmark(Connection stock, Duration length) throws SQLException {
        this.whole = Query.SCAN.read(stock).checksum();
        try (PreparedStatement lookup = stock.prepareStatement(LOOKUP)) {
            for (int key = 0; key < KEYS; key++) {
                byKey.add(lookUp(lookup, key));
            }
        }
        this.end = System.nanoTime() + length.toNanos();
    }

    static void run(BenchmarkContext context) throws Exception {
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        try (Server server = Engine.POSTGRES.localServer()) {
            try (Connection admin = server.url().connect();
                    Statement statement = admin.createStatement()) {
                statement.execute("ALTER SYSTEM SET max_connections = " + 2 * CLIENTS);
            }
            server.restart();
            Dataset data = Dataset.on(server, ROWS);
            try (Front front = new Front(ServeBenchmarks.JAVA, data.url());
                    Connection stock = data.stock()) {
                long before = threads(front);
                ServeLoadBenchmark load = new ServeLoadBenchmark(stock, context.loadTime());
                for (Future<Boolean> client : clients.invokeAll(IntStream.range(0, CLIENTS)
                        .<Callable<Boolean>>mapToObj(number -> () -> load.work(front.url(), number))
                        .toList())) {
                    client.get();
                }
                TimeUnit.SECONDS.sleep(5);
                long left = ResourceUsage.read(Engine.POSTGRES, stock).connections();
                long after = threads(front);
                long goodbyes = front.log()
                        .lines()
                        .filter(line -> line.endsWith(" left"))
                        .count();
                context.report()
                        .judge(
                                TABLE,
                                Stream.of(
                                                CLIENTS,
                                                Times.format(context.loadTime()),
                                                load.lookups,
                                                load.scans,
                                                left,
                                                before,
                                                after)
                                        .map(String::valueOf)
                                        .toList(),
                                left == 0 && goodbyes == CLIENTS && after <= before + SPARE_THREADS);
            }
        } finally {
            clients.shutdownNow();
        }
    }

    /** Half of those that scan ask for parts, which a near server would not get by itself. */
    private boolean work(JdbcUrl front, int number) throws SQLException, InterruptedException {
        Random random = new Random(number);
        try (Connection connection = front.connect();
                PreparedStatement lookup = connection.prepareStatement(LOOKUP)) {
            while (System.nanoTime() - end < 0) {
                if (number < SCANNING) {
                    require(
                            whole,
                            (number % 2 == 0 ? Query.SCAN : Query.HINTED_SCAN)
                                    .read(connection)
                                    .checksum());
                    scans.increment();
                } else {
                    int key = random.nextInt(KEYS);
                    require(byKey.get(key), lookUp(lookup, key));
                    lookups.increment();
                    Thread.sleep(THINKING_MILLIS);
                }
            }
        }
        return true;
    }

    private static Checksum lookUp(PreparedStatement lookup, int key) throws SQLException {
        lookup.setInt(1, 1 + key * (ROWS / KEYS));
        return Measurement.reading(lookup::executeQuery, Query.SCAN).checksum();
    }

    private static void require(Checksum expected, Checksum actual) {
        if (!actual.equals(expected)) {
            throw new IllegalStateException("The front gave the wrong rows: " + actual + ", not " + expected);
        }
    }

    private static long threads(Front front) throws IOException {
        try (Stream<Path> tasks =
                Files.list(Path.of("/proc", String.valueOf(front.process().pid()), "task"))) {
            return tasks.count();
        }
    }
}
