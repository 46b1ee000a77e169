package io.braid.driver.buffer;

import io.braid.driver.support.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.UserPrincipal;
import java.time.Instant;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A private temporary directory. Its process holds a lock inside it, so that the next can tell one that a killed process left. */
public final class ScratchDirectory implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ScratchDirectory.class);
    private static final String PREFIX = "braid-scratch-";
    // Even opening the lock's file from its own process would release the lock, so the name says whose it is.
    private static final String OWN_PREFIX = PREFIX + ProcessHandle.current().pid() + "-"
            + ProcessHandle.current()
                    .info()
                    .startInstant()
                    .map(Instant::toEpochMilli)
                    .orElse(0L) + "-";
    private static final String LOCK = "lock";
    private static final AtomicBoolean SWEPT = new AtomicBoolean();

    private final Path path;
    private final FileChannel lock;

    private ScratchDirectory(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    public static ScratchDirectory create() throws IOException {
        Path path = Files.createTempDirectory(OWN_PREFIX);
        FileChannel lock =
                FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        ScratchDirectory directory = new ScratchDirectory(path, lock);
        try {
            // A file with nothing in it is one that has not been locked yet.
            lock.lock();
            lock.write(ByteBuffer.allocate(1));
            return directory;
        } catch (IOException e) {
            Resources.closeAfter(e, directory);
            throw e;
        }
    }

    /** Once in a process, removes this user's directories whose processes are gone. */
    public static void removeAbandoned() {
        if (SWEPT.getAndSet(true)) {
            return;
        }
        try (DirectoryStream<Path> found =
                Files.newDirectoryStream(Path.of(System.getProperty("java.io.tmpdir")), PREFIX + "*")) {
            for (Path directory : found) {
                removeIfAbandoned(directory);
            }
        } catch (IOException | DirectoryIteratorException e) {
            LOG.debug("Could not look for abandoned temporary files", e);
        }
    }

    /** For one that is never closed. Each file that is put in it must be marked likewise. */
    public void removeOnExit() {
        path.toFile().deleteOnExit();
        path.resolve(LOCK).toFile().deleteOnExit();
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() throws IOException {
        lock.close();
        remove(path);
    }

    private static void removeIfAbandoned(Path directory) {
        try {
            if (!directory.getFileName().toString().startsWith(OWN_PREFIX)
                    && isOurs(directory)
                    && isUnlocked(directory.resolve(LOCK))) {
                remove(directory);
            }
        } catch (IOException | UncheckedIOException e) {
            LOG.debug("Could not remove {}", directory, e);
        }
    }

    /** Anyone may put a directory or a link of that name there. */
    private static boolean isOurs(Path directory) throws IOException {
        UserPrincipal user;
        // A container's user may have no name to look up.
        try (ScratchDirectory own = create()) {
            user = Files.getOwner(own.path);
        }
        return Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)
                && Files.getOwner(directory, LinkOption.NOFOLLOW_LINKS).equals(user);
    }

    private static boolean isUnlocked(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            return channel.size() > 0 && channel.tryLock() != null;
        }
    }

    private static void remove(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        } catch (NoSuchFileException removedByAnother) {
            LOG.trace("{} is gone already", directory);
        }
    }
}
