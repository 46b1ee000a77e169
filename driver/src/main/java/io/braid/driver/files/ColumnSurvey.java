package io.braid.driver.files;

import io.braid.driver.files.FileOptions.Option;
import io.braid.driver.files.Line.Stored;
import io.braid.driver.files.Value.Kind;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What all the cells of one column have in common. It has a type only if every value has that type in one {@link Notation}. */
final class ColumnSurvey {
    // After so many cells of a text, it is known whether most of them look like something else.
    private static final int MOST_JUDGED = 200;
    private static final Pattern PLAIN_NUMBER = Pattern.compile("[-+(]?[\\d.]+[%)]?");

    /** A cell that a message can point to. */
    record Example(Origin origin, long line, String text) {
        Example after(long lines) {
            return new Example(origin, line + lines, text);
        }

        @Override
        public String toString() {
            return Origin.quote(text) + " (" + origin.place(line) + ")";
        }
    }

    final Set<Notation> fitting = EnumSet.allOf(Notation.class);
    final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    final Set<String> units = new TreeSet<>();
    // For each notation, the first cell that it reads otherwise than each other one does.
    final Map<Set<Notation>, Example> differences = new HashMap<>();

    private final @Nullable DatePattern pattern;

    int wholeDigits;
    long values;
    long missing;
    long judged;
    long judgedLikeValues;

    @Nullable
    Example firstMissing;

    @Nullable
    Example firstShortYear;

    @Nullable
    Example stray;

    final boolean isText;
    boolean isVerbatim = true;
    private boolean hasOnlyPlainNumbers = true;
    boolean hasPlus;
    boolean hasMinus;
    boolean hasJson;
    boolean hasStoredValue;
    boolean isAllStoredText = true;
    // The length of all its cells, while they are digits of one length; 0 before the first, and -1 if they are not.
    int codeLength;

    // The kind of plain value that would tell nothing new of the notations.
    private Kind settled = Kind.OTHER;
    private int decimalsAfterPoint;
    private int decimalsAfterComma;
    private boolean isDone;

    ColumnSurvey(FileOptions options, @Nullable DatePattern pattern, boolean isText) {
        this.pattern = pattern;
        this.isText = isText;
        options.character(Option.DECIMAL_MARK)
                .ifPresent(mark -> fitting.remove(mark == '.' ? Notation.DECIMAL_COMMA : Notation.DECIMAL_POINT));
        if (isText) {
            fitting.clear();
            judged = MOST_JUDGED;
        }
    }

    void add(Line line, int cell, Origin origin) {
        int from = line.start(cell);
        int to = line.end(cell);
        Stored stored = line.stored(cell);
        if (from == to || (isDone && stored == Stored.UNSAID)) {
            return;
        }
        hasJson |= stored == Stored.JSON;
        if (settled != Kind.OTHER && stored == Stored.UNSAID && addPlain(line.characters, from, to)) {
            return;
        }
        String word = line.word(cell);
        if (word.isEmpty()) {
            isVerbatim = false;
        } else if (fitting.isEmpty()) {
            judge(word);
        } else if (Notation.isMissing(word)) {
            isVerbatim = false;
            firstMissing = missing++ == 0 ? new Example(origin, line.number, word) : firstMissing;
        } else {
            isVerbatim &= word.length() == to - from;
            add(new Example(origin, line.number, word), stored);
        }
    }

    /** Otherwise neither has seen a cell that rules out all the notations which the other has left. */
    boolean canAbsorb(ColumnSurvey later) {
        return fitting.containsAll(later.fitting) || later.fitting.containsAll(fitting);
    }

