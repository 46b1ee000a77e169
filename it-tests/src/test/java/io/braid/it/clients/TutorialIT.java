package io.braid.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Program;
import io.braid.it.Target;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of the manual's tutorial in one shell, and compares what they print with what the page shows. */
class TutorialIT {
    private static final Pattern BLOCK = Pattern.compile("(?s)```(sh|text)\n(.*?)```");

    @Test
    void printsWhatItShows(@TempDir Path scratch) throws Exception {
        String page = Files.readString(Path.of("../docs/tutorial.md"));
        try (Database database = Target.POSTGRES.database()) {
            // The jar is built already.
            String script =
                    blocks(page, "sh").replaceFirst("mvn .*", "set -e; cd ..").replaceFirst("URL='.*'", "");
            Program shell = Program.run(
                    List.of("bash", "-c", script),
                    Map.of(
                            "URL",
                            database.url(),
                            "TMPDIR",
                            scratch.toString(),
                            "PATH",
                            Path.of(Program.java()).getParent() + File.pathSeparator + System.getenv("PATH")),
                    "");
            assertThat(withoutTimes(shell.assertSucceeded().out())).isEqualTo(withoutTimes(blocks(page, "text")));
        }
    }

    private static String blocks(String page, String language) {
        return BLOCK.matcher(page)
                .results()
                .filter(block -> block.group(1).equals(language))
                .map(block -> block.group(2))
                .collect(Collectors.joining());
    }

    private static String withoutTimes(String output) {
        return output.replaceAll(" +[\\d.]+ (m?s|times)\\b", " TIME").replaceAll("(?m) +$", "");
    }
}
