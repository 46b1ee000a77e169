package io.braid.bench.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Libpq;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A session of psql's. A query takes what its own timer says, which ends with the last row's arrival and leaves the printing out. */
public final class PsqlShell implements AutoCloseable {
    private static final Pattern TIME = Pattern.compile("Time: ([\\d.]+) ms.*");

    private final Process process;
    private final BufferedReader output;
    private final Writer input;

    public PsqlShell(JdbcUrl url) throws IOException {
        ProcessBuilder psql = Libpq.process(url, "psql", "-XAtq", "-v", "ON_ERROR_STOP=1");
        psql.environment().put("LC_ALL", "C");
        this.process = psql.redirectError(Redirect.INHERIT).start();
        this.output = process.inputReader(UTF_8);
        this.input = process.outputWriter(UTF_8);
        input.write("\\timing on\n");
    }

    public Measurement run(String sql) throws IOException {
        input.write(sql + ";\n\\echo\n");
        input.flush();
        Checksum rows = Checksum.EMPTY;
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            Matcher time = TIME.matcher(line);
            if (time.matches()) {
                Duration total = Duration.ofNanos((long) (Double.parseDouble(time.group(1)) * 1e6));
                return new Measurement(total, total, rows);
            }
            rows = line.isEmpty() ? rows : rows.plus(of(line));
        }
        throw new IOException("psql failed on " + sql);
    }

    /** That of one row, whose values are joined by bars. */
    public static Checksum of(String row) {
        return new Checksum(1, Checksum.mix(0, row.hashCode()));
    }

    @Override
    public void close() throws IOException {
        input.close();
        process.onExit().join();
    }
}
