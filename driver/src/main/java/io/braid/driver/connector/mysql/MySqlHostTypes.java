package io.braid.driver.connector.mysql;

import static java.util.Objects.requireNonNull;

import io.braid.driver.connector.ShippedTexts;
import io.braid.driver.spi.Probe;
import io.braid.rewriter.dialect.mysql.MySqlDialect;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Host.Lack;
import io.braid.rewriter.federation.model.Host.ShippedColumn;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import io.braid.rewriter.federation.model.TypeMapping;
import io.braid.rewriter.sql.Declined;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The types in which MySQL takes other catalogs' columns. */
final class MySqlHostTypes {
    private static final int MAX_DIGITS = 65;
    private static final int LONGEST_CHAR = 255;
    // All the VARCHARs of a row share 64 kB.
    private static final int LONGEST_VARCHAR = 1_000;
    // What UNHEX gives is a MEDIUMBLOB.
    private static final int LONGEST_BINARY = (1 << 24) - 1;
    private static final int MOST_BITS = 64;
    // MariaDB's functions give NULL for a document that is nested deeper.
    private static final int DEEPEST_JSON = 31;
    // These have no order or arithmetic but those of their texts.
    private static final Pattern TEXTUAL = Pattern.compile("citext|char|xml|macaddr8?");

    private static final Pattern SHAPES = Pattern.compile("geom.*|(multi)?(point|linestring|polygon).*");

    private static final Pattern PRINTED_WHOLE = Pattern.compile(
            "(?i)((tiny|small|medium|big)?int|decimal|date|datetime|time|(var)?char)(\\([\\d,]+\\))?( unsigned)?|double|(tiny|medium|long)?text|json|uuid");

    private final Probe probe;
    private final MySqlDialect dialect;
    private final Map<String, Boolean> collations = new HashMap<>();

    MySqlHostTypes(Probe probe, MySqlDialect dialect) {
        this.probe = probe;
        this.dialect = dialect;
    }

    /** {@code collation} is for the texts of a source that has none of MySQL's. */
    ShippedColumn adopt(Catalog.StoredColumn column, @Nullable Catalog source, String collation, SessionZone zone)
            throws SQLException {
        ShippedColumn adopted = adopt(column, source, collation);
        return !column.type().is(Kind.TIMESTAMPTZ) || zone.isFixed()
                ? adopted
                : new ShippedColumn(
                        adopted.name(),
                        adopted.type(),
                        adopted.declaration(),
                        null,
                        adopted.reader(),
                        text -> zone.forServer(adopted.conversion().apply(text)),
                        Lack.INSTANT);
    }

    /** As {@link Stage#computed}. The drivers show an enum as a {@code CHAR}, so that is left out. */
    static @Nullable ShippedColumn computed(
            ResultSetMetaData result, int column, @Nullable String collation, SessionZone zone) throws SQLException {
        String name = result.getColumnTypeName(column).toUpperCase(Locale.ROOT);
        int precision = result.getPrecision(column);
        int fraction = Math.max(0, result.getColumnDisplaySize(column) - Times.SECONDS_LENGTH - 1);
        Map.Entry<Type, String> form = switch (name) {
            case "INT", "INTEGER" -> Map.entry(Type.INTEGER, "INT");
            case "BIGINT" -> Map.entry(Type.BIGINT, name);
            case "DECIMAL" ->
                Map.entry(
                        Type.numeric(precision, result.getScale(column)),
                        "DECIMAL(" + Math.min(MAX_DIGITS, precision) + "," + result.getScale(column) + ")");
            case "VARCHAR" ->
                precision > LONGEST_VARCHAR
                        ? Map.entry(Type.TEXT, "LONGTEXT")
                        : Map.entry(Type.of(Kind.VARCHAR, precision), "VARCHAR(" + precision + ")");
            case "TEXT", "MEDIUMTEXT", "LONGTEXT" -> Map.entry(Type.TEXT, name);
            case "DATE" -> Map.entry(Type.DATE, name);
            case "DATETIME", "TIMESTAMP" ->
                name.equals("DATETIME") || zone.isFixed()
                        ? Map.entry(Type.TIMESTAMP, "DATETIME(" + Math.min(6, fraction) + ")")
                        : null;
            default -> null;
        };
        return form == null
                ? null
                : new ShippedColumn(
                        result.getColumnLabel(column),
                        form.getKey(),
                        form.getValue(),
                        form.getKey().isText() ? collation : null,
                        null,
                        UnaryOperator.identity(),
                        null);
    }

    /** As {@link Stage#wholeText}. A driver may change a time as it reads it, and MariaDB's plain text may be a document. */
    @Nullable
    String wholeText(ShippedColumn column) {
        boolean mayBeDocument = dialect.isMariaDb()
                && column.declaration().equalsIgnoreCase("longtext")
                && "utf8mb4_bin".equals(column.collation());
        if (mayBeDocument || !PRINTED_WHOLE.matcher(column.declaration()).matches()) {
            return null;
        }
        return column.declaration().matches("(?i)(date|time).*") ? "CAST({0} AS CHAR)" : TypeMapping.AS_IT_IS;
    }

