package io.braid.it.limit;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Program;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each limit in docs/compatibility.md, from both sides, in a JVM with a 96 MB heap. */
class LimitsIT {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void largeAndDeepStatementsAreForwardedOrRefusedInASmallHeap(Target target) throws Exception {
        try (Database database = target.database(
                "CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(9))", "INSERT INTO t VALUES (1, 'a'), (2, 'B')")) {
            database.execute(IntStream.range(0, 70)
                    .mapToObj(i -> "CREATE VIEW v" + i + " AS SELECT * FROM t")
                    .toArray(String[]::new));
            Program program = Program.run(
                    Map.of("URL", database.url(), "SCHEMA", target.choose("public", database.name())),
                    "",
                    "-Xmx96m",
                    "-cp",
                    System.getProperty("java.class.path"),
                    Tries.class.getName());
            assertThat(program.assertSucceeded().out()).as(program.err()).isEqualTo("""
                    too many tokens to parse, at the server: 2 rows
                    deep brackets, at the server: 2 rows
                    many divisions, at the server: 2 rows
                    a text under the length limit, hinted: 2 rows
                    a text over it: 2 rows
                    a text over it, hinted: 54000
                    a text over it, explained: 54000
                    a text over it, across databases: 54000
                    a text over it, with a hint inside a string: 2 rows
                    many tokens under the limit, hinted: 2 rows
                    more tokens than that: 2 rows
                    more tokens than that, hinted: 54000
                    nothing but brackets: rejected by the source
                    too many tokens to parse, hinted: 2 rows, warned
                    too many tokens to parse, across databases: 54000
                    deep brackets under the limit, hinted: 2 rows
                    deeper brackets, hinted: 2 rows, warned
                    deeper brackets, across databases: 54000
                    a chain of NOT, with ILIKE: 1 rows
                    a long sum, across databases: 54000
                    a sum under the limit, across databases: 2 rows
                    divisions that would double the text each: 54000
                    BETWEEN that would double the text each: 54000
                    subqueries that would double the filter each: 2 rows
                    WITH queries that would double the work each: 54000
                    more tables than are looked up: 2 rows
                    """);
        }
    }

    static final class Tries {
        private static final String HINTED = "t WITH ('numPartitions' 2, 'partitionColumn' 'id')";

        private Tries() {}

        public static void main(String[] arguments) throws SQLException {
            Properties properties = new Properties();
            properties.putAll(Map.of("braid.catalog.far.url", System.getenv("URL"), "braid.threshold", "0"));
            String across = "t JOIN far." + System.getenv("SCHEMA") + ".t u USING (id, s)";
            try (Connection braid =
                    DriverManager.getConnection(JdbcUrl.throughBraid(System.getenv("URL")), properties)) {
                System.out.println("too many tokens to parse, at the server: " + run(braid, list(across, 11_000)));
                System.out.println(
                        "deep brackets, at the server: " + run(braid, nested(across, "(", "id > 0", ")", 120)));
                System.out.println(
                        "many divisions, at the server: " + run(braid, nested(across, "", "0 <= id", " / id", 60)));
            }
            // A server would try these across databases, and some would take all its memory. Beside H2, DuckDB is to
            // finish them.
            try (Connection braid =
                            DriverManager.getConnection(JdbcUrl.throughBraid(System.getenv("URL")), properties);
                    Connection embedded = DriverManager.getConnection("jdbc:braid:h2:mem:", properties)) {
                embedded.createStatement().execute("CREATE TABLE t (id, s) AS VALUES (1, 'a'), (2, 'B')");
                statements(across).forEach((name, sql) -> {
                    String text = sql.get();
                    System.out.println(name + ": " + run(text.contains(across) ? embedded : braid, text));
                });
            }
        }

