package io.braid.bench.data;

import io.braid.bench.data.GeoRanges.Range;
import io.braid.testkit.Engine;
import io.braid.testkit.JdbcUrl;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Fills a {@link Dataset}. The server computes each hit from its id, so every engine and run gets the same rows. */
final class Loader {
    /** Created last, so that a load that was cut short is not reused. */
    static final String FINISHED = "load_finished";
    /** The size of a table of numbers, which stands in for the series that Oracle's MySQL lacks. */
    private static final int CHUNK = 100_000;

    /** Squaring a linear sequence modulo a prime scatters the addresses over all of IPv4. */
    private static final String INSERT_HITS = """
            INSERT INTO hits
            SELECT id, x * x %% 4294967291, x %% 100000, TIMESTAMP '2025-01-01 00:00:00' + %s,
                   x %% 1000000 * 0.01, CONCAT('https://example.com/articles/', x %% 50000)
            FROM (SELECT n + %2$s AS id, (n + %2$s) * 48271 %% 2147483647 AS x FROM numbers) seeds
            WHERE id <= %3$s ORDER BY id""";

    private record Syntax(String hitsColumns, String countryType, String idSeconds, List<String> afterLoad) {}

    private static final Syntax POSTGRES = new Syntax(
            "id bigint, ip bigint, bytes int, ts timestamp, amount numeric(12,2), url text",
            "text",
            "id * INTERVAL '1 second'",
            List.of("ALTER TABLE hits ADD PRIMARY KEY (id)", "VACUUM (FREEZE, ANALYZE) hits, geo"));
    private static final Syntax MYSQL = new Syntax(
            "id BIGINT PRIMARY KEY, ip BIGINT, bytes INT, ts DATETIME, amount DECIMAL(12,2), url VARCHAR(200)",
            "VARCHAR(2)",
            "INTERVAL id SECOND",
            List.of("ANALYZE TABLE hits, geo"));

    private Loader() {}

    static boolean hasFinished(JdbcUrl database) throws SQLException {
        try (Connection connection = database.connect();
                ResultSet tables = connection.getMetaData().getTables(database.database(), null, FINISHED, null)) {
            return tables.next();
        }
    }

    static void load(Engine engine, JdbcUrl database, long rows) throws SQLException, IOException {
        System.err.printf("  loading %,d rows into %s%n", rows, database);
        Syntax syntax = engine == Engine.POSTGRES ? POSTGRES : MYSQL;
        List<Range> ranges = GeoRanges.read().all();
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE geo (ipstart BIGINT, ipend BIGINT, country " + syntax.countryType() + ")");
            Inserts.insert(connection, "geo", ranges.size(), i -> row(ranges.get(i)));

            statement.execute("CREATE TEMPORARY TABLE numbers (n BIGINT)");
            Inserts.insert(connection, "numbers", CHUNK, List::of);
            statement.execute("CREATE TABLE hits (" + syntax.hitsColumns() + ")");
            for (long firstId = 1; firstId <= rows; firstId += CHUNK) {
                statement.execute(INSERT_HITS.formatted(syntax.idSeconds(), firstId, rows));
            }

            for (String sql : syntax.afterLoad()) {
                statement.execute(sql);
            }
            statement.execute("CREATE TABLE " + FINISHED + " (unused INT)");
        }
    }

    private static List<?> row(Range range) {
        return List.of(range.start(), range.end(), range.country());
    }
}
