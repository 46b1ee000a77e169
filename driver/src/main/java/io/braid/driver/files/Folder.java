package io.braid.driver.files;

import io.braid.driver.support.PercentEscapes;
import io.braid.rewriter.sql.SqlState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder's tables: each file of a known {@link Format}, each sheet, and each subfolder of such files. A link that leads out of it is none. */
public record Folder(Path path, Map<String, String> properties) {
    private static final int TABLES_SHOWN = 20;

    /** A file, a sheet of one, or a subfolder, and the name of its table. */
    public record Entry(String table, Path path, @Nullable String sheet) {
        String fileName() {
            return path.getFileName().toString();
        }
    }

    /** Takes a path after {@code file:} as it is typed, or escaped as in a URL. */
    public static Path at(String url) throws SQLException {
        String typed = url.substring(url.indexOf(':') + 1)
                .replaceFirst("^(//localhost|//(?=/))", "")
                .replaceFirst("^/(?=\\w:)", "");
        try {
            Path path = Path.of(typed);
            Path found = Files.exists(path) || !typed.contains("%") ? path : Path.of(PercentEscapes.decode(typed));
            if (!typed.isEmpty() && Files.isDirectory(found)) {
                return found.toRealPath();
            }
            throw new SQLNonTransientConnectionException(
                    Files.isRegularFile(found)
                            ? typed + " is a file. Name the folder that it is in."
                            : "There is no folder " + typed + ".",
                    SqlState.CANNOT_CONNECT.code());
        } catch (IOException | IllegalArgumentException e) {
            throw new SQLNonTransientConnectionException(
                    "Cannot open the folder " + typed + ": " + e.getMessage(), SqlState.CANNOT_CONNECT.code(), e);
        }
    }

    public List<Entry> entries() throws SQLException {
        List<Entry> entries = new ArrayList<>();
        for (Entry file : files(stem -> true)) {
            entries.add(file);
            entries.addAll(sheets(file));
        }
        return entries;
    }

    /** The entry with this name, or with this file's name, in any letter case. */
    public Entry find(String table) throws SQLException {
        List<Entry> files = files(stem -> table.regionMatches(true, 0, stem, 0, stem.length()));
        List<Entry> found = new ArrayList<>(files.stream()
                .filter(entry -> entry.table.equalsIgnoreCase(table))
                .toList());
        for (Entry file : found.isEmpty() ? files : List.<Entry>of()) {
            if (file.fileName().equalsIgnoreCase(table)) {
                found.add(file);
            } else if (table.regionMatches(
                    true,
                    0,
                    Format.stem(file.path) + "_",
                    0,
                    Format.stem(file.path).length() + 1)) {
                sheets(file).stream()
                        .filter(sheet -> sheet.table.equalsIgnoreCase(table))
                        .forEach(found::add);
            }
        }
        if (found.size() > 1) {
            throw new SQLDataException(
                    "The table " + table + " could be " + found.get(0).fileName() + " or "
                            + found.get(1).fileName()
                            + ". Write the file's whole name in quotes, or rename one of them.",
                    SqlState.INVALID_PARAMETER_VALUE.code());
        }
        if (found.isEmpty()) {
            throw noSuchTable(table);
        }
        return found.get(0);
    }

    public SQLException noSuchTable(String table) throws SQLException {
        Optional<Path> unread = Optional.empty();
        for (Path child : children()) {
            if (unread.isEmpty()
                    && (child.getFileName() + ".").regionMatches(true, 0, table + ".", 0, table.length() + 1)) {
                unread = first(
                                child,
                                file -> !TableFiles.isHidden(file)
                                        && Format.byName(file).isEmpty())
                        .map(path::relativize);
            }
        }
        return new SQLSyntaxErrorException(
                "There is no table " + table + " in the folder " + path + ". "
                        + unread.map(name ->
                                        "Braid does not read files like " + name + ", but only " + Format.ALL + ". ")
                                .orElse("")
                        + "Its tables, in the schema main, are: "
                        + entries().stream()
                                .limit(TABLES_SHOWN)
                                .map(Entry::table)
                                .collect(Collectors.joining(", ")) + ".",
                SqlState.UNDEFINED_TABLE.code());
    }

    /** What an entry's table is made of just now. */
    public TableFiles open(Entry entry) throws SQLException {
        FileOptions options =
                FileOptions.of(properties, List.of(Format.stem(entry.path), entry.fileName(), entry.table));
        try {
            return TableFiles.of(this, entry, options);
        } catch (IOException | UncheckedIOException e) {
            throw unreadable(entry.path, e);
        }
    }

    boolean contains(Path file) {
        try {
            return file.toRealPath().startsWith(path);
        } catch (IOException brokenLink) {
            return false;
        }
    }

    /** Of files with one stem, such as an export and the workbook that it came from, the plainest is named by that and the others in full. */
    private List<Entry> files(Predicate<String> stems) throws SQLException {
        List<Path> tables = new ArrayList<>();
        Map<String, Integer> ranks = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Path child : children()) {
            if (stems.test(Format.stem(child))
                    && (Files.isDirectory(child)
                            ? first(child, file -> TableFiles.formatOf(file).isPresent())
                                    .isPresent()
                            : Format.byName(child).isPresent())) {
                tables.add(child);
                ranks.merge(Format.stem(child), rank(child), Math::min);
            }
        }
        List<Entry> entries = new ArrayList<>();
        for (Path child : tables) {
            String name = child.getFileName().toString();
            boolean hasStem = ranks.getOrDefault(Format.stem(child), 0) == rank(child);
            // A subfolder of text files that has a file's name holds that file's older versions, and is no rival.
            if (hasStem
                    || Format.byName(child).isPresent()
                    || first(child, file -> Format.byName(file).equals(Optional.of(Format.PARQUET)))
                            .isPresent()) {
                entries.add(new Entry(hasStem ? Format.stem(child) : name, child, null));
            }
        }
        return entries;
    }

    private static int rank(Path child) {
        String name = child.getFileName().toString();
        if (Files.isDirectory(child)) {
            return Format.byName(child).isEmpty() ? 1 : 2;
        }
        return name.matches("(?i).*\\.(csv|parquet)") ? 0 : 2;
    }

    /** A workbook of several sheets has a table for each. One that cannot be opened says so when it is read. */
    private static List<Entry> sheets(Entry file) {
        if (Files.isDirectory(file.path) || Format.byName(file.path).orElse(null) != Format.WORKBOOK) {
            return List.of();
        }
        List<String> sheets = WorkbookFile.sheetNames(file.path);
        return sheets.size() < 2
                ? List.of()
                : sheets.stream()
                        .map(sheet -> new Entry(Format.stem(file.path) + "_" + sheet, file.path, sheet))
                        .toList();
    }

    private List<Path> children() throws SQLException {
        try (Stream<Path> children = Files.list(path)) {
            return children.filter(child -> !TableFiles.isHidden(child) && contains(child))
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw unreadable(path, e);
        }
    }

    /** The first file at any depth that passes a test. */
    private Optional<Path> first(Path start, Predicate<Path> test) throws SQLException {
        try (Stream<Path> tree = Files.isReadable(start) ? Files.walk(start) : Stream.empty()) {
            return tree.filter(file -> Files.isRegularFile(file) && contains(file) && test.test(file))
                    .findFirst();
        } catch (IOException | UncheckedIOException e) {
            throw unreadable(start, e);
        }
    }

    private static SQLException unreadable(Path path, Exception cause) {
        return new SQLException("Cannot read " + path + ": " + cause, SqlState.IO_ERROR.code(), cause);
    }
}
