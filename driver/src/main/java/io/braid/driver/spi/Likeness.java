package io.braid.driver.spi;

import io.braid.rewriter.sql.Declined;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * The role and the settings of a program's session, for another connection of the same login.
 *
 * @param key equal for two sessions of one login only if a query means the same on both
 */
public record Likeness(String key, Imitation imitation) {
    /** How long that connection waits for a lock, which the program may itself be holding up while it waits for the connection. */
    public static final int LOCK_SECONDS = 5;

    /** Gives them to a new connection, for as long as that stays in its first transaction. */
    public interface Imitation {
        void apply(Connection connection) throws SQLException, Declined;
    }
}
