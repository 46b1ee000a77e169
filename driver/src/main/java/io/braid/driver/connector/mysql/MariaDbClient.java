package io.braid.driver.connector.mysql;

import io.braid.driver.buffer.Page;
import io.braid.driver.buffer.PageBuilder;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.Decoder;
import io.braid.driver.spi.DriverQuirks;
import io.braid.driver.spi.FetchLimits;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.RowFormat;
import io.braid.driver.spi.RowStream;
import io.braid.driver.support.Call;
import io.braid.driver.support.Resources;
import io.braid.rewriter.query.Fetch;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.ColumnDecoder;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.result.CompleteResult;
import org.mariadb.jdbc.client.result.Result;
import org.mariadb.jdbc.client.util.ClosableLock;
import org.mariadb.jdbc.message.client.ResetPacket;

/** MariaDB's driver. It decodes from the server's packet, so a copied row is that packet as one cell. */
final class MariaDbClient extends MySqlProtocol {
    // It holds this many rows at once, whatever their width.
    private static final int DEFAULT_FETCH_SIZE = 4;
    private static final long YIELD_NANOS = 50_000;

    private final org.mariadb.jdbc.Connection connection;
    private final ClosableLock lock;
    private final Field columnsField = Result.class.getDeclaredField("metadataList");
    private final Field rowField = Result.class.getDeclaredField("rowBuf");
    private final Field resultField = org.mariadb.jdbc.Statement.class.getDeclaredField("currResult");

    private MariaDbClient(org.mariadb.jdbc.Connection connection) throws ReflectiveOperationException {
        this.connection = connection;
        columnsField.setAccessible(true);
        rowField.setAccessible(true);
        resultField.setAccessible(true);
        Field lockField = org.mariadb.jdbc.Connection.class.getDeclaredField("lock");
        lockField.setAccessible(true);
        this.lock = (ClosableLock) lockField.get(connection);
    }

    static Optional<CopyingVendor> of(Connection connection) throws SQLException, ReflectiveOperationException {
        org.mariadb.jdbc.Connection mariaDb = (org.mariadb.jdbc.Connection) connection;
        // Only a result of text rows can be made from outside the driver.
        boolean textRows = connection.getMetaData().getDriverMajorVersion() == 3
                && !mariaDb.getContext().getConf().useServerPrepStmts();
        return textRows ? Optional.of(new MariaDbClient(mariaDb)) : Optional.empty();
    }

    @Override
    public Connection connection() {
        return connection;
    }

    @Override
    public DriverQuirks quirks() {
        return PlainMySql.MARIADB;
    }

    @Override
    public CancellationScope.Stops stops() {
        return PlainMySql.MARIADB_STOPS;
    }

    @Override
    void resetSession() throws SQLException {
        connection.getClient().execute(ResetPacket.INSTANCE, false);
        connection.getClient().reset();
    }

    @Override
    <T> T withDriversLock(Call<T> call) throws SQLException {
        lock.lock();
        try {
            return call.call();
        } finally {
            lock.unlock();
        }
    }

    @Override
    PreparedStatement prepareAtServer(String sql) throws SQLException {
        return connection.prepareInternal(
                sql, Statement.NO_GENERATED_KEYS, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY, true);
    }

    @Override
    int status() {
        return connection.getContext().getServerStatus();
    }

    @Override
    public long serverId() {
        return connection.getThreadId();
    }

    @Override
    public Fetch fetch(Statement statement) throws SQLException {
        int size = statement.getFetchSize();
        return size > 0 ? new Fetch(size, Fetch.Cursor.STREAM) : Fetch.ANY;
    }

    @Override
    public boolean preparesLocally() {
        return true;
    }

