package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.engine.Session;
import io.braid.driver.spi.Addition;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.rewriter.federation.model.CatalogNames;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.Tokens;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.TableNames;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Spells out a name of the form {@code catalog.table}, unless the connection's own database has a schema by that name. */
final class ShortNames {
    private final OtherCatalogs catalogs;
    // Those that have been found once are not looked for again, so that their statements stay as fast as any.
    private final Set<String> ownSchemas = ConcurrentHashMap.newKeySet();
    private final Map<String, String> defaultSchemas = new ConcurrentHashMap<>();

    ShortNames(OtherCatalogs catalogs) {
        this.catalogs = catalogs;
    }

    /** The text with each such name in full, or null if it has none. */
    @Nullable
    String spellOut(String sql, Query query, Session session, boolean prepared) throws SQLException {
        Map<String, Optional<String>> schemas = new HashMap<>();
        Set<String> shortNames = new HashSet<>();
        for (Name name : CatalogNames.withoutSchema(query, catalogs.lowerCaseNames())) {
            String catalog = lowerCase(name.parts().get(0));
            if (!schemas.containsKey(catalog)) {
                schemas.put(
                        catalog,
                        isOwnSchema(catalog, session)
                                ? Optional.empty()
                                : Optional.of(defaultSchema(catalog, name, session)));
            }
            shortNames.add(name.toString());
        }
        if (schemas.values().stream().allMatch(Optional::isEmpty)) {
            return null;
        }
        // The query has lost its hints, so the text as typed is edited.
        Tokens tokens = Lexer.lex(sql, query.statement().tokens().rules(), prepared);
        Span text = tokens.all();
        // A name of three parts is a column's, unless it stands for a table.
        Set<Integer> tables = TableNames.starts(text);
        Splice splice = new Splice();
        for (int i = 0; i < text.size(); i = Name.end(text, i)) {
            if (text.isName(i)
                    && (Name.end(text, i) == i + 3 || (Name.end(text, i) == i + 5 && !tables.contains(i)))
                    && shortNames.contains(new Name(text.slice(i, i + 3)).toString())) {
                Span dot = text.slice(i + 1, i + 2);
                requireNonNull(schemas.get(lowerCase(Identifier.at(text, i))))
                        .ifPresent(schema ->
                                splice.replace(dot, Sql.of("." + query.dialect().quote(schema) + ".")));
            }
        }
        return splice.render(tokens).text();
    }

    boolean isOwnSchema(String name, Session session) throws SQLException {
        if (!ownSchemas.contains(name) && hasSchema(session, name)) {
            ownSchemas.add(name);
        }
        return ownSchemas.contains(name);
    }

    /** A statement may be prepared long before it runs, so nothing that it does would hide the question. */
    private static boolean hasSchema(Session session, String name) throws SQLException {
        Source.User user = session.user();
        try {
            return user.open(RemoteQuery.Bindings.NONE, user.scope(0))
                    .metadata()
                    .askReader(reader -> hasSchema(reader.probe().connection().getMetaData(), name));
        } catch (Declined noReader) {
            return session.exclusively(() -> user.gate()
                    .pass(Addition.CATALOG, () -> hasSchema(user.connection().getMetaData(), name)));
        }
    }

    private static boolean hasSchema(DatabaseMetaData own, String name) throws SQLException {
        try (ResultSet schemas = own.supportsSchemasInDataManipulation() ? own.getSchemas() : own.getCatalogs()) {
            return Probe.text(schemas).stream().anyMatch(row -> name.equalsIgnoreCase(row.get(0)));
        }
    }

    private String defaultSchema(String catalog, Name table, Session own) throws SQLException {
        String known = defaultSchemas.get(catalog);
        if (known != null) {
            return known;
        }
        try (CatalogSession source = catalogs.attach(catalog, own.user().scope(0))) {
            String schema = source.access().defaultSchema();
            if (schema == null) {
                throw Errors.invalid(
                        "There is no table " + table + ", as the URL of catalog " + catalog
                                + " names no database. Write " + catalog + ".<database>." + table.last() + ".",
                        SqlState.UNDEFINED_TABLE.code());
            }
            defaultSchemas.put(catalog, schema);
            return schema;
        }
    }

    private static String lowerCase(Identifier name) {
        return name.value().toLowerCase(Locale.ROOT);
    }
}
