package io.braid.it.fault;

import static io.braid.it.fault.Faults.ROWS;
import static io.braid.it.fault.Faults.SCAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.Eventually;
import io.braid.it.OnServers;
import io.braid.it.OnServersEachWay;
import io.braid.it.Orders;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.Way;
import io.braid.testkit.Relay;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;

/** Links that go quiet or break in the middle of a result. No stall ends until the result has failed and is closed. */
@Timeout(40)
class LinkFaultsIT {
    private static final Map<Target, Database> DATABASES = new EnumMap<>(Target.class);

    @BeforeAll
    static void makeTables() throws SQLException {
        for (Target target : List.of(Target.POSTGRES, Target.MYSQL, Target.MARIADB)) {
            DATABASES.put(target, Orders.in(target, ROWS));
        }
    }

    @AfterAll
    static void drop() throws SQLException {
        for (Database database : DATABASES.values()) {
            database.close();
        }
    }

    @OnServers
    void oneStalledReaderEndsAtTheTimeout(Target target) throws Exception {
        assertStallEnds(target, Way.PARTITIONED, number -> number == 1, true);
    }

    /** Not even a cancel gets through. */
    @OnServers
    void aStallOfAllButTheUsersConnectionEndsAtTheTimeout(Target target) throws Exception {
        assertStallEnds(target, Way.PARTITIONED, number -> number > 0, true);
    }

    @OnServers
    void aStallOfTheUsersOwnConnectionEndsAtTheTimeoutAndCostsThatConnection(Target target) throws Exception {
        assertStallEnds(target, Way.STREAMED, number -> number == 0, false);
    }

    @OnServers
    void aStallThatEndsLosesNothing(Target target) throws Exception {
        try (Relay relay = Faults.relayTo(DATABASES.get(target));
                Database far = Faults.through(relay, DATABASES.get(target))) {
            ResultSet result =
                    Way.PARTITIONED.prepare(Way.PARTITIONED.connect(far), SCAN).execute();
            relay.stall(number -> true);
            CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS).execute(() -> relay.stall(number -> false));
            Faults.assertWhole(result, 0);
        }
    }

    @OnServersEachWay
    void aCutLinkIsAnError(Target target, Way way) throws Exception {
        Database database = DATABASES.get(target);
        try (Relay relay = Faults.relayTo(database);
                Database far = Faults.through(relay, database)) {
            ResultSet result = way.prepare(way.connect(far), SCAN).execute();
            relay.close();
            assertThat(Faults.assertFails(result).getSQLState()).startsWith("08");
        }
        try (Connection braid = way.connect(database)) {
            Faults.assertWorks(way, braid);
        }
    }

    @OnServers
    void aStalledCatalogEndsAtTheTimeout(Target target) throws Exception {
        Database database = DATABASES.get(target);
        try (Relay relay = Faults.relayTo(database);
                Database own = Target.H2.database()) {
            Connection braid = own.braid(
                    "braid.catalog.far.url", Faults.through(relay, database).url());
            String table = "far." + target.choose("public", database.name()) + ".orders";
            relay.stall(number -> relay.bytesFromServer() > 1 << 20);
            Statement statement = braid.createStatement();
            statement.setQueryTimeout(2);
            assertThatThrownBy(() -> statement.executeQuery("SELECT note, row_number() OVER () FROM " + table))
                    .isInstanceOf(SQLTimeoutException.class);
            relay.stall(number -> false);
            assertThat(Sql.rows(braid, "SELECT count(*) FROM " + table)).containsExactly(String.valueOf(ROWS));
        }
    }

    private static void assertStallEnds(Target target, Way way, IntPredicate stalled, boolean connectionSurvives)
            throws Exception {
        try (Relay relay = Faults.relayTo(DATABASES.get(target));
                Database far = Faults.through(relay, DATABASES.get(target))) {
            Connection braid = way.connect(far);
            Way.Scan scan = way.prepare(braid, SCAN);
            scan.statement().setQueryTimeout(2);
            ResultSet result = scan.execute();
            relay.stall(stalled);

            assertThat((Throwable) Faults.assertFails(result))
                    .isInstanceOf(target.timeoutClass())
                    .hasMessageContaining("timeout");
            result.close();

            relay.stall(number -> false);
            Eventually.soon(() -> Faults.assertWorks(way, connectionSurvives ? braid : way.connect(far)));
        }
    }
}
