package io.braid.cli;

import static java.util.Objects.requireNonNull;

import io.braid.driver.federation.LocalEngine;
import io.braid.driver.support.Threads;
import io.braid.driver.support.Version;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs a statement or a script through Braid. */
@Command(
        name = "java -jar braid-all.jar",
        description = "Runs SQL statements through Braid.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "",
            "To use Braid from a tool that has no JDBC, see: java -jar braid-all.jar serve --help",
            "The password comes from BRAID_PASSWORD, or else from a prompt.",
            "Exit status: 0 done, 1 failed, 2 bad usage, 3 --compare found other rows."
        })
public final class Main implements Callable<Integer> {
    private static final int FAILED = 1;
    private static final int ROWS_DIFFER = 3;
    private static final int PACKING_BUFFER = 1 << 16;

    @Mixin
    private Login login = new Login();

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "SQL",
            description = "The statements, or - to read them from standard input.")
    private @Nullable String sql;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Read the statements from this file.")
    private @Nullable Path script;

    @ArgGroup
    private Mode mode = new Mode();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description =
                    "Write to this file, once all is read. A name that ends in .csv, .tsv, .json, .jsonl, one of those and .gz, .xlsx or .parquet gives that format.")
    private @Nullable Path output;

    @Option(
            names = "--verbatim",
            description = "In CSV and TSV, leave text that a spreadsheet would run as a formula as it is.")
    private boolean verbatim;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "Give up on a query after this long.")
    private int timeout;

    @Mixin
    @SuppressWarnings("UnusedVariable") // picocli reads it.
    private Help help = new Help();

    @Option(names = "--version", versionHelp = true, description = "Show Braid's version.")
    @SuppressWarnings("UnusedVariable") // picocli reads it.
    private boolean version;

    @Spec
    private CommandSpec command = CommandSpec.create();

    private OutputFormat format = OutputFormat.TABLE;
    private boolean hasResult;

    /** Takes a statement's result, or null for its count of changed rows. */
    private interface Sink {
        void accept(Job job, @Nullable ResultSet result) throws SQLException, IOException;
    }

    private static final class Mode {
        @Option(names = "--csv", description = "Stream CSV in place of a table.")
        boolean csv;

        @Option(names = "--explain", description = "Show the plan, and run nothing.")
        boolean explain;

        @Option(
                names = "--compare",
                description = "Run with and without Braid; report the times, and whether the rows agree.")
        boolean compare;
    }

    public static void main(String[] arguments) {
        // Java puts this character for each byte that is no text in the locale. The statement would match other rows.
        if (Stream.of(arguments).anyMatch(argument -> argument.contains("\uFFFD"))) {
            System.err.println("Error: An argument has characters that this locale cannot pass on. Set LC_ALL=C.UTF-8,"
                    + " or give the SQL on standard input and the properties in a file.");
            System.exit(FAILED);
        }
        // The drivers load while the arguments are read.
        Threads.create("braid-load", DriverManager::getDrivers).start();
        boolean serves = arguments.length > 0 && arguments[0].equals("serve");
        CommandLine line = new CommandLine(serves ? new Serve() : new Main());
        line.getCommandSpec().version("Braid " + Version.TEXT);
        System.exit(line.setExpandAtFiles(false)
                // SQL may begin with a -- comment.
                .setUnmatchedOptionsArePositionalParams(
                        Stream.of(arguments).anyMatch(word -> word.matches("(?s)--.*\n.*")))
                .setExecutionExceptionHandler((error, command, parsed) -> {
                    command.getErr().println("Error: " + describe(error));
                    return FAILED;
                })
                .execute(Arrays.copyOfRange(arguments, serves ? 1 : 0, arguments.length)));
    }

    @Override
    public Integer call() throws SQLException, IOException {
        String text = statements();
        if (text.isBlank()) {
            throw new SQLException("The statement is empty.");
        }
        format = output == null ? OutputFormat.TABLE : OutputFormat.of(output);
        if (format != OutputFormat.TABLE && format != OutputFormat.CSV && (mode.csv || mode.explain || mode.compare)) {
            throw new SQLException(output + " can hold only rows, as " + format
                    + ", and cannot go with --csv, --explain or --compare.");
        }
        format = mode.csv ? OutputFormat.CSV : format;
        if (format == OutputFormat.PARQUET) {
            LocalEngine.provider().preload();
        }
        if (output == null) {
            // Unlike System.out, this reports a closed pipe, which ends the query.
            try (Writer out = new BufferedWriter(
                    new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), StandardCharsets.UTF_8))) {
                return run(text, out);
            }
        }
        if (Files.exists(output) && !Files.isRegularFile(output)) {
            // A device or a pipe must not be replaced.
            return run(text, output);
        }
        // A failed query must not leave part of a result, or destroy an earlier one.
        Path file = Files.exists(output) ? output.toRealPath() : output.toAbsolutePath();
        Path partial = Files.createTempFile(file.getParent(), "braid", ".part");
        partial.toFile().deleteOnExit();
        int status = run(text, partial);
        if (!hasResult) {
            System.err.println("Note: no statement gave a result, so " + output + " is as it was.");
        } else {
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return status;
    }

    private int run(String text, Path file) throws SQLException, IOException {
        if (format.isText()) {
            try (OutputStream bytes = Files.newOutputStream(file);
                    Writer out = new BufferedWriter(new OutputStreamWriter(
                            OutputFormat.isPacked(requireNonNull(output))
                                    ? new GZIPOutputStream(bytes, PACKING_BUFFER)
                                    : bytes,
                            StandardCharsets.UTF_8))) {
                return run(text, out);
            }
        }
        return runScript(text, (job, result) -> {
            if (result == null) {
                job.tell(job.updateCount() + " rows changed");
            } else if (format == OutputFormat.PARQUET) {
                ParquetOutput.write(job, result, file);
            } else {
                WorkbookOutput.write(job, result, file);
            }
        });
    }

    private int run(String text, Writer out) throws SQLException, IOException {
        if (!mode.compare) {
            return runScript(text, (job, result) -> show(job, result, out));
        }
        hasResult = true;
        try (Connection braid = login.connect(true)) {
            return new Comparison(login, timeout).run(braid, text, out) ? 0 : ROWS_DIFFER;
        }
    }

    private int runScript(String text, Sink sink) throws SQLException, IOException {
        try (Connection braid = login.connect(true)) {
            for (String statement : Script.statements(text, braid)) {
                try (Job job = new Job(braid, timeout)) {
                    ResultSet result = job.execute(mode.explain ? "EXPLAIN FORMATTED " + statement : statement);
                    do {
                        if (result != null) {
                            noteResult();
                        }
                        sink.accept(job, result);
                        result = job.nextResult();
                    } while (result != null);
                }
            }
            return 0;
        }
    }

    private void show(Job job, @Nullable ResultSet result, Writer out) throws SQLException, IOException {
        if (output == null) {
            // The rows themselves now show the progress.
            job.hideProgress();
        }
        if (result == null && (mode.csv || output != null)) {
            job.tell(job.updateCount() + " rows changed");
        } else if (result == null) {
            out.write(job.updateCount() + " rows changed\n");
        } else if (mode.explain) {
            while (job.next(result)) {
                out.write(result.getString(1) + "\n");
            }
        } else {
            switch (format) {
                case CSV, TSV -> CsvOutput.write(job, result, format == OutputFormat.CSV ? ',' : '\t', verbatim, out);
                case JSON, JSON_LINES -> JsonOutput.write(job, result, format == OutputFormat.JSON, out);
                default -> TableOutput.write(job, result, out);
            }
        }
        out.flush();
    }

    private void noteResult() throws SQLException {
        if (hasResult && format != OutputFormat.TABLE && !mode.explain) {
            throw new SQLException(
                    "The script has a second result, and " + format + " can hold only one. Run each query by itself.");
        }
        hasResult = true;
    }

    private String statements() throws IOException, SQLException {
        if ((sql == null) == (script == null)) {
            throw new ParameterException(
                    command.commandLine(),
                    sql == null
                            ? "Missing required parameter: 'SQL', or else -f FILE"
                            : "Give either SQL or -f FILE, not both");
        }
        if (script == null || script.toString().equals("-")) {
            return sql == null || sql.equals("-") ? decode(System.in, "The statement on standard input") : sql;
        }
        try (InputStream bytes = Files.newInputStream(script)) {
            return decode(bytes, script.toString());
        }
    }

    /** Some editors save scripts as UTF-16, with a mark that says so. */
    private static String decode(InputStream source, String name) throws IOException, SQLException {
        BOMInputStream bytes = BOMInputStream.builder()
                .setInputStream(source)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        Charset charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : StandardCharsets.UTF_8;
        try {
            return charset.newDecoder()
                    .decode(ByteBuffer.wrap(bytes.readAllBytes()))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new SQLException(name + " is not " + charset + ".", e);
        }
    }

    private static String describe(Exception error) {
        if (error instanceof SQLException e) {
            return e.getMessage() + (e.getSQLState() == null ? "" : " (SQLState " + e.getSQLState() + ")");
        }
        if (error instanceof NoSuchFileException missing) {
            return "There is no file " + missing.getFile() + ".";
        }
        return error.getClass() == IOException.class ? String.valueOf(error.getMessage()) : error.toString();
    }
}
