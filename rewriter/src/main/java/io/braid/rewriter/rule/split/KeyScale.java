package io.braid.rewriter.rule.split;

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

/** Turns the numbers that cut points are reckoned in, which for times are seconds since 1970, into values of a column. */
record KeyScale(KeyType type, Dialect dialect) {
    private static final BigDecimal DAY = BigDecimal.valueOf(86_400);
    private static final BigDecimal FIRST_TIME = seconds(LocalDate.of(1000, 1, 1));
    private static final BigDecimal LAST_TIME = seconds(LocalDate.of(9999, 12, 31));
    // Within what every source reads exactly as a decimal.
    private static final BigDecimal LARGEST = BigDecimal.TEN.pow(28);
    private static final int DECIMALS = 9;
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    /** The nearest value above that can be written. Order is kept, so the parts cannot overlap. */
    BigDecimal round(BigDecimal value) {
        BigDecimal within = type.isTime()
                ? value.max(FIRST_TIME).min(LAST_TIME)
                : value.max(LARGEST.negate()).min(LARGEST);
        return switch (type) {
            case DATE -> within.divide(DAY, 0, RoundingMode.CEILING).multiply(DAY);
            case DECIMAL, FLOAT -> within.setScale(DECIMALS, RoundingMode.CEILING);
            default -> within.setScale(0, RoundingMode.CEILING);
        };
    }

    String literal(BigDecimal value) {
        if (!type.isTime()) {
            return dialect.numberLiteral(round(value).stripTrailingZeros());
        }
        LocalDateTime time = LocalDateTime.ofEpochSecond(round(value).longValueExact(), 0, ZoneOffset.UTC);
        return dialect.timeLiteral(
                type, type == KeyType.DATE ? time.toLocalDate().toString() : TIMESTAMP.format(time));
    }

    /** A {@code WHERE} clause that leaves out NaN, infinities and zero dates, which would make useless bounds. */
    Sql ordinaryValuesOnly(Sql column) {
        return type == KeyType.INTEGER
                ? Sql.EMPTY
                : Sql.format(
                        " WHERE %s BETWEEN %s AND %s",
                        column, Sql.of(literal(LARGEST.negate())), Sql.of(literal(LARGEST)));
    }

    private static BigDecimal seconds(LocalDate date) {
        return DAY.multiply(BigDecimal.valueOf(date.toEpochDay()));
    }
}
