package io.braid.it.serve;

import static io.braid.it.serve.Wire.bind;
import static io.braid.it.serve.Wire.execute;
import static io.braid.it.serve.Wire.parse;
import static io.braid.it.serve.Wire.query;
import static io.braid.it.serve.Wire.sync;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.copy.SampleTable;
import io.braid.it.serve.Wire.Request;
import io.braid.testkit.Front;
import io.braid.testkit.JdbcUrl;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that have passed through the engine reach a client as the server's own bytes, in every format. */
class ValuesIT {
    private static final String HINT = " WITH ('numPartitions' 2, 'partitionColumn' 'id')";

    private static Database database;
    private static Front front;

    @BeforeAll
    static void open() throws Exception {
        SampleTable samples = new SampleTable(Target.POSTGRES);
        // A catalog's regclass crosses as text, as its number means nothing in another database.
        String kept = "CREATE TABLE crossing AS TABLE samples; ALTER TABLE crossing DROP c"
                + samples.types().indexOf("regclass");
        database = samples.create(kept, "SELECT setseed(0.5)", """
                CREATE TABLE drawn AS
                SELECT id, (r * 65535 - 32768)::int2 AS a, ((r - 0.5) * 2 ^ (id % 64))::int8 AS b,
                  round(((r - 0.5) * 10 ^ (id % 40 - 15))::numeric, id % 23) AS c, (id % 7 * 10 ^ (id % 13))::numeric AS d,
                  (r * 10 ^ (id % 60 - 30))::float4 AS e, (r - 0.5) * 10 ^ (id % 600 - 300) AS f,
                  date '2000-01-01' + ((r - 0.3) * 3e6)::int AS g, timestamp '2000-01-01' + (r - 0.5) * interval '6000 years' AS h,
                  timestamptz '2000-01-01' + (r - 0.5) * interval '400 years' AS i, md5(r::text)::uuid AS j, r > 0.5 AS k,
                  r * interval '1 year' AS l, substr(E'a,"b''\\\\.\\t\\n\\r\\b\\f\\013;é\\\\N NULL', 1 + id % 19, id % 5) AS m
                FROM (SELECT id, random() AS r FROM generate_series(1, 5000) id) numbers""", "ANALYZE");
        front = Fronts.before(database, "-Dbraid.catalog.same.url=" + database.url());
    }

    @AfterAll
    static void close() throws SQLException {
        front.close();
        database.close();
    }

    @ParameterizedTest
    @CsvSource({
        "samples, false, UTC",
        "samples, true, UTC",
        "samples, true, Asia/Kolkata",
        "drawn, true, America/New_York"
    })
    void rowsAreTheServersOwn(String table, boolean isBinary, String zone) throws Exception {
        assertAlike(
                "SELECT * FROM " + table + "%s ORDER BY id", "SET TimeZone = '" + zone + "'", sql -> new Request[] {
                    parse("", sql), bind("", "", isBinary), Request.of('D', 'P', ""), execute("", 0), sync()
                });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "BINARY",
                "(FORMAT \"binary\")",
                "CSV HEADER",
                "WITH (FORMAT csv, DELIMITER ';', NULL 'NULL', QUOTE ',', ESCAPE E'\\\\', ENCODING 'utf8')",
                "(FORMAT 'csv', FORCE_QUOTE *)",
                "DELIMITER AS ',' NULL AS ''"
            })
    void copyIsTheServersOwn(String options) throws Exception {
        for (String rows : List.of("* FROM samples%s", "id, m FROM drawn%s", "m FROM drawn%s WHERE id < 0")) {
            assertAlike("COPY (SELECT " + rows + " ORDER BY id) TO STDOUT " + options, "SELECT", sql ->
                    new Request[] {query(sql)});
        }
    }

    @Test
    void aBinaryCursorIsTheServersOwn() throws Exception {
        assertAlike(
                "DECLARE c BINARY CURSOR FOR SELECT * FROM samples%s ORDER BY id",
                "BEGIN", sql -> new Request[] {
                    query(sql),
                    query("FETCH c"),
                    query("MOVE FORWARD 1 IN c; FETCH ALL FROM c"),
                    query("FETCH 2 c"),
                    query("CLOSE c; FETCH c")
                });
    }

    @Test
    void whatTextWouldLoseIsLeftToTheServerOrRefused() throws Exception {
        for (List<String> lossy : List.of(List.of("SET extra_float_digits = 0", "f"), List.of("SELECT", "(id, f)"))) {
            String sql = "SELECT " + lossy.get(1) + " FROM %s WHERE id < 9 ORDER BY id";
            try (Wire direct = Wire.loggedIn(JdbcUrl.parse(database.url()));
                    Wire served = Wire.loggedIn(front.url())) {
                Function<String, Request[]> run = table -> new Request[] {
                    query(lossy.get(0)), parse("", sql.formatted(table)), bind("", "", true), execute("", 0), sync()
                };
                assertThat(served.exchange(run.apply("drawn" + HINT))).isEqualTo(direct.exchange(run.apply("drawn")));
                assertThat(served.exchange(run.apply("same.drawn"))).endsWith("E 0A000", "Z I");
            }
        }
    }

    /** Once from parts of the own table, and once from a catalog. */
    private static void assertAlike(String sql, String setUp, Function<String, Request[]> requests) throws Exception {
        try (Wire direct = Wire.loggedIn(JdbcUrl.parse(database.url()));
                Wire served = Wire.loggedIn(front.url());
                Connection history = database.at(front.url()).stock()) {
            for (boolean isHinted : List.of(true, false)) {
                direct.exchange(query("ROLLBACK"), query(setUp));
                served.exchange(query("ROLLBACK"), query(setUp));
                String text = isHinted
                        ? sql.replace("%s", HINT)
                        : sql.replace("samples", "crossing").replaceFirst("(\\w+)%s", "same.$1");
                List<String> expected =
                        direct.exchange(requests.apply(text.replace(HINT, "").replace("same.", "")));
                List<String> actual = served.exchange(requests.apply(text));

                assertThat(expected).anyMatch(answer -> answer.matches("C (SELECT|COPY|FETCH) .*"));
                for (int i = 0; i < expected.size(); i++) {
                    assertThat(actual.get(i)).as("message %d of %s", i, text).isEqualTo(expected.get(i));
                }
                assertThat(
                                Sql.rows(
                                        history,
                                        "SELECT way FROM braid.runtime.queries WHERE query ~ 'samples|crossing|drawn' ORDER BY id DESC LIMIT 1"))
                        .containsExactly(isHinted ? "Partitions" : "Catalog");
            }
        }
    }
}
