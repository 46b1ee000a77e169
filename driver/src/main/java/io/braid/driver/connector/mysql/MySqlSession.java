package io.braid.driver.connector.mysql;

import io.braid.driver.spi.Addition;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.Likeness;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.SessionState;
import io.braid.driver.spi.Vendor;
import io.braid.rewriter.dialect.mysql.MySqlDialect;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.hint.SnapshotMode;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The state of the user's MySQL session, read once for an execution and only if it is needed. */
final class MySqlSession {
    /** Differs between two connections unless they are the same account on the same server. */
    static final String IDENTITY = "CONCAT_WS(' ', @@hostname, @@port, @@server_id, HEX(CURRENT_USER()))";

    private static final int SAFE_WRITE_TIMEOUT_SECONDS = 30;

    private final Probe probe;
    private final Vendor vendor;
    private final MySqlDialect dialect;
    private final SessionState marks;
    private @Nullable MySqlSettings settings;
    private @Nullable String rowLimit;
    private @Nullable Login login;

    /** Who and where the user is; {@code role} is as {@code SET ROLE} takes it. */
    record Login(
            String identity, String connectionId, @Nullable String database, String role) {}

    MySqlSession(Probe probe, Vendor vendor, MySqlDialect dialect, SessionState marks) {
        this.dialect = dialect;
        this.probe = probe;
        this.vendor = vendor;
        this.marks = marks;
    }

    Vendor vendor() {
        return vendor;
    }

    MySqlDialect dialect() {
        return dialect;
    }

    Probe probe() {
        return probe;
    }

    /** A driver that does not report the session's mode is taken to have the usual one, and the text was read so. */
    void requireKnownEscapes() throws SQLException, Declined {
        Declined.unless(
                vendor instanceof CopyingVendor || !settings().escapesNothing(),
                "with this version or mode of the driver, Braid cannot follow NO_BACKSLASH_ESCAPES");
    }

    boolean inTransaction() throws SQLException, Declined {
        // After an error MariaDB's driver reports a transaction, until the server's next reply.
        settings();
        return vendor.isInTransaction();
    }

    boolean canHoldSnapshot() throws SQLException, Declined {

        // Starting a transaction would release the user's table locks.
        return vendor instanceof CopyingVendor
                && !hasOneTimeSettings()
                && (inTransaction() ? !requiredIsolation().startsWith("READ-") : !marks.maybeHoldsTableLocks());
    }

    String requiredIsolation() throws SQLException {
        return requiredSettings()
                .values()
                .getOrDefault("transaction_isolation", requiredSettings().get("tx_isolation"));
    }

    /** The limit would cut every query of ours short, not just the user's result. */
    void requireNoRowLimit() throws SQLException, Declined {
        Declined.unless(!settings().limitsRows(), "the session has an sql_select_limit");
    }

    void requireShareable(SnapshotMode mode, boolean hinted) throws SQLException, Declined {
        if (!(vendor instanceof CopyingVendor copying)) {
            marks.requireNothingToShare(mode, hinted, !vendor.connection().getAutoCommit());
            return;
        }
        Declined.unless(
                mode == SnapshotMode.NONE || dialect.hasTableLocks(),
                "this server has no table locks for a shared snapshot");
        Declined.unless(
                hinted || mode != SnapshotMode.AUTO,
                "readers on a MySQL server that is near need a read lock for a moment (allow it with braid.snapshot=lock, or give a hint)");
        Declined.unless(!inTransaction(), "readers cannot join a MySQL transaction (use autocommit)");
        Declined.unless(!hasOneTimeSettings(), "SET TRANSACTION does not reach readers");
        Declined.unless(!marks.maybeHoldsTableLocks(), "the connection may hold table locks (run UNLOCK TABLES)");
        Optional<String> unusual = settings().unusual();
        if (unusual.isPresent()) {
            throw new Declined("readers cannot follow the session's " + unusual.get());
        }
        Declined.unless(
                login().connectionId.equals(String.valueOf(copying.serverId())),
                "a proxy stands between Braid and the server (connect directly)");
    }

    /** The character set in which texts are sent, or empty if each is sent in its own. */
    String resultCharset() throws SQLException, Declined {
        return variable("character_set_results");
    }

    /** Whether a {@code TIMESTAMP} has one local time and each local time one {@code TIMESTAMP}. */
    boolean hasFixedOffset() throws SQLException, Declined {
        String zone = variable("time_zone");
        return zone.equals("SYSTEM") ? variable("system_time_zone").equals("UTC") : zone.matches("[+-].*|(Etc/)?UTC");
    }

    /** Whether a stream may wait for the caller without a timeout at the server counting that time. */
    boolean mayPause(boolean onOwnConnection) throws SQLException, Declined {
        return (variable("max_statement_time") + variable("max_execution_time")).matches("[0.]*")
                && (!onOwnConnection || Long.parseLong(variable("net_write_timeout")) >= SAFE_WRITE_TIMEOUT_SECONDS);
    }

