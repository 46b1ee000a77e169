package io.braid.driver.connector;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Conversions of a value's text that every server which takes shipped rows needs. Each throws if the value would change. */
public final class ShippedTexts {
    private ShippedTexts() {}

    /** For a source whose values need not fit their columns' types. Any other's are left as they are. */
    public static UnaryOperator<String> fitting(Catalog.StoredColumn column) {
        Type type = column.type();
        if (column.declared() != null) {
            return UnaryOperator.identity();
        }
        if (type.isInteger()) {
            return text -> Long.toString(new BigDecimal(text).longValueExact());
        }
        return type.floats()
                ? text -> new BigDecimal(text).stripTrailingZeros().toPlainString()
                : UnaryOperator.identity();
    }

    public static String withDigits(String text, int precision, int scale) {
        BigDecimal scaled = new BigDecimal(text).setScale(scale, RoundingMode.UNNECESSARY);
        require(scaled.signum() == 0 || scaled.precision() <= precision);
        return scaled.toPlainString();
    }

    public static String withLength(String text, int length) {
        require(text.length() <= length || text.codePointCount(0, text.length()) <= length);
        return text;
    }

    public static String truth(String text) {
        return switch (text) {
            case "t", "1", "true", "TRUE" -> "1";
            case "f", "0", "false", "FALSE" -> "0";
            default -> throw new IllegalArgumentException("neither true nor false");
        };
    }

    public static String timeOfDay(String text) {
        return Times.format(LocalTime.parse(text));
    }

    /** Whether it is a date or a time with no zone, in the one form that all servers read alike. */
    public static boolean isPlainTime(String text) {
        if (text.length() < Times.DATE_LENGTH
                || text.charAt(4) != '-'
                || text.startsWith("0000")
                || text.startsWith("00", 5)
                || text.startsWith("00", 8)) {
            return false;
        }
        for (int i = Times.DATE_LENGTH; i < text.length(); i++) {
            char c = text.charAt(i);
            if (i == Times.DATE_LENGTH ? c != ' ' : (c < '0' || c > ':') && c != '.') {
                return false;
            }
        }
        return true;
    }

    /** A time with no offset is in UTC if it is an instant at all. */
    public static OffsetDateTime inUtc(String text) {
        return Times.instant(text, ZoneOffset.UTC).withOffsetSameInstant(ZoneOffset.UTC);
    }

    /** Appends a row as a JSON array of strings, in ASCII, which no character set of a connection can change. */
    public static void appendJson(StringBuilder json, @Nullable String[] row) {
        for (int i = 0; i < row.length; i++) {
            appendJson(json.append(i == 0 ? '[' : ','), row[i]);
        }
        json.append(']');
    }

    public static void appendJson(StringBuilder json, @Nullable String text) {
        if (text == null) {
            json.append("null");
            return;
        }
        json.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                json.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                json.append(c);
            }
        }
        json.append('"');
    }

    public static void require(boolean keepsValue) {
        if (!keepsValue) {
            throw new IllegalArgumentException("the value would change");
        }
    }
}
