package io.braid.rewriter;

import static io.braid.rewriter.Queries.Family.POSTGRES;
import static io.braid.rewriter.Queries.lex;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ForwardCacheTest {
    private static final long LOOKUP = fingerprint("SELECT a FROM t WHERE id = 1 AND b = 'x' LIMIT 5");

    private final AtomicLong nanoTime = new AtomicLong();
    private final ForwardCache cache = new ForwardCache(nanoTime::get);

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
        LongStream.range(0, 1_000_000).forEach(fingerprint -> cache.recordForward(fingerprint, true));

        assertThat(LongStream.range(0, 1_000_000).filter(cache::forwards).count())
                .isBetween(1_000L, 100_000L);
    }

    private static long fingerprint(String text) {
        return TokenHeuristics.fingerprint(lex(POSTGRES, text));
    }
}
