package io.braid.it.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.Heap;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The short suite: what must hold with every version of the drivers, whether or not their rows can be copied. Each also runs in a
 * mode in which they cannot.
 */
class DriversIT {
    private static final int ROWS = 20_000;
    private static final String THRESHOLD = "1000";
    private static final String SCAN =
            "SELECT id, customer, amount, weight, placed, paid, note FROM orders WHERE id > ?";
    private static final String JOIN = "FROM orders o JOIN bands b ON o.id BETWEEN b.lo AND b.hi";
    private static final Map<Target, Database> DATABASES = new EnumMap<>(Target.class);

    @java.lang.annotation.Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest(name = "{0}, plain: {1}")
    @CsvSource({"POSTGRES, false", "POSTGRES, true", "MYSQL, false", "MYSQL, true", "MARIADB, false", "MARIADB, true"})
    @interface InEachMode {}

    @BeforeAll
    static void create() throws SQLException {
        for (Target target : List.of(Target.POSTGRES, Target.MYSQL, Target.MARIADB)) {
            DATABASES.put(
                    target,
                    Orders.in(
                            target,
                            ROWS,
                            "CREATE TABLE log (n INT)",
                            "CREATE TABLE bands AS SELECT id * 40 AS lo, id * 40 + 19 AS hi FROM orders WHERE id <= 400",
                            target.choose("ANALYZE bands", "ANALYZE TABLE bands")));
        }
    }

    @AfterAll
    static void drop() throws SQLException {
        for (Database database : DATABASES.values()) {
            database.close();
        }
    }

    /** The matrix swaps the jars on the class path, which would go unnoticed if it failed. */
    @Test
    void theDriversAreThoseThatWereAskedFor() throws SQLException {
        List<String> versions = new ArrayList<>();
        for (Database database : DATABASES.values()) {
            versions.add(database.stock().getMetaData().getDriverVersion());
        }
        assertThat(String.join(" ", versions))
                .contains(System.getProperty("drivers", "42.").split(","));
    }

    @InEachMode
    void aLargeResultStreams(Target target, boolean plain) throws SQLException {
        try (Database database = database(target, plain)) {
            Outcome.sameAs(database.stock(), database.braid("braid.threshold", THRESHOLD), SCAN, 0)
                    .assertRan("\nScan ");
        }
    }

    @InEachMode
    void inAHeapSmallerThanItself(Target target, boolean plain, @TempDir Path temporary) throws Exception {
        try (Database database = database(target, plain)) {
            assertThat(Heap.run(48, temporary, Reader.class, database.braidUrl() + "&braid.threshold=" + THRESHOLD))
                    .containsExactly("100000000");
        }
    }

    @InEachMode
    void aRangeJoinIsSpedUp(Target target, boolean plain) throws SQLException {
        try (Database database = database(target, plain)) {
            Connection stock = database.stock();
            Connection braid = database.braid("braid.threshold", "0");
            Outcome.sameAs(stock, braid, "SELECT count(*), sum(b.hi) " + JOIN).assertRan("\nRewrite");
            Outcome.sameAs(
                            stock,
                            braid,
                            "SELECT count(*) " + JOIN + " WHERE o.placed BETWEEN ? AND ?",
                            java.sql.Date.valueOf("2025-02-01"),
                            java.sql.Date.valueOf("2025-03-01"))
                    .assertRan("\nRewrite");
            assertThat(Outcome.sameAs(stock, braid, "SELECT o.id, b.lo " + JOIN).plan())
                    .containsPattern("\n(Rewrite|RangeJoin)");
            Outcome.sameAs(
                            stock,
                            database.braid("braid.threshold", "0", "braid.snapshot", "none"),
                            "SELECT o.id, b.lo " + JOIN)
                    .assertRan("\nRangeJoin");
        }
    }

