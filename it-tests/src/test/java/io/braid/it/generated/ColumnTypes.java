package io.braid.it.generated;

import io.braid.it.Database;
import io.braid.it.Target;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The table {@code typed}, which has a column of each type of a server. Most have values whose texts sort otherwise than they do. */
final class ColumnTypes {
    private static final String POSTGRES = """
            bool | 't' | 'f' | 'f'
            "char" | 'b' | 'A' | 'a'
            name | 'b' | 'A' | 'a'
            int2 | '10' | '9' | '-1'
            int4 | '10' | '9' | '-1'
            int8 | '10' | '9' | '9007199254740993'
            oid | '10' | '9' | '4294967295'
            tid | '(10,1)' | '(9,1)' | '(9,10)'
            xid | '10' | '9' | '3'
            cid | '10' | '9' | '3'
            numeric | '10.0' | '10' | '9.999'
            float4 | '0.1' | '16777216' | 'NaN'
            float8 | '0.1' | '-0' | '0'
            money | '10' | '9.5' | '-1000'
            text | 'b' | 'A' | 'a '
            varchar(3) COLLATE "C" | 'b' | 'A' | 'é'
            bpchar | 'a' | 'A' | 'a '
            bytea | '\\x00ff' | '\\x5c' | ''
            bit(4) | '0010' | '1000' | '0011'
            varbit | '10' | '010' | ''
            date | '0999-01-01' | '10000-01-01' | '-infinity'
            time | '24:00' | '09:00:00.5' | '00:00'
            timetz | '10:00+05' | '09:00+00' | '05:00+00'
            timestamp | '2025-01-01 00:00:00.5' | '0044-03-15 BC' | 'infinity'
            timestamptz | '2024-11-03 01:30-04' | '2024-11-03 01:30-05' | '2040-07-01 12:00+00'
            interval | '1 day' | '24 hours' | '-1 mon 3 days'
            uuid | 'a1111111-2222-1333-8444-bbbbbbbbbbbb' | '99999999-2222-1333-8444-aaaaaaaaaaaa' | '00000000-0000-0000-0000-000000000000'
            inet | '10.0.0.1' | '9.0.0.1/8' | '::1'
            cidr | '10.0.0.0/8' | '9.0.0.0/8' | '::/0'
            macaddr | '08:00:2b:01:02:0a' | '08:00:2b:01:02:09' | 'ff:00:2b:01:02:03'
            macaddr8 | '08:00:2b:01:02:03:04:0a' | '08:00:2b:01:02:03:04:09' | 'ff:00:2b:01:02:03:04:05'
            json | '{"a":  1}' | '"x"' | 'null'
            jsonb | '10' | '9.0' | '{"a": null}'
            jsonpath | '$.a' | '$[*]' | 'strict $.b'
            tsvector | 'b:1 a:2' | 'a' | ''
            tsquery | 'a & b' | '!a' | 'a:*'
            pg_lsn | '10/0' | '9/FF' | '0/0'
            txid_snapshot | '10:20:10,14' | '9:9:' | '1:2:'
            point | '(1,2)' | '(0.1,0)' | '(-1,1e20)'
            line | '{1,2,3}' | '{2,4,6}' | '{0,1,0}'
            lseg | '[(0,0),(1,1)]' | '[(0,0),(10,0)]' | '[(1,1),(0,0)]'
            box | '(1,2),(0,0)' | '(2,1),(0,0)' | '(10,10),(9,9)'
            path | '[(0,0),(1,1)]' | '((0,0),(1,1))' | '[(0,0)]'
            polygon | '((0,0),(1,1),(1,0))' | '((0,0))' | '((1,1),(2,2))'
            circle | '<(0,0),10>' | '<(1,1),10>' | '<(0,0),9>'
            int4range | '[10,11)' | '[9,10]' | 'empty'
            int8range | '[10,11)' | '[9,10]' | '(,)'
            numrange | '[10.0,11)' | '[10,11)' | '(9,)'
            daterange | '[2025-01-01,)' | '(,2025-01-01)' | 'empty'
            tsrange | '[2025-01-01,)' | '(,2025-01-01)' | 'empty'
            tstzrange | '[2025-01-01,)' | '(,2025-01-01)' | 'empty'
            int4[] | '{10}' | '[0:1]={9,NULL}' | '{{1},{2}}'
            text[] | '{"a,b"}' | '{NULL,"NULL"}' | '{}'
            box[] | '{(1,1),(0,0);(2,2),(1,1)}' | '{}' | '{NULL}'
            int2vector | '10 1' | '9' | '1'
            oidvector | '10 1' | '9' | '1'
            refcursor | 'b' | 'A' | 'a'
            """;
    private static final String SINCE_POSTGRES_14 = """
            xid8 | '10' | '9' | '3'
            pg_snapshot | '10:20:10,14' | '9:9:' | '1:2:'
            int4multirange | '{[10,11)}' | '{[1,2),[9,10)}' | '{}'
            int8multirange | '{[10,11)}' | '{[1,2),[9,10)}' | '{}'
            nummultirange | '{[10,11)}' | '{[10.0,11)}' | '{}'
            datemultirange | '{[2025-01-01,)}' | '{(,2025-01-01)}' | '{}'
            tsmultirange | '{[2025-01-01,)}' | '{(,2025-01-01)}' | '{}'
            tstzmultirange | '{[2025-01-01,)}' | '{(,2025-01-01)}' | '{}'
            """;
    private static final String MYSQL = """
            BOOLEAN | 2 | 1 | 0
            TINYINT UNSIGNED | 255 | 9 | 10
            SMALLINT | 10 | 9 | -1
            MEDIUMINT UNSIGNED | 16777215 | 9 | 10
            INT(5) UNSIGNED ZEROFILL | 10 | 9 | 0
            BIGINT UNSIGNED | 18446744073709551615 | 9 | 10
            DECIMAL(65,30) | 10 | 9.5 | -0.000000000000000000000000000001
            FLOAT | 0.1 | 16777216 | 9
            FLOAT(7,2) | 0.1 | 10 | 9
            DOUBLE | 0.1 | 1e300 | 9
            BIT(1) | 1 | 0 | 0
            BIT(12) | 65 | 2 | 4095
            BIT(64) | 18446744073709551615 | 2 | 10
            DATE | '2025-01-02' | '1000-01-01' | '9999-12-31'
            TIME(1) | '100:00:00' | '99:00:00.5' | '-01:00:00'
            DATETIME(3) | '2025-01-02 03:04:05.5' | '1000-01-01 00:00:00' | '2025-01-02 03:04:05'
            TIMESTAMP(2) NULL | '2024-11-03 01:30:00.25' | '1971-01-01 00:00:00' | '2038-01-01 00:00:00'
            YEAR | 2025 | 0 | 1999
            CHAR(3) | 'b' | 'A' | 'a'
            VARCHAR(3) CHARACTER SET latin1 COLLATE latin1_swedish_ci | 'ü' | 'y' | 'Z'
            VARCHAR(3) CHARACTER SET latin1 COLLATE latin1_german2_ci | 'ü' | 'ue' | 'Z'
            VARCHAR(3) CHARACTER SET latin1 COLLATE latin1_general_cs | 'b' | 'A' | 'a'
            VARCHAR(3) CHARACTER SET utf16 | 'b' | '😀' | 'B'
            VARCHAR(3) CHARACTER SET cp1251 | 'я' | 'Я' | 'a'
            VARCHAR(3) CHARACTER SET sjis | '東' | 'a' | 'A'
            TINYTEXT | 'b' | 'A' | 'a '
            TEXT COLLATE utf8mb4_turkish_ci | 'I' | 'ı' | 'i'
            MEDIUMTEXT | '10' | '9' | ''
            LONGTEXT COLLATE utf8mb4_bin | 'b' | 'A' | '[1]'
            BINARY(2) | X'61' | X'FF00' | X'41'
            VARBINARY(2) | X'61' | X'6100' | X''
            TINYBLOB | X'61' | X'6100' | X'FF'
            BLOB | X'61' | X'6100' | X'FF'
            MEDIUMBLOB | X'61' | X'6100' | X'FF'
            LONGBLOB | X'61' | X'6100' | X'FF'
            ENUM('z', '', '3', 'a') | 'a' | 'z' | ''
            SET('z', 'a', 'b', 'c', 'd', 'e', 'f', 'g') | 'z,g' | 'a' | ''
            JSON | '{"a":  1.50}' | '10' | '"x"'
            GEOMETRY | POINT(1, 2) | POINT(0, 0) | POINT(1, 2)
            POINT | POINT(1, 2) | POINT(0, 0) | POINT(1, 2)
            LINESTRING | ST_GeomFromText('LINESTRING(0 0,1 1)') | NULL | NULL
            POLYGON | ST_GeomFromText('POLYGON((0 0,1 1,1 0,0 0))') | NULL | NULL
            MULTIPOINT | ST_GeomFromText('MULTIPOINT(0 0,1 1)') | NULL | NULL
            MULTILINESTRING | ST_GeomFromText('MULTILINESTRING((0 0,1 1))') | NULL | NULL
            MULTIPOLYGON | ST_GeomFromText('MULTIPOLYGON(((0 0,1 1,1 0,0 0)))') | NULL | NULL
            GEOMETRYCOLLECTION | ST_GeomFromText('GEOMETRYCOLLECTION(POINT(0 0))') | NULL | NULL
            """;
    private static final String ONLY_MARIADB = """
            UUID | '11111111-2222-1333-8444-bbbbbbbbbbbb' | '99999999-2222-1333-8444-aaaaaaaaaaaa' | '00000000-0000-0000-0000-000000000000'
            INET4 | '10.0.0.1' | '9.0.0.1' | '255.0.0.0'
            INET6 | '2001:db8::12' | '2001:db8::4' | '::ffff:1.2.3.4'
            """;

