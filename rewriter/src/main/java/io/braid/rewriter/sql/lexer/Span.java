package io.braid.rewriter.sql.lexer;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A run of tokens. Indexes count from its first token, and a test of an index outside it is false. */
public record Span(Tokens tokens, int from, int to) {
    public int size() {
        return to - from;
    }

    public boolean isEmpty() {
        return to == from;
    }

    public Span slice(int start, int end) {
        return new Span(tokens, from + start, from + end);
    }

    public Span rest(int start) {
        return slice(start, size());
    }

    /** From the start of this span to the end of a later one. */
    public Span through(Span last) {
        return new Span(tokens, from, last.to);
    }

    /** What lies between this span and a later one. */
    public Span gapTo(Span next) {
        return new Span(tokens, to, next.from);
    }

    public boolean contains(Span inner) {
        return from <= inner.from && inner.to <= to;
    }

    public TokenKind kind(int index) {
        return tokens.kind(from + index);
    }

    public boolean is(int index, TokenKind kind) {
        return has(index) && kind(index) == kind;
    }

    /** Whether the token is this symbol, or this lower-case keyword in any case. */
    public boolean is(int index, String lowerCase) {
        return has(index) && tokens.is(from + index, lowerCase);
    }

    public boolean isAny(int index, Set<String> lowerCase) {
        return (is(index, TokenKind.WORD) || is(index, TokenKind.SYMBOL)) && lowerCase.contains(lowerText(index));
    }

    /** Whether the tokens from {@code index} on are these keywords or symbols. */
    public boolean isSequence(int index, String... lowerCase) {
        for (int i = 0; i < lowerCase.length; i++) {
            if (!is(index + i, lowerCase[i])) {
                return false;
            }
        }
        return true;
    }

    /** Whether the token can be a name. */
    public boolean isName(int index) {
        return is(index, TokenKind.WORD) || is(index, TokenKind.NAME) || is(index, TokenKind.NAME_OR_STRING);
    }

    /** Whether the keyword or symbol occurs at any depth. */
    public boolean mentions(String lowerCase) {
        for (int i = from; i < to; i++) {
            if (tokens.is(i, lowerCase)) {
                return true;
            }
        }
        return false;
    }

    /** The first place of the keyword or symbol outside brackets and {@code CASE}, or -1. */
    public int find(String lowerCase) {
        for (int i = 0; i < size(); i = skip(i)) {
            if (is(i, lowerCase)) {
                return i;
            }
        }
        return -1;
    }

    /** The index after this token, or after the whole bracket or {@code CASE} that it opens. */
    public int skip(int index) {
        return kind(index) == TokenKind.PARAMETER ? index + 1 : tokens.link(from + index) - from + 1;
    }

    /** Splits at a separator, outside brackets and {@code CASE}. */
    public List<Span> split(String separator) {
        List<Span> parts = new ArrayList<>();
        int start = 0;
        for (int i = 0; i < size(); i = skip(i)) {
            if (is(i, separator)) {
                parts.add(slice(start, i));
                start = i + 1;
            }
        }
        parts.add(rest(start));
        return parts;
    }

    /** What the bracket or {@code CASE} at this token holds. */
    public Span inside(int index) {
        return slice(index + 1, Math.max(index + 1, skip(index) - 1));
    }

    /** This span with the parentheses that stand right around it, as far as another has them. */
    public Span withParenthesesIn(Span outer) {
        Span span = this;
        while (outer.is(span.from - outer.from - 1, "(")
                && outer.skip(span.from - outer.from - 1) == span.to - outer.from + 1) {
            span = span.slice(-1, span.size() + 1);
        }
        return span;
    }

    /** With up to so many more tokens on each side. */
    public Span widenedBy(int count) {
        return new Span(tokens, Math.max(0, from - count), Math.min(tokens.all().to, to + count));
    }

    /** Whether its source has this feature. */
    public boolean has(LexicalRules.Feature feature) {
        return tokens.rules().has(feature);
    }

    /** The number of a {@code ?} in the user's statement, from 1. */
    public int parameter(int index) {
        return tokens.link(from + index);
    }

    public int startOffset(int index) {
        return tokens.start(from + index);
    }

    public int endOffset(int index) {
        return tokens.end(from + index);
    }

    public String text(int index) {
        return tokens.text().substring(startOffset(index), endOffset(index));
    }

    public String lowerText(int index) {
        return text(index).toLowerCase(Locale.ROOT);
    }

    /** The text as typed, inner comments included. */
    public String text() {
        return isEmpty() ? "" : tokens.text().substring(startOffset(0), endOffset(size() - 1));
    }

    /** The text with each run of spaces and comments as one space, for people to read. */
    @Override
    public String toString() {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < size(); i++) {
            line.append(i > 0 && startOffset(i) > endOffset(i - 1) ? " " : "").append(text(i));
        }
        return line.toString();
    }

    private boolean has(int index) {
        return index >= 0 && index < size();
    }
}
