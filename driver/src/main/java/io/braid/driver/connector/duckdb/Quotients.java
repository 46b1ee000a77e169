package io.braid.driver.connector.duckdb;

import io.braid.rewriter.dialect.duckdb.DuckDbRenderer;
import io.braid.rewriter.federation.model.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Decimal division as PostgreSQL does it, where DuckDB's would give a double. */
final class Quotients {
    private static final int SIGNIFICANT_DIGITS = 16;
    private static final int FEWEST_DIGITS_KEPT = 12;
    // PostgreSQL counts in groups of four digits.
    private static final int GROUP = 4;

    private Quotients() {}

    static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
        if (divisor.signum() == 0) {
            throw new ArithmeticException("[22012] division by zero");
        }
        int weight = weight(dividend) - weight(divisor) - (firstGroup(dividend) <= firstGroup(divisor) ? 1 : 0);
        int scale = Math.max(SIGNIFICANT_DIGITS - weight * GROUP, Math.max(dividend.scale(), divisor.scale()));
        return fit(dividend.divide(divisor, Math.max(0, scale), RoundingMode.HALF_UP));
    }

    /** Rounds to the scale in which quotients are carried, unless too little of the value would be left. */
    static BigDecimal fit(BigDecimal value) {
        BigDecimal fitted = value.setScale(Type.QUOTIENT_SCALE, RoundingMode.HALF_UP);
        if (fitted.precision() > Type.MAX_DIGITS
                || (fitted.precision() < FEWEST_DIGITS_KEPT && fitted.compareTo(value) != 0)) {
            throw new ArithmeticException("[22003] Out of Range: " + value + " does not fit "
                    + new DuckDbRenderer().mapping(Type.QUOTIENT).name() + "; cast an operand to float8");
        }
        return fitted;
    }

    private static int weight(BigDecimal value) {
        return value.signum() == 0 ? 0 : Math.floorDiv(value.precision() - value.scale() - 1, GROUP);
    }

    private static int firstGroup(BigDecimal value) {
        return value.abs().movePointLeft(weight(value) * GROUP).intValue();
    }
}
