package io.braid.rewriter.sql;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.lexer.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Edits to a statement, by token. Text that is not edited is rendered exactly as it was typed. */
public final class Splice {
    private final Map<Integer, Sql> before = new HashMap<>();
    private final Map<Integer, Sql> after = new HashMap<>();
    private final Map<Integer, Replacement> replaced = new HashMap<>();

    private record Replacement(int length, Sql sql) {}

    public Splice copy() {
        Splice copy = new Splice();
        copy.before.putAll(before);
        copy.after.putAll(after);
        copy.replaced.putAll(replaced);
        return copy;
    }

    public boolean isEmpty() {
        return before.isEmpty() && after.isEmpty() && replaced.isEmpty();
    }

    /** Puts text around a span, outside any that was put at its ends earlier. */
    public void wrap(Span span, Sql prefix, Sql suffix) {
        before.merge(span.from(), prefix, (inner, outer) -> Sql.format("%s%s", outer, inner));
        after.merge(span.to() - 1, suffix, (inner, outer) -> Sql.format("%s%s", inner, outer));
    }

    /** Replaces a span that is not empty, and any edits inside it. */
    public void replace(Span span, Sql sql) {
        replaced.put(span.from(), new Replacement(span.size(), sql));
    }

    /** As {@link #replace}, with a space wherever a name touches the span. */
    public void replaceApart(Span span, Sql sql) {
        Span all = span.tokens().all();
        boolean touchesBefore = all.isName(span.from() - 1) && all.endOffset(span.from() - 1) == span.startOffset(0);
        boolean touchesAfter = all.isName(span.to()) && all.startOffset(span.to()) == span.endOffset(span.size() - 1);
        replace(span, Sql.format(touchesBefore ? " %s%s" : "%s%s", sql, Sql.of(touchesAfter ? " " : "")));
    }

    /** Replaces each symbol in a span that is just this one. A prepared statement has an operator's question mark doubled. */
    public void replaceSymbol(Span span, String symbol, String other) {
        for (int i = 0; i < span.size(); i++) {
            if (span.is(i, TokenKind.SYMBOL) && span.is(i, symbol)) {
                replace(span.slice(i, i + 1), Sql.of(other));
            }
        }
    }

    /** Takes back what was put around the parts of a span. */
    public void discardWithin(Span span) {
        before.keySet().removeIf(token -> span.from() <= token && token < span.to());
        after.keySet().removeIf(token -> span.from() <= token && token < span.to());
    }

    public Sql render(Span span) {
        StringBuilder text = new StringBuilder();
        List<Integer> parameters = new ArrayList<>();
        int i = 0;
        while (i < span.size()) {
            if (i > 0) {
                text.append(span.tokens().text(), span.endOffset(i - 1), span.startOffset(i));
            }
            append(before.get(span.from() + i), text, parameters);
            Replacement replacement = replaced.get(span.from() + i);
            if (replacement != null) {
                append(replacement.sql, text, parameters);
                i += replacement.length;
            } else {
                text.append(span.text(i));
                if (span.is(i, TokenKind.PARAMETER)) {
                    parameters.add(span.parameter(i));
                }
                i++;
            }
            append(after.get(span.from() + i - 1), text, parameters);
        }
        return new Sql(text.toString(), parameters);
    }

    /** Renders a whole text, with the comments before its first token and after its last. */
    public Sql render(Tokens tokens) {
        Span all = tokens.all();
        if (all.isEmpty()) {
            return Sql.of(tokens.text());
        }
        Sql leading = Sql.of(tokens.text().substring(0, all.startOffset(0)));
        Sql trailing = Sql.of(tokens.text().substring(all.endOffset(all.size() - 1)));
        return Sql.format("%s%s%s", leading, render(all), trailing);
    }

    private static void append(@Nullable Sql sql, StringBuilder text, List<Integer> parameters) {
        if (sql != null) {
            text.append(sql.text());
            parameters.addAll(sql.parameters());
        }
    }
}
