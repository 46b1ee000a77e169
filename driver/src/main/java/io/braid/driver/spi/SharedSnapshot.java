package io.braid.driver.spi;

import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;

/** A snapshot that other processes can join for as long as the connection that exported it stays open. */
public interface SharedSnapshot extends Serializable {
    /** Begins a transaction that sees the snapshot. Returns false if that has been released. */
    boolean join(Connection reader) throws SQLException;

    /** Throws if a part that has just started reads a table that the snapshot's other parts may not have. */
    void checkStarted(String part, Connection reader) throws SQLException;
}
