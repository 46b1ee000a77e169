package io.braid.it.twin;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.OnMysql;
import io.braid.it.Orders;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a server keeps of the rows that it was sent. */
class ShippingMarksIT {
    private static final String PROBED =
            "SELECT count(*) FROM orders o WHERE EXISTS (SELECT 1 FROM crm.people p WHERE p.id = o.id + 0 AND p.id <= %d AND reverse(p.name) <> o.note)";
    private static final String MARKS =
            "SELECT (SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid()), txid_current_if_assigned() IS NULL, pg_my_temp_schema()";

    @Test
    void locksAndCatalogRowsDoNotGrowWithATransactionsQueries() throws SQLException {
        try (Database own = Orders.in(Target.POSTGRES, 100);
                Database crm = Target.MYSQL.database(Twin.people())) {
            Connection braid = connect(own, crm);
            assertThat(Sql.rows(braid, PROBED.formatted(31))).containsExactly("31");
            braid.setAutoCommit(false);
            Sql.rows(braid, PROBED.formatted(31));
            Sql.rows(braid, PROBED.formatted(3_000));
            Sql.rows(braid, MARKS);
            List<String> before = Sql.rows(braid, MARKS);
            for (int run = 0; run < 20; run++) {
                assertThat(Sql.rows(braid, PROBED.formatted(run % 2 == 0 ? 31 : 3_000)))
                        .containsExactly(run % 2 == 0 ? "31" : "100");
            }
            assertThat(Sql.rows(braid, MARKS))
                    .isEqualTo(before)
                    .singleElement()
                    .asString()
                    .endsWith("|t|0");
        }
    }

    /** Each subtransaction that writes takes a number of its own. */
    @Test
    void subtransactionsDoNotGrowWithATransactionsWrites() throws SQLException {
        try (Database own = Orders.in(Target.POSTGRES, 100, "CREATE TABLE made (n bigint)");
                Database crm = Target.MYSQL.database(Twin.people())) {
            Connection braid = connect(own, crm);
            braid.setAutoCommit(false);
            for (int id = 1; id <= 40; id++) {
                Sql.execute(
                        braid,
                        "INSERT INTO made SELECT length(p.name) FROM orders o JOIN crm.people p ON p.id = o.id WHERE o.id = "
                                + id,
                        "INSERT INTO made SELECT /*+ RANGE_JOIN(b, 1) */ count(*) FROM orders a JOIN orders b ON a.id BETWEEN b.id AND b.id + 1");
            }
            assertThat(Sql.rows(braid, "SELECT count(*), count(DISTINCT xmin::text) < 10 FROM made"))
                    .containsExactly("80|t");
        }
    }

    @Test
    void noEventTriggerFires() throws SQLException {
        try (Database own = Orders.in(
                        Target.POSTGRES,
                        100,
                        "CREATE SEQUENCE fired",
                        "CREATE FUNCTION forbid() RETURNS event_trigger LANGUAGE plpgsql AS $$BEGIN PERFORM nextval('fired'); END$$",
                        "CREATE EVENT TRIGGER watching ON ddl_command_start EXECUTE FUNCTION forbid()");
                Database crm = Target.MYSQL.database(Twin.people())) {
            Connection braid = connect(own, crm);
            assertThat(Sql.rows(braid, PROBED.formatted(3_000))).containsExactly("100");
            assertThat(Sql.rows(braid, "SELECT is_called FROM fired")).containsExactly("f");
        }
    }

    @OnMysql
    void rowsReachNoLogAndNoStatementsText(Target target) throws Exception {
        try (Database own = Orders.in(LoggingServer.database(target), target, 100);
                Database crm = Target.POSTGRES.database(Twin.people())) {
            Connection braid = connect(own, crm);
            Connection observer = own.stock();
            Sql.execute(observer, "TRUNCATE performance_schema.events_statements_history_long");
            Sql.rows(braid, "SELECT LAST_INSERT_ID(700)");
            long logged = LoggingServer.transactions(observer);
            for (int rows : new int[] {3, 31, 3_000}) {
                assertThat(Sql.rows(braid, PROBED.formatted(rows)))
                        .containsExactly(String.valueOf(Math.min(100, rows)));
            }
            assertThat(Sql.rows(braid, "SELECT LAST_INSERT_ID()")).containsExactly("700");
            assertThat(LoggingServer.transactions(observer)).isEqualTo(logged);
            assertThat(Sql.rows(observer, "SELECT SQL_TEXT FROM performance_schema.events_statements_history_long"))
                    .anyMatch(text -> text.contains("FROM orders o"))
                    .noneMatch(text -> text.contains("secret"));
            if (Target.hasOracleMysql()) {
                assertThat(
                                Sql.rows(
                                        observer,
                                        "SELECT QUERY_SAMPLE_TEXT FROM performance_schema.events_statements_summary_by_digest WHERE SCHEMA_NAME = DATABASE()"))
                        .noneMatch(text -> text.contains("secret"));
            }
        }
    }

    private static Connection connect(Database own, Database crm) throws SQLException {
        return own.braid("braid.catalog.crm.url", crm.url(), "braid.joinAt", "server");
    }
}
