package io.braid.rewriter;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Remembers for about a minute how each shape of statement has fared, so that a small one needs no parse and no round trip. It is one fixed
 * array, in which a shape may push out another.
 */
public final class ShapeCache<T> {
    // About a minute, after which tables may have grown.
    private static final int LIFETIME_SHIFT = 36;

    private final AtomicReferenceArray<@Nullable Slot<T>> slots;
    private final int indexShift;
    private final LongSupplier nanoTime;

    private record Slot<T>(long key, T entry) {}

    /** {@code size} is a power of two. */
    public ShapeCache(int size, LongSupplier nanoTime) {
        this.slots = new AtomicReferenceArray<>(size);
        this.indexShift = Long.SIZE - Integer.numberOfTrailingZeros(size);
        this.nanoTime = nanoTime;
    }

    public T get(long fingerprint, T unknown) {
        return find(key(fingerprint), unknown);
    }

    /** The entry that expired last. */
    public T expired(long fingerprint, T unknown) {
        return find(key(fingerprint - 1), unknown);
    }

    public void put(long fingerprint, T entry) {
        long key = key(fingerprint);
        slots.set((int) (key >>> indexShift), new Slot<>(key, entry));
    }

    private T find(long key, T unknown) {
        Slot<T> slot = slots.get((int) (key >>> indexShift));
        return slot != null && slot.key == key ? slot.entry : unknown;
    }

    private long key(long fingerprint) {
        return (fingerprint + (nanoTime.getAsLong() >> LIFETIME_SHIFT)) * 0x9E3779B97F4A7C15L;
    }
}
