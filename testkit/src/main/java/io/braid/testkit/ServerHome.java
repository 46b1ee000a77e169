package io.braid.testkit;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The temporary directory and the port of a local server. Commands run there, and write to one log. */
record ServerHome(Path directory, int port) {
    static ServerHome create(String name, Cleanup cleanup) throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            ServerHome home = new ServerHome(Files.createTempDirectory("braid-" + name + "-"), free.getLocalPort());
            cleanup.add(home::delete);
            return home;
        }
    }

    Path data() {
        return directory.resolve("data");
    }

    Process start(List<String> command) throws IOException {
        return new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log().toFile()))
                .start();
    }

    void run(List<String> command) throws IOException {
        try {
            if (start(command).waitFor() != 0) {
                throw withLog(new IOException(String.join(" ", command) + " failed"));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted during " + command.get(0));
        }
    }

    void giveToUnprivilegedUser() throws IOException {
        if (Programs.RUN_BY_ROOT) {
            run(List.of("chown", "-R", Programs.UNPRIVILEGED_USER, "."));
        }
    }

    void awaitLogin(JdbcUrl url, Process server, String... queries) throws IOException {
        try {
            Startup.awaitLogin(url, server::isAlive, queries);
        } catch (IOException e) {
            throw withLog(e);
        }
    }

    /** Quotes the log, which is about to be deleted. */
    IOException withLog(IOException failure) throws IOException {
        return new IOException(failure.getMessage() + "\n" + Files.readString(log()), failure);
    }

    Path log() {
        return directory.resolve("log");
    }

    private void delete() throws IOException {
        try (Stream<Path> tree = Files.walk(directory)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
