package io.braid.it.range;

import static io.braid.it.Outcome.sameAs;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Outcome;
import io.braid.it.Target;
import io.braid.testkit.BiQuery;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Range joins as BI tools write them, on a sample that the server's nested loop can finish. */
class BiShapesIT {
    private static Database database;
    private static Connection stock;
    private static Connection braid;

    @BeforeAll
    static void load() throws SQLException {
        database = Target.POSTGRES.database("""
                CREATE TABLE hits AS SELECT id::bigint, nullif(id * 7919 % 100003, 7919)::bigint AS ip, nullif(id * 31 % 1000, 31) AS bytes,
                  timestamp '2024-12-20' + id * interval '1 hour' AS ts, (id % 50 * 0.25)::numeric(12,2) AS amount, nullif('/a/' || id % 9, '/a/0') AS url
                FROM generate_series(1, 2000) id""", "ALTER TABLE hits ADD PRIMARY KEY (id)", """
                CREATE TABLE geo AS SELECT n * 200::bigint AS ipstart, n * 200::bigint + n % 5 * 70 AS ipend, (ARRAY['US', 'FR', 'de', 'ZZ'])[n % 5] AS country
                FROM generate_series(1, 480) n""", "ANALYZE");
        stock = database.stock();
        braid = database.braid("braid.threshold", "0");
    }

    @AfterAll
    static void drop() throws SQLException {
        database.close();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("io.braid.testkit.BiQuery#all")
    void givesTheStockRowsAndMetadata(BiQuery shape) throws SQLException {
        String name = shape.name();
        String sql = shape.sql();
        // The lower case keeps an inner ORDER BY from being taken for the result's.
        Outcome outcome =
                sameAs(stock, braid, name.matches("(window|scalar).*") ? sql.replace("ORDER BY", "order by") : sql);
        if (name.equals("zero-row-schema-probe")) {
            outcome.assertRan("RangeJoin: the statement asks for no rows");
        } else {
            outcome.assertRan(name.startsWith("comma-join") ? "RangeJoin inner" : "Rewrite postgresql");
            assertThat(outcome.rows()).isNotEmpty();
        }
    }
}
