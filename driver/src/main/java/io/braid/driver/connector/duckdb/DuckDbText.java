package io.braid.driver.connector.duckdb;

import java.nio.file.Path;

/** Users' names and texts in DuckDB's SQL. */
final class DuckDbText {
    private DuckDbText() {}

    static String string(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** For the functions that read files, which take a path for a pattern. */
    static String file(Path path) {
        return string(path.toString().replaceAll("[\\[*?]", "[$0]"));
    }
}
