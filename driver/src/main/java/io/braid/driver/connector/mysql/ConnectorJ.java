package io.braid.driver.connector.mysql;

import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.conf.RuntimeProperty;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.ConnectionImpl;
import com.mysql.cj.jdbc.ServerPreparedStatement;
import com.mysql.cj.jdbc.exceptions.MySQLStatementCancelledException;
import com.mysql.cj.jdbc.exceptions.MySQLTimeoutException;
import com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping;
import com.mysql.cj.jdbc.result.ResultSetImpl;
import com.mysql.cj.protocol.ColumnDefinition;
import com.mysql.cj.protocol.ResultsetRows;
import com.mysql.cj.protocol.ServerSession;
import com.mysql.cj.protocol.ValueDecoder;
import com.mysql.cj.protocol.a.MysqlBinaryValueDecoder;
import com.mysql.cj.protocol.a.MysqlTextValueDecoder;
import com.mysql.cj.protocol.a.result.ByteArrayRow;
import com.mysql.cj.protocol.a.result.NativeResultset;
import com.mysql.cj.protocol.a.result.ResultsetRowsStatic;
import com.mysql.cj.result.Field;
import com.mysql.cj.result.Row;
import io.braid.driver.buffer.Page;
import io.braid.driver.buffer.PageBuilder;
import io.braid.driver.connector.CellDecoder;
import io.braid.driver.connector.TextRow;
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
import io.braid.rewriter.sql.SqlState;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MySQL's Connector/J. */
final class ConnectorJ extends MySqlProtocol {
    private static final CancellationScope.Stops STOPS =
            new CancellationScope.Stops(MySQLTimeoutException::new, MySQLStatementCancelledException::new);

    private static final boolean HAS_LOCK = Stream.of(ConnectionImpl.class.getMethods())
            .anyMatch(method -> method.getName().equals("getConnectionLock"));

    private final ConnectionImpl connection;

    private final java.lang.reflect.Field rowsField = NativeResultset.class.getDeclaredField("rowData");

    private ConnectorJ(ConnectionImpl connection) throws NoSuchFieldException {
        this.connection = connection;
        rowsField.setAccessible(true);
    }

    static Optional<CopyingVendor> of(Connection connection) throws NoSuchFieldException {
        return Optional.of(new ConnectorJ((ConnectionImpl) connection));
    }

    @Override
    public Connection connection() {
        return connection;
    }

    @Override
    public DriverQuirks quirks() {
        return PlainMySql.CONNECTOR_J;
    }

    @Override
    public CancellationScope.Stops stops() {
        return STOPS;
    }

    @Override
    void resetSession() throws SQLException {
        try {
            connection.getSession().resetSessionState();
        } catch (CJException | NoSuchMethodError e) {
            throw Resources.asSqlException(e);
        }
    }

    @Override
    PreparedStatement prepareAtServer(String sql) throws SQLException {
        return connection.serverPrepareStatement(sql);
    }

    @Override
    int status() {
        return connection.getSession().getServerSession().getStatusFlags();
    }

    @Override
    public long serverId() {
        return connection.getSession().getThreadId();
    }

    @Override
    public Fetch fetch(Statement statement) throws SQLException {
        int size = statement.getFetchSize();
        if (size > 0 && isSet(PropertyKey.useCursorFetch)) {
            return new Fetch(size, Fetch.Cursor.AT_SERVER);
        }
        return size == Integer.MIN_VALUE ? new Fetch(Integer.MAX_VALUE, Fetch.Cursor.STREAM) : Fetch.ANY;
    }

    @Override
    public boolean preparesLocally() {
        return !isSet(PropertyKey.useServerPrepStmts);
    }

    private @Nullable ResultsetRows activeStream() {
        return connection.getSession().getProtocol().getStreamingData();
    }

    /** A query that is stopped may have sent its columns first. The driver then throws, and leaves the rest of the result in its own way. */
    private void endAbandonedStream(@Nullable ResultsetRows earlier) {
        ResultsetRows abandoned = earlier == null && !connection.isClosed() ? activeStream() : null;
        while (abandoned != null && abandoned.next() != null) {
            // The error of the stop ends it.
        }
    }

