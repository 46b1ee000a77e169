package io.braid.driver.files;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Takes the rows of a table's files. */
interface RowSink {
    /** Told of each line. Throws if the read is to stop. */
    void check() throws SQLException;

    /** The place in the table of the column of each of these names, which differ. An empty one is known by its own place. */
    int[] columns(List<String> names) throws SQLException;

    /** Each cell of the line goes to the column at its place in {@code columns}. */
    void add(Line row, int[] columns) throws SQLException, IOException;

    void warn(String message);
}
