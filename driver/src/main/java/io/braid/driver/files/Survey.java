package io.braid.driver.files;

import static java.util.Objects.requireNonNull;

import io.braid.driver.files.FileOptions.Option;
import io.braid.driver.spi.CancellationScope;
import io.braid.rewriter.federation.model.Type;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The first pass over a table's files, which finds its columns and their types. */
final class Survey extends Pass {
    private static final int MOST_WARNINGS = 40;
    // A character takes up to three bytes, and a cell's plain form and quotes may be longer than it was.
    private static final int BYTES_PER_CHARACTER = 6;
    private static final int BYTES_PER_CELL = 32;

    final List<String> warnings = new ArrayList<>();
    long rows;
    long longestRow;

    private final @Nullable DatePattern pattern;
    private final Map<Integer, Set<String>> folderValues = new HashMap<>();
    private ColumnSurvey[] surveys = new ColumnSurvey[0];
    private Set<Integer> firstColumns = Set.of();
    private @Nullable Origin firstFile;

    Survey(TableFiles files, CancellationScope scope) {
        super(files, scope);
        this.pattern =
                files.options().get(Option.DATE_FORMAT).map(DatePattern::new).orElse(null);
    }

    private Survey(Survey whole) {
        super(whole);
        this.pattern = whole.pattern;
        grow();
    }

    /** An empty survey of the same columns, for another thread to fill from a part of the present file. */
    Survey fork() {
        return new Survey(this);
    }

    /** Takes in a fork's rows, which came after so many lines. False, with nothing changed, if they must be seen one by one. */
    boolean absorb(Survey part, long linesBefore) {
        if (!IntStream.range(0, surveys.length).allMatch(i -> surveys[i].canAbsorb(part.surveys[i]))) {
            return false;
        }
        for (int i = 0; i < surveys.length; i++) {
            surveys[i].absorb(part.surveys[i], linesBefore);
        }
        rows += part.rows;
        longestRow = Math.max(longestRow, part.longestRow);
        return true;
    }

    @Override
    public void add(Line row, int[] columns) {
        if (surveys.length < names.size()) {
            grow();
        }
        for (int cell = Math.min(row.size(), columns.length) - 1; cell >= 0; cell--) {
            surveys[columns[cell]].add(row, cell, origin);
        }
        rows++;

        longestRow =
                Math.max(longestRow, (long) BYTES_PER_CHARACTER * row.length() + (long) BYTES_PER_CELL * names.size());
    }

    @Override
    public void warn(String message) {
        if (warnings.size() <= MOST_WARNINGS) {
            warnings.add(
                    warnings.size() < MOST_WARNINGS
                            ? message
                            : "There are more such warnings for "
                                    + files.origin().file() + ".");
        }
    }

    /** A later file may have more columns or fewer, but not others. The lines of JSON need not have all keys. */
    @Override
    void endFile(Set<Integer> columns) throws SQLException {
        grow();
        partitions()
                .forEach((column, value) -> folderValues
                        .computeIfAbsent(column, unused -> new HashSet<>())
                        .add(value));
        Set<Integer> named =
                columns.stream().filter(column -> !names.get(column).isEmpty()).collect(Collectors.toSet());
        if (firstFile == null || files.format() == Format.JSON_LINES) {
            firstFile = origin;
            firstColumns = named;
        } else if (!named.equals(firstColumns)) {
            String difference = IntStream.range(0, names.size())
                    .filter(column -> named.contains(column) != firstColumns.contains(column))
                    .limit(5)
                    .mapToObj(names::get)
                    .collect(Collectors.joining(", "));
            if (!named.containsAll(firstColumns) && !firstColumns.containsAll(named)) {
                throw origin.error("its columns are not those of " + firstFile.file() + ": only one of them has "
                        + difference + ". A folder's files must be parts of one table.");
            }
            warn("Only one of " + firstFile.file() + " and " + origin.file() + " has " + difference
                    + ", which is NULL in the other's rows.");
        }
    }

    /** For each column, how it is read; null for one at either edge that has no name and no values. */
    List<@Nullable ColumnReading> readings(boolean pointIsUsual) throws SQLException {
        if (names.isEmpty()) {
            throw files.origin().error("it is empty, and so has no columns.");
        }
        Set<Notation> proved = Stream.of(surveys)
                .flatMap(survey -> ColumnReading.proved(survey).stream())
                .collect(Collectors.toSet());
        int[] used = IntStream.range(0, names.size())
                .filter(i -> !names.get(i).isEmpty() || !surveys[i].isEmpty())
                .toArray();
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        taken.addAll(names);
        List<@Nullable ColumnReading> readings = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i).isEmpty() ? TextTable.unique("column" + (i + 1), taken) : names.get(i);
            if (used.length == 0 || i < used[0] || i > used[used.length - 1]) {
                readings.add(null);
            } else if (folderValues.containsKey(i)) {
                readings.add(ofFolders(name, i, requireNonNull(folderValues.get(i))));
            } else {
                if (names.get(i).isEmpty() && !surveys[i].isEmpty()) {
                    warn("The header of " + files.origin().file() + " has no name for column " + (i + 1)
                            + ", which is called " + name + ".");
                }
                readings.add(new ColumnReading(name, surveys[i], proved, pointIsUsual, files.origin(), this::warn));
            }
        }
        return readings;
    }

    private ColumnReading ofFolders(String name, int column, Set<String> values) throws SQLException {
        if (!surveys[column].isEmpty()) {
            throw files.origin()
                    .error("some of its files have the column " + name
                            + ", and others are only in a folder of that name. Rename the folders.");
        }
        return new ColumnReading(
                new FileColumn(name, files.options().isText(name) ? Type.TEXT : Partitions.type(values)),
                surveys[column],
                files.origin());
    }

    private void grow() {
        int before = surveys.length;
        surveys = Arrays.copyOf(surveys, names.size());
        for (int i = before; i < surveys.length; i++) {
            surveys[i] = new ColumnSurvey(
                    files.options(),
                    pattern,
                    files.options().isText(names.get(i).isEmpty() ? "column" + (i + 1) : names.get(i)));
        }
    }
}
