package io.braid.driver.connector.mysql;

import io.braid.driver.spi.Addition;
import io.braid.driver.spi.CopyingVendor;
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
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The state of the user's MySQL session, read once for an execution and only if it is needed. */
final class MySqlSession {
    /** Differs between two connections unless they are the same account on the same server. */
    static final String IDENTITY = "CONCAT_WS(' ', @@hostname, @@port, @@server_id, HEX(CURRENT_USER()))";

    private static final int SAFE_WRITE_TIMEOUT_SECONDS = 30;
    // The variables that shape a query's rows. The character set comes before the collation, which it resets.
    private static final List<String> COPIED = List.of(
            "sql_mode",
            "old_mode",
            "time_zone",
            "character_set_collations",
            "character_set_client",
            "character_set_results",
            "character_set_connection",
            "collation_connection",
            "div_precision_increment",
            "lc_time_names",
            "default_week_format",
            "default_regex_flags",
            "sql_auto_is_null",
            "sql_big_selects",
            "optimizer_switch",
            "max_sort_length",
            "max_recursive_iterations",
            "cte_max_recursion_depth",
            "max_statement_time",
            "max_execution_time");
    private static final List<String> CONSULTED = List.of(
            "sql_select_limit",
            "system_versioning_asof",
            "net_write_timeout",
            "lock_wait_timeout",
            "max_connections",
            "max_user_connections",
            "tx_isolation",
            "transaction_isolation",
            "system_time_zone",
            "max_allowed_packet",
            "collation_database",
            "group_concat_max_len",
            "tmp_table_size",
            "max_heap_table_size",
            "join_buffer_size",
            "tx_read_only",
            "transaction_read_only",
            "log_bin",
            "sql_log_bin",
            "binlog_format",
            "performance_schema",
            "performance_schema_max_sql_text_length",
            "slow_query_log");

    private final Probe probe;
    private final Vendor vendor;
    private final MySqlDialect dialect;
    private final SessionState marks;
    private @Nullable Map<String, String> variables;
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
                vendor instanceof CopyingVendor || !variable("sql_mode").contains("NO_BACKSLASH_ESCAPES"),
                "with this version or mode of the driver, Braid cannot follow NO_BACKSLASH_ESCAPES");
    }

    boolean inTransaction() throws SQLException, Declined {
        // After an error MariaDB's driver reports a transaction, until the server's next reply.
        variables();
        return vendor.isInTransaction();
    }

    boolean canHoldSnapshot() throws SQLException, Declined {

        // Starting a transaction would release the user's table locks.
        return vendor instanceof CopyingVendor
                && !hasOneTimeSettings()
                && (inTransaction() ? !requiredIsolation().startsWith("READ-") : !marks.maybeHoldsTableLocks());
    }

    String requiredIsolation() throws SQLException {
        return requiredVariables()
                .getOrDefault("transaction_isolation", requiredVariables().getOrDefault("tx_isolation", ""));
    }

    /** The limit would cut every query of ours short, not just the user's result. */
    void requireNoRowLimit() throws SQLException, Declined {
        Declined.unless(
                variable("sql_select_limit").equals("18446744073709551615"), "the session has an sql_select_limit");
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
        Declined.unless(variable("system_versioning_asof").matches("|DEFAULT"), "the session reads as of another time");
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
        Map<String, String> copied = new LinkedHashMap<>();
        for (String name : COPIED) {
            if (variables().containsKey(name)) {
                copied.put(name, variable(name));
            }
        }
        return new Imitation(login(), "SET " + assignments(copied));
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

    /** The list for a {@code SET}, from values as {@code SHOW VARIABLES} gives them. */
    static String assignments(Map<String, String> values) {
        StringJoiner list = new StringJoiner(", ");
        values.forEach((name, value) -> list.add(name + " = "
                + (value.isEmpty() && name.equals("character_set_results")
                        ? "NULL"
                        : value.matches("[\\d.]+") ? value : MySqlDialect.string(value))));
        return list.toString();
    }

    /** What {@code CURRENT_ROLE()} gives, as {@code SET ROLE} takes it. */
    static String role(@Nullable String current, @Nullable String version) {
        return current == null
                ? "NONE"
                : String.valueOf(version).contains("MariaDB") ? MySqlDialect.quoted(current) : current;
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
        return variables().getOrDefault(name, "");
    }

    /** For a statement that cannot do without them. */
    Map<String, String> requiredVariables() throws SQLException {
        if (variables == null) {
            String names =
                    Stream.concat(COPIED.stream(), CONSULTED.stream()).collect(Collectors.joining("', '", "'", "'"));
            variables = Probe.pairs(probe.run(
                    Addition.SETTING,
                    RemoteQuery.of("SHOW SESSION VARIABLES WHERE Variable_name IN (" + names + ")", List.of()),
                    Probe::text));
        }
        return variables;
    }

    private Map<String, String> variables() throws SQLException, Declined {
        try {
            return requiredVariables();
        } catch (SQLException e) {
            throw probe.declineOrThrow(e);
        }
    }
}
