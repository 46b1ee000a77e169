package io.braid.it.range;

import static io.braid.it.Outcome.sameAs;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.OnAllTargets;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The operator against the source's own join, on a few values each, so that ends meet and ranges repeat and overlap. */
class RandomRangeJoinIT {
    private static final int JOINS_PER_KEY = 15;

    /** The values are separated by commas. */
    private record Column(String type, String values) {}

    private record Key(Column point, Column bound) {
        Key(Column both) {
            this(both, both);
        }
    }

    private static final Column INT = new Column("INT", "-2147483648,-1,0,1,2,3,7,2147483647");
    private static final Column BIGINT = new Column(
            "BIGINT", "-9223372036854775808,-9223372036854775807,-1,0,2,9223372036854775806,9223372036854775807");
    private static final Column DECIMAL =
            new Column("DECIMAL(30, 3)", "-1e20,-1,-0.001,0,0.001,1.5,2,9223372036854775807,9223372036854775807.001");
    private static final Column DOUBLE =
            new Column("DOUBLE PRECISION", "-1.7e308,-1,-4.9e-324,0,4.9e-324,0.1,0.10000000149011612,1,1.7e308");
    private static final Column DATE =
            new Column("DATE", "1000-01-01,1582-10-10,1969-12-31,2025-03-30,2025-03-31,9999-12-31");
    private static final String TIMES = """
            1000-01-01 00:00:00,1969-12-31 23:59:59.999999,2025-03-30 00:00:00,2025-03-30 00:00:00.000001,\
            2025-03-30 02:30:00,2025-03-31 00:00:00,9999-12-31 23:59:59.999999""";
    private static final Column TIMESTAMP = new Column("TIMESTAMP(6)", TIMES);
    private static final Column DATETIME =
            new Column("DATETIME(6)", TIMES + ",0000-00-00 00:00:00,2025-03-00 00:00:00");

    private static final List<Key> EVERYWHERE = List.of(
            new Key(INT, BIGINT),
            new Key(BIGINT),
            new Key(DECIMAL),
            new Key(BIGINT, DECIMAL),
            new Key(DOUBLE),
            new Key(DATE));
    private static final List<Key> ON_H2 = List.of(new Key(TIMESTAMP), new Key(DATE, TIMESTAMP));
    private static final List<Key> ON_POSTGRES = List.of(
            new Key(DATE, TIMESTAMP),
            new Key(new Column("numeric", "-Infinity,-1,0.0,0.00,1e-40,1e40,Infinity,NaN")),
            new Key(new Column("real", "-Infinity,-0,0,0.1,1,Infinity,NaN"), DOUBLE),
            new Key(new Column("float8", "-Infinity,-0,0,4.9e-324,Infinity,NaN")),
            new Key(new Column("date", "-infinity,4713-01-01 BC,0001-12-31 BC,0001-01-01,5874897-12-31,infinity")),
            new Key(new Column("timestamp", TIMES + ",-infinity,4713-01-01 BC,294276-12-31 23:59:59.999999,infinity")),
            new Key(
                    new Column(
                            "timestamptz",
                            "-infinity,0001-01-01 00:00+00,1880-01-01 00:00+00,2025-10-26 02:30+02,2025-10-26 02:15+01,infinity")),
            new Key(
                    new Column("date", "-infinity,2025-03-30,294276-12-31,infinity"),
                    new Column("timestamp", TIMES + ",-infinity,infinity")));
    private static final List<Key> ON_MYSQL = List.of(
            new Key(DATETIME),
            new Key(new Column("DATE", DATE.values + ",0000-00-00,2025-03-00"), DATETIME),
            new Key(
                    new Column("BIGINT UNSIGNED", "0,2,9223372036854775807,9223372036854775808,18446744073709551615"),
                    BIGINT),
            new Key(new Column("INT(6) ZEROFILL", "0,1,8,10,4294967295"), INT),
            new Key(new Column("FLOAT", "-1,0,0.1,1,1.0000001,3e38"), DOUBLE),
            new Key(new Column(
                    "TIMESTAMP(1) NULL", "0000-00-00,1971-01-01,2025-10-26 02:30:00,2025-10-26 02:30:00.5")));

    private final Random random = new Random(1);

    @OnAllTargets
    void givesTheSourcesRowsAndMetadata(Target target) throws SQLException {
        try (Database database = target.database()) {
            for (Key key : EVERYWHERE) {
                check(target, database, key);
            }
            for (Key key : target == Target.H2 ? ON_H2 : target.choose(ON_POSTGRES, ON_MYSQL)) {
                check(target, database, key);
            }
        }
    }

    private void check(Target target, Database database, Key key) throws SQLException {
        String settings = target.choose("SET TIME ZONE 'Europe/Berlin'", "SET sql_mode = '', time_zone = '+01:00'");
        try (Connection stock = database.stock();
                Connection braid = database.braid(
                        "braid.threshold", "0", "braid.snapshot", target == Target.H2 ? "none" : "auto")) {
            Sql.execute(braid, settings);
            Sql.execute(
                    stock,
                    settings,
                    "DROP TABLE IF EXISTS points, ranges",
                    "CREATE TABLE points (id INT PRIMARY KEY, k INT, x " + key.point.type + ")",
                    "CREATE TABLE ranges (id INT PRIMARY KEY, k BIGINT, lo %1$s, hi %1$s)".formatted(key.bound.type),
                    insert("points", () -> value(key.point)),
                    insert("ranges", () -> value(key.bound) + ", " + value(key.bound)));
            int rows = 0;
            for (int run = 0; run < JOINS_PER_KEY; run++) {
                String sql = new RandomJoin(random).next() + " -- " + key.point.type + " in " + key.bound.type;
                Outcome outcome = sameAs(stock, braid, sql);
                assertThat(outcome.plan()).as(sql).containsPattern("RangeJoin (inner|outer)");
                rows += outcome.rows().size();
            }
            assertThat(rows).isPositive();
        }
    }

    private String insert(String table, Supplier<String> keys) {
        return IntStream.rangeClosed(1, 30)
                .mapToObj(id -> "(" + id + ", " + value(new Column("INT", "1,2,3")) + ", " + keys.get() + ")")
                .collect(joining(", ", "INSERT INTO " + table + " VALUES ", ""));
    }

    private String value(Column column) {
        String[] values = column.values.split(",", -1);
        return random.nextInt(6) == 0 ? "NULL" : "'" + values[random.nextInt(values.length)] + "'";
    }
}
