package io.braid.rewriter.spi;

import java.sql.Types;
import java.util.Set;

/**
 * A column of a result.
 *
 * @param jdbcType one of {@link Types}
 * @param typeName the driver's, in lower case
 */
public record DescribedColumn(
        String name, KeyType type, boolean nullable, int jdbcType, String typeName, Digits digits, Cuts cuts) {
    private static final Set<Integer> FRACTIONS =
            Set.of(Types.DECIMAL, Types.NUMERIC, Types.REAL, Types.FLOAT, Types.DOUBLE);

    public DescribedColumn(String name, KeyType type, boolean nullable, int jdbcType, String typeName) {
        this(name, type, nullable, jdbcType, typeName, Digits.NONE, Cuts.of(type));
    }

    /** Those of a decimal. */
    public record Digits(int precision, int scale) {
        public static final Digits NONE = new Digits(0, 0);
    }

    public DescribedColumn as(KeyType other, Cuts otherCuts) {
        return new DescribedColumn(name, other, nullable, jdbcType, typeName, digits, otherCuts);
    }

    /** Whether it is a decimal or a float, of whatever kind. */
    public boolean hasFraction() {
        return FRACTIONS.contains(jdbcType);
    }
}
