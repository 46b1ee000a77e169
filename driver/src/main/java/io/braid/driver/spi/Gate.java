package io.braid.driver.spi;

import io.braid.driver.support.Call;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.SqlState;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one way by which Braid's own statements reach a connection. It sees each of the program's statements come and go, and puts right or refuses
 * whatever an {@link Addition} would disturb. This one is for a server on which none is known to show, and for Braid's own connections.
 */
public class Gate {
    protected final Connection connection;

    /** Sends a query, in the form that the gate has given it. */
    public interface Sender<T> {
        T send(RemoteQuery query) throws SQLException;
    }

    /** A result that Braid has given the program. */
    public interface Result {
        /** Whether the server ran its query to the end on this connection, and so knows how it went. It may wait for that. */
        boolean endedAtServer();

        /** All its rows, if they have been counted. */
        OptionalLong rowCount();
    }

    /** An addition that the program could have seen. A rule declines for it, and a statement that cannot do without it fails. */
    public static final class Refused extends SQLNonTransientException {
        private static final long serialVersionUID = 1;

        private final String reason;

        public Refused(String reason) {
            super("Braid cannot run this statement, because " + reason + ".", SqlState.OBJECT_NOT_READY.code());
            this.reason = reason;
        }

        public String reason() {
            return reason;
        }
    }

    public Gate(Connection connection) {
        this.connection = connection;
    }

    /** Sends an addition by means of the caller's own. */
    public <T> T pass(Addition kind, Call<T> send) throws SQLException {
        return send.call();
    }

    /** Sends a question. If it fails, the transaction is as it was. */
    public <T> T ask(Addition kind, RemoteQuery question, Sender<T> sender) throws SQLException {
        return pass(kind, () -> sender.send(question));
    }

    /** Sends statements whose results are not wanted. */
    public final void execute(Addition kind, String sql) throws SQLException {
        pass(kind, () -> {
            Probe.execute(connection, sql);
            return true;
        });
    }

    /** Has a statement that undoes an addition sent once it can no longer be seen. The program's statement must have ended. */
    public void undo(String sql) throws SQLException {
        execute(Addition.ENDING, sql);
    }

    /** Sends all that {@link #undo} has put off. The connection must be free. */
    public void tidy() throws SQLException {}

    /** Why nothing may go ahead of this statement; null if something may. */
    public @Nullable String whyAlone(Query statement) {
        return null;
    }

    /** Called before each of the program's statements, with the connection free. A batch or a commit has no text. */
    public void enter(@Nullable Query statement) throws SQLException {}

    /** Called when the program's call is about to return, or to throw. */
    public void leave(@Nullable SQLException failure) {}

    /** Called when any call of the program's has done with the connection. */
    public void endTurn() {}

    /** Notes that the program's statement has run, and is to run again. */
    public void noteRestart() throws SQLException {}

    public void noteResult(Result result) {}

    /** Notes that a catalog or the local engine has finished the program's statement. The connection is free. */
    public void noteRanElsewhere() throws SQLException {}

    /** Notes a batch of statements that do not each pass {@link #enter}. */
    public void noteUnreadStatements() {}

    public void noteTransactionEnd() {}

    /** Whether the session's timeouts may differ from those of a new connection. */
    public boolean mayHaveSetTimeouts() {
        return true;
    }

    /** Notes the database that the program has chosen through JDBC. */
    public void noteCatalog(String name) {}

    /** Notes that the program has set the isolation level or the access mode through JDBC. */
    public void noteTransactionDefaults() {}

    /** Notes a query's calls of functions that the dialect does not know, any of which may write. */
    public void noteCalls(Set<String> functions) {}
}
