package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A place where two intervals must overlap, or a point lie in an interval, for rows to match.
 *
 * @param conjunct the conjunct beside which an equality may be added; or, if that takes a {@code WHERE} clause that the block lacks, what it is sorted by
 * @param conjuncts all that must hold for a match there
 * @param repeated the side whose rows may be repeated: none of them is kept unless it matches
 * @param keyed the side that is left as it is
 */
record RangeSite(
        Scope scope,
        Term conjunct,
        List<Term> conjuncts,
        Interval repeated,
        Interval keyed,
        Implication.Scale scale,
        boolean mayFail,
        @Nullable Predecessor predecessor) {

    /**
     * In an as-of lookup, the row before a row.
     *
     * @param starts the operands of the conjunct that are the row's own
     * @param previous those operands in the row before
     * @param isAbove whether it gives the repeated side its upper end, and not its lower
     * @param decides whether the one row that passes while its predecessor fails is sure to be the first in the order
     */
    record Predecessor(List<Term> starts, List<Expression> previous, boolean isAbove, boolean decides) {
        /** For a lookup that sorts its candidates anyway. */
        static final Predecessor UNUSED = new Predecessor(List.of(), List.of(), false, false);
    }

    /** Whether an end of the repeated side is a window over its rows. */
    boolean isAsOf() {
        return predecessor != null;
    }

    /** Whether it is an {@link AsOfJoin}, and no subquery. */
    boolean isAsOfJoin() {
        return isAsOf() && !isCorrelated();
    }

    /** Whether it looks for the closest row on either side. */
    boolean isByDistance() {
        return Predecessor.UNUSED.equals(predecessor);
    }

    From.Relation repeatedRelation() {
        return repeated.relation().orElseThrow();
    }

    /** Whether the other side belongs to a block around this one, which runs this one for each of its rows. */
    boolean isCorrelated() {
        return !keyed.relations().stream().allMatch(scope::owns);
    }

    /** Whether both put a point of the same relations into a range of the same one, so that either could give the join its key. */
    boolean rivals(RangeSite other) {
        return keyed.isPoint()
                && other.keyed.isPoint()
                && !isAsOf()
                && repeated.relations().equals(other.repeated.relations())
                && keyed.relations().equals(other.keyed.relations())
                && !Interval.same(keyed.low().image(), other.keyed.low().image());
    }

    /** Whether a condition is tested only on the pairs that share a bucket here. */
    boolean joinsBy(Term condition) throws SQLException, Declined {
        if (!scope.block().conditions().contains(condition)) {
            // The block around has a key if it joins a table by what the lookup finds.
            Scope outer = scope.outer();
            return outer != null
                    && outer.block().conditions().contains(condition)
                    && outer.block().conditions().stream().anyMatch(key -> key.is("=") && key.contains(scope.block()));
        }
        Set<From.Relation> others = new HashSet<>(scope.relationsOf(condition));
        others.removeAll(repeated.relations());
        return keyed.relations().containsAll(others);
    }

    /** Whether one match is enough for a row of the other side. */
    boolean stopsAtFirstMatch() {
        Block block = scope.block();
        boolean takesAny = block.tail().limit() != null
                && !block.tail().isSorted()
                && block.grouping().span().isEmpty();
        return isCorrelated() && (scope.tree().isTestedForRows(block) || takesAny);
    }

    /** Whether the source can turn the correlated block into a join, where the equality is hashed: {@code EXISTS}, or {@code LATERAL}. */
    boolean isFlattened(Context context) {
        Scope outer = scope.outer();
        Block block = scope.block();
        if (outer == null
                || !block.ending().isEmpty()
                || !block.conjuncts().contains(conjunct)
                || !keyed.relations().stream().allMatch(outer::owns)
                || context.query().traits(block.projection()).combinesRows() != null) {
            return false;
        }
        Node user = scope.tree().parent(block);
        return (user instanceof From.Subquery subquery && subquery.isLateral())
                || outer.block().conjuncts().stream()
                        .map(each -> each.is("not") ? each.operandsOf("not").get(0) : each)
                        .anyMatch(test -> test.operandsOf("exists").stream().anyMatch(operand -> operand.equals(user)));
    }

    /** Whether its block is the operand of {@code NOT EXISTS}. */
    boolean isAntiJoin() {
        Tree tree = scope.tree();
        Term.Subquery operand = tree.asOperand(scope.block());
        return operand != null
                && tree.parent(operand) instanceof Term test
                && tree.parent(test) instanceof Term around
                && around.is("not");
    }

    @Override
    public String toString() {
        return repeatedRelation().exposedName() + " on " + conjunct.span();
    }
}
