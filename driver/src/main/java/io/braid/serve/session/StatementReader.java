package io.braid.serve.session;

import static java.util.Objects.requireNonNull;

import io.braid.driver.engine.Router;
import io.braid.rewriter.Planner;
import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.federation.model.CatalogNames;
import io.braid.rewriter.query.Oversized;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.SavedViews;
import io.braid.rewriter.rule.range.ChooseRangeJoin;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.Tokens;
import io.braid.rewriter.sql.syntax.ClientCommand;
import io.braid.rewriter.sql.syntax.ClientCommands;
import io.braid.rewriter.sql.syntax.NumberedParameters;
import io.braid.rewriter.sql.syntax.Scripts;
import io.braid.rewriter.sql.syntax.Statements;
import io.braid.rewriter.sql.syntax.SystemQuery;
import io.braid.serve.backend.ServerState;
import io.braid.serve.backend.SharedConnection;
import io.braid.serve.listing.Listing;
import io.braid.serve.net.Reactor;
import io.braid.serve.session.ClientStatement.Handling;
import io.braid.serve.session.ClientStatement.ServerText;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a client's texts. Only one that may name another catalog costs a question to the server. */
final class StatementReader {
    // What pg_dump, and a script that it has written, begin with.
    private static final String DUMP = "SELECT pg_catalog.set_config('search_path', '', false)";

    private final Engine engine;
    private final Batch batch;
    private final ServerState state;
    private final LexicalRules rules;
    private final ClientCommands commands;
    private final Set<String> catalogs;
    private boolean mayList;

    /** One statement of a text. */
    record Part(Span statement, ClientCommand command) {}

    StatementReader(Engine engine, Batch batch, ServerState state) {
        this.engine = engine;
        this.batch = batch;
        this.state = state;
        this.rules = engine.session().user().dialect().lexicalRules(false);
        this.commands = new ClientCommands(engine.session().user().dialect());
        this.catalogs = Stream.concat(engine.catalogs().lowerCaseNames().stream(), Stream.of(SavedViews.CATALOG))
                .collect(Collectors.toSet());
        this.mayList = Listing.hasSchemas(engine.catalogs());
    }

    /** False if it may have been read from bytes that are no UTF-8. Those are only relayed. */
    static boolean isText(String text) {
        return text.indexOf('\uFFFD') < 0;
    }

    /** A text that is too long to read counts as one statement with no tokens. */
    List<Part> parts(String text) {
        Tokens tokens = Lexer.lexAtMost(text, rules, false, Oversized.MAX_TOKENS);
        return (tokens == null ? List.of(Lexer.lex("", rules, false).all()) : Scripts.statements(tokens.all()))
                .stream()
                        .map(statement -> new Part(statement, commands.of(statement)))
                        .toList();
    }

    /** Empty if the batch has failed meanwhile. {@code parts} are those of the text; several are only relayed. */
    Optional<ClientStatement> read(String text, List<Part> parts, boolean mayHaveParameters) throws IOException {
        ClientCommand command = parts.size() == 1 ? parts.get(0).command : ClientCommand.Simple.OTHER;
        if (parts.size() != 1 || parts.get(0).statement.isEmpty() || !engine.isEnabled() || !isText(text)) {
            parts.forEach(part -> engine.session().marks().note(part.statement));
            return Optional.of(ClientStatement.unread(text, command, null));
        }
        Span statement = parts.get(0).statement;
        mayList &= !text.startsWith(DUMP);
        boolean mayAsk = CatalogNames.mayName(statement, catalogs);
        if (mayAsk && !batch.interrupt(false)) {
            return Optional.empty();
        }
        String obstacle = state.whyOnlyRelayed();
        if (obstacle != null || (mayAsk && state.isAborted())) {
            engine.session().marks().note(statement);
            return Optional.of(ClientStatement.unread(
                    text,
                    command,
                    mayAsk && obstacle != null ? "Braid only relays this session, as " + obstacle + "." : null));
        }
        try (SharedConnection.Loan loan = mayAsk ? engine.lend() : () -> {}) {
            ClientStatement ofQuery = mayAsk ? copyOfQuery(statement) : null;
            return Optional.of(ofQuery != null ? ofQuery : read(parts.get(0), mayHaveParameters, mayAsk));
        } catch (SQLException e) {
            if (batch.interrupt(false)) {
                batch.fail(e);
            }
            return Optional.empty();
        }
    }

    /**
     * Whether a text with several statements is to be run one statement at a time. The server would check the syntax of all before it ran any, so
     * that is done for speed alone only if a later error can still undo the earlier ones.
     */
    boolean isWorthDividing(List<Part> parts) {
        if (!engine.isEnabled() || state.whyOnlyRelayed() != null) {
            return false;
        }
        boolean commitsEarly = parts.subList(0, parts.size() - 1).stream()
                .anyMatch(
                        part -> part.command == ClientCommand.Simple.END || part.command == ClientCommand.Simple.CHAIN);
        return parts.stream().anyMatch(part -> gainsAlone(part.statement, !commitsEarly));
    }

    /** The server's text for a query of the front's own. The connection must be lent. */
    String forServer(String query) throws SQLException {
        engine.catchUp();
        return read(parts(query).get(0), false, true).forServer().whole();
    }

