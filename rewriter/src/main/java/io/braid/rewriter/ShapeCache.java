package io.braid.rewriter;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Remembers for about a minute how each shape of statement has fared, so that a small one needs no parse and no round trip. It is one fixed
 * array, in which a shape may push out another.
 */
public final class ShapeCache<T> {
    // After so long, tables may have grown.
    private static final long LIFETIME_NANOS = TimeUnit.SECONDS.toNanos(64);

    private final AtomicReferenceArray<@Nullable Slot<T>> slots;
    private final int indexShift;
    private final LongSupplier nanoTime;

    private record Slot<T>(long fingerprint, long expiry, T entry) {}

    /** {@code size} is a power of two. */
    public ShapeCache(int size, LongSupplier nanoTime) {
        this.slots = new AtomicReferenceArray<>(size);
        this.indexShift = Long.SIZE - Integer.numberOfTrailingZeros(size);
        this.nanoTime = nanoTime;
    }

    public T get(long fingerprint, T unknown) {
        Slot<T> slot = aliveAt(nanoTime.getAsLong(), fingerprint);
        return slot == null ? unknown : slot.entry;
    }

    /** The same, but it also gives an entry for one more lifetime after it has expired. */
    public T getEvenIfExpired(long fingerprint, T unknown) {
        Slot<T> slot = aliveAt(nanoTime.getAsLong() - LIFETIME_NANOS, fingerprint);
        return slot == null ? unknown : slot.entry;
    }

    /** An entry expires when the one that it replaces would have, so that a busy shape is planned anew too. */
    public void put(long fingerprint, T entry) {
        long now = nanoTime.getAsLong();
        Slot<T> old = aliveAt(now, fingerprint);
        slots.set(index(fingerprint), new Slot<>(fingerprint, old == null ? now + LIFETIME_NANOS : old.expiry, entry));
    }

    private @Nullable Slot<T> aliveAt(long time, long fingerprint) {
        Slot<T> slot = slots.get(index(fingerprint));
        return slot != null && slot.fingerprint == fingerprint && time - slot.expiry < 0 ? slot : null;
    }

    private int index(long fingerprint) {
        return (int) ((fingerprint * 0x9E3779B97F4A7C15L) >>> indexShift);
    }
}
