package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Expression;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Call;
import io.braid.rewriter.sql.syntax.Clauses;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Tail;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A subquery for the latest row at or before a point, or the first after it.
 *
 * <pre>
 * SELECT r.rate FROM rates r WHERE r.currency = h.currency AND r.since &lt;= h.ts ORDER BY r.since DESC LIMIT 1
 * </pre>
 */
final class AsOfLookup {
    private static final Set<String> BEFORE_SCALAR = Set.of("=", "<", "<=", ">", ">=", "+", "-", "*", "/", "||");

    private static final Set<String> SCALAR_CALLS =
            Set.of("coalesce", "ifnull", "sum", "avg", "count", "min", "max", "round");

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
        Call extreme = extreme(block).orElse(null);
        if (extreme != null) {
            Expression order = condition.orderOf(extreme, phrasings);
            boolean isNearest = condition.isNearestFirst(
                    extreme.inside(), extreme.lowerCaseName().equals("max"));
            return Optional.of(condition.site(order, isNearest && isScalar(block, outer.block()), phrasings, context));
        }
        Expression order = order(condition, context);
        Tail.SortItem first = sorting(block).sortItems().get(0);
        return Optional.of(condition.site(
                order,
                condition.isNearestFirst(meant(first.expression(), scope, context), first.descending()),
                phrasings,
                context));
    }

    /** The order in which the row that the subquery wants comes first. */
    private static Expression order(AsOfCondition condition, Context context) throws SQLException, Declined {
        Scope scope = condition.scope();
        Block block = scope.block();
        context.query().traits(block.selectList()).requireRowByRow();
        List<Expression> items = new ArrayList<>();
        for (Span item : sorting(block).orderBy().split(",")) {
            Span meant = meant(Tail.sortItem(item).expression(), scope, context);
            Declined.unless(
                    scope.relationsOf(meant).equals(condition.own()),
                    "it does not sort by its own table's columns alone");
            items.add(AsOfCondition.sortItem(item, meant));
        }
        return Expression.join(", ", items);
    }

    private static Tail sorting(Block block) throws Declined {
        int limit = Clauses.next(block.tail(), 1);
        Declined.unless(block.tail().is(limit, "limit") || block.tail().is(limit, "fetch"), "it skips rows");
        return Tail.read(block.tail().slice(0, limit));
    }

    /** A window cannot see the select list, so an ordinal or a label is replaced by what it stands for. */
    static Span meant(Span sortKey, Scope scope, Context context) throws SQLException, Declined {
        Dialect dialect = context.dialect();
        Span meant = scope.block().selected(sortKey, (a, b) -> dialect.fold(a).equals(dialect.fold(b)));
        if (!meant.equals(sortKey) || sortKey.size() != 1 || !sortKey.isName(0)) {
            return meant;
        }
        // PostgreSQL labels since::text as since, and sorts by that.
        String name = dialect.fold(Identifier.at(sortKey, 0));
        for (SelectItem item : scope.block().items()) {
            Span value = item.expression();
            if (item.alias() == null
                    && !item.isStar()
                    && Name.column(value) == null
                    && IntStream.range(0, value.size())
                            .anyMatch(i -> value.isName(i)
                                    && dialect.fold(Identifier.at(value, i)).equals(name))
                    && scope.label(item).equals(dialect.quote(name))) {
                return value;
            }
        }
        return sortKey;
    }

    /** Whether no row from it is the same as one NULL. */
    static boolean isScalar(Block block, Block outer) {
        Span all = block.span().tokens().all();
        return all.is(block.span().from() - 1, "(")
                && all.is(block.span().to(), ")")
                && (all.isAny(block.span().from() - 2, BEFORE_SCALAR)
                        || (all.is(block.span().from() - 2, "(")
                                && all.isAny(block.span().from() - 3, SCALAR_CALLS))
                        || outer.items().stream()
                                .anyMatch(item ->
                                        item.expression().size() == block.span().size() + 2
                                                && item.expression().contains(block.span())));
    }

    private static boolean takesFirstRow(Block block) {
        return !block.items().isEmpty()
                && block.modifiers().isEmpty()
                && block.tail().is(0, "order")
                && block.tail().toString().matches("(?is).* (limit 1|fetch (first|next) (1 )?rows? only)");
    }

    /** The call, if the block selects only a maximum or a minimum. */
    static Optional<Call> extreme(Block block) {
        return block.items().size() == 1 && block.tail().isEmpty()
                ? Call.of(block.items().get(0).expression(), "max", "min")
                : Optional.empty();
    }
}
