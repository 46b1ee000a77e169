package io.braid.driver.jdbc.result;

import io.braid.driver.history.Entry;

/** A result that tells the history how many of its rows have been read. */
public interface Counted {
    void countIn(Entry entry);
}
