package io.braid.it.files;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Target;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs {@code resources/text-files.txt}. Each of its lines has a CSV file, options, a query, and what must come of them: rows, with words of a
 * warning after {@code +}, or words of an error after {@code !}. In a file and among rows, {@code ¶} ends a line. The query may be only its select list.
 */
class TextFilesIT {
    @TempDir
    private static Path folder;

    private static FileCatalog files;

    @BeforeAll
    static void open() throws SQLException {
        files = new FileCatalog(
                folder,
                Target.POSTGRES,
                "CREATE TABLE own (n int, s text, d date)",
                "INSERT INTO own VALUES (1, 'a', '2025-01-01')");
    }

    @AfterAll
    static void close() throws SQLException {
        files.close();
    }

    static List<String> lines() throws IOException {
        try (InputStream text = requireNonNull(TextFilesIT.class.getResourceAsStream("/text-files.txt"))) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isEmpty() && !line.startsWith("## "))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("lines")
    void isReadOrRefused(String line) throws Exception {
        String[] parts = line.split(" ?» ?", -1);
        Files.deleteIfExists(folder.resolve("t.csv"));
        files.write("t.csv", parts[0].replace('¶', '\n').replace('→', '\t').replace('←', '\r'));
        String query = parts[2].startsWith("SELECT") ? parts[2] : "SELECT " + parts[2] + " FROM ~t";
        String[] options = parts[1].split(" & ", -1);

        if (parts[3].startsWith("!")) {
            assertThatThrownBy(() -> files.rows(query, options))
                    .isInstanceOf(SQLException.class)
                    .hasMessageContainingAll(parts[3].substring(1).split(" & ", -1));
            return;
        }
        String[] outcome = parts[3].split(" \\+ ", 2);
        assertThat(String.join("¶", files.rows(query, options))).isEqualTo(outcome[0]);
        if (outcome.length == 1) {
            assertThat(files.warnings()).isEmpty();
        } else {
            assertThat(files.warnings()).contains(outcome[1].split(" & ", -1));
        }
    }
}
