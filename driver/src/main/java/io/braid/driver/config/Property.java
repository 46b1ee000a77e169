package io.braid.driver.config;

import io.braid.rewriter.query.Settings;
import io.braid.rewriter.sql.hint.Hint;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.hint.Spelling;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/** Braid's connection properties, other than the per-table ones. */
enum Property {
    ENABLED("braid.enabled", "true", "false gives the vendor's own connection", "true", "false"),
    PROPERTIES("braid.properties", "", "A file of more properties, such as catalogs, saved views and passwords"),
    FETCH_SIZE("braid.fetchSize", "0", "Rows in a batch; 0 sizes batches by bytes"),
    SNAPSHOT("braid.snapshot", "auto", "How parallel readers come to see the same data", "auto", "lock", "none"),
    MEMORY_LIMIT(
            "braid.memoryLimit", "", "The most memory for one query, such as 512MB; a quarter of the heap if not set"),
    SPOOL_LIMIT(
            "braid.spoolLimit",
            "",
            "The most temporary disk for the open results of the process; 4GB, or the size of the heap if that is more"),
    JOIN_AT(
            "braid.joinAt",
            "auto",
            "Where rows of other catalogs are joined; local sends none of them to the own server",
            "auto",
            "server",
            "local"),
    DISABLE(
            "braid.disable",
            "",
            "What Braid must not do: any of rangeJoin, parallelRead, streaming and temporaryTables, with commas"),
    PARALLELISM("braid.parallelism", "8", "The most readers for one query"),
    MAX_CONNECTIONS("braid.maxConnections", "8", "The most extra connections to one server from this process"),
    THRESHOLD(
            "braid.threshold",
            String.valueOf(Settings.DEFAULT_THRESHOLD),
            "The rows from which Braid steps in; 0 lets every rule fire");

    final String key;
    final String defaultValue;
    private final String description;
    private final String choices;

    Property(String key, String defaultValue, String description, String... choices) {
        this.key = key;
        this.defaultValue = defaultValue;
        this.description = description;
        this.choices = String.join(" ", choices);
    }

    static Property named(String name) throws SQLException {
        for (Property property : values()) {
            if (property.key.equalsIgnoreCase(name)) {
                return property;
            }
        }
        List<String> keys = new ArrayList<>(
                Stream.of(values()).map(property -> property.key).toList());
        Stream.of(Hint.values()).forEach(hint -> keys.add("braid.table.<table>." + hint));
        keys.add("braid.catalog.<name>.url");
        keys.add("braid.view.<name>");
        keys.add("braid.cache.<view>");
        String nearest = Spelling.nearest(
                name,
                keys.stream().map(key -> key.replace("table.<table>.", "")).toList());
        String suggestion = keys.contains(nearest) ? nearest : nearest.replace("braid.", "braid.table.<table>.");
        throw Hints.invalid("Unknown property '" + name + "'. Did you mean '" + suggestion + "'?");
    }

    DriverPropertyInfo describe(Properties given) {
        DriverPropertyInfo info = new DriverPropertyInfo(key, given.getProperty(key, defaultValue));
        info.description = description;
        info.choices = choices.isEmpty() ? null : choices.split(" ", -1);
        return info;
    }
}
