package io.braid.driver.files;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One line of a file, or one row of a sheet, as its cells. A cell of a CSV file may go on over further lines. */
final class Line {
    static final int MOST_CELLS = 4_096;
    static final int MOST_CHARACTERS = 4_000_000;

    /** What a file says that a cell is. */
    enum Stored {
        /** Nothing: it is only written so. */
        UNSAID,
        TEXT,
        /** A number, a truth value or a time, in its plain form. */
        VALUE,
        JSON
    }

    final long number;
    final char[] characters;
    private final int[] ends;
    private final int size;
    private final Stored @Nullable [] stored;
    /** Whether an empty line stands just above it. */
    boolean followsGap;

    Line(long number, char[] characters, int[] ends, int size, Stored @Nullable [] stored) {
        this.number = number;
        this.characters = characters;
        this.ends = ends;
        this.size = size;
        this.stored = stored;
    }

    static Line of(long number, List<String> cells, List<Stored> stored) {
        int[] ends = new int[cells.size()];
        for (int i = 0; i < ends.length; i++) {
            ends[i] = (i == 0 ? 0 : ends[i - 1]) + cells.get(i).length();
        }
        return new Line(number, String.join("", cells).toCharArray(), ends, ends.length, stored.toArray(Stored[]::new));
    }

    static void requireWithinLimits(Origin origin, long number, int cells, long characters) throws SQLException {
        if (cells > MOST_CELLS) {
            throw origin.pastLimit(
                    String.format(Locale.ROOT, "line %d has more than the limit of %,d columns.", number, MOST_CELLS));
        }
        if (characters > MOST_CHARACTERS) {
            throw origin.pastLimit(String.format(
                    Locale.ROOT,
                    "line %d has more than the limit of %,d characters for a cell or a row. A quotation mark may not be closed.",
                    number,
                    MOST_CHARACTERS));
        }
    }

    /** The number of its cells, empty ones too. */
    int size() {
        return size;
    }

    /** The number of characters in its cells. */
    int length() {
        return start(size);
    }

    /** The same line, in arrays of its own. */
    Line copy() {
        return new Line(number, Arrays.copyOf(characters, length()), Arrays.copyOf(ends, size), size, stored);
    }

    boolean hasTextOf(Line other) {
        return length() == other.length() && Arrays.equals(characters, 0, length(), other.characters, 0, length());
    }

    int start(int cell) {
        return cell == 0 ? 0 : ends[cell - 1];
    }

    int end(int cell) {
        return ends[cell];
    }

    Stored stored(int cell) {
        return stored == null ? Stored.UNSAID : stored[cell];
    }

    String text(int cell) {
        return cell < size ? new String(characters, start(cell), ends[cell] - start(cell)) : "";
    }

    /** A cell without the spaces around it. */
    String word(int cell) {
        int to = cell < size ? ends[cell] : 0;
        int from = cell < size ? start(cell) : 0;
        while (from < to && isSpace(characters[from])) {
            from++;
        }
        while (from < to && isSpace(characters[to - 1])) {
            to--;
        }
        return new String(characters, from, to - from);
    }

    boolean isBlank(int cell) {
        if (cell >= size) {
            return true;
        }
        for (int i = start(cell); i < ends[cell]; i++) {
            if (!isSpace(characters[i])) {
                return false;
            }
        }
        return true;
    }

    /** The number of its cells up to the last that has something in it. */
    int width() {
        int width = size;
        while (width > 0 && isBlank(width - 1)) {
            width--;
        }
        return width;
    }

    /** The first cell that has something in it. */
    int first() {
        int first = 0;
        while (first < size && isBlank(first)) {
            first++;
        }
        return first;
    }

    IntStream filled() {
        return IntStream.range(0, size).filter(cell -> !isBlank(cell));
    }

    int filledCount() {
        return (int) filled().count();
    }

    /** Whether a cell is nothing that a column would be called. */
    boolean isValue(int cell) {
        if (isBlank(cell)) {
            return false;
        }
        String word = word(cell);
        return stored(cell) == Stored.VALUE
                || Notation.looksLikeValue(word)
                || word.chars().allMatch(Character::isDigit)
                || Notation.TRUTH.read(word, null) != null;
    }

    String quoted() {
        return Origin.quote(filled().mapToObj(this::word).collect(Collectors.joining(", ")));
    }

    private static boolean isSpace(char c) {
        return c <= ' ' || c == '\u00A0' || c == '\u202F';
    }
}
