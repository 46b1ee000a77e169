package io.braid.rewriter.dialect.mysql;

import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code a - b} of numbers, or the whole units between two times.
 *
 * @param unit null for numbers
 * @param isCapped whether it stops at 838 hours, so that a limit near that is none
 */
record MySqlDifference(
        Expression minuend, Expression subtrahend, @Nullable String unit, boolean isCapped)
        implements Phrasings.Difference {
    private static final Pattern UNIT =
            Pattern.compile("(?:sql_tsi_)?(microsecond|second|minute|hour|day|week|month|quarter|year)");

    static Optional<Phrasings.Difference> of(Term expression) {
        List<Term> times = expression.argumentsOf("time_to_sec").stream()
                .flatMap(time -> time.argumentsOf("timediff").stream())
                .toList();
        if (times.size() == 2) {
            return between(times.get(0), times.get(1), "SECOND", true);
        }
        List<Term> parts =
                expression.callOf("datediff").map(Term.Call::arguments).orElse(expression.sidesOf("-"));
        if (parts.size() == 2) {
            return between(parts.get(0), parts.get(1), expression.is("-") ? null : "DAY", false);
        }
        List<Term> counted = expression.argumentsOf("timestampdiff");
        Matcher unit = UNIT.matcher(counted.size() == 3 ? counted.get(0).spelling() : "");
        return unit.matches()
                ? between(counted.get(2), counted.get(1), unit.group(1).toUpperCase(Locale.ROOT), false)
                : Optional.empty();
    }

    private static Optional<Phrasings.Difference> between(
            Term minuend, Term subtrahend, @Nullable String unit, boolean isCapped) {
        return Optional.of(new MySqlDifference(Expression.of(minuend), Expression.of(subtrahend), unit, isCapped));
    }

    @Override
    public Optional<Expression> tieCheck(Expression value, Phrasings.Operands operands) throws SQLException, Declined {
        KeyType type = operands.type(value).type();
        boolean isExact = unit == null
                ? type != KeyType.FLOAT
                : !isCapped && unit.matches(type == KeyType.DATE ? "(MICRO)?SECOND|MINUTE|HOUR|DAY" : "(MICRO)?SECOND");
        if (!isExact) {
            throw Phrasings.roundedDistance();
        }
        return "SECOND".equals(unit)
                ? Optional.of(value.in("IF(MICROSECOND($1) > 0, ~0 + LENGTH($1), 0)"))
                : Optional.empty();
    }

    @Override
    public Expression amount(Expression limit, Phrasings.Operands operands) {
        return limit.in(MySqlPhrasings.NUMBER);
    }

    @Override
    public List<Implication> within(
            Expression lesser, Expression greater, Expression amount, boolean movesLesser, Phrasings.Operands operands)
            throws SQLException, Declined {
        DescribedColumn a = operands.type(lesser);
        DescribedColumn b = operands.type(greater);
        if (!(unit == null
                ? a.type().isNumber() && b.type().isNumber()
                : a.type().isTime() && b.type().isTime())) {
            throw Phrasings.incomparable(a, b);
        }
        String sign = movesLesser ? "-" : "+";
        Expression moved = movesLesser ? lesser : greater;
        Expression still = movesLesser ? greater : lesser;
        if (unit == null) {
            Expression shifted = Expression.format(
                    "($1 " + sign + " ($2 + (ABS($1) + ABS($2)) * 1e-14))", moved.in(MySqlPhrasings.NUMBER), amount);
            Expression image = still.in(MySqlPhrasings.NUMBER);
            return List.of(Implication.of(
                    movesLesser ? shifted : image, movesLesser ? image : shifted, Implication.Scale.NUMBERS, true));
        }
        // The count is cut to whole units, a month may end early, and a sum past the calendar is NULL.
        int slack = unit.matches("MONTH|QUARTER|YEAR") ? 2 : 1;
        Expression shifted = Expression.format(
                "IF(($1) IS NULL OR $2 IS NULL, NULL, COALESCE(CAST($1 AS DATETIME(6)) " + sign
                        + " INTERVAL (CAST(CEIL($2) AS SIGNED) + " + slack + ") " + unit + " + 0e0, " + sign + "1e15))",
                moved,
                isCapped ? amount.in("IF($1 < 3e6, $1, 1e12)") : amount);
        Expression image = MySqlPhrasings.time(still, movesLesser ? b : a);
        if (!movesLesser) {
            return List.of(Implication.of(image, shifted, MySqlPhrasings.TIMES, true));
        }
        // February 30 counts as a day in March, but its digits come before those.
        Expression checked = Expression.format(
                "IF(DAYOFMONTH($1) > 28 AND NOT (($1) + INTERVAL 0 DAY <=> ($1)), ~0 + DAYOFMONTH($1), $2)",
                still,
                image);
        return List.of(new Implication(
                new Implication.End(shifted, false),
                new Implication.End(image, false, checked),
                MySqlPhrasings.TIMES,
                true));
    }
}
