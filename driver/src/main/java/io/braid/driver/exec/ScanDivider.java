package io.braid.driver.exec;

import io.braid.driver.source.ExportedSnapshot;
import io.braid.driver.source.Source;
import io.braid.driver.source.SourceFacts;
import io.braid.driver.source.Watch;
import io.braid.driver.vendor.RemoteQuery;
import io.braid.rewriter.Declined;
import io.braid.rewriter.Fetch;
import io.braid.rewriter.Request;
import io.braid.rewriter.analysis.TableNames;
import io.braid.rewriter.hint.Hint;
import io.braid.rewriter.hint.Hints;
import io.braid.rewriter.hint.SnapshotMode;
import io.braid.rewriter.lex.LexicalRules;
import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.rule.partition.Partitioner;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.syntax.Name;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Divides a scan into queries that other processes can run, each on a connection of its own and as often as need be. */
public final class ScanDivider {
    private static final long TASK_BYTES = 128 << 20;
    private static final Request ORDINARY = new Request(0, false, Fetch.ANY, null, false);

    private final Session session;
    private final SourceFacts facts;

    /**
     * Queries that together give each row once.
     *
     * @param snapshot what each must join first, if anything. It lasts until the divider's connection closes
     * @param notes why there is only one, where that is known
     */
    public record Division(List<String> parts, @Nullable ExportedSnapshot snapshot, List<String> notes) {}

    public ScanDivider(Session session) {
        this.session = session;
        this.facts = Source.of(
                        session.user(),
                        RemoteQuery.Binder.NONE,
                        new Watch(0, session.user().dialect()))
                .facts();
    }

    /** The bytes that a table takes up, if the source tells that at no charge. */
    public OptionalLong size(String table) throws SQLException {
        List<Name> names = TableNames.in(
                session.read("SELECT 1 FROM " + table, false).query().statement());
        try {
            long bytes =
                    facts.hasEstimates() && names.size() == 1 && !table.contains("(") ? facts.size(names.get(0)) : 0;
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
        LexicalRules.Family family = session.user().dialect().family();
        boolean shares = split.snapshot() != SnapshotMode.NONE;
        if (shares && family == LexicalRules.Family.MYSQL) {
            return new Division(List.of(whole), null, List.of("Partitions: no MySQL snapshot outlives its connection"));
        }
        // A warehouse's parts name their moment themselves.
        return new Division(
                split.parts().stream().map(Sql::text).toList(),
                shares && family == LexicalRules.Family.POSTGRES
                        ? ExportedSnapshot.export(session.connection(), split)
                        : null,
                List.of());
    }

    /** Enough to keep every slot busy and each retry short, unless so many at once would crowd the server. */
    private int count(Split automatic, int slots) throws SQLException {
        long parts = automatic.parts().size();
        long wanted = Math.min(parts, Math.max(slots, parts * Partitioner.AUTOMATIC_PART_BYTES / TASK_BYTES));
        try {
            int spare = facts.spareConnections();
            return (int) Math.max(1, Math.min(wanted, slots > spare ? spare : Hints.MAX_PARTITIONS));
        } catch (Declined unknown) {
            return 1;
        }
    }

    private Decision decide(String sql) throws SQLException {
        return session.planner().plan(session.read(sql, false), ORDINARY, facts);
    }

    private static @Nullable Split splitOf(Decision decision) {
        return decision.plan() instanceof Plan.Scan scan ? scan.split() : null;
    }
}
