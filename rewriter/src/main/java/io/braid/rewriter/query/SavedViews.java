package io.braid.rewriter.query;

import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.Tokens;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Statements;
import io.braid.rewriter.sql.syntax.TableNames;
import io.braid.rewriter.sql.syntax.Views;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The queries that a connection's properties save under a name. Each is written out as a subquery wherever a statement names it. */
public final class SavedViews {
    public static final String CATALOG = "braid";
    public static final String SCHEMA = "views";
    public static final String HISTORY_SCHEMA = "runtime";
    public static final String HISTORY = "queries";

    public static final String CACHES = "caches";

    /** What the name of the catalog that holds a view's copy begins with. No catalog of the user's has a dot in its name. */
    public static final String COPY_PREFIX = "braid.cache.";

    private static final Set<String> BEFORE_QUERY = Set.of("(", ")", "as", "union", "intersect", "except", "all");
    private static final int MOST_USES = 1_000;

    private final Map<String, String> definitions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public SavedViews(Map<String, String> definitions) {
        this.definitions.putAll(definitions);
    }

    /** As the user spelt them. */
    public Set<String> names() {
        return definitions.keySet();
    }

    /** The statement with its views written out, or for those that are {@code copied} with their copies named; the text itself if it has none. */
    public String expand(String sql, Query query, boolean prepared, Set<String> copied) throws SQLException {
        Span text = query.statement();
        if (definitions.isEmpty() || IntStream.range(0, text.size()).noneMatch(i -> startsName(text, i))) {
            return sql;
        }
        Tokens tokens = Lexer.lex(sql, text.tokens().rules(), prepared);
        Splice splice = new Splice();
        new Expansion(prepared, copied, query.dialect()).edit(tokens.all(), splice, List.of());
        return splice.render(tokens).text();
    }

    /** The view that a statement of the form {@code REFRESH [MATERIALIZED] [VIEW] braid.views.<view>} names. */
    public static Optional<String> refreshedBy(Query query) {
        Span text = query.statement();
        if (!text.is(0, "refresh")) {
            return Optional.empty();
        }
        int name = 1;
        while (text.is(name, "materialized") || text.is(name, "view")) {
            name++;
        }
        return startsName(text, name) && text.size() == name + 5
                ? Optional.of(Identifier.at(text, name + 4).value())
                : Optional.empty();
    }

    /** Puts the schema into each {@code braid.<view>}, which is how a tool names a view if it knows only one level above a table. */
    public String withSchemas(String sql, Query query, boolean prepared) {
        Tokens tokens = Lexer.lex(sql, query.statement().tokens().rules(), prepared);
        Span text = tokens.all();
        Set<Integer> tables = TableNames.starts(text);
        Splice splice = new Splice();
        for (int i = 0; i < text.size(); i++) {
            if (text.isName(i)
                    && text.is(i + 1, ".")
                    && text.isName(i + 2)
                    && !text.is(i - 1, ".")
                    && !startsName(text, i)
                    && (tables.contains(text.slice(i, i + 1).from()) || text.is(i + 3, "."))
                    && Identifier.at(text, i).value().equalsIgnoreCase(CATALOG)) {
                String name = Identifier.at(text, i + 2).value();
                if (definitions.containsKey(name) || name.equalsIgnoreCase(HISTORY) || name.equalsIgnoreCase(CACHES)) {
                    splice.replace(
                            text.slice(i + 1, i + 2),
                            Sql.of("." + (definitions.containsKey(name) ? SCHEMA : HISTORY_SCHEMA) + "."));
                }
            }
        }
        return splice.render(tokens).text();
    }

    private static boolean startsName(Span text, int i) {
        return text.is(i + 1, ".")
                && text.is(i + 3, ".")
                && !text.is(i - 1, ".")
                && text.isName(i)
                && text.isName(i + 2)
                && text.isName(i + 4)
                && Identifier.at(text, i).value().equalsIgnoreCase(CATALOG)
                && Identifier.at(text, i + 2).value().equalsIgnoreCase(SCHEMA);
    }

    private final class Expansion {
        private final boolean prepared;

        private final Set<String> copied;
        private final Dialect dialect;
        private int uses;

        Expansion(boolean prepared, Set<String> copied, Dialect dialect) {
            this.copied = copied;
            this.dialect = dialect;
            this.prepared = prepared;
        }

        /** {@code around} holds the names of the views that are being written out, outermost first. */
        void edit(Span text, Splice splice, List<Name> around) throws SQLException {
            Set<Integer> tables = TableNames.starts(text);
            for (int i = 0; i < text.size(); i++) {
                if (!startsName(text, i)) {
                    continue;
                }
                Name name = new Name(text.slice(i, i + 5));
                if (text.is(i + 5, ".")) {
                    splice.replace(name.span(), Sql.of(name.last().text()));
                } else if (text.is(i - 1, "table") && (i == 1 || text.isAny(i - 2, BEFORE_QUERY))) {
                    splice.replace(text.slice(i - 1, i), Sql.of("SELECT * FROM"));
                    replace(name, around, splice);
                } else if ((tables.contains(name.span().from())
                                && !text.isSequence(i - 2, "delete", "from")
                                && !text.is(i - 1, "table"))
                        || text.is(i - 1, "using")) {
                    replace(name, around, splice);
                } else {
                    throw new SQLException(name + " is a saved view, and can only be read.", SqlState.READ_ONLY.code());
                }
            }
        }

        private void replace(Name name, List<Name> around, Splice splice) throws SQLException {
            String view = name.last().value().toLowerCase(Locale.ROOT);
            if (copied.contains(view)) {
                splice.replace(name.span().slice(0, 1), Sql.of(dialect.quote(COPY_PREFIX + view)));
            } else {
                Views.writeOut(name, subquery(name, around), splice);
            }
        }

        private Sql subquery(Name name, List<Name> outside) throws SQLException {
            List<Name> around = Stream.concat(outside.stream(), Stream.of(name)).toList();
            String view = name.last().value();
            String definition = definitions.get(view);
            if (definition == null) {
                throw new SQLSyntaxErrorException(
                        "There is no saved view " + view + ". The views are " + String.join(", ", names())
                                + "; add one with braid.view." + view + ".",
                        SqlState.UNDEFINED_TABLE.code());
            }
            if (around.stream()
                                    .filter(outer -> outer.last().value().equalsIgnoreCase(view))
                                    .count()
                            > 1
                    || ++uses > MOST_USES) {
                throw invalid(
                        view,
                        uses > MOST_USES ? "is one of over " + MOST_USES + " in this statement." : "reads itself.");
            }
            Span all =
                    Lexer.lex(definition, name.span().tokens().rules(), false).all();
            Span text = all.slice(0, all.is(all.size() - 1, ";") ? all.size() - 1 : all.size());
            if (!Statements.isRead(text) || all.tokens().opaqueReason() != null) {
                throw invalid(view, "must be one whole query, such as SELECT … FROM …");
            }
            for (Name table : TableNames.in(text)) {
                if (table.qualifier() == null && Views.isHidden(table, around)) {
                    throw invalid(
                            view,
                            "reads the table " + table
                                    + ", which a WITH query of this statement hides. Give that query another name.");
                }
            }
            Splice splice = new Splice();
            if (prepared) {
                splice.replaceSymbol(text, "?", "??");
            }
            edit(text, splice, around);
            return splice.render(text);
        }

        private SQLException invalid(String view, String problem) {
            return new SQLSyntaxErrorException(
                    "The saved view braid.view." + view + " " + problem, SqlState.SYNTAX_OR_ACCESS.code());
        }
    }
}
