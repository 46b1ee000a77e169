package io.braid.driver.connector.mysql;

import io.braid.driver.spi.RowStream;
import java.sql.ResultSet;
import java.sql.SQLException;

/** A stream that can read ahead. The rows that it holds are copied first, unless they become an ordinary result. */
interface HoldingStream extends RowStream {
    /** Holds one more row and returns its size in bytes, or -1 at the end. */
    int holdNext() throws SQLException;

    /** After the end, gives the statement the result that it would have had without streaming. That replaces closing. */
    ResultSet toWhole() throws SQLException;
}
