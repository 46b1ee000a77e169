package io.braid.serve.session;

import io.braid.driver.buffer.Page;
import io.braid.driver.engine.Answer;
import io.braid.driver.engine.Batches;
import io.braid.driver.engine.Dispatcher;
import io.braid.driver.engine.Effect;
import io.braid.driver.engine.Output;
import io.braid.driver.engine.RelayedRun;
import io.braid.driver.engine.Run;
import io.braid.driver.engine.TextPages;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.support.Closer;
import io.braid.rewriter.Planner;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.query.SavedViews;
import io.braid.rewriter.sql.SqlState;
import io.braid.serve.backend.ServerState;
import io.braid.serve.result.Outcome;
import io.braid.serve.wire.ColumnDescription;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/** One statement that the engine is asked to run, as a program's statement would ask it. */
final class EngineRun implements Outcome, Dispatcher.Caller {
    // pgjdbc knows these without asking the server.
    private static final Set<Integer> COMPARED_TYPES = Set.of(
            Oid.BOOL, Oid.INT2, Oid.INT4, Oid.INT8, Oid.NUMERIC, Oid.FLOAT4, Oid.FLOAT8, Oid.DATE, Oid.TIMESTAMP);

    private final Engine engine;
    private final ServerState state;
    private final Planner.Candidate candidate;
    private final BoundValues values;
    private final boolean isCursor;
    private final Closer resources = new Closer();
    private final Statement statement;
    private final Dispatcher dispatcher;
    private Output.@Nullable Cursor result;
    private @Nullable TextPages pages;
    private @Nullable Statement sender;
    private @Nullable String tag;

    /** The rows of a run that {@code isCursor} may be left unread. */
    EngineRun(Engine engine, ServerState state, Planner.Candidate candidate, BoundValues values, boolean isCursor)
            throws SQLException {
        this.engine = engine;
        this.state = state;
        this.candidate = candidate;
        this.values = values;
        this.isCursor = isCursor;
        this.statement = resources.add(engine.connection().createStatement());
        this.dispatcher = new Dispatcher(engine.router(), engine.history(), statement, this);
        resources.add(dispatcher::closeRun);
    }

    /** False if nothing has run, as the statement is best relayed. */
    boolean start() throws SQLException {
        try {
            return dispatcher.execute(
                    candidate,
                    Effect.of(candidate),
                    () -> engine.router().mayChangeWrite(candidate)
                            ? dispatcher.write(candidate, false, this::write, () -> false)
                            : take(dispatcher.query(candidate, this::asTyped)));
        } catch (SQLException e) {
            engine.session().planner().forget(candidate);
            throw e;
        }
    }

    /** For after a {@link #start} that has run nothing. */
    RelayedRun relayed() {
        return new RelayedRun(engine.session(), candidate, dispatcher.history().latest());
    }

    /** A catalog's table may have changed since the client had the statement described. */
    void requireColumns(List<ColumnDescription> expected) throws SQLException {
        if (result == null) {
            return;
        }
        ResultSetMetaData actual = result.description().metaData();
        boolean isSame = result.columns() == expected.size();
        for (int i = 0; isSame && i < expected.size(); i++) {
            int type = expected.get(i).type();
            isSame = expected.get(i).name().equals(actual.getColumnLabel(i + 1))
                    && (!COMPARED_TYPES.contains(type)
                            || engine.connection().getTypeInfo().getSQLType(type) == actual.getColumnType(i + 1));
        }
        if (!isSame) {
            throw Takeover.cannotRun("its columns have changed since it was prepared. Prepare it again");
        }
    }

    @Override
    public void cancel() throws SQLException {
        dispatcher.cancel();
    }

    @Override
    public @Nullable Page nextPage() throws SQLException {
        Page page = pages == null ? null : pages.next();
        if (pages != null && page == null) {
            dispatcher.history().latest().noteRows(pages.rowsRead());
            dispatcher.history().latest().noteEnd();
        }
        return page;
    }

    @Override
    public @Nullable String tag() {
        return tag;
    }

    @Override
    public List<SQLWarning> takeNotices() throws SQLException {
        List<SQLWarning> notices = new ArrayList<>();
        dispatcher.warnings().forEach(hint -> notices.add(new SQLWarning(hint, SqlState.WARNING.code())));
        Run run = dispatcher.currentRun();
        SQLWarning first = run == null ? null : run.serverWarnings().first();
        if (sender != null && !sender.isClosed()) {
            first = sender.getWarnings();
            sender.clearWarnings();
        }
        Stream.iterate(first, Objects::nonNull, SQLWarning::getNextWarning).forEach(notices::add);
        dispatcher.clearWarnings();
        return notices;
    }

    @Override
    public void close() throws SQLException {
        resources.close();
    }

    @Override
    public RemoteQuery.Bindings bindings() {
        return values;
    }

    @Override
    public boolean isScrollable() {
        return false;
    }

    @Override
    public boolean closesOnCompletion() {
        return false;
    }

    @Override
    public @Nullable String whyVendorStatement() {
        return null;
    }

    @Override
    public Fetch relayedFetch() {
        return new Fetch(Integer.MAX_VALUE, isCursor ? Fetch.Cursor.STREAM : Fetch.Cursor.NONE, true);
    }

    private ResultSet asTyped() throws SQLException {
        RemoteQuery query = new RemoteQuery(
                candidate.query().sql(), values, candidate.query().comments());
        sender = resources.add(query.open(engine.connection()));
        return query.executeQuery(sender);
    }

    private boolean write(RemoteQuery query, CancellationScope scope) throws SQLException {
        PreparedStatement prepared = resources.add(query.prepare(engine.connection(), ResultSet.TYPE_FORWARD_ONLY));
        sender = prepared;
        if (scope.run(prepared, prepared::execute)) {
            hold(new Output.Whole(prepared.getResultSet()));
        } else {
            dispatcher.history().noteChanged(prepared.getLargeUpdateCount());
        }
        tag = SavedViews.refreshedBy(candidate.query()).isPresent() ? "REFRESH" : state.lastTag();
        return true;
    }

    private boolean take(Answer answer) throws SQLException {
        if (answer instanceof Answer.OfVendor vendors) {
            hold(new Output.Whole(vendors.result()));
        } else if (answer instanceof Answer.OfSubstitute other) {
            sender = resources.add(other.substitute());
            hold(new Output.Whole(other.result()));
        } else if (answer instanceof Answer.OfBraid braids) {
            Output.Cursor cursor = braids.output().asCursor();
            Batches batches = new Batches(braids.run(), cursor.rows());
            resources.add(() -> batches.close(0));
            dispatcher.history().countRowsOf(batches::countIn);
            hold(cursor.with(batches));
        }
        return result != null;
    }

    private void hold(Output output) throws SQLException {
        result = output.asCursor();
        pages = new TextPages(result);
    }
}
