package io.braid.it;

import java.nio.file.Path;

/** The jars that the build ships. */
public final class Jars {
    private static final Path DIRECTORY = Path.of(System.getProperty("jars.directory", "../driver/target"));

    public static final Path BRAID = DIRECTORY.resolve("braid.jar");
    public static final Path BRAID_ALL = DIRECTORY.resolve("braid-all.jar");

    private Jars() {}
}
