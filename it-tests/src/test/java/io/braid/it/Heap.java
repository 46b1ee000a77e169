package io.braid.it;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs a class of the tests in a JVM of its own, with a given heap and temporary directory. */
public final class Heap {
    private Heap() {}

    /** The lines that its {@code main} printed. */
    public static List<String> run(int megabytes, Path temporary, Class<?> main, String... arguments) throws Exception {
        return Program.run(command(megabytes, temporary, main, arguments), Map.of(), "")
                .assertSucceeded()
                .out()
                .lines()
                .toList();
    }

    public static List<String> command(int megabytes, Path temporary, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Program.java(),
                "-Xmx" + megabytes + "m",
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        return command;
    }
}
