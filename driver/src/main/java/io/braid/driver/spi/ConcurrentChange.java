package io.braid.driver.spi;

import io.braid.rewriter.sql.SqlState;
import java.sql.SQLException;

/** The errors for a read that a change to its tables has overtaken. Their SQLState tells a program that it may retry. */
public final class ConcurrentChange {
    private ConcurrentChange() {}

    public static SQLException error(String what) {
        return new SQLException(what + ". Run it again.", SqlState.SERIALIZATION_FAILURE.code());
    }

    public static SQLException betweenParts(String what) {
        return error("The parts of this read would not agree: " + what);
    }
}
