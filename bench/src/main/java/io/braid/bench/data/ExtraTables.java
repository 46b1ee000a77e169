package io.braid.bench.data;

import io.braid.testkit.Engine;
import io.braid.testkit.RangeQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;

/** Variants of a dataset's tables, made when a benchmark first needs them. */
public final class ExtraTables {
    private static final Path IPV6 = Path.of("/usr/share/tor/geoip6");

    private ExtraTables() {}

    /** The ranges, with the index that a user would think of first. */
    public static String indexedRanges(Dataset data) throws SQLException {
        return make(
                data,
                "geo_indexed",
                "SELECT * FROM geo",
                "CREATE INDEX geo_indexed_ends ON geo_indexed (ipstart, ipend)");
    }

    /** The ranges, with the index that an expert would use with {@code LATERAL}. */
    public static String coveredRanges(Dataset data) throws SQLException {
        return make(
                data,
                "geo_covered",
                "SELECT * FROM geo",
                "CREATE INDEX ON geo_covered (ipstart) INCLUDE (ipend, country)");
    }

    public static String gistRanges(Dataset data) throws SQLException {
        return make(
                data,
                "geo_gist",
                "SELECT int8range(ipstart, ipend, '[]') AS span, country FROM geo",
                "CREATE INDEX ON geo_gist USING gist (span)");
    }

    public static String rangesWithCatchAll(Dataset data) throws SQLException {
        return make(data, "geo_catch_all", "SELECT * FROM geo UNION ALL SELECT 0, 4294967295, 'ZZ'");
    }

    /** The ranges, and above them every /8 and /16, as in a routing table. */
    public static String nestedRanges(Dataset data) throws SQLException {
        return make(
                data,
                "geo_nested",
                "SELECT * FROM geo UNION ALL SELECT (id - 1) * 65536, id * 65536 - 1, '16' FROM hits WHERE id <= 65536"
                        + " UNION ALL SELECT (id - 1) * 16777216, id * 16777216 - 1, '8' FROM hits WHERE id <= 256");
    }

    /** 100,000 events of 20,000 accounts. */
    public static String keyedPoints(Dataset data) throws SQLException {
        return make(data, "events", "SELECT id % 20000 AS account, bytes % 1000 AS day FROM hits WHERE id <= 100000");
    }

    /** Five periods for each of those accounts. */
    public static String keyedRanges(Dataset data) throws SQLException {
        return make(
                data,
                "periods",
                "SELECT id % 20000 AS account, FLOOR((id - 1) / 20000) * 200 AS lo, FLOOR((id - 1) / 20000) * 200 + 199 AS hi FROM hits WHERE id <= 100000");
    }

    /** Makes the tables of the {@link RangeQuery}s. */
    public static void forPhrasings(Dataset data) throws SQLException, IOException {
        try (Connection connection = data.stock()) {
            if (!exists(connection, "usage")) {
                RangeQuery.setUp(data.engine(), connection);
            }
        }
    }

    public static String fewPoints(Dataset data, int count) throws SQLException {
        return make(data, "hits_" + count, "SELECT id, ip FROM hits WHERE id <= " + count);
    }

    /** The first hits, with all their columns and their key. */
    public static String firstHits(Dataset data, int count) throws SQLException {
        String table = "first_" + count;
        return make(
                data,
                table,
                "SELECT * FROM hits WHERE id <= " + count,
                "ALTER TABLE " + table + " ADD PRIMARY KEY (id)");
    }

    /** 256 ranges that cover all addresses. */
    public static String fewBands(Dataset data) throws SQLException {
        return make(
                data,
                "bands",
                "SELECT id, (id - 1) * 16777216 AS lo, id * 16777216 - 1 AS hi FROM hits WHERE id <= 256");
    }

    /** The {@link #keyedRanges}, with an index on their key. */
    public static String indexedPeriods(Dataset data) throws SQLException {
        return make(
                data,
                "periods_indexed",
                "SELECT * FROM " + keyedRanges(data),
                "CREATE INDEX periods_account ON periods_indexed (account)");
    }

    /** Makes {@code geo6}, the real IPv6 ranges, and {@code hits6}, with as many points as {@code hits}, each in or just past a range. */
    public static void ipv6(Dataset data) throws SQLException, IOException {
        try (Connection connection = data.stock();
                Statement statement = connection.createStatement();
                Stream<String> lines = Files.lines(IPV6)) {
            if (exists(connection, "hits6")) {
                return;
            }
            List<List<String>> ranges = lines.filter(line -> !line.startsWith("#"))
                    .map(line -> List.of(line.split(",", -1)))
                    .toList();
            statement.execute("CREATE TEMPORARY TABLE typed (ipstart text, ipend text, country text)");
            Inserts.insert(connection, "typed", ranges.size(), ranges::get);
            statement.execute("""
                    CREATE TABLE geo6 AS SELECT ipstart::inet, ipend::inet, country, row_number() OVER () AS n FROM typed;
                    CREATE TABLE hits6 AS SELECT id, CASE WHEN id %% 7 = 0 THEN ipend + 1 ELSE ipstart + bytes END AS ip
                      FROM hits JOIN geo6 ON n = 1 + hits.ip %% %d ORDER BY id""".formatted(ranges.size()));
            statement.execute("VACUUM (FREEZE, ANALYZE) geo6, hits6");
        }
    }

    /** Makes a table of a query's rows unless it is there, and returns its name. */
    public static String make(Dataset data, String table, String query, String... indexes) throws SQLException {
        try (Connection connection = data.stock();
                Statement statement = connection.createStatement()) {
            if (!exists(connection, table)) {
                statement.execute("CREATE TABLE " + table + " AS " + query);
                for (String index : indexes) {
                    statement.execute(index);
                }
                statement.execute(
                        (data.engine() == Engine.POSTGRES ? "VACUUM (FREEZE, ANALYZE) " : "ANALYZE TABLE ") + table);
            }
        }
        return table;
    }

    private static boolean exists(Connection connection, String table) throws SQLException {
        try (ResultSet tables =
                connection.getMetaData().getTables(connection.getCatalog(), null, table.replace("_", "\\_"), null)) {
            return tables.next();
        }
    }
}
