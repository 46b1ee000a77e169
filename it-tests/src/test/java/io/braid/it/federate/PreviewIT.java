package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Link;
import io.braid.it.Orders;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A join across databases that wants only its first rows reads only the first rows of a table. */
class PreviewIT {
    private static final int ROWS = 40_000;
    private static final String COPY = "CREATE TABLE copied AS SELECT * FROM orders";

    @ParameterizedTest
    @CsvSource({"POSTGRES,MYSQL", "MARIADB,POSTGRES"})
    void givesRowsOfTheWholeResultAndAsManyAsItHas(Target own, Target other) throws Exception {
        try (Database here = Orders.in(own, ROWS, COPY, "CREATE INDEX copied_id ON copied (id)");
                Database there = Orders.in(other, ROWS);
                Link link = Link.to(there, Duration.ZERO)) {
            Connection stock = here.stock();
            Connection braid =
                    here.braid("braid.catalog.other.url", link.database().url());
            String table = RememberedIT.table(other, there);
            Map<String, Boolean> stopsEarly = new LinkedHashMap<>();
            stopsEarly.put("SELECT o.id, c.note FROM orders o JOIN %s c ON c.id = o.id", true);
            stopsEarly.put("SELECT o.id, c.note FROM orders o LEFT JOIN %s c ON c.id = o.id", true);
            stopsEarly.put(
                    "select o.id, upper(c.note) from %s c left join orders o on o.id = c.customer where c.amount > 1",
                    true);
            stopsEarly.put(
                    "SELECT * FROM (SELECT o.id, c.note FROM orders o LEFT JOIN %s c USING (id) WHERE o.id + 0 > 5 OR c.note IS NULL) AS preview",
                    true);
            stopsEarly.put(
                    "WITH final AS (SELECT a.id, b.note FROM %s a, %<s b, orders o WHERE a.id = b.id AND o.id = a.id) SELECT * FROM final",
                    true);
            stopsEarly.put("SELECT o.id, c.note FROM orders o RIGHT JOIN %s c ON c.id + 1 = o.id", true);
            stopsEarly.put(
                    "SELECT o.id, c.note FROM orders o JOIN %s c ON c.id = o.id WHERE o.id + c.id > 79000", false);
            stopsEarly.put(
                    "SELECT o.id, c.note FROM orders o JOIN %s c ON c.id = o.id WHERE o.id + c.id > 79900", false);
            stopsEarly.put(
                    "SELECT o.id, c.note FROM orders o LEFT JOIN %s c ON c.id = o.id + 100 WHERE c.id IS NULL", false);
            stopsEarly.put("SELECT o.id, c.note FROM orders o LEFT JOIN %s c ON c.id = o.id WHERE c.id IS NULL", false);
            stopsEarly.put("SELECT o.id, COUNT(*) OVER (), c.note FROM orders o JOIN %s c ON c.id = o.id", false);
            stopsEarly.put(
                    "SELECT c.placed, COUNT(*), MIN(c.note) FROM orders o JOIN %s c ON c.id = o.id GROUP BY 1", false);
            stopsEarly.put("SELECT id, note FROM orders WHERE id NOT IN (SELECT id FROM %s WHERE note <> '')", false);
            for (Map.Entry<String, Boolean> each : stopsEarly.entrySet()) {
                List<String> all = Sql.rows(stock, each.getKey().formatted("copied"));
                String sql = each.getKey().formatted(table);
                for (String limit :
                        each.getValue() ? List.of(" LIMIT 200", " limit 200 offset 10", "") : List.of(" LIMIT 200")) {
                    long before = link.relay().bytesFromServer();
                    try (Statement statement = braid.createStatement()) {
                        statement.setMaxRows(limit.isEmpty() ? 200 : 0);
                        List<String> rows = Sql.rows(statement.executeQuery(sql + limit));

                        assertThat(rows)
                                .as(sql)
                                .hasSize(Math.min(200, all.size()))
                                .doesNotHaveDuplicates();
                        assertThat(new HashSet<>(all).containsAll(rows)).as(sql).isTrue();
                    }
                    if (each.getValue()) {
                        assertThat(link.relay().bytesFromServer() - before)
                                .as(sql + limit)
                                .isLessThan(400_000);
                    }
                }
            }
            assertThat(Sql.explainAnalyze(
                            braid, "SELECT * FROM orders o JOIN " + table + " c ON c.id = o.id LIMIT ?", 5))
                    .contains("Preview: ", "Rows: 1000,");
        }
    }
}
