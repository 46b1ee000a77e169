package io.braid.driver.exec;

import io.braid.driver.read.Rows;
import java.sql.ResultSet;

/** What an execution gives. Its {@code shape} is a result set of the vendor's that has the result's metadata. */
public sealed interface Output {
    ResultSet shape();

    /** Rows that Braid moves; the first {@code columns} of the shape are the result's. */
    record Cursor(Rows rows, ResultSet shape, int columns) implements Output {}

    /** The whole result of another statement: a scrollable one that was rewritten, or one that went to another catalog. */
    record Whole(ResultSet result, ResultSet shape) implements Output {}
}
