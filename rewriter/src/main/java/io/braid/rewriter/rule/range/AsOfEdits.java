package io.braid.rewriter.rule.range;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Naming;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link AsOfLookup} gets beyond its equality. A sort or an aggregate for each outer row costs many times the search. So where the
 * rows are copied anyway, the copy carries each row's predecessor, and the one row that passes while that fails is the answer.
 */
final class AsOfEdits {
    private final RangeSite site;
    private final RangeSite.Predecessor predecessor;
    private final Block block;
    private final Scope outer;
    private final String name;
    private final Splice base;
    private final BucketSyntax syntax;
    private final Context context;
    private final boolean decides;

    /** {@code canProbe} tells whether the rows can be fetched from their table, and so need no copy. */
    AsOfEdits(RangeSite site, String name, Splice base, BucketSyntax syntax, boolean canProbe, Context context)
            throws SQLException {
        this.site = site;
        this.predecessor = requireNonNull(site.predecessor());
        this.block = site.scope().block();
        this.outer = requireNonNull(site.scope().outer());
        this.name = name;
        this.base = base;
        this.syntax = syntax;
        this.context = context;
        this.decides = predecessor.decides()
                && (syntax.probes().isEmpty() || (!canProbe && (isLateral() ? !readsWholeRow() : points() != null)));
    }

    /** Whether the predecessor takes the place of the sort or the aggregate. */
    boolean decides() {
        return decides;
    }

    List<Sql> previous() {
        return decides
                ? predecessor.previous().stream()
                        .map(value -> value.render(base))
                        .toList()
                : List.of();
    }

    Sql narrow(Sql equality) {
        Splice before = base.copy();
        for (Term.Column column : site.conjunct().columns()) {
            for (int i = 0; i < predecessor.starts().size(); i++) {
                if (column.equals(predecessor.starts().get(i))
                        || column.isSameAs(predecessor.starts().get(i))) {
                    before.replace(
                            column.span(),
                            Sql.of(site.repeatedRelation().exposedName() + "."
                                    + BucketSyntax.Repeat.previousName(name, i)));
                }
            }
        }
        return decides
                ? Sql.format(
                        "(%s) IS NOT TRUE AND %s", before.render(site.conjunct().span()), equality)
                : equality;
    }

    /** The lookup, if it gives an exact number. */
    @Nullable
    Term exactSubquery() throws SQLException, Declined {
        Term value = AsOfLookup.extreme(block)
                .map(extreme -> extreme.arguments().get(0))
                .orElse(block.items().get(0).value());
        return !block.hasStar()
                        && !value.hasSubquery()
                        && LooseEqualities.isExact(site.scope().type(Expression.of(value)))
                ? site.scope().tree().asOperand(block)
                : null;
    }

    /** For after the equality has been added. Returns a table of the block around that the source must be made to index. */
    From.@Nullable Relation apply(Splice splice, Function<Scope, Stars> stars) throws SQLException, Declined {
        boolean isExtreme = AsOfLookup.extreme(block).isPresent();
        if (decides && isExtreme) {
            splice.replace(
                    block.items().get(0).value().span(),
                    base.render(predecessor.starts().get(0).span()));
        }
        if (syntax.probes().isEmpty()) {
            if (decides && isExtreme) {
                splice.wrap(block.span(), Sql.EMPTY, Sql.of(" LIMIT 1"));
            } else if (decides) {
                splice.replace(block.tail().span(), Sql.of("LIMIT 1"));
            }
            From.Relation partner = partner();
            return partner == null || isWorthCopying(partner) ? partner : null;
        }
        if (decides && !isExtreme) {
            splice.replace(block.tail().span(), Sql.EMPTY);
        }
        // As a hash key, a subquery would run twice for each row, and in one process.
        From.Relation points = !isLateral() && (decides || (isExtreme && partner() != null)) ? points() : null;
        if (points != null) {
            joinTo(points, splice);
            stars.apply(outer).expand();
        }
        return null;
    }