    /** Null unless it copies out a catalog's table or a saved view, which the server knows only as a query. */
    private @Nullable ClientStatement copyOfQuery(Span statement) throws SQLException {
        Part copy = ClientCommands.asCopyOfQuery(statement)
                .map(text -> parts(text).get(0))
                .orElse(null);
        ClientStatement read = copy == null ? null : read(copy, false, true);
        return read != null && read.isChanged() ? read : null;
    }

    private boolean gainsAlone(Span statement, boolean mayBeForSpeed) {
        if (CatalogNames.mayName(statement, catalogs)) {
            return true;
        }
        try {
            ClientStatement read = read(parts(statement.text()).get(0), false, false);
            Planner.Candidate candidate = requireNonNull(read.candidate());
            return read.isChanged()
                    || (mayBeForSpeed
                            && engine.mayTake(read)
                            && (read.listing() != null || mayHaveRangeJoin(candidate.query())));
        } catch (SQLException toBeReportedInTurn) {
            return true;
        }
    }

    private ClientStatement read(Part part, boolean mayHaveParameters, boolean mayAsk) throws SQLException {
        Span statement = part.statement;
        ClientCommand command = part.command;
        String text = statement.tokens().text();
        Span inner = command.query();
        int start = inner == null ? 0 : inner.startOffset(0);
        int end = inner == null ? text.length() : inner.endOffset(inner.size() - 1);
        Tokens tokens = inner == null ? statement.tokens() : Lexer.lex(inner.text(), rules, false);
        if (mayAsk) {
            tokens = Lexer.lex(CatalogNames.withoutDatabase(tokens, engine.database(), catalogs), rules, false);
        }
        Sql marked = mayHaveParameters ? NumberedParameters.toMarks(tokens) : Sql.of(tokens.text());
        boolean isPrepared = !marked.parameters().isEmpty();
        Router router = engine.router();
        Planner.Candidate candidate = router.read(marked.text(), isPrepared);
        Query query = candidate.query();
        boolean needsBraid = router.isFederated(query) || query.explain() != Query.Explain.NO;
        String unfit = whyUnfit(command, candidate);
        if (needsBraid && unfit != null) {
            throw Takeover.cannotRun(unfit);
        }
        String own;
        if (needsBraid) {
            own = standIn(query, marked.parameters());
        } else {
            query.requireForwardable(engine.catalogs().lowerCaseNames());
            own = query.text().equals(marked.text()) ? text.substring(start, end) : ownText(query, marked.parameters());
        }
        Handling handling = unfit == null ? Handling.PLANNED : Handling.RELAYED;
        return new ClientStatement(
                text,
                command,
                candidate,
                marked.parameters(),
                new ServerText(text.substring(0, start), own, text.substring(end)),
                needsBraid ? Handling.ONLY_BY_BRAID : handling,
                mayList && inner == null && !needsBraid && query.text().equals(marked.text())
                        ? SystemQuery.of(statement).filter(Listing::mayAddTo).orElse(null)
                        : null,
                null);
    }

    private @Nullable String whyUnfit(ClientCommand command, Planner.Candidate candidate) {
        if (command instanceof ClientCommand.Deallocate) {
            return "the server would have to keep it by itself. Use your driver's prepared statements, and not PREPARE";
        }
        if (command.query() != null && (!candidate.read() || candidate.query().explain() != Query.Explain.NO)) {
            return "only a query can stand in COPY or DECLARE";
        }
        if (command instanceof ClientCommand.CopyOut copy && copy.options() == null) {
            return "of COPY's options it knows only FORMAT, HEADER, DELIMITER, NULL, QUOTE, ESCAPE and FORCE_QUOTE *";
        }
        if (!(command instanceof ClientCommand.Declare cursor)) {
            return null;
        }
        if (cursor.scrolls() || Statements.locksRows(cursor.query())) {
            return "its cursors only go forward, and lock no rows";
        }
        Query query = candidate.query();
        boolean gains = candidate.asked()
                || engine.router().isFederated(query)
                || engine.catalogs().mayHaveCopies(candidate)
                || mayHaveRangeJoin(query);
        return gains ? null : "a cursor on one table may go backward, or be named by WHERE CURRENT OF";
    }

    /** It may take a parse. */
    private static boolean mayHaveRangeJoin(Query query) {
        Reactor.beforeBlocking();
        return ChooseRangeJoin.mayApply(query);
    }

    private String ownText(Query query, List<Integer> numbers) {
        return numbers.isEmpty() ? query.text() : NumberedParameters.toNumbers(new Sql(query.text(), numbers), rules);
    }

    private String standIn(Query query, List<Integer> numbers) throws SQLException {
        if (SavedViews.refreshedBy(query).isPresent()) {
            return "DO $$BEGIN PERFORM WHERE " + PostgresDialect.NEVER_RUN + "; END$$";
        }
        boolean isExplained = query.explain() != Query.Explain.NO;
        String plan = "SELECT CAST(NULL AS text) AS plan WHERE " + PostgresDialect.NEVER_RUN;
        if (isExplained && numbers.isEmpty()) {
            return plan;
        }
        Sql sql = engine.router().isFederated(query) ? engine.standIn(query) : query.sql();
        String own = NumberedParameters.toNumbers(
                new Sql(
                        sql.text(),
                        sql.parameters().stream()
                                .map(number -> numbers.get(number - 1))
                                .toList()),
                rules);
        return isExplained ? "WITH braid_explained AS (" + own + "\n) " + plan : own;
    }
}
