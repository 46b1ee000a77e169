package io.braid.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;

/** What a program in a JVM of its own printed, and its exit status. */
public record Program(int status, String out, String err) {
    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /** Runs {@code java} with these arguments. */
    public static Program run(Map<String, String> environment, String input, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(java(), "-XX:TieredStopAtLevel=1"));
        command.addAll(List.of(arguments));
        return run(command, environment, input);
    }

    public static Program run(List<String> command, Map<String, String> environment, String input) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().remove("BRAID_PASSWORD");
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            FutureTask<byte[]> err = new FutureTask<>(process.getErrorStream()::readAllBytes);
            new Thread(err).start();
            try (var in = process.getOutputStream()) {
                in.write(input.getBytes(StandardCharsets.UTF_8));
            }
            String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Program(process.waitFor(), out, new String(err.get(), StandardCharsets.UTF_8));
        } finally {
            process.destroyForcibly();
        }
    }

    public Program assertSucceeded() {
        assertThat(status).as("%s%n%s", out, err).isZero();
        return this;
    }
}
