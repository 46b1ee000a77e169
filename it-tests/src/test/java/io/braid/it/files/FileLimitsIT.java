package io.braid.it.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Sql;
import io.braid.it.Target;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files at Braid's limits are read, those past them are refused, and a long read can be stopped. */
class FileLimitsIT {
    @TempDir
    private Path folder;

    private FileCatalog files;

    @BeforeEach
    void open() throws SQLException {
        files = new FileCatalog(folder, Target.POSTGRES);
    }

    @AfterEach
    void close() throws SQLException {
        files.close();
    }

    @Test
    void columns() throws Exception {
        files.write("most.csv", numbered("c", 4_096) + numbered("7", 4_096));
        files.write("more.csv", numbered("c", 4_097) + numbered("7", 4_097));

        assertThat(files.rows("SELECT c4095 + 1 FROM ~most")).containsExactly("74096");
        assertRefused("more", "4,096 columns");
    }

    @Test
    void characters() throws Exception {
        files.write("most.csv", "a,b\n1," + "é".repeat(3_999_999) + "\n2,x\n");
        files.write("more.csv", "a,b\n1,\"" + "x\n".repeat(2_100_000));
        files.write("json.jsonl", "{\"a\": \"" + "x".repeat(4_000_000) + "\"}");

        assertThat(files.rows("SELECT max(length(b)) FROM ~most")).containsExactly("3999999");
        assertRefused("more", "4,000,000 characters");
        assertRefused("json", "4,000,000 characters");
    }

    @Test
    void unpackedSize() throws Exception {
        try (OutputStream packed = new GZIPOutputStream(Files.newOutputStream(folder.resolve("text.csv.gz")));
                ZipOutputStream book = new ZipOutputStream(Files.newOutputStream(folder.resolve("book.xlsx")))) {
            book.putNextEntry(new ZipEntry("xl/worksheets/sheet1.xml"));
            byte[] lines = ("x".repeat(1023) + "\n").repeat(1024).getBytes(StandardCharsets.UTF_8);
            for (int megabytes = 0; megabytes < 70; megabytes++) {
                packed.write(lines);
                book.write(lines);
            }
        }

        assertRefused("text", "200 times its size");
        assertRefused("book", "200 times its size");
    }

    @Test
    void aRaggedRowFarDownIsAnError() throws Exception {
        files.write("t.csv", "a,b\n" + "1,2\n".repeat(40_000) + "3\n4,5\n");

        assertThatThrownBy(() -> files.rows("SELECT count(*) FROM ~t")).hasMessageContaining("t.csv, line 40002");
    }

    /** A pipe that is always fed is a file with no end, so the statement ends only if it is stopped. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theSearchForTypesCanBeStopped(boolean byTimeout) throws Exception {
        Path pipe = folder.resolve("t.jsonl");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        try (Connection braid = files.connect();
                Statement statement = braid.createStatement()) {
            statement.setQueryTimeout(byTimeout ? 1 : 0);
            CompletableFuture<Void> feeder = CompletableFuture.runAsync(() -> feed(pipe, byTimeout ? null : statement));

            assertThatThrownBy(() -> statement.executeQuery("SELECT count(*) FROM files.main.t"))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            stop -> assertThat(stop.getSQLState()).isEqualTo("57014"));
            feeder.join();
            assertThat(Sql.rows(braid, "SELECT 1")).containsExactly("1");
        }
    }

    private static void feed(Path pipe, @Nullable Statement toCancel) {
        try (OutputStream out = Files.newOutputStream(pipe)) {
            for (long batch = 0; ; batch++) {
                out.write("{\"n\": 1}\n".repeat(10_000).getBytes(StandardCharsets.UTF_8));
                if (batch == 5 && toCancel != null) {
                    toCancel.cancel();
                }
            }
        } catch (IOException readerHasGone) {
            // That is what ends it.
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void assertRefused(String table, String limit) {
        assertThatThrownBy(() -> files.rows("SELECT count(*) FROM ~" + table))
                .hasMessageContainingAll(table, limit)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        refusal -> assertThat(refusal.getSQLState()).isEqualTo("54000"));
    }

    private static String numbered(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).collect(Collectors.joining(",", "", "\n"));
    }

    /** Its middle is surveyed in parts, on a machine with the cores for that. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        7,8,2025-01-02          | 600001¦1200008.0¦2025-01-02 | ``
        7,0.25,2025-01-02 10:00 | 600001¦1200000.25¦2025-01-02 10:00:00 | ``
        7,#N/A,2025-01-02       | 600001¦1200000.0¦2025-01-02 | line 400002
        ,,                      | 600000¦1200000.0¦2025-01-01 | ``
        Total,8,2025-01-02      | 600001¦1200008.0¦2025-01-02 | line 400002
        7,8                     | ``                          | line 400002
        7,"8,2025-01-02         | ``                          | line 400002
        7,soon,2025-01-02       | ``                          | line 400002
        """)
    void oneLineOfALargeFileCounts(String line, String result, String message) throws Exception {
        files.write(
                "t.csv",
                "a,n,d\n" + "1,2.0,2025-01-01\n".repeat(400_000) + line + "\n" + "1,2,2025-01-01\n".repeat(200_000));
        String query = "SELECT count(*), sum(n), max(d) FROM ~t";

        if (result.isEmpty()) {
            assertThatThrownBy(() -> files.rows(query)).hasMessageContaining(message);
        } else {
            assertThat(files.rows(query)).containsExactly(result.replace('¦', '|'));
            assertThat(files.warnings()).contains(message);
        }
    }

    @Test
    void aLargeFileIsNotCutInsideQuotes() throws Exception {
        files.write("t.csv", "n,s\n" + ("1,\"" + "2,x\n".repeat(500) + "\"\n").repeat(5_000));

        assertThat(files.rows("SELECT count(*), sum(n) FROM ~t")).containsExactly("5000|5000");
    }
}
