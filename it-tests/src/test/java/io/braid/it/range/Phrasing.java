package io.braid.it.range;

import io.braid.it.Target;
import java.util.List;

/**
 * Ways to write a range condition over one kind of value.
 *
 * @param pointType that of {@code p.x} and {@code p.y}
 * @param rangeType that of {@code r.lo} and {@code r.hi}
 * @param values both tables draw on these, and on NULL
 * @param lookups whether the values have an order by which to look the nearest one up
 */
record Phrasing(String pointType, String rangeType, List<String> values, boolean lookups, List<String> conditions) {
    private static final String ORDERS = """
            p.x BETWEEN r.lo AND r.hi
            NOT (p.x < r.lo OR p.x >= r.hi)
            NOT (r.hi < p.x) AND NOT (r.lo > p.y)
            p.x BETWEEN r.lo AND r.hi OR r.lo BETWEEN p.x AND p.y
            (r.lo IS NULL OR p.x >= r.lo) AND (p.x < r.hi OR r.hi IS NULL)
            (p.x >= r.lo AND p.x <= r.hi) IS TRUE
            p.x >= r.lo AND (r.k = 1 OR p.x < r.hi OR r.hi IS NULL)
            (p.k = 2 OR r.lo <= p.x) AND (p.x <= r.hi OR r.id > 45)
            NOT (p.x NOT BETWEEN r.lo AND r.hi) OR p.x = r.hi
            CASE WHEN (p.x, p.k) >= (r.lo, 1) AND (p.x, p.k) < (r.hi, 1) THEN 1 ELSE 0 END = 1
            """;
    private static final String EXTREMES = """
            greatest(p.x, r.lo) <= least(p.y, r.hi)
            least(p.y, r.hi) > greatest(r.lo, p.x)
            """;
    private static final String BANDS = """
            abs(p.x - r.lo) <= 2
            3 > ABS(r.lo - p.x)
            p.x - r.lo BETWEEN -1 AND 3
            p.x >= r.lo AND p.x - r.lo < 4
            abs(p.x - r.lo) <= r.hi
            (p.x - r.lo) / 3 BETWEEN 0 AND 1
            abs(p.x + 1 - r.lo) BETWEEN 1 AND 2
            p.x <= r.hi AND r.lo <= p.x + 2
            p.x - 2.1 <= r.hi AND r.lo < p.x - 1
            p.x + 1 <= r.hi AND p.x + 3 > r.lo
            r.lo BETWEEN p.x - 2 AND p.x
            p.x BETWEEN r.lo - 1 AND r.lo + 2.1
            p.x >= r.lo AND (r.hi IS NULL OR p.x < r.hi + 1)
            """;
    private static final String TIMES =
            "2025-03-30 01:59:59|2025-03-30 02:30:00|2025-03-30 03:00:00|2025-03-30 03:10:00|2025-03-30 03:30:00|2025-10-26 01:59:00"
                    + "|2025-10-26 02:10:00|2025-10-26 02:50:00.5|2025-10-26 03:00:00|2025-01-31 00:00:00|2025-02-28 23:00:00|2025-03-01 00:00:00|2024-03-31 00:00:00";
    private static final String DATES =
            "2024-02-29|2025-01-31|2025-02-28|2025-03-01|2025-03-02|2025-03-29|2025-03-30|2025-03-31|2025-10-26";
    private static final String TEXTS = "|a|A|a |a\t|ab|aB|ab%|a_|a\\|a\\%|abc|b|B|_|%|%b|é|e|É|ee|ß|ss|z|0|01|010|1|"
            + "k".repeat(70) + "|" + "k".repeat(70) + "A|" + "K".repeat(62) + "éa";
    private static final String PREFIXES = """
            p.x LIKE concat(r.lo, '%') AND r.lo IS NOT NULL
            left(p.x, char_length(r.lo)) = r.lo
            r.lo = substr(p.x, 1, char_length(r.lo))
            position(r.lo IN p.x) = 1
            """;

    static List<Phrasing> all(Target target) {
        return target == Target.POSTGRES ? postgres() : mysql();
    }

