package io.braid.driver.files;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongSupplier;

/** Refuses a stream that unpacks to far more than any table does, as soon as that shows. */
final class Unpacking extends FilterInputStream {
    private static final long FREE_BYTES = 64L << 20;
    private static final int GREATEST_RATIO = 200;

    private final LongSupplier packed;
    private long unpacked;

    /** It has gone past the limit. */
    static final class TooLarge extends IOException {
        private static final long serialVersionUID = 1;

        TooLarge(String reason) {
            super(reason);
        }
    }

    /** {@code packed} tells how many bytes have gone in so far. */
    Unpacking(InputStream unpacker, LongSupplier packed) {
        super(unpacker);
        this.packed = packed;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = in.read(buffer, offset, length);
        unpacked += Math.max(0, count);
        requireLikely(unpacked, packed.getAsLong());
        return count;
    }

    static void requireLikely(long unpacked, long packed) throws TooLarge {
        if (unpacked > FREE_BYTES && unpacked > GREATEST_RATIO * packed) {
            throw new TooLarge("it unpacks to more than the limit of " + GREATEST_RATIO + " times its size.");
        }
    }
}
