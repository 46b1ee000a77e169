package io.braid.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.braid.testkit.JdbcUrl;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a tool asks of the driver before it has a connection. */
class DriverIT {
    private static final List<String> BRAID_PROPERTIES = List.of(
            "braid.enabled",
            "braid.fetchSize",
            "braid.snapshot",
            "braid.memoryLimit",
            "braid.parallelism",
            "braid.maxConnections");

    @Test
    void leavesOtherUrlsToOtherDrivers() throws SQLException {
        assertThat(braid().acceptsURL("jdbc:h2:mem:")).isFalse();
        assertThat(braid().connect("jdbc:h2:mem:", new Properties())).isNull();
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"", "jdbc:braid:", "jdbc:braid:postgresql:", "jdbc:braid:mysql://", "jdbc:braid:unknown:"})
    void listsItsPropertiesForAnUnfinishedUrl(String url) throws SQLException {
        assertThat(propertyNames(braid(), url, null)).containsAll(BRAID_PROPERTIES);
        assertThat(propertyNames(braid(), url, new Properties())).containsAll(BRAID_PROPERTIES);
    }

    @OnServers
    void listsTheVendorsPropertiesToo(Target target) throws SQLException {
        try (Database database = target.database()) {
            Driver vendor = DriverManager.getDriver(database.url());
            assertThat(propertyNames(braid(), database.braidUrl(), new Properties()))
                    .containsAll(BRAID_PROPERTIES)
                    .containsAll(propertyNames(vendor, database.url(), new Properties()));
        }
    }

    @OnServers
    void aRefusedLoginKeepsItsStateAndHidesThePassword(Target target) throws SQLException {
        try (Database database = target.database()) {
            JdbcUrl server = JdbcUrl.parse(database.url());
            String url = new JdbcUrl(
                            server.scheme(),
                            server.host(),
                            server.port(),
                            server.database(),
                            "user=stranger&password=open-sesame")
                    .text();
            SQLException expected = refusal(url);
            SQLException actual = refusal(JdbcUrl.throughBraid(url));
            assertThat(actual.getSQLState()).isEqualTo(expected.getSQLState());
            assertThat(actual.getMessage()).doesNotContain("open-sesame");
        }
    }

    private static SQLException refusal(String url) {
        return catchThrowableOfType(
                SQLException.class, () -> DriverManager.getConnection(url).close());
    }

    private static Driver braid() throws SQLException {
        return DriverManager.getDriver("jdbc:braid:h2:mem:");
    }

    private static List<String> propertyNames(Driver driver, String url, Properties known) throws SQLException {
        return Arrays.stream(driver.getPropertyInfo(url, known))
                .map(property -> property.name)
                .toList();
    }
}
