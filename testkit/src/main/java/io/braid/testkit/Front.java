package io.braid.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code braid-all.jar serve}, in a process of its own, before one database. */
public final class Front implements AutoCloseable {
    private static final Pattern PORT = Pattern.compile("psql -h \\S+ -p (\\d+)");
    private static final long POLL_MILLIS = 20;

    private final Cleanup cleanup = new Cleanup();
    private final Process process;
    private final Path log;
    private final JdbcUrl url;

    /** {@code java} has the JVM's options and the jar. It listens on a free port of loopback, unless the options say where. */
    public Front(List<String> java, JdbcUrl database, String... options) throws IOException, InterruptedException {
        ServerHome home = ServerHome.create("front", cleanup);
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(java);
        command.addAll(List.of("serve", "-u", database.parameter("user")));
        if (!List.of(options).contains("--listen")) {
            command.addAll(List.of("--listen", JdbcUrl.LOOPBACK + ":0"));
        }
        command.addAll(List.of(options));
        command.add(database.toString());
        Process started = home.start(command);
        cleanup.add(() -> started.destroyForcibly().waitFor());
        this.process = started;
        this.log = home.log();
        this.url = new JdbcUrl(
                database.scheme(), JdbcUrl.LOOPBACK, awaitPort(), database.database(), database.parameters());
    }

    /** The database's own URL and login, with the front's port. */
    public JdbcUrl url() {
        return url;
    }

    public Process process() {
        return process;
    }

    /** All that it has printed. */
    public String log() throws IOException {
        return Files.readString(log);
    }

    @Override
    public void close() {
        cleanup.run();
    }

    private int awaitPort() throws IOException, InterruptedException {
        while (true) {
            boolean isAlive = process.isAlive();
            Matcher port = PORT.matcher(log());
            if (port.find()) {
                return Integer.parseInt(port.group(1));
            }
            if (!isAlive) {
                String printed = log();
                close();
                throw new IOException("The front has not started: " + printed);
            }
            Thread.sleep(POLL_MILLIS);
        }
    }
}
