package io.braid.it.generated;

import io.braid.it.Database;
import io.braid.it.Target;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables {@code a} and {@code b}, whose every column holds the values at which shortcuts go wrong, and a view of each. */
final class HostileTables {
    static final List<String> NUMBERS = List.of("i", "big", "num", "f");
    static final List<String> TIMES = List.of("d", "ts");
    static final List<String> TEXTS = List.of("s", "bin");

    /** Columns of the table {@code awkward}: keywords that need no quotes, and names that Braid gives to things of its own. */
    static final List<String> AWKWARD =
            List.of("value", "name", "text", "date", "current_flag", "format", "t1", "c0", "braid_key", "x");

    private static final List<String> STRINGS = List.of(
            "NULL", "''", "' '", "'a'", "'A'", "'a '", "'ab'", "'B'", "'é'", "'É'", "'e'", "'ß'", "'ss'", "'😀'",
            "'a%'", "'a_b'", "'it''s'");

    private HostileTables() {}

    /** With {@code portable}, only values that both servers hold alike, and each database's own collation. */
    static Database on(Target target, boolean portable) throws SQLException {
        boolean postgres = target == Target.POSTGRES;
        List<List<String>> columns = List.of(
                List.of("NULL", "0", "1", "-1", "2", "3", "5", "7", "40", "2147483647", "-2147483648"),
                List.of(
                        "NULL",
                        "0",
                        "1",
                        "3",
                        "-7",
                        "9007199254740992",
                        "9007199254740993",
                        "9223372036854775807",
                        "-9223372036854775807"),
                with(
                        List.of(
                                "NULL",
                                "0",
                                "1",
                                "2.5",
                                "-0.001",
                                "3.000",
                                "7",
                                "9007199254740992.5",
                                "-99999999999999999.999"),
                        !portable && postgres,
                        "'NaN'"),
                with(
                        List.of("NULL", "0", "1", "2.5", "-1e300", "1e300", "5e-324", "3", "9007199254740992"),
                        !portable && postgres,
                        "'NaN'",
                        "'Infinity'",
                        "'-Infinity'",
                        "'-0'"),
                with(
                        List.of(
                                "NULL",
                                "'2025-03-30'",
                                "'2025-03-31'",
                                "'1970-01-01'",
                                "'1000-01-01'",
                                "'9999-12-31'",
                                "'2024-02-29'"),
                        !portable,
                        postgres ? "'infinity'" : "'0000-00-00'",
                        postgres ? "'0044-03-15 BC'" : "'2025-03-00'"),
                with(
                        List.of(
                                "NULL",
                                "'2025-03-30 00:00:00'",
                                "'2025-03-30 02:30:00.000001'",
                                "'1969-12-31 23:59:59.999999'",
                                "'9999-12-31 23:59:59'",
                                "'2025-03-31 00:00:00'"),
                        !portable,
                        postgres ? "'-infinity'" : "'0000-00-00 00:00:00'"),
                STRINGS,
                STRINGS);
        String definition = target.choose(
                "f float8, d date, ts timestamp, s varchar(9)" + (portable ? "" : " COLLATE \"und-x-icu\"")
                        + ", bin varchar(9)",
                "f DOUBLE, d DATE, ts DATETIME(6), s VARCHAR(9), bin VARCHAR(9)"
                        + (portable ? "" : " COLLATE utf8mb4_bin"));
        List<String> setup = new ArrayList<>(List.of(target.choose("SELECT 1", "SET sql_mode = ''")));
        Random random = new Random(1);
        for (String table : List.of("a", "b")) {
            // A low fill factor spreads so few rows over several pages.
            setup.add("CREATE TABLE " + table + " (id INT PRIMARY KEY, i INT, big BIGINT, num DECIMAL(20, 3), "
                    + definition + ")" + target.choose(" WITH (fillfactor = 10)", ""));
            long seed = random.nextLong();
            setup.add(IntStream.rangeClosed(1, table.equals("a") ? 90 : 40)
                    .mapToObj(id -> IntStream.range(0, columns.size())
                            .mapToObj(c -> columns.get(c)
                                    .get(new SplittableRandom(seed + id * 100L + c)
                                            .nextInt(columns.get(c).size())))
                            .collect(Collectors.joining(", ", "(" + id + ", ", ")")))
                    .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", "")));
            setup.add(target.choose("ANALYZE ", "ANALYZE TABLE ") + table);
        }
        setup.add("CREATE VIEW va AS SELECT * FROM a WHERE id <> 7");
        setup.add("CREATE VIEW vb AS SELECT * FROM b");
        setup.add(IntStream.range(0, AWKWARD.size())
                .mapToObj(i -> "CAST((id + " + i + ") % " + (i + 2) + " AS DECIMAL(5)) AS " + AWKWARD.get(i))
                .collect(Collectors.joining(", ", "CREATE TABLE awkward AS SELECT id, ", " FROM a")));
        return target.database(setup.toArray(String[]::new));
    }

    private static List<String> with(List<String> values, boolean wanted, String... more) {
        return wanted ? Stream.concat(values.stream(), Stream.of(more)).toList() : values;
    }
}
