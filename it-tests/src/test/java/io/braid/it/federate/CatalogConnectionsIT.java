package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Activity;
import io.braid.it.Database;
import io.braid.it.Eventually;
import io.braid.it.OnMysql;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.PlanLog;
import io.braid.it.ScratchUser;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Relay;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The connections to a catalog, which the whole process shares. */
class CatalogConnectionsIT {
    @OnServers
    void openResultsKeepNobodyFromTheCatalog(Target target) throws SQLException {
        try (Database own = target.database();
                Database other = Orders.in(target, 50)) {
            List<ResultSet> open = new ArrayList<>();
            for (int id = 1; id <= 20; id++) {
                Statement statement =
                        own.braid("braid.catalog.other.url", other.url()).createStatement();
                statement.setQueryTimeout(5);
                open.add(statement.executeQuery("SELECT id, placed FROM " + orders(target, other) + " WHERE id = " + id
                        + (id % 2 == 0 ? " LIMIT 1" : "")));
            }

            assertThat(new Activity(target, other).connected()).hasSizeLessThanOrEqualTo(8);
            Connection stock = other.stock();
            for (int id = 1; id <= 20; id++) {
                String sql = "SELECT id, placed FROM orders WHERE id = " + id;
                try (ResultSet result = open.get(id - 1)) {
                    assertThat(Sql.metadata(result.getMetaData())).isEqualTo(Sql.metadata(stock, sql));
                    assertThat(Sql.rows(result)).isEqualTo(Sql.rows(stock, sql));
                }
            }
        }
    }

    @Test
    void aRefusedLoginIsTriedAgainButNotAtOnce() throws Exception {
        try (Database own = Target.POSTGRES.database();
                Database other = Orders.in(Target.POSTGRES, 1);
                ScratchUser user = ScratchUser.create(Target.POSTGRES, other, "late")) {
            user.allowReading("orders");
            Connection braid = own.braid("braid.catalog.other.url", user.view().url());
            String sql = "SELECT id FROM other.public.orders";
            other.execute("ALTER USER " + user.name() + " NOLOGIN");
            assertThatThrownBy(() -> Sql.rows(braid, sql)).hasMessageContaining("not permitted to log in");

            other.execute("ALTER USER " + user.name() + " LOGIN");

            assertThatThrownBy(() -> Sql.rows(braid, sql)).hasMessageContaining("not permitted to log in");
            Eventually.within(
                    Duration.ofSeconds(30),
                    () -> assertThatCode(() -> Sql.rows(braid, sql)).doesNotThrowAnyException());
            braid.close();
        }
    }

    @OnMysql
    void aReadersSettingsDoNotReachLaterQueries(Target target) throws SQLException {
        try (Database own = target.database();
                Database other = Orders.in(target, 1_000);
                PlanLog log = PlanLog.open()) {
            Connection braid = own.braid("braid.catalog.other.url", other.url(), "braid.maxConnections", "3");
            assertThat(Sql.rows(braid, "SELECT id FROM " + orders(target, other) + " WITH ('numPartitions' 2)"))
                    .hasSize(1_000);
            assertThat(log.last()).contains("Partitions: 2");

            String settings = "SELECT @@lock_wait_timeout, @@net_write_timeout FROM orders LIMIT 1";
            List<ResultSet> onEachConnection = new ArrayList<>();
            for (int i = 0; i < 3; i++) {
                onEachConnection.add(
                        braid.createStatement().executeQuery(settings.replace("orders", orders(target, other))));
            }
            for (ResultSet result : onEachConnection) {
                assertThat(Sql.rows(result)).isEqualTo(Sql.rows(other.stock(), settings));
            }
        }
    }

    private static String orders(Target target, Database other) {
        return "other." + target.choose("public", other.name()) + ".orders";
    }

    @Test
    void closingDuringALoginStartsNoOthers() throws Exception {
        try (Database own = Target.POSTGRES.database();
                Relay relay = Relay.to(JdbcUrl.parse(own.url()), Duration.ofMillis(200), 1 << 16)) {
            Connection braid = own.braid(
                    "braid.catalog.far.url",
                    JdbcUrl.parse(own.url()).through(relay).text());
            FutureTask<List<String>> query =
                    new FutureTask<>(() -> Sql.rows(braid, "SELECT 1 FROM far.pg_catalog.pg_am"));
            new Thread(query).start();
            Eventually.soon(() -> assertThat(relay.acceptedConnections()).isOne());
            braid.close();

            assertThat(query.get(20, TimeUnit.SECONDS)).isNotEmpty();
            assertThat(relay.acceptedConnections()).isOne();
            Eventually.soon(() -> assertThat(relay.openConnections()).isZero());
        }
    }
}
