package io.braid.rewriter.federate.write;

import io.braid.rewriter.Declined;
import io.braid.rewriter.dialect.MySqlDialect;
import io.braid.rewriter.dialect.PostgresDialect;
import io.braid.rewriter.federate.model.Engine;
import io.braid.rewriter.federate.model.Expr;
import io.braid.rewriter.federate.model.TimeSpan;
import io.braid.rewriter.federate.model.Times;
import io.braid.rewriter.federate.model.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Locale;

/** Writes constants. Text is quoted so that it stays text under every setting of each engine. */
final class ConstantWriter {
    private ConstantWriter() {}

    static String write(Expr.Constant constant, Engine engine) throws Declined {
        Type type = constant.type();
        Object value = constant.value();
        if (engine == Engine.DUCKDB) {
            return "CAST(" + (value == null ? "NULL" : duckDbString(text(value, type, engine))) + " AS "
                    + type.inDuckDb() + ")";
        }
        if (value instanceof Long || value instanceof BigDecimal || value instanceof Boolean) {
            String text = text(value, type, engine);

            return text.startsWith("-") ? "(" + text + ")" : text;
        }
        Declined.unless(engine != Engine.OTHER, "Braid sends this source no values");
        if (engine == Engine.POSTGRES) {
            String text = value == null ? null : text(value, type, engine);
            Declined.unless(text == null || text.indexOf('\0') < 0, "PostgreSQL cannot hold a zero character");
            return (text == null ? "NULL" : PostgresDialect.string(text)) + "::" + type.inPostgres();
        }
        return value == null ? "NULL" : inMySql(value, type);
    }

    private static String inMySql(Object value, Type type) throws Declined {
        if (value instanceof Double number) {
            Declined.unless(Double.isFinite(number), "MySQL has no " + number);
            return "(" + (number.toString().contains("E") ? number.toString() : number + "E0") + ")";
        }
        if (value instanceof String text) {
            return type.is(Type.Kind.BINARY) ? "X'" + text + "'" : MySqlDialect.string(text);
        }
        Declined.unless(!(value instanceof TimeSpan), "MySQL has no intervals");
        // A TIMESTAMP column is read in UTC.
        Object local = value instanceof OffsetDateTime time && Times.isOrdinary(time.toLocalDate())
                ? time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()
                : value;
        String text = text(local, type, Engine.MYSQL);
        Declined.unless(text.matches("[\\d :.-]+") && !text.matches("\\d{5}.*"), "MySQL has no such time as " + text);
        return (local instanceof LocalDate ? "DATE '" : local instanceof LocalTime ? "TIME '" : "TIMESTAMP '") + text
                + "'";
    }

    private static String duckDbString(String text) {
        return "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'";
    }

    private static String text(Object value, Type type, Engine engine) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        if (value instanceof TimeSpan span) {
            return span.months() + " months " + span.days() + " days " + span.seconds() + " seconds";
        }
        if (value instanceof LocalTime time) {
            return Times.format(time);
        }
        if (value instanceof LocalDate date) {
            return time(date, "", engine);
        }
        if (value instanceof LocalDateTime time) {
            return time(time.toLocalDate(), " " + Times.format(time.toLocalTime()), engine);
        }
        if (value instanceof OffsetDateTime time) {
            return time(
                    time.toLocalDate(),
                    " " + Times.format(time.toLocalTime())
                            + time.getOffset().getId().replace("Z", "+00"),
                    engine);
        }
        if (type.is(Type.Kind.BINARY)) {
            return engine == Engine.DUCKDB ? value.toString().replaceAll("..", "\\\\x$0") : "\\x" + value;
        }
        return value.toString();
    }

    private static String time(LocalDate date, String rest, Engine engine) {
        if (date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN)) {
            return date.equals(LocalDate.MAX) ? "infinity" : "-infinity";
        }
        int year = date.getYear();
        String day = String.format(
                Locale.ROOT, "%04d-%02d-%02d", year < 1 ? 1 - year : year, date.getMonthValue(), date.getDayOfMonth());
        return year >= 1 ? day + rest : engine == Engine.DUCKDB ? day + " (BC)" + rest : day + rest + " BC";
    }
}
