package io.braid.rewriter.federation.pushdown;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A test that some rows must meet in order to count.
 *
 * @param conjunct the condition that it comes from
 * @param stated that condition's own test, or one that it implies
 * @param values what the columns of {@code stated} stand for, if it has been moved into a subquery
 * @param isOptional whether an outer join would bring the rows back as NULLs, so that only a test that NULL fails may leave them out
 */
public record Restriction(Conjunct conjunct, Expr stated, Map<Expr, Expr> values, boolean isOptional) {
    private static final Set<Operator> STRICT = EnumSet.of(
            Operator.EQUAL, Operator.NOT_EQUAL, Operator.ORDERED, Operator.IN_LIST, Operator.LIKE, Operator.ILIKE);

    static Restriction of(Expr condition) {
        return new Restriction(new Conjunct(condition), condition, Map.of(), false);
    }

    /** In terms of the rows that it restricts. */
    public Expr test() {
        return valueOf(stated);
    }

    /** What a part of the condition is, in terms of those rows. */
    public Expr valueOf(Expr part) {
        return isMoved()
                ? part.replace(each -> each instanceof Expr.Ref ? values.getOrDefault(each, each) : each)
                : part;
    }

    public boolean isMoved() {
        return !values.isEmpty();
    }

    /** Whether it only follows from an {@code IN} or an {@code EXISTS}, for some row of the other side. */
    public boolean isImplied() {
        return !stated.equals(conjunct.expression());
    }

    /** Whether the rows that fail a test which follows from it may be left out. */
    public boolean allows(Expr test) {
        return !isOptional || failsForNull(test);
    }

    Restriction implying(Expr test) {
        return new Restriction(conjunct, test, values, isOptional);
    }

    Restriction asOptional() {
        return new Restriction(conjunct, stated, values, true);
    }

    /** With each column of a subquery in {@code FROM} replaced by the item that gives it, unless no condition can be tested on that. */
    Restriction movedInto(Input derived, List<Expr> items) {
        UnaryOperator<Expr> item = part -> part instanceof Expr.Ref ref
                        && ref.input().equals(derived)
                        && !items.get(ref.index()).hasAggregate()
                        && !items.get(ref.index()).hasSubquery()
                ? items.get(ref.index())
                : part;
        Map<Expr, Expr> moved = new HashMap<>();
        stated.parts()
                .filter(Expr.Ref.class::isInstance)
                .forEach(ref -> moved.put(ref, valueOf(ref).replace(item)));
        return new Restriction(conjunct, stated, moved, isOptional);
    }

    private static boolean failsForNull(Expr test) {
        return test instanceof Expr.Call call
                && STRICT.contains(call.operator())
                && call.arguments().stream()
                        .map(Expr::unwidened)
                        .allMatch(operand -> operand instanceof Expr.Ref || operand instanceof Expr.Constant)
                && !(call.is(Operator.IN_LIST) && call.arguments().get(0) instanceof Expr.Constant);
    }
}
