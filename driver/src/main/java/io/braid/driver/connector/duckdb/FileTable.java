package io.braid.driver.connector.duckdb;

import io.braid.driver.spi.Probe;
import io.braid.rewriter.sql.SqlState;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * How to read one table of a folder, for as long as its files stay as they are.
 *
 * @param query gives its rows, with their names and types
 * @param doubts the error of each column that could be read in two ways
 */
record FileTable(Map<Path, String> files, String query, long rows, List<String> doubts) {
    /** All that DuckDB's driver says of an error in the first rows of a stream. */
    static final String MESSAGE_LOST = "Invalid result set";

    private static final int MOST_KEPT = 256;

    // Finding a CSV file's types takes a pass over it.
    private static final Map<Path, FileTable> KNOWN = new ConcurrentHashMap<>();

    static FileTable of(Folder folder, Folder.Entry entry, Connection connection) throws SQLException {
        Map<Path, String> files = folder.files(entry);
        FileTable table = KNOWN.get(entry.path());
        if (table == null || !table.files.equals(files)) {
            try (Statement statement = connection.createStatement()) {
                table = entry.isCsv() ? new CsvFile(entry.path(), statement).read(files) : parquet(files, statement);
            } catch (SQLException e) {
                throw failure(entry.path().getFileName().toString(), e);
            }
            if (KNOWN.size() >= MOST_KEPT) {
                KNOWN.clear();
            }
            KNOWN.put(entry.path(), table);
        }
        return table;
    }

    /** DuckDB's own advice names options that a user of Braid cannot set. */
    static SQLException failure(String file, SQLException cause) {
        String message = String.valueOf(cause.getMessage());
        String reason = message.contains("not utf-8")
                ? "it is not UTF-8. Save it as \"CSV UTF-8\"."
                : message.contains(MESSAGE_LOST)
                        ? "it is damaged, or changed while it was being read."
                        : message.contains("Error when sniffing")
                                ? "its rows do not all have the same fields or line ends, or a quotation mark is not closed."
                                : message.lines()
                                        .filter(line -> !line.startsWith("Original Line"))
                                        .takeWhile(line -> !line.isBlank() && !line.startsWith("Possible"))
                                        .collect(Collectors.joining(". "))
                                        .replaceFirst("^[\\w ]+ Error: ", "");
        return new SQLDataException(
                reason.startsWith("Cannot read ") ? reason : "Cannot read " + file + ": " + reason,
                SqlState.INVALID_TEXT.code(),
                cause);
    }

    /** Folders named like {@code year=2025} add a column. */
    private static FileTable parquet(Map<Path, String> files, Statement statement) throws SQLException {
        String query = "SELECT * FROM read_parquet(["
                + files.keySet().stream().map(DuckDbText::file).collect(Collectors.joining(", "))
                + "], union_by_name = true)";
        return new FileTable(
                files,
                query,
                Long.parseLong(String.valueOf(Probe.text(statement.executeQuery("SELECT count(*) FROM (" + query + ")"))
                        .get(0)
                        .get(0))),
                List.of());
    }
}
