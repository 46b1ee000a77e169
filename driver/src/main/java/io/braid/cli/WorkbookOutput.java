package io.braid.cli;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/** Streams a result as one sheet. A text is never a formula, and a number or a time that a spreadsheet would change is a text. */
final class WorkbookOutput {
    private static final int MOST_DIGITS = 15;
    private static final int MOST_CHARACTERS = 32_767;
    private static final int ROWS_PER_FLUSH = 1_000;
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d\\d?)?");
    // A spreadsheet takes 1900 for a leap year, and keeps milliseconds.
    private static final Pattern TIME = Pattern.compile(
            "(?!1900-0[12])(19|[2-9]\\d)\\d\\d-(?!00)\\d\\d-(?!00)\\d\\d( \\d\\d:\\d\\d:\\d\\d(\\.\\d{1,3}0*)?)?");
    // XML lacks these characters or changes them, so a workbook writes their codes. A text that looks like a code must
    // not be read as one.
    private static final Pattern CODED =
            Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4}_)");

    private static final LocalDateTime DAY_ZERO = LocalDateTime.of(1899, 12, 30, 0, 0);

    private final Worksheet sheet;
    private final Cells cells;

    private WorkbookOutput(Worksheet sheet, Cells cells) {
        this.sheet = sheet;
        this.cells = cells;
    }

    static void write(Job job, ResultSet result, Path file) throws SQLException, IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file));
                Workbook book = new Workbook(out, "Braid", null)) {
            WorkbookOutput output = new WorkbookOutput(book.newWorksheet("Result"), new Cells(result));
            for (int column = 0; column < output.cells.labels().size(); column++) {
                output.sheet.width(
                        column,
                        Math.min(
                                Worksheet.MAX_COL_WIDTH,
                                Math.max(20, output.cells.labels().get(column).length())));
                output.text(0, column, output.cells.labels().get(column));
            }
            for (int row = 1; job.next(result); row++) {
                output.add(row);
            }
        }
    }

    private void add(int row) throws SQLException, IOException {
        if (row == Worksheet.MAX_ROWS) {
            throw new SQLException(String.format(
                    Locale.ROOT,
                    "A sheet holds at most %,d rows. Write a .csv or .parquet file.",
                    Worksheet.MAX_ROWS - 1));
        }
        @Nullable String[] texts = cells.row();
        for (int column = 0; column < texts.length; column++) {
            String text = texts[column];
            if (text != null) {
                set(row, column, text);
            }
        }
        if (row % ROWS_PER_FLUSH == 0) {
            sheet.flush();
        }
    }

    private void set(int row, int column, String text) throws SQLException {
        if (cells.isTruth(column)) {
            sheet.value(row, column, Boolean.valueOf(text));
        } else if (cells.isNumber(column)
                && NUMBER.matcher(text).matches()
                && (cells.isFloat(column)
                        || new BigDecimal(text).stripTrailingZeros().precision() <= MOST_DIGITS)) {
            sheet.value(row, column, new BigDecimal(text));
        } else if (cells.isTime(column) && TIME.matcher(text).matches()) {
            boolean hasClock = text.contains(" ");
            LocalDateTime time = LocalDateTime.parse(hasClock ? text.replace(' ', 'T') : text + "T00:00");
            sheet.value(row, column, ChronoUnit.MILLIS.between(DAY_ZERO, time) / (double) TimeUnit.DAYS.toMillis(1));
            sheet.style(row, column)
                    .format(hasClock ? "yyyy-mm-dd hh:mm:ss" : "yyyy-mm-dd")
                    .set();
        } else {
            text(row, column, text);
        }
    }

    private void text(int row, int column, String text) throws SQLException {
        if (text.length() > MOST_CHARACTERS) {
            throw new SQLException(String.format(
                    Locale.ROOT,
                    "Row %d has a text of more than the %,d characters that a cell holds, in %s. Write a .csv or .parquet file.",
                    row,
                    MOST_CHARACTERS,
                    cells.labels().get(column)));
        }
        sheet.inlineString(
                row,
                column,
                CODED.matcher(text)
                        .replaceAll(
                                code -> "_x%04X_".formatted((int) code.group().charAt(0))));
    }
}
