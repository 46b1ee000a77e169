package io.braid.rewriter;

import io.braid.rewriter.plan.Caps;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Remembers for about a minute how each shape of query has fared, so that a small one needs no parse and no round trip. It is one fixed
 * array, in which a shape may push out another.
 */
public final class ShapeCache {
    private static final int SLOTS = 1 << 14;
    // About a minute, after which tables may have grown.
    private static final int LIFETIME_SHIFT = 36;

    private final AtomicReferenceArray<@Nullable Slot> slots = new AtomicReferenceArray<>(SLOTS);
    private final LongSupplier nanoTime;

    /** What is known of a shape. */
    sealed interface Entry {}

    enum Size implements Entry {
        UNKNOWN,
        /** It has been small once, which is too little to go by. */
        SMALL,
        /** It has passed its cap, whatever the estimate says. */
        LARGE
    }

    /** What is known of a table's name. */
    enum View implements Entry {
        WITH_JOIN,
        WITHOUT_JOIN
    }

    /** A range join that may be forwarded under these caps, if it proves quick. */
    record Untimed(Caps caps) implements Entry {}

    /**
     * It may be forwarded with nothing asked.
     *
     * @param usualSeconds 0 unless it has a range join
     * @param instantRuns how many of its latest runs were so quick that their fence showed in their time
     */
    record Trusted(Caps caps, double usualSeconds, int instantRuns) implements Entry {
        Trusted(Caps caps, double usualSeconds) {
            this(caps, usualSeconds, 0);
        }
    }

    private record Slot(long key, Entry entry) {}

    public ShapeCache(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    Entry get(long fingerprint) {
        long key = key(fingerprint);
        Slot slot = slots.get(index(key));
        return slot != null && slot.key == key ? slot.entry : Size.UNKNOWN;
    }

    void put(long fingerprint, Entry entry) {
        long key = key(fingerprint);
        slots.set(index(key), new Slot(key, entry));
    }

    private long key(long fingerprint) {
        return (fingerprint + (nanoTime.getAsLong() >> LIFETIME_SHIFT)) * 0x9E3779B97F4A7C15L;
    }

    private static int index(long key) {
        return (int) (key >>> (Long.SIZE - Integer.numberOfTrailingZeros(SLOTS)));
    }
}
