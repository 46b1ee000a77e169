package io.braid.driver.connector.postgres;

import io.braid.driver.buffer.PageBuilder;
import io.braid.driver.spi.FetchLimits;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.RowStream;
import io.braid.driver.support.Call;
import io.braid.driver.support.Resources;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/** Reads a query through a cursor, in an open transaction. With no fetch size given, each fetch is sized from the last. */
final class PgjdbcCursor implements RowStream {
    private static final int FIRST_ROWS = 8;
    private static final int GROWTH = 8;

    // What pgjdbc spends on each cell besides its bytes.
    private static final int CELL_OVERHEAD = 24;

    private final Statement statement;
    private final ResultSet rows;
    private final PgjdbcStream stream;
    private final Call<Boolean> next;
    private final boolean[] isBytea;
    private final boolean adaptive;
    private final FetchLimits limits;
    private int fetchRows;
    private int rowsOfFetch;
    private long widestRow = 1;

    PgjdbcCursor(Connection connection, PgjdbcStream stream, RemoteQuery query, FetchLimits limits)
            throws SQLException {
        this.adaptive = limits.rows() == 0;
        this.limits = limits;
        this.stream = stream;
        this.fetchRows = Math.min(limits.mostRows(), adaptive ? FIRST_ROWS : limits.rows());
        this.statement = query.open(connection);
        try {
            // A statement that the server has prepared switches to binary rows.
            statement.unwrap(PGStatement.class).setPrepareThreshold(0);
            statement.setFetchSize(fetchRows);
            statement.unwrap(PGStatement.class).setAdaptiveFetch(false);
            this.rows = stream.withoutResultLimit(() -> query.executeQuery(statement));
            this.next = rows::next;
            this.isBytea = new boolean[rows.getMetaData().getColumnCount()];
            for (int i = 0; i < isBytea.length; i++) {
                isBytea[i] = rows.unwrap(PgResultSet.class).getColumnOID(i + 1) == Oid.BYTEA;
            }
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, statement);
            throw e;
        }
    }

    @Override
    public boolean copyNext(PageBuilder page) throws SQLException {
        if (!stream.withoutResultLimit(next)) {
            return false;
        }
        long width = 0;
        for (int i = 0; i < isBytea.length; i++) {
            byte[] cell = isBytea[i] ? asciiText(i + 1) : rows.getBytes(i + 1);
            page.addCell(cell);
            width += CELL_OVERHEAD + (cell == null ? 0 : cell.length);
        }
        page.endRow();
        widestRow = Math.max(widestRow, width);
        if (adaptive && ++rowsOfFetch == fetchRows) {
            fetchRows = (int) Math.max(
                    1,
                    Math.min(Math.min(limits.mostRows(), (long) fetchRows * GROWTH), limits.mostBytes() / widestRow));
            rows.setFetchSize(fetchRows);
            rowsOfFetch = 0;
            widestRow = Math.max(1, widestRow / 2);
        }
        return true;
    }

    /** Those of the first fetch are the statement's, and later ones the result's. */
    @Override
    public @Nullable SQLWarning warnings() throws SQLException {
        SQLWarning first = statement.getWarnings();
        if (first == null) {
            return rows.getWarnings();
        }
        first.setNextWarning(rows.getWarnings());
        return first;
    }

    @Override
    public void close() throws SQLException {
        statement.close();
    }

    /** {@code getBytes} gives the server's text for every type but this one, which it decodes. */
    private byte @Nullable [] asciiText(int column) throws SQLException {
        String text = rows.getString(column);
        return text == null ? null : text.getBytes(StandardCharsets.US_ASCII);
    }
}