    private ShippedColumn adopt(Catalog.StoredColumn column, @Nullable Catalog source, String collation)
            throws SQLException {
        Catalog.Declared declared = column.declared();
        if (source == null || declared == null || !(source.dialect() instanceof MySqlDialect)) {
            return foreign(column, collation);
        }
        String own = declared.collation();
        boolean isKnown = own == null || source.name() == null || source.isAlike() || has(own);
        if (isKnown) {
            return alike(column, declared.type(), own, collation);
        }
        String nearest = requireNonNull(own).matches(".*_(bin|cs)") ? "utf8mb4_bin" : CharacterSets.widened(collation);
        return alike(column, declared.type(), nearest, collation);
    }

    /** {@code JSON_TABLE} has no enums, sets or bits. */
    private ShippedColumn alike(
            Catalog.StoredColumn column, String declared, @Nullable String collation, String otherwise) {
        Type type = column.type();
        if (declared.startsWith("set(")) {
            List<String> members = MySqlColumns.labels(declared, dialect.lexicalRules(true));
            return new ShippedColumn(
                    column.name(),
                    Type.enumeration("set", members),
                    "TEXT",
                    collation,
                    null,
                    UnaryOperator.identity(),
                    Lack.MEMBERS);
        }
        if (dialect.isMariaDb() && declared.matches("uuid|inet[46]")) {
            return new ShippedColumn(
                    column.name(), type, declared.toUpperCase(Locale.ROOT), null, null, UnaryOperator.identity(), null);
        }
        if (declared.startsWith("bit")) {
            return bits(column, UnaryOperator.identity());
        }
        if (type.is(Kind.ENUM) && collation != null) {
            return enumeration(column, collation, UnaryOperator.identity());
        }
        if (type.is(Kind.UUID) || type.is(Kind.OPAQUE)) {
            return foreign(column, otherwise);
        }
        // MySQL reads a shape from its bytes only in its spatial functions.
        if (!dialect.isMariaDb() && SHAPES.matcher(declared).matches()) {
            return new ShippedColumn(column.name(), type, "LONGBLOB", null, null, MySqlHostTypes::hex, Lack.TYPE);
        }
        String declaration = type.is(Kind.BINARY) && !declared.matches("(var)?binary.*")
                ? "LONGBLOB"
                : declared.replaceFirst("^timestamp", "datetime").replaceFirst(" ?/\\*.*", "");
        UnaryOperator<String> conversion;
        if (type.is(Kind.BINARY)) {
            conversion = MySqlHostTypes::hex;
        } else if (declared.startsWith("year")) {
            conversion = year -> year.equals("0") ? "0000" : year;
        } else {
            conversion = UnaryOperator.identity();
        }
        return new ShippedColumn(column.name(), type, declaration, collation, null, conversion, null);
    }