        private static Map<String, Supplier<String>> statements(String across) {
            Map<String, Supplier<String>> all = new LinkedHashMap<>();
            all.put("a text under the length limit, hinted", () -> text("t WITH ('fetchSize' 1)", 4_000_000));
            all.put("a text over it", () -> text("t", 4_200_000));
            all.put("a text over it, hinted", () -> text(HINTED, 4_200_000));
            all.put("a text over it, explained", () -> "EXPLAIN FORMATTED " + text("t", 4_200_000));
            all.put("a text over it, across databases", () -> text(across, 4_200_000));
            all.put(
                    "a text over it, with a hint inside a string",
                    () -> text("t", 4_200_000) + " AND s <> ' WITH (''fetchSize'' 1)'");
            all.put("many tokens under the limit, hinted", () -> list("t WITH ('fetchSize' 1)", 190_000));
            all.put("more tokens than that", () -> list("t", 400_000));
            all.put("more tokens than that, hinted", () -> list("t", 400_000) + " UNION SELECT id FROM " + HINTED);
            all.put("nothing but brackets", () -> "SELECT " + "(".repeat(4_000_000));
            all.put("too many tokens to parse, hinted", () -> list(HINTED, 11_000));
            all.put("too many tokens to parse, across databases", () -> list(across, 11_000));
            all.put("deep brackets under the limit, hinted", () -> nested(HINTED, "(", "id > 0", ")", 40));
            all.put("deeper brackets, hinted", () -> nested(HINTED, "(", "id > 0", ")", 120));
            all.put("deeper brackets, across databases", () -> nested(across, "(", "id > 0", ")", 120));
            all.put("a chain of NOT, with ILIKE", () -> nested("t", "NOT ", "s ILIKE 'b'", "", 200));
            all.put("a long sum, across databases", () -> nested(across, "", "0 < id", " + id", 5_000));
            all.put("a sum under the limit, across databases", () -> nested(across, "", "0 < id", " + id", 150));
            all.put("divisions that would double the text each", () -> nested(across, "", "0 <= id", " / id", 60));
            all.put(
                    "BETWEEN that would double the text each",
                    () -> nested(across, "(", "(id > 0)", " BETWEEN false AND true)", 30));
            all.put(
                    "subqueries that would double the filter each",
                    () -> "SELECT id FROM " + "(SELECT greatest(id, id) AS id FROM ".repeat(30) + across
                            + ") x".repeat(30) + " WHERE id > 0");
            all.put(
                    "WITH queries that would double the work each",
                    () -> IntStream.range(0, 40)
                            .mapToObj(i -> ", w" + (i + 1) + " AS (SELECT a.id FROM w" + i + " a, w" + i + " b)")
                            .collect(Collectors.joining(
                                    "", "WITH w0 AS (SELECT id FROM " + across + ")", " SELECT id FROM w40")));
            all.put(
                    "more tables than are looked up",
                    () -> IntStream.range(0, 70)
                            .mapToObj(i -> "SELECT id FROM v" + i)
                            .collect(Collectors.joining(" UNION ")));
            return all;
        }

        private static String text(String from, int length) {
            return "SELECT id FROM " + from + " WHERE s <> '" + "x".repeat(length) + "'";
        }

        private static String list(String from, int values) {
            return "SELECT id FROM " + from + " WHERE id IN (2" + ",1".repeat(values) + ")";
        }

        private static String nested(String from, String before, String middle, String after, int times) {
            return "SELECT id FROM " + from + " WHERE " + before.repeat(times) + middle + after.repeat(times);
        }

        private static String run(Connection braid, String sql) {
            try (Statement statement = braid.createStatement()) {
                int rows = Sql.rows(statement.executeQuery(sql)).size();
                return rows + " rows"
                        + (String.valueOf(statement.getWarnings()).contains("not followed") ? ", warned" : "");
            } catch (SQLException e) {
                System.err.println(
                        e.getMessage().substring(0, Math.min(200, e.getMessage().length())));
                return e.getClass().getName().startsWith("org.postgresql") || e.getErrorCode() > 0
                        ? "rejected by the source"
                        : e.getSQLState();
            }
        }
    }
}
