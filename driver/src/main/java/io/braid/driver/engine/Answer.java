package io.braid.driver.engine;

import java.sql.ResultSet;
import java.sql.Statement;

/** How a program's query has been run, and so whose rows it gets. */
public sealed interface Answer {
    /** Nothing has run. The program's own call is to be passed on to the vendor's statement. */
    record PassOn() implements Answer {}

    /** The vendor's statement has run within its caps, and has this result. */
    record OfVendor(ResultSet result) implements Answer {}

    /** Another statement of the vendor's has run in its place, and has the whole result. */
    record OfSubstitute(ResultSet result, Statement substitute) implements Answer {}

    record OfBraid(Run run, Output output) implements Answer {}
}
