package io.braid.driver.support;

import io.braid.rewriter.sql.SqlState;
import java.sql.SQLException;
import java.util.List;

/** Closes things without losing an error. */
public final class Resources {
    private Resources() {}

    /** Closes a resource while an error is on its way up. */
    public static void closeAfter(Throwable error, AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception e) {
            if (!error.equals(e)) {
                error.addSuppressed(e);
            }
        }
    }

    /** Closes them all, and throws the first failure with the others attached. */
    public static void closeAll(List<? extends AutoCloseable> resources) throws SQLException {
        for (int i = 0; i < resources.size(); i++) {
            try {
                resources.get(i).close();
            } catch (Exception e) {
                resources.subList(i + 1, resources.size()).forEach(resource -> closeAfter(e, resource));
                throw asSqlException(e);
            }
        }
    }

    public static SQLException asSqlException(Throwable error) {
        return error instanceof SQLException e
                ? e
                : new SQLException("Braid failed: " + error, SqlState.INTERNAL_ERROR.code(), error);
    }
}
