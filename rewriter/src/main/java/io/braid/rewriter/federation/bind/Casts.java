package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Catalogs;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Expr.Constant;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.syntax.Term;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Conversions between types: those that PostgreSQL makes by itself, and those that the user asks for. */
final class Casts {
    private static final Map<String, Kind> NAMES = names();

    private final Catalogs catalogs;

    private final Meaning meaning;

    Casts(Catalogs catalogs) throws SQLException {
        this.meaning = catalogs.meaning();
        this.catalogs = catalogs;
    }

    /** Brings operands to the one type in which PostgreSQL would combine them. */
    List<Expr> unify(String operation, List<Expr> operands) throws SQLException {
        if (operands.stream().anyMatch(operand -> operand.type().equals(Type.FLAG))
                && operands.stream().anyMatch(this::isTruth)) {
            List<Expr> conditions = new ArrayList<>();
            for (Expr operand : operands) {
                conditions.add(condition(operand));
            }
            return conditions;
        }
        Type known = Type.UNKNOWN;
        for (Expr operand : operands) {
            known = common(operation, known, operand.type());
        }
        // A literal may need more digits than the type that it is read as.
        List<Expr> read = new ArrayList<>();
        Type type = known.is(Kind.UNKNOWN) ? Type.TEXT : known;
        for (Expr operand : operands) {
            Expr resolved = resolve(operand, known);
            type = common(operation, type, resolved.type());
            read.add(resolved);
        }
        List<Expr> unified = new ArrayList<>();
        for (Expr operand : read) {
            unified.add(widen(operand, type));
        }
        return unified;
    }

    private boolean isTruth(Expr operand) {
        return !meaning.computesConstants()
                && (operand.type().is(Kind.BOOLEAN)
                        || (operand instanceof Constant constant
                                && constant.value() instanceof String text
                                && text.matches("(?i)t|f|true|false")));
    }

    /** The type in which whole numbers of this type are added and multiplied. */
    Type arithmeticOn(Type type) {
        return type.isInteger() ? meaning.arithmeticOn(Type.of(type.kind())) : type;
    }

    /** As {@link #unify}, for values of which one is returned. Between padded and plain text, the first decides. */
    List<Expr> alternatives(String operation, List<Expr> operands) throws SQLException {
        List<Type> texts = operands.stream()
                .map(Expr::type)
                .filter(type -> type.isCollated() && !type.is(Kind.UNKNOWN))
                .toList();
        if (texts.stream().distinct().count() == 1
                && texts.get(0).is(Kind.ENUM)
                && operands.stream().allMatch(operand -> isOf(operand, texts.get(0)))) {
            return operands.stream()
                    .map(operand ->
                            operand instanceof Constant label ? new Constant(texts.get(0), label.value()) : operand)
                    .toList();
        }
        if (texts.stream().noneMatch(type -> type.is(Kind.CHAR))) {
            return unify(operation, asReals(operands));
        }
        if (texts.get(0).is(Kind.CHAR)) {
            return padded(operation, operands, texts.get(0));
        }
        List<Expr> plain = new ArrayList<>();
        for (Expr operand : operands) {
            plain.add(text(operation, operand));
        }
        return plain;
    }

    private static boolean isOf(Expr operand, Type enumeration) {
        return operand instanceof Constant constant
                ? constant.value() == null
                        || enumeration.labels().contains(constant.value().toString())
                : operand.type().equals(enumeration);
    }

    /** In a list, unlike in a comparison, a real takes exact numbers into its own type. */
    List<Expr> asReals(List<Expr> operands) throws SQLException {
        Type real = Type.of(Kind.REAL);
        if (operands.stream().noneMatch(operand -> operand.type().is(Kind.REAL))
                || operands.stream().anyMatch(operand -> operand.type().is(Kind.DOUBLE))) {
            return operands;
        }
        List<Expr> reals = new ArrayList<>();
        for (Expr operand : operands) {
            if (!operand.type().isExact()) {
                reals.add(operand);
            } else if (operand instanceof Constant constant && constant.value() != null) {
                reals.add(Constants.parse(constant.value().toString(), real, catalogs));
            } else {
                throw Errors.unsupported("a list of real and " + operand.type() + " values");
            }
        }
        return reals;
    }

