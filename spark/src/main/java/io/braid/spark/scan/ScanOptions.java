package io.braid.spark.scan;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.sql.hint.Hint;
import io.braid.rewriter.sql.hint.Hints;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;

/**
 * The options of one read. Those that are not named here are properties of the connection.
 *
 * @param table as a {@code FROM} clause takes it
 * @param snapshotTimeout how long the snapshot is kept while no job uses it
 */
record ScanOptions(Login login, String table, Hints hints, Duration snapshotTimeout) {
    private static final String SNAPSHOT_TIMEOUT = "snapshotTimeout";
    private static final String DEFAULT_TIMEOUT_SECONDS = "300";

    static ScanOptions read(Map<String, String> given) throws SQLException {
        Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        options.putAll(given);
        String url = options.remove("url");
        String table = options.remove("dbtable");
        String query = options.remove("query");
        if (url == null || (table == null) == (query == null)) {
            throw Hints.invalid("The braid source needs the option url, and either dbtable or query.");
        }
        Hints hints = Hints.NONE;
        for (Hint hint : Hint.values()) {
            String value = options.remove(hint.toString());
            hints = value == null ? hints : hints.with(hint, value);
        }
        String timeout = Objects.requireNonNullElse(options.remove(SNAPSHOT_TIMEOUT), DEFAULT_TIMEOUT_SECONDS);
        // Braid finds the driver itself.
        options.remove("driver");
        Properties properties = new Properties();
        properties.putAll(options);
        return new ScanOptions(
                new Login(url.strip(), properties),
                table != null
                        ? table.strip()
                        : "(" + requireNonNull(query).replaceFirst("[;\\s]+$", "") + "\n) braid_query",
                hints,
                Duration.ofSeconds(Hints.parseCount(SNAPSHOT_TIMEOUT, timeout, 1, Integer.MAX_VALUE)));
    }
}
