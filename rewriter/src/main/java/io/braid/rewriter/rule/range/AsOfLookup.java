package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.range.AsOfCondition.Wanted;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Mentions;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * A subquery for the latest row at or before a point, or the first after it.
 *
 * <pre>
 * SELECT r.rate FROM rates r WHERE r.currency = h.currency AND r.since &lt;= h.ts ORDER BY r.since DESC LIMIT 1
 * </pre>
 */
final class AsOfLookup {
    private static final Set<String> SCALAR_OPERATORS = Set.of("=", "<", "<=", ">", ">=", "+", "-", "*", "/", "||");

    static final Set<String> PLAIN_CALLS = Set.of("coalesce", "ifnull", "round");
    private static final Set<String> AGGREGATES = Set.of("sum", "avg", "count", "min", "max");

    private AsOfLookup() {}

    static boolean mayBe(Block block) {
        return !(block.from() instanceof From.Join)
                && (takesFirstRow(block) || extreme(block).isPresent());
    }

    /** The site, if the block is such a lookup. */
    static Optional<RangeSite> find(Scope scope, Phrasings phrasings, Context context) throws SQLException, Declined {
        Block block = scope.block();
        Scope outer = scope.outer();
        if (!mayBe(block) || outer == null) {
            return Optional.empty();
        }
        AsOfCondition condition = AsOfCondition.find(
                        scope, Set.copyOf(block.from().relations()), block.conjuncts())
                .orElse(null);
        if (condition == null) {
            return Optional.empty();
        }
        Term.Call extreme = extreme(block).orElse(null);
        if (extreme != null) {
            Expression order = condition.orderOf(extreme, phrasings);
            boolean isNearest = condition.isNearestFirst(
                    extreme.arguments().get(0), extreme.function().equals("max"));
            return Optional.of(condition.site(
                    order, isNearest && isScalar(block, outer) ? Wanted.NEAREST : Wanted.FIRST, phrasings, context));
        }
        Expression order = Expression.join(", ", order(block.tail().orderBy(), scope, context));

        return Optional.of(condition.site(
                order,
                condition.isNearestFirst(block.tail().orderBy(), context) ? Wanted.NEAREST : Wanted.FIRST,
                phrasings,
                context));
    }

    /** Some of the items of the order in which the row that the subquery wants comes first. */
    static List<Expression> order(List<SortItem> sortItems, Scope scope, Context context)
            throws SQLException, Declined {
        Block block = scope.block();
        context.query().traits(block.selectList()).requireRowByRow();
        List<Expression> items = new ArrayList<>();
        Declined.unless(block.tail().offset() == null, "it skips rows");
        for (SortItem item : sortItems) {
            Term meant = meant(item.key(), scope, context);
            Declined.unless(
                    !(meant instanceof Term.Opaque)
                            && scope.relationsOf(meant)
                                    .equals(Set.copyOf(block.from().relations())),
                    "it does not sort by its own table's columns alone");
            items.add(AsOfCondition.sortItem(item, meant));
        }
        return items;
    }

    /** A window cannot see the select list, so an ordinal or a label is replaced by what it stands for. */
    static Term meant(Term key, Scope scope, Context context) throws SQLException, Declined {
        Dialect dialect = context.dialect();
        Block block = scope.block();
        SelectItem selected =
                block.itemsNamed(key, dialect).stream().findFirst().orElse(block.itemAt(key));
        Identifier name = key.bareName();
        if (selected != null || name == null) {
            return selected != null ? selected.value() : key;
        }
        // PostgreSQL labels since::text as since, and sorts by that.
        for (SelectItem item : block.items()) {
            if (item.alias() == null
                    && item.value().columnName() == null
                    && new Mentions(item.span()).hasName(name.value())
                    && !item.isStar()
                    && scope.label(item).equals(dialect.quote(dialect.fold(name)))) {
                return item.value();
            }
        }
        return key;
    }

    /** Whether no row from it is the same as one NULL. */
    static boolean isScalar(Block block, Scope outer) {
        Node user = outer.tree().parent(block) instanceof Term.Subquery subquery
                ? outer.tree().parent(subquery)
                : null;
        return (user instanceof Term.Operation operation && SCALAR_OPERATORS.contains(operation.operator()))
                || (user instanceof Term.Call call
                        && (PLAIN_CALLS.contains(call.function()) || AGGREGATES.contains(call.function())))
                || (user instanceof SelectItem && outer.block().items().contains(user));
    }

    static boolean takesFirstRow(Block block) {
        return !block.isWrite()
                && block.modifiers().isEmpty()
                && block.grouping().span().isEmpty()
                && block.tail().isSorted()
                && block.tail().rows().equals(OptionalLong.of(1));
    }

    /** The call, if the block selects only a maximum or a minimum. */
    static Optional<Term.Call> extreme(Block block) {
        return block.items().size() == 1 && block.ending().isEmpty()
                ? block.items()
                        .get(0)
                        .value()
                        .callOf("max", "min")
                        .filter(call -> call.arguments().size() == 1)
                : Optional.empty();
    }
}
