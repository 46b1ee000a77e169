package io.braid.rewriter.plan;

import org.jspecify.annotations.Nullable;

/**
 * The bounds within which a statement may run as typed. Past them it is no longer small or quick, and Braid takes it over.
 *
 * @param rows the rows from which the result is large, or 0
 * @param bytes the same in bytes
 * @param seconds how long it may run, or 0
 * @param trial null unless those seconds were chosen for this one run, by a plan that has found the statement safe to run again
 */
public record Caps(
        int rows, long bytes, double seconds, @Nullable Trial trial) {
    /** A result that reaches its cap counts as large, which one of a single row never is. */
    public static final int FEWEST_ROWS = 2;

    public static final Caps NONE = new Caps(0, 0, 0);

    /**
     * The terms of a trial.
     *
     * @param pouringBytes a statement that has sent more when its time is up is not waiting for its join, and goes on
     * @param avoidsCompiling whether the server's compiler is on, and is to be off meanwhile, as it cannot be cancelled
     */
    public record Trial(long pouringBytes, boolean avoidsCompiling) {}

    public Caps(int rows, long bytes, double seconds) {
        this(rows, bytes, seconds, null);
    }

    public boolean isNone() {
        return rows == 0 && seconds == 0;
    }

    public Caps withSeconds(double most) {
        return new Caps(rows, bytes, most);
    }

    public Caps onTrial(double most, Trial terms) {
        return new Caps(rows, bytes, most, terms);
    }

    public Caps times(double scale) {
        return new Caps((int) (rows * scale), (long) (bytes * scale), seconds, trial);
    }

    public Caps onlyTime() {
        return new Caps(0, 0, seconds, trial);
    }
}
