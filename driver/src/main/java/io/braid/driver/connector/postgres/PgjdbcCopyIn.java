package io.braid.driver.connector.postgres;

import io.braid.driver.spi.Stage;
import io.braid.rewriter.sql.Sql;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Rows into a temporary table, through {@code COPY}. */
final class PgjdbcCopyIn implements Stage.Load {
    private static final int BUFFER_CHARACTERS = 64 << 10;

    private final CopyIn copy;
    private final Finisher finisher;
    private final StringBuilder buffer = new StringBuilder();

    /** Readies the table, and gives its subquery. */
    interface Finisher {
        Sql finish(Sql guard) throws SQLException;
    }

    PgjdbcCopyIn(Connection connection, String table, Finisher finisher) throws SQLException {
        this.copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY " + table + " FROM STDIN (ENCODING 'UTF8')");
        this.finisher = finisher;
    }

    @Override
    public void add(@Nullable String[] row) throws SQLException {
        for (int i = 0; i < row.length; i++) {
            String value = row[i];
            buffer.append(value == null ? "\\N" : escaped(value)).append(i == row.length - 1 ? '\n' : '\t');
        }
        if (buffer.length() >= BUFFER_CHARACTERS) {
            flush();
        }
    }

    @Override
    public long heldCharacters() {
        return 0;
    }

    @Override
    public Sql finish(Sql guard) throws SQLException {
        flush();
        copy.endCopy();
        return finisher.finish(guard);
    }

    /** Cancelling would leave the server's last reply unread. */
    @Override
    public void close() throws SQLException {
        if (copy.isActive()) {
            copy.endCopy();
        }
    }

    private void flush() throws SQLException {
        byte[] bytes = buffer.toString().getBytes(StandardCharsets.UTF_8);
        copy.writeToCopy(bytes, 0, bytes.length);
        buffer.setLength(0);
    }

    private static String escaped(String value) {
        for (int i = 0; i < value.length(); i++) {
            if (value.charAt(i) < ' ' || value.charAt(i) == '\\') {
                return value.replace("\\", "\\\\")
                        .replace("\t", "\\t")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r");
            }
        }
        return value;
    }
}
