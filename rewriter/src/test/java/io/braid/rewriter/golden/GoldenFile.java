package io.braid.rewriter.golden;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;

/**
 * A file of cases. Each is a line of options, a statement, a line of four dashes and what is expected, and ends at an empty line.
 * Lines that start with {@code #} are comments. {@code -Dgolden=write} rewrites the expected parts, to be read in the diff.
 */
final class GoldenFile {
    private static final Path DIRECTORY = Path.of("src/test/resources/golden");

    interface Subject {
        List<String> run(List<String> options, String statement) throws SQLException;
    }

    private GoldenFile() {}

    static void check(String name, Subject subject) throws IOException {
        StringJoiner actual = new StringJoiner("\n\n", "", "\n");
        for (String each : read(name).strip().split("\n\n", -1)) {
            String input = each.split("\n----", 2)[0];
            List<String> lines =
                    input.lines().filter(line -> !line.startsWith("#")).toList();
            actual.add(input + "\n----\n"
                    + outcome(
                            subject,
                            List.of(lines.get(0).split(" ")),
                            String.join("\n", lines.subList(1, lines.size()))));
        }
        compare(name, actual.toString());
    }

    static String outcome(Subject subject, List<String> options, String statement) {
        try {
            return String.join("\n", subject.run(options, statement));
        } catch (SQLException e) {
            return "error " + e.getSQLState() + ": " + e.getMessage();
        }
    }

    static void compare(String name, String actual) throws IOException {
        if ("write".equals(System.getProperty("golden"))) {
            Files.writeString(DIRECTORY.resolve(name), actual);
        }
        assertThat(actual.lines().toList())
                .as(name)
                .containsExactlyElementsOf(read(name).lines().toList());
    }

    private static String read(String name) throws IOException {
        return Files.readString(DIRECTORY.resolve(name));
    }
}
