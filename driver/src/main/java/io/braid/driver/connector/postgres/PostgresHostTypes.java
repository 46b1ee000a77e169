package io.braid.driver.connector.postgres;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonParser;
import io.braid.driver.connector.ShippedTexts;
import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Host.Lack;
import io.braid.rewriter.federation.model.Host.ShippedColumn;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The types in which PostgreSQL takes other catalogs' columns. */
final class PostgresHostTypes {
    private static final String TYPE =
            "SELECT format_type(t.oid, NULL) FROM pg_catalog.pg_type t " + PostgresColumns.ELEMENTS
                    + " WHERE t.oid >= " + PostgresSession.FIRST_USER_OID + " AND t.typname = %s AND "
                    + PostgresColumns.TYPE_DEFINITION
                    + " = %s AND has_schema_privilege(t.typnamespace, 'USAGE') ORDER BY pg_type_is_visible(t.oid) DESC LIMIT 1";
    private static final String COLLATION =
            "SELECT c.collnamespace::regnamespace || '.' || quote_ident(c.collname) FROM pg_catalog.pg_collation c WHERE "
                    + PostgresColumns.COLLATION_DEFINITION
                    + " = %s AND c.collencoding IN (-1, pg_char_to_encoding(getdatabaseencoding()))"
                    + " AND has_schema_privilege(c.collnamespace, 'USAGE') ORDER BY c.collname = %s DESC LIMIT 1";
    private static final String BY_CODE_POINT = "\"C\"";
    private static final Pattern MODIFIER = Pattern.compile("\\([^\"]*\\)$");

    private static final Pattern CROSS_AS_TEXT = Pattern.compile("jsonb?|interval|time(tz)?|inet|cidr|float4|bytea");

    private final PostgresCatalog own;
    private final Map<String, Optional<String>> answers = new HashMap<>();

    PostgresHostTypes(PostgresCatalog own) {
        this.own = own;
    }

    ShippedColumn adopt(Catalog.StoredColumn column, @Nullable Catalog source) throws SQLException {
        Catalog.Declared declared = column.declared();
        return source != null && declared != null && source.dialect() instanceof PostgresDialect
                ? alike(column, declared, source.isAlike() || source.name() == null)
                : foreign(column, source == null);
    }

    /** As {@link Stage#computed}. */
    static @Nullable ShippedColumn computed(ResultSetMetaData result, int column) throws SQLException {
        String name = result.getColumnTypeName(column);
        int precision = result.getPrecision(column);
        boolean isSized = name.matches("numeric|varchar") && precision > 0 && precision < Integer.MAX_VALUE;
        String sizes = name.equals("numeric") ? precision + "," + result.getScale(column) : String.valueOf(precision);
        Type type = switch (name) {
            case "bool" -> Type.BOOLEAN;
            case "int2" -> Type.of(Kind.SMALLINT);
            case "int4" -> Type.INTEGER;
            case "int8" -> Type.BIGINT;
            case "numeric" -> Type.numeric(Type.MAX_DIGITS, 0).floating();
            case "float8" -> Type.DOUBLE;
            case "text" -> Type.TEXT;
            case "varchar" -> Type.of(Kind.VARCHAR, isSized ? precision : 0);
            case "date" -> Type.DATE;
            case "timestamp" -> Type.TIMESTAMP;
            case "timestamptz" -> Type.TIMESTAMPTZ;
            case "uuid" -> Type.of(Kind.UUID);
            default -> CROSS_AS_TEXT.matcher(name).matches() ? Type.opaque(name) : null;
        };
        return type == null
                ? null
                : new ShippedColumn(
                        result.getColumnLabel(column),
                        type,
                        isSized ? name + "(" + sizes + ")" : name,
                        null,
                        null,
                        UnaryOperator.identity(),
                        null);
    }

    /** A column of another PostgreSQL database keeps its type and collation, if this one has them by any name. */
    private ShippedColumn alike(Catalog.StoredColumn column, Catalog.Declared declared, boolean hasSameLocale)
            throws SQLException {
        Type type = column.type();
        UnaryOperator<String> conversion = type.is(Kind.BINARY) ? hex -> "\\x" + hex : UnaryOperator.identity();
        String declaration = declared.type();
        String collation = null;
        Lack lack = null;
        if (declared.typeDefinition() != null) {
            String known = lookUp(TYPE, type.name(), declared.typeDefinition());
            if (known == null) {
                return lacking(column, declared);
            }
            declaration = known
                    + MODIFIER.matcher(declared.type())
                            .results()
                            .map(MatchResult::group)
                            .findFirst()
                            .orElse("");
        }
        if (declared.collation() != null) {
            collation =
                    PostgresColumns.BY_CODE_POINT.matcher(declared.collation()).matches()
                                    && !declared.collation().contains("8")
                            ? BY_CODE_POINT
                            : lookUp(COLLATION, requireNonNull(declared.collationDefinition()), declared.collation());
            if (collation != null) {
                lack = null;
            } else {
                lack = declared.quirk() == Catalog.Quirk.EQUALITY ? Lack.TYPE : Lack.ORDER;
            }
        }
        // The text of money follows the locale.
        if (type.name().equals("money") && !hasSameLocale) {
            String point =
                    String.valueOf(own.value("SELECT coalesce(substring(1.5::money::text FROM '1([^0-9])5'), '.')"));
            return new ShippedColumn(
                    column.name(),
                    type,
                    declaration,
                    null,
                    "{0}::numeric::text",
                    text -> text.replace(".", point),
                    null);
        }
        return new ShippedColumn(column.name(), type, declaration, collation, null, conversion, lack);
    }

