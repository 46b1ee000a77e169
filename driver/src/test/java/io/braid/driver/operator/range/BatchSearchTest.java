package io.braid.driver.operator.range;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BatchSearchTest {
    @Test
    void findsTheLastValueThatIsAtMostEachKey() {
        Random random = new Random(1);
        for (int size = 0; size < 300; size++) {
            long[] values =
                    Arrays.stream(RandomKeys.next(random, size)).sorted().toArray();
            long[] keys = RandomKeys.next(random, random.nextInt(100));
            int[] found = new int[keys.length];

            new BatchSearch(values).floor(keys, keys.length, found);

            assertThat(found)
                    .as("%s in %s", Arrays.toString(keys), Arrays.toString(values))
                    .isEqualTo(Arrays.stream(keys)
                            .mapToInt(key -> floor(values, key))
                            .toArray());
        }
    }

    @Test
    void writesNothingPastTheCount() {
        int[] found = {7, 7};

        new BatchSearch(new long[] {1, 2}).floor(new long[] {2, 2}, 1, found);

        assertThat(found).containsExactly(1, 7);
    }

    private static int floor(long[] sorted, long key) {
        return (int) Arrays.stream(sorted).filter(value -> value <= key).count() - 1;
    }
}
