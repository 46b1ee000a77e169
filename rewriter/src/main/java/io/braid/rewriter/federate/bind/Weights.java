package io.braid.rewriter.federate.bind;

import io.braid.rewriter.federate.model.Errors;
import io.braid.rewriter.federate.model.Expr;
import java.sql.SQLException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps expressions small enough to walk and to write. An operand can stand twice in an operation, as that of
 * {@code BETWEEN} does, so a short text could otherwise stand for billions of nodes.
 */
final class Weights {
    private static final int MAX_DEPTH = 200;
    private static final int MAX_NODES = 200_000;
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\d+)}");

    private final IdentityHashMap<Expr, Weight> known = new IdentityHashMap<>();

    private record Weight(long nodes, int depth) {}

    Expr checked(Expr expression) throws SQLException {
        Weight weight = weigh(expression);
        if (weight.depth > MAX_DEPTH || weight.nodes > MAX_NODES) {
            throw Errors.tooLarge("an expression is more than " + MAX_DEPTH
                    + " operations deep, or expands to more than " + MAX_NODES);
        }
        return expression;
    }

    private Weight weigh(Expr expression) {
        if (!(expression instanceof Expr.Call call)) {
            return new Weight(1, 0);
        }
        Weight weight = known.get(call);
        if (weight == null) {
            List<Weight> arguments = call.arguments().stream().map(this::weigh).toList();
            long nodes = Stream.of(
                            call.form().duckDb(),
                            call.form().postgres(),
                            call.form().mySql())
                    .filter(Objects::nonNull)
                    .mapToLong(form -> PLACEHOLDER
                            .matcher(form)
                            .results()
                            .mapToLong(use -> arguments.get(Integer.parseInt(use.group(1))).nodes)
                            .sum())
                    .max()
                    .orElse(0);
            weight = new Weight(
                    nodes + 1, arguments.stream().mapToInt(Weight::depth).max().orElse(0) + 1);
            known.put(call, weight);
        }
        return weight;
    }
}
