package io.braid.it.range;

import static java.util.stream.Collectors.joining;

import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The types of a join's points and bounds, with a few values each, so that ends meet and ranges repeat and overlap. */
record KeyColumns(Column point, Column bound) {
    /** The values are separated by commas, or by bars if there is one. One that starts with {@code =} is an expression. */
    record Column(String type, String values) {}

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

    private static final List<KeyColumns> EVERYWHERE = List.of(
            new KeyColumns(INT, BIGINT),
            new KeyColumns(BIGINT),
            new KeyColumns(DECIMAL),
            new KeyColumns(BIGINT, DECIMAL),
            new KeyColumns(DOUBLE),
            new KeyColumns(DATE));
    private static final List<KeyColumns> ON_H2 = List.of(new KeyColumns(TIMESTAMP), new KeyColumns(DATE, TIMESTAMP));
    private static final List<KeyColumns> ON_POSTGRES = List.of(
            new KeyColumns(DATE, TIMESTAMP),
            new KeyColumns(new Column(
                    "numeric",
                    Target.postgresVersion() >= 14
                            ? "-Infinity,-1,0.0,0.00,1e-40,1e40,Infinity,NaN"
                            : "-1,0.0,0.00,1e-40,1e40,NaN")),
            new KeyColumns(new Column("real", "-Infinity,-0,0,0.1,1,Infinity,NaN"), DOUBLE),
            new KeyColumns(new Column("float8", "-Infinity,-0,0,4.9e-324,Infinity,NaN")),
            new KeyColumns(
                    new Column("date", "-infinity,4713-01-01 BC,0001-12-31 BC,0001-01-01,5874897-12-31,infinity")),
            new KeyColumns(
                    new Column("timestamp", TIMES + ",-infinity,4713-01-01 BC,294276-12-31 23:59:59.999999,infinity")),
            new KeyColumns(
                    new Column(
                            "timestamptz",
                            "-infinity,0001-01-01 00:00+00,1880-01-01 00:00+00,2025-10-26 02:30+02,2025-10-26 02:15+01,infinity")),
            new KeyColumns(
                    new Column("date", "-infinity,2025-03-30,294276-12-31,infinity"),
                    new Column("timestamp", TIMES + ",-infinity,infinity")));
    private static final List<KeyColumns> ON_MYSQL = List.of(
            new KeyColumns(DATETIME),
            new KeyColumns(new Column("DATE", DATE.values + ",0000-00-00,2025-03-00"), DATETIME),
            new KeyColumns(
                    new Column("BIGINT UNSIGNED", "0,2,9223372036854775807,9223372036854775808,18446744073709551615"),
                    BIGINT),
            new KeyColumns(new Column("INT(6) ZEROFILL", "0,1,8,10,4294967295"), INT),
            new KeyColumns(new Column("FLOAT", "-1,0,0.1,1,1.0000001,3e38"), DOUBLE),
            new KeyColumns(new Column(
                    "TIMESTAMP(1) NULL", "0000-00-00,1971-01-01,2025-10-26 02:30:00,2025-10-26 02:30:00.5")));

    /** Pairs that only the source can compare. */
    private static final List<KeyColumns> AT_POSTGRES = List.of(
            new KeyColumns(
                    new Column(
                            "inet",
                            "0.0.0.0,10.0.0.0/8,10.0.0.0,10.0.0.9/8,10.0.0.1,255.255.255.255,::,::ffff:1.2.3.4,2001:db8::/32,2001:db8::1,2001:db8::2,ffff::")),
            new KeyColumns(
                    new Column("real", "0.1,16777216,16777218,NaN"), new Column("int", "0,16777216,16777217,16777218")),
            new KeyColumns(BIGINT, new Column("float8", "-1,0,9223372036854775807,Infinity")),
            new KeyColumns(
                    new Column("timestamptz", "2025-03-30 00:30+00,2025-03-30 01:30+00,2025-03-30 22:00+00,infinity"),
                    TIMESTAMP));

    private static final List<KeyColumns> AT_MYSQL =
            List.of(new KeyColumns(BIGINT, DOUBLE), new KeyColumns(DATETIME, DATE));

