package io.braid.rewriter.rule.range;

import io.braid.rewriter.Declined;
import io.braid.rewriter.dialect.BucketSyntax;
import io.braid.rewriter.lex.Span;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.syntax.Comparison;
import io.braid.rewriter.syntax.From;
import io.braid.rewriter.syntax.Predicate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Measures how far the equalities beside a range condition narrow a hash join. MySQL knows nothing of a column that has no
 * index, and takes one pair in ten to have equal keys.
 */
final class KeySelectivity {
    private static final int SAMPLE_ROWS = 4_000;

    private KeySelectivity() {}

    /** The share of all pairs that have equal keys, as judged from a sample of the repeated side. */
    static double of(RangeSite site, SiteInput repeated, BucketSyntax syntax, Context context)
            throws SQLException, Declined {
        List<Sql> keys = keys(site, context);
        if (keys.isEmpty()) {
            return 1;
        }
        int stride = (int) Math.max(1, repeated.rows() / SAMPLE_ROWS);
        Sql query = Sql.format(
                "SELECT SUM(braid_rows * (braid_rows - 1)), SUM(braid_rows) FROM (SELECT COUNT(*) AS braid_rows FROM %s%s AND %s GROUP BY %s) braid_keys",
                repeated.from(),
                repeated.where(),
                syntax.sampled(repeated.low(), repeated.high(), stride),
                Sql.join(", ", keys));
        List<@Nullable String> sums =
                context.facts().rows(repeated.standalone(query)).get(0);
        double equalPairs = Double.parseDouble(Objects.requireNonNullElse(sums.get(0), "0"));
        double rows = Double.parseDouble(Objects.requireNonNullElse(sums.get(1), "0"));
        return (equalPairs + 1) / Math.max(1, rows * rows);
    }

    /** The repeated side of each equality between the two sides. */
    private static List<Sql> keys(RangeSite site, Context context) throws SQLException, Declined {
        List<Predicate> conjuncts = new ArrayList<>(site.conjuncts());
        conjuncts.addAll(site.scope().block().conjuncts());
        Set<Sql> keys = new LinkedHashSet<>();
        for (Predicate conjunct : conjuncts) {
            for (Comparison test :
                    conjunct.span().mentions("select") ? List.<Comparison>of() : Comparison.of(conjunct)) {
                if (test.operator() == Comparison.Operator.EQUAL) {
                    if (joins(test.left(), test.right(), site)) {
                        keys.add(context.query().splice().render(test.left()));
                    } else if (joins(test.right(), test.left(), site)) {
                        keys.add(context.query().splice().render(test.right()));
                    }
                }
            }
        }
        return List.copyOf(keys);
    }

    private static boolean joins(Span key, Span other, RangeSite site) throws SQLException, Declined {
        Set<From.Relation> others = site.scope().relationsOf(other);
        return site.scope().relationsOf(key).equals(site.repeated().relations())
                && !others.isEmpty()
                && !others.contains(site.repeatedRelation());
    }
}