    /** DuckDB holds a {@code char} without its padding, so the type's one length must give each value's back. */
    private List<Expr> padded(String operation, List<Expr> operands, Type type) throws SQLException {
        List<Expr> padded = new ArrayList<>();
        for (Expr operand : operands) {
            if (operand instanceof Constant constant
                    && constant.type().is(Kind.UNKNOWN)
                    && fills(constant.value(), type)) {
                padded.add(new Constant(type, constant.value()));
            } else if (operand.type().equals(type)) {
                padded.add(operand);
            } else {
                throw Errors.unsupported(
                        operation + " of " + type + " and a value of another length (cast the char to text)");
            }
        }
        return padded;
    }

    private static boolean fills(@Nullable Object literal, Type type) {
        return !(literal instanceof String text)
                || (text.codePointCount(0, text.length()) >= type.precision() && !text.endsWith(" "));
    }

    /** Gives a string literal or NULL a type; anything else is left alone. */
    Expr resolve(Expr expression, Type wanted) throws SQLException {
        if (!(expression instanceof Constant constant) || !constant.type().is(Kind.UNKNOWN)) {
            return expression;
        }
        Type type = wanted.is(Kind.UNKNOWN) ? Type.TEXT : wanted;
        if (constant.value() == null) {
            return new Constant(type, null);
        }
        Constant parsed = Constants.parse(constant.value().toString(), type, catalogs);
        return parsed.value() instanceof Long whole ? Constants.of(whole) : parsed;
    }

    /** An instant on the statement's wall clock. */
    LocalDateTime local(OffsetDateTime instant) throws SQLException {
        return instant.atZoneSameInstant(catalogs.zone()).toLocalDateTime();
    }

    Expr condition(Expr expression) throws SQLException {
        Expr resolved = resolve(expression, Type.BOOLEAN);
        if (resolved.type().equals(Type.FLAG)) {
            return Expr.call(Operator.NOT_EQUAL, "<>", Type.BOOLEAN, resolved, Constants.of(0));
        }
        if (!resolved.type().is(Kind.BOOLEAN)) {
            throw Errors.invalid(
                    "A condition must be boolean, not " + resolved.type() + ".", SqlState.DATATYPE_MISMATCH.code());
        }
        return resolved;
    }

    /** An argument as text; a padded one loses its padding. */
    Expr text(String operation, Expr expression) throws SQLException {
        Expr resolved = resolve(expression, Type.TEXT);
        if (!resolved.type().isCollated()) {
            throw Errors.mismatch(operation, resolved.type(), Type.TEXT);
        }
        return widen(resolved, Type.TEXT);
    }

    Expr integer(String operation, Expr expression) throws SQLException {
        Expr resolved = resolve(expression, Type.INTEGER);
        if (!resolved.type().isInteger()) {
            throw Errors.mismatch(operation, resolved.type(), Type.INTEGER);
        }
        return resolved;
    }

    static Type common(String operation, Type a, Type b) throws SQLException {
        if (a.equals(b) || b.is(Kind.UNKNOWN) || a.is(Kind.UNKNOWN)) {
            return a.is(Kind.UNKNOWN) ? b : a;
        }
        Type later = a.kind().compareTo(b.kind()) >= 0 ? a : b;
        if (a.isExact() && b.isExact() && later.is(Kind.NUMERIC)) {
            int scale = Math.max(a.scale(), b.scale());
            Type type = Type.numeric(Math.max(a.precision() - a.scale(), b.precision() - b.scale()) + scale, scale);
            return a.floats() || b.floats() ? type.floating() : type;
        }
        if (a.isNumber() && b.isNumber()) {
            return later.isFloat() ? Type.DOUBLE : Type.of(later.kind());
        }
        if (a.isCollated() && b.isCollated()) {
            // Between char and varchar, trailing spaces do not count.
            boolean padded =
                    (a.is(Kind.CHAR) || b.is(Kind.CHAR)) && later.kind().compareTo(Kind.VARCHAR) <= 0;
            return padded ? Type.of(Kind.CHAR, a.precision() == b.precision() ? a.precision() : 0) : Type.TEXT;
        }

        if ((a.isTime() && b.isTime()) || a.kind() == b.kind()) {
            return later;
        }
        throw Errors.mismatch(operation, a, b);
    }