    private static ShippedColumn lacking(Catalog.StoredColumn column, Catalog.Declared declared) {
        Type type = column.type();
        if (type.is(Kind.ENUM)) {
            return enumeration(column, UnaryOperator.identity());
        }
        boolean isArray = declared.type().endsWith("]");
        boolean hasLabels = isArray && String.valueOf(declared.typeDefinition()).startsWith(type.name() + " e ");
        Lack lacking;
        if (type.name().equals("citext")) {
            lacking = Lack.CASE_BLINDNESS;
        } else {
            lacking = hasLabels ? Lack.ORDER : Lack.TYPE;
        }
        return new ShippedColumn(
                column.name(), type, isArray ? "text[]" : "text", null, null, UnaryOperator.identity(), lacking);
    }

    /** Labels that are in the order of their characters need no more than a collation. */
    private static ShippedColumn enumeration(Catalog.StoredColumn column, UnaryOperator<String> conversion) {
        List<String> labels = column.type().labels();
        boolean isSorted = labels.equals(labels.stream().sorted().toList())
                && labels.stream().allMatch(label -> label.matches("[ -~]*"));
        return new ShippedColumn(
                column.name(),
                column.type(),
                "text",
                isSorted ? BY_CODE_POINT : null,
                null,
                conversion,
                isSorted ? null : Lack.LABEL_ORDER);
    }

    private static ShippedColumn foreign(Catalog.StoredColumn column, boolean isComputed) {
        // Other sources may hold values that are longer than their columns say.
        boolean hasSizes = column.declared() != null;
        Type type = column.type();
        UnaryOperator<String> plainText = text -> {
            ShippedTexts.require(text.indexOf('\0') < 0);
            return text;
        };
        if (type.is(Kind.ENUM)) {
            return enumeration(column, plainText);
        }
        if (type.isList()) {
            return new ShippedColumn(
                    column.name(), type, type.name(), null, null, json -> plainText.apply(array(json)), null);
        }
        List<Integer> sizes = hasSizes ? requireNonNull(column.declared()).sizes() : List.of();
        String declaration = switch (type.kind()) {
            case NUMERIC -> {
                if (sizes.size() == 2) {
                    yield "numeric(" + sizes.get(0) + "," + sizes.get(1) + ")";
                }
                yield hasSizes ? "numeric(" + type.precision() + ")" : "numeric";
            }
            case CHAR -> type.precision() > 0 ? "char(" + type.precision() + ")" : "bpchar";
            case VARCHAR -> hasSizes && type.precision() > 0 ? "varchar(" + type.precision() + ")" : "varchar";
            case OPAQUE -> {
                if (type.name().equalsIgnoreCase("json")) {
                    yield "jsonb";
                }
                yield type.name().matches("inet[46]") ? "inet" : "text";
            }
            default -> Type.of(type.kind()).name();
        };
        UnaryOperator<String> conversion = switch (type.kind()) {
            case BOOLEAN -> ShippedTexts::truth;
            case NUMERIC -> {
                if (hasSizes || isComputed) {
                    yield UnaryOperator.identity();
                }
                yield type.floats()
                        ? ShippedTexts.fitting(column)
                        : text -> ShippedTexts.withDigits(text, type.precision(), type.scale());
            }
            case SMALLINT, INTEGER, BIGINT, REAL, DOUBLE -> ShippedTexts.fitting(column);
            case DATE, TIMESTAMP, TIMESTAMPTZ -> text -> time(text, type);
            case TIME -> ShippedTexts::timeOfDay;
            case BINARY -> hex -> "\\x" + hex;
            case CHAR ->
                type.precision() == 0
                        ? plainText
                        : text -> plainText.apply(ShippedTexts.withLength(Type.withoutPadding(text), type.precision()));
            default -> plainText;
        };
        Lack lack;
        if (type.equals(Type.FLAG)) {
            lack = Lack.TRUTH;
        } else if (type.isTime() && hasSizes) {
            lack = Lack.ZERO_DATE;
        } else {
            lack = type.is(Kind.OPAQUE) && declaration.equals("text") ? Lack.TYPE : null;
        }
        return new ShippedColumn(column.name(), type, declaration, null, null, conversion, lack);
    }

    private static String array(String json) {
        return JsonParser.parseString(json).getAsJsonArray().asList().stream()
                .map(element -> element.isJsonNull()
                        ? "NULL"
                        : '"' + element.getAsString().replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                .collect(Collectors.joining(",", "{", "}"));
    }

    private static String time(String text, Type type) {
        if (ShippedTexts.isPlainTime(text)) {
            return type.is(Kind.TIMESTAMPTZ) ? text + "+00" : text;
        }
        if (text.endsWith("infinity")) {
            return text;
        }
        Object time = switch (type.kind()) {
            case DATE -> Times.date(text);
            case TIMESTAMP -> Times.timestamp(text);
            default -> ShippedTexts.inUtc(text);
        };
        return Times.text(time, "", " BC");
    }

    private @Nullable String lookUp(String query, String first, String second) throws SQLException {
        String sql = query.formatted(PostgresDialect.string(first), PostgresDialect.string(second));
        if (!answers.containsKey(sql)) {
            answers.put(sql, own.rows(sql).stream().findFirst().map(row -> row.get(0)));
        }
        return requireNonNull(answers.get(sql)).orElse(null);
    }
}
