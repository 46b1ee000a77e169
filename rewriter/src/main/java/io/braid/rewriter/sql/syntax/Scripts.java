package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.ArrayList;
import java.util.List;

/** Divides a text into its statements. */
public final class Scripts {
    private Scripts() {}

    /** Those that are not empty, without their semicolons. */
    public static List<Span> statements(Span text) {
        List<Span> statements = new ArrayList<>();
        for (Span rest = text; !rest.isEmpty(); ) {
            int end = rest.find(";");
            // The body of a routine or a trigger has semicolons of its own.
            if (end < 0 || (rest.is(0, "create") && rest.slice(0, end).mentions("begin"))) {
                statements.add(rest);
                break;
            }
            if (end > 0) {
                statements.add(rest.slice(0, end));
            }
            rest = rest.rest(end + 1);
        }
        return statements;
    }

    /** The text of one of them, with the comments between it and the semicolons on either side. */
    public static String withComments(Span statement) {
        Span all = statement.tokens().all();
        String text = statement.tokens().text();
        return text.substring(
                statement.from() == 0 ? 0 : all.endOffset(statement.from() - 1),
                statement.to() == all.size() ? text.length() : all.startOffset(statement.to()));
    }
}
