package io.braid.spark.scan;

import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.PrefilterWriter;
import java.sql.Date;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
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
    private static final int MAX_DIGITS = 38;

    private final PrefilterWriter prefilters;
    private final Dialect dialect;
    private final Map<String, KeyType> columns = new HashMap<>();

    FilterWriter(ResultSetMetaData metaData, Dialect dialect) throws SQLException {
        this.dialect = dialect;
        this.prefilters = new PrefilterWriter(dialect);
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
        List<String> tests = tests(filter, type);
        return tests.stream().map(test -> column + " " + test).reduce((a, b) -> "(" + a + " AND " + b + ")");
    }

    private List<String> tests(Filter filter, KeyType type) {
        if (filter instanceof In in) {
            return prefilters.isIn(
                    Stream.of(in.values()).map(value -> value(type, value)).toList());
        }
        if (filter instanceof StringStartsWith prefix) {
            return type == KeyType.TEXT ? prefilters.startsWith(prefix.value()) : List.of();
        }
        if (filter instanceof EqualTo equal) {
            return prefilters.compare("=", value(type, equal.value()));
        }
        if (filter instanceof LessThan less) {
            return prefilters.compare("<", value(type, less.value()));
        }
        if (filter instanceof LessThanOrEqual atMost) {
            return prefilters.compare("<=", value(type, atMost.value()));
        }
        if (filter instanceof GreaterThan greater) {
            return prefilters.compare(">", value(type, greater.value()));
        }
        return filter instanceof GreaterThanOrEqual atLeast
                ? prefilters.compare(">=", value(type, atLeast.value()))
                : List.of();
    }

    /** Spark's value as the prefilters take it, or null if it is not of the column's type. */
    private static @Nullable Object value(KeyType type, @Nullable Object value) {
        Object modern = value instanceof Timestamp time
                ? time.toInstant()
                : value instanceof Date day ? day.toLocalDate() : value;
        return switch (type) {
            case DECIMAL -> modern instanceof Number ? modern : null;
            case DATE -> modern instanceof LocalDate ? modern : null;
            case TIMESTAMP ->
                modern instanceof Instant instant ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : null;
            default -> modern instanceof String ? modern : null;
        };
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
