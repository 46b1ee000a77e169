package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Measures how far the equalities beside a range condition narrow a hash join. MySQL knows nothing of a column that has no
 * index, and neither does PostgreSQL of an expression or of a table that was never analysed.
 */
final class KeySelectivity {
    private static final int SAMPLE_ROWS = 4_000;
    private static final int FEW_ROWS_PER_KEY = 10;

    private KeySelectivity() {}

    /** The share of all pairs that have equal keys, as judged from a sample of the repeated side. */
    static double of(RangeSite site, SiteInput repeated, BucketSyntax syntax, Context context)
            throws SQLException, Declined {
        List<EqualKey> equalKeys = EqualKey.findAll(
                site.scope().block().conditions(), site.repeated().relations(), site.scope());
        List<Sql> keys = keys(site, equalKeys, context);
        if (keys.isEmpty()) {
            return 1;
        }
        Sql rows = underWindow(site, equalKeys, context).orElse(repeated.select(named(keys)));
        // The first rows cost next to nothing to read. But if the table is stored by key, they make the keys look few.
        double share = shareOfEqualPairs(Sql.format("%s LIMIT " + SAMPLE_ROWS, rows), keys.size(), repeated, context);
        int stride = (int) (repeated.rows() / SAMPLE_ROWS);
        return share * repeated.rows() < FEW_ROWS_PER_KEY || stride <= 1
                ? share
                : shareOfEqualPairs(
                        Sql.format("%s LIMIT " + 4 * SAMPLE_ROWS, syntax.sample(rows, stride)),
                        keys.size(),
                        repeated,
                        context);
    }

    /** Even the first rows of a window take a sort of them all. So keys that a subquery only passes on are read from its table. */
    private static Optional<Sql> underWindow(RangeSite site, List<EqualKey> equalKeys, Context context)
            throws SQLException, Declined {
        if (!(site.repeatedRelation() instanceof From.Subquery subquery
                && subquery.renames().isEmpty()
                && subquery.query() instanceof Block inner
                && inner.from() instanceof From.Table table
                && inner.mayHaveWindow()
                && !inner.isGrouped()
                && site.scope().block().from().joins().stream()
                        .allMatch(join -> join.using().isEmpty()))) {
            return Optional.empty();
        }
        Splice splice = context.query().splice();
        Set<Sql> keys = new LinkedHashSet<>();
        for (EqualKey key : equalKeys) {
            Name column = key.own().operands().get(0).columnName();
            Optional<Term> value = inner.items().stream()
                    .filter(item -> column != null
                            && item.alias() != null
                            && context.dialect().areSame(item.alias(), column.last()))
                    .map(SelectItem::value)
                    .filter(term -> context.query().traits(term).isRowByRow())
                    .findFirst();
            if (value.isEmpty()) {
                return Optional.empty();
            }
            keys.add(splice.render(value.get().span()));
        }
        return Optional.of(Sql.format("SELECT %s FROM %s", named(List.copyOf(keys)), splice.render(table.span())));
    }

    private static Sql named(List<Sql> keys) {
        return Sql.join(
                ", ",
                IntStream.range(0, keys.size())
                        .mapToObj(i -> Sql.format("%s AS braid_key_" + i, keys.get(i)))
                        .toList());
    }

    private static double shareOfEqualPairs(Sql sample, int keys, SiteInput repeated, Context context)
            throws SQLException, Declined {
        String names = IntStream.range(0, keys).mapToObj(i -> "braid_key_" + i).collect(Collectors.joining(", "));
        Sql query = Sql.format(
                "SELECT SUM(n * (n - 1)), SUM(n) FROM (SELECT COUNT(*) AS n FROM (%s) braid_sample GROUP BY " + names
                        + ") braid_keys",
                sample);
        List<@Nullable String> sums =
                context.metadata().rows(repeated.standalone(query)).get(0);
        double equalPairs = Double.parseDouble(Objects.requireNonNullElse(sums.get(0), "0"));
        double rows = Double.parseDouble(Objects.requireNonNullElse(sums.get(1), "0"));
        return (equalPairs + 1) / Math.max(1, rows * rows);
    }

    /** The repeated side of each equality between the two sides. */
    private static List<Sql> keys(RangeSite site, List<EqualKey> equalKeys, Context context)
            throws SQLException, Declined {
        Set<Sql> keys = new LinkedHashSet<>();
        equalKeys.forEach(key -> keys.add(key.own().render(context.query().splice())));
        for (From.Join join : site.scope().block().from().joins()) {
            for (Identifier name :
                    join.relations().contains(site.repeatedRelation()) ? join.using() : List.<Identifier>of()) {
                if (!site.scope().columnsNamed(name, site.repeatedRelation()).isEmpty()) {
                    keys.add(Sql.of(site.repeatedRelation().exposedName() + "." + name));
                }
            }
        }
        return List.copyOf(keys);
    }
}
