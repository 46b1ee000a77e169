package io.braid.serve.session;

import static java.util.Objects.requireNonNull;

import io.braid.driver.engine.Effect;
import io.braid.driver.support.Resources;
import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.syntax.ClientCommand;
import io.braid.rewriter.sql.syntax.SystemQuery;
import io.braid.serve.backend.Backend;
import io.braid.serve.backend.Questions;
import io.braid.serve.backend.Reply;
import io.braid.serve.listing.ListedCatalogs;
import io.braid.serve.listing.Listing;
import io.braid.serve.result.BinaryCells;
import io.braid.serve.result.CopyEncoding;
import io.braid.serve.result.Outcome;
import io.braid.serve.result.RowEncoding;
import io.braid.serve.result.RowSender;
import io.braid.serve.session.ClientStatement.Handling;
import io.braid.serve.session.Portal.OpenRows;
import io.braid.serve.wire.Bind;
import io.braid.serve.wire.ColumnDescription;
import io.braid.serve.wire.Diagnostic;
import io.braid.serve.wire.FromServer;
import io.braid.serve.wire.Message;
import io.braid.serve.wire.MessageWriter;
import io.braid.serve.wire.Target;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLWarning;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Has Braid run a client's statement, if it must or is faster, and answers as the server would have. */
final class Takeover {
    private final Backend backend;
    private final MessageWriter client;
    private final Questions server;
    private final Engine engine;
    private final Batch batch;
    private final Turns turns;
    private final Portals portals;
    private final Listing listing;

    Takeover(Backend backend, Engine engine, Batch batch, Turns turns, Portals portals, StatementReader reader) {
        this.backend = backend;
        this.client = backend.client();
        this.server = new Questions(backend);
        this.engine = engine;
        this.batch = batch;
        this.turns = turns;
        this.portals = portals;
        this.listing = new Listing(
                new ListedCatalogs(engine.catalogs(), engine.session().user(), engine.login()),
                server,
                reader::forServer);
    }

    static SQLException cannotRun(String reason) {
        return new SQLFeatureNotSupportedException(
                "Braid cannot run this statement, as " + reason + ".", SqlState.FEATURE_NOT_SUPPORTED.code());
    }

    /** Runs a portal for the first time, for at most so many rows. False if it is to be relayed after all. */
    boolean start(Portal portal, long most, boolean isLast) throws IOException {
        Portal.Binding binding = portal.binding();
        if (binding != null) {
            // It fails as running it would, if the server no longer has it.
            backend.send(Target.portal(binding.name()).describe(), Reply.quiet());
        }
        ClientStatement statement = portal.statement();
        Reply parsed = Reply.quiet();
        if (!statement.forServer().query().equals(statement.text())) {
            parsed.worded(Diagnostic::withoutPosition);
        }
        Reply described = server.sendDescribe(statement.forServer().query(), portal.types(), parsed, Reply.quiet());
        Reply asked = server.sendQuery(SessionSettings.QUESTION);
        batch.noteSent();
        return turns.take(isLast, () -> {
            try {
                Declined.unless(binding == null || binding.prepared().isLive(), "its prepared statement is closed");
                SessionSettings settings = SessionSettings.of(asked);
                turns.limit(settings.timeoutMillis());
                return run(portal, Questions.Description.of(described), new Conversions(server, settings), most);
            } catch (Declined declined) {
                if (statement.handling() == Handling.ONLY_BY_BRAID) {
                    throw cannotRun(declined.reason());
                }
                return false;
            }
        });
    }

    /** Sends more rows of a portal that Braid has run. */
    void resume(Portal portal, long most, boolean isLast) throws IOException {
        OpenRows rows = portal.rows();
        turns.take(isLast, () -> {
            requireUsable(portal);
            if (rows == null
                    || (rows.columns().isEmpty() && rows.sender().outcome().tag() != null)) {
                throw new SQLException(
                        "The portal has been run, and cannot be run again.", SqlState.OBJECT_NOT_READY.code());
            }
            sendRows(rows, most);
            return true;
        });
    }

