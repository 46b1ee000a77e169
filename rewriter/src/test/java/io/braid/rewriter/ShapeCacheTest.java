package io.braid.rewriter;

import static io.braid.rewriter.Queries.Family.POSTGRES;
import static io.braid.rewriter.Queries.lex;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ShapeCacheTest {
    private static final long LOOKUP = fingerprint("SELECT a FROM t WHERE id = 1 AND b = 'x' LIMIT 5");

    private final AtomicLong nanoTime = new AtomicLong();
    private final ShapeCache<Shape> cache = new ShapeCache<>(1 << 14, nanoTime::get);

    @Test
    void aShapeIgnoresConstantsCaseAndComments() {
        assertThat(fingerprint("select A from t /* hot */ where id = 234 and b = 'yz' limit 5"))
                .isEqualTo(LOOKUP);
    }

    @Test
    void aShapeCountsNamesOperatorsAndTheLimit() {
        assertThat(fingerprint("SELECT a FROM u WHERE id = 1 AND b = 'x' LIMIT 5"))
                .isNotEqualTo(LOOKUP);
        assertThat(fingerprint("SELECT a FROM t WHERE id > 1 AND b = 'x' LIMIT 5"))
                .isNotEqualTo(LOOKUP);
        assertThat(fingerprint("SELECT a FROM t WHERE id = 1 AND b = 'x' LIMIT 5000000"))
                .isNotEqualTo(LOOKUP);
    }

    @Test
    void keepsTheLatestEntryOfEachShape() {
        cache.put(LOOKUP, Shape.Size.SMALL);
        cache.put(LOOKUP, Shape.Size.LARGE);

        assertThat(cache.get(LOOKUP, Shape.Size.UNKNOWN)).isEqualTo(Shape.Size.LARGE);
        assertThat(cache.get(LOOKUP + 1, Shape.Size.UNKNOWN)).isEqualTo(Shape.Size.UNKNOWN);
    }

    @Test
    void forgetsInTimeBecauseTablesGrow() {
        cache.put(LOOKUP, Shape.Size.SMALL);
        nanoTime.addAndGet(Duration.ofMinutes(2).toNanos());

        assertThat(cache.get(LOOKUP, Shape.Size.UNKNOWN)).isEqualTo(Shape.Size.UNKNOWN);
    }

    @Test
    void keepsAnEntryForAMinuteWheneverItIsMade() {
        for (int second = 0; second < 200; second++) {
            nanoTime.set(Duration.ofSeconds(second).toNanos());
            cache.put(second, Shape.Size.SMALL);
            nanoTime.addAndGet(Duration.ofMinutes(1).toNanos());

            assertThat(cache.get(second, Shape.Size.UNKNOWN)).isEqualTo(Shape.Size.SMALL);
        }
    }

    @Test
    void aBusyShapeExpiresTooAndCanThenBeRecalledForAWhile() {
        cache.put(LOOKUP, Shape.Size.SMALL);
        nanoTime.set(Duration.ofSeconds(60).toNanos());
        cache.put(LOOKUP, Shape.Size.LARGE);

        nanoTime.set(Duration.ofSeconds(70).toNanos());
        assertThat(cache.get(LOOKUP, Shape.Size.UNKNOWN)).isEqualTo(Shape.Size.UNKNOWN);
        assertThat(cache.getEvenIfExpired(LOOKUP, Shape.Size.UNKNOWN)).isEqualTo(Shape.Size.LARGE);

        nanoTime.set(Duration.ofMinutes(3).toNanos());
        assertThat(cache.getEvenIfExpired(LOOKUP, Shape.Size.UNKNOWN)).isEqualTo(Shape.Size.UNKNOWN);
    }

    @Test
    void isBounded() {
        LongStream.range(0, 1_000_000).forEach(fingerprint -> cache.put(fingerprint, Shape.Size.SMALL));

        assertThat(LongStream.range(0, 1_000_000)
                        .filter(fingerprint -> cache.get(fingerprint, Shape.Size.UNKNOWN) == Shape.Size.SMALL)
                        .count())
                .isBetween(1_000L, 100_000L);
    }

    private static long fingerprint(String text) {
        return TokenHeuristics.fingerprint(lex(POSTGRES, text));
    }
}
