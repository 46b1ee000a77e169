package io.braid.driver.spi;

import io.braid.driver.support.Call;
import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.query.Query;
import java.sql.ResultSet;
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
        CancellationScope scope) {
    public sealed interface Outcome {}

    /**
     * The vendor's own result, with all its rows. It is the current one of {@code own}, unless a {@code standIn} has run another text.
     *
     * @param rowBytes the size of a row, from a driver that cannot cap the bytes itself; otherwise 0
     */
    public record Whole(ResultSet result, @Nullable Statement standIn, int rowBytes) implements Outcome {
        public Whole(ResultSet result, @Nullable Statement standIn) {
            this(result, standIn, 0);
        }
    }

    /** The result is large, and the stream has all of it. */
    public record Unfinished(RowStream rows) implements Outcome {}

    /** It has been given up, and has left no trace. */
    public enum GivenUp implements Outcome {
        TOO_LARGE,
        TOO_SLOW
    }
}
