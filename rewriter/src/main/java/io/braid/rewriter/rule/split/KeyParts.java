package io.braid.rewriter.rule.split;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.Selection;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.Bound;
import io.braid.rewriter.sql.hint.Hint;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.syntax.From;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a table at cut points of one column. The cuts never filter: the first part is open below and takes the NULLs
 * (and MySQL's zero dates, which are both), and the last is open above.
 *
 * <pre>
 * (id &lt; 10 OR id IS NULL)      id >= 10 AND id &lt; 20      id >= 20
 * </pre>
 */
final class KeyParts {
    private KeyParts() {}

    static Parts of(From.Table table, PartSource source, Hints hints, int count, Selection selection, Context context)
            throws SQLException, Declined {
        PartitionColumn key = PartitionColumn.choose(table, hints, context);
        context.metadata().requireComparable(key.column().cuts().type());
        KeyScale scale = scale(key, selection, context);
        Optional<Bound> lower = hints.bound(Hint.LOWER_BOUND);
        Optional<Bound> upper = hints.bound(Hint.UPPER_BOUND);
        Histogram histogram;
        if (lower.isPresent() && upper.isPresent()) {
            histogram = Histogram.even(lower.get().value(), upper.get().value());
        } else {
            List<BigDecimal> extremes = extremes(key, scale, selection, context);
            histogram = Histogram.even(
                    lower.map(Bound::value).orElse(extremes.get(0)),
                    upper.map(Bound::value).orElse(extremes.get(1)));
            boolean indexed = key.column()
                    .name()
                    .equals(context.tables().get(table.name()).keyColumn());
            if (lower.isEmpty() && upper.isEmpty() && indexed) {
                histogram = refined(histogram, key, scale, selection, context);
            }
        }
        List<String> cuts = histogram.quantiles(count).stream()
                .map(scale::round)
                .distinct()
                .map(scale::literal)
                .toList();
        Sql column = key.reference();
        return new Parts(key.column().name(), cuts.size() + 1, index -> {
            List<Sql> conjuncts = new ArrayList<>();
            if (index > 0) {
                conjuncts.add(Sql.format("%s >= %s", column, Sql.of(cuts.get(index - 1))));
            }
            if (index < cuts.size()) {
                Sql below = Sql.format("%s < %s", column, Sql.of(cuts.get(index)));
                conjuncts.add(index == 0 ? Sql.format("(%s OR %s IS NULL)", below, column) : below);
            }
            conjuncts.addAll(source.conjuncts());
            return selection.part(source.from(), conjuncts);
        });
    }

    /** An unknown source is shown a cut first, since a reader that it refused would fail the statement. */
    private static KeyScale scale(PartitionColumn key, Selection selection, Context context)
            throws SQLException, Declined {
        KeyScale usual = new KeyScale(key.column().cuts(), context.dialect(), false);
        if (context.dialect().isKnown()) {
            return usual;
        }
        try {
            return tried(usual, key, selection, context);
        } catch (Declined refused) {
            if (!usual.cuts().type().isTime()) {
                throw refused;
            }
            return tried(new KeyScale(usual.cuts(), context.dialect(), true), key, selection, context);
        }
    }

    private static KeyScale tried(KeyScale scale, PartitionColumn key, Selection selection, Context context)
            throws SQLException, Declined {
        context.describe(Sql.format(
                "SELECT %s FROM %s WHERE 1 = 0 AND %s < %s",
                key.reference(), selection.fromClause(), key.reference(), Sql.of(scale.literal(BigDecimal.ZERO))));
        return scale;
    }

    private static List<BigDecimal> extremes(PartitionColumn key, KeyScale scale, Selection selection, Context context)
            throws SQLException, Declined {
        Sql column = key.reference();
        Sql query = Sql.format(
                "SELECT %s, %s FROM %s%s",
                context.dialect()
                        .printed(Sql.format("MIN(%s)", column), scale.cuts().type()),
                context.dialect()
                        .printed(Sql.format("MAX(%s)", column), scale.cuts().type()),
                selection.fromClause(),
                scale.ordinaryValuesOnly(column));
        List<@Nullable String> texts = context.metadata().rows(query).get(0);
        Declined.unless(texts.get(0) != null, key.column().name() + " has no values to take bounds from");
        List<BigDecimal> extremes = texts.stream()
                .flatMap(text -> text == null ? Stream.empty() : Bound.parse(text).stream())
                .map(Bound::value)
                .toList();
        Declined.unless(
                extremes.size() == 2,
                "the source prints " + key.column().name()
                        + " in a form that Braid cannot read (give lowerBound and upperBound)");
        return extremes;
    }

    /** Asks the index where the rows are, so that a skewed or sparse key still gives even parts. */
    private static Histogram refined(
            Histogram even, PartitionColumn key, KeyScale scale, Selection selection, Context context)
            throws SQLException {
        Sql column = key.reference();
        try {
            return even.refine(
                    scale::round,
                    buckets -> context.metadata()
                            .estimateRows(buckets.stream()
                                    .map(bucket -> Sql.format(
                                            "SELECT 1 FROM %s WHERE %s >= %s AND %s < %s",
                                            selection.fromClause(),
                                            column,
                                            Sql.of(scale.literal(bucket.low())),
                                            column,
                                            Sql.of(scale.literal(bucket.high()))))
                                    .toList()));
        } catch (Declined noEstimates) {
            return even;
        }
    }
}
