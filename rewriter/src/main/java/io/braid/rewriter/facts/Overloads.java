package io.braid.rewriter.facts;

import io.braid.rewriter.Declined;
import io.braid.rewriter.lex.Span;
import io.braid.rewriter.lex.TokenKind;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The forms that users and extensions have added to SQL's own operators, functions and casts, and that readers may not run.
 * They are aggregates, or are not {@code IMMUTABLE} and so may read a setting that readers cannot be given.
 *
 * @param casts whether there is such a cast that must be written out
 * @param implicitCasts whether there is one that the server applies unasked
 */
public record Overloads(Set<String> operators, Set<String> functions, boolean casts, boolean implicitCasts) {
    public static final Overloads NONE = new Overloads(Set.of(), Set.of(), false, false);

    // BETWEEN, IN, CASE, LIKE and SIMILAR TO call these without naming them.
    private static final Set<String> IMPLIED_OPERATORS =
            Set.of("=", "<>", "<", "<=", ">", ">=", "~~", "!~~", "~~*", "!~~*", "~", "!~");

    /** Declines if the text may use one of them. Its operands' types are not known, so the name is enough. */
    public void requireNoneIn(Span text) throws Declined {
        if (equals(NONE)) {
            return;
        }
        String symbols = IntStream.range(0, text.size())
                .filter(i -> text.is(i, TokenKind.SYMBOL))
                .mapToObj(text::text)
                .collect(Collectors.joining());
        for (String operator : new TreeSet<>(operators)) {
            refuse(IMPLIED_OPERATORS.contains(operator) || symbols.contains(operator), "the operator " + operator);
        }
        for (int i = 0; i < text.size(); i++) {
            refuse(text.is(i + 1, "(") && functions.contains(text.lowerText(i)), "the function " + text.text(i));
        }
        refuse(implicitCasts || (casts && (symbols.contains("::") || text.mentions("cast"))), "a cast");
    }

    private static void refuse(boolean used, String what) throws Declined {
        Declined.unless(!used, what + " has an added form that is not known to give the same value in each reader");
    }
}
