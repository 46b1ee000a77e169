package io.braid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.entry;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What becomes of the URL and the properties. */
class ConnectTest {
    private static final String PASSWORD = "s3cr3t";

    private final Properties properties = new Properties();

    @AutoClose
    private RecordingDriver vendor;

    @BeforeEach
    void registerVendor() throws SQLException {
        vendor = RecordingDriver.register(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            //h/db?a=1&b=%26                                  | //h/db?a=1&b=%26
            //h/db?braid.fetchSize=5                          | //h/db
            //h/db?braid.fetchSize=5&a=1                      | //h/db?a=1
            //h/db?a=1&BRAID.FETCHSIZE=5&b=2                  | //h/db?a=1&b=2
            //h/db?braid.fetchSize=5&braid.snapshot=none&a=1  | //h/db?a=1
            mem:db;braid.snapshot=none;MODE=x                 | mem:db;MODE=x
            //braid.example/jdbc:braid:?a=braid.b             | //braid.example/jdbc:braid:?a=braid.b
            """)
    void theVendorGetsTheUrlWithoutBraidsParts(String typed, String sent) throws SQLException {
        connect("recording:" + typed).close();

        assertThat(vendor.url()).isEqualTo("jdbc:recording:" + sent);
    }

    @Test
    void theVendorGetsEveryOtherPropertyAndTheCallersAreUntouched() throws SQLException {
        Properties defaults = new Properties();
        defaults.setProperty("user", "me");
        Properties given = new Properties(defaults);
        given.put("timeout", 5);
        given.put("braid.parallelism", 2);
        given.setProperty("braid.memoryLimit", "");

        new BraidDriver().connect("jdbc:braid:recording:", given).close();

        assertThat(vendor.properties()).containsOnly(entry("user", "me"), entry("timeout", 5));
        assertThat(given).containsOnlyKeys("timeout", "braid.parallelism", "braid.memoryLimit");
    }

    @Test
    void theUrlWinsOverTheProperties() throws SQLException {
        properties.setProperty("braid.enabled", "true");

        try (Connection connection = connect("recording:?braid.Enabled=FALSE")) {
            assertThat(connection).isSameAs(vendor.answer(Connection.class));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            braid.paralelism=2                | Did you mean 'braid.parallelism'?
            braid.fetch_size=2                | Did you mean 'braid.fetchSize'?
            braid.numPartitions=2             | Did you mean 'braid.table.<table>.numPartitions'?
            braid.table.t.numPartition=2      | Did you mean 'numPartitions'?
            braid.table.t=2                   | needs a table and a hint
            braid.table.t.numPartitions=many  | Property 'braid.table.t.numPartitions'
            braid.table.t.lowerBound=2&braid.table.T.upperBound=1 | Swap them
            braid.enabled=yes                 | braid.enabled must be true or false
            braid.parallelism=0               | braid.parallelism must be a whole number from 1
            braid.maxConnections=-1           | braid.maxConnections must be a whole number from 0
            braid.snapshot=always             | braid.snapshot must be auto, lock or none
            braid.memoryLimit=512             | at least 1MB
            braid.memoryLimit=plenty          | such as 512MB
            braid.fetchSize=1%                | Write % as %25
            braid.password=s3cr3t             | Unknown property 'braid.password'
            """)
    void aBadPropertyIsNamedBeforeAnythingIsOpened(String property, String message) {
        assertRefused("recording:?password=" + PASSWORD + "&" + property, "22023", message);
        assertThat(vendor.url()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            absent://me:s3cr3t@h/db                    | No JDBC driver accepts this jdbc:absent: URL
            jdbc:recording:?password=s3cr3t            | Leave out the second
            recording://refused/db?password=s3cr3t&a=1 | refused/db?password=****&a=1
            recording://me:s3cr3t@refused/db           | //me:****@refused
            recording:refused;PWD=s3cr3t;a=1           | PWD=****;a=1
            recording:thin:me/s3cr3t@refused           | me/****@refused
            """)
    void aFailureToConnectDoesNotQuoteThePassword(String url, String message) {
        assertRefused(url, "08001", message);
    }

    private void assertRefused(String url, String state, String message) {
        assertThatExceptionOfType(SQLException.class)
                .isThrownBy(() -> connect(url))
                .withMessageContaining(message)
                .returns(state, SQLException::getSQLState)
                .satisfies(error -> assertThat(withCauses(error)).doesNotContain(PASSWORD));
    }

    private Connection connect(String afterPrefix) throws SQLException {
        return new BraidDriver().connect("jdbc:braid:" + afterPrefix, properties);
    }

    private static String withCauses(Throwable error) {
        StringWriter trace = new StringWriter();
        error.printStackTrace(new PrintWriter(trace));
        return trace.toString();
    }
}
