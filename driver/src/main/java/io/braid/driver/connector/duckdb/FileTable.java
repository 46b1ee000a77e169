package io.braid.driver.connector.duckdb;

import io.braid.driver.files.Copies;
import io.braid.driver.files.FileColumn;
import io.braid.driver.files.FileOptions;
import io.braid.driver.files.Folder;
import io.braid.driver.files.Format;
import io.braid.driver.files.TableFiles;
import io.braid.driver.files.TextTable;
import io.braid.driver.spi.CancellationScope;
import io.braid.rewriter.dialect.duckdb.DuckDbRenderer;
import io.braid.rewriter.federation.model.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * How to read one table of a folder, for as long as its files and options stay as they are.
 *
 * @param query gives its rows, with their names and types
 * @param copy the temporary file that the query reads, if it reads one
 */
record FileTable(
        TableFiles files,
        String query,
        List<FileColumn> columns,
        long rows,
        List<String> warnings,
        @Nullable Path copy) {
    private static final int MOST_KEPT = 256;
    private static final long WAIT_MILLIS = 50;
    private static final long LEAST_LINE_BYTES = 2 << 20;
    private static final long BUFFER_BYTES = 32 << 20;

    // Finding a table's types takes a pass over it.
    private static final Map<Key, Slot> KNOWN = new LinkedHashMap<>(MOST_KEPT, 1, true);

    private record Key(Folder.Entry entry, FileOptions options) {}

    /** Statements that want a table at the same time share one pass. */
    private static final class Slot {
        final ReentrantLock lock = new ReentrantLock();
        volatile @Nullable FileTable table;

        void clear() {
            FileTable old = table;
            table = null;
            if (old != null && old.copy != null) {
                Copies.delete(old.copy);
            }
        }
    }

    static FileTable of(Folder folder, Folder.Entry entry, Connection connection, CancellationScope scope)
            throws SQLException {
        TableFiles files = folder.open(entry);
        Slot slot = slot(new Key(entry, files.options()));
        try {
            while (!slot.lock.tryLock(WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
                scope.check();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw scope.cancellation();
        }
        try {
            FileTable table = slot.table;
            if (table == null || !table.files.equals(files) || (table.copy != null && !Files.exists(table.copy))) {
                slot.clear();
                table = files.format() == Format.PARQUET
                        ? new ParquetTable(files, connection, scope).read()
                        : ofText(files, TextTable.of(files, scope));
                slot.table = table;
            }
            return table;
        } finally {
            slot.lock.unlock();
        }
    }

    /** An item of the query. Only a statement that reads a column which is in doubt fails. */
    static String item(FileColumn column, String value) {
        String error = column.whyUnreadable();
        return (error == null
                        ? value
                        : "CAST(CASE WHEN %s IS NOT NULL THEN error(%s) END AS %s)"
                                .formatted(value, DuckDbText.string(error), typeName(column.type())))
                + " AS " + DuckDbText.name(column.name());
    }

    static String typeName(Type type) {
        return new DuckDbRenderer().mapping(type).name();
    }

    private static synchronized Slot slot(Key key) {
        if (KNOWN.size() >= MOST_KEPT && !KNOWN.containsKey(key)) {
            Iterator<Slot> oldest = KNOWN.values().iterator();
            oldest.next().clear();
            oldest.remove();
        }
        return KNOWN.computeIfAbsent(key, unused -> new Slot());
    }

    /** Nothing is left for DuckDB to guess. */
    private static FileTable ofText(TableFiles files, TextTable text) {
        StringJoiner fields = new StringJoiner(", ");
        StringJoiner items = new StringJoiner(", ");
        List<FileColumn> columns = new ArrayList<>();
        for (int i = 0; i < text.fields().size(); i++) {
            FileColumn column = text.fields().get(i);
            fields.add("c" + i + ": '"
                    + (column == null || column.whyUnreadable() != null ? "VARCHAR" : typeName(column.type())) + "'");
            if (column != null) {
                columns.add(column);
                items.add(item(column, "c" + i));
            }
        }
        long lineBytes = Math.max(LEAST_LINE_BYTES, text.longestRow());
        String query =
                ("SELECT %s FROM read_csv(%s, columns = {%s}, delim = %s, compression = '%s', allow_quoted_nulls = %s, parallel = %s, max_line_size = %s, buffer_size = %s,"
                                + " auto_detect = false, hive_partitioning = false, header = true, quote = '\"', escape = '\"', comment = '')")
                        .formatted(
                                items,
                                DuckDbText.file(text.file()),
                                fields,
                                DuckDbText.string(String.valueOf(text.delimiter())),
                                Format.isPacked(text.file()) ? "gzip" : "none",
                                !text.isCopy(),
                                !text.hasLineBreaks(),
                                lineBytes,
                                Math.max(BUFFER_BYTES, 2 * lineBytes));
        return new FileTable(files, query, columns, text.rows(), text.warnings(), text.isCopy() ? text.file() : null);
    }
}