    /** Before version 9 the lock was the connection's monitor. */
    @Override
    <T> T withDriversLock(Call<T> call) throws SQLException {
        if (HAS_LOCK) {
            Lock lock = connection.getConnectionLock();
            lock.lock();
            try {
                return call.call();
            } finally {
                lock.unlock();
            }
        }
        synchronized (connection) {
            return call.call();
        }
    }

    private boolean isSet(PropertyKey option) {
        return connection.getPropertySet().getBooleanProperty(option).getValue();
    }

    @Override
    public RowStream stream(RemoteQuery query, FetchLimits limits) throws SQLException {
        Statement statement = query.open(connection);
        return new Streaming(statement, () -> query.executeQuery(statement), true);
    }

    @Override
    HoldingStream stream(Statement statement, Call<ResultSet> run) throws SQLException {
        return new Streaming(statement, run, false);
    }

    @Override
    void forEachCell(byte[] page, int rowStart, int columns, CellVisitor visitor) {
        for (int column = 0, offset = rowStart; column < columns; column++) {
            int length = Page.cellLength(page, offset);
            visitor.visit(column, page, offset + Page.LENGTH_BYTES, length);
            offset += Page.LENGTH_BYTES + Math.max(0, length);
        }
    }

    private static ValueDecoder values(boolean binary) {
        return binary ? new MysqlBinaryValueDecoder() : new MysqlTextValueDecoder();
    }

    private static Decoder decoder(ConnectionImpl user, ColumnDefinition columns, boolean binary) throws SQLException {
        byte[][] cells = new byte[columns.getFields().length][];
        Row only = new ByteArrayRow(cells, user.getExceptionInterceptor(), values(binary));
        ResultSet row = new ResultSetImpl(new ResultsetRowsStatic(List.of(only), columns), user, null);
        row.next();
        Decoder vendor = new CellDecoder(row, cells);
        if (binary) {
            return vendor;
        }
        ServerSession session = user.getSession().getServerSession();
        // The driver reads times in one of these two zones, according to its options.
        boolean oneZone = session.getDefaultTimeZone().hasSameRules(session.getSessionTimeZone());
        boolean padsText = user.getPropertySet()
                .getBooleanProperty(PropertyKey.padCharsWithSpace)
                .getValue();
        return new TextRow(
                vendor,
                Stream.of(columns.getFields())
                        .map(field -> kind(field, padsText, oneZone))
                        .toList(),
                false,
                session.getDefaultTimeZone());
    }

    private static TextRow.Kind kind(Field field, boolean padsText, boolean oneZone) {
        return switch (field.getMysqlType()) {
            case SMALLINT, SMALLINT_UNSIGNED, MEDIUMINT, MEDIUMINT_UNSIGNED, INT, INT_UNSIGNED, BIGINT ->
                TextRow.Kind.INTEGER;
            case DECIMAL -> TextRow.Kind.DECIMAL;
            case CHAR, VARCHAR, TEXT, MEDIUMTEXT, LONGTEXT ->
                !padsText && "UTF-8".equals(field.getEncoding()) ? TextRow.Kind.TEXT : TextRow.Kind.OTHER;
            // It prints these with String.format, which takes longer than all the rest of a row.
            case DATETIME, TIMESTAMP -> oneZone ? TextRow.Kind.PRINTED_TIMESTAMP : TextRow.Kind.PRINTED_DATE;
            case DATE -> TextRow.Kind.PRINTED_DATE;
            default -> TextRow.Kind.OTHER;
        };
    }

    private final class Streaming implements HoldingStream {
        private final RuntimeProperty<Integer> netTimeout =
                connection.getPropertySet().getIntegerProperty(PropertyKey.netTimeoutForStreamingResults);
        private final int usersNetTimeout = netTimeout.getValue();
        private final Statement statement;
        private final boolean ownsStatement;
        private final ResultSetImpl result;
        private final ResultsetRows rows;
        private final ColumnDefinition columns;
        private final Deque<byte[][]> held = new ArrayDeque<>();

