package io.braid.rewriter.rule.range;

import io.braid.rewriter.query.Traits;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Expression;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Call;
import io.braid.rewriter.sql.syntax.Clauses;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.From.JoinType;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Predicate;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Tail;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A join by one inequality, of whose matches only the first for each point is kept. Leaving out others cannot change which row comes first
 * in any group that the joined table has no part in.
 *
 * <pre>
 * SELECT DISTINCT ON (h.id) r.rate FROM hits h JOIN rates r ON r.since &lt;= h.ts ORDER BY h.id, r.since DESC
 * SELECT r.rate, row_number() OVER (PARTITION BY h.id ORDER BY r.since DESC) AS n FROM …, under a filter n = 1
 * SELECT h.id, max(r.since) FROM … GROUP BY h.id
 * </pre>
 */
final class AsOfJoin {
    private final Scope scope;
    private final Block block;
    private final AsOfCondition condition;
    private final Phrasings phrasings;
    private final Context context;

    private AsOfJoin(AsOfCondition condition, Phrasings phrasings, Context context) {
        this.phrasings = phrasings;
        this.scope = condition.scope();
        this.block = scope.block();
        this.condition = condition;
        this.context = context;
    }

    static boolean mayBe(Block block) {
        return block.from() instanceof From.Join
                && !block.items().isEmpty()
                && (isDistinctOn(block)
                        || block.selectList().mentions("row_number")
                        || (block.tail().is(0, "group")
                                && (block.selectList().mentions("max")
                                        || block.selectList().mentions("min"))));
    }

    /** {@code holding} are the conjuncts of its {@code WHERE} clause and of the inner joins that no outer join is around. */
    static Optional<RangeSite> find(Scope scope, List<Predicate> holding, Phrasings phrasings, Context context)
            throws SQLException, Declined {
        Block block = scope.block();
        // A key by USING, or a lateral subquery, could rule out the nearest row unseen.
        if (block.from().joins().stream()
                        .anyMatch(join -> join.type() == JoinType.OTHER || join.type() == JoinType.FULL)
                || block.from().relations().stream()
                        .anyMatch(relation -> relation instanceof From.Other
                                && !relation.equals(block.from().relations().get(0)))) {
            return Optional.empty();
        }
        for (From.Relation relation : block.from().relations()) {
            List<Predicate> conjuncts = joining(relation, block, holding);
            AsOfCondition condition =
                    AsOfCondition.find(scope, Set.of(relation), conjuncts).orElse(null);
            if (condition != null && !isReadByOthers(relation, conjuncts, scope)) {
                Optional<Expression> order = new AsOfJoin(condition, phrasings, context).order();
                if (order.isPresent()) {
                    return Optional.of(condition.site(order.get(), false, phrasings, context))
                            .filter(site -> !site.isCorrelated());
                }
            }
        }
        return Optional.empty();
    }

    /** The conjuncts that decide whether a row of the relation matches; none if an outer join keeps its rows anyway. */
    private static List<Predicate> joining(From.Relation relation, Block block, List<Predicate> holding) {
        if (SiteFinder.neverNullExtended(block.from()).anyMatch(relation::equals)) {
            return holding;
        }
        return block.from().joins().stream()
                .filter(join -> relation.equals(join.type() == JoinType.LEFT ? join.right() : join.left())
                        && join.type() != JoinType.INNER)
                .findFirst()
                .map(join -> Predicate.conjuncts(join.on()))
                .orElse(List.of());
    }

    private static boolean isReadByOthers(From.Relation relation, List<Predicate> conjuncts, Scope scope)
            throws SQLException, Declined {
        for (Predicate other : scope.block().conditions()) {
            if (!conjuncts.contains(other) && scope.relationsOf(other.span()).contains(relation)) {
                return true;
            }
        }
        return false;
    }

    /** The order of the relation's rows in which only a point's first match counts, if there is one. */
    private Optional<Expression> order() throws SQLException, Declined {
        Span computed = block.modifiers().through(block.selectList());
        for (Span part : List.of(computed, block.tail())) {
            context.query().traits(part).requireNotVolatile();
            context.tables().requireHarmless(part);
        }
        // The relation is to be replaced by a copy with more columns, which a reference to its whole row would show.
        for (SelectItem item : block.items()) {
            if (!item.isStar()) {
                scope.relationsOf(item.expression());
            }
        }
        if (isDistinctOn(block)) {
            return ofDistinct();
        }
        return !block.modifiers().isEmpty()
                ? Optional.empty()
                : block.tail().is(0, "group") ? ofExtreme() : ofRowNumber();
    }

