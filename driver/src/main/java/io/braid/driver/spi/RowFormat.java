package io.braid.driver.spi;

import java.sql.Connection;
import java.sql.SQLException;

/** The columns of a result, as its vendor's driver describes them. */
@FunctionalInterface
public interface RowFormat {
    /** A decoder that reads values as a result on the user's connection would. */
    Decoder decoder(Connection user) throws SQLException;
}