    /** Runs a {@code FETCH} or a {@code MOVE} on a cursor that Braid has run. */
    void fetch(Portal portal, Portal declared, long most, boolean isLast) throws IOException {
        OpenRows cursor = requireNonNull(declared.rows());
        ClientCommand.Fetch fetch = (ClientCommand.Fetch) portal.statement().command();
        turns.take(isLast, () -> {
            requireUsable(declared);
            long count = fetch.count()
                    .orElseThrow(() -> new SQLException(
                            "A cursor that Braid runs can only go forward, by NEXT, FORWARD, a count or ALL. Declare it with SCROLL.",
                            SqlState.OBJECT_NOT_READY.code()));
            if (count > most && most != Long.MAX_VALUE && !fetch.isMove()) {
                throw cannotRun("the client has put a limit of its own on the rows of a FETCH");
            }
            List<ColumnDescription> columns = portal.binding() == null
                    ? cursor.columns()
                    : ColumnDescription.formatted(cursor.columns(), portal.bind()::isBinaryColumn);
            if (portal.binding() == null && !fetch.isMove()) {
                client.send(ColumnDescription.message(columns));
            }
            try {
                cursor.conversions().requireExact(columns);
            } catch (Declined declined) {
                throw cannotRun(declined.reason());
            }
            long sent = send(cursor.sender(), count, columns, fetch.isMove() ? null : RowEncoding.DATA_ROWS);
            complete(cursor.sender(), (fetch.isMove() ? "MOVE " : "FETCH ") + sent);
            return true;
        });
    }

    /** The server may no longer have a portal that Braid has run. */
    void describe(Portal portal, OpenRows rows) throws IOException {
        turns.take(true, () -> {
            requireUsable(portal);
            client.send(ColumnDescription.message(rows.columns()));
            client.flush();
            return true;
        });
    }

    /** Reads Braid's open results to their ends, so that their readers' locks do not keep a statement waiting. False if the batch has failed. */
    boolean makeWay(boolean isLast) throws IOException {
        return !turns.take(isLast, () -> {
            drainAll();
            return false;
        });
    }

    private boolean run(Portal portal, Questions.Description description, Conversions conversions, long most)
            throws IOException, SQLException, Declined {
        ClientStatement statement = portal.statement();
        String obstacle = backend.state().whyOnlyRelayed();
        Declined.unless(obstacle == null, String.valueOf(obstacle));
        Bind bind = portal.bind();
        List<Integer> types = description.parameters();
        Declined.unless(types.size() == bind.values().size(), "a parameter has no value");
        List<ColumnDescription> columns = formatted(description.columns(), statement.command(), bind);
        SystemQuery system = statement.listing();
        conversions.requireExact(system == null ? columns : List.of());
        List<@Nullable String> texts = conversions.texts(bind, types);
        CopyEncoding copy = statement.command() instanceof ClientCommand.CopyOut out ? encoding(statement, out) : null;
        Outcome outcome = system != null
                ? listing.run(system, types, bind, texts).orElse(null)
                : startEngine(portal, types, texts, columns, most);
        if (outcome == null) {
            return false;
        }
        OpenRows rows = new OpenRows(new RowSender(outcome), columns, conversions);
        try {
            if (copy != null) {
                copyOut(rows, copy);
            } else if (statement.command() instanceof ClientCommand.Declare cursor) {
                declare(portal, cursor, types, rows);
            } else {
                if (portal.binding() == null && description.columns() != null) {
                    client.send(ColumnDescription.message(columns));
                }
                portals.noteRun(portal, rows);
                sendRows(rows, most);
            }
            return true;
        } catch (IOException | SQLException | RuntimeException e) {
            Resources.closeAfter(e, rows.sender());
            throw e;
        }
    }

    /** Null if the statement is best relayed. */
    private @Nullable Outcome startEngine(
            Portal portal,
            List<Integer> types,
            List<@Nullable String> texts,
            List<ColumnDescription> columns,
            long most)
            throws IOException, SQLException {
        ClientStatement statement = portal.statement();
        EngineRun run = new EngineRun(
                engine,
                backend.state(),
                requireNonNull(statement.candidate()),
                BoundValues.of(statement.numbers(), types, texts, engine.connection()),
                most != Long.MAX_VALUE || statement.command() instanceof ClientCommand.Declare);
        try {
            turns.noteRunning(run);
            if (!run.start()) {
                portal.notePlanned(run.relayed());
                sendNotices(run);
                run.close();
                return null;
            }
            if (statement.handling() == Handling.ONLY_BY_BRAID) {
                run.requireColumns(columns);
            }
            return run;
        } catch (IOException | SQLException | RuntimeException e) {
            Resources.closeAfter(e, run);
            throw e;
        }
    }

    private static List<ColumnDescription> formatted(
            @Nullable List<ColumnDescription> columns, ClientCommand command, Bind bind) {
        IntPredicate isBinary = bind::isBinaryColumn;
        if (command instanceof ClientCommand.CopyOut copy) {
            isBinary = column -> requireNonNull(copy.options()).format() == ClientCommand.CopyFormat.BINARY;
        } else if (command instanceof ClientCommand.Declare cursor) {
            isBinary = column -> cursor.isBinary();
        }
        return ColumnDescription.formatted(Objects.requireNonNullElse(columns, List.of()), isBinary);
    }

