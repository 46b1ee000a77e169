package io.braid.spark.scan;

import io.braid.rewriter.dialect.Dialect;
import io.braid.rewriter.facts.KeyType;
import io.braid.rewriter.lex.LexicalRules;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.sources.And;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.IsNotNull;
import org.apache.spark.sql.sources.IsNull;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Not;
import org.apache.spark.sql.sources.Or;
import org.apache.spark.sql.sources.StringStartsWith;
import org.jspecify.annotations.Nullable;

/** Writes Spark's filters as SQL that keeps every row that Spark would, under any collation or time zone. */
final class FilterWriter {
    private static final int LONGEST_LIST = 1_000;
    private static final int MAX_DIGITS = 38;
    // More than any two time zones differ by.
    private static final int SLACK_DAYS = 2;
    // Calendars differ before the first, and infinity is read as a time in the year after the last.
    private static final int FIRST_YEAR = 1753;
    private static final int LAST_YEAR = 9998;

    private final Dialect dialect;
    private final Map<String, KeyType> columns = new HashMap<>();

    FilterWriter(ResultSetMetaData metaData, Dialect dialect) throws SQLException {
        this.dialect = dialect;
        for (int i = 1; i <= metaData.getColumnCount(); i++) {
            columns.put(metaData.getColumnLabel(i), type(metaData, i));
        }
    }

    /** The clause, with a space before it; nothing if no filter can be pushed. */
    String where(Filter[] filters) {
        List<String> conditions =
                Stream.of(filters).flatMap(filter -> write(filter).stream()).toList();
        return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    }

    private Optional<String> write(Filter filter) {
        if (filter instanceof And and) {
            return Stream.concat(write(and.left()).stream(), write(and.right()).stream())
                    .reduce((a, b) -> "(" + a + " AND " + b + ")");
        }
        if (filter instanceof Or or) {
            return write(or.left()).flatMap(a -> write(or.right()).map(b -> "(" + a + " OR " + b + ")"));
        }
        String[] names = filter.references();
        KeyType type = names.length == 1 ? columns.getOrDefault(names[0], KeyType.OTHER) : KeyType.OTHER;
        if (type == KeyType.OTHER) {
            return Optional.empty();
        }
        String column = dialect.quote(names[0]);
        if (filter instanceof Not not) {
            // Only these are exact, and so can be turned round.
            boolean exact = type == KeyType.DECIMAL && (not.child() instanceof EqualTo || not.child() instanceof In);
            return exact ? write(not.child()).map(inner -> "NOT (" + inner + ")") : Optional.empty();
        }
        if (filter instanceof IsNotNull) {
            return Optional.of(column + " IS NOT NULL");
        }
        if (filter instanceof IsNull) {
            // MySQL's drivers can read a zero date as NULL.
            return type.isTime() ? Optional.empty() : Optional.of(column + " IS NULL");
        }
        if (filter instanceof In in) {
            List<String> values = Stream.of(in.values())
                    .flatMap(value -> literal(type, value).stream())
                    .toList();
            return values.size() == in.values().length && !values.isEmpty() && values.size() <= LONGEST_LIST
                    ? Optional.of(column + " IN (" + String.join(", ", values) + ")")
                    : Optional.empty();
        }
        if (filter instanceof StringStartsWith prefix) {
            return prefix.value().matches("[A-Za-z0-9 .:/-]*") && dialect.family() != LexicalRules.Family.STANDARD
                    ? literal(type, prefix.value() + "%").map(pattern -> column + " LIKE " + pattern)
                    : Optional.empty();
        }
        return comparison(filter, column, type);
    }

    private Optional<String> comparison(Filter filter, String column, KeyType type) {
        if (filter instanceof EqualTo equal) {
            return type == KeyType.TIMESTAMP
                    ? write(new And(
                            new GreaterThan(equal.attribute(), equal.value()),
                            new LessThan(equal.attribute(), equal.value())))
                    : compare(column, type, "=", equal.value());
        }
        if (type == KeyType.TEXT) {
            return Optional.empty();
        }
        if (filter instanceof LessThan less) {
            return compare(column, type, "<", less.value());
        }
        if (filter instanceof LessThanOrEqual atMost) {
            return compare(column, type, "<=", atMost.value());
        }
        if (filter instanceof GreaterThan greater) {
            return compare(column, type, ">", greater.value());
        }
        return filter instanceof GreaterThanOrEqual atLeast
                ? compare(column, type, ">=", atLeast.value())
                : Optional.empty();
    }

    private Optional<String> compare(String column, KeyType type, String operator, Object value) {
        if (type != KeyType.TIMESTAMP) {
            return literal(type, value).map(literal -> column + " " + operator + " " + literal);
        }
        Object time = value instanceof Timestamp old ? old.toInstant() : value;
        return time instanceof Instant instant
                ? compare(
                        column,
                        KeyType.DATE,
                        operator,
                        LocalDate.ofInstant(instant, ZoneOffset.UTC)
                                .plusDays(operator.startsWith("<") ? SLACK_DAYS + 1 : -SLACK_DAYS))
                : Optional.empty();
    }

    private Optional<String> literal(KeyType type, @Nullable Object value) {
        if (type == KeyType.DECIMAL
                && value instanceof Number number
                && !(value instanceof Double || value instanceof Float)) {
            return Optional.of(dialect.numberLiteral(new BigDecimal(number.toString())));
        }
        if (type == KeyType.DATE
                && (value instanceof Date old ? old.toLocalDate() : value) instanceof LocalDate day
                && day.getYear() >= FIRST_YEAR
                && day.getYear() <= LAST_YEAR) {
            return Optional.of(dialect.timeLiteral(type, day.toString()));
        }
        return type == KeyType.TEXT && value instanceof String text ? dialect.stringLiteral(text) : Optional.empty();
    }

    /** {@code DECIMAL} stands for any number that Spark holds without rounding. */
    private static KeyType type(ResultSetMetaData metaData, int column) throws SQLException {
        String name = metaData.getColumnTypeName(column).toLowerCase(Locale.ROOT);
        int precision = metaData.getPrecision(column);
        return switch (metaData.getColumnType(column)) {
            case Types.SMALLINT, Types.INTEGER, Types.BIGINT -> name.equals("oid") ? KeyType.OTHER : KeyType.DECIMAL;
            case Types.NUMERIC, Types.DECIMAL ->
                precision > 0 && precision <= MAX_DIGITS && metaData.getScale(column) >= 0
                        ? KeyType.DECIMAL
                        : KeyType.OTHER;
            case Types.DATE -> name.equals("date") ? KeyType.DATE : KeyType.OTHER;
            case Types.TIMESTAMP -> KeyType.TIMESTAMP;
            // Enums and JSON are reported so too, and would reject a constant.
            case Types.VARCHAR, Types.NVARCHAR ->
                name.matches("n?varchar2?|text|string") ? KeyType.TEXT : KeyType.OTHER;
            default -> KeyType.OTHER;
        };
    }
}
