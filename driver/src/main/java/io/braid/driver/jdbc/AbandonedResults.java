package io.braid.driver.jdbc;

import io.braid.driver.engine.Run;
import java.lang.ref.Cleaner;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Results that outlive their statement's next run. A program need not close those, so nothing else would. */
final class AbandonedResults {
    private static final Logger LOG = LoggerFactory.getLogger(AbandonedResults.class);
    private static final Cleaner CLEANER = Cleaner.create();

    private AbandonedResults() {}

    static void closeWhenUnreachable(ResultSet result, Run run) {
        CLEANER.register(result, () -> {
            try {
                run.close();
            } catch (SQLException e) {
                LOG.debug("Could not close an abandoned result", e);
            }
        });
    }
}
