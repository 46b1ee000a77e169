package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The type of a cast, as it was typed. */
public record TypeName(Span span) {
    private static final Map<String, String> ESCAPES = Map.of("d", "date", "t", "time", "ts", "timestamp");

    /** Its words in lower case, without its sizes. */
    public String words() {
        if (span.tokens().all().is(span.from() - 1, "{")) {
            return ESCAPES.getOrDefault(span.lowerText(0), "");
        }
        int open = span.find("(");
        return (open < 0 ? span.toString() : span.slice(0, open) + " " + span.rest(span.skip(open)))
                .strip()
                .toLowerCase(Locale.ROOT);
    }

    public String firstWord() {
        return words().split(" ", 2)[0];
    }

    /** The numbers in its parentheses, with -1 for anything else there. */
    public List<Integer> sizes() {
        int open = span.find("(");
        return open < 0
                ? List.of()
                : span.inside(open).split(",").stream()
                        .map(size -> (int)
                                Math.min(Integer.MAX_VALUE, Literals.count(size).orElse(-1)))
                        .toList();
    }

    @Override
    public String toString() {
        return span.toString();
    }
}
