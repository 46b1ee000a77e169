package io.braid.driver.spi;

import java.sql.ResultSet;
import java.sql.SQLException;

/** A result set of the vendor's that can be put on any copied row. */
public interface Decoder {
    ResultSet row();

    /** Puts {@link #row()} on the row that starts at this offset of a page. */
    void show(byte[] data, int offset) throws SQLException;

    /** Whether a page has a cell for each column, and this one's is the server's text, which the vendor's getters take at its face value if that is plain. */
    default boolean isPlain(int column) {
        return false;
    }

    /** Whether it is, and {@code getString} also gives any such cell as it is, read as UTF-8. */
    default boolean isText(int column) {
        return false;
    }
}
