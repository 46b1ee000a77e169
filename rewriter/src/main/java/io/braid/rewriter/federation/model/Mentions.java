package io.braid.rewriter.federation.model;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Identifier;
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
