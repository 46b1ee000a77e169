package io.braid.driver.spi;

import java.sql.ResultSet;
import java.sql.SQLException;

/** A result set of the vendor's that can be put on any copied row. */
public interface Decoder {
    ResultSet row();

    /** Puts {@link #row()} on the row that starts at this offset of a page. */
    void show(byte[] data, int offset) throws SQLException;
}
