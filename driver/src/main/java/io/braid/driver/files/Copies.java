package io.braid.driver.files;

import io.braid.driver.buffer.ScratchDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The private temporary directory that holds the plain copies of files, until the process ends. */
public final class Copies {
    private static final Logger LOG = LoggerFactory.getLogger(Copies.class);

    private static @Nullable ScratchDirectory directory;

    private Copies() {}

    public static synchronized Path directory() throws IOException {
        if (directory == null) {
            directory = ScratchDirectory.create();
            directory.removeOnExit();
        }
        return directory.path();
    }

    /** In a process that runs for weeks, the system may have swept the directory away. */
    static Path create() throws IOException {
        Path file = Files.createTempFile(Files.createDirectories(directory()), "table", ".csv");
        file.toFile().deleteOnExit();
        return file;
    }

    public static void delete(Path copy) {
        try {
            Files.deleteIfExists(copy);
        } catch (IOException e) {
            LOG.debug("{} stays until the process ends", copy, e);
        }
    }
}