    private static final String TEXTS = "|a|A|a |ab|b|é|e|ß|ss|10|9|" + "k".repeat(70) + "a|" + "k".repeat(70) + "b";
    private static final String LONG_TEXTS = "a|b|=concat(repeat('k', 1100), 'a')|=concat(repeat('k', 1100), 'b')";
    private static final String OTHER_POSTGRES_TYPES = """
            smallint: -32768|0|1|32767
            boolean: t|f
            money: -1|0|0.01|5
            oid: 0|1|4294967295
            "char": a|B|0
            name: $TEXTS
            char(80): $TEXTS
            varchar: $TEXTS
            text COLLATE "en-x-icu": $TEXTS
            text: $LONG
            bytea: |\\x00|\\x5c|\\xff|a
            time: 00:00|12:00:00.5|24:00
            timetz: 12:00+01|11:00+00|13:00+02|00:00-12
            interval: 1 day|24 hours|-1 mon 3 days|30 days|1 mon
            uuid: 00000000-0000-0000-0000-000000000001|a0000000-0000-0000-0000-000000000000
            cidr: 10.0.0.0/8|10.1.0.0/16|::/0
            macaddr: 00:00:00:00:00:01|ff:00:00:00:00:00
            macaddr8: 00:00:00:00:00:01|ff:00:00:00:00:00
            bit(3): 000|011|100
            varbit: |0|00|1
            json: 1|{"a": 1}
            jsonb: 1|1.0|"a"|null|[]|{"a": 1}
            jsonpath: $.a|$[0]
            xml: <a/>|b
            point: (0,0)|(0.1,1)
            line: {1,2,3}|{2,4,6}
            lseg: (0,0),(1,1)|(1,1),(2,2)|(0,0),(5,5)
            box: (0,0),(1,1)|(1,1),(2,2)|(0,0),(5,5)
            path: (0,0),(1,1)|(0,0),(1,1),(2,0)
            polygon: (0,0),(1,1),(1,0)|(0,0),(2,2),(2,0)
            circle: (0,0),1|(5,5),1|(0,0),2
            tsvector: a|b|a b
            tsquery: a|b|a & b
            pg_lsn: 0/0|0/10|1/0
            tid: (0,1)|(1,0)
            xid: 1|2
            regclass: pg_class|pg_type
            int[]: {}|{1}|{1,NULL}|{2}
            int4range: empty|[1,3)|(,2)|[2,)
            tstzrange: empty|[2025-01-01,2025-02-01)|(,2025-01-15)
            mood: sad|fine|happy
            amount: 0|1.0|1.00|2
            pair: (1,a)|(1,)|(,)|(2,b)
            citext: $TEXTS""";
    private static final String OTHER_MYSQL_TYPES = """
            TINYINT(1): -1|0|1|2
            TINYINT UNSIGNED: 0|1|255
            SMALLINT: -32768|0|7
            MEDIUMINT: -8388608|0|7
            FLOAT(5, 2): -1|0.1|0.11|7
            BIT(1): =0|=1
            BIT(64): =0|=49|=256|=18446744073709551615
            YEAR: 0000|1901|1999|2000|2155
            TIME(1): -100:00:00|00:00:00|06:59:59.5|838:59:59
            CHAR(80): $TEXTS
            CHAR(80) COLLATE utf8mb4_bin: $TEXTS
            VARCHAR(80) CHARACTER SET latin1: $TEXTS
            VARCHAR(80) CHARACTER SET utf8mb3: $TEXTS
            VARCHAR(80) CHARACTER SET utf16: $TEXTS
            VARCHAR(80) CHARACTER SET utf32 COLLATE utf32_unicode_ci: $TEXTS
            VARCHAR(80) COLLATE $CASED: $TEXTS
            TINYTEXT: $TEXTS
            TEXT COLLATE $CASED: $TEXTS
            MEDIUMTEXT: $LONG
            LONGTEXT COLLATE utf8mb4_bin: $LONG
            BINARY(80): $TEXTS
            VARBINARY(80): $TEXTS
            TINYBLOB: $TEXTS
            LONGBLOB: $LONG
            ENUM('low', 'medium', 'high', '2', '1'): low|medium|high|2|1
            ENUM('low', 'medium', 'high') COLLATE utf8mb4_czech_ci: low|medium|high
            ENUM('low', 'medium', 'high') CHARACTER SET binary: low|medium|high
            SET('z', 'a', 'm'): |z|a|z,m|a,m
            POINT: =POINT(0, 0)|=POINT(1, 2)
            GEOMETRY: =POINT(0, 0)|=LINESTRING(POINT(0, 0), POINT(1, 2))
            """;
    private static final String ONLY_MYSQL_TYPES = """
            JSON: 1|1.0|10|9|"a"|null|[1]|{"a": 1}
            VARCHAR(80) COLLATE utf8mb4_0900_ai_ci: $TEXTS""";
    private static final String ONLY_MARIADB_TYPES = """
            INET4: 9.0.0.1|10.0.0.1|200.0.0.1
            INET6: ::1|::a|::10|2001:db8::|f::
            UUID: 00000000-0000-1000-8000-000000000002|10000000-0000-1000-8000-000000000001|00000001-0000-4000-8000-000000000000""";

