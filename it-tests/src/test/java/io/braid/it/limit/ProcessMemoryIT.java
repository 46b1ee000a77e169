package io.braid.it.limit;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Heap;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Queries that each fit their own limit, and together or in one batch would not fit the heap. */
class ProcessMemoryIT {
    private static final int RANGES = 1_000_000;
    private static final String JOIN = "SELECT p.at, r.name FROM points p JOIN ranges r ON p.at BETWEEN r.lo AND r.hi";

    @TempDir
    private Path temporary;

    @Test
    void eightLargeRangeJoinsShareTheHeap() throws Exception {
        try (Database database = Target.POSTGRES.database(
                "CREATE TABLE ranges AS SELECT i * 10 AS lo, i * 10 + 9 AS hi, 'r' || i % 100 AS name FROM generate_series(1, "
                        + RANGES + ") i",
                "CREATE TABLE points AS SELECT i * 97 AS at FROM generate_series(1, 100000) i",
                "ANALYZE")) {
            assertThat(Heap.run(512, temporary, EightAtOnce.class, database.braidUrl(), JOIN))
                    .hasSize(8)
                    .containsOnly("100000");
        }
    }

    /** H2's joins cannot be rewritten, so they must wait. */
    @Test
    void thoseWithNoOtherWayTakeTurns() throws Exception {
        String url = "jdbc:h2:" + temporary.resolve("h2");
        try (Connection h2 = DriverManager.getConnection(url)) {
            Sql.execute(
                    h2,
                    "CREATE TABLE ranges AS SELECT x * 10 AS lo, x * 10 + 9 AS hi, 'r' AS name FROM SYSTEM_RANGE(1, 80000)",
                    "CREATE TABLE points AS SELECT x * 97 AS at FROM SYSTEM_RANGE(1, 5000)");
        }
        assertThat(Heap.run(
                        128, temporary, EightAtOnce.class, JdbcUrl.throughBraid(url) + ";braid.snapshot=none", JOIN))
                .hasSize(8)
                .containsOnly("5000");
    }

    @OnServers
    void wideRowsCrossDatabasesInBatchesOfBytes(Target target) throws Exception {
        try (Database own = Target.POSTGRES.database("CREATE TABLE ids AS SELECT generate_series(1, 100) AS id");
                Database other = Orders.in(
                        target,
                        100,
                        "CREATE TABLE documents (id INT, body " + target.choose("text", "LONGTEXT") + ")",
                        "INSERT INTO documents SELECT id, REPEAT(note, 10000) FROM orders")) {
            String sql = "SELECT d.body FROM ids JOIN other." + target.choose("public", other.name())
                    + ".documents d USING (id)";
            assertThat(Heap.run(512, temporary, AcrossDatabases.class, own.braidUrl(), other.url(), sql))
                    .containsExactly("100000000");
        }
    }

    /** No estimate knows how long a computed value is. */
    @OnServers
    void wideValuesThatAreComputedFitASmallHeap(Target target) throws Exception {
        try (Database own = Orders.in(target, 600)) {
            for (String sql : List.of(
                    "SELECT REPEAT(note, 10000) FROM orders", "SELECT REPEAT(note, 10000) FROM orders LIMIT 600")) {
                assertThat(Heap.run(256, temporary, AcrossDatabases.class, own.braidUrl(), own.url(), sql))
                        .containsExactly("600000000");
            }
        }
    }

    static final class EightAtOnce {
        private EightAtOnce() {}

        public static void main(String[] arguments) throws Exception {
            Callable<Integer> count = () -> {
                try (Connection braid = DriverManager.getConnection(arguments[0])) {
                    return Sql.query(braid, arguments[1], result -> {
                        int rows = 0;
                        while (result.next()) {
                            rows++;
                        }
                        return rows;
                    });
                }
            };
            ExecutorService threads = Executors.newCachedThreadPool();
            try {
                for (Future<Integer> rows : threads.invokeAll(Collections.nCopies(8, count))) {
                    System.out.println(rows.get());
                }
            } finally {
                threads.shutdownNow();
            }
        }
    }

    static final class AcrossDatabases {
        private AcrossDatabases() {}

        public static void main(String[] arguments) throws SQLException {
            Properties properties = new Properties();
            properties.setProperty("braid.catalog.other.url", arguments[1]);
            try (Connection braid = DriverManager.getConnection(arguments[0], properties)) {
                long characters = 0;
                for (ResultSet result = braid.createStatement().executeQuery(arguments[2]); result.next(); ) {
                    characters += result.getString(1).length();
                }
                System.out.println(characters);
            }
        }
    }
}
