package io.braid.driver.files;

import io.braid.driver.spi.CancellationScope;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** One read of all of a table's files, which gives each column its place by its name. */
abstract class Pass implements RowSink {

    // Reading the clock costs as much as a short line.
    private static final int CALLS_PER_CHECK = 64;

    final TableFiles files;
    /** The columns in order. One that its header does not name has an empty name. */
    final List<String> names;

    private final Map<String, Integer> places;
    private final CancellationScope scope;
    private final Map<Integer, String> partitions = new HashMap<>();
    private final Set<Integer> stored = new HashSet<>();
    private Map<String, String> folders = Map.of();

    private int calls;
    Origin origin;

    Pass(TableFiles files, CancellationScope scope) {
        this(files, scope, new ArrayList<>(), new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
    }

    /** With the same places as an earlier pass. */
    Pass(Pass earlier) {
        this(earlier.files, earlier.scope, earlier.names, earlier.places);
        this.origin = earlier.origin;
    }

    private Pass(TableFiles files, CancellationScope scope, List<String> names, Map<String, Integer> places) {
        this.files = files;
        this.scope = scope;
        this.names = names;
        this.places = places;
        this.origin = files.origin();
    }

    /** Returns the form of the last file, if it is CSV. */
    final Optional<CsvFile.Form> readAll() throws SQLException {
        CsvFile.Form form = null;
        for (Path file : files.stamps().keySet()) {
            origin = files.origin(file);
            folders = Partitions.of(file, files);
            stored.clear();
            try {
                switch (files.format()) {
                    case CSV, TSV -> form = new CsvFile(file, origin, files.options()).read(files.format(), this);
                    case JSON_LINES -> new JsonLinesFile(file, origin, files.options()).read(this);
                    case WORKBOOK ->
                        new WorkbookFile(file, origin, files.options(), this)
                                .read(files.entry().sheet());
                    case PARQUET -> throw new IllegalArgumentException("Parquet is no text");
                }
            } catch (IOException e) {
                throw TextTable.failure(origin, e);
            }
            endFile(stored);
        }
        return Optional.ofNullable(form);
    }

    /** Told the columns that a file had. */
    void endFile(Set<Integer> columns) throws SQLException {}

    /** The values that this file's folders give, by the places of their columns. They replace no column that it has. */
    final Map<Integer, String> partitions() {
        return partitions;
    }

    @Override
    public final void check() throws SQLException {
        if (calls++ % CALLS_PER_CHECK == 0) {
            scope.check();
        }
    }

    @Override
    public final int[] columns(List<String> own) throws SQLException {
        int[] columns = new int[own.size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = place(own.get(i).isEmpty() ? "\0" + i : own.get(i), own.get(i));
            stored.add(columns[i]);
        }
        partitions.clear();
        for (Map.Entry<String, String> folder : folders.entrySet()) {
            partitions.put(place(folder.getKey(), folder.getKey()), folder.getValue());
        }
        partitions.keySet().removeAll(stored);
        return columns;
    }

    private int place(String key, String name) throws SQLException {
        Integer place = places.putIfAbsent(key, names.size());
        if (place != null) {
            return place;
        }
        names.add(name);
        if (names.size() > Line.MOST_CELLS) {
            throw origin.pastLimit(
                    String.format(Locale.ROOT, "the table has more than the limit of %,d columns.", Line.MOST_CELLS));
        }
        return names.size() - 1;
    }
}
