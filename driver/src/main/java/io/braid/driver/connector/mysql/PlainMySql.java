package io.braid.driver.connector.mysql;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.DriverQuirks;
import io.braid.driver.spi.PlainVendor;
import io.braid.driver.spi.Vendor;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.sql.SqlState;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/** Any Connector/J, or any of MariaDB's drivers. */
record PlainMySql(Connection connection, boolean isMariaDb) implements PlainVendor {
    static final DriverQuirks CONNECTOR_J = new DriverQuirks(
            SqlState.GENERAL_ERROR.code(),
            SqlState.GENERAL_ERROR.code(),
            SqlState.ILLEGAL_ARGUMENT.code(),
            SqlState.GENERAL_ERROR.code(),
            false);
    static final DriverQuirks MARIADB = new DriverQuirks(
            SqlState.INVALID_PARAMETER_VALUE.code(),
            SqlState.INVALID_PARAMETER_VALUE.code(),
            null,
            SqlState.FEATURE_NOT_SUPPORTED.code(),
            true);
    private static final CancellationScope.Stops STANDARD_STOPS =
            CancellationScope.Stops.standard(SqlState.QUERY_INTERRUPTED);
    // Its driver goes by the server's SQLState, which is the same for both.
    static final CancellationScope.Stops MARIADB_STOPS =
            new CancellationScope.Stops(STANDARD_STOPS.timeout(), STANDARD_STOPS.timeout());

    static Optional<Vendor> of(Connection connection) throws SQLException {
        String driver = connection.getMetaData().getDriverName();
        boolean isMariaDb = driver.startsWith("MariaDB");
        return isMariaDb || driver.startsWith("MySQL Connector")
                ? Optional.of(new PlainMySql(connection, isMariaDb))
                : Optional.empty();
    }

    @Override
    public DriverQuirks quirks() {
        return isMariaDb ? MARIADB : CONNECTOR_J;
    }

    @Override
    public CancellationScope.Stops stops() {
        return isMariaDb ? MARIADB_STOPS : STANDARD_STOPS;
    }

    @Override
    public Transaction transaction() {
        return Transaction.OPEN;
    }

    @Override
    public boolean backslashEscapes() {
        return true;
    }

    /** A result stays the vendor's own either way, so a program that has asked for a cursor has nothing to gain from Braid's. */
    @Override
    public Fetch fetch(Statement statement) throws SQLException {
        int size = statement.getFetchSize();
        boolean asked = isMariaDb ? size > 0 : size == Integer.MIN_VALUE;
        return asked ? new Fetch(isMariaDb ? size : Integer.MAX_VALUE, Fetch.Cursor.AT_SERVER) : Fetch.ANY;
    }

    @Override
    public int streamingFetchSize(int wanted, int mostRows) {
        return isMariaDb ? PlainVendor.super.streamingFetchSize(wanted, mostRows) : Integer.MIN_VALUE;
    }

    @Override
    public boolean keepsInterruptedResults() {
        return isMariaDb;
    }
}
