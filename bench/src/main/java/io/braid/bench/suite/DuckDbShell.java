package io.braid.bench.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.bench.measure.Checksum;
import io.braid.testkit.JdbcUrl;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** DuckDB's own program, with its scanners, and with PostgreSQL attached as {@code pg} and any MySQL as {@code my}. */
final class DuckDbShell implements AutoCloseable {
    private static final String END = "end of the result";

    private final Process process;
    private final BufferedReader output;
    private final Writer input;

    private DuckDbShell(Process process) {
        this.process = process;
        this.output = process.inputReader(UTF_8);
        this.input = process.outputWriter(UTF_8);
    }

    static DuckDbShell start(Path programs, List<JdbcUrl> servers) throws IOException {
        // Debian builds the scanners itself, so they lack the signature of DuckDB's makers.
        DuckDbShell shell = new DuckDbShell(new ProcessBuilder(
                        programs.resolve("duckdb").toString(), "-unsigned", "-batch", "-bail", "-list", "-noheader")
                .redirectError(Redirect.INHERIT)
                .start());
        shell.run("SET autoinstall_known_extensions = false");
        for (JdbcUrl url : servers) {
            boolean isPostgres = url.scheme().equals("postgresql");
            String kind = isPostgres ? "postgres" : "mysql";
            try (Stream<Path> scanners = Files.find(
                    programs.resolveSibling("usr/lib/duckdb"),
                    Integer.MAX_VALUE,
                    (file, unused) -> file.endsWith(kind + "_scanner.duckdb_extension"))) {
                shell.run("LOAD '" + scanners.findFirst().orElseThrow() + "'");
            }
            shell.run("ATTACH 'host=%s port=%s %s=%s user=%s password=%s' AS %s (TYPE %s, READ_ONLY)"
                    .formatted(
                            url.host(),
                            url.port(),
                            isPostgres ? "dbname" : "database",
                            url.database(),
                            url.parameter("user"),
                            url.parameter("password"),
                            isPostgres ? "pg" : "my",
                            kind));
        }
        return shell;
    }

    /** Only the rows are counted, as it prints values in its own way. */
    Checksum run(String sql) throws IOException {
        input.write(sql + ";\n.print " + END + "\n");
        input.flush();
        long rows = 0;
        for (String line = output.readLine(); !END.equals(line); line = output.readLine(), rows++) {
            if (line == null) {
                throw new IOException("DuckDB failed on " + sql.replaceAll("password=\\S+", ""));
            }
        }
        return new Checksum(rows, 0);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
