package io.braid.cli;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.IOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Streams a result as CSV. NULL is an empty field, and an empty text is {@code ""}. */
final class CsvOutput {
    private static final String FORMULA_STARTS = "=+-@\t\r";
    private static final Pattern NUMBER = Pattern.compile("[+-]?[\\d.]+([eE][+-]?\\d+)?");

    private long guarded;

    private CsvOutput() {}

    static void write(Job job, ResultSet result, char delimiter, boolean verbatim, Writer out)
            throws SQLException, IOException {
        CsvOutput output = new CsvOutput();
        Cells cells = new Cells(result);
        CsvWriter csv = CsvWriter.builder()
                .fieldSeparator(delimiter)
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(QuoteStrategies.EMPTY)
                .build(out);
        csv.writeRecord(cells.labels().stream()
                .map(label -> verbatim ? label : output.asText(label))
                .toList());
        boolean[] guards = new boolean[cells.labels().size()];
        for (int i = 0; i < guards.length; i++) {
            guards[i] = !verbatim && !cells.isNumber(i);
        }
        while (job.next(result)) {
            @Nullable String[] row = cells.row();
            for (int i = 0; i < row.length; i++) {
                String cell = row[i];
                row[i] = guards[i] && cell != null ? output.asText(cell) : cell;
            }
            csv.writeRecord(row);
        }
        csv.flush();
        if (output.guarded > 0) {
            job.tell("Note: " + output.guarded
                    + " texts began like formulas, and now begin with '. --verbatim leaves them alone.");
        }
    }

    private String asText(String cell) {
        if (cell.isEmpty()
                || FORMULA_STARTS.indexOf(cell.charAt(0)) < 0
                || NUMBER.matcher(cell).matches()) {
            return cell;
        }
        guarded++;
        return "'" + cell;
    }
}
