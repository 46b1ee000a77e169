package io.braid.rewriter.rule.range;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Restates the row for which no later one exists as the row that has the latest start. The test is a {@code NOT EXISTS}, or an outer join that finds nothing.
 *
 * <pre>
 * p.since &lt;= s.day AND NOT EXISTS (SELECT 1 FROM prices q WHERE q.since &lt;= s.day AND q.since &gt; p.since)
 *
 * p.since &lt;= s.day AND p.since = (SELECT max(q.since) FROM prices q WHERE q.since &lt;= s.day)
 * </pre>
 *
 * <p>The two agree wherever the row is itself among those that the subquery reads. So each condition on the rivals must have a twin on the row. If further
 * columns break ties, the test stays, among the rivals with the same start.
 */
final class NoLaterRow {
    private final Scope scope;
    private final From.Table rivals;
    private final From.Table chosen;
    private final Block outer;
    private final Term test;
    private final Phrasings phrasings;
    private final Context context;
    // The conditions on the chosen row that no twin has been found for.
    private final List<Term> unmatched;

    /** The condition that a rival's {@code start} is beyond the chosen row's. */
    private record Later(Term conjunct, Term start, Term chosenStart, boolean takesLatest, boolean breaksTies) {}

    private NoLaterRow(
            Scope scope, From.Table rivals, From.Table chosen, Term test, Phrasings phrasings, Context context) {
        this.scope = scope;
        this.rivals = rivals;
        this.chosen = chosen;
        this.outer = scope.ownerOf(chosen).block();
        this.test = test;
        this.phrasings = phrasings;
        this.context = context;
        this.unmatched = new ArrayList<>(AsOfJoin.joining(chosen, outer));
        unmatched.remove(test);
    }

    static void restate(Scope scope, Splice splice, Phrasings phrasings, Context context)
            throws SQLException, Declined {
        Block block = scope.block();
        Tree tree = scope.tree();
        Scope around = scope.outer();
        if (around != null
                && block.from() instanceof From.Table rivals
                && tree.isTestedForRows(block)
                && block.ending().isEmpty()
                && context.query().traits(block.selectList()).isRowByRow()) {
            for (Term test : around.block().conditions()) {
                if (test.is("not")
                        && test.operandsOf("not").get(0).operandsOf("exists").contains(tree.asOperand(block))) {
                    restate(scope, rivals, block.conjuncts(), test, splice, phrasings, context);
                }
            }
        }
        for (From part : block.from().neverNullExtended()) {
            if (part instanceof From.Join join
                    && join.type() == From.JoinType.LEFT
                    && join.right() instanceof From.Table rivals) {
                Term test = testOfNoMatch(scope, join, rivals, context);
                if (test != null && restate(scope, rivals, join.conjuncts(), test, splice, phrasings, context)) {
                    splice.replace(join.words().through(join.span()), Sql.EMPTY);
                }
            }
        }
    }

    /** The {@code q.id IS NULL} that keeps only the rows which the join leaves unmatched, if nothing else reads {@code q}. */
    private static @Nullable Term testOfNoMatch(Scope scope, From.Join join, From.Table rivals, Context context)
            throws SQLException, Declined {
        Block block = scope.block();
        List<Term> uses = new ArrayList<>();
        List<Term.Column> own = block.own(Term.Column.class);
        for (Term.Column column : block.columns()) {
            if (join.words().through(join.span()).contains(column.span())) {
                continue;
            }

            if (own.contains(column) ? scope.relationsOf(column).contains(rivals) : mayBeOf(rivals, column, scope)) {
                uses.add(column);
            }
        }
        boolean isStarred = block.all(Term.Star.class).stream()
                        .anyMatch(star ->
                                star.qualifier() != null && !(scope.tree().parent(star) instanceof SelectItem))
                || block.items().stream()
                        .anyMatch(item -> scope.tree().starred(item).contains(rivals));
        if (isStarred
                || uses.size() != 1
                || !(scope.tree().parent(uses.get(0)) instanceof Term test
                        && test.is("is null")
                        && block.conjuncts().contains(test))) {
            return null;
        }
        Expression tested = Expression.of(uses.get(0));
        boolean isGreater = false;
        boolean isCompared = false;
        for (Comparison each : join.conjuncts().stream()
                .flatMap(conjunct -> Comparison.of(conjunct).stream())
                .toList()) {
            isGreater |=
                    each.operator() == Comparison.Operator.LESS && scope.areSame(Expression.of(each.right()), tested);
            isCompared |= scope.areSame(Expression.of(each.left()), tested)
                    || scope.areSame(Expression.of(each.right()), tested);
        }
        // The zero date, which passes for NULL, is greater than no other.
        DescribedColumn column = scope.type(tested);
        return isGreater
                        || ((isCompared || !column.nullable())
                                && !context.dialect().nullTestDependsOnPlace(column))
                ? test
                : null;
    }

