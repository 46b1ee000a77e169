package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Keeps expressions small enough to walk and to write. An operand can stand twice in an operation, as that of
 * {@code BETWEEN} does, so a short text could otherwise stand for billions of nodes.
 */
final class Weights {
    private static final int MAX_DEPTH = 200;
    private static final int MAX_NODES = 200_000;

    private final IdentityHashMap<Expr, Weight> known = new IdentityHashMap<>();

    private record Weight(long nodes, int depth) {}

    Expr checked(Expr expression) throws SQLException {
        Weight weight = weigh(expression);
        if (weight.depth > MAX_DEPTH || weight.nodes > MAX_NODES) {
            throw tooLarge();
        }
        return expression;
    }

    /** The parser leaves a very long chain of operations opaque, and its length is the cause to name. */
    static SQLException refusal(Term.Opaque term) {
        return term.children().size() > MAX_DEPTH ? tooLarge() : Errors.unsupported(term.span());
    }

    private static SQLException tooLarge() {
        return Errors.tooLarge(
                "an expression is more than " + MAX_DEPTH + " operations deep, or expands to more than " + MAX_NODES);
    }

    private Weight weigh(Expr expression) {
        if (!(expression instanceof Expr.Call call)) {
            return new Weight(1, 0);
        }
        Weight weight = known.get(call);
        if (weight == null) {
            List<Weight> arguments = call.arguments().stream().map(this::weigh).toList();
            // The guard against a division by zero repeats the dividend.
            long nodes = arguments.stream().mapToLong(Weight::nodes).sum()
                    + (call.mayDivideByZero() ? arguments.get(0).nodes : 0);
            weight = new Weight(
                    nodes + 1, arguments.stream().mapToInt(Weight::depth).max().orElse(0) + 1);
            known.put(call, weight);
        }
        return weight;
    }
}
