package io.braid.driver.operator.range;

import io.braid.driver.operator.Keys;
import io.braid.rewriter.plan.Plan.Aggregate.Partial;
import io.braid.rewriter.spi.KeyType;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One partial aggregate of one group. A sum keeps every digit, and an extreme keeps the source's own text. */
final class Accumulator {
    private final Partial partial;
    private long count;
    private @Nullable BigDecimal sum;
    private Keys.@Nullable Decimal extreme;
    private @Nullable String extremeText;

    Accumulator(Partial partial) {
        this.partial = partial;
    }

    void countRow() {
        count++;
    }

    /** A number that is not finite fails a sum, with an error about data. */
    void add(ResultSet row, int column) throws SQLException {
        switch (partial.kind()) {
            case COUNT -> count += row.getLong(column);
            case SUM -> {
                BigDecimal term = partial.type() == KeyType.INTEGER
                        ? BigDecimal.valueOf(row.getLong(column))
                        : row.getBigDecimal(column);
                if (!row.wasNull()) {
                    sum = sum == null ? term : sum.add(term);
                }
            }
            case MIN, MAX -> {
                Keys.Decimal value = Keys.readDecimal(partial.type(), row, column);
                int beyond = partial.kind() == Partial.Kind.MAX ? 1 : -1;
                if (value != null && (extreme == null || beyond * value.compareTo(extreme) > 0)) {
                    extreme = value;
                    extremeText = row.getString(column);
                }
            }
        }
    }

    @Nullable
    String text() {
        return switch (partial.kind()) {
            case COUNT -> Long.toString(count);
            case SUM -> sum == null ? null : sum.toPlainString();
            case MIN, MAX -> extremeText;
        };
    }
}
