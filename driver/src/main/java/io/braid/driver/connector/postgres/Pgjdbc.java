package io.braid.driver.connector.postgres;

import static java.util.Objects.requireNonNull;

import io.braid.driver.buffer.PageBuilder;
import io.braid.driver.config.ConnectionFactory;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CappedQuery;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.Decoder;
import io.braid.driver.spi.DriverQuirks;
import io.braid.driver.spi.FetchLimits;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.RowFormat;
import io.braid.driver.spi.RowStream;
import io.braid.driver.support.Threads;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.spi.Overflow;
import io.braid.rewriter.sql.Sql;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.Field;
import org.postgresql.core.Oid;
import org.postgresql.core.TypeInfo;
import org.postgresql.jdbc.AutoSave;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.jdbc.PgResultSetMetaData;
import org.postgresql.jdbc.PreferQueryMode;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;

/** PostgreSQL's driver. */
final class Pgjdbc implements CopyingVendor {
    private static final int OLDEST_MINOR = 3;

    private static final CancellationScope.Stops STOPS = new CancellationScope.Stops(Pgjdbc::stopped, Pgjdbc::stopped);

    private final PgConnection connection;
    private final java.lang.reflect.Field fields;
    // The length is a short in recent versions and an int in earlier ones, so a direct call would link with only some.
    private final Method fieldLength = Field.class.getMethod("getLength");
    private final Constructor<Field> newField = Field.class.getConstructor(
            String.class, int.class, fieldLength.getReturnType(), int.class, int.class, int.class);
    private final PgjdbcCaps caps;
    private final PgjdbcStream stream;

    private boolean cursorsOnly;

    private Pgjdbc(PgConnection connection) throws ReflectiveOperationException {
        this.connection = connection;
        this.fields = PgResultSetMetaData.class.getDeclaredField("fields");
        fields.setAccessible(true);
        this.stream = new PgjdbcStream(connection);
        this.caps = new PgjdbcCaps(this, stream.valve());
    }

    static Optional<CopyingVendor> of(Connection connection) throws SQLException, ReflectiveOperationException {
        PgConnection pg = (PgConnection) connection;
        DatabaseMetaData driver = pg.getMetaData();
        boolean known = driver.getDriverMajorVersion() == 42 && driver.getDriverMinorVersion() >= OLDEST_MINOR;
        // Simple queries cannot be described, and forced binary transfer changes what getString gives.
        boolean textRows = pg.getPreferQueryMode() == PreferQueryMode.EXTENDED && !pg.getForceBinary();
        return known && textRows ? Optional.of(new Pgjdbc(pg)) : Optional.empty();
    }

    @Override
    public Connection connection() {
        return connection;
    }

    @Override
    public DriverQuirks quirks() {
        return DriverQuirks.USUAL;
    }

    @Override
    public CancellationScope.Stops stops() {
        return STOPS;
    }

    private static SQLException stopped(String message) {
        return new PSQLException(message, PSQLState.QUERY_CANCELED);
    }

    @Override
    public Transaction transaction() {
        return switch (connection.getTransactionState()) {
            case IDLE -> Transaction.NONE;
            case OPEN -> Transaction.OPEN;
            case FAILED -> Transaction.FAILED;
        };
    }

    @Override
    public boolean backslashEscapes() {
        return !connection.getStandardConformingStrings();
    }

    @Override
    public long serverId() {
        return connection.getBackendPID();
    }

    @Override
    public boolean wrapsStatementsInSavepoints() {
        return connection.getAutosave() != AutoSave.NEVER;
    }

    @Override
    public Fetch fetch(Statement statement) throws SQLException {
        int size = statement.getFetchSize();
        boolean asked = !connection.getAutoCommit()
                && statement.getResultSetHoldability() != ResultSet.HOLD_CURSORS_OVER_COMMIT;
        return size > 0 ? new Fetch(size, asked ? Fetch.Cursor.AT_SERVER : Fetch.Cursor.NONE) : Fetch.ANY;
    }

    @Override
    public boolean preparesLocally() {
        return true;
    }