    private static boolean mayBeOf(From.Table rivals, Term.Column inSubquery, Scope scope)
            throws SQLException, Declined {
        Name name = inSubquery.name();
        return name.qualifier() != null
                ? scope.tree().qualifying(inSubquery).contains(rivals)
                : Stream.concat(
                                scope.columnsOf(rivals).stream().map(Scope.Reference::name),
                                Stream.of(requireNonNull(rivals.exposedName()).value()))
                        .anyMatch(name.last().value()::equalsIgnoreCase);
    }

    /** Returns whether the test has been taken out. */
    private static boolean restate(
            Scope scope,
            From.Table rivals,
            List<Term> conjuncts,
            Term test,
            Splice splice,
            Phrasings phrasings,
            Context context)
            throws SQLException, Declined {
        for (Term conjunct : conjuncts) {
            List<RowOrder> orders = RowOrder.of(conjunct);
            if (orders.size() != 1 || !orders.get(0).isStrict()) {
                continue;
            }
            Term lesser = orders.get(0).lesser().get(0);
            Term greater = orders.get(0).greater().get(0);
            if (lesser.columnName() == null || greater.columnName() == null) {
                continue;
            }
            boolean takesLatest = scope.column(greater).relation().equals(rivals);
            Later later = new Later(
                    conjunct,
                    takesLatest ? greater : lesser,
                    takesLatest ? lesser : greater,
                    takesLatest,
                    orders.get(0).lesser().size() > 1);
            Scope.Reference own = scope.column(later.start());
            Scope.Reference other = scope.column(later.chosenStart());
            if (own.relation().equals(rivals)
                    && own.name().equals(other.name())
                    && other.relation() instanceof From.Table chosen
                    && isSameTable(rivals, chosen, scope, context)) {
                List<Term> rest = conjuncts.stream()
                        .filter(each -> !each.equals(conjunct))
                        .toList();
                return new NoLaterRow(scope, rivals, chosen, test, phrasings, context).restate(rest, later, splice);
            }
        }
        return false;
    }

    private static boolean isSameTable(From.Table a, From.Table b, Scope scope, Context context)
            throws SQLException, Declined {
        return !a.equals(b)
                && Stream.of(a, b)
                        .allMatch(table -> table.modifiers().isEmpty()
                                && table.renames().isEmpty()
                                && scope.tree().definition(table) == null)
                && context.tables()
                        .get(a.name())
                        .qualifiedName()
                        .equals(context.tables().get(b.name()).qualifiedName());
    }

    private boolean restate(List<Term> conjuncts, Later later, Splice splice) throws SQLException, Declined {
        Term start = later.start();
        KeyType type = scope.column(start).column().type();
        if (!(type.isNumber() || type.isTime()) || !outer.conditions().contains(test) || !compare(conjuncts, start)) {
            return false;
        }
        RepeatableParts.require(scope.block(), context);
        Splice typed = context.query().splice();
        List<Sql> where = new ArrayList<>();
        for (Term conjunct : conjuncts) {
            Sql restated = scope.relationsOf(conjunct).contains(chosen)
                    ? byOtherKey(conjunct, typed)
                    : ifTwinned(conjunct, typed);
            if (restated == null) {
                return false;
            }
            where.add(restated);
        }

        Sql isLatest = Sql.format(
                "%s = (SELECT " + (later.takesLatest() ? "max" : "min") + "(%s) FROM %s WHERE %s)",
                typed.render(later.chosenStart().span()),
                typed.render(start.span()),
                typed.render(rivals.span()),
                Sql.join(" AND ", where));
        List<Term> joining = AsOfJoin.joining(chosen, outer);
        boolean isJoining = joining.contains(test);
        if (!isJoining) {
            // An outer join keeps a point that has no match. One that has any also has a latest, if its matches are
            // just the rivals.
            boolean isOuterJoined = outer.from().neverNullExtended().stream()
                    .anyMatch(part ->
                            part instanceof From.Join join && join.right().equals(chosen));
            if (!isOuterJoined || !outer.conjuncts().contains(test) || !unmatched.isEmpty()) {
                return false;
            }
            and(joining.get(0), isLatest, splice);
        }
        if (!later.breaksTies()) {
            splice.replace(test.span(), isJoining ? isLatest : Sql.of("1 = 1"));
            return true;
        }
        and(
                later.conjunct(),
                Sql.format(
                        "%s = %s",
                        typed.render(start.span()),
                        typed.render(later.chosenStart().span())),
                splice);
        if (isJoining) {
            and(test, isLatest, splice);
        }
        return false;
    }

