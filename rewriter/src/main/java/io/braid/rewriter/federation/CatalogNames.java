package io.braid.rewriter.federation;

import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.TableNames;
import io.braid.rewriter.sql.syntax.WithClauses;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the other catalogs that a statement names, from its tokens alone. */
public final class CatalogNames {
    private static final Set<String> BEFORE_TARGET = Set.of(
            "into",
            "update",
            "table",
            "truncate",
            "exists",
            "view",
            "using",
            "insert",
            "replace",
            "ignore",
            "references",
            "copy");

    private CatalogNames() {}

    /** The names, in lower case, of the configured catalogs that the statement reads or writes. */
    public static Set<String> in(Span statement, Set<String> configured) {
        Set<String> found = new TreeSet<>();
        if (!configured.isEmpty()
                && IntStream.range(0, statement.size()).anyMatch(i -> startsName(statement, i, configured))) {
            TableNames.in(statement).stream()
                    .filter(name -> startsName(name.span(), 0, configured))
                    .forEach(name -> found.add(catalog(name.span(), 0)));
            IntStream.range(1, statement.size())
                    .filter(i -> startsName(statement, i, configured)
                            && (statement.isAny(i - 1, BEFORE_TARGET)
                                    || (statement.is(0, "create") && statement.is(i - 1, "on"))))
                    .forEach(i -> found.add(catalog(statement, i)));
        }
        return found;
    }

    /** The statement as that catalog itself would take it, with its hints; or null if it reads any other table. */
    public static @Nullable Sql within(String catalog, Query query) {
        Span statement = query.statement();
        Splice splice = new Splice();
        for (Name table : TableNames.in(statement)) {
            if (startsName(table.span(), 0, Set.of(catalog))) {
                splice.replace(table.span().slice(0, 3), Sql.of(table.span().text(2)));
            } else if (!isNoTable(table, query)) {
                return null;
            }
        }
        for (int i = 0; i < statement.size(); i++) {
            if (startsName(statement, i, Set.of(catalog)) && statement.is(i + 5, ".")) {
                splice.replace(statement.slice(i, i + 3), Sql.of(statement.text(i + 2)));
            }
        }
        query.hints()
                .forEach(placed -> splice.wrap(
                        statement.slice(placed.afterToken(), placed.afterToken() + 1),
                        Sql.EMPTY,
                        Sql.of(placed.hints().toSql())));
        return splice.render(statement);
    }

    /** The tokens cannot tell a table from a {@code WITH} query, or from the operand of {@code EXTRACT(... FROM x)}. */
    private static boolean isNoTable(Name name, Query query) {
        try {
            return query.tree().tables().stream()
                    .noneMatch(table -> table.name().equals(name));
        } catch (Declined notParsed) {
            return name.qualifier() == null && WithClauses.definition(name.last(), name.span()) != null;
        }
    }

    private static boolean startsName(Span text, int i, Set<String> catalogs) {
        return text.is(i + 1, ".")
                && text.is(i + 3, ".")
                && text.isName(i)
                && !text.is(i - 1, ".")
                && catalogs.contains(catalog(text, i));
    }

    private static String catalog(Span text, int i) {
        return Identifier.at(text, i).value().toLowerCase(Locale.ROOT);
    }
}