    /** The column {@code name} has these values, which are literals, in its first rows. The last row has NULL. */
    record Column(String name, String type, List<String> values) {}

    private ColumnTypes() {}

    static List<Column> of(Target target) {
        String all = target == Target.POSTGRES
                ? POSTGRES + (Target.postgresVersion() >= 14 ? SINCE_POSTGRES_14 : "")
                : MYSQL + (Target.hasOracleMysql() ? "" : ONLY_MARIADB);
        List<Column> columns = new ArrayList<>();
        for (String line : all.lines().toList()) {
            List<String> parts = List.of(line.split(" \\| ", -1));
            columns.add(new Column(
                    parts.get(0).toLowerCase(Locale.ROOT).replaceAll("\\W+", "_") + "_" + columns.size(),
                    parts.get(0),
                    parts.subList(1, parts.size())));
        }
        return columns;
    }

    static void addTo(Database database, Target target) throws SQLException {
        List<Column> columns = of(target);
        database.execute(
                columns.stream()
                        .map(column -> column.name + " " + column.type)
                        .collect(Collectors.joining(
                                ", ",
                                "CREATE TABLE typed (id INT PRIMARY KEY, ",
                                ")" + target.choose("", " CHARSET utf8mb4"))),
                IntStream.range(0, 4)
                        .mapToObj(row -> columns.stream()
                                .map(column -> row < 3 ? column.values.get(row) : "NULL")
                                .collect(Collectors.joining(", ", "(" + row + ", ", ")")))
                        .collect(Collectors.joining(", ", "INSERT INTO typed VALUES ", "")));
    }

