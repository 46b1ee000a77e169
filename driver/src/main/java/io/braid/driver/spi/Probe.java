package io.braid.driver.spi;

import io.braid.driver.buffer.PageBuilder;
import io.braid.driver.pool.LinkDelay;
import io.braid.rewriter.plan.Summary;
import io.braid.rewriter.spi.Link;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks small questions on the user's connection. One that fails declines, and leaves the connection as it was. */
public class Probe {
    // The statement itself would have met these: a lost connection, a deadlock, a cancel, a timeout, a lock not
    // granted.
    private static final Pattern FATAL_STATE = Pattern.compile("08|40|57|55P03|70100|HYT");

    // Connections, logins, privileges, limits, locks, and names that mean nothing.
    private static final Pattern ACCESS_STATE = Pattern.compile("08|25|28|3[DF]|42(501|703|883|P01|S)|53|55|57");

    // It is several times what a connection usually has in flight.
    private static final String FILLER = "SELECT " + String.join(", ", Collections.nCopies(4, "repeat('x', 500000)"));

    private final Connection connection;
    private final Gate gate;
    private final RemoteQuery.Bindings bindings;
    private final CancellationScope scope;
    private final LinkDelay delay;
    private final @Nullable Vendor vendor;

    /** Reads the answer to a question. */
    public interface Answer<T> {
        T read(ResultSet result) throws SQLException;
    }

    public Probe(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        this.connection = user.connection();
        this.gate = user.gate();
        this.delay = user.delay();
        this.vendor = user.vendor();
        this.bindings = bindings;
        this.scope = scope;
    }

    public Connection connection() {
        return connection;
    }

    public Gate gate() {
        return gate;
    }

    public RemoteQuery.Bindings bindings() {
        return bindings;
    }

    public LinkDelay delay() {
        return delay;
    }

    /** See {@link SourceMetadata#measuredLink}. */
    Link measuredLink() throws SQLException, Declined {
        if (delay.link().bytesPerSecond() == 0 && vendor instanceof CopyingVendor copying) {
            try {
                gate.pass(Addition.SETTING, () -> {
                    PageBuilder page = new PageBuilder();
                    long start = System.nanoTime();
                    try (RowStream rows = copying.stream(RemoteQuery.of(FILLER, List.of()), FetchLimits.NONE)) {
                        while (rows.copyNext(page)) {
                            scope.check();
                        }
                    }
                    delay.noteRead(System.nanoTime() - start, page.build().bytes());
                    return true;
                });
            } catch (SQLException e) {
                throw declineOrThrow(e);
            }
        }
        return delay.link();
    }

    /** Rows as text, for a query that is made of the user's text and takes the user's parameters. */
    public List<List<@Nullable String>> rows(Sql sql) throws SQLException, Declined {
        return rows(Addition.READ, new RemoteQuery(sql, bindings));
    }

    /** Rows as text, for a query of our own on the server's catalog, with these parameters. */
    public List<List<@Nullable String>> rows(String sql, String... values) throws SQLException, Declined {
        return rows(Addition.CATALOG, RemoteQuery.of(sql, List.of(values)));
    }

    /** The one row of a query about the session itself. */
    public List<@Nullable String> settings(String sql) throws SQLException, Declined {
        return rows(Addition.SETTING, RemoteQuery.of(sql, List.of())).get(0);
    }

    public <T> T ask(Addition kind, RemoteQuery query, Answer<T> answer) throws SQLException, Declined {
        try {
            return run(kind, query, answer);
        } catch (SQLException e) {
            throw declineOrThrow(e);
        }
    }

    /** Sets the connection up for a read, which can be done without. */
    public void prepare(Addition kind, String sql) throws SQLException, Declined {
        try {
            gate.execute(kind, sql);
        } catch (SQLException e) {
            throw declineOrThrow(e);
        }
    }

    /** Throws a question's failure if the statement must fail with it, and otherwise turns it into a reason. */
    public Declined declineOrThrow(SQLException e) throws SQLException {
        scope.check();
        if (isFatal(e)) {
            throw e;
        }
        return new Declined(
                e instanceof Gate.Refused refused
                        ? refused.reason()
                        : "the source would not answer a question about it (" + summary(e) + ")");
    }

    /** Runs a question and reads its first result. */
    public <T> T run(Addition kind, RemoteQuery query, Answer<T> answer) throws SQLException {
        return gate.ask(kind, query, admitted -> send(connection, admitted, answer));
    }

    protected final <T> T send(Connection target, RemoteQuery query, Answer<T> answer) throws SQLException {
        try (Statement statement = query.open(target)) {
            long start = System.nanoTime();
            boolean isResult = scope.run(statement, () -> query.execute(statement));
            delay.note(System.nanoTime() - start);
            return answer.read(firstResult(statement, isResult));
        }
    }

    /** The first result set of a batch that has just been executed. */
    public static ResultSet firstResult(Statement batch, boolean beginsWithOne) throws SQLException {
        for (boolean isResult = beginsWithOne; !isResult && batch.getUpdateCount() != -1; ) {
            isResult = batch.getMoreResults();
        }
        return batch.getResultSet();
    }

    public static List<List<@Nullable String>> text(ResultSet result) throws SQLException {
        List<List<@Nullable String>> rows = new ArrayList<>();
        int width = result.getMetaData().getColumnCount();
        while (result.next()) {
            List<@Nullable String> row = new ArrayList<>();
            for (int column = 1; column <= width; column++) {
                row.add(result.getString(column));
            }
            rows.add(row);
        }
        return rows;
    }

    /** Reads a result to its end. Closed before that, even an empty one may cancel its query, and with it the transaction. */
    public static void finish(ResultSet result) throws SQLException {
        while (result.next()) {
            // The rows are not wanted.
        }
    }

    /** Rows of a name and a value, where NULL reads as empty. */
    public static Map<String, String> pairs(List<List<@Nullable String>> rows) {
        Map<String, String> pairs = new LinkedHashMap<>();
        rows.forEach(row -> pairs.put(String.valueOf(row.get(0)), Objects.requireNonNullElse(row.get(1), "")));
        return pairs;
    }

    /** Runs statements whose results are not wanted, on a connection of Braid's own. Any other has its {@link Gate}. */
    public static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** For a reason, which may be logged. A complaint about data or syntax can quote a parameter's value, so it is not repeated. */
    public String summary(SQLException e) {
        String code = e.getErrorCode() == 0 ? "" : ", error " + e.getErrorCode();
        return isAboutAccess(e) ? words(e) : "SQLState " + e.getSQLState() + code;
    }

    protected static String words(SQLException e) {
        return Summary.SERVERS_WORDS
                + String.valueOf(e.getMessage()).lines().findFirst().orElse("").replaceFirst("\\.$", "");
    }

    protected List<List<@Nullable String>> rows(Addition kind, RemoteQuery query) throws SQLException, Declined {
        return ask(kind, query, Probe::text);
    }

    protected boolean isFatal(SQLException e) {
        return e instanceof SQLTimeoutException
                || FATAL_STATE.matcher(String.valueOf(e.getSQLState())).lookingAt();
    }

    protected boolean isAboutAccess(SQLException e) {
        return ACCESS_STATE.matcher(String.valueOf(e.getSQLState())).lookingAt();
    }
}
