package io.braid.rewriter.federation.pushdown;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Operator;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a source can test of a condition, on the rows that it reads.
 *
 * <pre>
 * (c.tier = 1 AND o.total > 50) OR (c.tier = 2 AND f(c.name))      c's source is sent     c.tier = 1 OR c.tier = 2
 * </pre>
 *
 * @param isExact whether it is the whole condition, so that nobody need test that again. Any other keeps at least its rows
 */
public record SourceFilter(Restriction restriction, Expr expression, boolean isExact) {
    /** Reads the conditions of one kind of tree, for one read of a source. */
    public interface Conditions<C> {
        /** Empty unless it is such a junction. */
        List<C> operands(C condition, Operator junction);

        /** The condition as the source can test it, if it reads nothing else. */
        Optional<Expr> exact(C condition) throws SQLException;

        /** One that keeps at least the rows of a condition that is no junction, and that the restriction {@linkplain Restriction#allows allows}. */
        Optional<Expr> loosened(C condition) throws SQLException;
    }

    /** {@code condition} is the restriction's test, in the tree's own form. */
    public static <C> Optional<SourceFilter> of(Restriction restriction, C condition, Conditions<C> tree)
            throws SQLException {
        Optional<Expr> exact = restriction.isOptional() ? Optional.empty() : tree.exact(condition);
        return (exact.isPresent() ? exact : implied(restriction, condition, tree))
                .map(expression -> new SourceFilter(restriction, expression, exact.isPresent()));
    }

    /** The conditions of a query that has these filters. */
    public static List<Expr> where(List<SourceFilter> filters) {
        return filters.stream().map(SourceFilter::expression).distinct().toList();
    }

    /** Any part of an {@code AND} will do, but each branch of an {@code OR} must give something. */
    private static <C> Optional<Expr> implied(Restriction restriction, C condition, Conditions<C> tree)
            throws SQLException {
        Operator junction = tree.operands(condition, Operator.OR).isEmpty() ? Operator.AND : Operator.OR;
        List<C> operands = tree.operands(condition, junction);
        if (operands.isEmpty()) {
            return tree.loosened(condition);
        }
        List<Expr> parts = new ArrayList<>();
        for (C operand : operands) {
            of(restriction, operand, tree).ifPresent(part -> parts.add(part.expression));
        }
        return parts.size() < (junction == Operator.OR ? operands.size() : 1)
                ? Optional.empty()
                : Optional.of(Expr.junction(junction, parts));
    }
}
