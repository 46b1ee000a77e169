package io.braid.rewriter.plan;

/**
 * The bounds within which a statement may run as typed. Past them it is no longer small or quick, and Braid takes it over.
 *
 * @param rows the rows from which the result is large, or 0
 * @param bytes the same in bytes
 * @param seconds how long it may run, or 0
 */
public record Caps(int rows, long bytes, double seconds) {
    /** A result that reaches its cap counts as large, which one of a single row never is. */
    public static final int FEWEST_ROWS = 2;

    public static final Caps NONE = new Caps(0, 0, 0);

    public boolean isNone() {
        return rows == 0 && seconds == 0;
    }

    public Caps withSeconds(double most) {
        return new Caps(rows, bytes, most);
    }

    public Caps times(double scale) {
        return new Caps((int) (rows * scale), (long) (bytes * scale), seconds);
    }

    public Caps onlyTime() {
        return NONE.withSeconds(seconds);
    }
}
