package io.braid.rewriter;

import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.PlainNames;
import io.braid.rewriter.rule.Rule;
import io.braid.rewriter.rule.range.ChooseRangeJoin;
import io.braid.rewriter.rule.scan.ReadResultInPieces;
import io.braid.rewriter.rule.scan.ScanWithOperators;
import io.braid.rewriter.rule.scan.StreamLargeResult;
import io.braid.rewriter.rule.split.PartitionColumn;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Statements;
import io.braid.rewriter.sql.syntax.TableNames;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Chooses how to run a query. It tries each rule in turn, and forwards the text if all decline. */
public final class Planner {
    private static final List<Rule> RULES =
            List.of(new ReadResultInPieces(), new ChooseRangeJoin(), new ScanWithOperators(), new StreamLargeResult());

    private static final List<Rule> FOR_WRITES = List.of(new ChooseRangeJoin());

    private final Settings settings;
    private final ForwardCache cache;
    private final long sourceHash;

    /** Planners with equal {@code source} and settings share what they learn. */
    public Planner(Settings settings, ForwardCache cache, int source) {
        this.settings = settings;
        this.cache = cache;
        this.sourceHash = ((long) source << Integer.SIZE) ^ settings.hashCode();
    }

    /** What {@link #plan} needs to know of a query's text; a prepared statement works it out once. */
    public Candidate consider(Query query) {
        boolean read = query.isRead();
        boolean asked = !query.hints().isEmpty()
                || (read && (!query.ilikes().isEmpty() || query.ordersRangeJoin() || hasTableHints(query)));
        boolean joiningWrite =
                !read && query.dialect().bucketSyntax().isPresent() && Statements.writesFromTables(query.statement());
        return new Candidate(
                query,
                read,
                joiningWrite,
                asked,
                read || joiningWrite ? TokenHeuristics.fingerprint(query.statement()) ^ sourceHash : 0);
    }

    /**
     * A query and what its text tells.
     *
     * @param joiningWrite whether it is a write in which there may be a range join
     * @param asked whether it has a hint or a residual, which no cache may skip
     */
    public record Candidate(Query query, boolean read, boolean joiningWrite, boolean asked, long fingerprint) {
        /** For a text that is to go to the vendor's driver whatever it is. */
        public Candidate unplanned() {
            return new Candidate(query, false, false, false, fingerprint);
        }

        private boolean isPlanned() {
            return read || joiningWrite;
        }
    }

    /** Whether the query is known to go to the source as it is, with nothing asked of the source. */
    public boolean forwards(Candidate candidate) {
        return !candidate.asked && (!candidate.isPlanned() || cache.forwards(candidate.fingerprint));
    }

    public Decision plan(Candidate candidate, Request request, SourceMetadata metadata) throws SQLException {
        Context context = new Context(candidate.query, settings, request, metadata, new CachedNames());
        Plan plan =
                candidate.isPlanned() ? firstToFire(context, candidate.read ? RULES : FOR_WRITES) : new Plan.Forward();
        if (!candidate.read && candidate.asked) {
            context.decline("Hints", new Declined("the statement is not a single query"));
        }
        if (plan instanceof Plan.Forward && candidate.isPlanned() && request.isOrdinary() && context.mayCache()) {
            cache.recordForward(candidate.fingerprint, !context.dependsOnConstants());
        }
        return context.decide(plan);
    }

    /** Learns from a result that was streamed to its end, as estimates can be far too high. */
    public void observe(Candidate candidate, Decision decision, long rows, long bytes) {
        if (decision.plan() instanceof Plan.Scan scan
                && scan.split() == null
                && decision.mayCache()
                && !settings.isLarge((double) rows, (double) bytes)) {
            cache.recordForward(candidate.fingerprint, false);
        } else {
            cache.forget(candidate.fingerprint);
        }
    }

    /** For a query that has failed: it was forwarded for want of metadata, not because it is small. */
    public void forget(Candidate candidate) {
        cache.forget(candidate.fingerprint);
    }

    private static Plan firstToFire(Context context, List<Rule> rules) throws SQLException {
        if (context.query().isRead()) {
            PartitionColumn.checkHints(context);
        }
        for (Rule rule : rules) {
            try {
                Optional<Plan> plan = rule.apply(context);
                if (plan.isPresent()) {
                    return plan.get();
                }
            } catch (Declined declined) {
                context.decline(rule.name(), declined);
            } catch (NumberFormatException e) {
                // Many servers speak these protocols, and not all give the same answers.
                context.decline(
                        rule.name(), new Declined("the source's answer to a question about it is not understood"));
            }
        }
        return new Plan.Forward();
    }

    private boolean hasTableHints(Query query) {
        return !settings.tableHints().isEmpty()
                && TableNames.in(query.statement()).stream()
                        .anyMatch(name -> !settings.hintsFor(name).isEmpty());
    }

    private final class CachedNames implements PlainNames {
        @Override
        public boolean has(Name name) {
            return cache.forwards(key(name));
        }

        @Override
        public void add(Name name) {
            cache.recordForward(key(name), true);
        }

        private long key(Name name) {
            return TokenHeuristics.fingerprint(name.span()) ^ sourceHash;
        }
    }
}