    private static List<Phrasing> postgres() {
        String periods = """
                (p.x, p.y) OVERLAPS (r.lo, r.hi)
                (p.x, interval '1 day') OVERLAPS (r.lo, r.hi)
                p.x BETWEEN r.lo AND coalesce(r.hi, p.x)
                p.x >= coalesce(r.lo, p.x) AND p.x <= coalesce(r.hi, p.x)
                p.x >= r.lo AND p.x < coalesce(r.hi, now())
                p.x >= coalesce(r.lo, timestamptz '2025-10-26 00:30+00') AND p.x <= r.hi
                """;
        String intervals = """
                p.x - r.lo BETWEEN interval '0' AND interval '1 hour'
                p.x >= r.lo AND p.x - r.lo < '1 month'
                p.x - r.lo >= interval '1 year' AND p.x - r.lo <= interval '2 years'
                abs(extract(epoch FROM p.x - r.lo)) / 60 <= 30
                """;
        String prefixes = PREFIXES + """
                p.x LIKE r.lo || '%'
                p.x ILIKE r.lo || '%'
                starts_with(p.x, r.lo)
                """;
        String ranges = "r.lo && p.x\nr.lo @> p.x\np.x @> r.lo\nr.lo @> lower(p.x)\nupper(p.x) <@ r.lo\n";
        return List.of(
                of(
                        "bigint",
                        "int",
                        "-3|-1|0|1|2|3|5|8|13|21|1000000",
                        ORDERS + EXTREMES + BANDS
                                + "p.x BETWEEN SYMMETRIC r.lo AND r.hi\nleast(p.y, r.hi) - greatest(p.x, r.lo) > 0\nint8range(least(r.lo, r.hi), r.hi, '[]') @> p.x"),
                of("float8", "real", "-Infinity|-2|-0|0|0.1|2.1|3|16777216|16777218|Infinity|NaN", ORDERS + BANDS),
                of(
                        "numeric",
                        "numeric",
                        "-2|0|0.001|2.001|3|1e20|100000000000000000002|NaN",
                        ORDERS + EXTREMES + BANDS),
                of("timestamp", "timestamp", TIMES, ORDERS + EXTREMES + periods + intervals),
                of("timestamptz", "timestamp", TIMES + "|2025-10-26 00:30+00", ORDERS + periods + intervals),
                of("timestamp", "timestamptz", TIMES + "|2025-10-26 00:30+00", ORDERS + periods + intervals),
                of("date", "date", DATES, EXTREMES + periods + "abs(p.x - r.lo) <= 2\np.x - r.lo BETWEEN 1 AND 30"),
                of(
                        "time",
                        "time",
                        "00:00|06:59:59.5|07:00|12:00|23:30|24:00",
                        ORDERS + "(p.x, p.y) OVERLAPS (r.lo, r.hi)\np.x - r.lo BETWEEN '0' AND '1 hour'"),
                of(
                        "interval",
                        "interval",
                        "0|1 day|24 hours|30 days|1 month|360 days|1 year|362 days|1 year -360 days|-0.5 s",
                        ORDERS),
                of(
                        "inet",
                        "inet",
                        "0.0.0.0/0|::/0|10.0.0.0/8|10.1.2.3|10.1.2.3/16|10.255.255.255|11.0.0.0|255.255.255.255|::|::ffff:10.1.2.3|2001:db8::/32|2001:db8::1|2001:db8::1/127",
                        ORDERS + "p.x <<= r.lo\nr.lo >> p.x\np.x && r.lo\np.x >>= r.lo\np.x << network(r.hi)"),
                new Phrasing(
                        "numrange",
                        "numrange",
                        split("empty|(,)|(,3)|[3,)|[1,3]|(1,3)|[3,3]|[0.5,7)|[5,NaN]|[7,9)"),
                        false,
                        ranges.lines().toList()),
                new Phrasing(
                        "daterange",
                        "daterange",
                        split(
                                "empty|(,)|(,2025-03-01)|[2025-03-01,infinity]|[-infinity,2025-01-01]|[2025-01-01,2025-03-01]|[2025-02-01,2025-02-02)"),
                        false,
                        ranges.lines().toList()),
                of("text", "text", TEXTS, ORDERS + prefixes),
                of("text", "text COLLATE \"en-x-icu\"", TEXTS, ORDERS + prefixes),
                of("char(80)", "varchar", TEXTS, ORDERS + "p.x LIKE r.lo || '%'"),
                of(
                        "bytea",
                        "bytea",
                        "|\\x00|\\x0000|\\x01|\\x7f|\\x80|\\xff|\\xff00|" + "k".repeat(40) + "a|" + "k".repeat(40)
                                + "b",
                        ORDERS),
                of(
                        "uuid",
                        "uuid",
                        "00000000-0000-0000-0000-000000000000|00000000-0000-0000-0000-000000000001|7fffffff-0000-0000-0000-000000000000|a0000000-0000-0000-0000-000000000000",
                        ORDERS));
    }