    /** Converts to a type that {@link #common} gave. */
    Expr widen(Expr expression, Type type) throws SQLException {
        Type from = expression.type();
        if (from.equals(type)) {
            return expression;
        }
        if (expression instanceof Constant constant) {
            return new Constant(type, constant.value() == null ? null : widen(constant.value(), type));
        }
        if (type.is(Kind.CHAR) && !from.is(Kind.CHAR)) {
            return Expr.call(Operator.UNPAD, "char", type, expression);
        }
        Operator exact = type.is(Kind.TIMESTAMPTZ) ? Operator.TO_INSTANT : Operator.WIDEN;
        Operator operator = type.isFloat() ? Operator.TO_FLOAT : exact;
        return Expr.call(operator, type.name(), type, expression);
    }

    /** A cast that the user wrote. */
    Expr cast(Expr operand, Term.Cast cast) throws SQLException {
        String words = cast.type().words();
        List<Integer> sizes = cast.type().sizes();
        Kind kind = NAMES.get(words);
        boolean sized = kind == Kind.NUMERIC || kind == Kind.VARCHAR || kind == Kind.CHAR;
        if (kind == null
                || sizes.contains(-1)
                || (!sizes.isEmpty() && !sized)
                || (cast.isLiteral() && kind == Kind.CHAR)) {
            throw Errors.unsupported("a cast to " + cast.type());
        }
        Type type = Type.of(kind);
        Expr value = resolve(operand, type.isText() ? Type.TEXT : type);
        if (type.isText()) {
            int defaultLength = words.startsWith("char") && kind == Kind.CHAR ? 1 : 0;
            return toText(value, kind, sizes.isEmpty() ? defaultLength : sizes.get(0));
        }
        return kind == Kind.NUMERIC ? toNumeric(value, sizes) : convert(value, type);
    }

    /** Any value as PostgreSQL's text for it. */
    Expr toText(Expr value, Kind kind, int length) throws SQLException {
        Type from = value.type();
        // The cast of an address has a mask that its own text leaves out.
        if (from.equals(Type.opaque("inet"))
                || from.isFloat()
                || from.floats()
                || from.is(Kind.BINARY)
                || from.is(Kind.INTERVAL)) {
            throw Errors.unsupported(
                    "the text of " + (from.floats() ? "a quotient or an unconstrained numeric" : from));
        }
        Expr text = from.isCollated()
                ? widen(resolve(value, Type.TEXT), Type.TEXT)
                : Expr.call(Operator.TO_TEXT, "text", Type.TEXT, value);
        Expr cut = length == 0 ? text : Expr.call(Operator.SHORTEN, "varchar", Type.of(Kind.VARCHAR, length), text);
        return widen(cut, Type.of(kind, length));
    }

    private Expr toNumeric(Expr value, List<Integer> sizes) throws SQLException {
        Type from = value.type();
        if (sizes.isEmpty() && from.isExact()) {
            return from.isInteger() ? widen(value, Type.numeric(from.precision(), 0)) : value;
        }
        int scale = sizes.size() > 1 ? sizes.get(1) : 0;
        if (!(from.isNumber() || (from.isText() && !sizes.isEmpty())) || scale > Type.MAX_DIGITS) {
            throw Errors.unsupported("a cast of " + from + " to this numeric");
        }
        Type type = sizes.isEmpty() ? Type.QUOTIENT : Type.numeric(sizes.get(0), scale);
        return new Expr.Call(
                Operator.TO_NUMERIC,
                "numeric",
                sizes.isEmpty() ? "" : "(" + sizes.get(0) + "," + scale + ")",
                type,
                List.of(value));
    }

