package io.braid.driver.connector.mysql;

import io.braid.rewriter.spi.JoinEstimate.Access;
import io.braid.rewriter.spi.JoinEstimate.InnerRead;

/** How long InnoDB takes to read a table again for one outer row. The rates were measured on MariaDB, and MySQL takes twice as long. */
enum ReadRates {
    MARIADB(1),
    MYSQL(2);

    /** The share of all pairs that the server expects an equality to leave. */
    static final double EQUAL_KEYS = 0.1;

    private static final double START = 0.4e-6;
    // The server plans each such search anew.
    private static final double PLANNED_START = 4e-6;
    private static final double NEXT_ROW = 0.145e-6;
    // By way of a secondary index. The rows of one key come in the table's order.
    private static final double ROW_OF_KEY = 0.6e-6;
    private static final double SCATTERED_ROW = 1.2e-6;

    private final double factor;

    ReadRates(double factor) {
        this.factor = factor;
    }

    InnerRead scan() {
        return new InnerRead(Access.SCAN, factor * START, factor * NEXT_ROW);
    }

    /** An index {@code covers} the read if it is the primary key, or has all the columns that are needed. */
    InnerRead lookup(boolean covers) {
        return new InnerRead(Access.LOOKUP, factor * START, factor * (covers ? NEXT_ROW : ROW_OF_KEY));
    }

    InnerRead replanned() {
        return new InnerRead(Access.REPLANNED, factor * PLANNED_START, factor * SCATTERED_ROW);
    }

    /** A row is written to a temporary table, to see whether it has come before. */
    double duplicateSeconds() {
        return factor * ROW_OF_KEY;
    }
}
