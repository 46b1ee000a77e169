package io.braid.rewriter.sql.lexer;

import io.braid.rewriter.sql.lexer.LexicalRules.Feature;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Divides any text into tokens, in one pass. It never fails: text it cannot vouch for is marked as opaque. */
public final class Lexer {
    private static final String[] LONG_SYMBOLS = {
        "<=>", "->>", "<=", ">=", "<>", "!=", "::", ":=", "||", "&&", "<<", ">>", "->"
    };
    private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`";
    private static final String SIGN_KEEPERS = "~!@#%^&|`";

    private static final int STRETCH = 4_096;

    private final String text;
    private final LexicalRules rules;
    private final boolean prepared;
    private final Tokens.Builder tokens;
    private int position;

    private Lexer(String text, LexicalRules rules, boolean prepared) {
        this.text = text;
        this.rules = rules;
        this.prepared = prepared;
        this.tokens = new Tokens.Builder(text, rules);
    }

    /** Lexes the text; {@code ?} is a parameter only if the statement is {@code prepared}. */
    public static Tokens lex(String text, LexicalRules rules, boolean prepared) {
        return new Lexer(text, rules, prepared).run(Integer.MAX_VALUE);
    }

    /** As {@link #lex}, or null if there are more than {@code maxTokens}. */
    public static @Nullable Tokens lexAtMost(String text, LexicalRules rules, boolean prepared, int maxTokens) {
        Lexer lexer = new Lexer(text, rules, prepared);
        Tokens tokens = lexer.run(maxTokens + 1);
        return tokens.all().size() > maxTokens ? null : tokens;
    }

    /** Shows a text of any size in constant memory, as runs of tokens that overlap by {@code overlap}. */
    public static void inStretches(String text, LexicalRules rules, int overlap, Consumer<Span> reader) {
        for (int start = 0; start >= 0; ) {
            Lexer lexer = new Lexer(text, rules, true);
            lexer.position = start;
            Span stretch = lexer.run(STRETCH).all();
            reader.accept(stretch);
            start = stretch.size() < STRETCH ? -1 : stretch.startOffset(STRETCH - overlap);
        }
    }

    private Tokens run(int maxTokens) {
        for (int count = 0; position < text.length() && count < maxTokens; ) {
            char c = text.charAt(position);
            if (c <= ' ') {
                position++;
            } else if (!skipComment(c)) {
                int start = position;
                TokenKind kind = scan(c);
                tokens.add(kind, start, position);
                count++;
            }
        }
        return tokens.build();
    }

    private boolean skipComment(char c) {
        if (c == '/' && peek(1) == '*') {
            skipBlockComment();
            return true;
        }

        boolean dashes = c == '-' && peek(1) == '-' && (!rules.has(Feature.SPACED_COMMENTS) || peek(2) <= ' ');
        if (!dashes
                && !(c == '#' && rules.has(Feature.HASH_COMMENTS))
                && !(c == '/' && peek(1) == '/' && rules.has(Feature.SLASH_COMMENTS))) {
            return false;
        }
        while (position < text.length() && peek(0) != '\n' && (peek(0) != '\r' || rules.has(Feature.SPACED_COMMENTS))) {
            position++;
        }
        return true;
    }

    private void skipBlockComment() {
        if (rules.has(Feature.EXECUTABLE_COMMENTS) && (peek(2) == '!' || (peek(2) == 'M' && peek(3) == '!'))) {
            tokens.opaque("it holds a comment that the server executes");
        }
        int depth = 1;
        position += 2;
        while (depth > 0 && position < text.length()) {
            if (peek(0) == '*' && peek(1) == '/') {
                depth--;
                position++;
            } else if (peek(0) == '/' && peek(1) == '*' && !rules.has(Feature.EXECUTABLE_COMMENTS)) {
                if (!rules.has(Feature.NESTED_COMMENTS)) {
                    tokens.opaque("databases disagree on nested comments");
                }
                depth++;
                position++;
            }
            position++;
        }
        if (depth > 0) {
            tokens.opaque("a comment is not closed");
        }
    }

    private TokenKind scan(char c) {
        if (isStringQuote(c)) {
            return string(rules.backslashEscapes());
        }
        if (c == '"' || (c == '[' && rules.has(Feature.BRACKET_NAMES))) {
            return quoted(TokenKind.NAME, false);
        }
        if (c == '`' && !rules.has(Feature.USER_OPERATORS)) {
            return quoted(TokenKind.NAME, false);
        }
        if (isDigit(c) || (c == '.' && isDigit(peek(1)) && !isWordPart(peek(-1)))) {
            return number();
        }
        if (c == '$' && !rules.has(Feature.DOLLAR_NAMES)) {
            return dollar();
        }
        if (isWordPart(c)) {
            return word();
        }
        if (c == '@' && !rules.has(Feature.USER_OPERATORS)) {
            do {
                position++;
            } while (peek(0) == '@' || peek(0) == '.' || isWordPart(peek(0)));
            return TokenKind.VARIABLE;
        }
        if (c == '?' && prepared) {
            boolean escaped = rules.has(Feature.USER_OPERATORS) && peek(1) == '?';
            position += escaped ? 2 : 1;
            return escaped ? TokenKind.SYMBOL : TokenKind.PARAMETER;
        }
        position += rules.has(Feature.USER_OPERATORS) && OPERATOR_CHARACTERS.indexOf(c) >= 0
                ? userOperatorLength()
                : symbolLength(c);
        return TokenKind.SYMBOL;
    }

