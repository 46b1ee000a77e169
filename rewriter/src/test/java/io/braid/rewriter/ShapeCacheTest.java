package io.braid.rewriter;

import static io.braid.rewriter.Queries.lex;
import static io.braid.rewriter.lex.LexicalRules.Family.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.rewriter.analysis.Glance;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ShapeCacheTest {
    private static final long LOOKUP = shape("SELECT a FROM t WHERE id = 1 AND b = 'x' LIMIT 5");

    private final AtomicLong nanoTime = new AtomicLong();
    private final ShapeCache cache = new ShapeCache(nanoTime::get);

    @Test
    void aShapeIgnoresConstantsCaseAndComments() {
        assertThat(shape("select A from t /* hot */ where id = 234 and b = 'yz' limit 5"))
                .isEqualTo(LOOKUP);
    }

    @Test
    void aShapeCountsNamesOperatorsAndTheLimit() {
        assertThat(shape("SELECT a FROM u WHERE id = 1 AND b = 'x' LIMIT 5")).isNotEqualTo(LOOKUP);
        assertThat(shape("SELECT a FROM t WHERE id > 1 AND b = 'x' LIMIT 5")).isNotEqualTo(LOOKUP);
        assertThat(shape("SELECT a FROM t WHERE id = 1 AND b = 'x' LIMIT 5000000"))
                .isNotEqualTo(LOOKUP);
    }

    @Test
    void trustsAtOnceADecisionThatNoConstantCouldChange() {
        cache.recordForward(LOOKUP, true);

        assertThat(cache.forwards(LOOKUP)).isTrue();
        assertThat(cache.forwards(LOOKUP + 1)).isFalse();
    }

    @Test
    void trustsAnyOtherDecisionAfterThreeInARow() {
        cache.recordForward(LOOKUP, false);
        cache.recordForward(LOOKUP, false);
        cache.forget(LOOKUP);
        cache.recordForward(LOOKUP, false);
        cache.recordForward(LOOKUP, false);
        assertThat(cache.forwards(LOOKUP)).isFalse();

        cache.recordForward(LOOKUP, false);
        assertThat(cache.forwards(LOOKUP)).isTrue();
    }

    @Test
    void forgetsInTimeBecauseTablesGrow() {
        cache.recordForward(LOOKUP, true);
        nanoTime.addAndGet(Duration.ofMinutes(2).toNanos());

        assertThat(cache.forwards(LOOKUP)).isFalse();
    }

    @Test
    void isBounded() {
        LongStream.range(0, 1_000_000).forEach(shape -> cache.recordForward(shape, true));

        assertThat(LongStream.range(0, 1_000_000).filter(cache::forwards).count())
                .isBetween(1_000L, 100_000L);
    }

    private static long shape(String text) {
        return Glance.shape(lex(POSTGRES, text));
    }
}
