package io.braid.rewriter;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongSupplier;

/**
 * Remembers which shapes of query were forwarded, so that they need no parse and no round trip. A wrong entry can only
 * cost speed, because forwarding is always right; so a hash is key enough, and the cache is one fixed array.
 */
public final class ForwardCache {
    private static final int SLOTS = 1 << 14;
    // A shape whose size depends on its constants must be small this many times in a row.
    private static final int TRUSTED = 3;
    // About a minute, after which tables may have grown.
    private static final int LIFETIME_SHIFT = 36;

    private final AtomicLongArray entries = new AtomicLongArray(SLOTS);
    private final LongSupplier nanoTime;

    public ForwardCache(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    boolean forwards(long fingerprint) {
        return evidence(key(fingerprint)) == TRUSTED;
    }

    void recordForward(long fingerprint, boolean whateverTheConstants) {
        long key = key(fingerprint);
        entries.set(slot(key), key | (whateverTheConstants ? TRUSTED : Math.min(TRUSTED, evidence(key) + 1)));
    }

    void forget(long fingerprint) {
        entries.set(slot(key(fingerprint)), 0);
    }

    private int evidence(long key) {
        long entry = entries.get(slot(key));
        return (entry & ~TRUSTED) == key ? (int) (entry & TRUSTED) : 0;
    }

    private long key(long fingerprint) {
        return ((fingerprint + (nanoTime.getAsLong() >> LIFETIME_SHIFT)) * 0x9E3779B97F4A7C15L) & ~TRUSTED;
    }

    private static int slot(long key) {
        return (int) (key >>> (Long.SIZE - Integer.numberOfTrailingZeros(SLOTS)));
    }
}