    private TokenKind string(boolean backslashEscapes) {
        char quote = peek(0);
        if (rules.has(Feature.TRIPLE_QUOTED_STRINGS) && peek(1) == quote && peek(2) == quote) {
            return until(String.valueOf(quote).repeat(3), 3, backslashEscapes);
        }
        return quoted(quote == '"' ? TokenKind.NAME_OR_STRING : TokenKind.STRING, backslashEscapes);
    }

    /** A string that opens with so many characters, and ends with {@code close}. */
    private TokenKind until(String close, int opening, boolean backslashEscapes) {
        position += opening;
        while (position < text.length() && !text.startsWith(close, position)) {
            position += backslashEscapes && peek(0) == '\\' ? 2 : 1;
        }
        if (position >= text.length()) {
            tokens.opaque("a string is not closed");
        }
        position = Math.min(text.length(), position + close.length());
        return TokenKind.STRING;
    }

    private boolean isStringQuote(char c) {
        return c == '\'' || (c == '"' && rules.has(Feature.DOUBLE_QUOTED_STRINGS));
    }

    private TokenKind word() {
        int start = position;
        skipWord();
        if (isStringQuote(peek(0)) && position - start <= 2) {
            String prefix = text.substring(start, position).toLowerCase(Locale.ROOT);
            if (rules.has(Feature.ESCAPE_STRINGS) && prefix.equals("e")) {
                return string(true);
            }
            if (rules.has(Feature.RAW_STRINGS) && (prefix.equals("r") || prefix.equals("rb") || prefix.equals("br"))) {
                string(false);
                return TokenKind.STRING;
            }
            if (rules.has(Feature.DELIMITED_STRINGS) && (prefix.equals("q") || prefix.equals("nq"))) {
                int bracket = "[{(<".indexOf(peek(1));
                return until((bracket < 0 ? peek(1) : "]})>".charAt(bracket)) + "'", 2, false);
            }
        }
        return tokens.endsWithDot() ? TokenKind.NAME : TokenKind.WORD;
    }

    private TokenKind number() {
        while (isDigit(peek(0)) || peek(0) == '.') {
            position++;
        }
        if ((peek(0) == 'e' || peek(0) == 'E')
                && (isDigit(peek(1)) || ((peek(1) == '-' || peek(1) == '+') && isDigit(peek(2))))) {
            position += 2;
            while (isDigit(peek(0))) {
                position++;
            }
        }
        if (isWordPart(peek(0))) {
            // 0x1F and MySQL's 2fa are one token, but 1AND is two.
            if (Character.toLowerCase(peek(0)) != 'x') {
                tokens.opaque("a number runs into a word");
            }
            skipWord();
        }
        return TokenKind.NUMBER;
    }

    private TokenKind dollar() {
        int tagEnd = position + 1;
        while (tagEnd < text.length() && text.charAt(tagEnd) != '$' && isWordPart(text.charAt(tagEnd))) {
            tagEnd++;
        }
        if (isDigit(peek(1)) || !text.startsWith("$", tagEnd)) {
            tokens.opaque("it has the server's own parameters");
            position = tagEnd;
            return TokenKind.VARIABLE;
        }
        String tag = text.substring(position, tagEnd + 1);
        return until(tag, tag.length(), false);
    }

    private TokenKind quoted(TokenKind kind, boolean backslashEscapes) {
        char quote = peek(0) == '[' ? ']' : peek(0);
        position++;
        while (position < text.length()) {
            char c = text.charAt(position++);
            if ((c == '\\' && backslashEscapes) || (c == quote && peek(0) == quote)) {
                position++;
            } else if (c == quote) {
                return kind;
            }
        }
        position = text.length();
        tokens.opaque("a quote is not closed");
        return kind;
    }

    /** PostgreSQL takes the longest run of operator characters, but reads {@code <-1} as {@code < -1}. */
    private int userOperatorLength() {
        int length = 0;
        int withoutSigns = 1;
        boolean keepsSigns = false;
        while (OPERATOR_CHARACTERS.indexOf(peek(length)) >= 0
                && length < 64
                && !text.startsWith("--", position + length)
                && !text.startsWith("/*", position + length)) {
            char c = peek(length++);
            keepsSigns |= SIGN_KEEPERS.indexOf(c) >= 0;
            withoutSigns = c == '+' || c == '-' ? withoutSigns : length;
        }
        return keepsSigns ? length : withoutSigns;
    }

    private int symbolLength(char first) {
        for (String symbol : LONG_SYMBOLS) {
            if (symbol.charAt(0) == first && text.startsWith(symbol, position)) {
                return symbol.length();
            }
        }
        return 1;
    }

    private void skipWord() {
        while (isWordPart(peek(0))) {
            position++;
        }
    }

    private char peek(int offset) {
        int index = position + offset;
        return index >= 0 && index < text.length() ? text.charAt(index) : '\0';
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isWordPart(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' || c == '$' || c >= 0x80;
    }
}
