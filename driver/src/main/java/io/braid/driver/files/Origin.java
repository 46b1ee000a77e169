package io.braid.driver.files;

import io.braid.rewriter.sql.SqlState;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;

/** The file that a message is about, and the table whose options govern it. */
public record Origin(String file, String table) {
    private static final int LONGEST_QUOTE = 60;

    public SQLException error(String reason) {
        return new SQLDataException("Cannot read " + file + ": " + reason, SqlState.INVALID_TEXT.code());
    }

    SQLException error(long line, String reason) {
        return new Origin(place(line), table).error(reason);
    }

    SQLException pastLimit(String reason) {
        return new SQLNonTransientException(
                "Cannot read " + file + ": " + reason, SqlState.PROGRAM_LIMIT_EXCEEDED.code());
    }

    String place(long line) {
        return file + ", line " + line;
    }

    /** An option as the user is to write it. */
    public String option(FileOptions.Option option, Object value) {
        return "braid.catalog.<catalog>." + table + "." + option + "=" + value;
    }

    /** A file's text, short and on one line, as a message may be logged. */
    static String quote(String text) {
        String start = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
        return '"' + start.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ") + '"';
    }
}
