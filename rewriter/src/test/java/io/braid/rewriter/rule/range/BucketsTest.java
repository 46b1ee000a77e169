package io.braid.rewriter.rule.range;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BucketsTest {
    /** No sampled interval reaches the next one, yet many cross one of the far denser boundaries. */
    @Test
    void intervalsThatAreShorterThanTheSamplesGapsGetWidthsOfTheirOwn() {
        Buckets.Keyed intervals = new Buckets.Keyed(evenlySpread(300, 3e6), false, 3e6, 1, false);

        Buckets buckets = Buckets.choose(evenlySpread(10_000, 4e5), intervals, true, length -> 400_000);

        assertThat(buckets.widths()).containsExactly(1, 4, 256, Buckets.WIDEST);
    }

    private static Sample evenlySpread(long length, double rows) {
        List<List<String>> ends = LongStream.range(0, 2_000)
                .map(i -> i * 2_000_000)
                .mapToObj(low -> List.of(String.valueOf(low), String.valueOf(low + length)))
                .toList();
        return new Sample(ends, List.of(), rows, false);
    }
}
