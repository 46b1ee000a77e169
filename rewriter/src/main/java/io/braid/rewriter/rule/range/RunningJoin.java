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
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Restates a join that only counts or adds up all the rows before each point as lookups of {@linkplain RunningTotal running totals}. One row takes
 * the table's place, so each point comes once, and brings its totals.
 *
 * <pre>
 * SELECT a.id, sum(b.cents) FROM entries a JOIN entries b ON b.day &lt;= a.day GROUP BY a.id
 *
 * SELECT a.id, sum((its total of cents)) FROM entries a JOIN (SELECT 1) b ON (its count of rows) &gt; 0 GROUP BY a.id
 * </pre>
 */
final class RunningJoin {
    private final Scope scope;
    private final Block block;
    private final From.Table table;
    private final boolean isOuter;
    private final Phrasings phrasings;
    private final Context context;

    private RunningJoin(Scope scope, From.Table table, Phrasings phrasings, Context context) {
        this.scope = scope;
        this.block = scope.block();
        this.table = table;
        this.isOuter = !block.from().neverNullExtended().contains(table);
        this.phrasings = phrasings;
        this.context = context;
    }

    /** An equality between two different tables mostly leaves a row few partners, and such a statement must cost no questions. */
    static boolean mayBe(Block block) {
        if (!(block.from() instanceof From.Join)
                || !block.isGrouped()
                || block.own(Term.Call.class).stream().noneMatch(RunningJoin::isTotal)) {
            return false;
        }
        List<From.Relation> relations = block.from().relations();
        boolean isSelfJoin = relations.size() == 2
                && relations.get(0) instanceof From.Table first
                && relations.get(1) instanceof From.Table second
                && first.name().toString().equalsIgnoreCase(second.name().toString());
        return isSelfJoin
                || block.conditions().stream()
                        .noneMatch(condition -> condition.is("=") && RangeWords.mayReadTwoRelations(condition));
    }

    static void restate(Scope scope, Splice splice, Phrasings phrasings, Context context)
            throws SQLException, Declined {
        Block block = scope.block();
        RangeWords words = new RangeWords(context.dialect());
        if (!mayBe(block)
                || scope.outer() != null
                || !AsOfJoin.hasPlainJoins(block)
                || block.conditions().stream().anyMatch(Term::hasSubquery)
                || block.conditions().stream().mapToInt(words::inequalities).sum() != 1) {
            return;
        }
        for (From.Relation relation : block.from().relations()) {
            if (relation instanceof From.Table table
                    && new RunningJoin(scope, table, phrasings, context).restate(splice)) {
                return;
            }
        }
    }

    private static boolean isTotal(Term.Call call) {
        return call.function().matches("count|sum") && call.window() == null && !call.isDistinct();
    }

    private boolean restate(Splice splice) throws SQLException, Declined {
        List<Term> conjuncts = matching();
        AsOfCondition condition =
                AsOfCondition.find(scope, Set.of(table), conjuncts).orElse(null);
        Set<From.Relation> joined = new HashSet<>();
        for (Term conjunct : conjuncts) {
            joined.addAll(scope.relationsOf(conjunct));
        }
        if (condition == null || joined.size() != 2 || AsOfJoin.isReadByOthers(table, conjuncts, scope)) {
            return false;
        }
        List<Term.Call> totals = new AggregatedRelation(table, scope, RunningJoin::isTotal, call -> !mayCount(call))
                .aggregatesIn(Node.listOf(block.items(), block.afterWhere()))
                .orElse(null);
        if (totals == null || !areOfMatches(totals)) {
            return false;
        }
        RepeatableParts.require(block, context);
        for (Term.Column column : conjuncts.stream()
                .flatMap(conjunct -> conjunct.columns().stream())
                .toList()) {
            scope.requireNoOtherLabel(column);
        }
        RunningTotal running = new RunningTotal(condition, table, phrasings, context);
        for (Term.Call total : totals) {
            context.query().traits(total).requireNotVolatile();
            context.tables().requireHarmless(total.span());
            splice.discardWithin(total.span());
            splice.replaceApart(total.span(), sumOf(total, running.lookup(total)));
        }
        scope.keepLabels(totals, splice);
        Sql hasMatch = Sql.format("(%s) > 0", running.lookup(Expression.text("count(*)")));
        for (Term conjunct : conjuncts) {
            splice.replace(
                    conjunct.span(), !isOuter && conjunct.equals(condition.conjunct()) ? hasMatch : Sql.of("1 = 1"));
        }
        splice.replace(
                table.span(),
                Sql.of("(SELECT 1 AS braid_one) "
                        + requireNonNull(table.exposedName()).text()));
        return true;
    }

    /** The conjuncts that the lookups take over. None if another outer join could put NULLs in the place of the point. */
    private List<Term> matching() throws SQLException, Declined {
        if (isOuter) {
            boolean isAtTop = block.from().neverNullExtended().stream()
                    .anyMatch(part -> part instanceof From.Join join
                            && (join.left().equals(table) || join.right().equals(table)));
            return isAtTop ? AsOfJoin.joining(table, block) : List.of();
        }
        List<Term> reading = new ArrayList<>();
        for (Term conjunct : block.holding()) {
            if (scope.relationsOf(conjunct).contains(table)) {
                reading.add(conjunct);
            }
        }
        return reading;
    }

    private boolean areOfMatches(List<Term.Call> totals) throws SQLException, Declined {
        for (Term.Call total : totals) {
            if (!isOfMatches(total)) {
                return false;
            }
        }
        return true;
    }

    private boolean mayCount(Term.Call call) {
        FunctionKind kind = context.dialect().function(call.function());
        return call.window() == null
                && kind != FunctionKind.PURE
                && !(kind == FunctionKind.AGGREGATE && call.ignoresRepeats());
    }

    /** An outer join gives a point with no match a row of NULLs, of which anything but a column could make a value. */
    private boolean isOfMatches(Term.Call total) throws SQLException, Declined {
        if (total.arguments().size() != 1 || !Set.of(table).containsAll(scope.relationsOf(total))) {
            return false;
        }
        Term argument = total.arguments().get(0);
        return !isOuter
                || (total.isPlain()
                        && (argument instanceof Term.Star
                                || (argument instanceof Term.Column
                                        && !scope.relationsOf(argument).isEmpty())));
    }

    private Sql sumOf(Term.Call total, Sql lookup) throws SQLException, Declined {
        String sum;
        if (total.function().equals("sum")) {
            sum = "sum((%s))";
        } else if (isOuter && total.arguments().get(0) instanceof Term.Star) {
            sum = "COALESCE(sum(COALESCE((%s), 1)), 0)";
        } else {
            sum = "COALESCE(sum((%s)), 0)";
        }
        return phrasings.asTotal(Sql.format(sum, lookup), scope.type(Expression.of(total)));
    }
}
