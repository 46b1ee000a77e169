package io.braid.rewriter.sql;

import io.braid.rewriter.sql.lexer.Span;

/** The comments before a statement and after it, which may hold a trace's id, a planner's hints or a proxy's routing. */
public record Comments(String leading, String trailing) {
    public static final Comments NONE = new Comments("", "");

    public static Comments around(Span statement) {
        if (statement.isEmpty()) {
            return NONE;
        }
        String text = statement.tokens().text();
        Span all = statement.tokens().all();
        // Semicolons may follow the statement, with comments among them.
        StringBuilder trailing = new StringBuilder();
        for (int i = statement.to(); i <= all.size(); i++) {
            trailing.append(text, all.endOffset(i - 1), i < all.size() ? all.startOffset(i) : text.length());
        }
        String leading = text.substring(0, statement.startOffset(0));
        return new Comments(
                leading.isBlank() ? "" : leading, trailing.toString().isBlank() ? "" : trailing + "\n");
    }

    public Sql addTo(Sql sql) {
        return equals(NONE) ? sql : new Sql(leading + sql.text() + trailing, sql.parameters());
    }
}
