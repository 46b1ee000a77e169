package io.braid.rewriter.rule.range;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Statements;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The edits that give one range site its equality. */
final class SiteRewrite {

    private static final double SLOW_INPUT_SECONDS = 5;
    private static final int HARMLESS_RESCAN_ROWS = 1_000;

    private final RangeSite site;
    private final Context context;
    private final BucketSyntax syntax;
    private final Splice base;
    private final String name;
    private final SiteInput repeated;
    private final SiteInput keyed;
    private final SiteSurvey survey;
    private final @Nullable AsOfEdits asOf;
    private final List<Sql> copies = new ArrayList<>();
    private final boolean isRechecked;
    private final boolean hidesKey;
    private boolean asksForHash;

    SiteRewrite(RangeSite site, int number, Splice base, BucketSyntax syntax, Context context)
            throws SQLException, Declined {
        this.site = site;
        this.context = context;
        this.syntax = syntax;
        this.base = base;
        this.name = "braid_bucket_" + number;
        this.repeated = new SiteInput(site.repeated(), site, base, context);
        this.keyed = new SiteInput(site.keyed(), site, base, context);
        this.survey = new SiteSurvey(site, repeated, keyed, syntax, context);
        this.isRechecked = isRechecked(site, context);
        boolean canProbe = repeated.hasPositions();
        // A lookup adds no column.
        this.hidesKey = canProbe && Stars.isReturned(site.scope().block(), context);
        this.asOf = site.isAsOf() && site.isCorrelated()
                ? new AsOfEdits(site, name, base, syntax, canProbe, context)
                : null;
        // A hash join may read all the points before it gives a row.
        this.asksForHash =
                syntax.forHashJoin().isPresent() && !site.isCorrelated() && !EarlyExit.isUnderLimit(site, context);
        for (Term operand : Stream.concat(site.repeated().operands().stream(), site.keyed().operands().stream())
                .toList()) {
            String combining = context.query().traits(operand).combinesRows();
            Declined.unless(combining == null, combining + " needs all the rows at once");
        }
        Declined.unless(
                site.keyed().isPoint() || site.keyed().relations().size() == 1,
                "one side of the overlap reads more than one table");
        Declined.unless(
                !syntax.hidesRelation()
                        || Statements.queryOfCreateTable(context.query().statement()) < 0
                        || context.query().tree().blocks().stream()
                                .flatMap(block -> block.items().stream())
                                .noneMatch(item -> item.alias() == null
                                        && item.span().contains(site.conjunct().span())),
                "a new column would be named by the rewritten text",
                "name it with AS");
        // These inputs are read once more, as typed, for their samples.
        Declined.unless(
                repeated.estimate().joins().seconds() < SLOW_INPUT_SECONDS
                        && (site.keyed().isPoint() || keyed.estimate().joins().seconds() < SLOW_INPUT_SECONDS),
                "one of its inputs is a slow join itself",
                "save that input in a table first");
        Declined.unless(
                !isRechecked || canProbe,
                "rewritten, it could skip a row that another transaction changes meanwhile",
                "save " + site.repeatedRelation().exposedName() + " in a table first, or use REPEATABLE READ");
        Declined.unless(
                !probes() || canProbe,
                "a subquery that runs for each row can be sped up only over a stored table",
                "read the table itself there, or write it as a join");
    }

    RangeSite site() {
        return site;
    }

    SiteSurvey survey() {
        return survey;
    }

    AsTypedCost asTyped(JoinEstimate plan) {
        return new AsTypedCost(site, repeated, keyed, survey, plan, syntax, context);
    }

    /** The name that the source's plan shows for the added key. */
    String keyName() {
        return name;
    }

    /** Whether the plan for the edited statement leaves out a hash join that the edits ask for. It would then test every pair. */
    boolean lacksHashIn(JoinEstimate plan) {
        return asksForHash && !plan.hashKeys().contains(hashed(Sql.of(name)).text());
    }

