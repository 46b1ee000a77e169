package io.braid.it.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Program;
import io.braid.it.Target;
import io.braid.testkit.Engine;
import io.braid.testkit.Front;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Libpq;
import io.braid.testkit.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL's own tests, directly and through a front that has a catalog. They run in the matrix's row {@code serve}. */
@EnabledIfEnvironmentVariable(named = "BRAID_TEST_SUITES_BIN", matches = ".+")
class SuitesIT {
    private static final Pattern VERDICT = Pattern.compile("(?m)^(not )?ok \\d+ +[-+] (\\S+)");

    private final Path programs = Path.of(System.getenv("BRAID_TEST_SUITES_BIN"));

    @TempDir
    private Path directory;

    @Test
    void theRegressionSuitePassesAllThatItDoesDirectly() throws Exception {
        List<String> direct = passed(false);

        assertThat(direct).hasSizeGreaterThan(220);
        assertThat(passed(true)).containsAll(direct);
    }

    @Test
    void everyPipelineIsAnsweredAsLibpqExpects() throws Exception {
        String program = programs.resolve("libpq_pipeline").toString();
        List<String> tests = Program.run(List.of(program, "tests"), Map.of(), "")
                .out()
                .lines()
                .toList();
        assertThat(tests).hasSize(13);
        try (Database database = Target.POSTGRES.database();
                Front front = frontBefore(database)) {
            for (String test : tests) {
                Program.run(
                                List.of(program, "-r", "700", test, "max_protocol_version=latest"),
                                Libpq.environment(front.url()),
                                "")
                        .assertSucceeded();
            }
        }
    }

    /** The suite needs a server to itself, which can read its files and load its library. */
    private List<String> passed(boolean throughFront) throws Exception {
        Path suite = programs.resolveSibling("source/src/test/regress");
        Path output = Files.createTempDirectory("braid-regress-");
        Path results = Files.createDirectory(output.resolve("results"));
        for (Path shared : List.of(output, results)) {
            Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxrwxrwx"));
        }
        try (Server server = Engine.POSTGRES.localServer()) {
            JdbcUrl url = server.createDatabase("regression");
            try (Front front = throughFront ? new Front(Fronts.java("-Xmx512m"), url, catalog()) : null) {
                Map<String, String> environment = new HashMap<>(Libpq.environment(throughFront ? front.url() : url));
                environment.remove("PGCLIENTENCODING");
                Program run = Program.run(
                        List.of(
                                programs.resolve("pg_regress").toString(),
                                "--use-existing",
                                "--bindir=" + programs,
                                "--inputdir=" + suite,
                                "--dlpath=" + suite,
                                "--outputdir=" + output,
                                "--schedule=" + suite.resolve("parallel_schedule")),
                        environment,
                        "");
                List<MatchResult> verdicts =
                        VERDICT.matcher(run.out()).results().toList();
                List<String> failed = verdicts.stream()
                        .filter(verdict -> verdict.group(1) != null)
                        .map(verdict -> verdict.group(2))
                        .toList();
                System.out.printf(
                        "Of %d tests, these fail, with their differences in %s: %s%n", verdicts.size(), output, failed);
                return verdicts.stream()
                        .map(verdict -> verdict.group(2))
                        .filter(test -> !failed.contains(test))
                        .toList();
            }
        }
    }

    private Front frontBefore(Database database) throws Exception {
        return Fronts.before(database, catalog());
    }

    private String catalog() {
        return "-Dbraid.catalog.sheets.url=" + directory.toUri();
    }
}
