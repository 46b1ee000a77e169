package io.braid.driver.files;

import io.braid.driver.files.FileOptions.Option;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looks out for a row that adds up the others. Nothing tells it for sure from a row about something called Total. */
final class TotalRows {
    private static final Pattern LABEL = Pattern.compile(
            "(?iu)((\\S+ ){0,3}(sub-?)?totals?( (for|of) .*| ?[(\\d].*)?|sum|summe|gesamt(summe|ergebnis)?|totaal|totale|total g\u00e9n\u00e9ral|suma|somme"
                    + "|\u0438\u0442\u043e\u0433\u043e|\u5408\u8ba1|\u5408\u8a08) ?:?");
    private static final Pattern IN_LABEL = Pattern.compile("(?i)\\b(totals?|sum|average|overall)\\b");
    private static final String WORD = "total";

    private final Origin origin;
    private final RowSink sink;
    private boolean hasWarned;
    private boolean hasGapInFirstColumn;
    private long rows;
    private @Nullable Line beforeLast;

    TotalRows(Origin origin, RowSink sink) {
        this.origin = origin;
        this.sink = sink;
    }

    /** A total that has rows after it is read as one of them, as a list of categories may have one. */
    void pass(Line row, @Nullable Line previous) {
        rows++;
        beforeLast = previous;
        if (previous == null) {
            return;
        }
        hasGapInFirstColumn |= previous.first() > row.first();
        if (!hasWarned && mayBeOne(previous)) {
            hasWarned = true;
            sink.warn(origin.place(previous.number) + " is read as a row, though it may add up others: "
                    + previous.quoted());
        }
    }

    /** Whether {@link #pass} would learn nothing from a row, which comes some time after {@code earlier}. */
    boolean isOrdinary(Line row, Line earlier) {
        return (hasGapInFirstColumn || row.first() == earlier.first()) && (hasWarned || !mayBeOne(row));
    }

    /** {@code lastNumber} is that of the file's last line that is not empty. */
    void requireNoneAtEnd(Line last, long lastNumber) throws SQLException {
        Line above = beforeLast;
        if (above == null || last.filled().noneMatch(last::isValue)) {
            return;
        }
        String label = last.filled()
                .filter(cell -> !last.isValue(cell))
                .mapToObj(last::word)
                .findFirst()
                .orElse("");
        boolean lacksCell = above.filled().anyMatch(last::isBlank);
        boolean lacksKey = rows > 2 && !hasGapInFirstColumn && last.first() > above.first();
        boolean isTotal = label.isEmpty()
                ? lacksKey
                : label.length() <= Notation.LONGEST
                        && ((LABEL.matcher(label).matches() && !last.isValue(last.first()))
                                || (lacksCell && IN_LABEL.matcher(label).find()));
        if (isTotal) {
            throw origin.error(
                    last.number,
                    last.quoted() + " could be a Total of the rows above it, or a row. To skip it, set "
                            + origin.option(Option.FOOTER_LINES, lastNumber - last.number + 1)
                            + ". To read it, set that to 0.");
        }
    }

    /** It starts with a quick test, as it is made on every row. */
    private static boolean mayBeOne(Line row) {
        int cell = row.first();
        int length = row.end(cell) - row.start(cell);
        return length >= WORD.length()
                && length <= Notation.LONGEST
                && (hasWordAt(row, row.start(cell)) || hasWordAt(row, row.end(cell) - WORD.length()))
                && LABEL.matcher(row.word(cell)).matches();
    }

    private static boolean hasWordAt(Line line, int start) {
        for (int i = 0; i < WORD.length(); i++) {
            if ((line.characters[start + i] | ' ') != WORD.charAt(i)) {
                return false;
            }
        }
        return true;
    }
}