    /** A subquery must not go through all the rows each time, as it does where MySQL's hypergraph optimizer builds no index on the copy. */
    void requireLookupIn(JoinEstimate plan) throws SQLException, Declined {
        JoinEstimate.InnerRead read = repeated.readIn(plan);
        Declined.unless(
                !(syntax.hidesRelation() || probes())
                        || read == null
                        || read.access() != JoinEstimate.Access.SCAN
                        || repeated.rows() < HARMLESS_RESCAN_ROWS,
                "rewritten, the source would still read all of "
                        + site.repeatedRelation().exposedName() + " for each row",
                syntax.hidesRelation()
                        ? "write it as a join, or turn hypergraph_optimizer off"
                        : "write it as a join, or turn enable_tidscan on");
    }

    void giveUpHash() {
        asksForHash = false;
    }

    /** Its time with these buckets, or before any row has been read. */
    double seconds(@Nullable Buckets buckets, double wantedRows) throws SQLException, Declined {
        // Only a lookup in a copy gives its first rows early. A hash or a merge may read all the points first.
        double points = syntax.hidesRelation() ? Math.min(keyed.rows(), wantedRows) : keyed.rows();
        double seconds = Costs.atSource(points, repeated.rows(), site.keyed().isPoint() && !probes(), syntax)
                + survey.filterSeconds();
        return buckets == null
                ? seconds
                : seconds
                        + Costs.surplus(
                                buckets.repeats() - repeated.rows(),
                                buckets.pairs() * points / Math.max(1, keyed.rows()),
                                probes(),
                                syntax);
    }

    IntUnaryOperator mostBoundaries(Sql outline, int sites) throws SQLException, Declined {

        IntUnaryOperator most =
                syntax.mostBoundaries(context.metadata(), outline, sites * searches(), keyed.low(), site.scale());
        Block block = site.scope().block();
        boolean gathersEachTime = site.isCorrelated()
                && !decides()
                && (context.query().traits(block.selectList()).combinesRows() != null || site.isByDistance());
        return gathersEachTime ? length -> Math.min(most.applyAsInt(length), syntax.mostUnderAggregate()) : most;
    }

    /** How many times the boundaries are written out. */
    private int searches() throws SQLException, Declined {
        if (site.keyed().isPoint()) {
            return 3;
        }
        return findsUsedWidths() ? 7 : 5;
    }

    /** Whether the edits that were applied could fail where the statement as typed would not. */
    boolean mayFail() throws SQLException, Declined {
        return !copies.isEmpty() || site.mayFail() || !repeated.isStored() || !keyed.isStored();
    }

    /** Queries that fail wherever those edits would. */
    List<Sql> rehearsals() {
        List<Sql> queries = new ArrayList<>(copies);
        for (SiteInput input : List.of(repeated, keyed)) {
            // Several relations would be read as their product.
            if (input.interval().relations().size() == 1) {
                queries.add(input.standalone(Sql.format(
                        "SELECT COUNT(braid_low), COUNT(braid_high) FROM (%s) braid_ends",
                        input.select(Sql.format("%s AS braid_low, %s AS braid_high", input.low(), input.high())))));
            }
        }
        return queries;
    }

    /** Whether the rows must be looked up for each row of the other side, instead of joined to it. */
    boolean probes() {
        return syntax.probes().isPresent()
                && (isRechecked
                        || hidesKey
                        || (site.isCorrelated() && (asOf == null ? !site.isFlattened(context) : !asOf.decides())));
    }

    /**
     * A row that has changed is tested again beside the repeated row that it had met, whose bucket it may have left though the user's condition
     * still holds. A lookup holds whenever that condition does. Under {@code NOT EXISTS} it has met no row.
     */
    private static boolean isRechecked(RangeSite site, Context context) throws SQLException, Declined {
        boolean isLocked = Statements.locksRows(context.query().statement());
        for (From.Relation relation : site.keyed().relations()) {
            Block owner = site.scope().ownerOf(relation).block();
            isLocked |= owner.isWrite() && owner.from().relations().get(0).equals(relation);
        }
        boolean isJoined = !site.isCorrelated() || (site.isFlattened(context) && !site.isAntiJoin());
        return isLocked && isJoined && context.metadata().rechecksChangedRows();
    }

