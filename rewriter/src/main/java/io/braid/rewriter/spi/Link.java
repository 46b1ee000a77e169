package io.braid.rewriter.spi;

/**
 * What is known of the way to a source.
 *
 * @param delaySeconds the time that a question takes to get there and back; 0 if the source is near
 * @param bytesPerSecond what one connection has been seen to carry; 0 if that is not known
 */
public record Link(double delaySeconds, double bytesPerSecond) {
    public static final Link NEAR = new Link(0, 0);
    // What a connection is taken to have in flight, until it has been seen.
    private static final int USUAL_WINDOW = 512 << 10;
    private static final int USUAL_READERS = 4;

    public boolean isNear() {
        return delaySeconds == 0;
    }

    /** How long so many bytes are on their way. */
    public double seconds(double bytes, boolean byReaders) {
        if (isNear()) {
            return 0;
        }
        return bytes
                / (bytesPerSecond > 0 ? bytesPerSecond : USUAL_WINDOW / delaySeconds)
                / (byReaders ? USUAL_READERS : 1);
    }
}
