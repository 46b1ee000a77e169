package io.braid.rewriter.federation.model;

import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.Tokens;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.TableNames;
import io.braid.rewriter.sql.syntax.WithClauses;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the other catalogs that a statement names, and what it does with them. */
public final class CatalogNames {
    private static final Set<String> BEFORE_TARGET =
            Set.of("into update table truncate exists view insert replace ignore references copy like lock".split(" "));
    private static final Set<String> READERS =
            Set.of("select ( with values insert replace update delete merge explain".split(" "));
    private static final Set<String> BEFORE_TABLE =
            Set.of("or replace global local temp temporary unlogged".split(" "));

    private CatalogNames() {}

    /** The names, in lower case, of the configured catalogs that the statement reads or writes. */
    public static Set<String> in(Query query, Set<String> configured) {
        Span statement = query.statement();
        Set<String> found = new TreeSet<>();
        if (!configured.isEmpty()
                && IntStream.range(0, statement.size()).anyMatch(i -> startsName(statement, i, configured))) {
            tables(query, configured).forEach(name -> found.add(catalog(name.span(), 0)));
            targets(statement, configured).forEach(i -> found.add(catalog(statement, i)));
        }
        return found;
    }

    /** The names of the catalogs' tables, in the order of the text. */
    public static List<Name> tables(Query query, Set<String> configured) {
        return allTables(query).stream()
                .filter(name -> name.parts().size() == 3 && startsName(name.span(), 0, configured))
                .toList();
    }

    /** Whether any dotted name has one of these before its last part. */
    public static boolean mayName(Span text, Set<String> lowerCaseCatalogs) {
        return IntStream.range(0, text.size())
                .anyMatch(i -> text.is(i + 1, ".") && text.isName(i) && lowerCaseCatalogs.contains(catalog(text, i)));
    }

    /** The text without the database in each {@code database.catalog.table}, as a tool writes it that takes the catalog for a schema. */
    public static String withoutDatabase(Tokens tokens, String database, Set<String> lowerCaseCatalogs) {
        Span text = tokens.all();
        Splice splice = new Splice();
        for (int i = 0; i < text.size(); i++) {
            if (startsName(text, i, Set.of(database.toLowerCase(Locale.ROOT)))
                    && !lowerCaseCatalogs.contains(catalog(text, i))
                    && lowerCaseCatalogs.contains(catalog(text, i + 2))) {
                splice.replace(text.slice(i, i + 3), Sql.of(text.text(i + 2)));
            }
        }
        return splice.render(tokens).text();
    }

    /** Throws unless the statement only reads the catalogs, and does so at once. */
    public static void requireOnlyRead(Query query, Set<String> named) throws SQLException {
        Span statement = query.statement();
        int kind = 1;
        while (statement.isAny(kind, BEFORE_TABLE)) {
            kind++;
        }
        boolean creates = statement.is(0, "create");
        int view = creates && !statement.is(kind, "table") ? statement.find("view") : -1;
        if (view > 0 && view < statement.find("as") && !startsName(statement, view + 1, named)) {
            throw new SQLFeatureNotSupportedException(
                    "A view cannot read " + String.join(", ", named)
                            + ", as the database would have to reach that catalog by itself. Use CREATE TABLE AS.",
                    SqlState.FEATURE_NOT_SUPPORTED.code());
        }
        if (statement.mentions(";")
                || targets(statement, named).findAny().isPresent()
                || !(statement.isAny(0, READERS) || (creates && statement.is(kind, "table")))) {
            throw new SQLException(
                    "Other catalogs can only be read, by one statement at a time, and this one names "
                            + String.join(", ", named) + ". Connect to that database to write to it.",
                    SqlState.READ_ONLY.code());
        }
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

    /** The names of the form {@code catalog.table}, which may also be those of a schema's tables. */
    public static List<Name> withoutSchema(Query query, Set<String> configured) {
        Span statement = query.statement();
        boolean mayHaveAny = !configured.isEmpty()
                && IntStream.range(0, statement.size())
                        .anyMatch(i -> statement.is(i + 1, ".")
                                && !statement.is(i + 3, ".")
                                && statement.isName(i)
                                && configured.contains(catalog(statement, i)));
        if (!mayHaveAny || statement.mentions(";")) {
            return List.of();
        }
        Stream<Name> targets = IntStream.range(1, statement.size())
                .filter(i ->
                        statement.isName(i) && statement.isAny(i - 1, BEFORE_TARGET) && !statement.is(i - 1, "like"))
                .mapToObj(i -> new Name(statement.slice(i, Name.end(statement, i))));
        return Stream.concat(allTables(query).stream(), targets)
                .filter(name -> name.parts().size() == 2 && configured.contains(catalog(name.span(), 0)))
                .toList();
    }

    private static List<Name> allTables(Query query) {
        Set<Name> names = new HashSet<>(TableNames.in(query.statement()));
        if (!query.isRead()) {
            // The tokens do not show those of DELETE ... USING and the like.
            query.treeOrEmpty().tables().forEach(table -> names.add(table.name()));
        }
        return names.stream()
                .sorted(Comparator.comparingInt(name -> name.span().from()))
                .toList();
    }

    /** Where the statement names a catalog's table in order to change it. */
    private static IntStream targets(Span statement, Set<String> catalogs) {
        return IntStream.range(1, statement.size())
                .filter(i -> startsName(statement, i, catalogs) && !statement.is(i + 5, "."))
                .filter(i -> {
                    int before = statement.is(i - 1, "only") ? i - 2 : i - 1;
                    return (statement.isAny(before, BEFORE_TARGET)
                                    && (!statement.is(before, "like") || statement.is(0, "create")))
                            || statement.isSequence(before - 1, "delete", "from")
                            || (statement.is(0, "create")
                                    && statement.is(before, "on")
                                    && statement.find("select") < 0);
                });
    }

    /** The tokens cannot tell a table from a {@code WITH} query, or from the operand of {@code EXTRACT(... FROM x)}. */
    private static boolean isNoTable(Name name, Query query) {
        try {
            return query.tree().tables().stream()
                    .noneMatch(table -> table.name().equals(name));
        } catch (Declined notParsed) {
            return name.qualifier() == null && WithClauses.mayHide(name.last(), name.span());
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
