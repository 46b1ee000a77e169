package io.braid.driver.files;

import io.braid.driver.files.Lines.Progress;
import io.braid.driver.support.Threads;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Surveys the middle of a large CSV file on every core. A part counts only if it and all before it have nothing but ordinary rows, and
 * end outside quotes. Whatever is left, the file's end above all, is for the caller to read in order.
 */
record CsvParts(Path path, Lines.Syntax syntax, Layout layout, Survey survey) {
    private static final long EDGE_BYTES = 256 << 10;
    private static final long LEAST_PART_BYTES = 4 << 20;

    private record Part(Survey survey, Progress progress) {}

    /** Returns how far it has come. */
    Progress read() throws SQLException, IOException {
        long size = Files.size(path);
        int count = (int) Math.min(Runtime.getRuntime().availableProcessors(), size / LEAST_PART_BYTES);
        if (count < 2 || Format.isPacked(path)) {
            return Progress.NONE;
        }
        long[] starts = new long[count + 1];
        for (int i = 0; i <= count; i++) {
            starts[i] = startOfLine(EDGE_BYTES + (size - 2 * EDGE_BYTES) / count * i);
        }
        Progress done = LongStream.of(starts).anyMatch(start -> start < 0) ? Progress.NONE : head(starts[0]);
        if (!layout.isAmongRows()) {
            return done;
        }
        @Nullable Part[] parts = new Part[count];
        Threads.runAll(
                "braid-file",
                IntStream.range(0, count).boxed().toList(),
                i -> parts[i] = part(starts[i], starts[i + 1]));
        for (Part part : parts) {
            if (part == null || !survey.absorb(part.survey, done.lines())) {
                break;
            }
            done = done.then(part.progress);
        }
        return done;
    }

    /** The layout is given the first lines only if they prove to end where they were cut. */
    private Progress head(long end) throws SQLException, IOException {
        List<Line> head = new ArrayList<>();
        Progress progress;
        try (Lines lines = open(0, end)) {
            for (Line line = lines.next(); line != null; line = lines.next()) {
                head.add(line);
            }
            progress = lines.isUtf8()
                            && survey.files
                                    .options()
                                    .get(FileOptions.Option.ENCODING)
                                    .isEmpty()
                    ? lines.progress()
                    : Progress.NONE;
        } catch (SQLException cutInQuotes) {
            return Progress.NONE;
        }
        for (Line line : progress.bytes() == 0 ? List.<Line>of() : head) {
            layout.add(line);
        }
        return progress;
    }

    /** Null if it has anything that the layout must see, or any error. */
    private @Nullable Part part(long from, long to) {
        Survey own = survey.fork();
        int[] columns = layout.columns();
        try (Lines lines = open(from, to)) {
            for (Line line = lines.glimpse(); line != null; line = lines.glimpse()) {
                own.check();
                if (!layout.isOrdinary(line)) {
                    return null;
                }
                own.add(line, columns);
            }
            return new Part(own, lines.progress());
        } catch (SQLException | IOException metAgainInOrder) {
            return null;
        }
    }

    private Lines open(long from, long to) throws IOException {
        return new Lines(path, from, to, 0, syntax, survey.origin, survey.files.options());
    }

    /** The place after the next line feed, or -1 if none is near. */
    private long startOfLine(long from) throws IOException {
        try (InputStream bytes = new BufferedInputStream(Files.newInputStream(path))) {
            bytes.skipNBytes(from);
            for (long at = from + 1; at < from + EDGE_BYTES / 2; at++) {
                if (bytes.read() == '\n') {
                    return at;
                }
            }
            return -1;
        }
    }
}
