package io.braid.rewriter.spi;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a source's comparisons, operators and functions imply about the order of two relations' values. */
public interface Phrasings {
    /** Operators and functions of its own that can put a value in a range, in lower case. */
    Set<String> rangeWords();

    /** Its functions that subtract. */
    Set<String> differenceWords();

    /** What {@code lesser <= greater} implies, on each scale that is known to be safe. */
    List<Implication> ordered(Expression lesser, Expression greater, Operands operands) throws SQLException, Declined;

    /** What a condition with one of the {@link #rangeWords} implies. */
    List<Implication> implied(Term condition, Operands operands) throws SQLException, Declined;

    /** What it implies that a text matches a {@code LIKE} pattern, or starts with the pattern's text. */
    List<Implication> startsWith(Expression text, Expression pattern, Operands operands) throws SQLException, Declined;

    /** The difference that an expression computes, if it is one. */
    Optional<Difference> difference(Term expression);

    /** What {@code lesser <= greater + constant} implies with the constant moved to one side; or with its negative. Nothing for another kind of term. */
    List<Implication> shifted(Expression lesser, Expression greater, Shift shift, Operands operands)
            throws SQLException, Declined;

    record Shift(Term constant, boolean isNegative, boolean movesLesser) {}

    /** The arguments of {@code greatest} and {@code least} in one comparison, in forms that compare with one another as they do there. */
    List<Expression> asCompared(List<Expression> arguments, Operands operands) throws SQLException, Declined;

    /** Declines unless rows that agree on {@code own} also agree on whether it equals {@code other}. Gives a hash of each that equal values share, if the source needs one to use the key. */
    Optional<Key> equalKey(Expression own, Expression other, Operands operands) throws SQLException, Declined;

    record Key(Expression own, Expression other) {}

    /** How a window can divide rows by an equality key, so that no partition has two values that the equality tells apart. */
    default Partition partition(Expression key, Operands operands) throws SQLException, Declined {
        return new Partition(key, true);
    }

    /** With {@code keepsEqualsTogether}, equal values are also sure to share a partition. */
    record Partition(Expression by, boolean keepsEqualsTogether) {}

    /** A form of a value that sorts as {@code max} and {@code min} compare it. */
    Expression asAggregated(Expression value, Operands operands) throws SQLException, Declined;

    /** A constant that fails with a data error on a value which a sort would not read to its end; nothing if there is no such value. */
    default Optional<Expression> sortCheck(Expression value, Operands operands) throws SQLException, Declined {
        return Optional.empty();
    }

    /** A constant that fails with a data error on a date which a copy could change, or which has no distance from others; nothing if there is no such date. */
    default Optional<Expression> dateCheck(Expression value, Operands operands) throws SQLException, Declined {
        return Optional.empty();
    }

    /** An image that is a double, with NULL in the place of NaN and of infinity. */
    default Expression ifFinite(Expression image) {
        return image;
    }

    /** A sum of sums or of counts, with the type that the sum or the count of their rows would have. */
    Sql asTotal(Sql sum, DescribedColumn total);

    /** An integer as 64 bits, of which the lowest 32 are those that the source's bitwise operators take. It declines for any other value. */
    Expression asBits(Expression integer, Operands operands) throws SQLException, Declined;

    /** One value less another, in some unit. */
    interface Difference {
        Expression minuend();

        Expression subtrahend();

        /** Declines if two values on one side of another can be equally far from it. It may give a constant that fails on those that could. */
        Optional<Expression> tieCheck(Expression value, Operands operands) throws SQLException, Declined;

        /** What it is compared with, as a double in its unit. */
        Expression amount(Expression limit, Operands operands) throws SQLException, Declined;

        /** What {@code lesser <= greater + amount} implies, with the amount moved to one side. Those are its two operands. */
        List<Implication> within(
                Expression lesser, Expression greater, Expression amount, boolean movesLesser, Operands operands)
                throws SQLException, Declined;
    }

    /** Questions about expressions of the statement. */
    interface Operands {
        DescribedColumn type(Expression expression) throws SQLException, Declined;

        /** The values of a list of aggregates, over no rows of the relations that it reads. */
        List<@Nullable String> overNoRows(Expression aggregates) throws SQLException, Declined;

        /** Whether both read relations, and none in common. */
        boolean areApart(Expression a, Expression b) throws SQLException, Declined;

        void requireComparable(KeyType type) throws SQLException, Declined;
    }

    static Declined unsorted(DescribedColumn column) {
        return new Declined(
                "Braid does not know that " + column.typeName() + " sorts as it compares",
                "cast it to a type of number, time or text");
    }

    static Declined roundedDistance() {
        return new Declined(
                "rows tie whose distances are only rounded alike", "sort by the distance alone, or by an exact one");
    }

    static Declined incomparable(DescribedColumn a, DescribedColumn b) {
        return new Declined(
                "Braid does not know the order in which " + a.typeName() + " compares with " + b.typeName(),
                "cast both to one type of number, time or text");
    }
}
