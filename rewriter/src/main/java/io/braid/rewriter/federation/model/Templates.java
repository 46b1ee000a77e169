package io.braid.rewriter.federation.model;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The forms that several dialects share. */
public final class Templates {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\d+)}");

    private Templates() {}

    /** A call in standard SQL. Whether that has the call's meaning on an engine is for its renderer to say. */
    public static @Nullable String standard(Expr.Call call) {
        int count = call.arguments().size();
        return switch (call.operator()) {
            case AND, OR -> "(" + arguments(0, count, " " + call.name() + " ") + ")";
            case NOT, EXISTS, NEGATE -> "(" + call.name() + " {0})";
            case IS_NULL -> "({0} IS NULL)";
            case IS_TRUTH -> "({0} IS " + call.detail() + ")";
            case EQUAL,
                    NOT_EQUAL,
                    ORDERED,
                    IS_DISTINCT,
                    IN_QUERY,
                    ARITHMETIC,
                    DAYS_BETWEEN,
                    ADD_INTERVAL,
                    LIKE_COMPUTED -> "({0} " + call.name() + " {1})";
            case IN_LIST -> "({0} IN (" + arguments(1, count, ", ") + "))";
            case QUANTIFIED -> "({0} " + call.detail() + " {1})";
            case LIKE -> "({0} LIKE {1}" + call.detail() + ")";
            case WIDEN -> "{0}";
            case PAD -> "rpad({0}, greatest(" + call.detail() + ", char_length({0})), ' ')";
            case SHORTEN -> "substr({0}, 1, " + call.type().precision() + ")";
            case FUNCTION, COALESCE, EXTREME, CONCAT -> call.name() + "(" + arguments(0, count, ", ") + ")";
            case CONCAT_STRICT -> "(" + arguments(0, count, " || ") + ")";
            case SUBSTRING -> "substr(" + arguments(0, count, ", ") + ")";
            case CASE ->
                IntStream.range(0, count / 2)
                        .mapToObj(i -> " WHEN {" + (count / 2 + 1 + i) + "} THEN {" + i + "}")
                        .collect(Collectors.joining("", "CASE", " ELSE {" + count / 2 + "} END"));
            case AGGREGATE ->
                call.name() + "(" + call.detail().replace(Expr.ANY_VALUE, "")
                        + (count == 0 ? "*" : arguments(0, count, ", ")) + ")";
            default -> null;
        };
    }

    /** The test of an {@link Operator#CASE_BLIND} call, for a text that is printable ASCII. */
    public static String caseBlind(Expr.Call call, String text) {
        return call.name().equals("LIKE")
                ? "lower(" + text + ") LIKE {1}" + call.detail()
                : "lower(rtrim(" + text + ")) IN ("
                        + arguments(1, call.arguments().size(), ", ") + ")";
    }

    /** The arguments from {@code first} to {@code end - 1}, as a list. */
    public static String arguments(int first, int end, String separator) {
        return IntStream.range(first, end).mapToObj(i -> "{" + i + "}").collect(Collectors.joining(separator));
    }

    public static String fill(String template, List<String> arguments) {
        return PLACEHOLDER
                .matcher(template)
                .replaceAll(place -> Matcher.quoteReplacement(arguments.get(Integer.parseInt(place.group(1)))));
    }

    /** An exact number or a truth value, which every engine writes alike. */
    public static Optional<String> plainConstant(Expr.Constant constant) {
        Object value = constant.value();
        String plain = value instanceof Long || value instanceof Boolean ? value.toString() : null;
        return Optional.ofNullable(value instanceof BigDecimal number ? number.toPlainString() : plain)
                .map(text -> text.startsWith("-") ? "(" + text + ")" : text);
    }
}
