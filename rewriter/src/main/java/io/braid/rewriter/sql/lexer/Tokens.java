package io.braid.rewriter.sql.lexer;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tokens of one text, with their brackets paired. Read them through a {@link Span}. */
public final class Tokens {
    /** Deeper nesting than this is left to the source, which keeps every recursion here shallow. */
    public static final int MAX_DEPTH = 100;

    private static final String TOO_DEEP = "it nests more than " + MAX_DEPTH + " deep";
    private static final int START = 0;
    private static final int END = 1;
    // A bracket's or CASE's closing token; a parameter's number.
    private static final int LINK = 2;
    private static final int FIELDS = 3;

    private final String text;
    private final LexicalRules rules;
    private final TokenKind[] kinds;
    private final int[] fields;
    private final int size;
    private final int parameterCount;
    private final @Nullable String opaqueReason;

    private Tokens(Builder builder) {
        this.text = builder.text;
        this.rules = builder.rules;
        this.kinds = builder.kinds;
        this.fields = builder.fields;
        this.size = builder.size;
        this.parameterCount = builder.parameters;
        this.opaqueReason = builder.opaqueReason;
    }

    public String text() {
        return text;
    }

    public LexicalRules rules() {
        return rules;
    }

    public int parameterCount() {
        return parameterCount;
    }

    public Span all() {
        return new Span(this, 0, size);
    }

    public boolean isTooDeep() {
        return TOO_DEEP.equals(opaqueReason);
    }

    /** Why the source might read this text differently from us, or null if it will not. */
    public @Nullable String opaqueReason() {
        return opaqueReason;
    }

    TokenKind kind(int index) {
        return kinds[index];
    }

    int start(int index) {
        return fields[index * FIELDS + START];
    }

    int end(int index) {
        return fields[index * FIELDS + END];
    }

    int link(int index) {
        return fields[index * FIELDS + LINK];
    }

    /** Whether the token is this symbol, or this lower-case keyword in any case. */
    boolean is(int index, String lowerCase) {
        return kinds[index] != TokenKind.NAME && matches(text, fields, index, lowerCase);
    }

    private static boolean matches(String text, int[] fields, int index, String lowerCase) {
        int start = fields[index * FIELDS + START];
        if (fields[index * FIELDS + END] - start != lowerCase.length()) {
            return false;
        }
        for (int i = 0; i < lowerCase.length(); i++) {
            char c = text.charAt(start + i);
            if ((c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c) != lowerCase.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    static final class Builder {
        private static final List<String> BEFORE_OPERAND =
                List.of("case", "when", "then", "else", "and", "or", "not", "between");

        private final String text;
        private final LexicalRules rules;
        private TokenKind[] kinds = new TokenKind[32];
        private int[] fields = new int[kinds.length * FIELDS];
        private int[] open = new int[8];
        private int size;
        private int depth;
        private int parameters;
        private @Nullable String opaqueReason;

        Builder(String text, LexicalRules rules) {
            this.text = text;
            this.rules = rules;
        }

        void add(TokenKind kind, int start, int end) {
            if (size == kinds.length) {
                kinds = Arrays.copyOf(kinds, size * 2);
                fields = Arrays.copyOf(fields, fields.length * 2);
            }
            int index = size++;
            kinds[index] = kind;
            fields[index * FIELDS + START] = start;
            fields[index * FIELDS + END] = end;
            fields[index * FIELDS + LINK] = kind == TokenKind.PARAMETER ? ++parameters : index;
            if (kind == TokenKind.SYMBOL) {
                switch (text.charAt(start)) {
                    case '(', '[', '{' -> push(index);
                    case ')' -> pop(index, "(");
                    case ']' -> pop(index, "[");
                    case '}' -> pop(index, "{");
                    default -> {}
                }
            } else if (is(index, "case")) {
                push(index);
            } else if (is(index, "end") && depth > 0 && is(open[depth - 1], "case") && endsOperand(index - 1)) {
                pop(index, "case");
            }
        }

        void opaque(String reason) {
            if (opaqueReason == null) {
                opaqueReason = reason;
            }
        }

        boolean endsWithDot() {
            return size > 0 && is(size - 1, ".");
        }

        Tokens build() {
            if (depth > 0) {
                opaque("its brackets do not pair");
            }
            return new Tokens(this);
        }

        /** MySQL allows a column named {@code end}, which can only stand where an operand is due. */
        private boolean endsOperand(int index) {
            if (kinds[index] == TokenKind.SYMBOL) {
                return is(index, ")") || is(index, "]") || is(index, "}");
            }
            return BEFORE_OPERAND.stream().noneMatch(word -> is(index, word));
        }

        private void push(int index) {
            if (depth == open.length) {
                open = Arrays.copyOf(open, depth * 2);
            }
            open[depth++] = index;
            if (depth > MAX_DEPTH) {
                opaque(TOO_DEEP);
            }
        }

        private void pop(int index, String opener) {
            if (depth > 0 && is(open[depth - 1], opener)) {
                // Brackets that are too deep stay unpaired, so that nothing recurses into them.
                int opened = open[--depth];
                fields[opened * FIELDS + LINK] = depth < MAX_DEPTH ? index : opened;
            } else {
                opaque("its brackets do not pair");
            }
        }

        private boolean is(int index, String lowerCase) {
            return kinds[index] != TokenKind.NAME && matches(text, fields, index, lowerCase);
        }
    }
}
