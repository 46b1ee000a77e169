package io.braid.driver.connector.duckdb;

import io.braid.rewriter.federation.model.Type;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A way in which a CSV file's column may write its values, in order of preference. A number with a leading zero or a plus is a text. */
enum CsvType {
    NUMBER("-?((0|[1-9]\\d*)(\\.\\d+)?|\\.\\d+)", "%s"),
    DECIMAL_COMMA("-?(0|[1-9]\\d*|[1-9]\\d{0,2}(\\.\\d{3})+)(,\\d+)?", "replace(replace(%s, '.', ''), ',', '.')"),
    GROUPED("-?(0|[1-9]\\d*|[1-9]\\d{0,2}(,\\d{3})+)(\\.\\d+)?", "replace(%s, ',', '')"),
    SPACED(
            "-?(0|[1-9]\\d*|[1-9]\\d{0,2}([ \\x{A0}\\x{202F}]\\d{3})+)(,\\d+)?",
            "replace(regexp_replace(%s, '[^-\\d,]', '', 'g'), ',', '.')"),
    // A code such as 12E34 is no number.
    FLOAT(
            "-?(0|[1-9]\\d*)(\\.\\d+)?|-?\\d([.,]\\d+)?[eE][+-]\\d+|-?\\d[.,]\\d+[eE]\\d+",
            "TRY_CAST(replace(%s, ',', '.') AS DOUBLE)"),
    BOOLEAN("(?i)true|false", "TRY_CAST(%s AS BOOLEAN)"),
    DATE("\\d{4}(-\\d\\d-|/\\d\\d/)\\d\\d", "TRY_CAST(%s AS DATE)"),
    TIMESTAMP("\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6})?)?)?", "TRY_CAST(%s AS TIMESTAMP)"),
    INSTANT(
            "\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?(Z|[+-]\\d\\d(:?\\d\\d)?)",
            "TRY_CAST(%s AS TIMESTAMPTZ)"),
    DOTTED_DATE("\\d\\d?\\.\\d\\d?\\.\\d{4}", "CAST(try_strptime(%s, '%%d.%%m.%%Y') AS DATE)"),
    NAMED_MONTH(
            "\\w{1,9}[ -]\\w{1,9},?[ -]\\d{4}",
            "CAST(try_strptime(%s, ['%%d %%b %%Y', '%%d-%%b-%%Y', '%%d %%B %%Y', '%%b %%d, %%Y', '%%B %%d, %%Y']) AS DATE)"),
    DAY_FIRST("\\d\\d?/\\d\\d?/\\d{4}", "CAST(try_strptime(%s, '%%d/%%m/%%Y') AS DATE)"),
    MONTH_FIRST("\\d\\d?/\\d\\d?/\\d{4}", "CAST(try_strptime(%s, '%%m/%%d/%%Y') AS DATE)"),
    /** No type: it tells that none of the values has a mark which could be read in two ways. */
    UNMARKED("[^.,]*", "%s");

    private static final int LONG_DIGITS = 18;

    private final String pattern;
    private final String conversion;

    CsvType(String pattern, String conversion) {
        this.pattern = pattern;
        this.conversion = conversion;
    }

    /** An aggregate that is false if any value of the column is written otherwise. */
    String fitsAll(String column) {
        return "bool_and(regexp_full_match(%1$s, '%2$s') AND (%1$s IS NULL OR %3$s IS NOT NULL))"
                .formatted(trimmed(column), pattern, converted(column));
    }

    /** Two aggregates: the most digits that the column's numbers have before the point, and after it. */
    static String sizes(List<CsvType> fitting, String column) {
        return chosen(fitting)
                .filter(CsvType::isExact)
                .map(type -> "max(length(split_part(ltrim(%1$s, '-'), '.', 1))), max(length(split_part(%1$s, '.', 2)))"
                        .formatted(type.converted(column)))
                .orElse("0, 0");
    }

    /** Why the column could be read in two ways, with a place for one of its values; null if it cannot. */
    static @Nullable String doubt(List<CsvType> fitting, String delimiter) {
        if (fitting.containsAll(List.of(DAY_FIRST, MONTH_FIRST))) {
            return "a date such as %s could have its day or its month first. Write dates as 2025-12-31.";
        }
        return fitting.containsAll(List.of(DECIMAL_COMMA, GROUPED))
                        && !fitting.contains(UNMARKED)
                        && fitting.contains(NUMBER) == delimiter.equals(";")
                ? "the mark in a number such as %s could be the decimal one or divide thousands. Save numbers without marks for thousands."
                : null;
    }

    /** The column's value in its type. */
    static String value(List<CsvType> fitting, String column, List<@Nullable String> sizes) {
        CsvType type = chosen(fitting).orElse(null);
        if (type == null || !type.isExact()) {
            return type == null ? column : type.converted(column);
        }
        int scale = Integer.parseInt(String.valueOf(sizes.get(1)));
        int digits = Integer.parseInt(String.valueOf(sizes.get(0))) + scale;
        return digits > Type.MAX_DIGITS
                ? column
                : "CAST(" + type.converted(column) + " AS "
                        + (scale == 0 && digits <= LONG_DIGITS
                                ? "BIGINT"
                                : "DECIMAL(" + (digits <= LONG_DIGITS ? LONG_DIGITS : Type.MAX_DIGITS) + ", " + scale
                                        + ")")
                        + ")";
    }

    private static Optional<CsvType> chosen(List<CsvType> fitting) {
        return fitting.stream().filter(type -> type != UNMARKED).findFirst();
    }

    private boolean isExact() {
        return this == NUMBER || this == DECIMAL_COMMA || this == GROUPED || this == SPACED;
    }

    private String converted(String column) {
        return conversion.formatted(trimmed(column));
    }

    private static String trimmed(String column) {
        return "nullif(trim(" + column + "), '')";
    }
}
