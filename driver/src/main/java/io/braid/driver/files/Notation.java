package io.braid.driver.files;

import io.braid.driver.files.Value.Kind;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A way in which a column may write its values, in order of preference. */
enum Notation {
    /** The one of the option {@code dateFormat}. */
    PATTERN,
    /** An IPv4 address, which stays a text, though it could be a number with points between its thousands. */
    ADDRESS,
    DECIMAL_POINT,
    DECIMAL_COMMA,
    TRUTH,
    DAY_FIRST,
    MONTH_FIRST,
    YEAR_FIRST,
    TIME_OF_DAY;

    /** No longer cell is a value in any. */
    static final int LONGEST = 100;

    static final Set<Notation> NUMBERS = Set.of(DECIMAL_POINT, DECIMAL_COMMA);
    static final Set<Notation> DATES = Set.of(DAY_FIRST, MONTH_FIRST, YEAR_FIRST);

    private static final Pattern IPV4 = Pattern.compile("((25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)(\\.(?!$)|$)){4}");
    private static final Pattern PADDED_NUMBER = Pattern.compile("-?\\d+[.,]\\d+");
    private static final int LONGEST_MISSING = "#div/0!".length();
    private static final Set<String> MISSING = Set.of(
            "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#error!", "#nv",
            "#wert!", "n/a", "n.a.", "na", "nan", "null", "none", "\\n", "-", "--", "\u2013", "\u2014");

    /** {@code cell} has no spaces around it. */
    @Nullable
    Value read(String cell, @Nullable DatePattern pattern) {
        return cell.length() > LONGEST
                ? null
                : switch (this) {
                    case PATTERN -> pattern == null ? null : pattern.read(cell);
                    case ADDRESS -> IPV4.matcher(cell).matches() ? new Value(Kind.ADDRESS, cell) : null;
                    case DECIMAL_POINT -> Numerals.read(cell, '.');
                    case DECIMAL_COMMA -> Numerals.read(cell, ',');
                    case TRUTH ->
                        cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")
                                ? new Value(Kind.TRUTH, cell)
                                : null;
                    case DAY_FIRST -> Dates.read(cell, Dates.Order.DAY_FIRST);
                    case MONTH_FIRST -> Dates.read(cell, Dates.Order.MONTH_FIRST);
                    case YEAR_FIRST -> Dates.read(cell, Dates.Order.YEAR_FIRST);
                    case TIME_OF_DAY -> Dates.timeOfDay(cell);
                };
    }

    /** Whether a person would take a cell for a number, a date or a time. */
    static boolean looksLikeValue(String written) {
        if (written.length() > LONGEST || written.chars().noneMatch(Character::isDigit)) {
            return false;
        }
        String cell = Normalizer.normalize(written, Normalizer.Form.NFKC);
        return ADDRESS.read(cell, null) == null
                && (Stream.of(values()).anyMatch(notation -> notation.read(cell, null) != null)
                        || Dates.looksLikeOne(cell)
                        || PADDED_NUMBER.matcher(cell).matches());
    }

    /** Whether a cell says that there is no value, if it stands among numbers or dates. */
    static boolean isMissing(String cell) {
        return cell.length() <= LONGEST_MISSING
                && !Character.isDigit(cell.isEmpty() ? 0 : cell.charAt(cell.length() - 1))
                && MISSING.contains(cell.toLowerCase(Locale.ROOT));
    }
}
