package io.braid.driver.pool;

import java.sql.Connection;
import java.sql.SQLException;

/** Gives the connections of one pool the state that they had at login. */
public interface Reset {
    /** For a database that has no way to. Its connections are closed instead. */
    Reset NONE = connection -> false;

    /** Called before each change, so that it can learn what the driver has set up. */
    default void beforeChange(Connection connection) throws SQLException {}

    /** Also rolls back. Returns false if the connection must be closed instead. */
    boolean run(Connection connection) throws SQLException;
}
