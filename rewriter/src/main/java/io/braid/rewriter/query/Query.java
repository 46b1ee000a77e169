package io.braid.rewriter.query;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.query.ilike.Ilike;
import io.braid.rewriter.query.ilike.IlikeTranslation;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.IlikeSyntax;
import io.braid.rewriter.sql.Comments;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.HintClause;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.lexer.Tokens;
import io.braid.rewriter.sql.parser.Parser;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Limits;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.Statements;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A statement's text, lexed, with Braid's own syntax taken out of it. It holds nothing that depends on the data. */
public final class Query {

    private static final Pattern RANGE_JOIN_HINT = Pattern.compile("(?i)/\\*\\+[^*]*\\bRANGE_JOIN\\s*\\(");

    /** Whether the text begins with {@code EXPLAIN FORMATTED} or {@code EXPLAIN ANALYZE FORMATTED}. */
    public enum Explain {
        NO,
        PLAN,
        ANALYZE
    }

    /**
     * Hints, and where they stood.
     *
     * @param afterToken the index of the token before them
     */
    public record PlacedHints(int afterToken, Hints hints) {
        public boolean standsIn(Span span) {
            return span.from() <= afterToken && afterToken < span.to();
        }
    }

    private final Dialect dialect;
    private final Explain explain;
    private final Span statement;
    private final List<PlacedHints> hints;
    private final List<Ilike> ilikes;
    private final boolean isGenerated;
    private final Splice translation;
    private final String text;
    private @Nullable Tree tree;
    private @Nullable Declined notParsed;
    private @Nullable Boolean mayNameRuntime;

    private Query(
            String typed, Tokens tokens, Dialect dialect, Explain explain, List<PlacedHints> hints, boolean isGenerated)
            throws SQLException {
        this.isGenerated = isGenerated;
        this.dialect = dialect;
        this.explain = explain;
        this.statement = withoutSemicolons(tokens.all());
        this.hints = hints;
        this.ilikes = dialect.whyIlikeIsResidual() != null && statement.mentions("ilike")
                ? Ilike.findAll(statement)
                : List.of();
        this.translation = translate(ilikes);
        this.text = translation.isEmpty() ? typed : translation.render(tokens).text();
    }

    /**
     * Reads a statement.
     *
     * @param backslashEscapes whether the session now treats a backslash in a string as an escape
     * @throws SQLException if a hint or an {@code ILIKE} is malformed
     */
    public static Query of(String text, Dialect dialect, boolean backslashEscapes, boolean prepared)
            throws SQLException {
        LexicalRules rules = dialect.lexicalRules(backslashEscapes);
        Tokens tokens = text.length() > Oversized.MAX_LENGTH
                ? null
                : Lexer.lexAtMost(text, rules, prepared, Oversized.MAX_TOKENS);
        if (tokens == null) {
            return new Query(text, Lexer.lex("", rules, prepared), dialect, Explain.NO, List.of(), false);
        }
        Span all = tokens.all();
        Explain explain = explainOf(all);
        List<HintClause> clauses = HintClause.findAll(all);
        if (explain == Explain.NO && clauses.isEmpty()) {
            return new Query(text, tokens, dialect, explain, List.of(), false);
        }

        int removed = explain == Explain.NO ? 0 : all.find("formatted") + 1;
        int position = removed == 0 ? 0 : all.endOffset(removed - 1);
        StringBuilder clean = new StringBuilder();
        List<PlacedHints> placed = new ArrayList<>();
        for (HintClause clause : clauses) {
            Span span = clause.span();
            placed.add(new PlacedHints(span.from() - removed - 1, clause.hints()));
            removed += span.size();
            clean.append(text, position, span.endOffset(-1));
            position = span.endOffset(span.size() - 1);
            // The neighbours must not run together.
            clean.append(position < text.length() && text.charAt(position) > ' ' ? " " : "");
        }
        String rest = clean.append(text, position, text.length()).toString().stripLeading();
        return new Query(rest, Lexer.lex(rest, rules, prepared), dialect, explain, List.copyOf(placed), false);
    }

