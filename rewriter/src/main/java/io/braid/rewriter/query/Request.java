package io.braid.rewriter.query;

import io.braid.rewriter.plan.Caps;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one execution asks for, beyond its text.
 *
 * @param maxRows the statement's row limit, or 0
 * @param scrollable whether the result must be one of the vendor's that scrolls
 * @param whyVendorStatement why only the program's own statement can run it, or null
 * @param streamsAll whether even a result that is expected to be small must be read in bounded memory
 * @param returnsKeys whether the program has asked for the keys that a write generates
 */
public record Request(
        long maxRows,
        boolean scrollable,
        Fetch fetch,
        @Nullable String whyVendorStatement,
        boolean streamsAll,
        boolean returnsKeys,
        Setbacks setbacks) {
    public static final Request ORDINARY = new Request(0, false, Fetch.ANY, null, false);

    /** For a query whose rows Braid itself reads. */
    public static final Request STREAMED = ORDINARY.streamingAll();

    public Request(
            long maxRows, boolean scrollable, Fetch fetch, @Nullable String whyVendorStatement, boolean streamsAll) {
        this(maxRows, scrollable, fetch, whyVendorStatement, streamsAll, false, Setbacks.NONE);
    }

    /**
     * What its earlier attempts have met.
     *
     * @param whyNotInMemory why a join in memory failed, or null
     * @param whyNotRewritten why the rewritten text failed, or null
     * @param triedSeconds for how long it has run as typed before it was stopped, or 0
     */
    public record Setbacks(
            @Nullable String whyNotInMemory, @Nullable String whyNotRewritten, double triedSeconds) {
        private static final Setbacks NONE = new Setbacks(null, null, 0);
    }

    /** Whether a forwarded run of it can be kept within caps. */
    public boolean mayBeCapped() {
        return isOrdinary() && fetch.cursor() == Fetch.Cursor.NONE;
    }

    /** The caps under which it may be forwarded, from those that are known for its text; empty if it must be planned. */
    public Optional<Caps> fit(Caps known) {
        if (mayBeCapped()) {
            return Optional.of(known);
        }
        return known.seconds() > 0 || (known.rows() > 0 && (streamsAll || maxRows > known.rows()))
                ? Optional.empty()
                : Optional.of(Caps.NONE);
    }

    /** Those of the caps for a statement's first run that this execution can keep to. */
    public Caps fitFirstRun(Caps caps) {
        boolean keepsVendorsResult =
                scrollable || fetch.cursor() != Fetch.Cursor.NONE || (maxRows > 0 && maxRows <= caps.rows());
        return keepsVendorsResult ? caps.onlyTime() : caps;
    }

    /** Whether it is like any other execution of its text, so that what is learnt from it holds for those. */
    public boolean isOrdinary() {
        return maxRows == 0
                && !scrollable
                && !returnsKeys
                && whyVendorStatement == null
                && setbacks.equals(Setbacks.NONE);
    }

    /** For another statement that takes this one's place, whose rows Braid itself is to keep within bounds. */
    public Request streamingAll() {
        return new Request(maxRows, scrollable, Fetch.ANY, whyVendorStatement, true);
    }

    public Request returningKeys() {
        return new Request(maxRows, scrollable, fetch, whyVendorStatement, streamsAll, true, setbacks);
    }

    /** Rules out every way but the vendor's own statement. */
    public Request asTyped(String why) {
        return new Request(maxRows, scrollable, fetch, why, streamsAll, returnsKeys, setbacks);
    }

    public Request notInMemory(@Nullable String why) {
        return after(new Setbacks(why, setbacks.whyNotRewritten, setbacks.triedSeconds));
    }

    public Request notRewritten(String why) {
        return after(new Setbacks(setbacks.whyNotInMemory, why, setbacks.triedSeconds));
    }

    public Request tried(double seconds) {
        return after(new Setbacks(setbacks.whyNotInMemory, setbacks.whyNotRewritten, seconds));
    }

    private Request after(Setbacks all) {
        return new Request(maxRows, scrollable, fetch, whyVendorStatement, streamsAll, returnsKeys, all);
    }
}
