package io.braid.driver.spi;

import io.braid.rewriter.sql.SqlState;
import org.jspecify.annotations.Nullable;

/**
 * How a vendor's driver treats a program that misuses a result, so that Braid's own results can do the same.
 *
 * @param keepsEarlierResults whether running a statement again leaves its last result open, though JDBC says otherwise
 */
public record DriverQuirks(
        String closed,
        String notOnARow,
        @Nullable String noSuchColumn,
        String cannotMoveOrUpdate,
        boolean keepsEarlierResults) {
    /** For a driver of which nothing is known. */
    public static final DriverQuirks USUAL = new DriverQuirks(
            SqlState.OBJECT_NOT_READY.code(),
            SqlState.INVALID_CURSOR_STATE.code(),
            SqlState.INVALID_PARAMETER_VALUE.code(),
            SqlState.INVALID_CURSOR_STATE.code(),
            false);
}
