package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Restates a row that lies between two rows with the same first value as a key and a range.
 *
 * <pre>
 * (v.chromosome, v.place) BETWEEN (g.chromosome, g.first) AND (g.chromosome, g.last)
 *
 * v.chromosome = g.chromosome AND g.first &lt;= v.place AND v.place &lt;= g.last
 * </pre>
 */
final class RowBetween {
    private RowBetween() {}

    private record Bound(Term conjunct, RowOrder order) {}

    static void restate(Block block, Splice splice, Context context) throws SQLException, Declined {
        List<List<Term>> clauses = Stream.concat(
                        Stream.of(block.conjuncts()),
                        block.from().joins().stream().map(From.Join::conjuncts))
                .toList();
        for (List<Term> conjuncts : clauses) {
            List<Bound> bounds = conjuncts.stream()
                    .flatMap(conjunct -> RowOrder.of(conjunct).stream().map(order -> new Bound(conjunct, order)))
                    .filter(bound -> bound.order.lesser().size() > 1)
                    .toList();
            if (bounds.size() == 2 && bounds.get(0).order.opposes(bounds.get(1).order)) {
                RepeatableParts.require(block, context);
                RowOrder first = bounds.get(0).order;
                Expression restated = Expression.format(
                        "(($1) = ($2) AND $3 AND $4)",
                        Expression.of(first.lesser().get(0)),
                        Expression.of(first.greater().get(0)),
                        first.rest(),
                        bounds.get(1).order.rest());
                splice.replace(bounds.get(1).conjunct.span(), Sql.of("1 = 1"));
                splice.replace(
                        bounds.get(0).conjunct.span(),
                        restated.render(context.query().splice()));
            }
        }
    }
}
