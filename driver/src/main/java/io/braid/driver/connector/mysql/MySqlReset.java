package io.braid.driver.connector.mysql;

import io.braid.driver.pool.Reset;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.Probe;
import io.braid.rewriter.dialect.mysql.MySqlDialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code COM_RESET_CONNECTION} gives every variable the server's default. So what the driver had set at login is learnt once, and set again. */
final class MySqlReset implements Reset {
    private static final String WHEREABOUTS = "SELECT DATABASE(), CURRENT_ROLE(), VERSION() LIMIT 1";
    // These follow the database or the server, and cannot be set.
    private static final Pattern NOT_SET = Pattern.compile(".*_database|.*gtid.*|autocommit|max_user_connections");
    // A reset may take these from the handshake instead.
    private static final Pattern ALWAYS_SET =
            Pattern.compile("character_set_(client|results|connection)|collation_connection");

    private volatile @Nullable AtLogin atLogin;

    private record AtLogin(String assignments, List<@Nullable String> whereabouts) {}

    @Override
    public void beforeChange(Connection connection) throws SQLException {
        if (atLogin != null || CopyingVendor.of(connection).isEmpty()) {
            return;
        }
        Map<String, String> own = new TreeMap<>(Probe.pairs(rows(connection, "SHOW SESSION VARIABLES")));
        if (new MySqlSettings(own).limitsRows()) {
            // It cuts these lists short, and no connection of Braid's has a use for it.
            Probe.execute(connection, MySqlSettings.LIFT_LIMIT);
            own.putAll(Probe.pairs(rows(connection, "SHOW SESSION VARIABLES")));
        }
        Map<String, String> defaults = Probe.pairs(rows(connection, "SHOW GLOBAL VARIABLES"));
        own.entrySet()
                .removeIf(variable -> NOT_SET.matcher(variable.getKey()).matches()
                        || (variable.getValue().equals(defaults.getOrDefault(variable.getKey(), variable.getValue()))
                                && !ALWAYS_SET.matcher(variable.getKey()).matches()));
        atLogin = new AtLogin(
                MySqlSettings.assignments(own), rows(connection, WHEREABOUTS).get(0));
    }

    @Override
    public boolean run(Connection connection) throws SQLException {
        AtLogin wanted = atLogin;
        if (wanted == null || !(CopyingVendor.of(connection).orElse(null) instanceof MySqlProtocol vendor)) {
            return false;
        }
        boolean autoCommit = connection.getAutoCommit();
        vendor.resetSession();
        Probe.execute(connection, "SET " + wanted.assignments + ", autocommit = " + (autoCommit ? 1 : 0));
        // The reset leaves these as they are, and no statement leaves a database.
        List<@Nullable String> present = rows(connection, WHEREABOUTS).get(0);
        String database = wanted.whereabouts.get(0);
        if (!Objects.equals(present.get(1), wanted.whereabouts.get(1))) {
            Probe.execute(
                    connection, "SET ROLE " + MySqlSession.role(wanted.whereabouts.get(1), wanted.whereabouts.get(2)));
        }
        if (database != null && !database.equals(present.get(0))) {
            Probe.execute(connection, "USE " + MySqlDialect.quoted(database));
        }
        return database != null || present.get(0) == null;
    }

    private static List<List<@Nullable String>> rows(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return Probe.text(statement.executeQuery(sql));
        }
    }
}
