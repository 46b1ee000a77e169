package io.braid.driver.files;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.braid.driver.spi.CancellationScope;
import io.braid.rewriter.sql.SqlState;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * A table of text files or sheets, as one plain CSV file with a header. That is the user's own file if it is such already. Otherwise
 * it is a copy, in which each value has its plain form, and only NULL is an empty field with no quotes.
 *
 * @param fields the column in each of the file's fields, or null for one that is no column
 * @param longestRow at least as many bytes as any row has
 */
public record TextTable(
        Path file,
        boolean isCopy,
        char delimiter,
        List<@Nullable FileColumn> fields,
        long rows,
        long longestRow,
        boolean hasLineBreaks,
        List<String> warnings) {
    /** Reads all the files once, and a second time if a copy is needed. */
    public static TextTable of(TableFiles files, CancellationScope scope) throws SQLException {
        Survey survey = new Survey(files, scope);
        Optional<CsvFile.Form> form = survey.readAll();
        List<@Nullable ColumnReading> readings =
                survey.readings(form.map(csv -> csv.delimiter() != ';').orElse(true));
        List<@Nullable FileColumn> fields = new ArrayList<>();
        readings.forEach(reading -> fields.add(reading == null ? null : reading.column()));
        Path path = files.entry().path();
        if (files.stamps().containsKey(path)
                && form.filter(CsvFile.Form::isPlain).isPresent()
                && readings.stream().allMatch(reading -> reading == null || reading.isVerbatim())) {
            return new TextTable(
                    path,
                    false,
                    form.orElseThrow().delimiter(),
                    fields,
                    survey.rows,
                    survey.longestRow,
                    form.orElseThrow().hasLineBreaks(),
                    survey.warnings);
        }
        // A last field keeps a row of NULLs from being an empty line.
        fields.add(null);
        try (Copy copy = new Copy(survey, readings)) {
            copy.readAll();
            return new TextTable(
                    copy.finish(),
                    true,
                    ',',
                    fields,
                    survey.rows,
                    survey.longestRow,
                    copy.hasLineBreaks,
                    survey.warnings);
        } catch (IOException | UncheckedIOException e) {
            throw new SQLException(
                    "Cannot write a plain copy of " + files.origin().file() + " to the temporary directory: "
                            + e.getMessage(),
                    SqlState.IO_ERROR.code(),
                    e);
        }
    }

    /** A label, with a number after it if it is taken. It is taken from then on. */
    public static String unique(String label, Set<String> taken) {
        String name = label;
        for (int n = 2; !taken.add(name); n++) {
            name = label + "_" + n;
        }
        return name;
    }

    static SQLException failure(Origin origin, IOException cause) {
        if (cause instanceof Unpacking.TooLarge) {
            return origin.pastLimit(String.valueOf(cause.getMessage()));
        }
        SQLException failure = origin.error(
                cause instanceof ZipException || cause instanceof EOFException
                        ? "it is cut short or damaged, has a password, or is not what its name says."
                        : cause.toString());
        failure.initCause(cause);
        return failure;
    }

    /** The second pass. */
    private static final class Copy extends Pass implements AutoCloseable {
        private final List<@Nullable ColumnReading> readings;
        private final Path file = Copies.create();
        private final CsvWriter writer = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(QuoteStrategies.EMPTY)
                .build(file);
        private boolean hasLineBreaks;
        private boolean isFinished;

        Copy(Survey survey, List<@Nullable ColumnReading> readings) throws IOException {
            super(survey);
            this.readings = readings;
            writer.writeRecord(Collections.nCopies(readings.size() + 1, "c"));
        }

        @Override
        public void add(Line row, int[] columns) throws SQLException {
            @Nullable String[] texts = new String[readings.size() + 1];
            texts[readings.size()] = "0";
            for (int cell = 0; cell < Math.min(row.size(), columns.length); cell++) {
                ColumnReading reading = columns[cell] < readings.size() ? readings.get(columns[cell]) : null;
                String text = reading == null ? null : reading.text(row, cell);
                hasLineBreaks |= text != null && (text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0);
                if (text != null) {
                    texts[columns[cell]] = text;
                }
            }
            partitions().forEach((column, value) -> texts[column] = value.isEmpty() ? null : value);
            writer.writeRecord(texts);
        }

        @Override
        public void warn(String message) {}

        Path finish() throws IOException {
            writer.flush();
            isFinished = true;
            return file;
        }

        @Override
        public void close() throws IOException {
            try {
                writer.close();
            } finally {
                if (!isFinished) {
                    Copies.delete(file);
                }
            }
        }
    }
}
