package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On PostgreSQL, MySQL's zero date can be tested for and guarded against, and is never shown as another date. */
class ZeroDatesIT {
    private static Database own;
    private static Database other;
    private static Connection braid;

    @BeforeAll
    static void create() throws SQLException {
        own = Target.POSTGRES.database("CREATE TABLE picks AS SELECT generate_series(1, 2) AS id");
        other = Target.MYSQL.database(
                "SET sql_mode = ''",
                "CREATE TABLE t (id INT, d DATE, note VARCHAR(10))",
                "INSERT INTO t VALUES (1, '0000-00-00', '0000-00-00'), (2, '2025-01-02', 'x')");
        braid = own.braid("braid.catalog.my.url", other.url());
    }

    @AfterAll
    static void drop() throws SQLException {
        own.close();
        other.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            SELECT CASE WHEN d > '1900-01-01' THEN d END FROM @                               ; \\N,2025-01-02
            SELECT CASE WHEN id > 0 AND DATE '1900-01-01' <= d THEN d + 1 END FROM @          ; \\N,2025-01-03
            SELECT CASE WHEN d < '1900-01-01' OR d IS NULL THEN NULL ELSE d END FROM @        ; \\N,2025-01-02
            SELECT CASE WHEN d BETWEEN '1900-01-01' AND current_date THEN d END FROM @        ; \\N,2025-01-02
            SELECT CASE WHEN d NOT IN ('0000-00-00') THEN to_char(d, 'YYYY') END FROM @       ; \\N,2025
            SELECT CASE d WHEN '0000-00-00' THEN NULL ELSE d END FROM @                       ; \\N,2025-01-02
            SELECT min(CASE WHEN NOT d = '0000-00-00'::date THEN d END) FROM @                ; 2025-01-02
            SELECT nullif(day, '0000-00-00') FROM (SELECT d AS day FROM @) q                  ; \\N,2025-01-02
            SELECT d = '0000-00-00', '0000-00-00' FROM @                                      ; t|0000-00-00,f|0000-00-00
            SELECT d > '1900-01-01', note = '0000-00-00' FROM @                               ; f|t,t|f
            SELECT CASE WHEN d = '0000-00-00' THEN '0000-00-00' ELSE d::text END FROM @       ; 0000-00-00,2025-01-02
            SELECT d FROM @ WHERE d <> '0000-00-00'                                           ; 2025-01-02
            SELECT count(d) FROM @                                                            ; 2
            """)
    void crossesWhereNothingShowsIt(String query, String rows) throws SQLException {
        assertThat(rows(query)).containsExactlyInAnyOrder(rows.split(",", -1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT d, d = '0000-00-00' FROM @",
                "SELECT *, nullif(d, '0000-00-00') FROM @",
                "SELECT d FROM @ WHERE d <> '0000-00-00' OR picks.id = 1",
                "SELECT d::text = '0000-00-00' FROM @",
                "SELECT CASE WHEN d < '2030-01-01' THEN d END FROM @",
                "SELECT CASE WHEN d > '1900-01-01' THEN NULL ELSE d END FROM @",
                "SELECT CASE WHEN d > '1900-01-01' THEN lag(d) OVER (ORDER BY id) END FROM @",
                "SELECT nullif(d, '2025-01-02') FROM @",
                "SELECT to_json(q) FROM (SELECT d FROM @) q",
                "SELECT * FROM generate_series(1, 2), (SELECT d FROM @) q",
                "SELECT (SELECT d FROM @ WHERE id = 1)"
            })
    void isAnErrorWhereItWouldBeShown(String query) {
        assertThatThrownBy(() -> rows(query))
                .isInstanceOf(SQLDataException.class)
                .hasMessageContaining("`t`.d");
    }

    private static List<String> rows(String query) throws SQLException {
        return Sql.rows(braid, query.replace("@", "picks JOIN my." + other.name() + ".t USING (id)"));
    }
}
