package io.braid.it.serve;

import static io.braid.it.serve.TwoShops.ACROSS;
import static io.braid.it.serve.TwoShops.JOIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.braid.it.Database;
import io.braid.it.Link;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.Program;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.Front;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** All of Braid through pgjdbc alone and through psql, with default settings. */
class StatementsIT {
    private static final String VIEW = "SELECT c.born, count(*) AS n" + ACROSS + " GROUP BY c.born";

    @TempDir
    private static Path folder;

    private static TwoShops shops;

    @BeforeAll
    static void open() throws Exception {
        Files.writeString(folder.resolve("goals.csv"), "k,goal\n0,5\n1,6\n");
        shops = TwoShops.open(
                "-Dbraid.catalog.sheets.url=" + folder.toUri(),
                "-Dbraid.view.births=" + VIEW,
                "-Dbraid.cache.births=10m");
        shops.crm().execute("CREATE VIEW slow AS SELECT id FROM people WHERE SLEEP(id) = 0");
    }

    @AfterAll
    static void close() throws SQLException {
        shops.close();
    }

    /** With a threshold of -1, pgjdbc describes each statement and asks for binary from its first run on. */
    @ParameterizedTest
    @ValueSource(strings = {"0", "-1"})
    void preparedStatementsGiveTheServersRows(String prepareThreshold) throws Exception {
        try (Connection direct = shops.direct().stock("prepareThreshold", prepareThreshold);
                Connection front = shops.throughFront("prepareThreshold", prepareThreshold)) {
            String join = "SELECT r.k, count(*) AS n%s%s WHERE r.k <> ? GROUP BY r.k ORDER BY 1"
                    .formatted(prepareThreshold.length(), JOIN);
            Outcome.sameAs(direct, front, join, 2);
            assertThat(shops.wayOf("AS n" + prepareThreshold.length())).isIn("Rewrite", "Aggregate");

            String across = "SELECT c.name, c.paid, p.x, '{\"a\": 1}'::jsonb ?? ? AS has" + ACROSS
                    + " WHERE c.born <= ? AND c.paid > ? AND c.id = ANY (?) ORDER BY p.id LIMIT ?";
            Object[] values = {"a", LocalDate.of(2000, 1, 1), new BigDecimal("0.5"), new int[] {1, 3, 4, 5}, 2L};
            assertThat(Sql.rows(front, across, values)).hasSize(2).isEqualTo(Sql.rows(direct, across, values));
            assertThat(Sql.rows(
                            front,
                            "EXPLAIN FORMATTED SELECT name FROM crm.people WHERE id = ? AND paid > ?",
                            7,
                            new BigDecimal("0.5")))
                    .anyMatch(line -> line.matches(".*Remote: .* = 7.*0\\.5.*"));
        }
    }