    /** It gives at most one row, so it can be joined to the points. A subquery stays in its place only to keep its label. */
    private void joinTo(From.Relation points, Splice splice) throws SQLException, Declined {
        splice.wrap(
                points.span(),
                Sql.of("("),
                Sql.format(
                        " LEFT JOIN LATERAL (%s) " + name + "_found (" + name + "_value) ON TRUE)",
                        splice.render(block.span())));
        splice.discardWithin(block.span());
        // A bare column would be reported as its table's, and as never null.
        boolean isItem = outer.block().items().stream()
                .anyMatch(item -> item.alias() == null && item.span().contains(block.span()));
        String value = isOfGroups() ? "min(" + name + "_value)" : name + "_value";
        splice.replace(
                block.span(),
                Sql.of(
                        isItem
                                ? "SELECT " + value + " AS "
                                        + site.scope().label(block.items().get(0))
                                : "COALESCE(" + value + ")"));
    }

    /** Whether it is computed from the keys of groups, so that all the rows of a group have found the same number. */
    private boolean isOfGroups() throws SQLException, Declined {
        Block around = outer.block();
        SelectItem item = around.items().stream()
                .filter(each -> each.contains(block))
                .findFirst()
                .orElse(null);
        return item != null
                && around.isGrouped()
                && !around.grouping().hasSets()
                && around.grouping().keys().stream()
                        .noneMatch(key -> item.equals(around.itemAt(key))
                                || around.itemsNamed(key, Naming.ANY_CASE).contains(item)
                                || key.hasSubquery())
                && item.all(Term.Call.class).stream()
                        .noneMatch(call -> call.contains(block) && !AsOfLookup.PLAIN_CALLS.contains(call.function()))
                && site.scope()
                        .type(Expression.of(block.items().get(0).value()))
                        .type()
                        .isNumber();
    }

    /** A copy has more columns than the table. */
    private boolean readsWholeRow() throws SQLException {
        try {
            for (SelectItem item : block.items()) {
                if (!item.isStar()) {
                    site.scope().relationsOf(item.value());
                }
            }
            return false;
        } catch (Declined wholeRow) {
            return true;
        }
    }

    private boolean isLateral() {
        return site.scope().tree().parent(block) instanceof From.Subquery subquery && subquery.isLateral();
    }

    /** The one table of the block around that a scalar lookup reads, if a join can be added to it. */
    private From.@Nullable Relation points() throws SQLException {
        From.Relation points = site.keyed().relation().orElse(null);
        try {
            Set<From.Relation> read =
                    new HashSet<>(site.scope().relationsOf(block.items().get(0).value()));
            for (Term conjunct : site.conjuncts()) {
                read.addAll(site.scope().relationsOf(conjunct));
            }
            boolean fits = points != null
                    && read.size() == 2
                    && block.items().size() == 1
                    && !block.items().get(0).isStar()
                    && !outer.block().isWrite()
                    && AsOfLookup.isScalar(block, outer)
                    && outer.block().from().neverNullExtended().contains(points);
            return fits ? points : null;
        } catch (Declined notUnderstood) {
            return null;
        }
    }

    /** The index on a copy gains nothing beside a primary key, and may not be used for {@linkplain LooseEqualities every value}. */
    private boolean isWorthCopying(From.Relation partner) throws SQLException, Declined {
        Scope.Reference key = requireNonNull(partnerKey());
        boolean isPrimary = outer.isStoredTable(partner)
                && key.name()
                        .equals(context.tables()
                                .get(((From.Table) partner).name())
                                .keyColumn());
        return !isPrimary && (!LooseEqualities.isExact(key.column()) || exactSubquery() != null);
    }

    /** The table {@code r} of the block around, if that joins it by {@code r.since = (SELECT …)}. */
    private From.@Nullable Relation partner() throws SQLException, Declined {
        Scope.Reference key = partnerKey();
        return key == null ? null : key.relation();
    }

    private Scope.@Nullable Reference partnerKey() throws SQLException, Declined {
        Node subquery = site.scope().tree().parent(block);
        for (Term conjunct :
                outer.block().isWrite() ? List.<Term>of() : outer.block().conditions()) {
            for (Comparison test : Comparison.equalities(conjunct)) {
                boolean isJoin =
                        test.left().columnName() != null && test.right().equals(subquery);
                From.Relation partner = isJoin ? outer.column(test.left()).relation() : null;
                if (partner instanceof From.Table
                        && outer.owns(partner)
                        && !site.keyed().relations().contains(partner)) {
                    return outer.column(test.left());
                }
            }
        }
        return null;
    }
}
