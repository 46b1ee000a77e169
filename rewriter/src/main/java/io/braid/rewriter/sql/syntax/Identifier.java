package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;

/**
 * One part of a name.
 *
 * @param text as typed, with any quotes
 */
public record Identifier(String text) {
    public static Identifier at(Span span, int index) {
        return new Identifier(span.text(index));
    }

    public boolean isQuoted() {
        return text.length() > 1 && "\"`[".indexOf(text.charAt(0)) >= 0;
    }

    /** The name without its quotes. */
    public String value() {
        String quote = text.substring(text.length() - 1);
        return isQuoted() ? text.substring(1, text.length() - 1).replace(quote + quote, quote) : text;
    }

    @Override
    public String toString() {
        return text;
    }
}