    private Optional<Expression> ofDistinct() throws SQLException, Declined {
        if (!block.tail().is(0, "order") || !isRowByRow(block.selectList())) {
            return Optional.empty();
        }
        for (Span key : block.modifiers().slice(3, block.modifiers().size() - 1).split(",")) {
            Span meant = AsOfLookup.meant(key, scope, context);
            if (readsOwn(meant) || scope.relationsOf(meant).isEmpty()) {
                return Optional.empty();
            }
        }
        return ownPart(Clauses.body(block.tail(), "order"), true);
    }

    private Optional<Expression> ofRowNumber() throws SQLException, Declined {
        List<SelectItem> combining = block.items().stream()
                .filter(item -> !isRowByRow(item.expression()))
                .toList();
        if (combining.size() != 1 || !block.tail().isEmpty()) {
            return Optional.empty();
        }
        Span call = combining.get(0).expression();
        Identifier label = combining.get(0).alias();
        if (!call.isSequence(0, "row_number", "(", ")", "over", "(") || call.skip(4) != call.size() || label == null) {
            return Optional.empty();
        }
        Span window = call.slice(5, call.size() - 1);
        int order = window.find("order");
        return window.is(0, "partition")
                        && order > 0
                        && !mayUseAlias(window)
                        && !readsOwn(window.slice(0, order))
                        && FirstOfEach.isAllThatIsKept(block, label, context)
                ? ownPart(window.rest(order + 2), false)
                : Optional.empty();
    }

    /** The relation may be read only as the argument of one and the same maximum or minimum, and there may be no other aggregate. */
    private Optional<Expression> ofExtreme() throws SQLException, Declined {
        Call found = null;
        if (block.items().stream().anyMatch(SelectItem::isStar)) {
            return Optional.empty();
        }
        List<Span> parts = new ArrayList<>(
                block.items().stream().map(SelectItem::expression).toList());
        for (int i = 0; i < block.tail().size(); i = Clauses.next(block.tail(), i + 1)) {
            parts.add(block.tail().slice(i + 1, Clauses.next(block.tail(), i + 1)));
        }
        for (Span part : parts) {
            int start = 0;
            for (int i = 0; i <= part.size(); i++) {
                Call call = part.is(i + 1, "(") && !part.is(i - 1, ".")
                        ? Call.of(part.slice(i, part.skip(i + 1)), "max", "min").orElse(null)
                        : null;
                if (call == null && i < part.size()) {
                    continue;
                }
                Span between = part.slice(start, i);
                if (!isRowByRow(between)
                        || between.mentions("filter")
                        || readsOwn(between)
                        || (call != null && found != null && !isSame(call, found))) {
                    return Optional.empty();
                }
                if (call != null) {
                    found = call;
                    start = part.skip(i + 1);
                    i = start - 1;
                }
            }
        }
        return found != null && readsOwn(found.inside())
                ? Optional.of(condition.orderOf(found, phrasings))
                : Optional.empty();
    }

    /** The sort items that read the relation. The others are the same for all of a point's matches. */
    private Optional<Expression> ownPart(Span sortItems, boolean seesSelectList) throws SQLException, Declined {
        List<Expression> own = new ArrayList<>();
        for (Span item : sortItems.split(",")) {
            Span value = Tail.sortItem(item).expression();
            Span meant = seesSelectList ? AsOfLookup.meant(value, scope, context) : value;
            // What seems to read nothing is an ordinal or a label that was not understood.
            if (scope.relationsOf(meant).isEmpty()
                    || !isRowByRow(meant)
                    || value.mentions("using")
                    || (readsOwn(meant) && !scope.relationsOf(meant).equals(condition.own()))) {
                return Optional.empty();
            }
            if (readsOwn(meant)) {
                own.add(AsOfCondition.sortItem(item, meant));
            }
        }
        return own.isEmpty() ? Optional.empty() : Optional.of(Expression.join(", ", own));
    }

    /** MySQL lets a window name a select item. */
    private boolean mayUseAlias(Span window) {
        return Scope.columnNames(window).stream()
                .filter(name -> name.qualifier() == null)
                .anyMatch(name -> block.items().stream()
                        .map(SelectItem::alias)
                        .anyMatch(alias -> alias != null
                                && alias.value().equalsIgnoreCase(name.last().value())));
    }

    private boolean readsOwn(Span expression) throws SQLException, Declined {
        return !Collections.disjoint(scope.relationsOf(expression), condition.own());
    }

    private boolean isRowByRow(Span text) {
        Traits traits = context.query().traits(text);
        return traits.combinesRows() == null && traits.unknownFunctions().isEmpty();
    }

    private static boolean isSame(Call a, Call b) {
        return a.lowerCaseName().equals(b.lowerCaseName()) && Inequality.same(a.inside(), b.inside());
    }

    private static boolean isDistinctOn(Block block) {
        return block.modifiers().isSequence(0, "distinct", "on");
    }
}
