package io.braid.driver.spi;

import io.braid.driver.pool.LinkDelay;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.ArrayList;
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

    private final Connection connection;
    private final RemoteQuery.Bindings bindings;
    private final CancellationScope scope;
    private final LinkDelay delay;

    /** Reads the answer to a question. */
    public interface Answer<T> {
        T read(ResultSet result) throws SQLException;
    }

    public Probe(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        this.connection = user.connection();
        this.delay = user.pool().delay();
        this.bindings = bindings;
        this.scope = scope;
    }

    public Connection connection() {
        return connection;
    }

    public RemoteQuery.Bindings bindings() {
        return bindings;
    }

    public LinkDelay delay() {
        return delay;
    }

    /** Rows as text, for a query that is made of the user's text and takes the user's parameters. */
    public List<List<@Nullable String>> rows(Sql sql) throws SQLException, Declined {
        return rows(new RemoteQuery(sql, bindings));
    }

    /** Rows as text, for a query of our own with these parameters. */
    public List<List<@Nullable String>> rows(String sql, String... values) throws SQLException, Declined {
        return rows(RemoteQuery.of(sql, List.of(values)));
    }

    public <T> T ask(RemoteQuery query, Answer<T> answer) throws SQLException, Declined {
        try {
            return run(query, answer);
        } catch (SQLException e) {
            throw declineOrThrow(e);
        }
    }

    /** Sets the connection up for a read, which can be done without. */
    public void prepare(String sql) throws SQLException, Declined {
        try {
            execute(connection, sql);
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
        return new Declined("the source would not answer a question about it (" + summary(e) + ")");
    }

    /** Runs a question and reads its first result. */
    public <T> T run(RemoteQuery query, Answer<T> answer) throws SQLException {
        try (Statement statement = query.open(connection)) {
            long start = System.nanoTime();
            boolean isResult = scope.run(statement, () -> query.execute(statement));
            delay.note(System.nanoTime() - start);
            while (!isResult && statement.getUpdateCount() != -1) {
                isResult = statement.getMoreResults();
            }
            return answer.read(statement.getResultSet());
        }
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

    /** Rows of a name and a value, where NULL reads as empty. */
    public static Map<String, String> pairs(List<List<@Nullable String>> rows) {
        Map<String, String> pairs = new LinkedHashMap<>();
        rows.forEach(row -> pairs.put(String.valueOf(row.get(0)), Objects.requireNonNullElse(row.get(1), "")));
        return pairs;
    }

    /** Runs statements whose results are not wanted. */
    public static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** For a reason, which may be logged. A complaint about data or syntax can quote a parameter's value, so it is not repeated. */
    public String summary(SQLException e) {
        return isAboutAccess(e)
                ? String.valueOf(e.getMessage()).lines().findFirst().orElse("").replaceFirst("\\.$", "")
                : "SQLState " + e.getSQLState() + (e.getErrorCode() == 0 ? "" : ", error " + e.getErrorCode());
    }

    protected List<List<@Nullable String>> rows(RemoteQuery query) throws SQLException, Declined {
        return ask(query, Probe::text);
    }

    protected boolean isFatal(SQLException e) {
        return e instanceof SQLTimeoutException
                || FATAL_STATE.matcher(String.valueOf(e.getSQLState())).lookingAt();
    }

    protected boolean isAboutAccess(SQLException e) {
        return ACCESS_STATE.matcher(String.valueOf(e.getSQLState())).lookingAt();
    }
}
