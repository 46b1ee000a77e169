package io.braid.rewriter.dialect.mysql;

import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The collation under which two texts compare.
 *
 * @param isOfFirst whether it is the first text's own, and likewise {@code isOfSecond}
 * @param areTexts false for MariaDB's {@code INET6} and {@code UUID}, which pass for text but have orders of their own
 * @param sortedBytes how much of a text the session sorts by
 */
record Collation(
        String name, String charset, boolean isOfFirst, boolean isOfSecond, boolean areTexts, long sortedBytes) {
    // These have one level of weights, and those of a text start with those of its first ASCII characters.
    private static final Pattern PLAIN_WEIGHTS = Pattern.compile(
            "(utf8(mb[34])?|latin1|ascii)_((general|swedish|unicode(_520)?|0900_ai|uca1400_ai)_ci|(0900_)?bin)");

    static Collation of(Expression first, Expression second, Phrasings.Operands operands)
            throws SQLException, Declined {
        List<@Nullable String> facts = operands.overNoRows(Expression.format(
                "COLLATION(CONCAT(MAX($1), MAX($2))), CHARSET(CONCAT(MAX($1), MAX($2))), COLLATION(MAX($1)), COLLATION(MAX($2)),"
                        + " GREATEST(COERCIBILITY(MAX($1)), COERCIBILITY(MAX($2))) <= COERCIBILITY(''), @@max_sort_length",
                first,
                second));
        String name = String.valueOf(facts.get(0));
        return new Collation(
                name,
                String.valueOf(facts.get(1)),
                name.equals(facts.get(2)),
                name.equals(facts.get(3)),
                "1".equals(facts.get(4)),
                Long.parseLong(String.valueOf(facts.get(5))));
    }

    boolean hasPlainWeights() {
        return PLAIN_WEIGHTS.matcher(name).matches();
    }

    /** The weights of accents or case come after all others, where a sort may cut them off. */
    boolean hasOneLevel() {
        return name.matches("binary|.*_bin|(?!.*_as_).*_ci");
    }

    /** Weights are searched faster than texts. Most collations compare as if spaces followed the shorter text. */
    Implication ordered(Expression lesser, Expression greater) throws Declined {
        Declined.unless(
                areTexts, "Braid does not know the order of " + lesser + " and " + greater, "cast both to BINARY");
        if (hasPlainWeights()) {
            String padding = name.contains("_0900_")
                    ? ""
                    : " ".repeat(SearchTree.LONGEST_TEXT / (charset.startsWith("utf8") ? 2 : 1));
            return Implication.of(
                    weights(lesser, isOfFirst, padding),
                    weights(greater, isOfSecond, padding),
                    MySqlPhrasings.BYTES,
                    true);
        }
        return Implication.of(
                converted(lesser, isOfFirst),
                converted(greater, isOfSecond),
                name.equals("binary") ? MySqlPhrasings.BYTES : new Implication.Scale("texts", name),
                true);
    }

    /** The first bytes of a text's sort key. That of a bare {@code ENUM} or {@code SET} would be its number. */
    Expression weights(Expression text, boolean isOwn, String padding) {
        return converted(text, isOwn)
                .in("LEFT(WEIGHT_STRING(" + (padding.isEmpty() ? "CONCAT($1)" : "CONCAT($1, '" + padding + "')") + "), "
                        + SearchTree.LONGEST_TEXT + ")");
    }

    private Expression converted(Expression text, boolean isOwn) {
        if (isOwn && areTexts) {
            return text.in("($1)");
        }
        return text.in(
                name.equals("binary")
                        ? "CAST($1 AS BINARY)"
                        : "(CONVERT($1 USING " + charset + ") COLLATE " + name + ")");
    }
}
