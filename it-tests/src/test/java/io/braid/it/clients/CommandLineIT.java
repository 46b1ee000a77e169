package io.braid.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Jars;
import io.braid.it.Program;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code java -jar braid-all.jar}. */
class CommandLineIT {
    private static final String[] NOTES = {
        "CREATE TABLE notes (id INT PRIMARY KEY, note VARCHAR(30))",
        "INSERT INTO notes VALUES (1, 'Zoë, \"Z\"'), (2, ''), (3, NULL), (-4, '=1+1'), (50, 'a\nb'), (60, '-5')"
    };
    private static final String ALL_NOTES = "SELECT id, note FROM notes ORDER BY id";

    @TempDir
    private Path directory;

    @OnBothServers
    void printsATableAndTakesThePasswordFromTheEnvironment(Target target) throws Exception {
        try (Database database = target.database(NOTES)) {
            Program program = Program.run(
                    Map.of("BRAID_PASSWORD", password(database)),
                    "",
                    "-jar",
                    Jars.BRAID_ALL.toString(),
                    withoutPassword(database),
                    "-- my notes\n" + ALL_NOTES);
            assertThat(program.assertSucceeded().out()).startsWith("""
                    id | note
                    ---+---------
                    -4 | =1+1
                     1 | Zoë, "Z"
                     2 |\s
                     3 | NULL
                    50 | a\\x0ab
                    60 | -5
                    (6 rows,\s""");
        }
    }

