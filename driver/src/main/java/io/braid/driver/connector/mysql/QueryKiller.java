package io.braid.driver.connector.mysql;

import io.braid.driver.config.ConnectionFactory;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.Probe;
import io.braid.rewriter.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The protocol has no cancel message, so stopping a query takes one more connection for a moment. Behind one address that may reach another server,
 * where the same number is somebody else's. So it kills only a thread that it has seen to be running this login's query.
 */
final class QueryKiller {
    private static final int UNKNOWN_THREAD = 1094;
    private static final Pattern WORD = Pattern.compile("\\w+");
    // A server may show only the start of a long statement.
    private static final int COMPARED_CHARACTERS = 1_000;

    private QueryKiller() {}

    static void kill(Map<CopyingVendor, Sql> running, ConnectionFactory factory) throws SQLException {
        String threads = running.keySet().stream()
                .map(vendor -> String.valueOf(vendor.serverId()))
                .collect(Collectors.joining(", "));
        try (Connection killer = factory.connectAsBraid();
                Statement statement = killer.createStatement()) {
            Map<String, String> shown = Probe.pairs(Probe.text(
                    statement.executeQuery("SELECT ID, INFO FROM information_schema.PROCESSLIST WHERE ID IN (" + threads
                            + ") AND ID <> CONNECTION_ID() AND USER = (SELECT USER FROM information_schema.PROCESSLIST WHERE ID = CONNECTION_ID()) LIMIT "
                            + running.size())));
            for (Map.Entry<CopyingVendor, Sql> query : running.entrySet()) {
                long thread = query.getKey().serverId();
                if (isSame(query.getValue().text(), shown.getOrDefault(String.valueOf(thread), ""))) {
                    kill(thread, statement);
                }
            }
        }
    }

    /** The driver fills in parameters, adds words of its own, and replaces escapes in braces. */
    private static boolean isSame(String sent, String shown) {
        Matcher word = WORD.matcher(sent).region(0, Math.min(COMPARED_CHARACTERS, (sent + "{").indexOf('{')));
        int position = 0;
        while (position >= 0 && word.find()) {
            position = shown.indexOf(word.group(), position);
        }
        return position >= 0 && !shown.isEmpty();
    }

    private static void kill(long thread, Statement statement) throws SQLException {
        try {
            statement.execute("KILL QUERY " + thread);
        } catch (SQLException e) {
            if (e.getErrorCode() != UNKNOWN_THREAD) {
                throw e;
            }
        }
    }
}
