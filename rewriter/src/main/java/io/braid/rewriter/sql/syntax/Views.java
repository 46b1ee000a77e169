package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Writes views out as subqueries, whether Braid or the source keeps them. It needs no parse. */
public final class Views {
    private Views() {}

    /** Puts a view's query in place of its name, under that name unless an alias follows. */
    public static void writeOut(Name view, Sql query, Splice splice) {
        String alias = TableNames.hasAlias(view.span()) ? "" : view.lastAlone() + " ";
        splice.replace(view.span(), Sql.format(" (%s) %s", query, Sql.of(alias)));
    }

    /** Shortens {@code schema.view.column} to {@code view.column}, as a subquery has no schema. */
    public static void dropSchemas(Name view, Splice splice) {
        Span text = view.span().tokens().all();
        List<Identifier> wanted = view.parts();
        Set<Integer> tables = TableNames.starts(text);
        for (int i = 0; i < text.size(); i = Name.end(text, i)) {
            int end = Name.end(text, i);
            // The last part may be a star.
            int last = text.is(end, ".") ? end - 1 : end - 3;
            List<Identifier> parts = last > i && text.isName(i) && !tables.contains(i)
                    ? new Name(text.slice(i, last + 1)).parts()
                    : List.of();
            if (!parts.isEmpty()
                    && IntStream.rangeClosed(1, Math.min(parts.size(), wanted.size()))
                            .allMatch(back -> Naming.ANY_CASE.areSame(
                                    parts.get(parts.size() - back), wanted.get(wanted.size() - back)))) {
                Name qualifier = new Name(text.slice(i, last + 1));
                splice.replace(qualifier.span(), Sql.of(qualifier.lastAlone().text()));
            }
        }
    }

    /** Whether a {@code WITH} query would take the place of a view's table. {@code uses} name the view, and the views that it is read through. */
    public static boolean isHidden(Name table, Collection<Name> uses) {
        return !WithClauses.mayHide(table.last(), table.span())
                && uses.stream().anyMatch(use -> WithClauses.mayHide(table.last(), use.span()));
    }
}
