package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Assignment;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where the host has no zero date, the earliest date stands in for it. That is right for a test against a constant, and must never be
 * shown or computed with.
 */
record ZeroDates(Planning planning, Splice splice) {
    private static final Pattern ZERO = Pattern.compile("'0000-00-00( 00:00(:00(\\.0+)?)?)?'");

    /** Has a zero date that this mention of a column is tested against stand in likewise. Returns whether the stand-in stays unseen. */
    boolean mend(Term mention) throws SQLException {
        Tree tree = planning.scopes.tree();
        Node parent = tree.parent(mention);
        List<Term> arguments = parent instanceof Term call ? call.argumentsOf("nullif") : List.of();
        boolean isNullIf = arguments.size() == 2 && arguments.get(0).equals(mention);
        List<Term> others = isNullIf ? arguments.subList(1, 2) : new Readings(planning).comparedWith(mention);
        for (Term other : others == null ? List.<Term>of() : others) {
            Term zero = zeroIn(other);
            if (zero != null) {
                splice.replace(zero.span(), Sql.of("'" + planning.host.syntax().zeroDate() + "'"));
            }
        }
        boolean isTested =
                others != null && others.stream().allMatch(this::isConstant) && !(parent instanceof Assignment);
        Scopes.RelationColumn column = planning.scopes.column(mention);
        return (isNullIf ? isZero(arguments.get(1)) : isTested)
                || Usage.of(mention, tree).kind() == Usage.Kind.TESTED_FOR_NULL
                || (parent instanceof Term.Call call && call.function().equals("count") && !call.isDistinct())
                || (parent instanceof SelectItem
                        && tree.parent(parent) instanceof Block block
                        && !block.isWrite()
                        && planning.scopes.isRelation(block))
                || (column != null && (isGuarded(mention, column) || isFilteredOut(column)));
    }

    /** Whether a condition of the statement leaves out the rows in which a column has the zero date. */
    boolean isFilteredOut(Scopes.RelationColumn column) throws SQLException {
        Scopes.Origin origin = column.origin();
        for (Condition condition : origin == null ? List.<Condition>of() : planning.conditions) {
            for (Term.Column name : planning.scopes.columnsIn(condition.term())) {
                Scopes.RelationColumn tested = planning.scopes.column(name);
                if (tested != null
                        && planning.outline().restricts(condition, tested)
                        && requireNonNull(tested.origin())
                                .ref()
                                .equals(requireNonNull(origin).ref())
                        && forZero(condition.term(), tested).equals(Optional.of(false))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether a {@code CASE} around a place never comes to it for the zero date. */
    private boolean isGuarded(Term place, Scopes.RelationColumn column) throws SQLException {
        // A window would read other rows.
        if (!(planning.scopes.tree().parent(place) instanceof Term parent) || parent.mayHaveWindow()) {
            return false;
        }
        for (int i = 0; parent instanceof Term.Case choice && i < choice.tests().size(); i++) {
            Term test = choice.tests().get(i);
            Optional<Boolean> holds = choice.subject() == null
                    ? forZero(test, column)
                    : compare(choice.subject(), test, column).map(order -> order == 0);
            if (test.span().to() <= place.span().from()
                    && holds.equals(Optional.of(!choice.results().get(i).equals(place)))) {
                return true;
            }
        }
        return isGuarded(parent, column);
    }

    /** The truth of a condition where the column has the zero date, if that decides it. */
    private Optional<Boolean> forZero(Term condition, Scopes.RelationColumn column) throws SQLException {
        if (condition.is("not")) {
            return forZero(condition.operandsOf("not").get(0), column).map(holds -> !holds);
        }
        List<Optional<Boolean>> parts = new ArrayList<>();
        for (Term operand : condition.operandsOf("and", "or")) {
            parts.add(forZero(operand, column));
        }
        for (Comparison test : Comparison.of(condition)) {
            parts.add(compare(test.left(), test.right(), column).map(order -> switch (test.operator()) {
                case LESS -> order < 0;
                case AT_MOST -> order <= 0;
                case EQUAL -> order == 0;
            }));
        }
        return parts.isEmpty() ? forZeroInList(condition, column) : junction(parts, condition.is("or"));
    }

    /** For {@code <>}, {@code IN} and {@code NOT IN}. */
    private Optional<Boolean> forZeroInList(Term test, Scopes.RelationColumn column) throws SQLException {
        List<Term> operands = test.operandsOf("<>", "in", "not in");
        List<Optional<Boolean>> parts = new ArrayList<>();
        for (int i = 1; i < operands.size(); i++) {
            parts.add(compare(operands.get(0), operands.get(i), column).map(order -> order == 0));
        }
        return parts.isEmpty() ? Optional.empty() : junction(parts, true).map(isIn -> isIn == test.is("in"));
    }

    private static Optional<Boolean> junction(List<Optional<Boolean>> parts, boolean isOr) {
        if (parts.contains(Optional.of(isOr))) {
            return Optional.of(isOr);
        }
        return parts.contains(Optional.<Boolean>empty()) ? Optional.empty() : Optional.of(!isOr);
    }

    /** The order of two operands, of which one is the column with the zero date, and the other a constant. */
    private Optional<Integer> compare(Term left, Term right, Scopes.RelationColumn column) throws SQLException {
        boolean isLeft = column.equals(planning.scopes.column(left));
        Term other = isLeft ? right : left;
        int zeroIsLess = isLeft ? -1 : 1;
        return (isLeft || column.equals(planning.scopes.column(right))) && isConstant(other)
                ? Optional.of(isZero(other) ? 0 : zeroIsLess)
                : Optional.empty();
    }

    /** A date that no row changes, and that is not the stand-in itself. */
    private boolean isConstant(Term operand) {
        return operand.all(Term.class).stream()
                .noneMatch(part -> part instanceof Term.Column
                        || part instanceof Term.Subquery
                        || part instanceof Term.Opaque
                        || part.is(Term.Literal.Kind.NULL)
                        || part.spelling().contains("-infinity"));
    }

    private static boolean isZero(Term operand) {
        return zeroIn(operand) != null;
    }

    /** The string of a zero date, which may have a type before it or a cast around it. */
    private static @Nullable Term zeroIn(Term operand) {
        Term string = operand instanceof Term.Cast cast ? cast.operand() : operand;
        return ZERO.matcher(string.spelling()).matches() ? string : null;
    }
}
