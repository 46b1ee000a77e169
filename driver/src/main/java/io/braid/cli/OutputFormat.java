package io.braid.cli;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a result is written as. */
enum OutputFormat {
    TABLE(""),
    CSV(".csv"),
    TSV(".tsv"),
    JSON(".json"),
    JSON_LINES(".jsonl .ndjson"),
    WORKBOOK(".xlsx"),
    PARQUET(".parquet");

    private static final String PACKED = ".gz";
    // Whoever gives such a name does not want a table of text under it.
    private static final Pattern NOT_WRITTEN =
            Pattern.compile(".*\\.(gz|xls[bm]?|ods|zip|bz2|xz|zst|7z|avro|orc|arrow|feather|xml|html?|pdf|sqlite|db)");

    private final String endings;

    OutputFormat(String endings) {
        this.endings = endings;
    }

    static OutputFormat of(Path file) throws SQLException {
        String name = file.toString().toLowerCase(Locale.ROOT);
        for (OutputFormat format : values()) {
            if (format != TABLE
                    && Stream.of(format.endings.split(" ", -1))
                            .anyMatch(ending ->
                                    name.endsWith(ending) || (format.isText() && name.endsWith(ending + PACKED)))) {
                return format;
            }
        }
        if (NOT_WRITTEN.matcher(name).matches()) {
            throw new SQLException("Braid does not write files like " + file.getFileName()
                    + ". End the name in .csv, .tsv, .json or .jsonl, perhaps with .gz, or in .xlsx or .parquet.");
        }
        return TABLE;
    }

    static boolean isPacked(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(PACKED);
    }

    boolean isText() {
        return this != WORKBOOK && this != PARQUET;
    }

    @Override
    public String toString() {
        return switch (this) {
            case WORKBOOK -> "a workbook";
            case PARQUET -> "Parquet";
            case JSON_LINES -> "JSON Lines";
            default -> name();
        };
    }
}