    private static List<Phrasing> mysql() {
        String times = """
                p.x >= r.lo AND p.x < COALESCE(r.hi, '9999-12-31')
                p.x BETWEEN IFNULL(r.lo, '1900-01-01') AND COALESCE(r.hi, NOW())
                GREATEST(p.x, r.lo) <= LEAST(p.y, COALESCE(r.hi, '9999-12-31'))
                TIMESTAMPDIFF(MINUTE, r.lo, p.x) BETWEEN 0 AND 30
                ABS(TIMESTAMPDIFF(HOUR, p.x, r.lo)) < 1
                p.x >= r.lo AND TIMESTAMPDIFF(MONTH, r.lo, p.x) <= 0
                DATEDIFF(p.x, r.lo) BETWEEN -1 AND 1
                p.x <= r.hi AND r.lo <= p.x + INTERVAL 30 MINUTE
                p.x - INTERVAL 1 DAY < r.hi AND r.lo <= p.x
                r.lo BETWEEN p.x - INTERVAL 1 HOUR AND p.x
                p.x BETWEEN r.lo - INTERVAL 1 DAY AND r.lo + INTERVAL 30 MINUTE
                p.x >= r.lo AND (r.hi IS NULL OR p.x < DATE_ADD(r.hi, INTERVAL 1 DAY))
                p.x + INTERVAL 1 DAY <= r.hi AND r.lo <= p.x + INTERVAL 2 day
                TIME_TO_SEC(TIMEDIFF(p.x, r.lo)) BETWEEN 0 AND 4000000 AND (ISNULL(r.hi) OR p.x < r.hi)
                """;
        String prefixes = PREFIXES + "LOCATE(r.lo, p.x) = 1\n";
        return List.of(
                of(
                        "BIGINT",
                        "INT",
                        "-3|-1|0|1|2|3|5|8|13|21|1000000",
                        ORDERS + EXTREMES + BANDS
                                + "p.x BETWEEN r.lo AND COALESCE(r.hi, '99')\np.x BETWEEN IFNULL(r.lo, p.x) AND COALESCE(r.hi, p.x)"),
                of("DOUBLE", "DECIMAL(30, 3)", "-2|0|0.1|2.1|3|1e20", ORDERS + EXTREMES + BANDS),
                of(
                        "DATETIME(6)",
                        "DATETIME(6)",
                        TIMES + "|9999-12-31 23:59:59|0001-01-01 00:00:00",
                        ORDERS + EXTREMES + times),
                of("DATE", "DATETIME", DATES, times),
                of("DATE", "DATE", DATES + "|0000-00-00|2025-03-00|2025-02-30|2025-02-31|2025-03-03", ORDERS + times),
                of("TIME(1)", "TIME", "-100:00:00|-00:00:01|00:00:00|06:59:59.5|07:00:00|24:00:00|838:59:59", ORDERS),
                of("VARCHAR(80)", "VARCHAR(80)", TEXTS, ORDERS + prefixes),
                of(
                        "VARCHAR(80) COLLATE utf8mb4_unicode_ci",
                        "VARCHAR(80) CHARACTER SET latin1",
                        TEXTS,
                        ORDERS + prefixes),
                of("CHAR(80)", "TEXT COLLATE utf8mb4_bin", TEXTS, ORDERS + prefixes),
                of(
                        "VARCHAR(80) COLLATE utf8mb4_czech_ci",
                        "VARCHAR(80) COLLATE utf8mb4_czech_ci",
                        TEXTS + "|ch|h|ci",
                        ORDERS),
                of("VARBINARY(80)", "VARBINARY(80)", TEXTS, ORDERS));
    }

    private static Phrasing of(String pointType, String rangeType, String values, String conditions) {
        return new Phrasing(
                pointType, rangeType, split(values), true, conditions.lines().toList());
    }

    private static List<String> split(String values) {
        return List.of(values.split("\\|", -1));
    }

    @Override
    public String toString() {
        return pointType + " in " + rangeType;
    }
}
