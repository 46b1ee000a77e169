package io.braid.it.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.braid.it.Database;
import io.braid.it.Way;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Relay;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.BitSet;

/** What every fault must leave: the whole result or an error, and then a query that works. */
final class Faults {
    static final int ROWS = 60_000;
    /** Wide enough that no buffer on the way holds all of it. */
    static final String SCAN = "SELECT id, REPEAT(note, 8) FROM orders WHERE id > 0";

    private Faults() {}

    static Relay relayTo(Database database) throws IOException {
        return Relay.to(JdbcUrl.parse(database.url()), Duration.ZERO, 1 << 16);
    }

    static Database through(Relay relay, Database database) {
        return database.at(JdbcUrl.parse(database.url()).through(relay));
    }

    /** Reads on from where the result is, after {@code read} rows. */
    static void assertWhole(ResultSet result, int read) throws SQLException {
        BitSet ids = new BitSet();
        int rows = 0;
        for (; result.next(); rows++) {
            ids.set(result.getInt(1));
        }
        assertThat(rows).isEqualTo(ROWS - read).isEqualTo(ids.cardinality());
    }

    static void assertWorks(Way way, Connection braid) throws SQLException {
        Way.Scan scan = way.prepare(braid, "SELECT id FROM orders WHERE id > 0");
        assertWhole(scan.execute(), 0);
        scan.statement().close();
    }

    /** The failure must also stay, or a caller that went on would take it for the end. */
    static SQLException assertFails(ResultSet result) {
        SQLException failure = catchThrowableOfType(SQLException.class, () -> {
            while (result.next()) {
                result.getInt(1);
            }
        });
        assertThat((Throwable) failure).isNotNull();
        assertThatThrownBy(result::next).isInstanceOf(SQLException.class);
        return failure;
    }
}
