package io.braid.driver.support;

import io.braid.rewriter.sql.SqlState;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.regex.Pattern;

/** A pool closes a connection on which a statement says that the connection is lost. So the loss of any other must be told differently. */
public final class LostConnections {
    private static final Pattern LOST = Pattern.compile("08...|57P0[1-5]|01002|JZ0C[01]");

    private LostConnections() {}

    public static boolean isLoss(SQLException failure) {
        return LOST.matcher(String.valueOf(failure.getSQLState())).matches();
    }

    /** The error for the program, if the failure is that of a catalog's connection. */
    public static SQLException ofCatalog(SQLException failure) {
        return restated(failure, "", SqlState.CATALOG_FAILURE);
    }

    /** The same for a reader's. */
    public static SQLException ofReader(SQLException failure) {
        return restated(failure, "A reader has lost its connection: ", SqlState.SYSTEM_ERROR);
    }

    private static SQLException restated(SQLException failure, String prefix, SqlState state) {
        return isLoss(failure)
                ? new SQLTransientException(prefix + failure.getMessage(), state.code(), failure)
                : failure;
    }
}
