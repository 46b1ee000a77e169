package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a text may use, by its tokens alone, for checks that must hold whether or not it parses. It errs toward more. */
public final class Mentions {
    private static final Set<String> ORDERING = Set.of("order", "min", "max", "greatest", "least");
    // Any other word before a string is the name of its type.
    private static final Set<String> BEFORE_STRING = Set.of("""
            all and between both by case default distinct else escape for from having ilike in leading like limit not offset on or placing
            select similar symmetric then to trailing when where zone""".split("\\s+"));
    private static final Set<String> GROUPING =
            Set.of("group", "distinct", "partition", "union", "intersect", "except");

    private final Span statement;
    private @Nullable Set<String> names;

    public Mentions(Span statement) {
        this.statement = statement;
    }

    public boolean hasName(String name) {
        if (names == null) {
            names = places(statement::isName)
                    .mapToObj(i -> Identifier.at(statement, i).value().toLowerCase(Locale.ROOT))
                    .collect(Collectors.toSet());
        }
        return names.contains(name.toLowerCase(Locale.ROOT));
    }

    /** Each name with all its parts, but for one that qualifies a star. */
    public List<Name> dottedNames() {
        return names(i -> !statement.is(Name.end(statement, i), "."));
    }

    /** The names before a parenthesis. Keywords are among them. */
    public List<Name> calls() {
        return names(i -> statement.is(Name.end(statement, i), "("));
    }

    /** The calls of one function, each with its arguments. */
    public List<Span> callsOf(String lowerCase) {
        return places(i -> statement.isSequence(i, lowerCase, "("))
                .mapToObj(i -> statement.slice(i, statement.skip(i + 1)))
                .toList();
    }

    /** The types of its casts and of its typed constants. */
    public List<Name> types() {
        return names(i -> statement.is(i - 1, "::")
                || followsAsOfCast(i)
                || (statement.is(Name.end(statement, i), TokenKind.STRING) && !statement.isAny(i, BEFORE_STRING)));
    }

    public List<Name> collations() {
        return names(i -> statement.is(i - 1, "collate"));
    }

    /** Its strings that follow a character set, as in {@code _latin1'a'}, each with that. */
    public List<Span> introducedStrings() {
        return places(i -> statement.is(i, TokenKind.WORD)
                        && statement.text(i).startsWith("_")
                        && statement.is(i + 1, TokenKind.STRING))
                .mapToObj(i -> statement.slice(i, i + 2))
                .toList();
    }

    public boolean hasString() {
        return places(i -> statement.is(i, TokenKind.STRING)).findAny().isPresent();
    }

    /** All its symbols, run together. */
    public String symbols() {
        return places(i -> statement.is(i, TokenKind.SYMBOL))
                .mapToObj(statement::text)
                .collect(Collectors.joining());
    }

    /** The first of these keywords or symbols that it has, as typed. */
    public Optional<String> firstOf(Set<String> lowerCase) {
        return places(i -> statement.isAny(i, lowerCase))
                .mapToObj(statement::text)
                .findFirst();
    }

    /** Whether it may read columns that it does not name. */
    public boolean mayReadAllColumns() {
        return hasAny(Set.of("*", "natural"));
    }

    /** Whether it has a parameter, or an operator that JDBC would take for one. */
    public boolean hasQuestionMark() {
        return IntStream.range(0, statement.size())
                .anyMatch(i -> statement.is(i, TokenKind.PARAMETER) || statement.is(i, "?") || statement.is(i, "??"));
    }

    public boolean mayOrder() {
        return hasAny(ORDERING) || TokenHeuristics.hasInequality(statement);
    }

    /** Whether it may put equal values together. */
    public boolean mayGroup() {
        return hasAny(GROUPING);
    }

    public boolean hasAny(Set<String> lowerCase) {
        return firstOf(lowerCase).isPresent();
    }

    private List<Name> names(IntPredicate isWanted) {
        return places(i -> statement.isName(i)
                        && !(statement.is(i - 1, ".") && statement.isName(i - 2))
                        && isWanted.test(i))
                .mapToObj(i -> new Name(statement.slice(i, Name.end(statement, i))))
                .toList();
    }

    private boolean followsAsOfCast(int index) {
        for (int i = index - 2; i >= 0 && statement.is(index - 1, "as"); i--) {
            if (statement.is(i, "(") && statement.skip(i) > index) {
                return statement.is(i - 1, "cast");
            }
        }
        return false;
    }

    private IntStream places(IntPredicate isWanted) {
        return IntStream.range(0, statement.size()).filter(isWanted);
    }
}
