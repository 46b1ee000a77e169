package io.braid.rewriter.spi;

import java.math.BigDecimal;

/**
 * The points at which a column can be divided. Only the source compares them, so it may be a column whose order the driver cannot follow.
 *
 * @param decimals the most that a number among them may have
 * @param largest of those numbers. Some sources refuse to compare a column with one that its type could not hold
 */
public record Cuts(KeyType type, int decimals, BigDecimal largest) {
    private static final int MOST_DECIMALS = 9;
    private static final int MOST_DIGITS = 38;

    /** Where the size of the column's type is not known, or does not matter. */
    public static Cuts of(KeyType type) {
        return new Cuts(type, type == KeyType.INTEGER ? 0 : MOST_DECIMALS, BigDecimal.TEN.pow(28));
    }

    /** Within the size that a driver reports. */
    public static Cuts of(KeyType type, int precision, int scale) {
        if (type == KeyType.INTEGER) {
            return new Cuts(type, 0, BigDecimal.valueOf(Long.MAX_VALUE));
        }
        if (type != KeyType.DECIMAL || precision <= 0 || precision > MOST_DIGITS || scale < 0 || scale > precision) {
            return of(type);
        }
        int decimals = Math.min(scale, MOST_DECIMALS);
        return new Cuts(
                type, decimals, BigDecimal.TEN.pow(precision - scale).subtract(BigDecimal.ONE.movePointLeft(decimals)));
    }

    public boolean exist() {
        return type.isNumber() || type.isTime();
    }
}
