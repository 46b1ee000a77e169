package io.braid.driver.spi;

import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.spi.Overflow;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/** What Braid knows of a vendor's driver beyond JDBC, on one connection. */
public interface Vendor {
    /** The vendor of a connection: one that copies rows where it can, and otherwise one that keeps to plain JDBC. */
    static Optional<Vendor> of(Connection connection, Connector connector) throws SQLException {
        Optional<CopyingVendor> copying = CopyingVendor.of(connection);
        return copying.isPresent() ? Optional.of(copying.get()) : connector.plainVendor(connection);
    }

    enum Transaction {
        NONE,
        OPEN,
        FAILED
    }

    Connection connection();

    DriverQuirks quirks();

    CancellationScope.Stops stops();

    /** The state that the server last reported. Where the driver does not tell, a transaction is taken to be open. */
    Transaction transaction();

    /** Whether the next statement would be part of a longer transaction. */
    default boolean isInTransaction() throws SQLException {
        return transaction() != Transaction.NONE || !connection().getAutoCommit();
    }

    /** Whether a backslash in a string is an escape, as the server last reported. */
    boolean backslashEscapes();

    /** What the driver would do with the fetch size of one of its statements. */
    Fetch fetch(Statement statement) throws SQLException;

    /** Whether the driver puts a savepoint around each statement of a transaction. */
    default boolean wrapsStatementsInSavepoints() {
        return false;
    }

    /** Whether preparing a statement, setting plain parameters and closing it all leave the server alone. */
    default boolean preparesLocally() {
        return false;
    }

    default Overflow overflow() {
        return Overflow.BUFFERS;
    }
}
