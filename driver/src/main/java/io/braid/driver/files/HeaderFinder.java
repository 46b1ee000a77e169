package io.braid.driver.files;

import io.braid.driver.files.FileOptions.Option;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells a table's header from the titles above it. The first line is the header, unless the lines show that it cannot be. */
final class HeaderFinder {
    private static final int MOST_TITLES = 30;
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    private final List<Line> head;
    private final boolean countsFields;
    private final Origin origin;

    /** {@code head} has no empty lines. With {@code countsFields}, a row has as many cells as its header, even if they are empty. */
    HeaderFinder(List<Line> head, boolean countsFields, Origin origin) {
        this.head = head;
        this.countsFields = countsFields;
        this.origin = origin;
    }

    /** The header's place in the head. Throws if it could be either of two lines, or none. */
    int find() throws SQLException {
        int fullest = 0;
        for (int i = 1; i < Math.min(head.size(), MOST_TITLES); i++) {
            fullest = head.get(i).filledCount() > head.get(fullest).filledCount() && isLabels(i) ? i : fullest;
        }
        if (fullest > 0 && hasOnlyTitlesAbove(fullest)) {
            return fullest;
        }
        requireFirst();
        return 0;
    }

    private boolean hasOnlyTitlesAbove(int index) throws SQLException {
        Line header = head.get(index);
        List<Line> titles = head.subList(0, index);
        int fullest = titles.stream().mapToInt(Line::filledCount).max().orElseThrow();
        int widest = titles.stream().mapToInt(Line::width).max().orElseThrow();
        boolean isProved = isAboveValues(index, 0.5);
        if (fullest >= header.filledCount()
                || (titles.get(0).width() >= header.width() && (fullest > 1 || header.width() == 2))) {
            return false;
        }
        if (countsFields && titles.stream().allMatch(title -> title.size() < header.size())) {
            // Otherwise it may be one column, some of whose texts have the delimiter in them.
            boolean readsAsTitle = fullest == 1
                    && titles.get(0).word(0).contains(" ")
                    && !header.text(1).startsWith(" ");
            return require(isProved || header.followsGap || readsAsTitle, index);
        }
        if (share(index, line -> line.filledCount() > fullest || line.width() > widest) < 0.5) {
            return false;
        }
        boolean isWide = header.filledCount() > 2;
        boolean mayHaveRow = !header.followsGap
                && titles.stream()
                        .skip(1)
                        .anyMatch(title ->
                                title.filled().anyMatch(cell -> title.isValue(cell) && holdsValues(index, cell, 0.5)));
        if (isProved) {
            return require(!mayHaveRow && (header.followsGap || isWide || index == 1), index);
        }
        if (fullest == 1 && index == 1) {
            return require(header.followsGap || isWide, index);
        }
        return fullest == 1 && header.followsGap && isWide;
    }

    private void requireFirst() throws SQLException {
        Line first = head.get(0);
        if (head.size() > 1
                && first.filledCount() == 1
                && (!countsFields || first.size() > 1)
                && share(0, line -> line.filledCount() > 2) > 0.5) {
            require(false, 1);
        }
        if (isAboveValues(0, 1)) {
            return;
        }
        if (!isLabels(0) && !isAboveValues(0, 0.5)) {
            throw origin.error(
                    first.number,
                    first.quoted() + " could be a row, so the file may have no header. If it has none, set "
                            + origin.option(Option.HEADER_LINE, 0) + ". Otherwise set that to the header's line.");
        }
        boolean isOneColumn = head.stream().allMatch(line -> line.filledCount() == 1);
        for (int i = 1; i < Math.min(head.size(), MOST_TITLES); i++) {
            boolean standsOut = head.get(i).followsGap || (isOneColumn && i == 1);
            require(
                    !(standsOut
                            && head.get(i).filledCount() >= first.filledCount()
                            && isLabels(i)
                            && isAboveValues(i, 1)),
                    i);
        }
    }

    private boolean require(boolean isClear, int other) throws SQLException {
        if (!isClear) {
            Line first = head.get(0);
            Line second = head.get(other);
            throw origin.error(
                    second.number,
                    "the header could be this line, " + second.quoted() + ", or line " + first.number + ", "
                            + first.quoted() + ". Set " + origin.option(Option.HEADER_LINE, second.number) + " or "
                            + first.number + ". If the file has one column, set a delimiter that is not in it.");
        }
        return true;
    }

    /** Columns may be called after years or days, if their values are none, or be numbered. */
    private boolean isLabels(int index) {
        Line line = head.get(index);

        int[] values = line.filled()
                .filter(cell -> line.isValue(cell) || (index > 0 && Notation.isMissing(line.word(cell))))
                .toArray();
        boolean isNumbered = values.length > 2
                && line.word(values[0]).matches("[01]")
                && IntStream.range(0, values.length)
                        .allMatch(i -> line.word(values[i])
                                .equals(String.valueOf(Integer.parseInt(line.word(values[0])) + i)));
        boolean isAlone = values.length == 1
                && index > 0
                && head.stream().skip(index + 1L).allMatch(below -> below.isBlank(values[0]));
        return isNumbered
                || (!isAlone
                        && IntStream.of(values)
                                .allMatch(cell -> isPeriod(line.word(cell))
                                        && head.stream()
                                                .skip(index + 1L)
                                                .filter(below -> !below.isBlank(cell))
                                                .limit(1)
                                                .noneMatch(below -> isPeriod(below.word(cell)))));
    }

    private static boolean isPeriod(String word) {
        return YEAR.matcher(word).matches()
                || Notation.DATES.stream().anyMatch(notation -> notation.read(word, null) != null);
    }

    /** Whether a line has a text above a column of which at least this share is values, so that it is no row. */
    private boolean isAboveValues(int index, double least) {
        Line line = head.get(index);
        return line.filled()
                .anyMatch(cell ->
                        !line.isValue(cell) && !Notation.isMissing(line.word(cell)) && holdsValues(index, cell, least));
    }

    private boolean holdsValues(int index, int cell, double least) {
        List<Line> filled = head.stream()
                .skip(index + 1L)
                .filter(line -> !line.isBlank(cell) && !Notation.isMissing(line.word(cell)))
                .toList();
        return !filled.isEmpty()
                && filled.stream().filter(line -> line.isValue(cell)).count() >= least * filled.size();
    }

    /** The share of the lines below one that pass a test; all of them if there are none. */
    private double share(int index, Predicate<Line> test) {
        return head.stream()
                .skip(index + 1L)
                .mapToInt(line -> test.test(line) ? 1 : 0)
                .average()
                .orElse(1);
    }
}