        Streaming(Statement statement, Call<ResultSet> run, boolean ownsStatement) throws SQLException {
            this.statement = statement;
            this.ownsStatement = ownsStatement;
            int fetchSize = statement.getFetchSize();
            ResultsetRows earlier = connection.isClosed() ? null : activeStream();
            try {
                // Or the driver would overwrite the session's net_write_timeout, in two more round trips.
                netTimeout.setValue(0);
                statement.setFetchSize(Integer.MIN_VALUE);
                result = run.call().unwrap(ResultSetImpl.class);
                // Below the result set, which holds the lock that decoders need while it waits for the server.
                rows = result.getRows();
                columns = result.getColumnDefinition();
                result.setFetchSize(0);
            } catch (SQLException | RuntimeException e) {
                netTimeout.setValue(usersNetTimeout);
                Resources.closeAfter(e, () -> endAbandonedStream(earlier));
                if (ownsStatement) {
                    Resources.closeAfter(e, statement);
                }
                throw e;
            } finally {
                if (!statement.isClosed()) {
                    statement.setFetchSize(fetchSize);
                }
            }
        }

        @Override
        public int holdNext() throws SQLException {
            Row row = next();
            if (row == null) {
                return -1;
            }
            // The driver uses the row's packet again.
            byte[][] cells = new byte[columns.getFields().length][];
            int size = 0;
            for (int i = 0; i < cells.length; i++) {
                cells[i] = row.getBytes(i);
                size += cells[i] == null ? 0 : cells[i].length;
            }
            held.add(cells);
            return size;
        }

        @Override
        public ResultSet toWhole() throws SQLException {
            ValueDecoder values = values(statement instanceof ServerPreparedStatement);
            List<Row> all = new ArrayList<>(held.size());
            held.forEach(cells -> all.add(new ByteArrayRow(cells, connection.getExceptionInterceptor(), values)));
            ResultsetRows whole = new ResultsetRowsStatic(all, columns);
            whole.setOwner(result);
            try {
                rowsField.set(result, whole);
                netTimeout.setValue(usersNetTimeout);
                if (connection.getSession().getProtocol().getWarningCount() > 0) {
                    // The driver turns some warnings of a result that it reads whole into errors.
                    connection.getSession().getProtocol().scanForAndThrowDataTruncation();
                }
            } catch (IllegalAccessException e) {
                throw new AssertionError("The field was made accessible", e);
            } catch (CJException e) {
                throw SQLExceptionsMapping.translateException(e, connection.getExceptionInterceptor());
            }
            return result;
        }

        @Override
        public RowFormat format() throws SQLException {
            boolean binary = statement instanceof ServerPreparedStatement;
            return user -> decoder((ConnectionImpl) user, columns, binary);
        }

        @Override
        public boolean copyNext(PageBuilder page) throws SQLException {
            byte[][] cells = held.poll();
            Row row = cells == null ? next() : new ByteArrayRow(cells, null);
            if (row == null) {
                return false;
            }
            for (int i = 0, count = columns.getFields().length; i < count; i++) {
                page.addCell(row.getBytes(i));
            }
            page.endRow();
            return true;
        }

        private @Nullable Row next() throws SQLException {
            try {
                return rows.next();
            } catch (CJException e) {
                SQLException failure = SQLExceptionsMapping.translateException(e, connection.getExceptionInterceptor());
                // Only when it streams does the driver call a lost link a general error, which no pool would notice.
                boolean lostLink = Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                        .anyMatch(IOException.class::isInstance);
                throw lostLink
                        ? new SQLRecoverableException(failure.getMessage(), SqlState.LINK_FAILURE.code(), failure)
                        : failure;
            }
        }

        /** The driver would ask the server even if it has counted none. */
        @Override
        public @Nullable SQLWarning warnings() throws SQLException {
            return connection.getSession().getProtocol().getWarningCount() == 0 ? null : statement.getWarnings();
        }

        @Override
        public void close() throws SQLException {
            try {
                Resources.closeAll(List.of(ownsStatement ? statement : result));
            } finally {
                netTimeout.setValue(usersNetTimeout);
            }
        }
    }
}
