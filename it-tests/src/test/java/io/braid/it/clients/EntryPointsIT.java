package io.braid.it.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.braid.BraidDataSource;
import io.braid.VendorUrlDriver;
import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** The ways in, other than Braid's own URL. */
class EntryPointsIT {
    @OnServers
    void theSecondDriverTakesTheVendorsUrlAndIsRegisteredNowhere(Target target) throws SQLException {
        try (Database database = target.database();
                Connection braid =
                        new VendorUrlDriver().connect(database.url() + "&braid.parallelism=2", new Properties())) {
            assertThat(Sql.explain(braid, "SELECT 1")).contains("Forward");
            assertThat(braid.getMetaData().getURL())
                    .startsWith("jdbc:" + JdbcUrl.parse(database.url()).scheme())
                    .doesNotContain("braid.");
            assertThat(DriverManager.drivers()).noneMatch(VendorUrlDriver.class::isInstance);
            assertThat(new VendorUrlDriver().getPropertyInfo(database.url(), null))
                    .extracting(info -> info.name)
                    .contains("braid.snapshot", "user");
        }
    }

    @Test
    void theSecondDriverDoesNotFindItselfIfAToolRegistersIt() throws SQLException {
        Driver driver = new VendorUrlDriver();
        DriverManager.registerDriver(driver);
        try {
            assertThatThrownBy(() -> driver.connect("jdbc:sqlserver://host.invalid", null))
                    .hasMessageContaining("com.microsoft.sqlserver:mssql-jdbc");
        } finally {
            DriverManager.deregisterDriver(driver);
        }
    }

    @OnServers
    void theDataSourceTakesEitherUrlAndALoginPerCall(Target target) throws SQLException {
        try (Database database = target.database()) {
            JdbcUrl url = JdbcUrl.parse(database.url());
            BraidDataSource source = new BraidDataSource();
            source.setLoginTimeout(30);
            source.setUser(url.parameter("user"));
            source.setPassword("wrong");
            SQLException refusal = catchThrowableOfType(
                    SQLException.class,
                    () -> DriverManager.getConnection(url.toString(), url.parameter("user"), "wrong"));
            for (String text : List.of(url.toString(), JdbcUrl.throughBraid(url.toString()))) {
                source.setUrl(text);
                try (Connection braid = source.getConnection(url.parameter("user"), url.parameter("password"))) {
                    assertThat(Sql.explain(braid, "SELECT 1")).contains("Forward");
                }
                assertThat(catchThrowableOfType(SQLException.class, source::getConnection)
                                .getSQLState())
                        .isEqualTo(refusal.getSQLState());
            }
        }
    }

    /** LibreOffice calls from native threads. */
    @Test
    void aThreadWithNoClassLoaderCanExplainAndBrowse() throws Exception {
        try (Database database = Target.POSTGRES.database("CREATE TABLE t (id INT)")) {
            FutureTask<String> calls = new FutureTask<>(() -> {
                Connection braid = database.braid("braid.catalog.again.url", database.url(), "braid.joinAt", "local");
                return Sql.rows(braid.getMetaData().getTables(null, "%", "t", null))
                        + Sql.explain(braid, "SELECT * FROM t, again.public.t u");
            });
            Thread thread = new Thread(calls);
            thread.setContextClassLoader(null);
            thread.start();
            assertThat(calls.get()).contains("again|public|t", "Federate");
        }
    }

    @Test
    void theDataSourceGivesUpOnASilentServer() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            BraidDataSource source = new BraidDataSource();
            assertThatThrownBy(source::getConnection).hasMessageContaining("setUrl");
            source.setUrl("jdbc:braid:mysql://127.0.0.1:" + silent.getLocalPort() + "/");
            source.setLoginTimeout(1);
            assertThatThrownBy(source::getConnection).isInstanceOf(SQLTimeoutException.class);
        }
    }
}
