package io.braid.rewriter.dialect.postgres;

import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * {@code a - b} of numbers, dates or times.
 *
 * @param inSeconds whether the interval is taken as its number of seconds
 */
record PostgresDifference(Expression minuend, Expression subtrahend, Term subtraction, boolean inSeconds)
        implements Phrasings.Difference {
    static Optional<Phrasings.Difference> of(Term expression) {
        List<Term> field = expression.argumentsOf("extract", "date_part");
        boolean inSeconds = field.size() == 2 && field.get(0).spelling().matches("'?epoch'?");
        Term subtraction = inSeconds ? field.get(1) : expression;
        List<Term> sides = subtraction.sidesOf("-");
        return sides.isEmpty()
                ? Optional.empty()
                : Optional.of(new PostgresDifference(
                        Expression.of(sides.get(0)), Expression.of(sides.get(1)), subtraction, inSeconds));
    }

    @Override
    public Optional<Expression> tieCheck(Expression value, Phrasings.Operands operands) throws SQLException, Declined {
        if (operands.type(value).type() == KeyType.FLOAT) {
            throw Phrasings.roundedDistance();
        }
        return Optional.empty();
    }

    @Override
    public Expression amount(Expression limit, Phrasings.Operands operands) throws SQLException, Declined {
        boolean isInterval = !inSeconds
                && operands.type(Expression.of(subtraction)).typeName().equals("interval");
        return limit.in(isInterval ? PostgresImages.SECONDS : "($1)::float8");
    }

    @Override
    public List<Implication> within(
            Expression lesser, Expression greater, Expression amount, boolean movesLesser, Phrasings.Operands operands)
            throws SQLException, Declined {
        DescribedColumn a = operands.type(lesser);
        DescribedColumn b = operands.type(greater);
        boolean areDates = a.type() == KeyType.DATE && b.type() == KeyType.DATE;
        boolean areTimes = a.type().isTime() && b.type().isTime();
        if (!areTimes
                && !(a.type().isNumber() && b.type().isNumber())
                && !(a.typeName().equals("time") && b.typeName().equals("time"))) {
            throw Phrasings.incomparable(a, b);
        }
        // On the first scale the images are the numbers themselves, or seconds.
        Implication plain =
                PostgresImages.ordered(lesser, a, greater, b, operands).get(0);
        Expression shift = areDates ? amount.in("($1) * 86400") : amount;
        // The slack covers the rounding of the user's own arithmetic, and of ours.
        boolean hasReal = a.typeName().equals("float4") || b.typeName().equals("float4");
        String slack = "(abs($1) + abs($2)) * " + (hasReal ? "1e-6" : "1e-14")
                + (a.type().isNumber() ? "" : " + 1e-5");
        if (!movesLesser) {
            return List.of(Implication.of(
                    plain.lesser().image(),
                    Expression.format(
                            "($1 + ($2) + (" + slack + "))", plain.greater().image(), shift),
                    plain.scale(),
                    true));
        }
        return List.of(Implication.of(
                Expression.format(
                        atMost("$1 - ($2) - (" + slack + ")"), plain.lesser().image(), shift),
                plain.greater().image(),
                plain.scale(),
                true));
    }

    /** A sum of infinities is NaN, which is above every number and so is safe only as an upper end. */
    private static String atMost(String sum) {
        return "CASE WHEN " + sum + " = 'NaN' THEN '-infinity' ELSE " + sum + " END";
    }
}
