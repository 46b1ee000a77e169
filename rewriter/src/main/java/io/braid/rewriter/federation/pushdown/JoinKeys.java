package io.braid.rewriter.federation.pushdown;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one column find, in another, at least the rows that an equality of the two would.
 *
 * @param holder the table's column that has the keys, if they are stored
 */
public record JoinKeys(Type type, Catalog.@Nullable StoredColumn holder, Expr.Ref target) implements Keys {
    /** More keys than this are not sent as one list. */
    public static final int MAX_KEYS = 50_000;

    // They are all held in the heap.
    private static final int MOST_IN_BATCHES = 250_000;
    // Looking a key up takes as long as reading so many rows.
    private static final int ROWS_PER_LOOKUP = 8;

    // They must fit the smallest packet that servers are set to take.
    private static final int MAX_CHARACTERS = 400_000;
    private static final Pattern PRINTABLE_ASCII = Pattern.compile("[ -~]*");
    private static final Pattern UUID_DIGITS =
            Pattern.compile("(\\p{XDigit}{8})(\\p{XDigit}{4})(\\p{XDigit}{4})(\\p{XDigit}{4})(\\p{XDigit}{12})");

    /** {@code asTexts} if the equality is of their texts, because one or both are cast. */
    static boolean suit(Type source, Type target, boolean asTexts) {
        boolean isWord = source.isCollated() || source.is(Kind.UUID);
        if (target.isCollated()) {
            // Beside a char, the trailing spaces of a varchar do not count.
            return (isWord || (asTexts && source.isInteger())) && !(source.is(Kind.CHAR) && target.is(Kind.VARCHAR));
        }
        if (asTexts) {
            return isWord && (target.is(Kind.UUID) || target.isInteger());
        }
        return (source.isExact() && target.isExact())
                || (isWord && target.is(Kind.UUID))
                || (source.kind() == target.kind() && (source.is(Kind.DATE) || source.is(Kind.TIMESTAMP)));
    }

    @Override
    public int most(double targetRows) {
        return hasCanonicalValues()
                ? (int) Math.max(MAX_KEYS, Math.min(MOST_IN_BATCHES, targetRows / ROWS_PER_LOOKUP))
                : MAX_KEYS;
    }

    /** The keys in order, of which no two equal the same value of the target; none if that is not sure. */
    List<Expr.Constant> sorted(List<String> keys) {
        if (!hasCanonicalValues()) {
            return List.of();
        }
        try {
            Stream<Object> values = keys.stream().map(key -> requireNonNull(value(key)));
            return (type.isExact()
                            ? values.map(number -> ((BigDecimal) number).stripTrailingZeros())
                                    .sorted()
                                    .distinct()
                                    .map(number -> number.setScale(Math.max(0, number.scale())))
                            : values.sorted().distinct())
                    .map(value -> new Expr.Constant(type, value))
                    .toList();
        } catch (NumberFormatException notANumber) {
            return List.of();
        }
    }

    private boolean hasCanonicalValues() {
        return (type.isExact() && target.type().isExact())
                || (type.is(Kind.UUID) && target.type().is(Kind.UUID));
    }

    /** The condition for the target; none if the keys are too many, or one of them cannot be written. */
    public Optional<Expr> filter(List<String> keys, Meaning meaning) {
        if (keys.size() > MAX_KEYS || keys.stream().mapToLong(String::length).sum() > MAX_CHARACTERS) {
            return Optional.empty();
        }
        if (target.type().isCollated() && !keys.isEmpty()) {
            return meaning.isAmong(
                    target,
                    type.is(Kind.CHAR) ? keys.stream().map(Type::withoutPadding).toList() : keys,
                    holder);
        }
        // A collation may find other characters equal to a digit.
        if (type.isCollated() && !keys.stream().allMatch(PRINTABLE_ASCII.asMatchPredicate())) {
            return Optional.empty();
        }
        try {
            List<Expr.Constant> values = keys.stream()
                    .flatMap(key -> Stream.ofNullable(value(key.strip())))
                    .map(value -> new Expr.Constant(type.isExact() ? type : target.type(), value))
                    .toList();
            return Optional.of(values.isEmpty() ? new Expr.Constant(Type.BOOLEAN, false) : Expr.isIn(target, values));
        } catch (DateTimeException | NumberFormatException zeroDateOrNaN) {
            return Optional.empty();
        }
    }

    /** Null for a text that is no value of the target's type, and so equals none. */
    private @Nullable Object value(String key) {
        if (target.type().is(Kind.UUID)) {
            Matcher digits = UUID_DIGITS.matcher(key.replaceAll("[-{}]", "").toLowerCase(Locale.ROOT));
            return digits.matches() ? digits.replaceFirst("$1-$2-$3-$4-$5") : null;
        }
        if (target.type().isExact()) {
            return type.isExact() || key.matches("-?\\d+") ? new BigDecimal(key) : null;
        }
        return type.is(Kind.DATE) ? Times.date(key) : Times.timestamp(key);
    }
}
