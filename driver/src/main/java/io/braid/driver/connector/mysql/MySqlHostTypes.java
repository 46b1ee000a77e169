package io.braid.driver.connector.mysql;

import static java.util.Objects.requireNonNull;

import io.braid.driver.connector.ShippedTexts;
import io.braid.driver.spi.Probe;
import io.braid.rewriter.dialect.mysql.MySqlDialect;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Host.Column;
import io.braid.rewriter.federation.model.Host.Lack;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import io.braid.rewriter.sql.Declined;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The types in which MySQL takes other catalogs' columns. */
final class MySqlHostTypes {
    private static final int MAX_DIGITS = 65;
    private static final int MAX_SCALE = 30;
    private static final int LONGEST_CHAR = 255;
    // All the VARCHARs of a row share 64 kB.
    private static final int LONGEST_VARCHAR = 1_000;
    // What UNHEX gives is a MEDIUMBLOB.
    private static final int LONGEST_BINARY = (1 << 24) - 1;
    private static final int MOST_LISTED_MEMBERS = 6;

    private final Probe probe;
    private final MySqlDialect dialect;
    private final Map<String, Boolean> collations = new HashMap<>();

    MySqlHostTypes(Probe probe, MySqlDialect dialect) {
        this.probe = probe;
        this.dialect = dialect;
    }

    /** {@code collation} is for the texts of a source that has none of MySQL's. */
    Column adopt(Catalog.Column column, @Nullable Catalog source, String collation) throws SQLException {
        Catalog.Declared declared = column.declared();
        if (source == null || declared == null || !(source.dialect() instanceof MySqlDialect)) {
            return foreign(column, collation);
        }
        String own = declared.collation();
        boolean isKnown = own == null || source.name() == null || source.isAlike() || has(own);
        return alike(
                column,
                declared.type(),
                isKnown ? own : requireNonNull(own).matches(".*_(bin|cs)") ? "utf8mb4_bin" : collation,
                collation);
    }

    /** {@code JSON_TABLE} has no enums, sets or bits. */
    private Column alike(Catalog.Column column, String declared, @Nullable String collation, String otherwise) {
        Type type = column.type();
        if (declared.startsWith("set(")) {
            List<String> members = MySqlColumns.labels(declared, dialect.lexicalRules(true));
            boolean isListed = members.size() <= MOST_LISTED_MEMBERS;
            List<String> sets = IntStream.range(0, isListed ? 1 << members.size() : 0)
                    .mapToObj(bits -> IntStream.range(0, members.size())
                            .filter(i -> (bits >> i & 1) == 1)
                            .mapToObj(members::get)
                            .collect(Collectors.joining(",")))
                    .toList();
            return new Column(
                    column.name(),
                    Type.enumeration("set", sets),
                    "TEXT",
                    collation,
                    null,
                    UnaryOperator.identity(),
                    isListed ? Lack.LABEL_ORDER : Lack.ORDER);
        }
        if (type.is(Kind.ENUM) || type.is(Kind.UUID) || type.is(Kind.OPAQUE) || type.is(Kind.BOOLEAN)) {
            return foreign(column, Objects.requireNonNullElse(collation, otherwise));
        }
        String declaration = declared.startsWith("bit")
                ? "BIGINT UNSIGNED"
                : type.is(Kind.BINARY) && !declared.matches("(var)?binary.*")
                        ? "LONGBLOB"
                        : declared.replaceFirst("^timestamp", "datetime").replaceFirst(" ?/\\*.*", "");
        UnaryOperator<String> conversion = type.is(Kind.BINARY)
                ? MySqlHostTypes::hex
                : declared.startsWith("year") ? year -> year.equals("0") ? "0000" : year : UnaryOperator.identity();
        return new Column(column.name(), type, declaration, collation, null, conversion, null);
    }

    private Column foreign(Catalog.Column column, String collation) {
        Type type = column.type();
        Catalog.Declared declared = column.declared();
        List<Integer> sizes = declared == null ? List.of() : declared.sizes();
        if (type.name().equals("money")) {
            return new Column(
                    column.name(),
                    type,
                    "DECIMAL(21,2)",
                    null,
                    "{0}::numeric",
                    text -> ShippedTexts.withDigits(text, 21, 2),
                    null);
        }
        int scale = Math.min(MAX_SCALE, Math.max(0, sizes.size() == 2 ? sizes.get(1) : type.scale()));
        int digits = sizes.size() == 2
                ? sizes.get(0) - sizes.get(1) + scale
                : type.precision() == Type.MAX_DIGITS ? MAX_DIGITS : type.precision();
        int precision = Math.min(MAX_DIGITS, Math.max(Math.max(1, scale), digits));
        int length = declared == null && !type.is(Kind.CHAR) ? 0 : type.precision();
        String fraction = "(" + (sizes.isEmpty() ? 6 : sizes.get(0)) + ")";
        String declaration = switch (type.kind()) {
            case BOOLEAN -> "TINYINT(1)";
            case SMALLINT, BIGINT, DOUBLE, DATE -> type.kind().name();
            case INTEGER -> "INT";
            case NUMERIC -> "DECIMAL(" + precision + "," + scale + ")";
            case REAL -> "FLOAT";
            case CHAR, VARCHAR ->
                length == 0 || length > LONGEST_VARCHAR
                        ? "LONGTEXT"
                        : (type.is(Kind.CHAR) && length <= LONGEST_CHAR ? "CHAR(" : "VARCHAR(") + length + ")";
            case TIMESTAMP, TIMESTAMPTZ -> "DATETIME" + fraction;
            case TIME -> "TIME" + fraction;
            case BINARY -> "LONGBLOB";
            case UUID -> "CHAR(36)";
            case ENUM ->
                "VARCHAR("
                        + Math.max(
                                1,
                                type.labels().stream()
                                        .mapToInt(String::length)
                                        .max()
                                        .orElse(1)) + ")";
            default -> type.name().matches("jsonb?") && !dialect.isMariaDb() ? "JSON" : "LONGTEXT";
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
        return new Column(
                column.name(),
                type,
                declaration,
                declaration.matches(".*(CHAR|TEXT).*") ? collation : null,
                null,
                conversion,
                type.is(Kind.ENUM) ? Lack.LABEL_ORDER : null);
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
