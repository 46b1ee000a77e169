package io.braid.it.range;

import io.braid.it.Database;
import io.braid.it.Target;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Small tables of prices, sales, readings and networks, with ties, NULLs, and texts that differ only in their case. */
final class LedgerTables {
    private LedgerTables() {}

    static Database create(Target target, String... more) throws SQLException {
        String time = target.choose("TIMESTAMP", "DATETIME");
        String days = target.choose("CAST(%s AS INT)", "INTERVAL (%s) DAY");
        String size = target.choose("(1::bigint << (20 + id % 8))", "(1 << (20 + id % 8))");
        List<String> setup = new ArrayList<>(List.of(
                "CREATE TABLE seeds (id INT PRIMARY KEY, a BIGINT, b INT, ts " + time + ")",
                IntStream.rangeClosed(1, 600)
                        .mapToObj(id -> "(%d, %d, %d, '2025-01-01 %02d:%02d:07')"
                                .formatted(
                                        id, id * 2_654_435_761L % (1L << 32), id * 48_271 % 10_000, id / 60, id % 60))
                        .collect(Collectors.joining(",", "INSERT INTO seeds VALUES ", "")),
                "CREATE TABLE prices (id INT PRIMARY KEY, item INT, since DATE, cents INT, kind VARCHAR(5), amt DECIMAL(8, 2))",
                "INSERT INTO prices SELECT id, CASE WHEN id % 37 > 0 THEN a % 5 END, CASE WHEN id % 23 > 0 THEN DATE '2025-01-01' + "
                        + days.formatted("a % 47") + " END, CASE WHEN id % 11 > 0 THEN b % 500 END,"
                        + " CASE WHEN id % 3 = 0 THEN 'a' WHEN id % 7 = 0 THEN 'A' ELSE 'b' END, b * 0.01 FROM seeds WHERE id <= 90",
                "CREATE TABLE sales (id INT PRIMARY KEY, item INT, day DATE, at INT, ts " + time
                        + ", qty INT, note CHAR(3))",
                "INSERT INTO sales SELECT id, CASE WHEN id % 41 > 0 THEN b % 6 END, CASE WHEN id % 29 > 0 THEN DATE '2024-12-20' + "
                        + days.formatted("a % 71")
                        + " END, CASE WHEN id % 31 > 0 THEN a % 1200 END, ts, CASE WHEN id % 13 > 0 THEN b % 9 END,"
                        + " CASE WHEN id % 2 = 0 THEN 'x' WHEN id % 5 = 0 THEN 'X' END FROM seeds WHERE id <= 200",
                "CREATE TABLE readings (id INT PRIMARY KEY, site INT, at INT, ts " + time + ", temp INT)",
                "INSERT INTO readings SELECT id, id % 4, CASE WHEN id % 150 > 0 THEN a % 250 * 4 END, ts, b % 40"
                        + " FROM seeds WHERE id % 5 = 0",
                "CREATE TABLE nets (name VARCHAR(20), base BIGINT, mask BIGINT, len INT, cc CHAR(2), w DECIMAL(6, 3))",
                "INSERT INTO nets SELECT concat('n', id % 40), a - a % " + size + ", 4294967296 - " + size
                        + ", 12 - id % 8, CASE WHEN id % 3 = 0 THEN 'de' WHEN id % 3 = 1 THEN 'fr' END, id % 7 * 0.125"
                        + " FROM seeds WHERE id <= 200",
                "INSERT INTO nets VALUES ('all', 0, 0, 0, 'zz', 1), ('none', NULL, NULL, NULL, NULL, NULL)",
                "CREATE TABLE geo AS SELECT name, base AS lo, base + (4294967295 - mask) AS hi, cc, w FROM nets"
                        + " WHERE len > 0 OR len IS NULL",
                "CREATE TABLE flows (id INT PRIMARY KEY, src BIGINT, dst BIGINT, bytes INT, amount DECIMAL(12, 2), ts "
                        + time + ")",
                "INSERT INTO flows SELECT id, CASE WHEN id % 50 > 0 THEN a END,"
                        + " CASE WHEN id % 4 = 0 THEN a + 5 ELSE a * 7 % 4294967296 END, b, b * 0.37, ts FROM seeds"));
        setup.addAll(List.of(more));
        setup.add(target.choose("ANALYZE", "ANALYZE TABLE prices, sales, readings, nets, geo, flows"));
        return target.database(setup.toArray(String[]::new));
    }
}
