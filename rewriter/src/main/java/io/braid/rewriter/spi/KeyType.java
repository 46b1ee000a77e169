package io.braid.rewriter.spi;

import java.util.EnumSet;
import java.util.Set;

/** The types whose values the driver can put in the source's own order, or match exactly. */
public enum KeyType {
    /** Fits a {@code long}. */
    INTEGER,
    DECIMAL,
    FLOAT,
    DATE,
    /** A date and time with no zone. */
    TIMESTAMP,
    /** A date and time that the source stores in UTC. */
    INSTANT,
    /** A date or timestamp that the source has written as digits, for one that Java cannot hold. */
    TIME_DIGITS,
    /** Equal only when the characters are; its order is not known. */
    TEXT,
    /** PostgreSQL's {@code inet} and {@code cidr}, which only the source compares. */
    ADDRESS,
    OTHER;

    public boolean isNumber() {
        return this == INTEGER || this == DECIMAL || this == FLOAT;
    }

    public boolean isTime() {
        return this == DATE || this == TIMESTAMP || this == INSTANT;
    }

    /** The type in which every source compares the two without loss, or {@link #OTHER}. */
    public KeyType with(KeyType other) {
        Set<KeyType> pair = EnumSet.of(this, other);
        if (pair.equals(EnumSet.of(INTEGER, DECIMAL))) {
            return DECIMAL;
        }
        if (pair.equals(EnumSet.of(DATE, TIMESTAMP))) {
            return TIMESTAMP;
        }
        return this == other ? this : OTHER;
    }
}
