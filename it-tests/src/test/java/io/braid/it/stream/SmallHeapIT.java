package io.braid.it.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.io.TempDir;

/** Results of about twice the heap, with default settings, in a JVM of their own. */
class SmallHeapIT {
    private static final int ROWS = 100_000;
    private static final int WIDE_ROWS = 120;

    @TempDir
    private Path spoolDirectory;

    @OnServers
    void manyRowsWideRowsAndASpoolAllFit(Target target) throws Exception {
        try (Database database = Orders.in(
                target,
                ROWS,
                "CREATE TABLE documents (id INT PRIMARY KEY, note " + target.choose("text", "LONGTEXT") + ")",
                "INSERT INTO documents SELECT id, REPEAT(note, 10000) FROM orders WHERE id <= " + WIDE_ROWS,
                target.choose("ANALYZE documents", "ANALYZE TABLE documents"))) {
            Process child = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx64m",
                            "-Djava.io.tmpdir=" + spoolDirectory,
                            "-cp",
                            System.getProperty("java.class.path"),
                            Reader.class.getName(),
                            database.braidUrl())
                    .redirectErrorStream(true)
                    .start();
            try {
                assertThat(new String(child.getInputStream().readAllBytes(), UTF_8).lines())
                        .containsExactly(
                                "many 120000000",
                                "spooled 120000000",
                                "wide 120000000",
                                "prepared 120000000",
                                "outgrown 120000000");
                assertThat(child.waitFor()).isZero();
            } finally {
                child.destroyForcibly();
            }
            assertThat(spoolDirectory).isEmptyDirectory();
        }
    }

    /** Prints how many characters each result has. */
    static final class Reader {
        private Reader() {}

        public static void main(String[] arguments) throws SQLException {
            try (Connection connection = DriverManager.getConnection(arguments[0]);
                    PreparedStatement many = connection.prepareStatement("SELECT REPEAT(note, 12) FROM orders");
                    PreparedStatement wide = connection.prepareStatement("SELECT note FROM documents");
                    PreparedStatement prepared =
                            connection.prepareStatement("SELECT note FROM documents WHERE id > ?")) {
                print("many", many.executeQuery());
                ResultSet spooled = many.executeQuery();
                connection.createStatement().executeUpdate("DELETE FROM orders WHERE id = 1");
                print("spooled", spooled);
                print("wide", wide.executeQuery());
                prepared.setInt(1, 0);
                print("prepared", prepared.executeQuery());
                for (int small = 1; small < 6; small++) {
                    Sql.rows(connection, "SELECT REPEAT(note, 12) FROM orders WHERE id <= " + small);
                }
                connection
                        .createStatement()
                        .executeUpdate("INSERT INTO orders (id, note) SELECT 1, note FROM orders WHERE id = 2");
                print(
                        "outgrown",
                        connection
                                .createStatement()
                                .executeQuery("SELECT REPEAT(note, 12) FROM orders WHERE id <= " + ROWS));
            }
        }

        private static void print(String name, ResultSet result) throws SQLException {
            long characters = 0;
            while (result.next()) {
                characters += result.getString(1).length();
            }
            System.out.println(name + " " + characters);
        }
    }
}