    Expr convert(Expr value, Type type) throws SQLException {
        Type from = value.type();
        if (from.equals(Type.FLAG) && type.is(Kind.BOOLEAN)) {
            return condition(value);
        }
        boolean widens = (from.isInteger() && type.isInteger()) || (from.isTime() && type.isTime());
        if (from.kind() == type.kind()
                || (widens && from.kind().compareTo(type.kind()) < 0)
                || (from.isNumber() && type.is(Kind.DOUBLE))) {
            return widen(value, type);
        }
        boolean agrees = (from.isText()
                        && (type.isInteger() || type.is(Kind.DATE) || type.is(Kind.TIMESTAMP) || type.is(Kind.UUID)))
                || (from.isNumber() && type.isInteger())
                || (from.isTime() && type.isTime())
                || (from.isFloat() && type.isFloat())
                || (from.is(Kind.BOOLEAN) && type.is(Kind.INTEGER))
                || (from.is(Kind.INTEGER) && type.is(Kind.BOOLEAN))
                || (from.is(Kind.TIMESTAMP) && type.is(Kind.TIME));
        if (!agrees) {
            throw Errors.unsupported("a cast of " + from + " to " + type);
        }
        return Expr.call(Operator.CONVERT, type.name(), type, value);
    }

    private Object widen(Object value, Type type) throws SQLException {
        if (value instanceof Number number && !type.isInteger()) {
            if (type.isFloat()) {
                return number.doubleValue();
            }
            return value instanceof Long whole ? BigDecimal.valueOf(whole) : value;
        }
        Object local = value;
        if (value instanceof LocalDate date && !type.is(Kind.DATE)) {
            local = date.equals(LocalDate.MAX) ? LocalDateTime.MAX : date.atStartOfDay();
        }
        if (local instanceof LocalDateTime time && type.is(Kind.TIMESTAMPTZ)) {
            return Times.isOrdinary(time.toLocalDate())
                    ? time.atZone(catalogs.zone()).withLaterOffsetAtOverlap().toOffsetDateTime()
                    : time.atOffset(ZoneOffset.UTC);
        }
        return type.is(Kind.CHAR) ? Type.withoutPadding(value.toString()) : local;
    }

    private static Map<String, Kind> names() {
        Map<Kind, String> spellings = new EnumMap<>(Kind.class);
        spellings.putAll(Map.of(
                Kind.BOOLEAN,
                "bool,boolean",
                Kind.SMALLINT,
                "int2,smallint",
                Kind.INTEGER,
                "int,int4,integer",
                Kind.BIGINT,
                "int8,bigint,signed",
                Kind.NUMERIC,
                "numeric,decimal",
                Kind.REAL,
                "real,float4",
                Kind.DOUBLE,
                "float,float8,double,double precision",
                Kind.CHAR,
                "char,character,bpchar",
                Kind.VARCHAR,
                "varchar,character varying",
                Kind.TEXT,
                "text"));
        spellings.putAll(Map.of(
                Kind.DATE,
                "date",
                Kind.TIMESTAMP,
                "timestamp,datetime,timestamp without time zone",
                Kind.TIMESTAMPTZ,
                "timestamptz,timestamp with time zone",
                Kind.TIME,
                "time,time without time zone",
                Kind.INTERVAL,
                "interval",
                Kind.BINARY,
                "bytea",
                Kind.UUID,
                "uuid"));
        Map<String, Kind> names = new HashMap<>();
        spellings.forEach((kind, list) -> Stream.of(list.split(",", -1)).forEach(name -> names.put(name, kind)));
        return Map.copyOf(names);
    }
}