    int spareConnections() throws SQLException, Declined {
        int connected = Integer.parseInt(String.valueOf(
                probe.rows("SHOW GLOBAL STATUS LIKE 'Threads_connected'").get(0).get(1)));
        int spare = Integer.parseInt(variable("max_connections")) * 9 / 10 - connected;
        int perUser = Integer.parseInt(variable("max_user_connections"));
        if (perUser <= 0) {
            return spare;
        }
        String own = probe.rows(
                        "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE USER = SUBSTRING_INDEX(USER(), '@', 1)")
                .get(0)
                .get(0);
        return Math.min(spare, perUser * 9 / 10 - Integer.parseInt(String.valueOf(own)));
    }

    /** A statement that raises these settings to at least the values given. */
    String raising(Map<String, Long> floors) throws SQLException, Declined {
        StringJoiner assignments = new StringJoiner(", ", "SET ", "");
        for (Map.Entry<String, Long> floor : floors.entrySet()) {
            assignments.add(floor.getKey() + " = "
                    + BigInteger.valueOf(floor.getValue()).max(new BigInteger(variable(floor.getKey()))));
        }
        return assignments.toString();
    }

    /** A statement that gives these numeric settings the user's values. */
    String restoring(Collection<String> names) throws SQLException, Declined {
        StringJoiner statement = new StringJoiner(", ", "SET ", "");
        for (String name : names) {
            statement.add(name + " = " + new BigInteger(variable(name)));
        }
        return statement.toString();
    }

    /** The means to give a reader the user's role, database and settings. */
    Imitation imitation() throws SQLException, Declined {
        return new Imitation(login(), "SET " + settings().forReader());
    }

    Likeness likeness() throws SQLException, Declined {
        Declined.unless(
                !(probe.gate() instanceof MySqlGate gate && gate.mayHaveWritten()),
                "this transaction may have written");
        Declined.unless(!marks.maybeHoldsTableLocks(), "the connection may hold table locks (run UNLOCK TABLES)");
        Imitation imitation = imitation().and("lock_wait_timeout = " + Likeness.LOCK_SECONDS);
        Login user = imitation.login;
        return new Likeness(
                Arrays.asList(user.identity, user.database, user.role, imitation.settings)
                        .toString(),
                imitation::apply);
    }

    record Imitation(Login login, String settings) {
        Imitation and(String more) {
            return new Imitation(login, settings + ", " + more);
        }

        void apply(Connection reader) throws SQLException, Declined {
            try (Statement statement = reader.createStatement()) {
                statement.execute("SET ROLE " + login.role);
                if (login.database != null) {
                    statement.execute("USE " + MySqlDialect.quoted(login.database));
                }
                statement.execute(settings);
                // Under any other level the server ignores a request for a snapshot.
                statement.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
                String identity = Probe.text(statement.executeQuery("SELECT " + IDENTITY))
                        .get(0)
                        .get(0);
                Declined.unless(
                        login.identity.equals(identity),
                        "a reader reached another server or logged in as another user");
            }
        }
    }

    /** What {@code CURRENT_ROLE()} gives, as {@code SET ROLE} takes it. */
    static String role(@Nullable String current, @Nullable String version) {
        if (current == null) {
            return "NONE";
        }
        return String.valueOf(version).contains("MariaDB") ? MySqlDialect.quoted(current) : current;
    }

    private boolean hasOneTimeSettings() {
        return probe.gate() instanceof MySqlGate gate && gate.hasOneTimeSettings();
    }

    private Login login() throws SQLException, Declined {
        if (login == null) {
            List<@Nullable String> row = probe.settings(
                    "SELECT " + IDENTITY + ", CONNECTION_ID(), DATABASE(), CURRENT_ROLE(), VERSION() LIMIT 1");
            login = new Login(
                    String.valueOf(row.get(0)), String.valueOf(row.get(1)), row.get(2), role(row.get(3), row.get(4)));
        }
        return login;
    }

    private String variable(String name) throws SQLException, Declined {
        return settings().get(name);
    }

    /** For a statement that cannot do without them. */
    MySqlSettings requiredSettings() throws SQLException {
        if (settings == null) {
            Map<String, String> values = variables();
            if (new MySqlSettings(values).limitsRows()) {
                // That answer may itself have been cut short.
                String limit = String.valueOf(ask("SELECT @@" + MySqlSettings.ROW_LIMIT + " LIMIT 1")
                        .get(0)
                        .get(0));
                rowLimit = limit;
                values = variables();
                values.put(MySqlSettings.ROW_LIMIT, limit);
            }
            settings = new MySqlSettings(values);
        }
        return settings;
    }

    /** The session's limit on rows, once it has been found to have one. */
    @Nullable
    String knownRowLimit() {
        return rowLimit;
    }

    /** For a connection of Braid's own. */
    void change(Map<String, String> changes) throws SQLException, Declined {
        settings = null;
        probe.prepare(Addition.SETTING, "SET " + MySqlSettings.assignments(changes));
    }

    private Map<String, String> variables() throws SQLException {
        return Probe.pairs(ask(MySqlSettings.QUESTION));
    }

    private List<List<@Nullable String>> ask(String sql) throws SQLException {
        return probe.run(Addition.SETTING, RemoteQuery.of(sql, List.of()), Probe::text);
    }

    MySqlSettings settings() throws SQLException, Declined {
        try {
            return requiredSettings();
        } catch (SQLException e) {
            throw probe.declineOrThrow(e);
        }
    }
}