    /** Adds the edits, and returns the {@code WITH} queries that they need. */
    List<Sql> apply(Buckets buckets, Splice splice, Function<Scope, Stars> stars) throws SQLException, Declined {
        SiteInput basis = site.keyed().isPoint() ? repeated : keyed;
        BucketSyntax.Boundaries boundaries = syntax.boundaries(
                name,
                site.scale(),
                basis.select(Sql.format("%s AS braid_low", basis.low())),
                buckets.stride(),
                buckets.boundaries());
        BucketKeys keys = new BucketKeys(repeated, keyed, boundaries, buckets.widths(), syntax);
        List<Phrasings.Key> hashes = hashes();
        BucketSyntax.Repeat repeat = new BucketSyntax.Repeat(
                name,
                repeated.where(),
                keys.low(),
                keys.high(),
                site.isAsOf() || site.scale().isText(),
                testsBothEnds(),
                keys.cells(findsUsedWidths() ? name + "_width" : null),
                hashes.stream().map(hash -> hash.own().render(base)).toList(),
                asOf == null ? List.of() : asOf.previous());
        Sql key = syntax.withHashes(
                keys.wanted(),
                hashes.stream().map(hash -> hash.other().render(base)).toList());
        List<Sql> withQueries = new ArrayList<>(boundaries.withQueries());
        copies.clear();
        Sql equality;
        if (probes()) {
            BucketSyntax.Probes probes = syntax.probes().orElseThrow();
            Identifier alias = requireNonNull(site.repeatedRelation().exposedName());
            withQueries.add(probes.index(repeat, alias, repeated.from()));
            equality = probes.probe(name, alias, key);
        } else {
            equality = join(repeat(site.repeatedRelation(), site.scope(), repeat, splice, stars), key, splice);
        }
        if (!site.conjuncts().contains(site.conjunct())) {
            splice.wrap(site.scope().block().fromClause(), Sql.EMPTY, Sql.format(" WHERE %s", equality));
        } else {
            splice.wrap(site.conjunct().span(), Sql.of("(("), Sql.format(") AND %s)", narrow(equality)));
        }
        From.Relation partner = asOf == null ? null : asOf.apply(splice, stars);
        Scope outer = site.scope().outer();
        // The source would try each of the partner's rows. It indexes a copy, which is a repeat in one bucket.
        if (partner != null && outer != null && !stars.apply(outer).hides(partner)) {
            BucketSyntax.Edge only = new BucketSyntax.Edge(Sql.of("0"), image -> image);
            repeat(
                    partner,
                    outer,
                    new BucketSyntax.Repeat(
                            name + "_partner", Sql.EMPTY, only, only, false, false, null, List.of(), List.of()),
                    splice,
                    stars);
        }
        return withQueries;
    }

    private Sql narrow(Sql equality) {
        if (asOf != null) {
            return asOf.narrow(equality);
        }
        if (!testsBothEnds()) {
            return equality;
        }
        String copy = site.repeatedRelation().exposedName() + "." + name;
        return requireNonNull(site.predecessor()).isAbove()
                ? Sql.format("(%s < %s) IS NOT TRUE AND %s", Sql.of(copy + "_high"), keyed.low(), equality)
                : Sql.format("(%s < %s) IS NOT TRUE AND %s", keyed.high(), Sql.of(copy + "_low"), equality);
    }

    /** The user's condition tests only one end of an as-of join's range. The row from the next bucket would pass too, and double what is sorted. */
    private boolean testsBothEnds() {
        return site.isAsOfJoin() && !site.isByDistance() && !site.scale().isText() && !probes();
    }

