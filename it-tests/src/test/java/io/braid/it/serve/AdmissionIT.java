package io.braid.it.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.braid.it.Database;
import io.braid.it.Eventually;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.Engine;
import io.braid.testkit.Front;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Server;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who gets in, on a server of this test's own whose rules for logins it has changed. */
class AdmissionIT {
    @TempDir
    private static Path directory;

    private static Server server;
    private static Database database;
    private static Certificates tls;
    private static Front local;
    private static Front open;

    @BeforeAll
    static void start() throws Exception {
        assumeFalse("docker".equals(System.getenv("BRAID_TEST_SERVERS")), "It needs the server's programs");
        server = Engine.POSTGRES.localServer();
        tls = Certificates.create(directory, "EC");
        database = Target.POSTGRES.databaseOn(
                server,
                "CREATE ROLE trusted LOGIN",
                "CREATE ROLE unlisted LOGIN PASSWORD 'secret'",
                "CREATE ROLE plain LOGIN PASSWORD 'secret'",
                "CREATE ROLE tenant LOGIN PASSWORD 'secret'",
                "SET password_encryption = md5",
                "CREATE ROLE older LOGIN PASSWORD 'secret'",
                "CREATE TABLE notes AS SELECT i AS id, 'x' AS note FROM generate_series(1, 9) i",
                "GRANT SELECT ON notes TO PUBLIC",
                serverFile("server.crt", Files.readString(tls.certificate())),
                serverFile("server.key", Files.readString(tls.key())),
                serverFile("pg_hba.conf", """
                        host all trusted all trust
                        host all plain all password
                        hostssl all tenant all scram-sha-256
                        host all braid,unlisted,older all md5"""),
                "ALTER SYSTEM SET ssl = on",
                "SELECT pg_reload_conf()");
        String users = "--users=braid,trusted,plain,tenant,older";
        local = Fronts.before(database, users);
        open = Fronts.before(
                database, users, "--listen", "0.0.0.0:0", "--tls-cert=" + tls.certificate(), "--tls-key=" + tls.key());
    }

    @AfterAll
    static void stop() {
        Stream.of(local, open).filter(Objects::nonNull).forEach(Front::close);
        Optional.ofNullable(server).ifPresent(Server::close);
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "tenant", "older"})
    void theServerJudgesEachPassword(String user) throws Exception {
        String verified = "&sslmode=verify-full&sslrootcert=" + tls.certificate();
        for (JdbcUrl url : List.of(
                as(local, user, "secret"),
                as(open, user, "secret" + verified),
                as(open, user, "secret" + verified + "&sslNegotiation=direct"))) {
            try (Connection front = url.connect()) {
                assertThat(Sql.rows(front, "SELECT current_user, ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"))
                        .containsExactly(user + "|t");
            }
        }
        assertRefused(as(local, user, "wrong"), "28P01", "password authentication failed");
    }

    @Test
    void aLoginThatIsNotListedIsNotTried() {
        assertRefused(as(local, "unlisted", "secret"), "28000", "not among those");
    }

    @Test
    void beyondLoopbackAClientNeedsTlsAndAPassword() throws Exception {
        as(local, "trusted", "").connect().close();

        assertRefused(as(open, "trusted", "any"), "28000", "with no password");
        assertRefused(as(open, "plain", "secret&sslmode=disable"), "28000", "only connections with TLS");
        assertThatThrownBy(() -> Fronts.before(database, "--listen", "0.0.0.0:0"))
                .hasMessageContaining("Give --tls-cert and --tls-key");
    }

    @Test
    void theUrlsDemandsOnTheServerHold() throws Exception {
        try (Front bound = Fronts.before(database, "--users=tenant,plain", "-DchannelBinding=require")) {
            as(bound, "tenant", "secret").connect().close();

            assertRefused(as(bound, "plain", "secret"), "28000", "channel binding");
        }
    }

    @Test
    void aClientCannotReachBraidsPropertiesOrTheReadersUrl() throws Exception {
        assertRefused(as(local, "plain", "secret&options=-c%20braid.catalog.x.url=file:/"), "28000", "cannot set");
        String name = "odd?braid.threshold=x&user=braid";
        database.execute("CREATE DATABASE \"" + name + "\" TEMPLATE template0");
        try (Connection front =
                local.url().withDatabase(URLEncoder.encode(name, UTF_8)).connect()) {
            Sql.execute(front, "CREATE TABLE t AS SELECT generate_series(1, 9) AS id");

            assertThat(Sql.explainAnalyze(front, "SELECT id FROM t WITH ('numPartitions' 2, 'partitionColumn' 'id')"))
                    .contains("Partitions: 2");
        }
    }

    @Test
    void aLoginSeesOnlyItsOwnHistory() throws Exception {
        String marked = "SELECT count(*) FROM braid.runtime.queries WHERE query LIKE '%AS marked%'";
        try (Connection one = as(local, "plain", "secret").connect();
                Connection other = as(local, "older", "secret").connect()) {
            Sql.rows(one, "SELECT 1 AS marked");

            assertThat(Sql.rows(one, marked)).containsExactly("1");
            assertThat(Sql.rows(other, marked)).containsExactly("0");
        }
    }

    @Test
    void eachClientIsOneLineOfTheLog() throws Exception {
        try (Wire wire = Wire.to(local.url())) {
            wire.logIn(local.url(), Wire.VERSION_3_0, "application_name", "one\n\"two\u001b");
            wire.exchange(Wire.query("SELECT 'private'"));
            wire.send(Wire.Request.of('X'));
        }

        Eventually.soon(() -> assertThat(local.log())
                .containsPattern("user=\"braid\" .* application=\"one\\?'two\\?\" .* statements=1 by_braid=0 left\n")
                .doesNotContain("private", "secret", local.url().parameter("password")));
    }

    private static String serverFile(String name, String content) {
        return "COPY (SELECT regexp_split_to_table('%s', '\\n')) TO PROGRAM 'cat >%2$s && chmod 600 %2$s'"
                .formatted(content, name);
    }

    private static JdbcUrl as(Front front, String user, String password) {
        JdbcUrl url = front.url();
        return new JdbcUrl(
                url.scheme(), url.host(), url.port(), url.database(), "user=" + user + "&password=" + password);
    }

    private static void assertRefused(JdbcUrl url, String state, String cause) {
        assertThatThrownBy(url::connect).hasMessageContaining(cause).hasFieldOrPropertyWithValue("SQLState", state);
    }
}
