package io.braid.driver.connector.mysql;

import static java.util.Objects.requireNonNull;

import io.braid.driver.buffer.PageBuilder;
import io.braid.driver.config.ConnectionFactory;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.Decoder;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.RowFormat;
import io.braid.driver.spi.RowStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** What the two drivers for MySQL have in common. */
abstract class MySqlProtocol implements CopyingVendor {
    private static final int IN_TRANSACTION = 1;
    private static final int NO_BACKSLASH_ESCAPES = 512;
    private static final int UNKNOWN_THREAD = 1094;

    /** The flags of the server's last reply. */
    abstract int status();

    @Override
    public Transaction transaction() {
        return (status() & IN_TRANSACTION) == 0 ? Transaction.NONE : Transaction.OPEN;
    }

    @Override
    public boolean backslashEscapes() {
        return (status() & NO_BACKSLASH_ESCAPES) == 0;
    }

    @Override
    public boolean decodesSample() throws SQLException {
        // These have no value to check, and need only link.
        transaction();
        serverId();
        preparesLocally();
        PageBuilder page = new PageBuilder();
        RowFormat format;
        try (RowStream stream = stream(RemoteQuery.of("SELECT 7, 'seven', NOW() LIMIT 1", List.of()), 0, 1)) {
            format = requireNonNull(stream.format());
            while (stream.copyNext(page)) {
                // There is one row.
            }
            stream.warnings();
        }
        if (page.rows() != 1) {
            return false;
        }
        Decoder decoder = format.decoder(connection());
        decoder.show(page.build().data(), 0);
        return "7".equals(decoder.row().getString(1))
                && "seven".equals(decoder.row().getObject(2));
    }

    /** The protocol has no cancel message, so this takes one more connection for a moment, as the drivers' own does. */
    @Override
    public void interrupt(List<CopyingVendor> running, ConnectionFactory factory) throws SQLException {
        try (Connection killer = factory.connect();
                Statement statement = killer.createStatement()) {
            for (CopyingVendor vendor : running) {
                try {
                    statement.execute("KILL QUERY " + vendor.serverId());
                } catch (SQLException e) {
                    if (e.getErrorCode() != UNKNOWN_THREAD) {
                        throw e;
                    }
                }
            }
        }
    }
}
