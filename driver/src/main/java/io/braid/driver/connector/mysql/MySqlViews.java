package io.braid.driver.connector.mysql;

import static java.util.Objects.requireNonNull;

import io.braid.driver.spi.Addition;
import io.braid.driver.spi.Probe;
import io.braid.rewriter.dialect.mysql.MySqlDialect;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.spi.ViewTerms;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.TableNames;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells whether a view of MySQL's or MariaDB's means what its definition would, typed in this session. */
record MySqlViews(Probe probe, MySqlSession session, SourceMetadata metadata) {
    private static final Pattern NO_TEXT = Pattern.compile(
            "select|from|join|on|where|and|or|not|in|exists|between|as|by|over|having|count|sum|avg|min|max|abs|round|floor|date|year|month|datediff|timestampdiff|inet6?_aton");
    private static final Pattern COLUMN_LIST = Pattern.compile("(?s).*\\) AS ");

    ViewTerms terms(Name name, String definition) throws SQLException, Declined {
        // Its guard would start the snapshot. A transaction that has opened the view needs none, as nobody can then
        // replace it.
        boolean isPinned = probe.gate() instanceof MySqlGate gate && gate.wouldShow(Addition.CATALOG, session);
        if (isPinned) {
            metadata.describe(Sql.of("SELECT 1 FROM " + name + " LIMIT 0"));
        }
        String where = " FROM information_schema.VIEWS WHERE TABLE_NAME = "
                + MySqlDialect.string(name.last().value()) + " AND TABLE_SCHEMA = "
                + (name.qualifier() == null
                        ? "DATABASE()"
                        : MySqlDialect.string(requireNonNull(name.qualifier()).value()));
        List<List<@Nullable String>> rows = probe.rows(
                "SELECT SHA2(VIEW_DEFINITION, 256), COLLATION_CONNECTION, @@collation_connection, @@sql_mode, SECURITY_TYPE = 'INVOKER' OR DEFINER = CURRENT_USER()"
                        + where);
        // Read again after the hash, so that the hash is known to be of this text.
        String statement =
                String.valueOf(probe.rows("SHOW CREATE VIEW " + name).get(0).get(1));
        Declined.unless(rows.size() == 1 && statement.endsWith(" AS " + definition), "it has just been replaced");
        List<@Nullable String> facts = rows.get(0);
        Span text = lex(definition);

        Declined.unless(
                !COLUMN_LIST
                        .matcher(statement.substring(0, statement.length() - definition.length()))
                        .matches(),
                "it names its columns in a list",
                "name them with AS in its query");
        Declined.unless(
                text.find("order") < 0 || text.find("limit") > 0,
                "a subquery would lose its ORDER BY",
                "sort in the query that reads it");
        Declined.unless(!text.is(text.size() - 1, "option"), "it has a CHECK OPTION");
        Declined.unless(
                "1".equals(facts.get(4)) || !asksWhoItIs(text),
                "it runs as its definer",
                "give it SQL SECURITY INVOKER");
        Declined.unless(
                !String.valueOf(facts.get(3)).matches(".*(ORACLE|EMPTY_STRING_IS_NULL|HIGH_NOT_PRECEDENCE).*")
                        && (session.vendor().backslashEscapes() || !definition.contains("\\")),
                "this session's sql_mode would read it differently");
        Declined.unless(
                Objects.equals(facts.get(1), facts.get(2)) || !makesText(text),
                "its texts have the collation " + facts.get(1) + ", and this session's have " + facts.get(2),
                "create it again from this session");
        return new ViewTerms(
                Sql.of(
                        isPinned
                                ? "1 = 1"
                                : "~0 + (NOT EXISTS (SELECT 1" + where + " AND SHA2(VIEW_DEFINITION, 256) = "
                                        + MySqlDialect.string(String.valueOf(facts.get(0))) + ")) > 0"),
                false);
    }

    /** Whether a view, or one that it reads, depends on the current user. */
    private boolean asksWhoItIs(Span definition) throws SQLException, Declined {
        boolean asks = definition.mentions("current_user") || definition.mentions("current_role");
        for (Name table : TableNames.in(definition)) {
            TableMetadata inner = asks ? null : metadata.table(table);
            asks |= inner != null && inner.viewDefinition() != null && asksWhoItIs(lex(inner.viewDefinition()));
        }
        return asks;
    }

    /** A constant, or a number that a function turns into text, takes the collation of the session that typed it. */
    private static boolean makesText(Span text) {
        return IntStream.range(0, text.size())
                .anyMatch(i -> text.is(i, TokenKind.STRING)
                        || (text.is(i, TokenKind.WORD)
                                && text.is(i + 1, "(")
                                && !NO_TEXT.matcher(text.lowerText(i)).matches()));
    }

    private Span lex(String definition) {
        return Lexer.lex(definition, session.dialect().lexicalRules(true), false)
                .all();
    }
}
