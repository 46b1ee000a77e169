package io.braid.driver.source;

import java.sql.SQLException;

/** The errors for a read that a change to its tables has overtaken. Their SQLState tells a program that it may retry. */
public final class ConcurrentChange {
    private ConcurrentChange() {}

    public static SQLException error(String what) {
        return new SQLException(what + ". Run it again.", "40001");
    }

    static SQLException betweenParts(String what) {
        return error("The parts of this read would not agree: " + what);
    }
}
