package io.braid.rewriter.sql.hint;

import java.sql.SQLException;
import java.util.List;

/** How the connections that read one result come to see the same data. */
public enum SnapshotMode {
    /** Share a snapshot where that is free, or where a partition hint asks for it. */
    AUTO,
    /** Also hold a read lock for a moment, with no hint. */
    LOCK,
    /** Each read sees the data as it is when that read starts. */
    NONE,
    /** What {@link #AUTO} comes to on a distant source that cannot share a snapshot: one reader's checksums vouch for the others' parts. */
    CHECKED;

    /** Reads a value; {@code name} is the hint or property that an error should name. */
    public static SnapshotMode parse(String name, String value) throws SQLException {
        for (SnapshotMode mode : List.of(AUTO, LOCK, NONE)) {
            if (mode.name().equalsIgnoreCase(value.strip())) {
                return mode;
            }
        }
        throw Hints.invalid(name + " must be auto, lock or none, not '" + value + "'.");
    }
}
