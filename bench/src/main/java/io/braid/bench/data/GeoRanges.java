package io.braid.bench.data;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The real IPv4 ranges and their countries, in order and disjoint. */
public final class GeoRanges {
    public static final String CREDIT = "IPFire Location data, CC BY-SA 4.0, read from Debian's `tor-geoipdb`";

    private static final Path FILE = Path.of("/usr/share/tor/geoip");

    public record Range(long start, long end, String country) {}

    private final List<Range> ranges;
    private final long[] starts;

    private GeoRanges(List<Range> ranges) {
        this.ranges = ranges;
        this.starts = ranges.stream().mapToLong(Range::start).toArray();
    }

    public static GeoRanges read() throws IOException {
        if (!Files.exists(FILE)) {
            throw new FileNotFoundException(FILE + " is missing. On Debian: apt-get install tor-geoipdb");
        }
        try (Stream<String> lines = Files.lines(FILE)) {
            return new GeoRanges(lines.filter(line -> !line.startsWith("#"))
                    .map(line -> line.split(",", -1))
                    .map(fields -> new Range(Long.parseLong(fields[0]), Long.parseLong(fields[1]), fields[2]))
                    .toList());
        }
    }

    public List<Range> all() {
        return ranges;
    }

    public long[] starts() {
        return starts.clone();
    }

    public @Nullable String countryOf(long ip) {
        int candidate = floor(starts, ip);
        return candidate >= 0 && ip <= ranges.get(candidate).end()
                ? ranges.get(candidate).country()
                : null;
    }

    /** The JDK's way to the last index whose value is at most the key, or -1. The values must be distinct. */
    public static int floor(long[] sorted, long key) {
        int found = Arrays.binarySearch(sorted, key);
        return found >= 0 ? found : -found - 2;
    }
}
