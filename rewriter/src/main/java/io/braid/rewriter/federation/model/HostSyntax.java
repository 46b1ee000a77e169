package io.braid.rewriter.federation.model;

import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.SelectItem;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The few things that Braid writes into a statement that a {@link Host} finishes. */
public interface HostSyntax {

    /** The label that the server gives a select item which has no alias; null if no edit inside it would change that. */
    @Nullable
    String label(SelectItem item);

    /** Whether a query may select nothing. */
    default boolean allowsNoColumns() {
        return false;
    }

    /** The columns that a stored table has, or may have, without declaring them. */
    Set<String> systemColumns();

    Sql asText(Sql value);

    /** A condition that a value's {@linkplain #asText text} is one of these, byte for byte. */
    Sql hasTextAmong(Sql value, List<String> texts);

    /** What goes before and after the text {@code value} to give its place among an enum's labels, or the bits of a set's members. */
    List<String> position(String value, List<String> labels, boolean areMembers);

    /** A {@link #position} in the type in which the server computes with an enum. */
    default List<String> asNumber(List<String> position) {
        return position;
    }

    /** How a function reads one of its arguments, on a server that converts any value to what is wanted. */
    default Reading argument(String function, int index) {
        return Reading.UNKNOWN;
    }

    /** Whether a function gives a text or a number. */
    default Reading result(String function) {
        return Reading.UNKNOWN;
    }

    /** What goes around a place to give its label; none where an enum compares as text and only sorts by place. */
    Optional<List<String>> labelAt(List<String> labels);

    /** The sum of partial counts, with the type of a count. */
    String count(String partial);

    /** The sum of partial sums, with the type of the sum that they are parts of. */
    String sum(String partial, Type type);

    /** {@code percentile_cont} or {@code percentile_disc} of values that each count so many times; empty if the server has no such aggregate. */
    default Optional<BinaryOperator<String>> percentile(String function, String fraction) {
        return Optional.empty();
    }

    /** What goes after a relation to give each of its rows as often as a column says; empty if the server has no quick way. */
    default Optional<UnaryOperator<String>> repeating() {
        return Optional.empty();
    }

    /** What stands for the zero date in a {@link Host.Lack#ZERO_DATE} column. */
    default String zeroDate() {
        return "0000-00-00";
    }

    /** Whether an index on exact numbers can miss some that equal a double. */
    default boolean looksUpLoosely() {
        return false;
    }
}
