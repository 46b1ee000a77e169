package io.braid.testkit;

import java.io.File;
import java.io.FileNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Finds a server's programs, which Debian keeps off an ordinary user's PATH. */
final class Programs {
    static final boolean RUN_BY_ROOT = "root".equals(System.getProperty("user.name"));

    /** Stands in for root, as whom PostgreSQL and PgBouncer refuse to run. */
    static final String UNPRIVILEGED_USER = "nobody";

    private Programs() {}

    /** The directory that a variable names, if it is set, and then the usual ones. */
    static List<Path> chosen(String variable, List<Path> usual) {
        return Stream.concat(Stream.ofNullable(System.getenv(variable)).map(Path::of), usual.stream())
                .toList();
    }

    static Path find(String name, List<Path> directories, String debianPackage) throws FileNotFoundException {
        Stream<Path> searchPath = Arrays.stream(
                        System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(Path::of);
        return Stream.concat(directories.stream(), searchPath)
                .map(directory -> directory.resolve(name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new FileNotFoundException(
                        "%s is not installed. On Debian: apt-get install %s".formatted(name, debianPackage)));
    }
}