    /** Takes in the survey of some later rows of a CSV file, whose lines were counted from after {@code linesBefore}. */
    void absorb(ColumnSurvey later, long linesBefore) {
        fitting.retainAll(later.fitting);
        kinds.addAll(later.kinds);
        units.addAll(later.units);
        later.differences.forEach((pair, cell) -> differences.putIfAbsent(pair, cell.after(linesBefore)));
        decimalsAfterPoint = Math.max(decimalsAfterPoint, later.decimalsAfterPoint);
        decimalsAfterComma = Math.max(decimalsAfterComma, later.decimalsAfterComma);
        wholeDigits = Math.max(wholeDigits, later.wholeDigits);
        values += later.values;
        missing += later.missing;
        judged += later.judged;
        judgedLikeValues += later.judgedLikeValues;
        firstMissing = first(firstMissing, later.firstMissing, linesBefore);
        firstShortYear = first(firstShortYear, later.firstShortYear, linesBefore);
        stray = first(stray, later.stray, linesBefore);
        isVerbatim &= later.isVerbatim;
        hasOnlyPlainNumbers &= later.hasOnlyPlainNumbers;
        hasPlus |= later.hasPlus;
        hasMinus |= later.hasMinus;
        isAllStoredText &= later.isAllStoredText;
        if (later.codeLength != 0) {
            codeLength = codeLength == 0 || codeLength == later.codeLength ? later.codeLength : -1;
        }
        settled = Kind.OTHER;
    }

    private static @Nullable Example first(@Nullable Example own, @Nullable Example later, long linesBefore) {
        return own != null || later == null ? own : later.after(linesBefore);
    }

    /** The most decimals of its numbers. */
    int scale(Notation notation) {
        return notation == Notation.DECIMAL_POINT ? decimalsAfterPoint : decimalsAfterComma;
    }

    /** Whether its numbers have no sign of a currency, and no mark but a point. */
    boolean isPlain() {
        return hasOnlyPlainNumbers;
    }

    boolean isEmpty() {
        return values == 0 && missing == 0 && !isDone && codeLength == 0;
    }

    /** A stored value is plain, whatever the notation of the cells around it. */
    @Nullable
    Value read(String word, Stored stored, Notation notation) {
        if (stored != Stored.VALUE) {
            return stored == Stored.JSON ? null : notation.read(word, pattern);
        }
        if (!Notation.NUMBERS.contains(notation)) {
            return notation == Notation.PATTERN && Notation.YEAR_FIRST.read(word, null) != null
                    ? Notation.YEAR_FIRST.read(word, null)
                    : notation.read(word, pattern);
        }
        boolean isFloat = (word.indexOf('e') > 0 || word.indexOf('E') > 0) && word.matches("[-\\d.]+[eE][-+]?\\d+");
        if (isFloat) {
            return Double.isFinite(Double.parseDouble(word)) ? new Value(Kind.FLOAT, word) : null;
        }
        return Notation.DECIMAL_POINT.read(word, null);
    }

    private boolean addPlain(char[] text, int from, int to) {
        Kind kind = PlainValues.kind(text, from, to);
        if (kind != settled && !(kind == Kind.WHOLE && settled == Kind.FRACTION)) {
            return false;
        }
        if (kind == Kind.WHOLE || kind == Kind.FRACTION) {
            int start = text[from] == '-' ? from + 1 : from;
            int point = kind == Kind.WHOLE ? to : PlainValues.endOfDigits(text, start, to);
            // Only three decimals after at most three digits could be thousands.
            boolean mayBeThousands = to - point == 4 && point - start <= 3 && text[start] != '0';
            if (kind == Kind.FRACTION
                    && (!fitting.contains(Notation.DECIMAL_POINT)
                            || (!mayBeThousands && fitting.contains(Notation.DECIMAL_COMMA)))) {
                return false;
            }
            hasMinus |= start > from;
            wholeDigits = Math.max(wholeDigits, point - start);
            decimalsAfterPoint = Math.max(decimalsAfterPoint, to - point - 1);
            codeLength = codeLength == point - from && point == to && start == from ? codeLength : -1;
        }
        values++;
        return true;
    }