    @InEachMode
    void otherStatementsRunBesideAnOpenResult(Target target, boolean plain) throws SQLException {
        try (Database database = database(target, plain);
                PlanLog log = PlanLog.open()) {
            Connection braid = database.braid("braid.threshold", THRESHOLD, "braid.parallelism", "1");
            ResultSet expected = scan(database.stock());
            ResultSet actual = scan(braid);
            assertThat(log.last()).contains("\nScan ");
            for (int row = 1; expected.next(); row++) {
                assertThat(actual.next()).isTrue();
                if (row == 5) {
                    assertThat(braid.getAutoCommit()).isTrue();
                    Sql.execute(braid, "INSERT INTO log VALUES (" + Boolean.hashCode(plain) + ")");
                    assertThat(Sql.rows(database.stock(), "SELECT n FROM log"))
                            .contains(String.valueOf(Boolean.hashCode(plain)));
                }
                if (row < 9 || row > ROWS - 3) {
                    assertThat(actual.isLast()).isEqualTo(row == ROWS);
                }
                assertThat(values(actual)).isEqualTo(values(expected));
            }
            assertThat(actual.next()).isFalse();
            assertThat(Sql.metadata(actual.getMetaData())).isEqualTo(Sql.metadata(expected.getMetaData()));
        }
    }

    @InEachMode
    void anEarlyCloseLeavesTheSessionAsItWas(Target target, boolean plain) throws SQLException {
        try (Database database = database(target, plain)) {
            Connection braid = database.braid("braid.threshold", THRESHOLD, "braid.parallelism", "1");
            String session = target.choose(
                    "SELECT txid_current_if_assigned(), now() = statement_timestamp()",
                    "SELECT @@net_write_timeout, @@autocommit");
            List<String> before = Sql.rows(braid, session);
            scan(braid).close();
            assertThat(Sql.rows(braid, session)).isEqualTo(before);
        }
    }

    @InEachMode
    void aHintedReadIsSplit(Target target, boolean plain) throws SQLException {
        try (Database database = database(target, plain)) {
            Outcome.sameAs(
                            database.stock(),
                            database.braid(),
                            "SELECT id, note FROM orders WITH ('numPartitions' 3, 'snapshot' 'none')")
                    .assertRan("Partitions: 3");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailedQueryAbortsItsTransaction(boolean plain) throws SQLException {
        try (Database database = database(Target.POSTGRES, plain)) {
            Connection braid = database.braid("braid.threshold", THRESHOLD);
            braid.setAutoCommit(false);
            Sql.execute(braid, "INSERT INTO log VALUES (-1)");
            assertThatThrownBy(() -> Sql.rows(braid, "SELECT 1 / (id - 19000) FROM orders"))
                    .hasMessageContaining("division by zero");
            assertThatThrownBy(() -> Sql.rows(braid, "SELECT 1"))
                    .hasMessageContaining("current transaction is aborted");
        }
    }

    static final class Reader {
        private Reader() {}

        public static void main(String[] arguments) throws SQLException {
            try (Connection braid = DriverManager.getConnection(arguments[0]);
                    PreparedStatement statement =
                            braid.prepareStatement("SELECT REPEAT(note, 50) FROM orders WHERE id > ? ORDER BY id")) {
                statement.setInt(1, 0);
                long characters = 0;
                for (ResultSet result = statement.executeQuery(); result.next(); ) {
                    characters += result.getString(1).length();
                }
                System.out.println(characters);
            }
        }
    }

    private static Database database(Target target, boolean plain) {
        Database database = DATABASES.get(target);
        JdbcUrl url = JdbcUrl.parse(database.url());
        return database.at(
                !plain
                        ? url
                        : switch (target) {
                            case POSTGRES -> url.withParameter("preferQueryMode", "extendedForPrepared");
                            case MYSQL -> url.withScheme("mysql:loadbalance");
                            default -> url.withParameter("useServerPrepStmts", "true");
                        });
    }

    private static ResultSet scan(Connection connection) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(SCAN + " ORDER BY id");
        statement.setInt(1, 0);
        return statement.executeQuery();
    }

    private static List<Object> values(ResultSet row) throws SQLException {
        return Arrays.asList(
                Sql.row(row),
                row.getInt("id"),
                row.getLong(2),
                row.wasNull(),
                row.getObject(2),
                row.getBigDecimal(3),
                row.getDouble(3),
                row.getDouble(4),
                row.getDate(5),
                row.getObject(5, LocalDate.class),
                row.getTimestamp(6),
                row.getObject(6),
                row.getObject(7, String.class));
    }
}
