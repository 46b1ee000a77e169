package io.braid.bench.measure;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;

/** Compares times, and prints them to three significant digits. */
public final class Times {
    private static final MathContext DIGITS = new MathContext(3);

    private Times() {}

    public static String format(Duration time) {
        long nanos = time.toNanos();
        if (nanos < 1_000_000) {
            return scaled(nanos, 3) + " us";
        }
        if (time.toHours() > 0) {
            return BigDecimal.valueOf(time.toSeconds())
                            .divide(BigDecimal.valueOf(3600), DIGITS)
                            .toPlainString() + " h";
        }
        return nanos < 1_000_000_000 ? scaled(nanos, 6) + " ms" : scaled(nanos, 9) + " s";
    }

    public static double ratio(Duration dividend, Duration divisor) {
        return (double) dividend.toNanos() / divisor.toNanos();
    }

    private static String scaled(long nanos, int scale) {
        return BigDecimal.valueOf(nanos, scale).round(DIGITS).toPlainString();
    }
}
