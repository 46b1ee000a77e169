package io.braid.bench.suite;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The command line of a program that runs Spark. */
final class SparkJvm {
    private static final Path CLASSPATH = Path.of("bench/target/spark-classpath.txt");
    private static final List<String> OPENED = List.of(
            "java.lang", "java.lang.invoke", "java.net", "java.nio", "java.util", "sun.nio.ch", "sun.util.calendar");

    private SparkJvm() {}

    static List<String> arguments(String program, List<String> arguments) throws IOException {
        List<String> all = new ArrayList<>();
        OPENED.forEach(name -> all.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        all.addAll(List.of(
                "-Xms4g",
                "-Xmx4g",
                "-XX:+AlwaysPreTouch",
                "-cp",
                Files.readString(CLASSPATH) + File.pathSeparator + "bench/target/classes",
                "io.braid.bench.spark." + program));
        all.addAll(arguments);
        return all;
    }
}