    @Override
    public boolean decodesSample() throws SQLException {
        PageBuilder page = new PageBuilder();
        page.addCell(new byte[] {'7'});
        page.endRow();
        RowFormat format = new PgjdbcFormat(new Field[] {new Field("seven", Oid.INT4)});
        Decoder decoder = format.decoder(connection);
        decoder.show(page.build().data(), 0);
        return "7".equals(decoder.row().getString(1));
    }

    /** A cursor takes a sixth less of the server's time than {@code COPY}, which must escape every value. */
    @Override
    public void streamByCursor() {
        cursorsOnly = true;
    }

    @Override
    public void becomeReader() {
        connection.setAutosave(AutoSave.NEVER);
    }

    /** Through a cursor, as only a planned query has the precisions that a result would: planning folds expressions. */
    @Override
    public RowFormat describe(RemoteQuery query) throws SQLException {
        RemoteQuery described = query.within(
                "DECLARE braid_shape NO SCROLL CURSOR FOR %s; FETCH 0 FROM braid_shape; CLOSE braid_shape");
        try (Statement statement = described.open(connection)) {
            neverPrepareAtServer(statement);
            described.execute(statement);
            statement.getMoreResults();
            return format(statement.getResultSet().getMetaData());
        }
    }

    /** pgjdbc has no public way to a result's fields. */
    RowFormat format(ResultSetMetaData columns) {
        try {
            Field[] copies = ((Field[]) fields.get(columns)).clone();
            for (int i = 0; i < copies.length; i++) {
                copies[i] = copy(copies[i]);
            }
            return new PgjdbcFormat(copies);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The members of pgjdbc that were found at login cannot be used", e);
        }
    }

    /** A statement that is run again turns its fields to binary in place. */
    private Field copy(Field field) throws ReflectiveOperationException {
        Field copy = newField.newInstance(
                field.getColumnLabel(),
                field.getOID(),
                fieldLength.invoke(field),
                field.getMod(),
                field.getTableOid(),
                field.getPositionInTable());
        copy.setFormat(field.getFormat());
        copy.setMetadata(field.getMetadata());
        return copy;
    }

    /** A named statement at the server would give binary rows, be planned without its values, and upset poolers. */
    static void neverPrepareAtServer(Statement statement) throws SQLException {
        statement.unwrap(BaseStatement.class).setPrepareThreshold(0);
    }

    @Override
    public void warm(RowFormat format) throws SQLException {
        stream.withoutResultLimit(() -> {
            lookUpTypes(format);
            return true;
        });
    }

    private void lookUpTypes(RowFormat format) throws SQLException {
        TypeInfo types = connection.getTypeInfo();
        ResultSetMetaData columns = format.decoder(connection).row().getMetaData();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            columns.getColumnTypeName(column);
            int type = ((PgjdbcFormat) format).oid(column);
            if (columns.getColumnType(column) == Types.ARRAY) {
                types.getArrayDelimiter(type);
                types.getSQLType(requireNonNull(types.getPGType(types.getPGArrayElement(type))));
            }
        }
    }

    @Override
    public RowStream stream(RemoteQuery query, FetchLimits limits) throws SQLException {
        boolean copies = !cursorsOnly
                && limits.rows() == 0
                && query.sql().parameters().isEmpty()
                && (query.bindings().isPrepared() || query.sql().text().indexOf('?') < 0);
        return copies ? new PgjdbcCopy(connection, query) : new PgjdbcCursor(connection, stream, apart(query), limits);
    }

    /** pgjdbc caches statements by their text, and one that the program has run five times gives binary rows. */
    private static RemoteQuery apart(RemoteQuery query) {
        return query.within("%s /* braid */");
    }

    @Override
    public Overflow overflow() {
        return Overflow.SPOOLS;
    }

    @Override
    public CappedQuery.Outcome run(CappedQuery query) throws SQLException {
        return caps.run(query);
    }

    @Override
    public void recover() throws SQLException {
        caps.recover();
    }

    @Override
    public void interrupt(Map<CopyingVendor, Sql> running, ConnectionFactory factory) throws SQLException {
        // Statement.cancel does nothing once the first rows have come.
        Threads.runAll(
                "braid-cancel", List.copyOf(running.keySet()), vendor -> ((Pgjdbc) vendor).connection.cancelQuery());
    }
}
