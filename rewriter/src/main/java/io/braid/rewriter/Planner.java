package io.braid.rewriter;

import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.KnownNames;
import io.braid.rewriter.rule.Repeats;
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
import java.util.Objects;
import java.util.Optional;

/** Chooses how to run a query. It tries each rule in turn, and forwards the text if all decline. */
public final class Planner {
    private static final List<Rule> RULES =
            List.of(new ReadResultInPieces(), new ChooseRangeJoin(), new ScanWithOperators(), new StreamLargeResult());

    private static final List<Rule> FOR_WRITES = List.of(new ChooseRangeJoin());

    // Beside a join that takes longer than this, planning it costs little.
    private static final double QUICK_SECONDS = 1;
    // A cancel takes about as long as this, and a busy machine adds as much to any statement.
    private static final double LEAST_PATIENCE_SECONDS = 0.1;
    private static final double JITTER_SECONDS = 0.005;
    // A fence takes the server about 10 microseconds, which is a quarter of a lookup.
    private static final double INSTANT_SECONDS = 0.001;
    private static final int MOST_FENCED_INSTANT_RUNS = 100;

    private final Settings settings;
    private final ShapeCache<Shape> cache;
    private final long sourceHash;

    /** Planners with equal {@code source} and settings share what they learn. */
    public Planner(Settings settings, ShapeCache<Shape> cache, int source) {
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
                read || joiningWrite ? fingerprint(query) : 0,
                query.statement().tokens().text());
    }

    /**
     * A query and what its text tells.
     *
     * @param joiningWrite whether it is a write in which there may be a range join
     * @param asked whether it has a hint or a residual, which no cache may skip
     */
    public record Candidate(
            Query query, boolean read, boolean joiningWrite, boolean asked, long fingerprint, String typed) {
        /** For a text that Braid has made of the one that the program gave. */
        public Candidate typedAs(String text) {
            return new Candidate(query, read, joiningWrite, asked, fingerprint, text);
        }

        /** For a text that is to go to the vendor's driver whatever it is. */
        public Candidate unplanned() {
            return new Candidate(query, false, false, false, fingerprint, typed);
        }

        private boolean isPlanned() {
            return read || joiningWrite;
        }
    }

    /** Whether the query is known to go to the source as it is, with nothing asked of the source. */
    public boolean forwards(Candidate candidate) {
        return knownCaps(candidate).filter(Caps::isNone).isPresent();
    }

    /** The caps under which the query may go to the source with nothing asked; empty if it must be planned. */
    public Optional<Caps> knownCaps(Candidate candidate) {
        if (candidate.asked) {
            return Optional.empty();
        }
        if (!candidate.isPlanned()) {
            return Optional.of(Caps.NONE);
        }
        return known(candidate.fingerprint) instanceof Shape.Trusted trusted
                ? Optional.of(trusted.caps())
                : Optional.empty();
    }

    public Decision plan(Candidate candidate, Request request, SourceMetadata metadata) throws SQLException {
        Shape known = known(candidate.fingerprint);
        Context context = new Context(candidate.query, settings, request, metadata, new CachedNames());
        if (known == Shape.Size.LARGE && !candidate.asked) {
            context.repeats().noteLargeBefore();
        }
        Optional<Caps> first = candidate.isPlanned() && !candidate.asked
                ? FirstRun.caps(
                        context, LEAST_PATIENCE_SECONDS + 2 * metadata.link().delaySeconds())
                : Optional.empty();
        if (first.isPresent()) {
            if (request.isOrdinary()) {
                cache.put(candidate.fingerprint, new Shape.Trusted(first.get(), 0));
            }
            return context.decide(new Plan.Forward(request.fitFirstRun(first.get())), null);
        }
        boolean wasSmall = known != Shape.Size.UNKNOWN && known != Shape.Size.LARGE;
        Plan plan = Plan.Forward.UNCAPPED;
        if (candidate.isPlanned()) {
            Lookahead.send(context);
            plan = firstToFire(context, candidate.read ? RULES : FOR_WRITES);
        }
        if (!candidate.read && candidate.asked) {
            context.decline("Hints", new Declined("the statement is not a single query"));
        }
        if (!candidate.isPlanned() || !request.isOrdinary()) {
            return context.decide(plan, null);
        }
        Repeats repeats = context.repeats();
        Caps later = repeats.caps(context, plan).orElse(null);
        if (!(plan instanceof Plan.Forward forward)) {
            return context.decide(plan, later);
        }
        if (repeats.hasRangeJoin()) {
            cache.put(candidate.fingerprint, later == null ? Shape.Size.UNKNOWN : new Shape.Untimed(later));
        } else if (later != null && (wasSmall || !repeats.dependsOnSize())) {
            cache.put(candidate.fingerprint, new Shape.Trusted(later, 0));
        } else if (repeats.dependsOnSize()) {
            cache.put(candidate.fingerprint, Shape.Size.SMALL);
        }
        return context.decide(
                later != null && forward.caps().isNone() && request.mayBeCapped()
                        ? new Plan.Forward(later.withSeconds(repeats.patienceSeconds()))
                        : forward,
                later);
    }

    /**
     * Learns from a result that Braid has read to its end, as estimates can be far too high.
     *
     * @param seconds how long it took at most
     */
    public void observe(Candidate candidate, Decision decision, long rows, long bytes, double seconds) {
        Shape known = known(candidate.fingerprint);
        Caps caps = decision.capsOfRepeats();
        boolean isWithinCaps = caps != null && rows < caps.rows() && bytes < caps.bytes();
        if (!isWithinCaps && settings.isLarge((double) rows, (double) bytes)) {
            cache.put(candidate.fingerprint, known == Shape.Size.LARGE ? known : Shape.Size.UNKNOWN);
        } else if (caps == null) {
            forget(candidate);
        } else if (decision.secondsAsTyped() != null) {
            cache.put(candidate.fingerprint, timed(caps, seconds));
        } else {
            cache.put(candidate.fingerprint, known == Shape.Size.SMALL ? new Shape.Trusted(caps, 0) : Shape.Size.SMALL);
        }
    }

    /** Learns how long a forwarded query took. A range join is trusted for as long as it stays quick. */
    public void observeTime(Candidate candidate, double seconds) {
        Shape known = known(candidate.fingerprint);
        if (known instanceof Shape.Untimed untimed) {
            cache.put(candidate.fingerprint, timed(untimed.caps(), seconds));
        } else if (known instanceof Shape.Trusted trusted
                && trusted.usualSeconds() > 0
                && seconds > 2 * trusted.usualSeconds() + JITTER_SECONDS) {
            forget(candidate);
        }
    }

    /** The same for a query that ran behind a fence, so that it could be stopped. A program's hot lookup goes without, until a run of it is slow. */
    public void observeFencedTime(Candidate candidate, double seconds) {
        if (known(candidate.fingerprint) instanceof Shape.Trusted trusted && trusted.usualSeconds() > 0) {
            int runs = seconds < INSTANT_SECONDS ? trusted.instantRuns() + 1 : 0;
            Caps caps = runs < MOST_FENCED_INSTANT_RUNS
                    ? trusted.caps()
                    : trusted.caps().withSeconds(0);
            cache.put(candidate.fingerprint, new Shape.Trusted(caps, trusted.usualSeconds(), runs));
        }
        observeTime(candidate, seconds);
    }

    /** Whether a query that is still running as typed could be sped up, and would do no harm by running again. */
    public boolean isWorthStopping(Candidate candidate, SourceMetadata reader) throws SQLException, Declined {
        forget(candidate);
        Context context = contextOn(reader, candidate);
        return (ChooseRangeJoin.mayApply(candidate.query) || ChooseRangeJoin.mayApplyInViews(context))
                && effects(context) == Effects.NONE;
    }

    /** What a query that is still running may do besides giving rows. It holds its views and functions still meanwhile. */
    public Effects effects(Candidate candidate, SourceMetadata reader) throws SQLException {
        return effects(contextOn(reader, candidate));
    }

    /** Whether a query that is still running as typed would be read in parts if it were planned. */
    public boolean wouldSplit(Candidate candidate, SourceMetadata reader) throws SQLException {
        return firstToFire(contextOn(reader, candidate), List.of(new ScanWithOperators())) instanceof Plan.Scan scan
                && scan.split() != null;
    }

    /** The side effects of a query. */
    public enum Effects {
        NONE,
        /** Its definitions could not all be read. */
        UNKNOWN,
        POSSIBLE
    }

    /** Trusts the shape after one small run, not two. A part of a statement across databases has more round trips to save. */
    public void expectSmall(Candidate candidate) {
        if (known(candidate.fingerprint) == Shape.Size.UNKNOWN) {
            cache.put(candidate.fingerprint, Shape.Size.SMALL);
        }
    }

    /** For a query that has passed its cap on rows. */
    public void observeLarge(Candidate candidate) {
        cache.put(candidate.fingerprint, Shape.Size.LARGE);
    }

    /** For a query that has failed: it was forwarded for want of metadata, not because it is small. */
    public void forget(Candidate candidate) {
        cache.put(candidate.fingerprint, Shape.Size.UNKNOWN);
    }

    /** That a shape was large outlasts its entry: it only has the shape planned, which spares a scan a false start. */
    private Shape known(long fingerprint) {
        Shape known = cache.get(fingerprint, Shape.Size.UNKNOWN);
        return known == Shape.Size.UNKNOWN && cache.getEvenIfExpired(fingerprint, known) == Shape.Size.LARGE
                ? Shape.Size.LARGE
                : known;
    }

    private Context contextOn(SourceMetadata reader, Candidate candidate) {
        return new Context(candidate.query, settings, Request.ORDINARY, reader, new CachedNames());
    }

    private static Effects effects(Context context) throws SQLException {
        try {
            context.tables().requireHarmlessText();
            return context.tables().requireHarmlessAsFarAsShown().isEmpty() ? Effects.NONE : Effects.UNKNOWN;
        } catch (Declined found) {
            return Effects.POSSIBLE;
        }
    }

    private static Shape timed(Caps caps, double seconds) {
        return seconds < QUICK_SECONDS
                ? new Shape.Trusted(caps.withSeconds(LEAST_PATIENCE_SECONDS + 2 * seconds), seconds)
                : Shape.Size.UNKNOWN;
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
        return Plan.Forward.UNCAPPED;
    }

    /** A comment that the server executes can make it quite another statement. */
    private long fingerprint(Query query) {
        return TokenHeuristics.fingerprint(query.statement())
                ^ sourceHash
                ^ Objects.hashCode(query.statement().tokens().opaqueReason());
    }

    private boolean hasTableHints(Query query) {
        return !settings.tableHints().isEmpty()
                && TableNames.in(query.statement()).stream()
                        .anyMatch(name -> !settings.hintsFor(name).isEmpty());
    }

    private final class CachedNames implements KnownNames {
        @Override
        public boolean holdsJoin(Name name) {
            return known(key(name)) == Shape.View.WITH_JOIN;
        }

        @Override
        public boolean holdsNoJoin(Name name) {
            return known(key(name)) == Shape.View.WITHOUT_JOIN;
        }

        @Override
        public void note(Name name, boolean holdsJoin) {
            cache.put(key(name), holdsJoin ? Shape.View.WITH_JOIN : Shape.View.WITHOUT_JOIN);
        }

        private long key(Name name) {
            return TokenHeuristics.fingerprint(name.span()) ^ sourceHash;
        }
    }
}
