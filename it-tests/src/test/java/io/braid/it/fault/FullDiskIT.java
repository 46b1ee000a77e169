package io.braid.it.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.Program;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A spill that cannot be written. A limit on file sizes, in a JVM of its own, stands in for the full disk. */
@EnabledOnOs(OS.LINUX)
class FullDiskIT {
    @TempDir
    private Path spill;

    @OnServers
    void theResultFailsTheConnectionLivesAndNoFileStays(Target target) throws Exception {
        try (Database database = Orders.in(target, Faults.ROWS)) {
            Program program = Program.run(
                    Map.of(
                            "URL",
                            database.url(),
                            "TABLE",
                            "other." + target.choose("public", database.name()) + ".orders"),
                    "",
                    "-Djava.io.tmpdir=" + spill,
                    "-cp",
                    System.getProperty("java.class.path"),
                    Spiller.class.getName());
            assertThat(program.assertSucceeded().out().lines())
                    .containsExactly("58030", "60000", "58030", "60000", "58030", "60000");
            assertThat(spill).isEmptyDirectory();
        }
    }

    static final class Spiller {
        private Spiller() {}

        public static void main(String[] arguments) throws Exception {
            String url = System.getenv("URL");
            String table = System.getenv("TABLE");
            Properties properties = new Properties();
            properties.putAll(
                    Map.of("braid.memoryLimit", "1MB", "braid.catalog.other.url", url, "braid.joinAt", "local"));
            try (Connection braid = DriverManager.getConnection(JdbcUrl.throughBraid(url), properties)) {
                String count = "SELECT count(*) FROM orders JOIN " + table + " USING (id)";
                // DuckDB's own library must be unpacked first.
                Sql.rows(braid, count);
                new ProcessBuilder(
                                "prlimit", "--pid", "" + ProcessHandle.current().pid(), "--fsize=1000000")
                        .start()
                        .waitFor();

                for (String hint : List.of("'fetchSize' 500", "'numPartitions' 3")) {
                    ResultSet result = braid.createStatement()
                            .executeQuery(Faults.SCAN.replace("orders", "orders WITH (" + hint + ")"));
                    Sql.execute(braid, "UPDATE orders SET customer = 1 WHERE id = 1");
                    System.out.println(Faults.assertFails(result).getSQLState());
                    System.out.println(Sql.rows(braid, count).get(0));
                }
                String large = "SELECT a.note, b.note FROM orders a, " + table + " b WHERE b.id <= 40";
                System.out.println(catchThrowableOfType(SQLException.class, () -> Sql.rows(braid, large))
                        .getSQLState());
                System.out.println(Sql.rows(braid, count).get(0));
            }
        }
    }
}
