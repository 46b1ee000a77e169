package io.braid.cli;

import java.io.IOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints a result as a table. The first rows set the widths, so that any number of rows can follow. */
final class TableOutput {
    private static final int MEASURED_ROWS = 1_000;
    // A longer cell is printed whole, and pushes the rest of its row aside.
    private static final int WIDEST = 60;
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private final Cells cells;
    private final int[] widths;
    private final Writer out;

    private TableOutput(Cells cells, Writer out) {
        this.cells = cells;
        this.widths = new int[cells.labels().size()];
        this.out = out;
    }

    static void write(Job job, ResultSet result, Writer out) throws SQLException, IOException {
        TableOutput table = new TableOutput(new Cells(result), out);
        List<List<String>> first =
                new ArrayList<>(List.of(shown(table.cells.labels().toArray(String[]::new))));
        boolean more = job.next(result);
        for (; more && first.size() <= MEASURED_ROWS; more = job.next(result)) {
            first.add(shown(table.cells.row()));
        }
        first.forEach(table::measure);
        table.print(first.get(0));
        out.write(IntStream.of(table.widths).mapToObj("-"::repeat).collect(Collectors.joining("-+-", "", "\n")));
        for (List<String> row : first.subList(1, first.size())) {
            table.print(row);
        }
        for (; more; more = job.next(result)) {
            table.print(shown(table.cells.row()));
        }
        out.write(String.format(
                Locale.ROOT, "(%,d %s, %.2f s)\n", job.rows(), job.rows() == 1 ? "row" : "rows", job.seconds()));
    }

    private void measure(List<String> row) {
        Arrays.setAll(widths, i -> Math.max(widths[i], Math.min(WIDEST, width(row.get(i)))));
    }

    private void print(List<String> row) throws IOException {
        StringJoiner line = new StringJoiner(" | ", "", "\n");
        for (int i = 0; i < widths.length; i++) {
            String padding = " ".repeat(Math.max(0, widths[i] - width(row.get(i))));
            String trailing = i == widths.length - 1 ? "" : padding;
            line.add(cells.isNumber(i) ? padding + row.get(i) : row.get(i) + trailing);
        }
        out.write(line.toString());
    }

    /** A value must not be able to steer the terminal, or to pass for another row. */
    private static List<String> shown(@Nullable String[] row) {
        return Stream.of(row)
                .map(cell -> cell == null
                        ? "NULL"
                        : CONTROL.matcher(cell)
                                .replaceAll(c ->
                                        "\\\\x%02x".formatted((int) c.group().charAt(0))))
                .toList();
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }
}