    private void add(Example cell, Stored stored) {
        Value first = null;
        boolean differs = false;
        for (Iterator<Notation> each = fitting.iterator(); each.hasNext(); ) {
            Notation notation = each.next();
            Value value = read(cell.text, stored, notation);
            if (value == null) {
                each.remove();
                continue;
            }
            note(notation, value, cell);
            differs |= first != null && !first.text().equals(value.text());
            first = first == null ? value : first;
        }
        if (first == null) {
            stray = cell;
            settled = Kind.OTHER;
            judge(cell.text);
            return;
        }
        values++;
        noteCode(cell.text);
        hasPlus |= cell.text.startsWith("+");
        hasStoredValue |= stored == Stored.VALUE;
        isAllStoredText &= stored == Stored.TEXT;
        if (differs) {
            noteDifferences(cell, stored);
        }
        hasOnlyPlainNumbers =
                hasOnlyPlainNumbers && PLAIN_NUMBER.matcher(cell.text).matches();
        if (isVerbatim) {
            // A plain number is another one if points divide thousands, and a date if the pattern has only digits.
            Kind kind = fitting.contains(Notation.PATTERN)
                    ? Kind.OTHER
                    : PlainValues.kind(cell.text.toCharArray(), 0, cell.text.length());
            isVerbatim = (kind != Kind.OTHER && (kind != Kind.FRACTION || fitting.contains(Notation.DECIMAL_POINT)))
                    || (!differs && first.text().equals(cell.text));
        }
        settle(first, cell, stored);
    }

    private void noteDifferences(Example cell, Stored stored) {
        for (Notation one : fitting) {
            for (Notation other : fitting) {
                if (one.compareTo(other) < 0
                        && !differences.containsKey(Set.of(one, other))
                        && !Objects.equals(read(cell.text, stored, one), read(cell.text, stored, other))) {
                    differences.put(Set.of(one, other), cell);
                }
            }
        }
    }

    /** Once a plain value has been through every notation, others of its kind need not go. */
    private void settle(Value value, Example cell, Stored stored) {
        boolean isPlain = stored == Stored.UNSAID
                && !fitting.contains(Notation.PATTERN)
                && value.unit().isEmpty()
                && !cell.text.equals("0")
                && (!fitting.contains(Notation.DECIMAL_COMMA)
                        || fitting.contains(Notation.DECIMAL_POINT)
                        || value.kind() == Kind.WHOLE)
                && !(value.kind() == Kind.WHOLE && settled == Kind.FRACTION)
                && cell.text.charAt(0) == value.text().charAt(0)
                && PlainValues.kind(cell.text.toCharArray(), 0, cell.text.length()) == value.kind();
        settled = isPlain ? value.kind() : settled;
    }

    private void note(Notation notation, Value value, Example cell) {
        kinds.add(value.kind());
        firstShortYear = firstShortYear == null && value.hasShortYear() ? cell : firstShortYear;
        if (value.kind() == Kind.WHOLE || value.kind() == Kind.FRACTION) {
            String text = value.text();
            int sign = text.startsWith("-") ? 1 : 0;
            int point = value.kind() == Kind.WHOLE ? text.length() : text.indexOf('.');
            hasMinus |= sign == 1;
            wholeDigits = Math.max(wholeDigits, point - sign);
            if (notation == Notation.DECIMAL_POINT) {
                decimalsAfterPoint = Math.max(decimalsAfterPoint, text.length() - point - 1);
            } else {
                decimalsAfterComma = Math.max(decimalsAfterComma, text.length() - point - 1);
            }
            if (!text.equals("0")) {
                units.add(value.unit());
            }
        }
    }

    private void judge(String word) {
        noteCode(word);
        if (judged < MOST_JUDGED && !Notation.isMissing(word)) {
            judged++;
            judgedLikeValues += Notation.looksLikeValue(word) ? 1 : 0;
        }
        isDone = judged >= MOST_JUDGED;
    }

    private void noteCode(String word) {
        boolean isCode =
                (codeLength == 0 || codeLength == word.length()) && word.chars().allMatch(Character::isDigit);
        codeLength = isCode ? word.length() : -1;
    }
}
