package io.braid.rewriter.query;

import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.hint.Hint;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Identifier;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** A text whose tokens are too many to keep. It goes to the source unread, unless the source could not run it. */
public final class Oversized {
    public static final int MAX_LENGTH = 4 << 20;
    public static final int MAX_TOKENS = 400_000;

    private static final int LONGEST_SIGN = 6;
    private static final Set<String> BEFORE_TABLE = Set.of("from", "join");

    private Oversized() {}

    static void requireForwardable(String text, LexicalRules rules, Dialect dialect, Set<String> catalogs)
            throws SQLException {
        // Of an unknown source, it is not known that it lacks ILIKE.
        boolean lacksIlike = dialect.whyIlikeIsResidual() != null && dialect.isKnown();
        Set<String> needs = new TreeSet<>();
        Lexer.inStretches(text, rules, LONGEST_SIGN, tokens -> {
            for (int i = 0; i < tokens.size(); i++) {
                if (tokens.isSequence(i, "explain", "formatted")
                        || tokens.isSequence(i, "explain", "analyze", "formatted")) {
                    needs.add("EXPLAIN FORMATTED");
                } else if (tokens.isSequence(i, "with", "(") && isHint(tokens, i + 2)) {
                    needs.add("a hint");
                } else if (lacksIlike
                        && tokens.is(i, "ilike")
                        && (tokens.is(i + 1, TokenKind.STRING) || tokens.is(i + 1, TokenKind.PARAMETER))) {
                    needs.add("ILIKE");
                } else if (tokens.is(i + 1, ".")
                        && tokens.is(i + 3, ".")
                        && tokens.isAny(i - 1, BEFORE_TABLE)
                        && catalogs.contains(Identifier.at(tokens, i).value().toLowerCase(Locale.ROOT))) {
                    needs.add("another catalog");
                }
            }
        });
        if (!needs.isEmpty()) {
            throw new SQLNonTransientException(
                    String.format(
                            Locale.ROOT,
                            "This statement needs Braid, for %s, and Braid reads at most %,d characters and %,d tokens.",
                            String.join(" and ", needs),
                            MAX_LENGTH,
                            MAX_TOKENS),
                    SqlState.PROGRAM_LIMIT_EXCEEDED.code());
        }
    }

    private static boolean isHint(Span tokens, int index) {
        String name = tokens.is(index, TokenKind.STRING) ? Literals.string(tokens.slice(index, index + 1)) : null;
        return name != null && Hint.find(name).isPresent();
    }
}
