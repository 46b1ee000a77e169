package io.braid.it.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.Eventually;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.Way;
import io.braid.testkit.JdbcUrl;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

/** What whoever runs Braid can turn off, and can see of it. */
class OperatingIT {
    private static final String JOIN =
            "SELECT count(*) FROM orders o JOIN bands b ON o.id + 0 BETWEEN b.lo AND b.hi WHERE o.id < 9000";
    private static final String BANDS =
            "CREATE TABLE bands AS SELECT id * 3 AS lo, id * 3 + 1 AS hi FROM orders WHERE id <= 500";
    private static final String HINTED = "SELECT id FROM orders WITH ('numPartitions' 2)";

    @OnServers
    void eachFeatureCanBeTurnedOff(Target target) throws SQLException {
        try (Database database = Orders.in(target, 60_000, BANDS, target.choose("ANALYZE", "ANALYZE TABLE bands"))) {
            Connection stock = database.stock();
            Outcome.sameAs(stock, database.braid(), JOIN).assertRan("Rewrite ");
            Outcome.sameAs(stock, database.braid("braid.disable", "RangeJoin"), JOIN)
                    .assertRan("Forward ");
            assertThat(Sql.explain(database.braid("braid.disable", "rangeJoin"), JOIN))
                    .contains("braid.disable has rangeJoin");
            Outcome.sameAs(stock, database.braid("braid.disable", "parallelRead"), HINTED)
                    .assertReadAloneBecause("braid.disable has parallelRead");
            Connection whole = database.braid("braid.disable", " rangeJoin, streaming ");
            for (int run = 0; run < 3; run++) {
                Outcome.sameAs(stock, whole, "SELECT * FROM orders").assertRan("Forward ");
            }
            assertThatThrownBy(() -> database.braid("braid.disable", "rangeJoins"))
                    .hasMessageContainingAll("rangeJoins", "temporaryTables");
        }
    }

    @Test
    void temporaryTablesCanBeTurnedOff() throws SQLException {
        try (Database own = Target.POSTGRES.database();
                Database other = Orders.in(Target.MYSQL, 5_000)) {
            for (String disabled : List.of("", "temporaryTables")) {
                Connection braid = own.braid("braid.catalog.other.url", other.url(), "braid.disable", disabled);
                assertThat(Sql.rows(braid, "SELECT count(reverse(note)), pg_my_temp_schema() = 0 FROM other.orders"))
                        .containsExactly(disabled.isEmpty() ? "5000|f" : "5000|t");
            }
        }
    }

    @Test
    void readersAndCatalogsNameThemselves() throws SQLException {
        try (Database own = Orders.in(Target.POSTGRES, 1_000);
                Database other = Orders.in(Target.POSTGRES, 10)) {
            Connection braid = own.at(JdbcUrl.parse(own.url()).withParameter("ApplicationName", "shop"))
                    .braid("braid.catalog.other.url", other.url());
            Sql.rows(braid, HINTED);
            Sql.rows(braid, "SELECT id FROM other.orders");
            assertThat(Sql.rows(
                            braid,
                            "SELECT DISTINCT application_name FROM pg_stat_activity WHERE datname IN (?, ?) AND backend_type = 'client backend'",
                            own.name(),
                            other.name()))
                    .containsExactlyInAnyOrder("shop", "Braid reader: shop", "Braid catalog");
            braid.close();
        }
    }

    @OnServers
    void theHistoryHasWhatWasReadFromEachCatalog(Target target) throws SQLException {
        try (Database own = Target.POSTGRES.database();
                Database a = Orders.in(target, 60_000);
                Database b = Orders.in(target, 7)) {
            Connection braid = own.braid("braid.catalog.a.url", a.url(), "braid.catalog.b.url", b.url());
            Sql.rows(
                    braid,
                    "SELECT count(reverse(note)) FROM a.orders UNION ALL SELECT count(reverse(note)) FROM b.orders");
            for (int run = 0; run < 4; run++) {
                Sql.rows(braid, "SELECT note FROM b.orders WHERE id < 3");
            }
            Sql.rows(braid, "SELECT 1");
            List<String> history = Sql.rows(
                    braid,
                    "SELECT catalog_rows, catalog_bytes / catalog_rows BETWEEN 100 AND 120, catalog_reads FROM braid.runtime.queries WHERE query NOT LIKE '%runtime%' ORDER BY id");
            assertThat(history.get(0)).matches("60007\\|t\\|a: 60000 rows, \\d+ bytes; b: 7 rows, \\d+ bytes");
            assertThat(history.subList(1, 5)).allMatch(row -> row.startsWith("2|t|b: 2 rows, "));
            assertThat(history.get(5)).isEqualTo("\\N|\\N|\\N");
        }
    }

    @Test
    void jmxHasCountersAndGauges() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("io.braid:type=Driver");
        try (Database database = Orders.in(Target.POSTGRES, 100_000)) {
            Connection braid = Way.PARTITIONED.connect(database);
            Eventually.soon(() -> assertThat(server.isRegistered(name)).isTrue());
            long statements = (Long) server.getAttribute(name, "Statements");
            long failures = (Long) server.getAttribute(name, "FailedStatements");
            assertThatThrownBy(() -> Sql.rows(braid, "SELECT nothing")).isInstanceOf(SQLException.class);
            try (ResultSet open = braid.createStatement().executeQuery("SELECT * FROM orders")) {
                assertThat(open.next()).isTrue();
                assertThat((Integer) server.getAttribute(name, "ExtraConnectionsInUse"))
                        .isPositive();
                Sql.execute(braid, "UPDATE orders SET note = '' WHERE id = 1");
                assertThat((Long) server.getAttribute(name, "SpoolBytes")).isPositive();
                assertThat((Long) server.getAttribute(name, "MemoryBytes")).isPositive();
            }
            assertThat(server.getAttribute(name, "Statements")).isEqualTo(statements + 3);
            assertThat(server.getAttribute(name, "FailedStatements")).isEqualTo(failures + 1);
            assertThat(server.getAttribute(name, "StatementsByWay").toString()).contains("Partitions");
        }
    }
}
