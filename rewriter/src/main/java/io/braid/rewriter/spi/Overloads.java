package io.braid.rewriter.spi;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Mentions;
import io.braid.rewriter.sql.syntax.Name;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Some of the forms that users and extensions have added to SQL's own operators, functions and casts.
 *
 * @param casts whether there is such a cast that must be written out
 * @param implicitCasts whether there is one that the server applies unasked
 */
public record Overloads(Set<String> operators, Set<String> functions, boolean casts, boolean implicitCasts) {
    public static final Overloads NONE = new Overloads(Set.of(), Set.of(), false, false);

    // BETWEEN, IN, CASE, LIKE and SIMILAR TO call these without naming them.
    private static final Set<String> IMPLIED_OPERATORS =
            Set.of("=", "<>", "<", "<=", ">", ">=", "~~", "!~~", "~~*", "!~~*", "~", "!~");

    /** Names one that the text may use. Its operands' types are not known, so the name is enough. */
    public Optional<String> firstIn(Span text) {
        if (equals(NONE)) {
            return Optional.empty();
        }
        Mentions mentions = new Mentions(text);
        String symbols = mentions.symbols();
        for (String operator : new TreeSet<>(operators)) {
            if (IMPLIED_OPERATORS.contains(operator) || symbols.contains(operator)) {
                return Optional.of("the operator " + operator);
            }
        }
        for (Name call : mentions.calls()) {
            if (functions.contains(call.last().text().toLowerCase(Locale.ROOT))) {
                return Optional.of("the function " + call.last());
            }
        }
        boolean casting = implicitCasts || (casts && (symbols.contains("::") || mentions.hasAny(Set.of("cast"))));
        return casting ? Optional.of("a cast") : Optional.empty();
    }

    /** For readers, which cannot be given every setting that such a form may read. */
    public void requireNoneIn(Span text) throws Declined {
        Optional<String> used = firstIn(text);
        if (used.isPresent()) {
            throw new Declined(
                    used.get() + " has an added form that is not known to give the same value in each reader");
        }
    }
}
