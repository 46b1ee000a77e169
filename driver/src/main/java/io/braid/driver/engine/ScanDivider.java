package io.braid.driver.engine;

import io.braid.driver.spi.JdbcMetadata;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.SharedSnapshot;
import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.rule.split.Partitioner;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.Hint;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.hint.SnapshotMode;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.TableNames;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Divides a scan into queries that other processes can run, each on a connection of its own and as often as need be. */
public final class ScanDivider {
    private static final long TASK_BYTES = 128 << 20;

    private final Session session;
    private final JdbcMetadata metadata;

    /**
     * Queries that together give each row once.
     *
     * @param snapshot what each must join first, if anything. It lasts until the divider's connection closes
     * @param notes why there is only one, where that is known
     */
    public record Division(List<String> parts, @Nullable SharedSnapshot snapshot, List<String> notes) {}

    public ScanDivider(Session session) {
        this.session = session;
        this.metadata = session.user()
                .open(RemoteQuery.Bindings.NONE, session.user().scope(0))
                .metadata();
    }

    /** The bytes that a table takes up, if the source tells that at no charge. */
    public OptionalLong size(String table) throws SQLException {
        List<Name> names = TableNames.in(
                session.read("SELECT 1 FROM " + table, false).query().statement());
        try {
            long bytes = metadata.hasEstimates() && names.size() == 1 && !table.contains("(")
                    ? metadata.size(names.get(0))
                    : 0;
            return bytes > 0 ? OptionalLong.of(bytes) : OptionalLong.empty();
        } catch (Declined unknown) {
            return OptionalLong.empty();
        }
    }

    /**
     * Divides {@code head hints tail}.
     *
     * @param head a query, up to the end of its one table
     * @param slots how many parts can run at once
     */
    public Division divide(String head, Hints hints, String tail, int slots) throws SQLException {
        String whole = head + hints.toSql() + tail;
        Decision decision = decide(whole);
        Split split = splitOf(decision);
        if (split != null && !split.hinted()) {
            decision = decide(head
                    + hints.with(Hint.NUM_PARTITIONS, String.valueOf(count(split, slots)))
                            .toSql()
                    + tail);
            split = splitOf(decision);
        }
        if (split == null) {
            return new Division(List.of(whole), null, decision.declined());
        }
        try {
            return new Division(
                    split.parts().stream().map(Sql::text).toList(),
                    split.snapshot() == SnapshotMode.NONE
                            ? null
                            : session.user().connector().export(session.connection(), split),
                    List.of());
        } catch (Declined declined) {
            return new Division(List.of(whole), null, List.of("Partitions: " + declined.reason()));
        }
    }

    /** Enough to keep every slot busy and each retry short, unless so many at once would crowd the server. */
    private int count(Split automatic, int slots) throws SQLException {
        long parts = automatic.parts().size();
        long wanted = Math.min(parts, Math.max(slots, parts * Partitioner.AUTOMATIC_PART_BYTES / TASK_BYTES));
        try {
            int spare = metadata.spareConnections();
            return (int) Math.max(1, Math.min(wanted, slots > spare ? spare : Hints.MAX_PARTITIONS));
        } catch (Declined unknown) {
            return 1;
        }
    }

    private Decision decide(String sql) throws SQLException {
        return session.planner().plan(session.read(sql, false), Request.STREAMED, metadata);
    }

    private static @Nullable Split splitOf(Decision decision) {
        return decision.plan() instanceof Plan.Scan scan ? scan.split() : null;
    }
}