    /** What a query may do with a column. The table {@code typed x} may be in a catalog, and {@code typed z} is not. */
    static List<String> uses(Column column, Target target) {
        List<String> uses = new ArrayList<>(List.of(
                "SELECT x.id FROM @ ORDER BY x.#, x.id",
                "SELECT x.id FROM @ WHERE x.# > ~ OR z.id < 0",
                "SELECT x.id FROM @ WHERE x.# = ~",
                "SELECT x.id, z.id FROM typed x JOIN typed z ON x.# = z.#",
                "SELECT x.id, z.id FROM typed x JOIN typed z ON x.# < z.#",
                "SELECT x.id, z.id FROM typed x JOIN typed z USING (#)",
                "SELECT z.id FROM typed z WHERE z.# IN (SELECT x.# FROM typed x WHERE x.id > 0)",
                "SELECT count(*), min(x.id) FROM @ GROUP BY x.#",
                "SELECT count(DISTINCT x.#), count(x.#) FROM @",
                "SELECT x.id, rank() OVER (ORDER BY x.#) AS place FROM @",
                "SELECT x.id, x.# IS NULL AS missing FROM @"));
        uses.addAll(target.choose(
                List.of(
                        "SELECT x.id, x.# FROM @",
                        "SELECT x.id, x.#::text, to_jsonb(x.#), pg_typeof(x.#)::text FROM @",
                        "SELECT x.id, coalesce(x.#, z.#) FROM @"),
                List.of(
                        "SELECT x.id FROM @ WHERE HEX(x.#) = HEX(z.#)",
                        "SELECT x.id FROM @ WHERE HEX(CONCAT(x.#)) = HEX(CONCAT(z.#)) AND LENGTH(x.#) = LENGTH(z.#)",
                        "SELECT x.id FROM @ WHERE x.# + 0 = z.# + 0",
                        "SELECT x.id FROM @ WHERE x.# OR z.id < 0",
                        "SELECT x.id FROM @ WHERE x.# IN (1, 2, 10) OR z.id < 0",
                        "SELECT x.id FROM @ WHERE HEX(JSON_ARRAY(x.#)) = HEX(JSON_ARRAY(z.#))",
                        "SELECT x.id FROM @ ORDER BY COALESCE(x.#, x.#), x.id")));
        if (column.type.matches("GEOM.*|.*(POINT|LINESTRING|POLYGON)")) {
            uses = List.of("SELECT x.id, ST_AsText(x.#), HEX(x.#) = HEX(z.#) AS same, x.# IS NULL AS missing FROM @");
        } else if (column.type.equals("money")) {
            // The driver calls it a double, which its text is not.
            uses.removeIf(use -> use.matches(".*(x.id, x.#|coalesce.*) FROM.*"));
        } else if (column.type.matches(".*(BLOB|BINARY).*") && Target.hasOracleMysql()) {
            // In a document, MySQL tags bytes with the kind of column that they came from.
            uses.removeIf(use -> use.contains("JSON_ARRAY"));
        }
        return uses.stream()
                .map(use -> use.replace("@", "typed x JOIN typed z ON z.id = x.id")
                        .replace("#", column.name)
                        .replace("~", column.values.get(1)))
                .toList();
    }
}
