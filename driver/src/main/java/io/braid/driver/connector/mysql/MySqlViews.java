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
import io.braid.rewriter.sql.syntax.Limits;
import io.braid.rewriter.sql.syntax.Mentions;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.TableNames;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells whether a view of MySQL's or MariaDB's means what its definition would, typed in this session. */
record MySqlViews(Probe probe, MySqlSession session, SourceMetadata metadata) {
    private static final Pattern NO_TEXT = Pattern.compile(
            "select|from|join|on|where|and|or|not|in|exists|between|as|by|over|having|count|sum|avg|min|max|abs|round|floor|date|year|month|datediff|timestampdiff|inet6?_aton");
    // The modes that leave the reading of a printed definition alone, and the printing of its head.
    private static final Pattern PLAIN_MODE = Pattern.compile(
            "|ALLOW_INVALID_DATES|ANSI_QUOTES|ERROR_FOR_DIVISION_BY_ZERO|IGNORE_BAD_TABLE_OPTIONS|IGNORE_SPACE|NO_AUTO_CREATE_USER|NO_AUTO_VALUE_ON_ZERO"
                    + "|NO_BACKSLASH_ESCAPES|NO_DIR_IN_CREATE|NO_ENGINE_SUBSTITUTION|NO_UNSIGNED_SUBTRACTION|NO_ZERO_(IN_)?DATE|ONLY_FULL_GROUP_BY"
                    + "|PAD_CHAR_TO_FULL_LENGTH|PIPES_AS_CONCAT|REAL_AS_FLOAT|SIMULTANEOUS_ASSIGNMENT|STRICT_(ALL|TRANS)_TABLES|TIME_(ROUND|TRUNCATE)_FRACTIONAL|TRADITIONAL");
    // A question mark may stand for a character that was lost in printing.
    private static final Pattern ASCII = Pattern.compile("[\\x01-\\x7E&&[^?]]*");
    private static final Pattern ASCII_INTRODUCED =
            Pattern.compile("(?i)_(utf8(mb[34])?|latin1|ascii|binary) ?'" + ASCII);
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
                "SELECT SHA2(VIEW_DEFINITION, 256), COLLATION_CONNECTION, @@collation_connection, @@sql_mode, SECURITY_TYPE = 'INVOKER' OR DEFINER = CURRENT_USER(),"
                        + " CAST(TABLE_SCHEMA AS BINARY) = CAST(DATABASE() AS BINARY), @@optimizer_switch LIKE '%derived_merge=on%', @@sql_quote_show_create + 0,"
                        + " CHARACTER_SET_CLIENT LIKE 'utf8%' AND @@character_set_client = 'utf8mb4' AND IFNULL(@@character_set_results, 'utf8mb4') = 'utf8mb4'"
                        + where);
        // Read again after the hash, so that the hash is known to be of this text.
        String statement =
                String.valueOf(probe.rows("SHOW CREATE VIEW " + name).get(0).get(1));
        Declined.unless(rows.size() == 1 && statement.endsWith(" AS " + definition), "it has just been replaced");
        ViewSettings settings = ViewSettings.of(rows.get(0));
        Span text = lex(definition);

        Declined.unless(
                !COLUMN_LIST
                        .matcher(statement.substring(0, statement.length() - definition.length()))
                        .matches(),
                "it names its columns in a list",
                "name them with AS in its query");
        Declined.unless(
                !Limits.isSortedWithoutLimit(text),
                "a subquery would lose its ORDER BY",
                "sort in the query that reads it");
        Declined.unless(
                !definition.strip().toLowerCase(Locale.ROOT).endsWith(" check option"), "it has a CHECK OPTION");
        Declined.unless(
                settings.runsAsUser || !asksWhoItIs(text), "it runs as its definer", "give it SQL SECURITY INVOKER");
        Declined.unless(
                Stream.of(settings.sqlMode.split(",")).allMatch(PLAIN_MODE.asMatchPredicate())
                        && (session.vendor().backslashEscapes() || !definition.contains("\\")),
                "this session's sql_mode would read it differently");
        Declined.unless(
                settings.quotesNames, "this session prints its names without quotes", "turn sql_quote_show_create on");
        Declined.unless(
                settings.collation.equals(settings.sessionsCollation) || !makesText(text),
                "its texts have the collation " + settings.collation + ", and this session's have "
                        + settings.sessionsCollation,
                "create it again from this session");
        Declined.unless(
                keepsCharacters(text, settings),
                "its text has characters or bytes that may not be read back as they are",
                "write them with UNHEX");
        Declined.unless(
                settings.isInCurrentDatabase || !callsStoredFunction(text),
                "it calls a function of its own database without saying so",
                "make its database the current one");
        // A quotient loses its hidden digits in a temporary table, so the subquery must be merged wherever the view is.
        Declined.unless(
                settings.mergesSubqueries
                        && (statement.startsWith("CREATE ALGORITHM=UNDEFINED ")
                                || (statement.startsWith("CREATE ALGORITHM=MERGE ")
                                        && !TokenHeuristics.hasSubquery(text))),
                "its algorithm is not the one that a subquery would get",
                "give it ALGORITHM=UNDEFINED, and leave derived_merge on");
        return new ViewTerms(
                Sql.of(
                        isPinned
                                ? "1 = 1"
                                : "~0 + (NOT EXISTS (SELECT 1" + where + " AND SHA2(VIEW_DEFINITION, 256) = "
                                        + MySqlDialect.string(settings.hash) + ")) > 0"),
                false);
    }

    /** What the server says of a view and of the session. */
    private record ViewSettings(
            String hash,
            String collation,
            String sessionsCollation,
            String sqlMode,
            boolean runsAsUser,
            boolean isInCurrentDatabase,
            boolean mergesSubqueries,
            boolean quotesNames,
            boolean isAllUnicode) {
        static ViewSettings of(List<@Nullable String> row) {
            return new ViewSettings(
                    String.valueOf(row.get(0)),
                    String.valueOf(row.get(1)),
                    String.valueOf(row.get(2)),
                    String.valueOf(row.get(3)),
                    "1".equals(row.get(4)),
                    "1".equals(row.get(5)),
                    "1".equals(row.get(6)),
                    "1".equals(row.get(7)),
                    "1".equals(row.get(8)));
        }
    }

    /** A constant is printed as its bytes, whatever its character set, and the whole text is then taken for the session's. */
    private static boolean keepsCharacters(Span text, ViewSettings settings) {
        String printed = text.toString();
        return (ASCII.matcher(printed).matches() || (settings.isAllUnicode && !printed.contains("\uFFFD")))
                && new Mentions(text)
                        .introducedStrings().stream().map(Span::toString).allMatch(ASCII_INTRODUCED.asMatchPredicate());
    }

    /** Only a stored function's name is printed in quotes. */
    private static boolean callsStoredFunction(Span text) {
        return new Mentions(text)
                .calls().stream()
                        .anyMatch(function ->
                                function.qualifier() == null && function.last().isQuoted());
    }

    /** Whether a view, or one that it reads, depends on the current user. */
    private boolean asksWhoItIs(Span definition) throws SQLException, Declined {
        boolean asks = new Mentions(definition).hasAny(Set.of("current_user", "current_role"));
        for (Name table : TableNames.in(definition)) {
            TableMetadata inner = asks ? null : metadata.table(table);
            asks |= inner != null && inner.viewDefinition() != null && asksWhoItIs(lex(inner.viewDefinition()));
        }
        return asks;
    }

    /** A constant, or a number that a function turns into text, takes the collation of the session that typed it. */
    private static boolean makesText(Span text) {
        Mentions mentions = new Mentions(text);
        return mentions.hasString()
                || mentions.calls().stream()
                        .filter(function ->
                                function.qualifier() == null && !function.last().isQuoted())
                        .anyMatch(
                                function -> !NO_TEXT.matcher(function.toString().toLowerCase(Locale.ROOT))
                                        .matches());
    }

    private Span lex(String definition) {
        return Lexer.lex(definition, session.dialect().lexicalRules(true), false)
                .all();
    }
}
