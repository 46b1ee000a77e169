package io.braid.driver.spi;

import io.braid.driver.buffer.PageBuffer;
import io.braid.driver.support.Call;
import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.query.Settings;
import java.sql.ResultSet;
import java.sql.SQLWarning;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * A query that is to run as typed, for as long as it stays within its caps.
 *
 * @param own the statement that would have run it anyway
 * @param asTyped runs that statement
 */
public record CappedQuery(
        Query query,
        Caps caps,
        Statement own,
        Call<ResultSet> asTyped,
        RemoteQuery.Bindings bindings,
        CancellationScope scope,
        Settings settings,
        Progress progress) {
    /** Of its cap on time, which it must have. */
    public double secondsLeft() {
        return caps.seconds() - progress.seconds();
    }

    /** Whether it is on trial, and its rows have come too fast for its join to be what takes the time. */
    public boolean isPouring() {
        return caps.trial() != null && progress.bytes() > caps.trial().pouringBytes();
    }

    public sealed interface Outcome {}

    /**
     * The vendor's own result, with all its rows. It is the current one of {@code own}, unless a {@code substitute} has run another text.
     *
     * @param volume null if it was not counted
     */
    public record Whole(
            ResultSet result,
            @Nullable Statement substitute,
            @Nullable Volume volume) implements Outcome {
        public Whole(ResultSet result) {
            this(result, null, null);
        }
    }

    /** The result is large, and Braid's to give. */
    public sealed interface Large extends Outcome {}

    /** The query is still running, and the stream has all its rows. */
    public record Unfinished(RowStream rows) implements Large {}

    /** The query has ended, and the buffer has all its rows, as its first two jobs. */
    public record Spooled(
            RowFormat format,
            PageBuffer pages,
            Volume volume,
            @Nullable SQLWarning warnings) implements Large {
        public static final int JOBS = 2;
    }

    /** It has been given up, and has left no trace. */
    public enum GivenUp implements Outcome {
        TOO_SLOW,
        /** The server has kept it from writing, so it must run with no cap on time. */
        WOULD_WRITE;

        /** The request for the next attempt. */
        public Request narrow(Request request, Caps caps) {
            return this == TOO_SLOW ? request.tried(caps.seconds()) : request.asTyped("it writes");
        }
    }
}
