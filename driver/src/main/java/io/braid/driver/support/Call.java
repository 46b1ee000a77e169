package io.braid.driver.support;

import java.sql.SQLException;

/** A call to a vendor's driver. */
@FunctionalInterface
public interface Call<T> {
    T call() throws SQLException;
}