    private ShippedColumn foreign(Catalog.StoredColumn column, String collation) {
        Type type = column.type();
        Catalog.Declared declared = column.declared();
        List<Integer> sizes = declared == null ? List.of() : declared.sizes();
        if (type.name().equals("money")) {
            return new ShippedColumn(
                    column.name(),
                    type,
                    "DECIMAL(21,2)",
                    null,
                    "{0}::numeric",
                    text -> ShippedTexts.withDigits(text, 21, 2),
                    null);
        }
        if (type.name().equals("bit") && sizes.size() == 1 && sizes.get(0) <= MOST_BITS) {
            return bits(column, digits -> Long.toUnsignedString(Long.parseUnsignedLong(digits, 2)));
        }
        if (type.is(Kind.OPAQUE) && type.name().equals("oid")) {
            return new ShippedColumn(column.name(), type, "INT UNSIGNED", null, null, UnaryOperator.identity(), null);
        }
        if (type.isList() || (type.is(Kind.OPAQUE) && type.name().matches("(?i)jsonb?"))) {
            return dialect.isMariaDb()
                    ? new ShippedColumn(column.name(), type, "JSON", "utf8mb4_bin", null, MySqlHostTypes::shallow, null)
                    : new ShippedColumn(column.name(), type, "JSON", null, null, UnaryOperator.identity(), null);
        }
        if (type.is(Kind.ENUM)) {
            return enumeration(column, collation, CharacterSets.fitting(collation, UnaryOperator.identity()));
        }
        int scale = Math.min(MySqlDialect.MAX_SCALE, Math.max(0, sizes.size() == 2 ? sizes.get(1) : type.scale()));
        int digits;
        if (sizes.size() == 2) {
            digits = sizes.get(0) - sizes.get(1) + scale;
        } else {
            digits = type.precision() == Type.MAX_DIGITS ? MAX_DIGITS : type.precision();
        }
        int precision = Math.min(MAX_DIGITS, Math.max(Math.max(1, scale), digits));
        int length = declared == null && !type.is(Kind.CHAR) ? 0 : type.precision();
        String fraction = "(" + (sizes.isEmpty() ? 6 : sizes.get(0)) + ")";
        String declaration = switch (type.kind()) {
            case BOOLEAN -> "TINYINT(1)";
            case SMALLINT, BIGINT, DOUBLE, DATE -> type.kind().name();
            case INTEGER -> "INT";
            case NUMERIC -> "DECIMAL(" + precision + "," + scale + ")";
            case REAL -> "FLOAT";
            case CHAR, VARCHAR -> {
                String sized = type.is(Kind.CHAR) && length <= LONGEST_CHAR ? "CHAR" : "VARCHAR";
                yield length == 0 || length > LONGEST_VARCHAR ? "LONGTEXT" : sized + "(" + length + ")";
            }
            case TIMESTAMP, TIMESTAMPTZ -> "DATETIME" + fraction;
            case TIME -> "TIME" + fraction;
            case BINARY -> "LONGBLOB";
            case UUID -> "CHAR(36)";
            default -> "LONGTEXT";
        };
        UnaryOperator<String> conversion = switch (type.kind()) {
            case BOOLEAN -> ShippedTexts::truth;
            case NUMERIC -> text -> ShippedTexts.withDigits(text, precision, scale);
            case REAL, DOUBLE ->
                text -> {
                    ShippedTexts.require(Double.isFinite(Double.parseDouble(text)));
                    return text;
                };
            case CHAR ->
                length == 0 ? Type::withoutPadding : text -> ShippedTexts.withLength(Type.withoutPadding(text), length);
            case DATE, TIMESTAMP, TIMESTAMPTZ -> text -> time(text, type);
            case BINARY -> MySqlHostTypes::hex;
            case TIME -> text -> text.startsWith("24:") ? text : ShippedTexts.timeOfDay(text);
            default -> ShippedTexts.fitting(column);
        };
        if (!declaration.matches(".*(CHAR|TEXT).*")) {
            return new ShippedColumn(column.name(), type, declaration, null, null, conversion, null);
        }
        boolean isOnlyText =
                type.is(Kind.OPAQUE) && !TEXTUAL.matcher(type.name()).matches();
        return new ShippedColumn(
                column.name(),
                type,
                declaration,
                collation,
                null,
                CharacterSets.fitting(collation, conversion),
                isOnlyText ? Lack.VALUE : null);
    }

    private static ShippedColumn enumeration(
            Catalog.StoredColumn column, String collation, UnaryOperator<String> conversion) {
        int longest =
                column.type().labels().stream().mapToInt(String::length).max().orElse(0);
        return new ShippedColumn(
                column.name(),
                column.type(),
                "VARCHAR(" + Math.max(1, longest) + ")",
                collation,
                null,
                conversion,
                Lack.LABEL_ORDER);
    }

    private static ShippedColumn bits(Catalog.StoredColumn column, UnaryOperator<String> conversion) {
        boolean isOne = requireNonNull(column.declared()).sizes().equals(List.of(1));
        return new ShippedColumn(
                column.name(),
                column.type(),
                isOne ? "TINYINT(1)" : "BIGINT UNSIGNED",
                null,
                null,
                conversion,
                Lack.BYTES);
    }

    private static String shallow(String json) {
        boolean isInString = false;
        for (int i = 0, depth = 0; i < json.length(); i += json.charAt(i) == '\\' ? 2 : 1) {
            char c = json.charAt(i);
            isInString ^= c == '"';
            if (!isInString && (c == '[' || c == '{')) {
                depth++;
            } else if (!isInString && (c == ']' || c == '}')) {
                depth--;
            }
            ShippedTexts.require(depth <= DEEPEST_JSON);
        }
        return json;
    }

    private static String hex(String digits) {
        ShippedTexts.require(digits.length() / 2 <= LONGEST_BINARY);
        return digits;
    }

    private static String time(String text, Type type) {
        if (ShippedTexts.isPlainTime(text) && !(type.is(Kind.DATE) && text.indexOf(' ') > 0)) {
            return text;
        }
        ShippedTexts.require(!text.endsWith("infinity"));
        LocalDateTime time =
                type.is(Kind.TIMESTAMPTZ) ? ShippedTexts.inUtc(text).toLocalDateTime() : Times.timestamp(text);
        ShippedTexts.require(Times.isOrdinary(time.toLocalDate()));
        return type.is(Kind.DATE) ? time.toLocalDate().toString() : Times.format(time);
    }

    private boolean has(String collation) throws SQLException {
        if (!collations.containsKey(collation)) {
            try {
                probe.rows("SELECT CONVERT('' USING " + collation.split("_", 2)[0] + ") COLLATE " + collation);
                collations.put(collation, true);
            } catch (Declined unknown) {
                collations.put(collation, false);
            }
        }
        return collations.getOrDefault(collation, false);
    }
}