    @Test
    void aFetchSizeReadsBraidsRowsInTurnWithOtherStatements() throws Exception {
        String sql = "SELECT p.id, r.id AS fetched" + JOIN + " ORDER BY p.id";
        try (Connection front = shops.throughFront("defaultRowFetchSize", "1000");
                Statement statement = front.createStatement()) {
            front.setAutoCommit(false);
            List<String> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery(sql)) {
                while (result.next()) {
                    rows.add(Sql.row(result));
                    if (rows.size() % 5_000 == 1) {
                        assertThat(Sql.rows(front, "SELECT count(*)" + ACROSS)).containsExactly("300");
                    }
                }
            }
            Sql.execute(front, "ALTER TABLE points ADD COLUMN y int");
            front.rollback();

            assertThat(rows).isEqualTo(Sql.rows(shops.direct().stock(), sql));
            assertThat(shops.wayOf("AS fetched")).isIn("Rewrite", "RangeJoin");
        }
    }

    @Test
    void psqlGetsTheServersAnswers() throws Exception {
        String script = """
                SELECT r.k, count(*) AS simple%1$s GROUP BY 1 ORDER BY 1;
                SET TimeZone = 'Asia/Tokyo' \\; SELECT max(c.name), sum(c.paid)%2$s \\; SHOW TimeZone;
                \\copy (SELECT c.name, p.x%2$s WHERE p.id < 4 ORDER BY p.id) TO stdout CSV HEADER
                \\copy crm.people (born) TO stdout
                CREATE TEMP TABLE made AS SELECT r.k, count(*) AS created%1$s GROUP BY 1;
                UPDATE made SET created = created + c.id FROM crm.people c WHERE c.id = made.k;
                TABLE made ORDER BY k;
                BEGIN;
                DECLARE held CURSOR WITH HOLD FOR SELECT p.id AS declared%1$s ORDER BY 1;
                FETCH 2 held;
                COMMIT;
                FETCH NEXT FROM held;
                SELECT name FROM pg_cursors;
                CLOSE held;
                \\set FETCH_COUNT 100
                SELECT name FROM crm.people ORDER BY id;
                """.formatted(JOIN, ACROSS);

        Program front = Fronts.psql(shops.front().url(), script);

        assertThat(front.err()).isEmpty();
        assertThat(front).isEqualTo(Fronts.psql(shops.directUrl(), script));
        for (String label : List.of("AS simple", "AS created", "AS declared")) {
            assertThat(shops.wayOf(label)).isIn("Rewrite", "Aggregate", "RangeJoin");
        }
    }

    @Test
    void filesViewsAndTheirCopiesAreThere() throws Exception {
        Program psql =
                Fronts.psql(shops.front().url(), """
                SELECT sum(goal) FROM sheets.goals JOIN ranges USING (k) WHERE id < 4;
                SELECT n FROM braid.births;
                REFRESH braid.views.births;
                COPY braid.births (n) TO STDOUT;
                SELECT n FROM "%s"."braid"."births";
                SELECT view, hits > 0 FROM braid.caches;
                """.formatted(shops.served().name()));

        assertThat(psql.err()).isEmpty();
        assertThat(psql.out()).isEqualTo("11\n300\nREFRESH\n300\n300\nbirths|t\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            DELETE FROM crm.people | can only be read
            SELECT * FROM points WITH ('numPartitions' 'many') | numPartitions
            PREPARE q AS TABLE crm.people | not PREPARE
            SET statement_timeout = 500; SELECT * FROM crm.slow | statement timeout
            DECLARE c SCROLL CURSOR FOR TABLE crm.people | only go forward
            DECLARE c CURSOR FOR TABLE crm.people; FETCH PRIOR c | only go forward
            COPY (SELECT id FROM crm.people) TO STDOUT (FORMAT csv, FORCE_QUOTE (id)) | of COPY's options
            SET client_encoding = LATIN1; TABLE crm.people | only relays this session, as client_encoding is not UTF8
            """)
    void aRefusalNamesItsCauseAndAbortsTheTransaction(String sql, String cause) throws Exception {
        Program psql = Fronts.psql(shops.front().url(), "BEGIN; " + sql + "; SELECT 1; ROLLBACK; SELECT 2;");

        assertThat(psql.err()).contains(cause, "current transaction is aborted");
        assertThat(psql.out()).endsWith("ROLLBACK\n2\n");
    }

    @Test
    void aCatalogsTableThatHasChangedIsNotReadAsItWasDescribed() throws Exception {
        shops.crm().execute("CREATE TABLE changing (v INT)", "INSERT INTO changing VALUES (1)");
        try (Connection front = shops.throughFront("prepareThreshold", "1");
                PreparedStatement query = front.prepareStatement("SELECT v FROM crm.changing")) {
            assertThat(Sql.rows(query.executeQuery())).containsExactly("1");
            shops.crm().execute("ALTER TABLE changing MODIFY v DECIMAL(4, 1)", "UPDATE changing SET v = 1.5");

            assertThatThrownBy(query::executeQuery).hasMessageContaining("columns have changed");
        }
    }

    @Test
    void aDistantScanIsReadInParts() throws Exception {
        try (Database large = Orders.in(Target.POSTGRES, 300_000);
                Link link = Link.to(large, Duration.ofMillis(20));
                Front far = Fronts.before(link.database());
                Connection front = far.url().connect()) {
            assumeTrue(Target.POSTGRES.splitsUnasked());
            assertThat(Sql.rows(front, "SELECT * FROM orders").stream().sorted().toList())
                    .isEqualTo(Sql.rows(large.stock(), "SELECT * FROM orders").stream()
                            .sorted()
                            .toList());
            assertThat(Sql.rows(front, "SELECT way FROM braid.runtime.queries WHERE query LIKE '%orders'"))
                    .containsExactly("Partitions");
        }
    }
}
