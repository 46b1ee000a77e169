package io.braid.rewriter.dialect.mysql;

import io.braid.rewriter.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A binary search among byte strings, a few bytes at a time. Each step ranks the next bytes together with the rank so far. Its list has
 * each boundary's number and the next one up, so a string that differs from all of them gets a rank of its own, whatever follows.
 *
 * @param steps the ascending numbers of each step
 */
record ByteSearch(List<long[]> steps) {
    private static final int FIRST_BYTES = 6;
    private static final int LATER_BYTES = 4;
    private static final int LATER_BITS = Byte.SIZE * LATER_BYTES;
    private static final int MOST_STEPS = 7;

    /** It writes no more numbers than there are boundaries, which are in ascending hexadecimal. */
    static ByteSearch of(List<String> boundaries) {
        for (int stride = 1; ; stride *= 2) {
            int every = stride;
            ByteSearch search = among(IntStream.range(0, boundaries.size())
                    .filter(i -> i % every == 0)
                    .mapToObj(boundaries::get)
                    .toList());
            if (search.steps.stream().mapToInt(step -> step.length).sum()
                    <= Math.max(boundaries.size(), 2 * MOST_STEPS)) {
                return search;
            }
        }
    }

    int last() {
        return Math.max(1, steps.get(steps.size() - 1).length);
    }

    /** -1 for NULL. */
    Sql search(Sql image) {
        Sql rank = Sql.EMPTY;
        for (int step = 0; step < steps.size(); step++) {
            String numbers =
                    LongStream.of(steps.get(step)).mapToObj(Long::toString).collect(Collectors.joining(","));
            rank = Sql.format(
                    "INTERVAL(%s" + (step == 0 ? "" : " * " + (1L << LATER_BITS) + "e0 + ")
                            + "CONV(RPAD(HEX(SUBSTRING(%s, " + (offset(step) + 1) + ", " + length(step) + ")), "
                            + 2 * length(step) + ", '0'), 16, 10)" + (step == 0 ? " + 0e0" : "") + ", "
                            + (numbers.isEmpty() ? "0" : numbers) + ")",
                    rank,
                    image);
        }
        return rank;
    }

    /** It stops once it tells most of the boundaries apart. */
    private static ByteSearch among(List<String> boundaries) {
        List<long[]> steps = new ArrayList<>();
        long[] numbers = new long[boundaries.size()];
        for (int step = 0; ; step++) {
            for (int i = 0; i < numbers.length; i++) {
                long rank = step == 0 ? 0 : Arrays.binarySearch(steps.get(step - 1), numbers[i]) + 1L;
                String digits = (boundaries.get(i) + "0".repeat(2 * offset(step + 1)))
                        .substring(2 * offset(step), 2 * offset(step + 1));
                numbers[i] = (rank << LATER_BITS) + Long.parseLong(digits, 16);
            }
            long[] distinct = LongStream.of(numbers).sorted().distinct().toArray();
            if (distinct.length >= numbers.length / 2 || step == MOST_STEPS - 1) {
                steps.add(distinct);
                return new ByteSearch(steps);
            }
            steps.add(LongStream.of(distinct)
                    .flatMap(number -> LongStream.of(number, number + 1))
                    .distinct()
                    .toArray());
        }
    }

    private static int offset(int step) {
        return step == 0 ? 0 : FIRST_BYTES + (step - 1) * LATER_BYTES;
    }

    private static int length(int step) {
        return offset(step + 1) - offset(step);
    }
}
