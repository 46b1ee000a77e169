package io.braid.it.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Eventually;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.testkit.JdbcUrl;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Snowflake's real driver, against a mock of its server. */
class SnowflakePiecesIT {
    private static final String HINTED =
            "SELECT v:a.b FROM t WITH ('partition_size_in_mb' 3) QUALIFY f(x) = 1 ORDER BY 1";
    private static final String AS_TYPED = "SELECT v:a.b FROM t QUALIFY f(x) = 1 ORDER BY 1";

    private final MockSnowflake server = new MockSnowflake();

    private final Connection braid = DriverManager.getConnection(JdbcUrl.throughBraid(server.url()));

    SnowflakePiecesIT() throws IOException, SQLException {}

    /** The connection first, or its driver would keep trying to log out. */
    @AfterEach
    void close() throws SQLException {
        try (server) {
            braid.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"'''partition_size_in_mb'' 3', Pieces: 3 MB each", "'''numPartitions'' 4', Pieces: 4"})
    void runsTheQueryOnceAndGivesTheStockDriversRowsInOrder(String hint, String plan) throws SQLException {
        try (Connection stock = DriverManager.getConnection(server.url())) {
            Outcome outcome = Outcome.sameAs(stock, braid, HINTED.replace("'partition_size_in_mb' 3", hint));
            outcome.assertRan(plan);
            assertThat(outcome.rows()).hasSize(MockSnowflake.CHUNKS * MockSnowflake.ROWS_PER_CHUNK);
            assertThat(server.queries).containsExactly(AS_TYPED, AS_TYPED);
        }
    }

    @Test
    void givesTheStockDriversObjects() throws SQLException {
        try (Connection stock = DriverManager.getConnection(server.url())) {
            assertThat(Sql.query(braid, HINTED, SnowflakePiecesIT::objects))
                    .isEqualTo(Sql.query(stock, AS_TYPED, SnowflakePiecesIT::objects));
        }
    }

    @Test
    void fetchesLaterPiecesBeforeTheFirstIsRead() throws Exception {
        try (Statement statement = braid.createStatement();
                ResultSet unread = statement.executeQuery(HINTED)) {
            // The driver alone would be two chunks ahead.
            Eventually.soon(() -> assertThat(server.fetched).contains(MockSnowflake.CHUNKS - 2));
            assertThat(unread.next()).isTrue();
        }
    }

    private static List<String> objects(ResultSet result) throws SQLException {
        List<String> values = new ArrayList<>();
        while (result.next()) {
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                Object value = result.getObject(i);
                values.add(
                        value == null
                                ? null
                                : value.getClass() + " " + value
                                        + (value instanceof Timestamp time ? time.toInstant() : ""));
            }
        }
        return values;
    }
}
