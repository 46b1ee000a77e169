package io.braid.driver.spi;

import io.braid.rewriter.spi.Cuts;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Link;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.SnapshotMode;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The answers that JDBC alone can give. */
public abstract class JdbcMetadata implements SourceMetadata {

    protected final Probe probe;
    private @Nullable Declined readersRefused;

    protected JdbcMetadata(Probe probe) {
        this.probe = probe;
    }

    public Probe probe() {
        return probe;
    }

    /** Throws the failure of a question if the statement must fail with it, and otherwise turns it into a reason. */
    public Declined declineOrThrow(SQLException e) throws SQLException {
        return probe.declineOrThrow(e);
    }

    /** How many readers are worth having when nobody has asked for a number. */
    public int usefulReaders() {
        return probe.delay().isNear() ? Math.max(2, Runtime.getRuntime().availableProcessors()) : Integer.MAX_VALUE;
    }

    /** How many more connections the server can spare, as far as is known. */
    public int spareConnections() throws SQLException, Declined {
        return Integer.MAX_VALUE;
    }

    /** Whether a stream on a connection with this one's settings may wait for its caller, without a timeout at the server counting that time. */
    public boolean mayPause() throws SQLException, Declined {
        return false;
    }

    /** Questions for a reader. */
    public interface ReaderInquiry<T> {
        T ask(JdbcMetadata reader) throws SQLException, Declined;
    }

    /** As {@link #onReader}, for the driver's own questions. */
    public <T> T askReader(ReaderInquiry<T> inquiry) throws SQLException, Declined {
        throw ReaderGroup.noFreeConnection();
    }

    @Override
    public final <T> T onReader(Inquiry<T> inquiry) throws SQLException, Declined {
        return askReader(inquiry::ask);
    }

    /** Notes that readers were planned but could not be had, for the next round of planning. False if that was known. */
    public boolean refuseReaders(Declined why) {
        boolean news = readersRefused == null;
        readersRefused = why;
        return news;
    }

    @Override
    public final void requireReaders(SnapshotMode mode, boolean hinted) throws SQLException, Declined {
        if (readersRefused != null) {
            throw readersRefused;
        }
        requireShareableSession(mode, hinted);
    }

    @Override
    public Link link() {
        return probe.delay().link();
    }

    @Override
    public Link measuredLink() throws SQLException, Declined {
        return probe.measuredLink();
    }

    @Override
    public boolean hasEstimates() {
        return true;
    }

    @Override
    public void requireStreaming() throws SQLException, Declined {}

    @Override
    public void requireResultPieces() throws Declined {
        throw new Declined("the driver cannot divide a result");
    }

    /** Divides a result, if the source {@linkplain #requireResultPieces can}: into about {@code count} pieces, or if that is 0, of about {@code bytes} each. */
    public List<ResultPiece> divide(ResultSet result, int count, long bytes) throws SQLException {
        throw new SQLFeatureNotSupportedException("The driver cannot divide a result.");
    }

    @Override
    public @Nullable Object parameter(int number) {
        return probe.bindings().value(number);
    }

    /** A query that is run only for its metadata, in the form in which that costs the source least. */
    public Sql forDescription(Sql query) {
        return query;
    }

    @Override
    public List<DescribedColumn> describe(Sql query) throws SQLException, Declined {
        return probe.ask(Addition.DEFINITION, new RemoteQuery(forDescription(query), probe.bindings()), result -> {
            ResultSetMetaData metaData = result.getMetaData();
            List<DescribedColumn> columns = new ArrayList<>();
            for (int i = 1; i <= metaData.getColumnCount(); i++) {
                columns.add(column(metaData, i));
            }
            Probe.finish(result);
            return columns;
        });
    }

    protected DescribedColumn column(ResultSetMetaData metaData, int column) throws SQLException {
        KeyType type = keyType(metaData, column);
        return new DescribedColumn(
                metaData.getColumnLabel(column),
                type,
                metaData.isNullable(column) != ResultSetMetaData.columnNoNulls,
                metaData.getColumnType(column),
                String.valueOf(metaData.getColumnTypeName(column)).toLowerCase(Locale.ROOT),
                type == KeyType.DECIMAL
                        ? new DescribedColumn.Digits(metaData.getPrecision(column), metaData.getScale(column))
                        : DescribedColumn.Digits.NONE,
                Cuts.of(type));
    }

    @Override
    public List<List<@Nullable String>> rows(Sql query) throws SQLException, Declined {
        return probe.rows(query);
    }

    @Override
    public List<Long> estimateRows(List<Sql> scans) throws SQLException, Declined {
        throw new Declined("the source gives no estimates for index ranges");
    }

    protected abstract void requireShareableSession(SnapshotMode mode, boolean hinted) throws SQLException, Declined;

    protected abstract KeyType keyType(ResultSetMetaData metaData, int column) throws SQLException;
}