    /** A query that Braid has written, with hints for some of its tables' aliases. It has no parameters. */
    public static Query generated(String text, Map<String, Hints> hints, Dialect dialect, boolean backslashEscapes)
            throws SQLException {
        Tokens tokens = Lexer.lex(text, dialect.lexicalRules(backslashEscapes), false);
        Span all = tokens.all();
        List<PlacedHints> placed = IntStream.range(0, hints.isEmpty() ? 0 : all.size())
                .filter(i -> all.is(i, TokenKind.WORD) && !all.is(i + 1, ".") && hints.containsKey(all.text(i)))
                .mapToObj(i -> new PlacedHints(i, requireNonNull(hints.get(all.text(i)))))
                .toList();
        return new Query(text, tokens, dialect, Explain.NO, placed, true);
    }

    /** Whether Braid wrote it, so that it may hold parameter values and join keys. */
    public boolean isGenerated() {
        return isGenerated;
    }

    /** What stands in the way of splitting a part of it, of filtering after that, or of stopping it early. */
    public Traits traits(Span part) {
        Traits traits = Traits.of(part, dialect);
        return isGenerated ? traits.vouchedFor() : traits;
    }

    public Traits traits(Node part) {
        return traits(part.span());
    }

    public Dialect dialect() {
        return dialect;
    }

    public Explain explain() {
        return explain;
    }

    /** The tokens, without hints, {@code EXPLAIN FORMATTED} or a closing semicolon. */
    public Span statement() {
        return statement;
    }

    public int parameterCount() {
        return statement.tokens().parameterCount();
    }

    public List<PlacedHints> hints() {
        return hints;
    }

    /** The hints that the text gives to one table. */
    public Hints hintsOf(From.Table table) throws SQLException {
        Hints own = Hints.NONE;
        for (PlacedHints placed : hints) {
            own = placed.standsIn(table.span()) ? own.and(placed.hints) : own;
        }
        return own;
    }

    /** The {@code ILIKE} operators that the source cannot be trusted to run as typed. */
    public List<Ilike> ilikes() {
        return ilikes;
    }

    /** The text that the source can run: as typed, less the hints, with {@code ILIKE} translated. */
    public String text() {
        return text;
    }

    public boolean isTranslated() {
        return !translation.isEmpty();
    }

    /** The edits behind {@link #text()}, for a rule to render pieces with or to add to. */
    public Splice splice() {
        return translation.copy();
    }

    /** An operand of an {@code ILIKE}, without the edits that translating that one puts around it. */
    public Sql operand(Term operand) throws SQLException {
        return translate(ilikes.stream()
                        .filter(ilike -> operand.contains(ilike.operation()))
                        .toList())
                .render(operand.span());
    }

    /** The whole statement, as the source can run it inside another. */
    public Sql sql() {
        return translation.render(statement);
    }

    public Comments comments() {
        return Comments.around(statement);
    }

    /** The query with a limit of no rows in place of its own limit and locks, for its metadata. */
    public Sql withoutRows() {
        return Sql.format("%s LIMIT 0", translation.render(Limits.unlimited(statement)));
    }

    /** Whether its text has the name of Braid's own schema. Each run of a prepared statement asks. */
    public boolean mayNameRuntime() {
        if (mayNameRuntime == null) {
            mayNameRuntime = text().contains("untime") || text().contains("UNTIME");
        }
        return mayNameRuntime;
    }

    /** The statement with these edits, as a query of its own. It declines unless that has the same parameters in the same order. */
    public Query edited(Splice splice) throws SQLException, Declined {
        Sql text = splice.render(statement);
        Declined.unless(
                text.parameters()
                        .equals(IntStream.rangeClosed(1, parameterCount())
                                .boxed()
                                .toList()),
                "its parameters cannot be kept in order");
        return rewritten(text.text());
    }

    /** The whole text, comments too, with a limit of at most so many rows; empty if it has one that is no plain number. */
    public Optional<Sql> limitedTo(int rows) {
        Splice splice = splice();
        Span count = Limits.count(statement);
        OptionalLong own = Limits.rows(statement);
        if (count != null && own.isPresent() && statement.find("fetch") < 0) {
            splice.replace(count, Sql.of(String.valueOf(Math.min(rows, own.getAsLong()))));
        } else if (Limits.unlimited(statement).equals(statement) && statement.find("select") >= 0) {
            splice.wrap(statement, Sql.EMPTY, Sql.of(" LIMIT " + rows));
        } else {
            return Optional.empty();
        }
        return Optional.of(splice.render(statement.tokens()));
    }

