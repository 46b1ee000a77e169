package io.braid.driver.connector.postgres;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.DriverQuirks;
import io.braid.driver.spi.PlainVendor;
import io.braid.driver.spi.Vendor;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.sql.SqlState;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.function.Function;

/** Any pgjdbc. Its getters are public in every version, and are called by name so that its class loader does not matter. */
record PlainPgjdbc(Connection connection, Method transactionState, Method standardStrings) implements PlainVendor {
    static Optional<Vendor> of(Connection connection) {
        try {
            Class<?> type = connection.getClass();
            return Optional.of(new PlainPgjdbc(
                    connection, type.getMethod("getTransactionState"), type.getMethod("getStandardConformingStrings")));
        } catch (NoSuchMethodException anotherDriver) {
            return Optional.empty();
        }
    }

    @Override
    public DriverQuirks quirks() {
        return DriverQuirks.USUAL;
    }

    /** pgjdbc's own timeout is no {@link java.sql.SQLTimeoutException}, for which some pools close the connection. */
    @Override
    public CancellationScope.Stops stops() {
        Function<String, SQLException> stopped = message -> new SQLException(message, SqlState.QUERY_CANCELED.code());
        return new CancellationScope.Stops(stopped, stopped);
    }

    @Override
    public Transaction transaction() {
        return switch (ask(transactionState).toString()) {
            case "IDLE" -> Transaction.NONE;
            case "FAILED" -> Transaction.FAILED;
            default -> Transaction.OPEN;
        };
    }

    @Override
    public boolean backslashEscapes() {
        return ask(standardStrings).equals(false);
    }

    @Override
    public Fetch fetch(Statement statement) throws SQLException {
        int size = statement.getFetchSize();
        return size > 0
                ? new Fetch(size, connection.getAutoCommit() ? Fetch.Cursor.NONE : Fetch.Cursor.AT_SERVER)
                : Fetch.ANY;
    }

    private Object ask(Method getter) {
        try {
            return getter.invoke(connection);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("pgjdbc would not answer " + getter.getName(), e);
        }
    }
}
