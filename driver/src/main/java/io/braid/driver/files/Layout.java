package io.braid.driver.files;

import static java.util.Objects.requireNonNull;

import io.braid.driver.files.FileOptions.Option;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Accounts for each line of a file: it is empty, the header, a row, or a title or footer that a warning names. */
final class Layout {
    private static final int HEAD_LINES = 60;
    private static final int MOST_NOTES = 30;

    private final Origin origin;
    private final RowSink sink;
    private final boolean countsFields;
    private final int headerLine;
    private final int footerLines;
    private final List<Line> head = new ArrayList<>();
    // The last lines so far, which are a footer if no row follows.
    private final Deque<Line> held = new ArrayDeque<>();
    private final TotalRows totals;

    private long headCharacters;
    private @Nullable Line header;
    private int[] columns = new int[0];
    private @Nullable Line lastRow;
    private long lastNumber;
    private boolean isInGap;
    private boolean hasEmptyLines;
    private boolean hasStarted;
    private boolean hasGapsAmongRows;
    private boolean hasRowsLikeNotes;
    private boolean isPlain = true;

    /** With {@code countsFields}, all rows must have the same number of cells. */
    Layout(Origin origin, FileOptions options, boolean countsFields, RowSink sink) {
        this.origin = origin;
        this.sink = sink;
        this.countsFields = countsFields;
        this.headerLine = options.number(Option.HEADER_LINE).orElse(-1);
        this.footerLines = options.number(Option.FOOTER_LINES).orElse(-1);
        this.totals = new TotalRows(origin, sink);
    }

    void add(Line line) throws SQLException, IOException {
        sink.check();

        if (line.width() == 0) {
            isInGap = true;
            isPlain &= line.length() == 0 && line.size() <= 1;
            hasEmptyLines = true;
            return;
        }
        line.followsGap = isInGap;
        isInGap = false;
        if (hasStarted) {
            addToBody(line);
        } else if (line.number >= headerLine) {
            head.add(line);
            headCharacters += line.length();
            if (head.size() == HEAD_LINES || headCharacters > Line.MOST_CHARACTERS) {
                start();
            }
        }
    }

    void end() throws SQLException, IOException {
        if (!hasStarted) {
            start();
        }
        if (!held.isEmpty() && (footerLines > 0 || isFooter())) {
            skip("a footer", held);
        } else {
            release();
        }
        if (lastRow != null && footerLines != 0) {
            totals.requireNoneAtEnd(lastRow, lastNumber);
        }
    }

    /** Whether the lines so far end in a row, so that any {@linkplain #isOrdinary ordinary} ones that follow need not come here. */
    boolean isAmongRows() {
        return lastRow != null && held.isEmpty() && !isInGap;
    }

    /** Whether a line is a row of which nothing need be said or remembered. Any thread may ask. */
    boolean isOrdinary(Line line) {
        int width = line.width();
        return width > 0
                && width <= columns.length
                && lastRow != null
                && line.size() == lastRow.size()
                && (hasRowsLikeNotes || width > line.first() + 1)
                && !isHeaderAgain(line)
                && totals.isOrdinary(line, lastRow);
    }

    /** The places in the table of a row's cells. */
    int[] columns() {
        return columns;
    }

    /** Whether the file is just a header and rows of the same number of cells, with perhaps some lines that have nothing at all. */
    boolean isPlain() {
        return isPlain
                && header != null
                && header.number == 1
                && (columns.length > 1 || !hasEmptyLines)
                && (lastRow == null || lastRow.size() == header.size());
    }

    private void start() throws SQLException, IOException {
        hasStarted = true;
        if (head.isEmpty() || (headerLine > 0 && head.get(0).number != headerLine)) {
            throw origin.error(
                    headerLine > 0
                            ? "line " + headerLine + ", which the option headerLine names, is empty."
                            : "it is empty, and so has no header.");
        }
        if (head.get(0).text(0).indexOf('\0') >= 0 || head.get(0).text(1).indexOf('\0') >= 0) {
            throw origin.error("it has zero bytes, as UTF-16 does. If it is that, set "
                    + origin.option(Option.ENCODING, "UTF-16LE") + ".");
        }
        if (headerLine > 1) {
            sink.warn(origin.file() + " is read from line " + headerLine
                    + ", as the option headerLine says. The lines above it are skipped.");
        }
        int index = headerLine < 0 ? new HeaderFinder(head, countsFields, origin).find() : Math.min(headerLine, 1) - 1;
        if (index > 0) {
            skip("a title", head.subList(0, index));
        }
        header = index < 0 ? null : head.get(index);
        name(header != null ? header.size() : head.get(0).size());
        for (Line line : head.subList(index + 1, head.size())) {
            addToBody(line);
        }
    }

