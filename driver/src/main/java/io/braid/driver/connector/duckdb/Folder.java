package io.braid.driver.connector.duckdb;

import io.braid.rewriter.dialect.duckdb.FolderDialect;
import io.braid.rewriter.sql.SqlState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A folder's tables: each CSV or Parquet file, and each subfolder of Parquet files. A link that leads out of it is none. */
record Folder(Path path) {
    private static final String CSV = ".csv";
    private static final String PARQUET = ".parquet";

    /** A file or a subfolder, and the name of its table. */
    record Entry(String table, Path path) {
        boolean isCsv() {
            return !Files.isDirectory(path) && endsWith(path, CSV);
        }
    }

    /** Takes a path after {@code file:} as it is typed, or escaped as in a URL. */
    static Folder at(String url) throws SQLException {
        String typed = url.substring(FolderDialect.SCHEME.length())
                .replaceFirst("^(//localhost|//(?=/))", "")
                .replaceFirst("^/(?=\\w:)", "");
        try {
            Path path = Path.of(typed);
            Path found = Files.exists(path) || !typed.contains("%")
                    ? path
                    : Path.of(URLDecoder.decode(typed.replace("+", "%2B"), StandardCharsets.UTF_8));
            if (!typed.isEmpty() && Files.isDirectory(found)) {
                return new Folder(found.toRealPath());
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

    List<Entry> entries() throws SQLException {
        List<Entry> entries = new ArrayList<>();
        try (Stream<Path> children = Files.list(path)) {
            for (Path child : children.filter(this::isShown).sorted().toList()) {
                String name = child.getFileName().toString();
                if (Files.isDirectory(child)
                        ? parquetIn(child, 1).size() == 1
                        : endsWith(child, CSV) || endsWith(child, PARQUET)) {
                    entries.add(new Entry(
                            Files.isDirectory(child) ? name : name.substring(0, name.lastIndexOf('.')), child));
                }
            }
        } catch (IOException | UncheckedIOException e) {
            throw unreadable(path, e);
        }
        return entries;
    }

    /** The entry with this name, in any letter case. */
    Optional<Entry> find(String table) throws SQLException {
        List<Entry> found = entries().stream()
                .filter(entry -> entry.table.equalsIgnoreCase(table))
                .toList();
        if (found.size() > 1) {
            throw new SQLDataException(
                    "The table " + table + " could be " + found.get(0).path.getFileName() + " or "
                            + found.get(1).path.getFileName() + ". Rename one of them.",
                    SqlState.INVALID_PARAMETER_VALUE.code());
        }
        return found.stream().findFirst();
    }

    /** An entry's files, each with what changes when it is written. */
    Map<Path, String> files(Entry entry) throws SQLException {
        Map<Path, String> files = new TreeMap<>();
        try {
            for (Path file :
                    Files.isDirectory(entry.path) ? parquetIn(entry.path, Long.MAX_VALUE) : List.of(entry.path)) {
                BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
                files.put(file, facts.size() + " " + facts.lastModifiedTime() + " " + facts.fileKey());
            }
        } catch (IOException | UncheckedIOException e) {
            throw unreadable(entry.path, e);
        }
        return files;
    }

    private List<Path> parquetIn(Path directory, long most) throws IOException {
        try (Stream<Path> tree = Files.isReadable(directory) ? Files.walk(directory) : Stream.empty()) {
            // Writers keep their unfinished files under names such as _temporary.
            return tree.filter(file -> endsWith(file, PARQUET)
                            && Files.isRegularFile(file)
                            && isShown(file)
                            && !directory.relativize(file).toString().matches("(.*[/\\\\])?[._].*"))
                    .limit(most)
                    .toList();
        }
    }

    private boolean isShown(Path file) {
        try {
            return !file.getFileName().toString().startsWith(".")
                    && file.toRealPath().startsWith(path);
        } catch (IOException brokenLink) {
            return false;
        }
    }

    private static boolean endsWith(Path file, String extension) {
        return file.getFileName().toString().toLowerCase(Locale.ROOT).endsWith(extension);
    }

    private static SQLException unreadable(Path path, Exception cause) {
        return new SQLException("Cannot read " + path + ": " + cause, SqlState.IO_ERROR.code(), cause);
    }
}
