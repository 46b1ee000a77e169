package io.braid.it.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.OnMysql;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Values that change when MySQL copies a row into a derived table or compares them in another type. The servers differ on each. */
class CopiedValuesIT {
    private static final String[] SETUP = {
        "SET sql_mode = 'ALLOW_INVALID_DATES'",
        "CREATE TABLE zones (lo INT, hi INT, day DATE, at DATETIME(3), known DATE NOT NULL, stamp TIMESTAMP NULL, kind ENUM('b', 'a'), tags SET('y', 'x'),"
                + " rate FLOAT(7, 2), ratio FLOAT, padded INT(5) ZEROFILL, code CHAR(4) CHARACTER SET latin1 COLLATE latin1_bin, bits BIT(9), born YEAR, span TIME(2), doc JSON)",
        "INSERT INTO zones VALUES (1, 10, '1987-05-00', '1990-02-30 01:02:03', '1987-00-00', 0, 'z', 'x,y', 1.11, 0.1, 7, 'A ', b'100000001', 0, '-838:00:00.5', '{\"a\": 1.0}'),"
                + " (11, 20, 0, '2020-01-01', 0, '2020-01-01', 'a', '', 2.22, 1e-7, 123456, 'a', 0, 1999, '25:00:00', 'null')",
        "CREATE TABLE visits (spot INT, day DATE)",
        "INSERT INTO visits VALUES (5, '2025-03-00'), (15, '2025-02-30'), (7, '2025-03-01'), (30, 0)",
        "CREATE TABLE terms (starts DATETIME, ends DATETIME)",
        "INSERT INTO terms VALUES ('2025-01-01', '2025-12-31')",
        "CREATE VIEW priced AS SELECT lo, hi, lo / 3 AS third, rate * 1.111 AS gross, ratio * 3 AS triple, 'a' AS letter, code, day FROM zones"
    };
    private static final List<String> MODES =
            List.of("DEFAULT", "'TRADITIONAL'", "''", "'NO_ZERO_DATE'", "'PAD_CHAR_TO_FULL_LENGTH'");

    @OnMysql
    void ofATable(Target target) throws SQLException {
        assertSame(
                target,
                "zones",
                "CONCAT(z.day)",
                "CONCAT(z.at)",
                "z.known + 0",
                "MONTH(z.day)",
                "CONCAT(z.stamp)",
                "z.kind + 0",
                "CONCAT(z.kind)",
                "z.tags + 0",
                "z.rate * 1e6",
                "z.ratio * 1e9",
                "CONCAT(z.padded)",
                "CONCAT(z.code, '|')",
                "z.code = 'a'",
                "z.bits + 0",
                "CONCAT(z.born)",
                "CONCAT(z.span)",
                "JSON_TYPE(z.doc)");
    }

    @OnMysql
    void ofAView(Target target) throws SQLException {
        assertSame(
                target,
                "priced",
                "z.third * 3000",
                "z.gross * 1000",
                "z.triple * 1e9",
                "z.letter = z.code",
                "CONCAT(z.day)");
    }

    /** The server is given the zone's two changes of that year, as its tables of zones may be empty. */
    @OnMysql
    void aTimestampInTheHourThatRepeats(Target target) throws SQLException {
        try (Database database = target.database(
                "INSERT IGNORE INTO mysql.time_zone VALUES (90001, 'N')",
                "INSERT IGNORE INTO mysql.time_zone_name VALUES ('Braid/Test', 90001)",
                "INSERT IGNORE INTO mysql.time_zone_transition_type VALUES (90001, 0, 3600, 0, 'W'), (90001, 1, 7200, 1, 'S')",
                "INSERT IGNORE INTO mysql.time_zone_transition VALUES (90001, 1743296400, 1), (90001, 1761440400, 0)",
                "SET time_zone = '+00:00'",
                "CREATE TABLE zones (lo INT, hi INT, stamp TIMESTAMP NULL)",
                "INSERT INTO zones VALUES (1, 10, '2025-10-26 00:30:00'), (11, 20, '2025-10-26 01:30:00')",
                "CREATE TABLE visits AS SELECT 5 AS spot UNION SELECT 15")) {
            Connection braid = database.braid("braid.threshold", "0");
            Sql.execute(braid, "SET time_zone = 'Braid/Test'");
            Outcome outcome = Outcome.of(
                    braid, "SELECT UNIX_TIMESTAMP(z.stamp) FROM visits v JOIN zones z ON v.spot BETWEEN z.lo AND z.hi");
            assertThat(outcome.rows()).containsExactlyInAnyOrder("1761438600", "1761442200");
            assertThat(outcome.plan()).containsAnyOf("\nRewrite", "rewritten, it met a value");
        } finally {
            try (Database any = target.database()) {
                for (String table :
                        List.of("time_zone", "time_zone_name", "time_zone_transition_type", "time_zone_transition")) {
                    any.execute("DELETE FROM mysql." + table + " WHERE Time_zone_id = 90001");
                }
            }
        }
    }

    @OnMysql
    void aPartialDateAgainstADatetime(Target target) throws SQLException {
        try (Database database = target.database(SETUP)) {
            Connection stock = database.stock();
            Connection braid = database.braid("braid.threshold", "0");
            for (String mode : MODES) {
                setMode(mode, stock, braid);
                for (String condition :
                        List.of("v.day BETWEEN t.starts AND t.ends", "v.day >= t.starts AND v.day < t.ends")) {
                    String sql = "SELECT v.spot FROM visits v JOIN terms t ON " + condition;
                    Outcome outcome = Outcome.of(braid, sql);
                    assertThat(outcome.rows())
                            .as("%s under %s", sql, mode)
                            .containsExactlyInAnyOrderElementsOf(Sql.rows(stock, sql));
                    assertThat(outcome.plan()).containsPattern("\n(Rewrite|RangeJoin)");
                }
            }
        }
    }

    private static void assertSame(Target target, String ranges, String... expressions) throws SQLException {
        try (Database database = target.database(SETUP)) {
            Connection stock = database.stock();
            Connection braid = database.braid("braid.threshold", "0");
            for (String mode : MODES) {
                setMode(mode, stock, braid);
                for (String expression : expressions) {
                    String sql = "SELECT v.spot + 0, " + expression + " FROM visits v JOIN " + ranges
                            + " z ON v.spot BETWEEN z.lo AND z.hi";
                    Outcome outcome = Outcome.of(braid, sql);
                    assertThat(outcome.rows())
                            .as("%s under %s", sql, mode)
                            .containsExactlyInAnyOrderElementsOf(Sql.rows(stock, sql));
                    assertThat(outcome.plan()).containsAnyOf("\nRewrite", "rewritten, it met a value");
                }
            }
        }
    }

    private static void setMode(String mode, Connection stock, Connection braid) throws SQLException {
        Sql.execute(stock, "SET sql_mode = " + mode);
        Sql.execute(braid, "SET sql_mode = " + mode);
    }
}