    @Test
    void csvTellsNullFromEmptyAndKeepsFormulasAsText() throws Exception {
        try (Database database = Target.POSTGRES.database(NOTES)) {
            String csv = "id,note\n-4,%s=1+1\n1,\"Zoë, \"\"Z\"\"\"\n2,\"\"\n3,\n50,\"a\nb\"\n60,-5\n";
            Program guarded = cli("--csv", database.url(), ALL_NOTES);
            assertThat(guarded.out()).isEqualTo(csv.formatted("'"));
            assertThat(guarded.err()).contains("1 texts", "--verbatim");
            assertThat(cli("--csv", "--verbatim", database.url(), ALL_NOTES).out())
                    .isEqualTo(csv.formatted(""));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.tsv", "out.csv.gz", "out.jsonl", "out.JSONL.gz", "out.xlsx"})
    void aFileThatItWritesIsReadBackAsTheSameTable(String name) throws Exception {
        String values =
                "VALUES (1, '=1+1', 1234.50, DATE '2025-12-31', TIMESTAMP '2025-12-31 23:59:59.5', true), (2, E' a\\t\"b\"\\r\\n_x0041_\\x01<&', NULL, NULL, NULL, false)";
        String query = "SELECT id, note, amount::numeric(6, 2), day, seen, ok FROM %s ORDER BY id";
        String typed = query.formatted("(" + values + ") t(id, note, amount, day, seen, ok)");
        try (Database database = Target.POSTGRES.database()) {
            cli("--verbatim", "-o", directory.resolve(name).toString(), database.url(), typed)
                    .assertSucceeded();

            assertThat(Sql.rows(
                            database.braid("braid.catalog.files.url", "file:" + directory),
                            query.formatted("files.main.out")))
                    .isEqualTo(Sql.rows(database.stock(), typed));
        }
    }

    @Test
    void textStaysTextInJsonAndInASheet() throws Exception {
        String query =
                "SELECT '007' AS v, 12345678901234567890.5 AS v, 'NaN'::float8 AS f, E'{\"a\":\\n1.10}'::json AS j, NULL AS n, '=1+1' AS s FROM generate_series(1, 2)";
        try (Database database = Target.POSTGRES.database()) {
            for (String name : List.of("a.json", "b.xlsx", "c.tsv")) {
                cli("-o", directory.resolve(name).toString(), database.url(), query)
                        .assertSucceeded();
            }
            String row =
                    "{\"v\":\"007\",\"v_2\":12345678901234567890.5,\"f\":\"NaN\",\"j\":{\"a\":1.10},\"n\":null,\"s\":\"=1+1\"}";

            assertThat(directory.resolve("a.json")).hasContent("[\n" + row + ",\n" + row + "\n]");
            assertThat(Sql.rows(
                            database.braid("braid.catalog.files.url", "file:" + directory),
                            "SELECT DISTINCT v, v_2, s FROM files.main.b"))
                    .containsExactly("007|12345678901234567890.5|=1+1");
            assertThat(directory.resolve("c.tsv")).content().contains("\t'=1+1\n");
            assertThat(cli("-o", directory.resolve("d.xls").toString(), database.url(), query)
                            .err())
                    .contains("does not write", ".xlsx");
            assertThat(directory.resolve("d.xls")).doesNotExist();
        }
    }

    @OnBothServers
    void takesAScriptFromAFileAndAUrlWithNoJdbc(Target target) throws Exception {
        Path script = Files.writeString(
                directory.resolve("notes.sql"),
                "\uFEFF-- Zoë's\nSELECT count(*) AS n FROM notes;\n",
                StandardCharsets.UTF_16LE);
        try (Database database = target.database(NOTES)) {
            JdbcUrl jdbc = JdbcUrl.parse(database.url());
            String url = database.url()
                    .replaceFirst("^jdbc:", "")
                    .replaceFirst("//", "//" + jdbc.parameter("user") + ":" + jdbc.parameter("password") + "@")
                    .replaceAll("(?<=[?&])(user|password)=[^&]*&?", "");

            assertThat(cli("--csv", "-f", script.toString(), url)
                            .assertSucceeded()
                            .out())
                    .isEqualTo("n\n6\n");
            assertThat(cli("-f", script.toString(), url, "SELECT 1").status()).isEqualTo(2);
            assertThat(cli("-f", "gone.sql", url).err()).contains("no file gone.sql");
        }
    }

    @Test
    void streamsMoreThanItsHeapAndKeepsTheOldFileIfTheQueryFails() throws Exception {
        try (Database database = Target.POSTGRES.database()) {
            String file = directory.resolve("out.csv").toString();
            String sql = "SELECT i, repeat('x', 200), 1 / (%d - i) FROM generate_series(1, 500000) i";
            Program.run(
                            Map.of(),
                            sql.formatted(0),
                            "-Xmx64m",
                            "-jar",
                            Jars.BRAID_ALL.toString(),
                            "--csv",
                            "-o",
                            file,
                            database.url(),
                            "-")
                    .assertSucceeded();
            long size = Files.size(Path.of(file));
            assertThat(size).isGreaterThan(100_000_000);

            Program failed = cli("--csv", "-o", file, database.url(), sql.formatted(100_000));
            assertThat(failed.status()).isEqualTo(1);
            assertThat(failed.err()).contains("division by zero", "22012").doesNotContain("\tat ");
            assertThat(directory.toFile().listFiles()).singleElement().matches(kept -> kept.length() == size);
        }
    }

    @OnBothServers
    void runsAScriptInTurnAndNeverReplacesAFileWithLessThanItsResult(Target target) throws Exception {
        try (Database database = target.database(NOTES)) {
            Path file = directory.resolve("out.CSV");
            String change = "UPDATE notes SET note = 'a;b' WHERE id = 2; -- ;\n";
            String query = "SELECT note FROM notes WHERE id = 2;";
            Program saved =
                    cli("-o", file.toString(), database.url(), change + query).assertSucceeded();
            assertThat(saved.err()).contains("1 rows changed");
            assertThat(file).hasContent("note\na;b\n");

            assertThat(cli("-o", file.toString(), database.url(), change)
                            .assertSucceeded()
                            .err())
                    .contains("is as it was");
            assertThat(cli("-o", file.toString(), database.url(), "SELECT 1; SELECT 2")
                            .err())
                    .contains("second result");
            assertThat(file).hasContent("note\na;b\n");

            assertThat(cli(database.url(), query + "; SELECT 40 + 2")
                            .assertSucceeded()
                            .out())
                    .contains("a;b", "42");
        }
    }

    @OnBothServers
    void explainsAndCompares(Target target) throws Exception {
        try (Database database = Shop.on(target)) {
            assertThat(cli("--explain", database.braidUrl(), Shop.ORDERS_PER_GRADE)
                            .out())
                    .startsWith("== Physical Plan ==\nRewrite");
            Program hinted =
                    cli("--compare", database.url(), "SELECT * FROM orders WITH ('numPartitions' 4) ORDER BY id");
            assertThat(hinted.assertSucceeded().out())
                    .containsPattern("Braid +20,000 rows +[\\d.]+ s\nStock driver +20,000 rows")
                    .contains("The rows agree, in the same order.");
        }
    }

    @Test
    void compareReportsRowsThatDifferAndRefusesAWrite() throws Exception {
        try (Database database = Target.POSTGRES.database(NOTES)) {
            Program differing = cli("--compare", database.url(), "SELECT pg_backend_pid()");
            assertThat(differing.status()).isEqualTo(3);
            assertThat(differing.out()).contains("DIFFER");

            assertThat(cli("--compare", database.url(), "DELETE FROM notes").err())
                    .contains("twice");
            assertThat(Sql.rows(database.stock(), "SELECT count(*) FROM notes")).containsExactly("6");
        }
    }

    /** util-linux's {@code script} gives it a terminal. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void promptsForThePasswordAndShowsProgressOnATerminal() throws Exception {
        try (Database database = Target.POSTGRES.database()) {
            String command = "'%s' -jar '%s' '%s' 'SELECT pg_sleep(1), 40 + 2'"
                    .formatted(Program.java(), Jars.BRAID_ALL, withoutPassword(database));
            Program program =
                    Program.run(List.of("script", "-qec", command, "/dev/null"), Map.of(), password(database) + "\n");
            assertThat(program.assertSucceeded().out()).contains("Password: ", "0 rows, 1 s", " 42");
        }
    }

    @Test
    void theCommandLineAndTheDriverTellOneVersion() throws Exception {
        String version = cli("--version").assertSucceeded().out().strip();
        assertThat(version).matches("Braid \\d+\\.\\d+\\.\\d+.*");
        try (Database database = Target.POSTGRES.database()) {
            assertThat(database.braid().getMetaData().getDriverVersion()).endsWith("(" + version + ")");
            Driver driver = DriverManager.getDriver(database.braidUrl());
            assertThat(version).startsWith("Braid " + driver.getMajorVersion() + "." + driver.getMinorVersion() + ".");
        }
    }

    @Test
    void badUsageNamesTheCause() throws Exception {
        assertThat(cli("host/db", "SELECT 1").err()).startsWith("Error: The URL must begin with jdbc:");
        Program unknown = cli("--explian", "jdbc:h2:mem:", "SELECT 1");
        assertThat(unknown.status()).isEqualTo(2);
        assertThat(unknown.err()).contains("--explain");
    }

    @Test
    void aUrlMayHaveStraySpacesAndCapitalsAndBooleansAreWords() throws Exception {
        try (Database database = Target.POSTGRES.database()) {
            String url = database.braidUrl().replace("jdbc:braid:postgresql:", " JDBC:Braid:PostgreSQL:") + " ";

            assertThat(cli("--csv", url, "SELECT true AS a, false AS b, NULL::bool AS c")
                            .out())
                    .isEqualTo("a,b,c\ntrue,false,\n");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void anArgumentThatTheLocaleHasGarbledIsAnError() throws Exception {
        String command = "'%s' -jar '%s' jdbc:duckdb: \"SELECT '$(printf 'Zo\\353')'\""
                .formatted(Program.java(), Jars.BRAID_ALL);

        Program program = Program.run(List.of("sh", "-c", command), Map.of("LC_ALL", "C"), "");

        assertThat(program.status()).isEqualTo(1);
        assertThat(program.err()).contains("locale");
    }

    @Test
    void aPropertiesFileThatCannotBeReadIsNamedWithTheCause() throws Exception {
        Map<Path, String> causes = Map.of(
                directory.resolve("missing"),
                "no such file",
                directory,
                "no such file",
                Files.write(directory.resolve("latin"), new byte[] {'a', '=', (byte) 0xEB}),
                "not UTF-8",
                Files.writeString(directory.resolve("windows"), "a=C:\\users"),
                "backslash");
        for (Map.Entry<Path, String> cause : causes.entrySet()) {
            String file = cause.getKey().toString();
            assertThat(cli("--properties", file, "jdbc:duckdb:", "SELECT 1").err())
                    .contains(file, cause.getValue());
        }
    }

    private static Program cli(String... arguments) throws Exception {
        return Program.run(
                Map.of(),
                "",
                Stream.concat(Stream.of("-jar", Jars.BRAID_ALL.toString()), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    private static String password(Database database) {
        return JdbcUrl.parse(database.url()).parameter("password");
    }

    private static String withoutPassword(Database database) {
        return database.braidUrl().replaceFirst("&password=[^&]*", "");
    }
}
