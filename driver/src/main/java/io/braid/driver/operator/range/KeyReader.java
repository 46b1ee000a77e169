package io.braid.driver.operator.range;

import io.braid.driver.operator.Keys;
import io.braid.driver.scan.StoredRows;
import io.braid.rewriter.plan.RangeKeys;
import io.braid.rewriter.spi.KeyType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Maps the keys of a range join to longs that order the same way. */
interface KeyReader {
    /** After the call, {@code wasNull} tells whether the key was NULL. */
    long read(ResultSet row, RangeKeys.Key key) throws SQLException;

    /** A decimal becomes its place among the ranges' bounds: odd if it equals one, and even if it lies between two. */
    static KeyReader of(RangeKeys keys, StoredRows ranges) throws SQLException {
        KeyType type = keys.point().type();
        if (type != KeyType.DECIMAL) {
            return (row, key) -> Keys.readLong(key.type(), row, key.slot() + 1);
        }
        Set<Keys.Decimal> distinct = new TreeSet<>();
        for (int i = 0; i < ranges.size(); i++) {
            ResultSet row = ranges.row(i);
            Stream.of(
                            Keys.readDecimal(type, row, keys.low().key().slot() + 1),
                            Keys.readDecimal(type, row, keys.high().key().slot() + 1))
                    .filter(Objects::nonNull)
                    .forEach(distinct::add);
        }
        Keys.Decimal[] bounds = distinct.toArray(Keys.Decimal[]::new);
        return (row, key) -> {
            Keys.Decimal value = Keys.readDecimal(type, row, key.slot() + 1);
            int place = value == null ? 0 : Arrays.binarySearch(bounds, value);
            return place >= 0 ? 2L * place + 1 : 2L * (-place - 1);
        };
    }
}
