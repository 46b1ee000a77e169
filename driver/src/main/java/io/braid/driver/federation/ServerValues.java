package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.spi.Addition;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Stage;
import io.braid.rewriter.federation.bind.Constants;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values that only the connection's own driver and server can give: parameters as they are sent, and expressions with no column. */
final class ServerValues {
    private static final Pattern PLAIN_TEXT = Pattern.compile("(?i)text|(var)?char|character varying");

    private final Probe probe;
    private final @Nullable Stage stage;
    private final Map<Sql, Expr.Constant> known = new HashMap<>();

    ServerValues(Probe probe, @Nullable Stage stage) {
        this.probe = probe;
        this.stage = stage;
    }

    Expr.Constant parameter(int number) throws SQLException {
        Object value = probe.bindings().value(number);
        boolean isTime = value instanceof java.util.Date || value instanceof TemporalAccessor;
        boolean isFloat = value instanceof Double || value instanceof Float;
        // A driver writes a time by rules and options of its own.
        boolean isConverted = (probe.bindings().isConverted(number)
                        && (isTime || value instanceof Number || value instanceof String || value instanceof Boolean))
                || (stage != null && (isTime || (isFloat && stage.meaning().computesConstants())));
        return isConverted ? ask(new Sql("?", List.of(number)), true) : Constants.parameter(value, number);
    }

    @Nullable
    List<Expr> elements(int number) throws SQLException {
        Object value = probe.bindings().value(number);
        Object array = value instanceof Array sql ? sql.getArray() : value;
        Stream<?> elements;
        if (array instanceof Object[] objects) {
            elements = Stream.of(objects);
        } else if (array instanceof int[] ints) {
            elements = IntStream.of(ints).boxed();
        } else {
            elements = array instanceof long[] longs ? LongStream.of(longs).boxed() : null;
        }
        List<Expr> constants = new ArrayList<>();
        for (Object element : elements == null ? List.of() : elements.toList()) {
            constants.add(Constants.parameter(element, number));
        }
        return elements == null ? null : constants;
    }

    Expr.Constant evaluate(Sql expression, boolean readsClock) throws SQLException {
        try {
            if (readsClock) {
                requireNonNull(stage).holdClock();
            }
        } catch (Declined declined) {
            throw Errors.unsupported(expression);
        }
        return ask(expression, false);
    }

    private Expr.Constant ask(Sql expression, boolean isParameter) throws SQLException {
        boolean isReadOnce =
                expression.parameters().stream().map(probe.bindings()::value).anyMatch(ShippedParameters::isReadOnce);
        try {
            Declined.unless(!isReadOnce, "a parameter is a stream");
            if (!known.containsKey(expression)) {
                known.put(
                        expression,
                        probe.ask(
                                Addition.DEFINITION,
                                new RemoteQuery(Sql.format("SELECT %s", expression), probe.bindings()),
                                row -> constant(row, isParameter)));
            }
            return requireNonNull(known.get(expression));
        } catch (Declined declined) {
            throw Errors.unsupported(
                    isParameter ? "parameter " + expression.parameters().get(0) : expression);
        }
    }

    /** A text takes the type of what it meets, unless the server has been told that it is one. */
    private Expr.Constant constant(ResultSet row, boolean isParameter) throws SQLException {
        ResultSetMetaData column = row.getMetaData();
        String name = column.getColumnTypeName(1).toLowerCase(Locale.ROOT);
        Type type = switch (name.equals("year") ? Types.INTEGER : column.getColumnType(1)) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> Type.INTEGER;
            case Types.BIGINT -> Type.BIGINT;
            case Types.NUMERIC, Types.DECIMAL -> Type.numeric(1, 0);
            case Types.BOOLEAN, Types.BIT -> name.startsWith("bool") ? Type.BOOLEAN : null;
            case Types.DOUBLE -> isParameter && !name.equals("money") ? Type.DOUBLE : null;
            case Types.DATE -> Type.DATE;
            case Types.TIMESTAMP -> name.equals("timestamptz") ? Type.TIMESTAMPTZ : Type.TIMESTAMP;
            case Types.TIMESTAMP_WITH_TIMEZONE -> Type.TIMESTAMPTZ;
            case Types.TIME -> name.equals("time") ? Type.of(Type.Kind.TIME) : null;
            default -> {
                if (name.equals("uuid")) {
                    yield Type.of(Type.Kind.UUID);
                }
                if (!PLAIN_TEXT.matcher(name).matches()) {
                    yield null;
                }
                yield name.equals("text") && !isParameter ? Type.TEXT : Type.UNKNOWN;
            }
        };
        if (type == null || !row.next()) {
            throw Errors.unsupported("a value of type " + name);
        }
        String text = row.getString(1);
        if (text == null || type.isCollated()) {
            return new Expr.Constant(text == null ? Type.UNKNOWN : type, text);
        }
        Expr.Constant parsed = Constants.parse(text, type, ZoneOffset.UTC);
        return type.isInteger() ? new Expr.Constant(type, parsed.value()) : parsed;
    }
}
