package io.braid.rewriter.query.ilike;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Name;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Tells from the tokens alone whether an {@code ILIKE} in a subquery could read a row of a query around it. */
final class Correlation {
    private static final Set<String> BEFORE_TABLE = Set.of("from", "join", "as");

    private Correlation() {}

    static boolean mayReadOuterRow(Ilike ilike) {
        Span level = ilike.span().tokens().all();
        Span innermost = level;
        boolean inExpression = false;
        for (int i = 0; i < level.size(); ) {
            Span group = level.slice(i, level.skip(i));
            if (group.size() > ilike.span().size() && group.contains(ilike.span())) {
                boolean isQuery = group.is(1, "select") || group.is(1, "with");
                inExpression |= isQuery && !level.isAny(i - 1, BEFORE_TABLE);
                level = group.slice(1, group.size() - 1);
                innermost = isQuery ? level : innermost;
                i = 0;
            } else {
                i = level.skip(i);
            }
        }
        Span subquery = innermost;
        return inExpression
                && !Stream.of(ilike.subject(), ilike.pattern(), ilike.escape())
                        .filter(Objects::nonNull)
                        .allMatch(operand -> isLocal(operand, subquery));
    }

    /** A constant, or a column that is qualified with the subquery's own first table. */
    private static boolean isLocal(Span operand, Span subquery) {
        if (operand.size() == 1) {
            return operand.is(0, TokenKind.STRING) || operand.is(0, TokenKind.PARAMETER);
        }
        int from = subquery.find("from");
        if (operand.size() != 3
                || !operand.is(1, ".")
                || from < 0
                || !subquery.isName(from + 1)
                || subquery.find("union") >= 0) {
            return false;
        }
        int end = Name.end(subquery, from + 1);
        boolean unaliased = end == subquery.size() || subquery.is(end, "where");
        int exposed = unaliased ? end - 1 : subquery.is(end, "as") ? end + 1 : end;
        return subquery.isName(exposed) && subquery.text(exposed).equals(operand.text(0));
    }
}
