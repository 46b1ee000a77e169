package io.braid.it.fault;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A name can come to mean another table with no lock on the first, and each part of a read looks the name up anew. */
class RenamedTablesIT {
    private static final String BY_PAGE = "orders WITH ('numPartitions' 40)";
    private static final String BY_KEY = "orders WITH ('numPartitions' 40, 'partitionColumn' 'id')";
    private static final String SWAP = "ALTER SCHEMA public RENAME TO old; ALTER SCHEMA staging RENAME TO public";
    private static final String SHADOW = "CREATE TABLE front.orders (LIKE public.orders)";

    static List<Arguments> changes() {
        return List.of(
                Arguments.of(BY_PAGE, SWAP),
                Arguments.of(BY_KEY, SWAP),
                Arguments.of(BY_KEY, SHADOW),
                Arguments.of("staging." + BY_KEY + " WHERE id IN (SELECT id FROM orders)", SHADOW));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void isAnErrorAndNeverAMixOrAShortResult(String from, String change) throws SQLException {
        try (Database database = Orders.in(
                Target.POSTGRES,
                Faults.ROWS,
                "CREATE SCHEMA front",
                "CREATE SCHEMA staging",
                "CREATE TABLE staging.orders AS SELECT * FROM orders",
                "ANALYZE")) {
            String sql = "SELECT * FROM " + from;
            Connection braid = database.braid(
                    "braid.memoryLimit", "1MB", "braid.parallelism", "2", "currentSchema", "front,public");
            ResultSet result = braid.createStatement().executeQuery(sql);
            Sql.execute(database.stock(), change);

            assertThatThrownBy(() -> Sql.rows(result)).hasMessageContaining("orders was replaced during the read");
            Outcome.sameAs(database.stock("currentSchema", "front,public"), braid, sql);
        }
    }
}