    private CopyEncoding encoding(ClientStatement statement, ClientCommand.CopyOut copy)
            throws IOException, SQLException {
        ClientCommand.CopyOptions options = requireNonNull(copy.options());
        Reply withoutRows =
                server.run(statement.forServer().around(inSubquery(statement, "LIMIT 0")), List.of(), Bind.NOTHING);
        Map<String, byte[]> values = new HashMap<>();
        if (!options.strings().isEmpty()) {
            Iterator<byte @Nullable []> row = server.rows(
                            "SELECT " + String.join(", ", options.strings().values()), List.of(), Bind.NOTHING)
                    .get(0)
                    .iterator();
            options.strings().keySet().forEach(name -> values.put(name, requireNonNull(row.next())));
        }
        return new CopyEncoding(options, values, withoutRows.kept());
    }

    private void copyOut(OpenRows rows, CopyEncoding copy) throws IOException, SQLException {
        copy.begin(client);
        long sent = send(rows.sender(), Long.MAX_VALUE, rows.columns(), copy);
        copy.end(client);
        complete(rows.sender(), "COPY " + sent);
    }

    /** The server gets a cursor of the same name and columns, which it describes, lists and closes. A held one is run at the commit. */
    private void declare(Portal portal, ClientCommand.Declare cursor, List<Integer> types, OpenRows rows)
            throws IOException, SQLException {
        drainAll();
        requireNoHiddenFailure(rows);
        ClientStatement statement = portal.statement();
        String empty = inSubquery(statement, cursor.isHeld() ? "LIMIT 0" : "WHERE " + PostgresDialect.NEVER_RUN);
        server.run(statement.forServer().around(empty), types, portal.bind().withResultFormats(List.of()));
        Portal declared = new Portal(statement, backend.transaction());
        portals.noteRun(declared, rows);
        portals.put(cursor.name(), declared);
        complete(rows.sender(), "DECLARE CURSOR");
    }

    private static String inSubquery(ClientStatement statement, String clause) {
        return "SELECT * FROM (" + statement.forServer().query() + "\n) braid_rows " + clause;
    }

    private void sendRows(OpenRows rows, long most) throws IOException, SQLException {
        long sent = send(rows.sender(), most, rows.columns(), RowEncoding.DATA_ROWS);
        if (rows.sender().hasEnded()) {
            // The server counts the rows of this call alone, also those that a write returns.
            String tag = Objects.requireNonNullElse(rows.sender().outcome().tag(), "SELECT 0");
            boolean givesRows =
                    !rows.columns().isEmpty() || rows.sender().outcome().tag() == null;
            complete(rows.sender(), givesRows ? tag.replaceFirst("\\d+$", String.valueOf(sent)) : tag);
            return;
        }
        // The client may send any statement before it asks for more.
        engine.session().claim();
        requireNoHiddenFailure(rows);
        client.send(Message.of(FromServer.PORTAL_SUSPENDED).build());
    }

    private long send(RowSender sender, long most, List<ColumnDescription> columns, @Nullable RowEncoding encoding)
            throws IOException, SQLException {
        try {
            turns.noteRunning(sender.outcome());
            return sender.send(
                    most,
                    new RowSender.Form(
                            columns, encoding, new BinaryCells(server, engine.session()::claim), client, turns::check));
        } catch (IOException | SQLException | RuntimeException e) {
            Resources.closeAfter(e, sender);
            throw e;
        }
    }

    private void complete(RowSender sender, String tag) throws IOException, SQLException {
        sendNotices(sender.outcome());
        if (sender.hasEnded()) {
            sender.close();
        }
        client.send(Message.of(FromServer.COMMAND_COMPLETE).string(tag).build());
    }

    private void sendNotices(Outcome outcome) throws IOException, SQLException {
        for (SQLWarning notice : outcome.takeNotices()) {
            client.send(Diagnostic.of(notice).message());
        }
    }

    private void drainAll() throws SQLException {
        engine.session().run(null, Effect.ANY, null, () -> true);
    }

    /** Reading ahead may have met an error that has aborted the transaction. The client must then be told at once. */
    private void requireNoHiddenFailure(OpenRows rows) throws IOException, SQLException {
        if (backend.state().isAborted()) {
            send(rows.sender(), Long.MAX_VALUE, rows.columns(), null);
        }
    }

    private void requireUsable(Portal portal) throws IOException, SQLException {
        if (portal.isGone(backend.transaction())) {
            throw new SQLException("The cursor no longer exists.", SqlState.INVALID_CURSOR_NAME.code());
        }
        if (backend.state().isAborted()) {
            // For the server's own error.
            server.describe("SELECT");
        }
    }
}
