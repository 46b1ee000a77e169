package io.braid.rewriter.rule.range;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Restates a subquery that adds up all the rows before a point as a lookup of the latest among running totals.
 *
 * <pre>
 * SELECT sum(f.cents) FROM entries f WHERE f.day &lt;= e.day
 *
 * SELECT total FROM (SELECT DISTINCT day, sum(cents) OVER (ORDER BY day) AS total FROM entries) f WHERE f.day &lt;= e.day ORDER BY f.day DESC LIMIT 1
 * </pre>
 */
record RunningTotal(AsOfCondition condition, From.Table table, Phrasings phrasings, Context context) {
    private static final String COLUMN = "braid_column_";

    static boolean mayBe(Block block) {
        return block.from() instanceof From.Table
                && !block.isWrite()
                && block.modifiers().isEmpty()
                && block.ending().isEmpty()
                && !totals(block).isEmpty();
    }

    static void restate(Scope scope, Splice splice, Phrasings phrasings, Context context)
            throws SQLException, Declined {
        Block block = scope.block();
        if (mayBe(block) && scope.outer() != null && block.from() instanceof From.Table table) {
            Optional<AsOfCondition> condition = AsOfCondition.find(scope, Set.of(table), block.conjuncts());
            if (condition.isPresent()) {
                new RunningTotal(condition.get(), table, phrasings, context).restate(splice);
            }
        }
    }

    private static List<Term.Call> totals(Block block) {
        return block.items().stream()
                .flatMap(item -> item.own(Term.Call.class).stream())
                .filter(call -> call.function().matches("count|sum|avg") && call.window() == null)
                .toList();
    }

    private void restate(Splice splice) throws SQLException, Declined {
        Scope scope = condition.scope();
        Block block = scope.block();
        RepeatableParts.require(block, context);
        context.query().traits(block.selectList()).requireNotVolatile();
        context.tables().requireHarmless(block.selectList());
        Splice edits = context.query().splice();
        for (Term.Call total : totals(block)) {
            edits.discardWithin(total.span());
            edits.replaceApart(
                    total.span(),
                    Sql.format("COALESCE((%s), " + (total.function().equals("count") ? "0)" : "NULL)"), lookup(total)));
        }
        AggregatedRelation rows = new AggregatedRelation(
                table,
                scope,
                totals(block)::contains,
                call -> context.dialect().function(call.function()) == FunctionKind.PURE);
        for (SelectItem item : block.items()) {
            Declined.unless(rows.aggregatesIn(List.of(item)).isPresent(), item.span() + " is no running total");
            if (item.alias() == null) {
                edits.wrap(item.span(), Sql.EMPTY, Sql.of(" AS " + scope.label(item)));
            }
        }
        splice.discardWithin(block.span());
        splice.replace(block.span(), Sql.format("SELECT %s", edits.render(block.selectList())));
    }

    Sql lookup(Term.Call total) throws SQLException, Declined {
        requireExact(total);
        return lookup(Expression.of(total));
    }

    /** A query for an aggregate's value over a point's matches. It has no row if there are none. */
    Sql lookup(Expression total) throws SQLException, Declined {
        Scope scope = condition.scope();
        Splice typed = context.query().splice();
        String alias = requireNonNull(table.exposedName()).text();
        List<Term> starts = condition.starts();
        WindowKeys partitions = WindowKeys.of(condition.keys(), condition.start(), scope, phrasings);
        Declined.unless(
                partitions.areExact() && condition.comparesAlike(),
                "its columns are not numbers or times, or are compared with other types",
                "give both sides one type");

        List<Term> copied = Stream.concat(
                        starts.stream(),
                        condition.keys().stream()
                                .map(key -> key.own().operands().get(0)))
                .toList();
        List<Sql> items = new ArrayList<>();
        List<Sql> filters =
                new ArrayList<>(List.of(condition.start().in("($1) IS NOT NULL").render(typed)));
        for (Term each : copied) {
            Expression value = Expression.of(each);
            scope.requireNoHiddenDigits(value);
            items.add(value.in("$1 AS " + COLUMN + items.size()).render(typed));
            phrasings
                    .dateCheck(value, scope)
                    .ifPresent(check -> filters.add(check.in("$1 = 0").render(typed)));
        }
        List<Sql> joining = new ArrayList<>();
        for (Term conjunct : condition.conjuncts()) {
            scope.requireKnownNames(conjunct);
            if (scope.relationsOf(conjunct).equals(condition.own())) {
                filters.add(conjunct.asConjunct(typed));
            } else {
                Splice onCopy = context.query().splice();
                for (Term term : conjunct.all(Term.class)) {
                    IntStream.range(0, copied.size())
                            .filter(i ->
                                    copied.get(i).equals(term) || copied.get(i).isSameAs(term))
                            .findFirst()
                            .ifPresent(i -> onCopy.replaceApart(term.span(), Sql.of(alias + "." + COLUMN + i)));
                }
                joining.add(conjunct.asConjunct(onCopy));
            }
        }
        Expression window =
                partitions.window(order(starts.stream().map(Expression::of).toList(), false));
        Expression latestFirst = order(
                IntStream.range(0, starts.size())
                        .mapToObj(i -> Expression.text(alias + "." + COLUMN + i))
                        .toList(),
                true);
        return Sql.format(
                "SELECT %s.braid_total FROM (SELECT DISTINCT %s, %s OVER (%s) AS braid_total FROM %s WHERE %s) %s WHERE %s ORDER BY %s LIMIT 1",
                Sql.of(alias),
                Sql.join(", ", items),
                total.render(typed),
                window.render(typed),
                typed.render(table.span()),
                Sql.join(" AND ", filters),
                Sql.of(alias),
                Sql.join(" AND ", joining),
                latestFirst.render(typed));
    }

    /** The order in which rows come to count. One with a NULL after its first value does so only when all that tie with it have. */
    private Expression order(List<Expression> starts, boolean isReversed) {
        String direction = condition.takesLatest() == isReversed ? " DESC" : "";
        String later = context.dialect().nullsSortFirst().orElseThrow()
                ? "($1) IS NULL" + (isReversed ? " DESC" : "") + ", $1" + direction
                : "$1" + direction + (isReversed ? " NULLS FIRST" : " NULLS LAST");
        List<Expression> items = new ArrayList<>();
        for (Expression start : starts) {
            items.add(start.in(items.isEmpty() ? "$1" + direction : later));
        }
        return Expression.join(", ", items);
    }

    /** A sum of floats depends on the order of its terms. */
    private void requireExact(Term.Call total) throws SQLException, Declined {
        Scope scope = condition.scope();
        Declined.unless(
                !total.isDistinct()
                        && total.orderBy().isEmpty()
                        && total.arguments().size() == 1
                        && condition.own().containsAll(scope.relationsOf(total)),
                total.span() + " is no running total");
        if (!total.function().equals("count")) {
            Expression term = Expression.of(total.arguments().get(0));
            Declined.unless(
                    LooseEqualities.isExact(scope.type(term)),
                    "the last digits of " + total.span() + " depend on the order of its rows",
                    "cast its argument to a decimal");
            scope.requireNoHiddenDigits(total.function().equals("avg") ? Expression.of(total) : term);
        }
    }
}
