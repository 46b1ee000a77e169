package io.braid.driver.spi;

import io.braid.driver.buffer.PageBuilder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns of a result, as its vendor's driver describes them. */
public interface RowFormat {
    /** A decoder that reads values as a result on the user's connection would. */
    Decoder decoder(Connection user) throws SQLException;

    /** Adds a row that no server has sent, from the text of its values. */
    default void addRow(PageBuilder page, List<byte @Nullable []> cells) {
        for (byte[] cell : cells) {
            page.addCell(cell);
        }
        page.endRow();
    }
}