    private Sql hashed(Sql key) {
        return syntax.forHashJoin().orElseThrow().apply(key);
    }

    private boolean decides() {
        return asOf != null && asOf.decides();
    }

    /** The equality of a repeated row's key and the one that is wanted, in the form that the source's planner takes best. */
    private Sql join(Sql added, Sql wanted, Splice splice) throws SQLException, Declined {
        if (syntax.forHashJoin().isPresent() || (syntax.hidesRelation() && site.isCorrelated())) {
            OtherConditions.hide(site, splice);
        }
        if (asksForHash) {
            return Sql.format("%s = %s", hashed(added), wanted);
        }
        Block block = site.scope().block();
        // Distances are sorted in a temporary table, after the condition has done its work.
        boolean sortsEachTime =
                site.isCorrelated() && !decides() && block.tail().isSorted() && !site.isByDistance();
        boolean wantsFewPoints = keyed.rows() < repeated.rows() || EarlyExit.isUnderLimit(site, context);
        return Sql.format(
                "%s = %s",
                wantsFewPoints
                        ? syntax.tied(
                                added,
                                base.render(site.repeated().operands().get(0).span()))
                        : added,
                sortsEachTime ? syntax.beforeSort(wanted) : wanted);
    }

    /** Repeats a relation, and returns the reference to its added key. */
    private Sql repeat(
            From.Relation relation,
            Scope scope,
            BucketSyntax.Repeat repeat,
            Splice splice,
            Function<Scope, Stars> stars)
            throws SQLException, Declined {
        // The window of an as-of join needs a query of its own.

        List<DescribedColumn> copied = syntax.hidesRelation() || decides() || site.isAsOfJoin()
                ? stars.apply(scope).hide(relation)
                : List.of();
        boolean isStored = !copied.isEmpty() && scope.isStoredTable(relation);
        List<DescribedColumn> checked = copied.stream()
                .filter(column -> syntax.copyMayChange(column, isStored))
                .toList();
        BucketSyntax.Repeated edit = syntax.repeat(
                repeat,
                requireNonNull(relation.exposedName()),
                copied.stream()
                        .map(column -> context.dialect().quote(column.name()))
                        .toList(),
                checked);
        if (!checked.isEmpty()) {
            copies.add(scope.standalone(Sql.format(
                    "SELECT COUNT(*) FROM %s%s%s", edit.prefix(), base.render(relation.span()), edit.suffix())));
        }
        stars.apply(scope).expand();
        if (syntax.hidesRelation()) {
            LooseEqualities.hideFromIndex(relation, scope, asOf == null ? null : asOf.exactSubquery(), splice);
        }
        splice.wrap(relation.span(), edit.prefix(), edit.suffix());
        return edit.key();
    }

    /** Each width repeats every row, so where those are many, the statement first finds out which widths it needs. */
    private boolean findsUsedWidths() throws SQLException, Declined {
        return !site.keyed().isPoint()
                && !site.isCorrelated()
                && !probes()
                && keyed.canBeReadTwice()
                && keyed.estimate().rows() < repeated.estimate().rows();
    }

    /** For the equality keys that the source would not use by itself. One that has no hash costs only time. */
    private List<Phrasings.Key> hashes() throws SQLException, Declined {
        List<Phrasings.Key> hashes = new ArrayList<>();
        for (EqualKey key : probes() || syntax.hidesRelation()
                ? EqualKey.findAll(site.conjuncts(), site.repeated().relations(), site.scope())
                : List.<EqualKey>of()) {
            try {
                if (site.keyed().relations().containsAll(site.scope().relationsOf(key.other()))) {
                    syntax.phrasings()
                            .equalKey(key.own(), key.other(), site.scope())
                            .ifPresent(hashes::add);
                }
            } catch (Declined unhashed) {
                context.decline("RangeJoin, its key", unhashed);
            }
        }
        return hashes;
    }
}
