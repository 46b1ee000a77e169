package io.braid.it.isolation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.braid.it.Database;
import io.braid.it.Heap;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What Braid leaves in logs and on disk. */
class TracesIT {
    @TempDir
    private Path temporary;

    @OnServers
    void noLogHasAParameterOrAJoinKey(Target target) throws SQLException {
        try (Database own = Target.POSTGRES.database(
                        "CREATE TABLE people (id int, name text)",
                        "INSERT INTO people VALUES (48271, 'Zelda'), (57113, 'Zelda')",
                        "ANALYZE");
                Database other = Orders.in(target, 60_000);
                PlanLog log = PlanLog.open()) {
            Connection braid = own.braid("braid.catalog.other.url", other.url());
            String sql = "SELECT o.id FROM people p JOIN other." + target.choose("public", other.name())
                    + ".orders o ON o.id = p.id WHERE p.name = ? AND o.note <> ? AND o.id <> ?";

            assertThat(Sql.rows(braid, sql, "Zelda", "Hyrule's", 31337)).containsExactlyInAnyOrder("48271", "57113");
            assertThatThrownBy(() -> Sql.rows(
                            own.braid("stringtype", "unspecified"), "SELECT * FROM people WHERE id = ?", "Zelda"))
                    .hasMessageContaining("Zelda");

            assertThat(log.records())
                    .map(LogRecord::getMessage)
                    .anyMatch(plan -> plan.contains("PushedKeys"))
                    .anyMatch(plan -> plan.contains("SQLState 22P02"))
                    .allSatisfy(plan -> assertThat(plan).doesNotContain("Zelda", "Hyrule", "31337", "48271", "57113"));
            assertThat(Sql.explainAnalyze(braid, sql, "Zelda", "Hyrule's", 31337))
                    .contains("48271");
        }
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void theNextProcessRemovesWhatAKilledOneLeft() throws Exception {
        try (Database database = Orders.in(Target.POSTGRES, 10)) {
            Process holder = new ProcessBuilder(Heap.command(128, temporary, Join.class, database.url(), "hold"))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            try {
                assertThat(holder.inputReader(StandardCharsets.UTF_8).readLine())
                        .isEqualTo("10");
                Heap.run(128, temporary, Join.class, database.url());
                assertThat(temporary).as("the files of a process that is alive").isNotEmptyDirectory();
            } finally {
                holder.destroyForcibly().waitFor();
            }

            Heap.run(128, temporary, Join.class, database.url());
            assertThat(temporary).isEmptyDirectory();
        }
    }

    /** DuckDB picks its library by these properties, and has none for an Intel Mac. */
    @Test
    void aDuckDbThatCannotLoadSaysWhyAndWhatToDo() throws Exception {
        try (Database database = Orders.in(Target.POSTGRES, 10)) {
            assertThat(Heap.run(128, temporary, OnAnIntelMac.class, database.url()))
                    .filteredOn(line -> line.startsWith("58000"))
                    .hasSize(2)
                    .allSatisfy(error -> assertThat(error)
                            .contains("Mac OS X x86_64", "libduckdb_java", "java.io.tmpdir", "Intel Mac"));
        }
    }

    static final class Join {
        private static final String SQL = "SELECT count(*) FROM orders JOIN other.public.orders o USING (id)";

        private Join() {}

        public static void main(String[] arguments) throws Exception {
            try (Connection braid = connect(arguments[0]);
                    ResultSet result = braid.createStatement().executeQuery(SQL)) {
                result.next();
                System.out.println(result.getInt(1));
                Thread.sleep(arguments.length > 1 ? 60_000 : 0);
            }
        }

        private static Connection connect(String url) throws SQLException {
            Properties properties = new Properties();
            properties.setProperty("braid.catalog.other.url", url);
            properties.setProperty("braid.joinAt", "local");
            return DriverManager.getConnection(JdbcUrl.throughBraid(url), properties);
        }
    }

    static final class OnAnIntelMac {
        private OnAnIntelMac() {}

        public static void main(String[] arguments) throws SQLException {
            try (Connection braid = Join.connect(arguments[0])) {
                System.setProperty("os.name", "Mac OS X");
                System.setProperty("os.arch", "x86_64");
                for (int attempt = 0; attempt < 2; attempt++) {
                    SQLException error = catchThrowableOfType(SQLException.class, () -> Sql.rows(braid, Join.SQL));
                    System.out.println(error.getSQLState() + " " + error.getMessage());
                }
            }
        }
    }
}