    private void name(int count) throws SQLException {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> names = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String label = header == null ? "column" + (i + 1) : header.word(i);
            names.add(label.isEmpty() ? "" : TextTable.unique(label, taken));
        }
        columns = sink.columns(names);
    }

    private void addToBody(Line line) throws SQLException, IOException {
        lastNumber = line.number;
        if (footerLines > 0) {
            held.add(line);
            while (line.number - held.getFirst().number >= footerLines) {
                addRow(held.removeFirst());
            }
        } else if (footerLines < 0
                && lastRow != null
                && (line.followsGap || !held.isEmpty())
                && held.size() < MOST_NOTES
                && isNote(line)) {
            held.add(line);
        } else {
            release();
            addRow(line);
        }
    }

    private void release() throws SQLException, IOException {
        while (!held.isEmpty()) {
            addRow(held.removeFirst());
        }
    }

    private void addRow(Line line) throws SQLException, IOException {
        if (countsFields) {
            requireFields(line);
        } else if (line.width() > columns.length) {
            name(line.width());
        }
        if (header != null && isHeaderAgain(line)) {
            throw origin.error(
                    line.number,
                    "the header comes again. Take that line out. To read it as a row, set "
                            + origin.option(Option.HEADER_LINE, header.number) + ".");
        }
        hasGapsAmongRows |= line.followsGap && lastRow != null;
        hasRowsLikeNotes = hasRowsLikeNotes || line.width() <= line.first() + 1;
        if (footerLines != 0) {
            totals.pass(line, lastRow);
        }
        lastRow = line;
        sink.add(line, columns);
    }

    private boolean isHeaderAgain(Line line) {
        return header != null && headerLine < 0 && columns.length > 1 && line.hasTextOf(header);
    }

    /** The header and the rows may differ only in empty fields at their ends. */
    private void requireFields(Line line) throws SQLException {
        int expected = lastRow != null ? lastRow.size() : columns.length;
        boolean fits = line.width() <= columns.length
                && (lastRow != null ? line.size() == expected : header == null || line.size() >= header.width());
        if (fits) {
            return;
        }
        String advice = line.size() > expected
                ? "Put a value that has the delimiter in it in quotation marks"
                : "Give it all its fields";
        throw origin.error(
                line.number,
                line.quoted() + " has " + line.size() + (line.size() == 1 ? " field" : " fields") + ", but "
                        + (lastRow != null ? "line " + lastRow.number : "the header") + " has " + expected + ". "
                        + advice + ". If it is no row, set "
                        + origin.option(lastRow != null ? Option.FOOTER_LINES : Option.HEADER_LINE, "N") + ".");
    }

    /** A sentence, which its commas may have divided, or a label with its value. */
    private boolean isNote(Line line) {
        int first = line.first();
        return header != null
                && header.filledCount() > 1
                && !line.isValue(first)
                && (line.word(first).endsWith(":")
                        || line.filled()
                                .skip(1)
                                .allMatch(cell -> line.text(cell).startsWith(" ")));
    }

    /** Notes after the first empty line are a footer if they cannot be rows, and rows if others are like them. */
    private boolean isFooter() throws SQLException {
        Line row = requireNonNull(lastRow);
        Line first = held.getFirst();
        if (hasGapsAmongRows) {
            return false;
        }
        if (held.stream().allMatch(note -> (countsFields && note.size() != row.size()) || row.isValue(note.first()))) {
            return true;
        }
        if (hasRowsLikeNotes) {
            return false;
        }
        throw origin.error(
                first.number,
                first.quoted() + " could be a footer or a row. To skip it, set "
                        + origin.option(Option.FOOTER_LINES, lastNumber - first.number + 1)
                        + ". To read it, set that to 0.");
    }

    private void skip(String what, Collection<Line> lines) {
        isPlain = false;
        lines.forEach(line -> sink.warn(origin.place(line.number) + " is skipped as " + what + ": " + line.quoted()));
    }
}
