package io.braid.driver.connector.postgres;

import io.braid.driver.buffer.PageBuilder;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.RowStream;
import io.braid.rewriter.sql.Sql;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;
import org.postgresql.jdbc.PgConnection;

/**
 * Reads a query through {@code COPY}, whose text is that of an ordinary result. Unlike a cursor it gives one row at a
 * time however wide, needs no round trip for each batch, and keeps the server's parallel plans. It takes no parameters.
 */
final class PgjdbcCopy implements RowStream {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private final PgConnection connection;
    private final CopyOut copy;

    PgjdbcCopy(PgConnection connection, RemoteQuery query) throws SQLException {
        this.connection = connection;
        // Notices that came earlier are the connection's, and this makes it take them.
        connection.getWarnings();
        this.copy = connection
                .getCopyAPI()
                .copyOut(query.comments()
                        .addTo(Sql.of(
                                "COPY (" + connection.nativeSQL(query.sql().text()) + ") TO STDOUT"))
                        .text());
    }

    @Override
    public boolean copyNext(PageBuilder page) throws SQLException {
        byte[] line = copy.readFromCopy();
        if (line == null) {
            return false;
        }
        int end = line.length - 1;
        for (int start = 0; start <= end; ) {
            int stop = nextSpecial(line, start, end);
            if (line[stop] == '\\') {
                stop = addEscaped(line, start, stop, end, page);
            } else {
                page.addCell(line, start, stop - start);
            }
            start = stop + 1;
        }
        page.endRow();
        return true;
    }

    @Override
    public @Nullable SQLWarning warnings() {
        return connection.getQueryExecutor().getWarnings();
    }

    @Override
    public void close() throws SQLException {
        while (copy.isActive()) {
            copy.readFromCopy();
        }
    }

    /** The first tab or backslash, or else the end; eight bytes at a time. */
    private static int nextSpecial(byte[] line, int start, int end) {
        int position = start;
        for (; position + Long.BYTES <= end; position += Long.BYTES) {
            long word = (long) WORD.get(line, position);
            long tabs = word ^ (ONES * '\t');
            long backslashes = word ^ (ONES * '\\');
            long found = (((tabs - ONES) & ~tabs) | ((backslashes - ONES) & ~backslashes)) & HIGH_BITS;
            if (found != 0) {
                return position + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (position < end && line[position] != '\t' && line[position] != '\\') {
            position++;
        }
        return position;
    }

    /** Adds a cell that is NULL or has escapes, which are undone in place, and returns its end. */
    private static int addEscaped(byte[] line, int start, int firstEscape, int end, PageBuilder page) {
        if (line[firstEscape + 1] == 'N') {
            page.addCell(null);
            return firstEscape + 2;
        }
        int read = firstEscape;
        int written = firstEscape;
        while (read < end && line[read] != '\t') {
            byte next = line[read++];
            line[written++] = next == '\\' ? unescape(line[read++]) : next;
        }
        page.addCell(line, start, written - start);
        return read;
    }

    private static byte unescape(byte letter) {
        return switch (letter) {
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'v' -> 0x0B;
            default -> letter;
        };
    }
}
