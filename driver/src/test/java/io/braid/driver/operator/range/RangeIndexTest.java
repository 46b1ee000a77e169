package io.braid.driver.operator.range;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RangeIndexTest {
    private static final int POINTS = 50;

    enum Widths {
        SINGLE_VALUES,
        NARROW,
        ANY;

        long end(long start, long other) {
            return switch (this) {
                case SINGLE_VALUES -> start;
                case NARROW -> Math.max(start, start + (other & 3));
                case ANY -> Math.max(start, other);
            };
        }
    }

    @ParameterizedTest
    @EnumSource
    void findsExactlyTheRangesOfItsGroupThatHoldAPoint(Widths widths) {
        Random random = new Random(1);
        for (int run = 0; run < 600; run++) {
            int count = run % 70;
            int groups = 1 + random.nextInt(4);
            long[] low = RandomKeys.next(random, count);
            long[] other = RandomKeys.next(random, count);
            long[] high = IntStream.range(0, count)
                    .mapToLong(i -> widths.end(low[i], other[i]))
                    .toArray();
            int[] group = random.ints(count, 0, groups).toArray();
            RangeIndex index = new RangeIndex(
                    low.clone(),
                    high.clone(),
                    group.clone(),
                    IntStream.range(0, count).toArray(),
                    count,
                    groups);
            long[] points = RandomKeys.next(random, POINTS);
            int[] pointGroups = random.ints(POINTS, -1, groups).toArray();
            int[] candidates = new int[POINTS];

            index.candidates(points, pointGroups, POINTS, candidates);

            for (int p = 0; p < POINTS; p++) {
                long point = points[p];
                int pointGroup = pointGroups[p];
                assertThat(matches(index, candidates[p], point))
                        .as("run %d, point %d of group %d", run, point, pointGroup)
                        .isEqualTo(IntStream.range(0, count)
                                .filter(i -> group[i] == pointGroup && low[i] <= point && point <= high[i])
                                .boxed()
                                .toList());
            }
        }
    }

    private static List<Integer> matches(RangeIndex index, int candidate, long point) {
        List<Integer> rows = new ArrayList<>();
        for (int range = index.firstMatch(candidate, point); range >= 0; range = index.nextMatch(range, point)) {
            rows.add(index.row(range));
        }
        return rows.stream().sorted().toList();
    }
}