    /** What {@link #ofEveryType} needs in a PostgreSQL database. */
    static final String ADDED_TYPES =
            "CREATE TYPE mood AS ENUM ('sad', 'fine', 'happy'); CREATE DOMAIN amount AS numeric; CREATE TYPE pair AS (a int, b text); CREATE EXTENSION citext";

    KeyColumns(Column both) {
        this(both, both);
    }

    /** Those that the driver can compare. */
    static List<KeyColumns> inMemory(Target target) {
        boolean mixesTimes = !target.choose(false, true) || !Target.hasOracleMysql();
        return comparable(target)
                .filter(keys -> mixesTimes
                        || !(keys.point.type.equals("DATE") && keys.bound.type.matches("(DATETIME|TIMESTAMP).*")))
                .toList();
    }

    private static Stream<KeyColumns> comparable(Target target) {
        return Stream.concat(
                EVERYWHERE.stream(), (target == Target.H2 ? ON_H2 : target.choose(ON_POSTGRES, ON_MYSQL)).stream());
    }

    static List<KeyColumns> atSource(Target target) {
        return Stream.concat(comparable(target), target.choose(AT_POSTGRES, AT_MYSQL).stream())
                .toList();
    }

    /** Each type of the server against itself, whether or not it has an order. On MySQL each is also against text. */
    static List<KeyColumns> ofEveryType(Target target) {
        boolean isMySql = target != Target.POSTGRES && Target.hasOracleMysql();
        List<Column> others = target.choose(
                        OTHER_POSTGRES_TYPES, OTHER_MYSQL_TYPES + (isMySql ? ONLY_MYSQL_TYPES : ONLY_MARIADB_TYPES))
                .replace("$TEXTS", TEXTS)
                .replace("$LONG", LONG_TEXTS)
                .replace("$CASED", isMySql ? "utf8mb4_0900_as_cs" : "utf8mb4_uca1400_as_cs")
                .lines()
                .map(line -> line.split(": ", 2))
                .map(parts -> new Column(parts[0], parts[1]))
                .toList();
        Stream<KeyColumns> againstText = others.stream()
                .filter(column -> target != Target.POSTGRES && !column.values.contains("="))
                .map(column -> new KeyColumns(column, new Column("VARCHAR(80)", column.values)));
        return Stream.of(atSource(target).stream(), others.stream().map(KeyColumns::new), againstText)
                .flatMap(keys -> keys)
                .toList();
    }

    /** Makes {@code points (id, k, x, y)} and {@code ranges (id, k, lo, hi)} anew. */
    void fill(Connection connection, Random random) throws SQLException {
        Sql.execute(
                connection,
                "DROP TABLE IF EXISTS points, ranges",
                "CREATE TABLE points (id INT PRIMARY KEY, k INT, x %1$s, y %1$s)".formatted(point.type),
                "CREATE TABLE ranges (id INT PRIMARY KEY, k BIGINT, lo %1$s, hi %1$s)".formatted(bound.type),
                insert("points", point, random),
                insert("ranges", bound, random));
    }

    @Override
    public String toString() {
        return point.type + " in " + bound.type;
    }

    private static String insert(String table, Column keys, Random random) {
        return IntStream.rangeClosed(1, 30)
                .mapToObj(id -> "(" + id + ", " + value(new Column("INT", "1,2,3"), random) + ", " + value(keys, random)
                        + ", " + value(keys, random) + ")")
                .collect(joining(", ", "INSERT INTO " + table + " VALUES ", ""));
    }

    private static String value(Column column, Random random) {
        String[] values = column.values.split(column.values.contains("|") ? "\\|" : ",", -1);
        if (random.nextInt(6) == 0) {
            return "NULL";
        }
        String value = values[random.nextInt(values.length)];
        return value.startsWith("=") ? value.substring(1) : "'" + value + "'";
    }
}
