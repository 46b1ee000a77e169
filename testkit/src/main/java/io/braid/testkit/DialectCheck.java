package io.braid.testkit;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A query that every warehouse dialect must answer alike, on the table that {@link #setup} makes.
 *
 * @param federated whether it runs on another database, with the warehouse as the catalog {@code wh}
 * @param plan what the plan must match, so that the rows do not pass by another way
 */
public record DialectCheck(String name, boolean federated, String sql, String plan, List<String> rows) {
    public static final String TABLE = "braid_people";

    private static final String ALL_IDS = "1 2 3 4 5 6";
    private static final String THREE_PARTS = "Partitions: 3 by|Pieces: 3";
    private static final List<DialectCheck> ALL = List.of(
            own(
                    "ilike",
                    "SELECT id FROM braid_people WHERE name ILIKE 'jo%n' AND id > 1 ORDER BY id",
                    "PushedFilters: \\[.*id > 1",
                    "2 4"),
            own(
                    "a star beside a hidden column",
                    "SELECT * FROM braid_people WHERE name ILIKE 'nobody'",
                    "Remote: SELECT (braid_people\\.\\*, |\\* FROM)",
                    ""),
            own(
                    "ilike under a row limit",
                    "SELECT {top}id FROM braid_people WHERE amount < 0 OR name ILIKE 'JOHN' ORDER BY id{limit}",
                    "Filter: |Forward",
                    "1 2"),
            own(
                    "parts by a number",
                    "SELECT id FROM braid_people p WITH ('numPartitions' 3, 'partitionColumn' 'amount'{snapshot})",
                    THREE_PARTS,
                    ALL_IDS),
            own(
                    "parts by a date, merged under a row limit",
                    "SELECT {top}id FROM braid_people WITH ('numPartitions' 3, 'partitionColumn' 'born'{snapshot})"
                            + " ORDER BY id DESC{limit}",
                    THREE_PARTS,
                    "6 5"),
            across(
                    "a join and its aggregate",
                    "SELECT a.id, count(*), sum(b.amount) FROM {table} a JOIN {table} b ON b.boss = a.id"
                            + " WHERE b.id < 6 AND b.amount <> 7.25 GROUP BY a.id ORDER BY 1",
                    "Remote: .* JOIN .* GROUP BY",
                    "1|2|19.00"),
            across(
                    "dates",
                    "SELECT id FROM {table} WHERE born BETWEEN '1990-02-02' AND '1991-03-02' OR born IS NULL ORDER BY 1",
                    "Remote: .* WHERE .* IS NULL",
                    "2 5"),
            across(
                    "an outer join",
                    "SELECT a.id, b.id FROM {table} a LEFT JOIN {table} b ON b.id = a.boss AND b.id > 1"
                            + " WHERE a.id IN (2, 4) ORDER BY 1",
                    "Remote: .* LEFT JOIN ",
                    "2|null 4|2"),
            across(
                    "the first rows in order",
                    "SELECT id FROM {table} ORDER BY amount DESC LIMIT 2",
                    "Remote: .* ORDER BY ",
                    "5 6"),
            across(
                    "text, which the source may compare loosely",
                    "SELECT id FROM {table} WHERE name = 'John' ORDER BY 1",
                    "Local: .*'John'(?s:.*)Remote: .*'John'",
                    "1"),
            across(
                    "times, which the source compares by the day",
                    "SELECT id, extract(year FROM seen) FROM {table} WHERE seen > TIMESTAMP '2025-05-01 12:00:00' ORDER BY 1",
                    "Remote: .*2025-04-29",
                    "2|2025 3|2025"),
            across(
                    "keys from another source",
                    "SELECT p.name, CAST(p.born AS date) FROM {table} p JOIN chosen c ON c.id = p.id ORDER BY 1",
                    "PushedKeys",
                    "Ann|1991-03-03 John|1980-01-01"));

    /** Sets up the database of the connection that federated checks run on. */
    public static final String OWN_SETUP = "CREATE TABLE chosen AS SELECT 1 AS id UNION ALL SELECT 3";

    public static List<DialectCheck> all() {
        return ALL;
    }

    /** The statements that make the table, given the source's names for a short text and a time with no zone. */
    public static List<String> setup(String text, String timestamp) {
        Stream<String> rows = Stream.of(
                "1, NULL, 'John', 10.50, CAST('1980-01-01' AS DATE), CAST('2025-05-01 11:59:59' AS %s)",
                "2, 1, 'JOHN', 20.00, CAST('1990-02-02' AS DATE), CAST('2025-05-01 12:00:01' AS %s)",
                "3, 1, 'Ann', -1.00, CAST('1991-03-03' AS DATE), CAST('2025-06-01 00:00:00' AS %s)",
                "4, 2, 'joan', 7.25, CAST('2000-04-04' AS DATE), CAST('2024-01-01 00:00:00' AS %s)",
                "5, 2, NULL, NULL, NULL, NULL",
                "6, 3, 'Bo', 99.99, CAST('1970-06-06' AS DATE), NULL");
        return Stream.concat(
                        Stream.of("CREATE TABLE " + TABLE + " (id INT NOT NULL, boss INT, name " + text
                                + ", amount DECIMAL(10, 2), born DATE, seen " + timestamp + ")"),
                        rows.map(row -> "INSERT INTO " + TABLE + " VALUES (" + row.replace("%s", timestamp) + ")"))
                .toList();
    }

    /** The query as a user of this product would type it. */
    public String text(String product, String schema) {
        boolean top = product.matches("Microsoft SQL Server|Teradata");
        return sql.replace("{top}", top ? "TOP 2 " : "")
                .replace(
                        "{limit}",
                        top ? "" : product.matches("Oracle|Firebird.*") ? " FETCH FIRST 2 ROWS ONLY" : " LIMIT 2")
                .replace(
                        "{snapshot}",
                        product.matches("Oracle|Snowflake|Google BigQuery|SparkSQL") ? "" : ", 'snapshot' 'none'")
                .replace("{table}", "wh." + schema + "." + TABLE);
    }

    /** Runs it, throws if the rows or the plan are wrong, and returns the plan. */
    public String verify(Connection braid, String product, String schema) throws SQLException {
        String text = text(product, schema);
        String actualPlan = String.join("\n", read(braid, "EXPLAIN FORMATTED " + text));
        List<String> actual = read(braid, text);
        if (!(text.contains("ORDER BY") ? actual : actual.stream().sorted().toList()).equals(rows)
                || !Pattern.compile(plan).matcher(actualPlan).find()) {
            throw new AssertionError(
                    "%s%ngave %s by%n%s%nand should give %s by %s".formatted(text, actual, actualPlan, rows, plan));
        }
        return actualPlan;
    }

    @Override
    public String toString() {
        return name;
    }

    private static List<String> read(Connection connection, String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }

    private static DialectCheck own(String name, String sql, String plan, String rows) {
        return new DialectCheck(name, false, sql, plan, rows.isEmpty() ? List.of() : List.of(rows.split(" ", -1)));
    }

    private static DialectCheck across(String name, String sql, String plan, String rows) {
        return new DialectCheck(name, true, sql, plan, List.of(rows.split(" ", -1)));
    }
}
