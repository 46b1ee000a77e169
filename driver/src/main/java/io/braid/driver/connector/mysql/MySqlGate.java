package io.braid.driver.connector.mysql;

import io.braid.driver.pool.Lease;
import io.braid.driver.pool.ReaderPool;
import io.braid.driver.spi.Addition;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.Gate;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.ReaderGroup;
import io.braid.driver.spi.SessionState;
import io.braid.driver.spi.Vendor;
import io.braid.driver.support.Call;
import io.braid.driver.support.Resources;
import io.braid.rewriter.dialect.mysql.MySqlDialect;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Name;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.result.Result;

/**
 * On MySQL every statement can be seen. So none goes ahead of one that reads the diagnostics, those that would come after the program's wait for
 * its next one, {@code SET TRANSACTION} is repeated, and a question that would start the snapshot too soon goes to a reader.
 */
final class MySqlGate extends Gate {
    private static final int TRANSACTION_IS_UNDER_WAY = 1568;
    private static final Pattern TIMEOUTS = Pattern.compile("(?i)timeout|_time\\b");

    private final Vendor vendor;
    private final SessionState marks;
    private final NextTransaction next = new NextTransaction();
    private final WrittenTables written = new WrittenTables();
    private final Deque<String> undoing = new ConcurrentLinkedDeque<>();

    // The program's statement that is running, and the last one's result if that was Braid's.
    private @Nullable Query statement;
    private @Nullable Result result;
    private boolean resultHasOffset;
    private volatile boolean hasFollowedResult;

    // For a driver that does not tell.
    private boolean hasBegun;
    private @Nullable Lease reader;

    private volatile @Nullable String use;
    private volatile @Nullable String role;
    private volatile boolean mayHaveSetTimeouts;

    MySqlGate(Vendor vendor, SessionState marks) {
        super(vendor.connection());
        this.vendor = vendor;
        this.marks = marks;
    }

    @Override
    public <T> T pass(Addition kind, Call<T> send) throws SQLException {
        String why = statement != null && kind.leaves(Addition.Mark.DIAGNOSTICS) ? whyAlone(statement) : null;
        if (why != null) {
            throw new Refused(why);
        }
        if (kind.leaves(Addition.Mark.LATER_DIAGNOSTICS) || statement == null) {
            hasFollowedResult = true;
        }
        if (!kind.leaves(Addition.Mark.NEXT_TRANSACTION)) {
            return send.call();
        }
        T answer;
        try {
            answer = send.call();
        } catch (SQLException e) {
            Resources.closeAfter(e, this::noteRestart);
            throw e;
        }
        noteRestart();
        return answer;
    }

    @Override
    public void undo(String sql) throws SQLException {
        undoing.push(sql);
        // The program could use the connection without passing here.
        if (marks.isUnwrapped()) {
            tidy();
        }
    }

    @Override
    public void tidy() throws SQLException {
        for (String sql = undoing.poll(); sql != null; sql = undoing.poll()) {
            execute(Addition.ENDING, sql);
        }
    }

    @Override
    public @Nullable String whyAlone(Query query) {
        if (Diagnostics.areRead(query.statement())) {
            return "it reads the row count or the warnings of the statement before it (read them in a statement of their own)";
        }
        return next.isInDoubt()
                ? "a SET TRANSACTION may be waiting for it, which Braid could not repeat (run COMMIT first)"
                : null;
    }

    @Override
    public void enter(@Nullable Query query) throws SQLException {
        if (result != null || hasFollowedResult || !undoing.isEmpty()) {
            if (query != null && Diagnostics.areRead(query.statement())) {
                restoreDiagnostics(query.statement());
            } else {
                tidy();
                result = null;
            }
            hasFollowedResult = false;
        }
        statement = query;
    }

    @Override
    public void leave(@Nullable SQLException failure) {
        Query query = statement;
        statement = null;
        Span text = query == null ? null : query.statement();
        if (text != null && (!text.is(0, "select") || !next.isNone() || text.mentions(";"))) {
            text.split(";").forEach(each -> note(each, failure));
        }
    }

    @Override
    public void endTurn() {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }

    @Override
    public void noteRestart() throws SQLException {
        try {
            for (String sql : next.pending()) {
                Probe.execute(connection, sql);
            }
        } catch (SQLException e) {
            if (e.getErrorCode() != TRANSACTION_IS_UNDER_WAY) {
                throw e;
            }
            next.noteUnderWay();
        }
    }

    @Override
    public void noteResult(Result given) {
        result = given;
        resultHasOffset = statement != null && Diagnostics.hasOffset(statement.statement());
    }

    /** The statement is to use up what was set for the next transaction, wherever it has run. */
    @Override
    public void noteRanElsewhere() throws SQLException {
        if (!next.isNone() && !isInTransaction()) {
            execute(Addition.ENDING, "COMMIT AND NO CHAIN NO RELEASE");
        }
    }

    @Override
    public void noteTransactionEnd() {
        next.clear();
        hasBegun = false;
        written.clear();
    }

    @Override
    public void noteCatalog(String name) {
        use = "USE " + MySqlDialect.quoted(name);
    }

