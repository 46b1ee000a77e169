package io.braid.rewriter.rule.split;

import io.braid.rewriter.spi.Cuts;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.sql.Sql;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/**
 * Turns the numbers that cut points are reckoned in, which for times are seconds since 1970, into values of a column.
 *
 * @param hasOtherTimes whether the source has refused the dialect's form of a time
 */
record KeyScale(Cuts cuts, Dialect dialect, boolean hasOtherTimes) {
    private static final BigDecimal DAY = BigDecimal.valueOf(86_400);
    private static final BigDecimal FIRST_TIME = seconds(LocalDate.of(1000, 1, 1));
    private static final BigDecimal LAST_TIME = seconds(LocalDate.of(9999, 12, 31));
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    /** The nearest value above that can be written. Order is kept, so the parts cannot overlap. */
    BigDecimal round(BigDecimal value) {
        BigDecimal within = value.max(least()).min(greatest());
        return switch (cuts.type()) {
            case DATE -> within.divide(DAY, 0, RoundingMode.CEILING).multiply(DAY);
            case DECIMAL, FLOAT -> within.setScale(cuts.decimals(), RoundingMode.CEILING);
            default -> within.setScale(0, RoundingMode.CEILING);
        };
    }

    String literal(BigDecimal value) {
        KeyType type = cuts.type();
        if (type == KeyType.FLOAT && !dialect.isKnown()) {
            // Without an exponent it is a decimal, of which the source may have only 18 digits.
            return String.format(Locale.ROOT, "%.14E", round(value));
        }
        if (!type.isTime()) {
            return dialect.numberLiteral(round(value).stripTrailingZeros());
        }
        LocalDateTime time = LocalDateTime.ofEpochSecond(round(value).longValueExact(), 0, ZoneOffset.UTC);
        String text = type == KeyType.DATE ? time.toLocalDate().toString() : TIMESTAMP.format(time);
        return !hasOtherTimes
                ? dialect.timeLiteral(type, text)
                : switch (type) {
                    case DATE -> "{d '" + text + "'}";
                    case TIMESTAMP -> "{ts '" + text + "'}";
                    default -> "TIMESTAMP '" + text + " +00:00'";
                };
    }

    /** A {@code WHERE} clause that leaves out NaN, infinities and zero dates, which would make useless bounds. */
    Sql ordinaryValuesOnly(Sql column) {
        return cuts.type() == KeyType.INTEGER
                ? Sql.EMPTY
                : Sql.format(
                        " WHERE %s BETWEEN %s AND %s", column, Sql.of(literal(least())), Sql.of(literal(greatest())));
    }

    private BigDecimal least() {
        return cuts.type().isTime() ? FIRST_TIME : cuts.largest().negate();
    }

    private BigDecimal greatest() {
        return cuts.type().isTime() ? LAST_TIME : cuts.largest();
    }

    private static BigDecimal seconds(LocalDate date) {
        return DAY.multiply(BigDecimal.valueOf(date.toEpochDay()));
    }
}
