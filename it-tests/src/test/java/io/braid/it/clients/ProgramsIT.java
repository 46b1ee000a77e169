package io.braid.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Jars;
import io.braid.it.Program;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** Tools that run as programs of their own, given only {@code braid-all.jar} and a URL. */
class ProgramsIT {
    private static final Path CLIENTS = Path.of("target/clients");

    @TempDir
    private Path directory;

    @OnBothServers
    void sqllineBrowsesQueriesAndWrites(Target target) throws Exception {
        try (Database database = Shop.on(target)) {
            Path script = Files.write(
                    directory.resolve("script.sql"),
                    List.of(
                            "!primarykeys refunds",
                            "EXPLAIN FORMATTED " + Shop.ORDERS_PER_GRADE + ";",
                            Shop.ORDERS_PER_GRADE + ";",
                            "SELECT note FROM orders WITH ('fetchSize' 10) WHERE note ILIKE 'NOTE 77.%';",
                            "INSERT INTO refunds VALUES (1, 7);"));
            JdbcUrl url = JdbcUrl.parse(database.url());
            Program sqlline = Program.run(
                    Map.of(),
                    "",
                    "-Duser.home=" + directory,
                    "-cp",
                    CLIENTS.resolve("sqlline.jar") + File.pathSeparator + Jars.BRAID_ALL,
                    "sqlline.SqlLine",
                    "-u",
                    JdbcUrl.throughBraid(url.toString()),
                    "-n",
                    url.parameter("user"),
                    "-p",
                    url.parameter("password"),
                    "--outputformat=csv",
                    "--run=" + script);
            assertThat(sqlline.assertSucceeded().out())
                    .contains("'refunds','id'", "'Rewrite ", "'grade 0','9000'", "'grade 1','9000'", "'Note 77.");
            assertThat(Sql.rows(database.stock(), "SELECT * FROM refunds")).containsExactly("1|7");
        }
    }

    @OnBothServers
    void schemaSpyDescribesTheSchemaAsWithTheStockDriver(Target target) throws Exception {
        target.assumeStockDriverListsKeywords();
        try (Database database = Shop.on(target)) {
            String braid = describe(target, database, "io.braid.BraidDriver", "jdbc:braid:");
            assertThat(braid)
                    .contains(
                            "name=\"orders\"",
                            "<child catalog=\"" + database.name() + "\" column=\"order_id\"",
                            "numRows=");
            assertThat(braid)
                    .isEqualTo(describe(
                            target,
                            database,
                            target.choose("org.postgresql.Driver", "com.mysql.cj.jdbc.Driver"),
                            "jdbc:"));
        }
    }

    private String describe(Target target, Database database, String driver, String prefix) throws Exception {
        JdbcUrl url = JdbcUrl.parse(database.url());
        Path output = Files.createTempDirectory(directory, "schemaspy");
        Path type = Files.write(
                output.resolve("type.properties"),
                List.of(
                        "extends=" + target.choose("pgsql11", "mysql"),
                        "driver=" + driver,
                        "connectionSpec=" + prefix + url.scheme() + "://<hostOptionalPort>/<db>"));
        Program.run(
                        Map.of(),
                        "",
                        "-jar",
                        CLIENTS.resolve("schemaspy.jar").toString(),
                        "-t",
                        type.toString(),
                        "-dp",
                        Jars.BRAID_ALL.toString(),
                        "-host",
                        url.host(),
                        "-port",
                        String.valueOf(url.port()),
                        "-db",
                        url.database(),
                        "-s",
                        target.choose("public", url.database()),
                        "-u",
                        url.parameter("user"),
                        "-p",
                        url.parameter("password"),
                        "-o",
                        output.toString(),
                        "-nohtml")
                .assertSucceeded();
        return Files.readString(
                output.resolve(url.database() + "." + target.choose("public", url.database()) + ".xml"));
    }
}
