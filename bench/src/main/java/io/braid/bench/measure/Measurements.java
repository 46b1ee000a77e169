package io.braid.bench.measure;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** A contender's measured laps, in the order of the rounds. */
public record Measurements(String name, List<Measurement> laps) {
    public Duration median() {
        return median(Measurement::total);
    }

    public Duration median(Function<Measurement, Duration> time) {
        List<Duration> sorted = laps.stream().map(time).sorted().toList();
        return sorted.get((sorted.size() - 1) / 2)
                .plus(sorted.get(sorted.size() / 2))
                .dividedBy(2);
    }

    public void requireRows(Checksum expected) {
        require(Collections.nCopies(laps.size(), expected));
    }

    public void requireRowsOf(Measurements other) {
        require(other.checksums());
    }

    private void require(List<Checksum> expected) {
        if (!checksums().equals(expected)) {
            throw new IllegalStateException(
                    "%s read the wrong rows: %s, not %s".formatted(name, checksums(), expected));
        }
    }

    private List<Checksum> checksums() {
        return laps.stream().map(Measurement::checksum).toList();
    }
}
