package io.braid.driver.jdbc;

import java.sql.SQLException;

/** A call to the vendor's driver that takes the text of a statement. */
@FunctionalInterface
interface WithText<T> {
    T call(String text) throws SQLException;
}
