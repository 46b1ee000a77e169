package io.braid.rewriter.rule.range;

import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * An address that agrees with a network's in the bits of that network's mask lies in its range. Only the lowest 32 bits are compared, as nothing tells
 * how many an address has.
 *
 * <pre>
 * ip &amp; n.mask = n.base       ip &gt;&gt; n.free = n.base &gt;&gt; n.free       (ip &gt;&gt; n.free) &lt;&lt; n.free = n.base
 * </pre>
 */
record Networks(Phrasings phrasings, Scope scope) {
    static final Set<String> OPERATORS = Set.of("&", ">>");
    private static final String LOWEST = "(($1) & 4294967295)";

    /** Whether one side of an equality is masked or shifted by a column. */
    static boolean mayBe(Term condition) {
        return condition.sidesOf("=").stream()
                .map(side -> side.sidesOf("&", ">>", "<<"))
                .anyMatch(operands -> !operands.isEmpty()
                        && operands.stream()
                                .noneMatch(operand -> operand.columns().isEmpty()));
    }

    List<Implication> implied(Term equality) throws SQLException, Declined {
        for (Comparison test : Comparison.equalities(equality)) {
            Expression network = Expression.of(test.right());
            List<Term> masked = test.left().sidesOf("&");
            for (int i = 0; i < masked.size(); i++) {
                if (fits(masked.get(i), masked.get(1 - i), network)) {
                    Expression base = bits(network);
                    return between(
                            base,
                            masked.get(i),
                            Expression.format("$1 | ~$2", base, bits(Expression.of(masked.get(1 - i)))),
                            false);
                }
            }
            List<Term> back = test.left().sidesOf("<<");
            List<Term> shifted = (back.isEmpty() ? test.left() : back.get(0)).sidesOf(">>");
            if (!shifted.isEmpty()
                    && (back.isEmpty() || back.get(1).isSameAs(shifted.get(1)))
                    && fits(shifted.get(0), shifted.get(1), network)) {
                return ofShift(shifted.get(0), Expression.of(shifted.get(1)), bits(network), back.isEmpty());
            }
        }
        return List.of();
    }

    /** Sources differ on a shift by a whole word or more, so such a network is taken to hold every address. */
    private List<Implication> ofShift(Term address, Expression free, Expression network, boolean isShifted)
            throws SQLException, Declined {
        Declined.unless(LooseEqualities.isExact(scope.type(free)), free + " is no exact number");
        Expression base = isShifted ? Expression.format("($1 << ($2))", network, free) : network;
        Expression last = Expression.format("$1 | ((4294967296 >> (32 - ($2))) - 1)", base, free);
        String ifUsual = "CASE WHEN ($1) IN ("
                + IntStream.range(0, Integer.SIZE).mapToObj(String::valueOf).collect(Collectors.joining(","))
                + ") THEN $2 END";
        return between(Expression.format(ifUsual, free, base), address, Expression.format(ifUsual, free, last), true);
    }

    private boolean fits(Term address, Term mask, Expression network) throws SQLException, Declined {
        return scope.areApart(Expression.of(address), network)
                && scope.relationsOf(mask).equals(scope.relationsOf(network));
    }

    private List<Implication> between(Expression first, Term address, Expression last, boolean isOpen)
            throws SQLException, Declined {
        Expression point = bits(Expression.of(address)).in(LOWEST);
        return List.of(
                phrasings
                        .ordered(first.in(LOWEST), point, scope)
                        .get(0)
                        .opened(isOpen, false)
                        .thatMayFail(),
                phrasings
                        .ordered(point, last.in(LOWEST), scope)
                        .get(0)
                        .opened(false, isOpen)
                        .thatMayFail());
    }

    private Expression bits(Expression integer) throws SQLException, Declined {
        return phrasings.asBits(integer, scope);
    }
}
