package io.braid.driver.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * All that one table is read from. Two are equal for as long as its rows are.
 *
 * @param stamps for each file, what changes when it is written
 * @param leftOut a warning for each file of a subfolder that is not read
 */
public record TableFiles(
        Folder.Entry entry, Format format, Map<Path, String> stamps, FileOptions options, List<String> leftOut) {
    // Only a log tells which files of such a table still count.
    private static final Pattern LOG =
            Pattern.compile("_delta_log|\\.hoodie|_spark_metadata|.*\\.metadata\\.json(\\.gz)?");
    private static final Pattern MARKER =
            Pattern.compile("_SUCCESS|_(common_)?metadata|_(committed|started)_.*|.*\\.crc|\\._.*|\\.DS_Store|~\\$.*");
    private static final Pattern NO_ROWS = Pattern.compile(
            "(?i)[._].*|readme.*|licen[cs]e.*|manifest.*|.*\\.(md|txt|html|pdf|png|ya?ml|ini|log|sql|py|ipynb)|thumbs.db");
    private static final byte[] PARQUET_MARK = "PAR1".getBytes(StandardCharsets.US_ASCII);

    static TableFiles of(Folder folder, Folder.Entry entry, FileOptions options) throws IOException, SQLException {
        Origin origin = new Origin(entry.fileName(), entry.table());
        List<Path> all = List.of(entry.path());
        if (Files.isDirectory(entry.path())) {
            try (Stream<Path> tree = Files.walk(entry.path())) {
                all = tree.sorted().toList();
            }
        }
        Map<Path, String> stamps = new LinkedHashMap<>();
        List<String> leftOut = new ArrayList<>();
        Format format = null;
        for (Path file : all) {
            String name = file.getFileName().toString();
            String shown = folder.path().relativize(file).toString();
            boolean isInner = !file.equals(entry.path());
            requireNoLog(file, origin);
            if (isInner && Files.isSymbolicLink(file) && (Files.isDirectory(file) || !folder.contains(file))) {
                leftOut.add(shown + " is not read, as it is a link to a folder or leads out of the catalog.");
                continue;
            }
            if (Files.isDirectory(file) || (isInner && (MARKER.matcher(name).matches() || Files.size(file) == 0))) {
                continue;
            }
            Format own = formatOf(file).orElse(null);
            if (isInner
                    && (isUnfinished(entry.path().relativize(file))
                            || (own == null && NO_ROWS.matcher(name).matches()))) {
                leftOut.add(shown + " is not read, as it is "
                        + (own == null ? "no data file." : "in a folder for unfinished work."));
            } else if (own == null || (format != null && own != format)) {
                throw origin.error(shown + " is not of "
                        + (own == null ? "a kind that Braid reads" : "the same kind as the other files")
                        + ". Move it out of the folder.");
            } else {
                format = own;
                BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
                stamps.put(file, facts.size() + " " + facts.lastModifiedTime() + " " + facts.fileKey());
            }
        }
        if (format == null) {
            throw origin.error("it has no finished file with anything in it.");
        }
        if (format == Format.PARQUET) {
            requireNoLogIn(folder.path(), origin);
        }
        return new TableFiles(entry, format, stamps, options, leftOut);
    }

    public Origin origin() {
        return origin(entry.path());
    }

    public Origin origin(Path file) {
        return new Origin(
                requireNonNull(entry.path().getParent()).relativize(file).toString(), entry.table());
    }

    /** Hive gives its Parquet files no ending. */
    static Optional<Format> formatOf(Path file) {
        return Format.byName(file).or(() -> {
            try (InputStream start = Files.newInputStream(file)) {
                return Optional.of(Format.PARQUET)
                        .filter(unused ->
                                !MARKER.matcher(file.getFileName().toString()).matches() && startsAsParquet(start));
            } catch (IOException | UncheckedIOException unreadable) {
                return Optional.empty();
            }
        });
    }

    /** An open workbook has a file beside it that only names its user. */
    static boolean isHidden(Path file) {
        return file.getFileName().toString().matches("\\..*|~\\$.*");
    }

    private static boolean startsAsParquet(InputStream start) {
        try {
            return Arrays.equals(start.readNBytes(PARQUET_MARK.length), PARQUET_MARK);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isUnfinished(Path inside) {
        return IntStream.range(0, inside.getNameCount() - 1)
                .anyMatch(i -> inside.getName(i).toString().matches("_temporary|_tmp[^=]*|\\.[^=]*"));
    }

    /** The catalog's own folder may be such a table. */
    private static void requireNoLogIn(Path directory, Origin origin) throws IOException, SQLException {
        for (Path place : List.of(directory, directory.resolve("metadata"))) {
            try (Stream<Path> children = Files.isDirectory(place) ? Files.list(place) : Stream.empty()) {
                for (Path child : children.toList()) {
                    requireNoLog(child, origin);
                }
            }
        }
    }

    private static void requireNoLog(Path file, Origin origin) throws SQLException {
        String name = file.getFileName().toString();
        if (LOG.matcher(name).matches()
                && (!name.contains(".json") || String.valueOf(file.getParent()).endsWith("metadata"))) {
            throw origin.error(name
                    + " shows that it belongs to a Delta, Iceberg, Hudi or streaming table, whose log Braid does not read."
                    + " Its files may hold rows that were deleted. Export the table as plain Parquet.");
        }
    }
}
