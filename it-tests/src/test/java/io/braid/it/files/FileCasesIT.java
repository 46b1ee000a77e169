package io.braid.it.files;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each folder in {@code resources/file-cases} is a catalog. Its {@code query.sql}, with any {@code properties}, must give the rows of {@code expect.txt}.
 * A first line {@code or an error with WORDS} there allows such an error.
 */
class FileCasesIT {
    private static final String ALLOWED = "or an error with ";

    static List<Path> cases() throws Exception {
        try (Stream<Path> folders = Files.list(Path.of(
                requireNonNull(FileCasesIT.class.getResource("/file-cases")).toURI()))) {
            return folders.filter(folder -> folder.getFileName().toString().contains(System.getProperty("case", "")))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void givesItsRows(Path folder) throws Exception {
        List<String> expected = new ArrayList<>(Files.readAllLines(folder.resolve("expect.txt")));
        String words = expected.get(0).startsWith(ALLOWED) ? expected.remove(0).substring(ALLOWED.length()) : null;
        List<String> properties = new ArrayList<>(List.of("braid.catalog.files.url", "file:" + folder));
        if (Files.exists(folder.resolve("properties"))) {
            Files.readAllLines(folder.resolve("properties"))
                    .forEach(line -> properties.addAll(List.of(line.split("=", 2))));
        }
        String query = Files.readString(folder.resolve("query.sql"));
        if (query.contains("trim_scale")) {
            Target.assumePostgres(13);
        }
        try (Database own = Target.POSTGRES.database()) {
            assertThat(Sql.rows(own.braid(properties.toArray(String[]::new)), query))
                    .containsExactlyInAnyOrderElementsOf(expected);
        } catch (SQLException e) {
            if (words == null) {
                throw e;
            }
            assertThat(e.getMessage()).startsWith("Cannot read ").contains(words);
        }
    }
}
