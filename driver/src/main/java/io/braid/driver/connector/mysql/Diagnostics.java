package io.braid.driver.connector.mysql;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.util.Collections;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a MySQL session keeps of its last statement: the rows that it found or changed, and its warnings. */
final class Diagnostics {
    private static final Pattern WARNINGS = Pattern.compile("(?i)@@(session\\.|local\\.)?(warning|error)_count");
    private static final int RADIX = 16;

    private Diagnostics() {}

    static boolean areRead(Span statement) {
        // Every lookup passes here, so this is one plain loop.
        for (int i = 1; i < statement.size(); i++) {
            boolean reads = statement.is(i, TokenKind.VARIABLE)
                    ? WARNINGS.matcher(statement.text(i)).matches()
                    : statement.is(i, "(") && (statement.is(i - 1, "found_rows") || statement.is(i - 1, "row_count"));
            if (reads) {
                return true;
            }
        }
        return (statement.is(0, "show") && (statement.mentions("warnings") || statement.mentions("errors")))
                || (statement.is(0, "get") && statement.mentions("diagnostics"));
    }

    static boolean calls(Span statement, String function) {
        return IntStream.range(0, statement.size()).anyMatch(i -> statement.isSequence(i, function, "("));
    }

    /** Whether the server would count rows that it has skipped among those that it found. */
    static boolean hasOffset(Span query) {
        return query.find("offset") > 0 || (query.find("limit") > 0 && query.is(query.find("limit") + 2, ","));
    }

    /** A query that leaves what any other would that found so many rows and met no warning. It sends at most one of them. */
    static String finding(long rows) {
        StringJoiner product = new StringJoiner(", ");
        long left = Math.max(1, rows);
        for (int factor = 0; factor == 0 || left > 1; factor++, left = (left + RADIX - 1) / RADIX) {
            product.add(Collections.nCopies((int) Math.min(RADIX, left), "SELECT 1").stream()
                    .collect(Collectors.joining(" UNION ALL ", "(", ") f" + factor)));
        }
        return "SELECT 1 FROM " + product + (rows == 0 ? " WHERE 1 = 0" : " LIMIT " + (rows - 1) + ", 1");
    }
}
