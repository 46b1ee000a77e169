package io.braid.driver.connector.mysql;

import static java.util.Objects.requireNonNull;

import io.braid.driver.buffer.PageBuilder;
import io.braid.driver.config.ConnectionFactory;
import io.braid.driver.spi.CappedQuery;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.Decoder;
import io.braid.driver.spi.FetchLimits;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.RowFormat;
import io.braid.driver.spi.RowStream;
import io.braid.driver.spi.Volume;
import io.braid.driver.support.Call;
import io.braid.driver.support.Resources;
import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.spi.Overflow;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/** What the two drivers for MySQL have in common. */
abstract class MySqlProtocol implements CopyingVendor {
    private static final int IN_TRANSACTION = 1;
    private static final int NO_BACKSLASH_ESCAPES = 512;

    private boolean hasSentSample;

    /** Is shown a value as the server sent it. The length of NULL is -1. */
    interface CellVisitor {
        void visit(int column, byte[] data, int offset, int length);
    }

    /** Goes through the values of a row that this driver's stream has copied. */
    abstract void forEachCell(byte[] page, int rowStart, int columns, CellVisitor visitor);

    /** The flags of the server's last reply. */
    abstract int status();

    /** Keeps the program's other threads out, as the driver does while it reads a result whole. */
    abstract <T> T withDriversLock(Call<T> call) throws SQLException;

    /** Sends {@code COM_RESET_CONNECTION}. */
    abstract void resetSession() throws SQLException;

    /** A statement whose parameters travel apart from its text, whatever the driver's options are. */
    abstract PreparedStatement prepareAtServer(String sql) throws SQLException;

    /** Makes one run of a statement stream. Closing the stream leaves the statement open. */
    abstract HoldingStream stream(Statement statement, Call<ResultSet> run) throws SQLException;

    @Override
    public Overflow overflow() {
        return Overflow.CONTINUES;
    }

    @Override
    public CappedQuery.Outcome run(CappedQuery query) throws SQLException {
        Caps caps = query.caps();
        if (caps.rows() == 0) {
            return new CappedQuery.Whole(query.asTyped().call());
        }
        LongConsumer heldBytes = caps.trial() == null ? bytes -> {} : query.progress()::noteBytes;
        CappedQuery.Outcome outcome =
                withDriversLock(() -> hold(stream(query.own(), query.asTyped()), caps, heldBytes));
        if (outcome instanceof CappedQuery.Whole whole && query.own().getFetchSize() > 0) {
            // It was read as a stream, with a fetch size of Braid's.
            whole.result().setFetchSize(query.own().getFetchSize());
        }
        return outcome;
    }

    private static CappedQuery.Outcome hold(HoldingStream stream, Caps caps, LongConsumer heldBytes)
            throws SQLException {
        try {
            long bytes = 0;
            for (int rows = 0; rows < caps.rows() && bytes < caps.bytes(); rows++) {
                int size = stream.holdNext();
                if (size < 0) {
                    return new CappedQuery.Whole(stream.toWhole(), null, new Volume(rows, bytes));
                }
                bytes += size;
                heldBytes.accept(bytes);
            }
            return new CappedQuery.Unfinished(stream);
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, stream);
            throw e;
        }
    }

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
        withDriversLock(this::preparesLocally);
        stops();
        hasSentSample = true;
        PageBuilder page = new PageBuilder();
        RowFormat format;
        try (RowStream stream =
                stream(RemoteQuery.of("SELECT 7, 'seven', NOW() LIMIT 1", List.of()), FetchLimits.NONE)) {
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
                && "seven".equals(decoder.row().getObject(2))
                && holdsSample();
    }

    @Override
    public boolean hasSentSample() {
        return hasSentSample;
    }

    private boolean holdsSample() throws SQLException {
        try (Statement statement = connection().createStatement()) {
            return hold(
                                    stream(statement, () -> statement.executeQuery("SELECT 7 LIMIT 1")),
                                    new Caps(2, Long.MAX_VALUE, 0),
                                    bytes -> {})
                            instanceof CappedQuery.Whole whole
                    && Probe.text(statement.getResultSet()).equals(List.of(List.of("7")))
                    && whole.result().isAfterLast();
        }
    }

    @Override
    public void interrupt(Map<CopyingVendor, Sql> running, ConnectionFactory factory) throws SQLException {
        QueryKiller.kill(running, factory);
    }

    /** A kill that has come just too late for its query would stop the next one. */
    @Override
    public void recover() throws SQLException {
        try {
            Probe.execute(connection(), "DO 0");
        } catch (SQLException e) {
            if (!SqlState.QUERY_INTERRUPTED.isOf(e)) {
                throw e;
            }
        }
    }
}