    /** Whether a comment holds Databricks' {@code RANGE_JOIN} hint. On Databricks itself, that is the source's. */
    public boolean ordersRangeJoin() {
        String typed = statement.tokens().text();
        if (!typed.contains("/*+") || dialect.hasRangeJoin()) {
            return false;
        }
        return IntStream.range(0, statement.size())
                .anyMatch(i -> RANGE_JOIN_HINT
                        .matcher(typed)
                        .region(i == 0 ? 0 : statement.endOffset(i - 1), statement.startOffset(i))
                        .find());
    }

    /** Throws if the text was too large to read, and only Braid could have run it. */
    public void requireForwardable(Set<String> lowerCaseCatalogs) throws SQLException {
        if (statement.tokens().text().length() < text.length() && statement.isEmpty()) {
            Oversized.requireForwardable(text, statement.tokens().rules(), dialect, lowerCaseCatalogs);
        }
    }

    /** Whether it is one query, with no write inside it. */
    public boolean isRead() {
        return Statements.isRead(statement);
    }

    /** What the source can show a plan for: all of it, or the query of {@code CREATE TABLE … AS}. */
    public Span planned() {
        int end = statement.isSequence(statement.size() - 2, "with", "data") ? statement.size() - 2 : statement.size();
        int start = Statements.queryOfCreateTable(statement);
        if (start < 0) {
            return statement;
        }
        return statement.is(start, "(") && statement.skip(start) == end
                ? statement.slice(start + 1, end - 1)
                : statement.slice(start, end);
    }

    /** The statement that Braid has made of this one, with the same parameters. */
    public Query rewritten(String other) throws SQLException {
        return new Query(
                other,
                Lexer.lex(other, statement.tokens().rules(), parameterCount() > 0),
                dialect,
                explain,
                List.of(),
                isGenerated);
    }

    public boolean isParsed() {
        try {
            tree();
            return true;
        } catch (Declined notUnderstood) {
            return false;
        }
    }

    /** Its tree, which is empty if it does not parse. */
    public Tree treeOrEmpty() {
        try {
            return tree();
        } catch (Declined notParsed) {
            return Tree.empty(statement, dialect);
        }
    }

    public synchronized Tree tree() throws Declined {
        if (tree == null) {
            if (notParsed != null) {
                throw notParsed;
            }
            try {
                tree = Parser.parse(statement, dialect);
            } catch (Declined e) {
                notParsed = e;
                throw e;
            }
        }
        return tree;
    }

    /** Refuses to send {@link #text()} with parameters that would make its translation inexact. */
    public void requireExactTranslation(IntFunction<@Nullable Object> parameters) throws SQLException {
        if (isTranslated()) {
            for (Ilike ilike : ilikes) {
                IlikeTranslation.requireExact(ilike, parameters);
            }
        }
    }

    private Splice translate(List<Ilike> operators) throws SQLException {
        Splice splice = new Splice();
        IlikeSyntax syntax = operators.isEmpty() ? null : dialect.ilikeSyntax().orElse(null);
        if (syntax != null) {
            Predicate<Ilike> mayBeReused =
                    syntax.reusesSubqueries() && TokenHeuristics.hasSubquery(statement) ? correlated() : ilike -> false;
            for (Ilike ilike : operators) {
                IlikeTranslation.apply(ilike, syntax, mayBeReused.test(ilike), splice);
            }
        }
        return splice;
    }

    private Predicate<Ilike> correlated() {
        try {
            return Ilike.readingOuterRows(tree());
        } catch (Declined notParsed) {
            return ilike -> true;
        }
    }

    private static Explain explainOf(Span all) {
        if (all.isSequence(0, "explain", "analyze", "formatted") && all.size() > 3) {
            return Explain.ANALYZE;
        }
        // On MySQL, EXPLAIN formatted alone describes a table of that name.
        return all.isSequence(0, "explain", "formatted") && all.size() > 2 ? Explain.PLAN : Explain.NO;
    }

    private static Span withoutSemicolons(Span all) {
        int end = all.size();
        while (all.is(end - 1, ";")) {
            end--;
        }
        return all.slice(0, end);
    }
}
