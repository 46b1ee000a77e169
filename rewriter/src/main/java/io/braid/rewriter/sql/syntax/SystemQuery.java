package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A query that reads nothing but the server's definitions, as a tool does to fill its tree. */
public record SystemQuery(Span text, List<Name> tables) {
    private static final Set<String> SCHEMAS = Set.of("pg_catalog", "information_schema");
    private static final Pattern DEFINITIONS = Pattern.compile("pg_(?!stat_|statio_|locks).*");

    public static Optional<SystemQuery> of(Span statement) {
        if (!Statements.isRead(statement) || Statements.locksRows(statement)) {
            return Optional.empty();
        }
        List<Name> tables = TableNames.in(statement).stream()
                .filter(name -> name.qualifier() != null || !WithClauses.mayHide(name.last(), name.span()))
                .toList();
        return !tables.isEmpty() && tables.stream().allMatch(SystemQuery::holdsDefinitions)
                ? Optional.of(new SystemQuery(statement, tables))
                : Optional.empty();
    }

    /** In the order of the text, without their schemas. */
    public List<String> tableNames() {
        return tables.stream().map(name -> lowerCase(name.last())).toList();
    }

    /** Its strings and numbers. */
    public List<String> constants() {
        return Stream.concat(
                        Literals.strings(text).stream(),
                        IntStream.range(0, text.size())
                                .filter(i -> text.is(i, TokenKind.NUMBER))
                                .mapToObj(text::text))
                .toList();
    }

    /** The text with no schema before these tables, so that a {@code WITH} query can stand for each. */
    public String withBareNames(Set<String> names) {
        Splice splice = new Splice();
        for (int i = 0; i < text.size(); i = Name.end(text, i)) {
            for (int schema = i; text.isName(i) && schema + 2 < Name.end(text, i); schema += 2) {
                if (SCHEMAS.contains(lowerCase(Identifier.at(text, schema)))
                        && names.contains(lowerCase(Identifier.at(text, schema + 2)))) {
                    splice.replace(text.slice(i, schema + 3), Sql.of(text.text(schema + 2)));
                }
            }
        }
        return splice.render(text).text();
    }

    private static boolean holdsDefinitions(Name table) {
        Identifier schema = table.qualifier();
        return (schema != null && lowerCase(schema).equals("information_schema"))
                || ((schema == null || SCHEMAS.contains(lowerCase(schema)))
                        && DEFINITIONS.matcher(lowerCase(table.last())).matches());
    }

    private static String lowerCase(Identifier name) {
        return name.value().toLowerCase(Locale.ROOT);
    }
}