    /** Only a twin of such a comparison keeps out a row with no start, which has no later one and is not the latest. */
    private boolean compare(List<Term> conjuncts, Term start) throws SQLException, Declined {
        for (Term conjunct : conjuncts) {
            for (Comparison each : Comparison.of(conjunct)) {
                if (scope.areSame(Expression.of(each.left()), Expression.of(start))
                        || scope.areSame(Expression.of(each.right()), Expression.of(start))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static void and(Term condition, Sql more, Splice splice) {
        splice.wrap(condition.span(), Sql.of("(("), Sql.format(") AND %s)", more));
    }

    private @Nullable Sql ifTwinned(Term conjunct, Splice typed) throws SQLException, Declined {
        for (Term own : AsOfJoin.joining(chosen, outer)) {
            if (!own.hasSubquery() && areTwins(conjunct, own)) {
                unmatched.remove(own);
                return conjunct.asConjunct(typed);
            }
        }
        return null;
    }

    /** With {@code p.item = s.item}, {@code q.item = p.item} can be {@code q.item = s.item}. */
    private @Nullable Sql byOtherKey(Term conjunct, Splice typed) throws SQLException, Declined {
        Scope around = scope.ownerOf(chosen);
        for (Comparison same : Comparison.equalities(conjunct)) {
            for (EqualKey key : EqualKey.findAll(AsOfJoin.joining(chosen, outer), Set.of(chosen), around)) {
                Term own = key.own().operands().get(0);
                if (scope.relationsOf(same.left()).equals(Set.of(rivals))
                        && scope.relationsOf(same.right()).equals(Set.of(chosen))
                        && Twins.are(same.left(), own, this::correspond)
                        && Twins.are(same.left(), same.right(), this::correspond)
                        && key.other().operands().stream()
                                .flatMap(other -> other.columns().stream())
                                .allMatch(this::keepsItsMeaning)
                        && WindowKeys.of(List.of(key), Expression.text(""), around, phrasings)
                                .areExact()) {
                    unmatched.remove(key.conjunct());
                    return Expression.format("($1) = ($2)", Expression.of(same.left()), key.other())
                            .render(typed);
                }
            }
        }
        return null;
    }

    /** Whether a column would still be the same one if it stood beside the rivals. */
    private boolean keepsItsMeaning(Term.Column column) {
        return column.name().qualifier() != null
                && scope.tree()
                        .named(List.of(rivals), column.name().qualifier())
                        .isEmpty();
    }

    private boolean areTwins(Term ofRivals, Term ofChosen) throws SQLException, Declined {
        List<Comparison> first = Comparison.of(ofRivals);
        List<Comparison> second = ofChosen.is("=") ? Comparison.equalities(ofChosen) : Comparison.of(ofChosen);
        if (first.size() != 1 || ofChosen.is("between")) {
            return Twins.are(ofRivals, ofChosen, this::correspond);
        }
        for (Comparison each : second) {
            if (each.operator() == first.get(0).operator()
                    && Twins.are(first.get(0).left(), each.left(), this::correspond)
                    && Twins.are(first.get(0).right(), each.right(), this::correspond)) {
                return true;
            }
        }
        return false;
    }

    private boolean correspond(Term.Column ofRivals, Term.Column ofChosen) throws SQLException, Declined {
        Scope.Reference first = scope.column(ofRivals);
        Scope.Reference second = scope.column(ofChosen);
        return first.name().equals(second.name())
                && second.relation().equals(first.relation().equals(rivals) ? chosen : first.relation());
    }
}
