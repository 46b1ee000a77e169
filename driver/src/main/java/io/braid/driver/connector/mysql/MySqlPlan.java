package io.braid.driver.connector.mysql;

import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.spi.JoinEstimate.InnerRead;
import java.util.List;
import java.util.Map;

/** What Braid takes from a plan of MySQL's or MariaDB's. */
sealed interface MySqlPlan permits MySqlTablePlan, MySqlTreePlan {
    // Measured: a pair that is tested in the join buffer.
    double BUFFERED_PAIR_SECONDS = 35e-9;

    /** The most rows that it may give. */
    double rows();

    /** The time spent on testing pairs of rows. */
    double joinSeconds();

    /** Whether it has a join on a hashed key, of whose selectivity the server knows nothing. */
    boolean hashesKeys();

    /** Whether it reads one table whole, and neither sorts nor groups. */
    boolean isFullScan();

    /** The rows of each branch of a {@code UNION ALL} of scans. */
    List<Long> rowsOfBranches(int count);

    /** The tables, in lower case, that it reads anew for each outer row. */
    Map<String, InnerRead> innerReads();

    /** See {@link JoinEstimate#duplicateSeconds}. */
    double duplicateSeconds();

    /** See {@link JoinEstimate#hashKeys}. */
    default String hashKeys() {
        return "";
    }

    /** See {@link JoinEstimate#streams}. */
    boolean streams();

    /** Whether it walks an index under a limit, and so shows only the few rows after which it hopes to stop. */
    boolean hopesToStop();

    default JoinEstimate joins() {
        return new JoinEstimate(
                joinSeconds(),
                hopesToStop() ? Double.MAX_VALUE : joinSeconds(),
                hashesKeys(),
                streams(),
                innerReads(),
                duplicateSeconds(),
                "",
                hashKeys());
    }
}