    @Override
    public RowStream stream(RemoteQuery query, FetchLimits limits) throws SQLException {
        Statement statement = query.open(connection);
        try {
            statement.setFetchSize(Math.min(limits.mostRows(), limits.rows() > 0 ? limits.rows() : DEFAULT_FETCH_SIZE));
            return new Streaming(statement, query.executeQuery(statement), true);
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, statement);
            throw e;
        }
    }

    @Override
    HoldingStream stream(Statement statement, Call<ResultSet> run) throws SQLException {
        int fetchSize = statement.getFetchSize();
        statement.setFetchSize(DEFAULT_FETCH_SIZE);
        try {
            return new Streaming(statement, run.call(), false);
        } finally {
            if (!statement.isClosed()) {
                statement.setFetchSize(fetchSize);
            }
        }
    }

    /** In a packet, a value's first byte is its length, or says that it is NULL or that its length is in the next 2, 3 or 8 bytes. */
    @Override
    void forEachCell(byte[] page, int rowStart, int columns, CellVisitor visitor) {
        for (int column = 0, offset = rowStart + Page.LENGTH_BYTES; column < columns; column++) {
            int first = Byte.toUnsignedInt(page[offset++]);
            int lengthBytes;
            if (first <= PacketFormat.NULL) {
                lengthBytes = 0;
            } else {
                lengthBytes = first == PacketFormat.EIGHT_BYTE_LENGTH ? Long.BYTES : first - PacketFormat.NULL + 1;
            }
            int length;
            if (first < PacketFormat.NULL) {
                length = first;
            } else {
                length = first == PacketFormat.NULL ? -1 : 0;
            }
            for (int i = 0; i < Math.min(lengthBytes, Integer.BYTES); i++) {
                length |= Byte.toUnsignedInt(page[offset + i]) << (i * Byte.SIZE);
            }
            visitor.visit(column, page, offset + lengthBytes, length);
            offset += lengthBytes + Math.max(0, length);
        }
    }

    /** The driver's lock is unfair, so a reader that takes it for fetch after fetch would starve the program's setQueryTimeout and close. */
    private void yieldLock() {
        while (lock.hasQueuedThreads() && !lock.isLocked()) {
            LockSupport.parkNanos(YIELD_NANOS);
        }
    }

    private final class Streaming implements HoldingStream {
        private final Statement statement;
        private final boolean ownsStatement;
        private final ResultSet rows;
        private final ReadableByteBuf packet;
        private final ColumnDecoder[] columns;
        private final Deque<byte[]> held = new ArrayDeque<>();

        Streaming(Statement statement, ResultSet rows, boolean ownsStatement) {
            this.statement = statement;
            this.ownsStatement = ownsStatement;
            this.rows = rows;
            try {
                this.packet = (ReadableByteBuf) rowField.get(rows);
                this.columns = (ColumnDecoder[]) columnsField.get(rows);
            } catch (IllegalAccessException e) {
                throw new AssertionError("The fields were made accessible", e);
            }
        }

        @Override
        public int holdNext() throws SQLException {
            return rows.next() && held.add(packet.buf()) ? packet.buf().length : -1;
        }

        @Override
        public ResultSet toWhole() {
            Result whole = new CompleteResult(
                    columns, held.toArray(byte[][]::new), connection.getContext(), ResultSet.TYPE_FORWARD_ONLY);
            whole.setStatement(statement);
            try {
                resultField.set(statement, whole);
            } catch (IllegalAccessException e) {
                throw new AssertionError("The field was made accessible", e);
            }
            return whole;
        }

        @Override
        public RowFormat format() {
            return new PacketFormat(columns);
        }

        @Override
        public boolean copyNext(PageBuilder page) throws SQLException {
            yieldLock();
            if (held.isEmpty() && !rows.next()) {
                return false;
            }
            page.addCell(held.isEmpty() ? packet.buf() : held.poll());
            page.endRow();
            return true;
        }

        @Override
        public @Nullable SQLWarning warnings() throws SQLException {
            return statement.getWarnings();
        }

        @Override
        public void close() throws SQLException {
            // The result first: it skips what is left, where the statement would load it.
            try (Statement own = ownsStatement ? statement : null) {
                rows.close();
            }
        }
    }

    /** A row is one cell, which holds its whole packet. */
    private static final class PacketFormat implements RowFormat {
        private static final int NULL = 0xFB;
        private static final int EIGHT_BYTE_LENGTH = 0xFE;

        private final ColumnDecoder[] columns;

        PacketFormat(ColumnDecoder[] columns) {
            this.columns = columns;
        }

        @Override
        public Decoder decoder(Connection user) {
            return new PacketDecoder(new CompleteResult(
                    columns,
                    new byte[0][],
                    ((org.mariadb.jdbc.Connection) user).getContext(),
                    ResultSet.TYPE_FORWARD_ONLY));
        }

        @Override
        public void addRow(PageBuilder page, List<byte @Nullable []> cells) {
            ByteBuffer packet = ByteBuffer.allocate(cells.stream()
                            .mapToInt(cell -> 1 + Long.BYTES + (cell == null ? 0 : cell.length))
                            .sum())
                    .order(ByteOrder.LITTLE_ENDIAN);
            for (byte[] cell : cells) {
                if (cell == null) {
                    packet.put((byte) NULL);
                } else {
                    (cell.length < NULL
                                    ? packet.put((byte) cell.length)
                                    : packet.put((byte) EIGHT_BYTE_LENGTH).putLong(cell.length))
                            .put(cell);
                }
            }
            page.addCell(packet.array(), 0, packet.position());
            page.endRow();
        }
    }

    private record PacketDecoder(CompleteResult row) implements Decoder {
        @Override
        public void show(byte[] data, int offset) {
            int start = offset + Page.LENGTH_BYTES;
            row.setRow(Arrays.copyOfRange(data, start, start + Page.cellLength(data, offset)));
        }
    }
}
