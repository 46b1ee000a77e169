package io.braid.rewriter.federation.model;

import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The few things that Braid writes into a statement that a {@link Host} finishes. */
public interface HostSyntax {
    /** Whether a table's alias starts at this token. */
    boolean startsAlias(Span text, int index);

    /** The label that the server gives a select item which has no alias; null if no edit inside it would change that. */
    @Nullable
    String label(Span item);

    Sql asText(Sql value);

    /** A condition that a value's {@linkplain #asText text} is one of these, byte for byte. */
    Sql hasTextAmong(Sql value, List<String> texts);

    /** What goes before and after a text to give its place among an enum's labels. */
    List<String> position(List<String> labels);

    /** What goes around a place to give its label; none where an enum compares as text and only sorts by place. */
    Optional<List<String>> labelAt(List<String> labels);

    /** The sum of partial counts, with the type of a count. */
    String count(String partial);

    /** The sum of partial sums, with the type of the sum that they are parts of. */
    String sum(String partial, Type type);

    /** What stands for the zero date in a {@link Host.Lack#ZERO_DATE} column. */
    default String zeroDate() {
        return "0000-00-00";
    }

    /** Whether an index on exact numbers can miss some that equal a double. */
    default boolean looksUpLoosely() {
        return false;
    }
}