    @Override
    public void noteTransactionDefaults() {
        next.noteUnreadOverride();
    }

    /** Whether the present transaction, or the next, may differ from what the session's variables say. */
    boolean hasOneTimeSettings() {
        return !next.isNone();
    }

    @Override
    public void noteCalls(Set<String> functions) {
        if (!functions.stream().allMatch(MySqlPortableFunctions::has)) {
            noteUnreadStatements();
        }
    }

    boolean mayHaveWritten() {
        return isInTransaction() && !written.isEmpty();
    }

    /** Whether a reader would find in these tables all the values that the program's connection would. */
    boolean hasOnlyCommittedValues(List<Name> tables) {
        return !written.mayBeAmong(tables);
    }

    @Override
    public void noteUnreadStatements() {
        if (isInTransaction()) {
            written.noteAny();
        }
    }

    @Override
    public boolean mayHaveSetTimeouts() {
        return mayHaveSetTimeouts;
    }

    /** The statements that have a reader find the same tables, as far as is known without asking. */
    List<String> whereabouts() {
        return Stream.of(role, use).filter(Objects::nonNull).toList();
    }

    /** As far as is known without asking. */
    boolean isInTransaction() {
        try {
            return vendor instanceof CopyingVendor ? vendor.isInTransaction() : hasBegun || !connection.getAutoCommit();
        } catch (SQLException closed) {
            return false;
        }
    }

    /** Whether reading now would start the snapshot sooner than the program's statement does, or take locks. */
    boolean wouldShow(Addition kind, MySqlSession session) throws SQLException {
        // MariaDB's catalog is not in InnoDB.
        if (!kind.leaves(Addition.Mark.SNAPSHOT)
                || (kind == Addition.CATALOG && session.dialect().isMariaDb())
                || !isInTransaction()) {
            return false;
        }
        Span text = statement == null ? null : statement.statement();
        if (text != null
                && text.is(0, "create")
                && !text.slice(0, Math.min(4, text.size())).mentions("temporary")) {
            // It commits.
            return false;
        }
        boolean isPlainQuery = statement != null
                && statement.isRead()
                && statement.traits(statement.statement()).sideEffect() == null;
        if (isPlainQuery && kind != Addition.READ) {
            return false;
        }
        String isolation = session.requiredIsolation();
        return isPlainQuery
                ? isolation.equals("SERIALIZABLE") || next.maySerialize()
                : !isolation.startsWith("READ-") || !next.isNone();
    }

    /** A reader with the session's settings, until the program's statement has run. It sees no temporary table, and no row that is not committed. */
    Connection reader(ReaderPool pool, MySqlSession session) throws SQLException {
        if (reader == null) {
            Lease lease = pool.reserve(1, 1).stream()
                    .findFirst()
                    .orElseThrow(
                            () -> new Refused(
                                    "a question would start the transaction's snapshot, and no reader is free to ask (raise braid.maxConnections)"));
            try {
                lease.noteChanged();
                lease.limitSilence(ReaderGroup.SETUP_TIMEOUT_MILLIS);
                session.imitation().apply(lease.connection(false));
            } catch (Declined | SQLException e) {
                lease.close();
                throw new Refused("a question would start the transaction's snapshot, and a reader could not start");
            }
            reader = lease;
        }
        return reader.connection();
    }

    private void note(Span each, @Nullable SQLException failure) {
        boolean succeeded = failure == null;
        if (succeeded && each.is(0, "use")) {
            use = each.text();
        } else if (succeeded && each.isSequence(0, "set", "role")) {
            role = each.text();
        } else if (each.is(0, "set")) {
            mayHaveSetTimeouts |= TIMEOUTS.matcher(each.text()).find();
        }
        hasBegun |= each.is(0, "start") || each.is(0, "begin") || each.is(0, "xa");
        boolean isInTransaction = isInTransaction();
        next.note(each, failure, isInTransaction);
        if (isInTransaction) {
            written.note(each);
        } else {
            written.clear();
        }
    }

    /** For a statement that reads them, after one whose rows came from elsewhere, or which an addition has had to follow. */
    private void restoreDiagnostics(Span reading) throws SQLException {
        Result last = result;
        result = null;
        if (last == null) {
            return;
        }
        boolean readsFound = Diagnostics.calls(reading, "found_rows");
        if (!last.endedAtServer()) {
            OptionalLong rows = resultHasOffset ? OptionalLong.empty() : last.rowCount();
            if (rows.isEmpty() && readsFound) {
                throw new Refused(
                        "the rows of the query before it have not all been counted (read its result to the end, or use SQL_CALC_FOUND_ROWS)");
            }
            Probe.execute(connection, Diagnostics.finding(rows.orElse(0)));
        } else if (hasFollowedResult && Diagnostics.calls(reading, "row_count")) {
            try (Statement asking = connection.createStatement()) {
                String found = Probe.text(asking.executeQuery("SELECT FOUND_ROWS() LIMIT 1"))
                        .get(0)
                        .get(0);
                asking.execute(Diagnostics.finding(Long.parseLong(String.valueOf(found))));
            }
        }
    }
}
