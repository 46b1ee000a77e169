package io.braid.driver.files;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A kind of file that holds a table. */
public enum Format {
    CSV("\\.csv(\\.gz)?"),
    TSV("\\.tsv(\\.gz)?"),
    JSON_LINES("\\.(jsonl|ndjson)(\\.gz)?"),
    WORKBOOK("\\.xls[xm]"),
    PARQUET("\\.parquet");

    static final String ALL = ".csv, .tsv, .jsonl, those three with .gz, .xlsx and .parquet";

    private final Pattern ending;

    Format(String ending) {
        this.ending = Pattern.compile("(?i)" + ending + "$");
    }

    static Optional<Format> byName(Path file) {
        return Stream.of(values())
                .filter(format ->
                        format.ending.matcher(file.getFileName().toString()).find())
                .findFirst();
    }

    /** A name without the ending that tells its format. */
    static String stem(Path file) {
        String name = file.getFileName().toString();
        return byName(file)
                .map(format -> format.ending.matcher(name).replaceFirst(""))
                .orElse(name);
    }

    public static boolean isPacked(Path file) {
        return file.getFileName().toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    }
}
