package io.braid.driver.operator.range;

import java.util.Random;
import java.util.stream.LongStream;

/** Keys that often repeat, and that often lie where a subtraction overflows. */
final class RandomKeys {
    private RandomKeys() {}

    static long[] next(Random random, int count) {
        return LongStream.generate(() -> switch (random.nextInt(8)) {
                    case 0 -> Long.MIN_VALUE + random.nextInt(2);
                    case 1 -> Long.MAX_VALUE - random.nextInt(2);
                    case 2 -> random.nextLong();
                    default -> random.nextLong(-30, 30);
                })
                .limit(count)
                .toArray();
    }
}
