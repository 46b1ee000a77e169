package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Orders;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** More join keys than one list may have still narrow a read, as ranges or in batches. */
class ManyKeysIT {
    private static final int ROWS = 500_000;

    @ParameterizedTest
    @CsvSource({"server", "local"})
    void narrowAReadAndLoseNoRow(String joinAt) throws Exception {
        try (Database here = Target.POSTGRES.database(
                        "CREATE TABLE wanted AS SELECT i AS dense, i * 9 AS sparse, (i * 9)::numeric(9, 2) AS decimals FROM generate_series(1, 55000) i",
                        "UPDATE wanted SET dense = dense + 300000 WHERE dense > 30000; INSERT INTO wanted VALUES (7, 9, 18.00), (NULL, NULL, NULL); ANALYZE wanted");
                Database there = Target.MYSQL.database(
                        "CREATE TABLE large (id INT PRIMARY KEY, n INT)",
                        "INSERT INTO large SELECT i, i % 7 FROM " + Orders.numbers(ROWS) + " ORDER BY i",
                        "ANALYZE TABLE large")) {
            Connection braid = here.braid("braid.catalog.other.url", there.url(), "braid.joinAt", joinAt);
            for (String key : List.of("dense", "sparse", "decimals")) {
                String sql = "SELECT count(*), sum(l.n) FROM wanted w JOIN other." + there.name()
                        + ".large l ON l.id = w." + key;
                String plan = Sql.explainAnalyze(braid, sql);

                assertThat(Sql.rows(braid, sql))
                        .isEqualTo(Sql.rows(
                                here.stock(), "SELECT count(%1$s), sum(%1$s::int %% 7) FROM wanted".formatted(key)));
                assertThat(plan)
                        .containsPattern(
                                key.equals("dense")
                                        ? "`large`.* <= .*\\s+Rows: 55000,"
                                        : "`large`.* IN .*20000 values.*\\s+Rows: 55000,");
            }
        }
    }
}
