package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a statement may use, by its tokens alone. It errs toward more. */
public final class Mentions {
    private static final Set<String> ORDERING =
            Set.of("order", "min", "max", "greatest", "least", "between", "<", "<=", ">", ">=");
    private static final Set<String> GROUPING =
            Set.of("group", "distinct", "partition", "union", "intersect", "except");

    private final Span statement;
    private final Set<String> names;

    public Mentions(Span statement) {
        this.statement = statement;
        this.names = IntStream.range(0, statement.size())
                .filter(statement::isName)
                .mapToObj(i -> Identifier.at(statement, i).value().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    public boolean hasName(String name) {
        return names.contains(name.toLowerCase(Locale.ROOT));
    }

    /** Each name with all its parts, but for one that qualifies a star. */
    public List<Name> dottedNames() {
        return IntStream.range(0, statement.size())
                .filter(i -> statement.isName(i) && !(statement.is(i - 1, ".") && statement.isName(i - 2)))
                .filter(i -> !statement.is(Name.end(statement, i), "."))
                .mapToObj(i -> new Name(statement.slice(i, Name.end(statement, i))))
                .toList();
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
        return hasAny(ORDERING);
    }

    /** Whether it may put equal values together. */
    public boolean mayGroup() {
        return hasAny(GROUPING);
    }

    private boolean hasAny(Set<String> tokens) {
        return IntStream.range(0, statement.size()).anyMatch(i -> statement.isAny(i, tokens));
    }
}
