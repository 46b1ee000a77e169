package io.braid.rewriter.federation.pushdown;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Operator;
import java.util.List;
import java.util.stream.Stream;

/** Draws conditions that can be pushed out of an {@code OR} that cannot. */
final class Disjunctions {
    private Disjunctions() {}

    /** {@code (a AND b) OR (a AND c)} is {@code a} and {@code b OR c}. */
    static List<Expr> factor(Expr conjunct) {
        List<List<Expr>> branches = conjunct.operands(Operator.OR).stream()
                .map(branch -> branch.operands(Operator.AND))
                .toList();
        List<Expr> common = branches.get(0).stream()
                .filter(part -> branches.stream().allMatch(branch -> branch.contains(part)))
                .toList();
        List<List<Expr>> rests = branches.stream()
                .map(branch ->
                        branch.stream().filter(part -> !common.contains(part)).toList())
                .toList();
        if (rests.stream().anyMatch(List::isEmpty)) {
            return common;
        }
        return Stream.concat(
                        common.stream(),
                        Stream.of(Expr.junction(
                                Operator.OR,
                                rests.stream()
                                        .map(rest -> Expr.junction(Operator.AND, rest))
                                        .toList())))
                .toList();
    }
}
