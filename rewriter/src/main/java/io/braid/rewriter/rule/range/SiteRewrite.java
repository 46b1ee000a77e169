package io.braid.rewriter.rule.range;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.Column;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Expression;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Predicate;
import io.braid.rewriter.sql.syntax.Statements;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The edits that give one range site its equality. */
final class SiteRewrite {
    private static final Sql FIRST_BUCKET = Sql.of("0");
    private static final double SLOW_INPUT_SECONDS = 5;

    private final RangeSite site;
    private final Context context;
    private final BucketSyntax syntax;
    private final Splice base;
    private final String name;
    private final SiteInput repeated;
    private final SiteInput keyed;
    private final SiteSurvey survey;
    private final List<Sql> copies = new ArrayList<>();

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
        for (Span operand : Stream.concat(site.repeated().operands().stream(), site.keyed().operands().stream())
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
                !probes()
                        || (repeated.isStoredTable(site.repeatedRelation())
                                && ((From.Table) site.repeatedRelation())
                                        .modifiers()
                                        .isEmpty()),
                "a subquery that runs for each row can be sped up only over a stored table",
                "read the table itself there, or write it as a join");
    }

    RangeSite site() {
        return site;
    }

    SiteSurvey survey() {
        return survey;
    }

    /** The name that the source's plan shows for the added key. */
    String keyName() {
        return name;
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
        int searches = site.keyed().isPoint() ? 3 : findsUsedWidths() ? 7 : 5;
        IntUnaryOperator most =
                syntax.mostBoundaries(context.metadata(), outline, sites * searches, keyed.low(), site.scale());
        boolean aggregatesEachTime = site.isCorrelated()
                && deciding() == null
                && context.query().traits(site.scope().block().selectList()).combinesRows() != null;
        return aggregatesEachTime ? length -> Math.min(most.applyAsInt(length), syntax.mostUnderAggregate()) : most;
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

    /** Whether the source runs the block for each outer row, so that the rows must be looked up instead of joined. */
    boolean probes() {
        return syntax.probes().isPresent() && site.isCorrelated() && (site.isAsOf() || !site.isFlattened(context));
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
        List<Sql> withQueries = new ArrayList<>(boundaries.withQueries());
        List<Phrasings.Key> hashes = hashes();
        BucketSyntax.Repeat repeat = repeat(
                boundaries,
                buckets.widths(),
                hashes.stream().map(hash -> hash.own().render(base)).toList());
        From.Relation relation = site.repeatedRelation();
        Identifier alias = requireNonNull(relation.exposedName());
        Sql key = syntax.withHashes(
                key(boundaries, buckets.widths()),
                hashes.stream().map(hash -> hash.other().render(base)).toList());
        Sql equality;
        copies.clear();
        if (probes()) {
            BucketSyntax.Probes probes = syntax.probes().orElseThrow();
            withQueries.add(probes.index(repeat, alias, repeated.from()));
            equality = probes.probe(name, alias, key);
        } else {
            Sql added = repeat(relation, site.scope(), repeat, splice, stars);
            if (syntax.hidesRelation() && site.isCorrelated()) {
                LooseEqualities.hideInequalities(site, splice);
            }
            boolean sortsEachTime = site.isCorrelated()
                    && deciding() == null
                    && site.scope().block().tail().find("order") >= 0;
            boolean fewPoints = keyed.rows() < repeated.rows();
            equality = Sql.format(
                    "%s = %s",
                    fewPoints
                            ? syntax.tied(
                                    added,
                                    base.render(site.repeated().operands().get(0)))
                            : added,
                    sortsEachTime ? syntax.beforeSort(key) : key);
        }
        RangeSite.Predecessor predecessor = deciding();
        if (predecessor != null) {
            Splice before = base.copy();
            before.replace(predecessor.start(), Sql.of(alias.text() + "." + name + "_previous"));
            equality = Sql.format(
                    "(%s) IS NOT TRUE AND %s", before.render(site.conjunct().span()), equality);
        }
        splice.wrap(site.conjunct().span(), Sql.of("(("), Sql.format(") AND %s)", equality));
        if (predecessor != null) {
            takeOnlyRow(predecessor, splice);
        }
        From.Relation partner = site.isAsOf() ? AsOfLookup.partner(site) : null;
        if (partner != null && probes()) {
            computeOnce(splice, stars);
        } else if (partner != null) {
            index(partner, splice, stars);
        }
        return withQueries;
    }

    /** A sort or an aggregate for each outer row would cost many times the lookup. Where the copy has each row's predecessor, that tells the first row. */
    private RangeSite.@Nullable Predecessor deciding() {
        RangeSite.Predecessor predecessor = site.predecessor();
        return predecessor != null && predecessor.decides() && syntax.hidesRelation() ? predecessor : null;
    }

    private void takeOnlyRow(RangeSite.Predecessor predecessor, Splice splice) {
        Block block = site.scope().block();
        if (AsOfLookup.takesExtreme(block)) {
            splice.replace(block.items().get(0).expression(), base.render(predecessor.start()));
            splice.wrap(block.span(), Sql.EMPTY, Sql.of(" LIMIT 1"));
        } else {
            splice.replace(block.tail(), Sql.of("LIMIT 1"));
        }
    }

    /** Repeats a relation, and returns the reference to its added key. */
    private Sql repeat(
            From.Relation relation,
            Scope scope,
            BucketSyntax.Repeat repeat,
            Splice splice,
            Function<Scope, Stars> stars)
            throws SQLException, Declined {
        List<Column> copied = syntax.hidesRelation() ? stars.apply(scope).hide(relation) : List.of();
        boolean isStored = !copied.isEmpty() && repeated.isStoredTable(relation);
        List<Column> checked = copied.stream()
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
            LooseEqualities.hideFromIndex(relation, scope, exactSubquery(), splice);
        }
        splice.wrap(relation.span(), edit.prefix(), edit.suffix());
        return edit.key();
    }

    /** The lookup with its brackets, if it gives an exact number. */
    private @Nullable Span exactSubquery() throws SQLException, Declined {
        Block block = site.scope().block();
        RangeSite.Predecessor predecessor = site.predecessor();
        return predecessor != null
                        && AsOfLookup.takesExtreme(block)
                        && LooseEqualities.isExact(site.scope().type(Expression.of(predecessor.start())))
                ? block.span().slice(-1, block.span().size() + 1)
                : null;
    }

    /** The source would try each of the partner's rows. It indexes a copy, which is a repeat in one bucket. */
    private void index(From.Relation partner, Splice splice, Function<Scope, Stars> stars)
            throws SQLException, Declined {
        Scope outer = requireNonNull(site.scope().outer());
        if (!stars.apply(outer).hides(partner)) {
            BucketSyntax.Edge only = new BucketSyntax.Edge(FIRST_BUCKET, image -> image);
            repeat(
                    partner,
                    outer,
                    new BucketSyntax.Repeat(name + "_partner", Sql.EMPTY, only, only, false, null, List.of(), null),
                    splice,
                    stars);
        }
    }

    /** As a hash key, the subquery would run twice for each row, and in one process. It always gives one row, so it can be joined instead. */
    private void computeOnce(Splice splice, Function<Scope, Stars> stars) throws SQLException, Declined {
        Scope outer = requireNonNull(site.scope().outer());
        Span block = site.scope().block().span();
        Set<From.Relation> read = new HashSet<>(site.repeated().relations());
        for (Predicate conjunct : site.conjuncts()) {
            read.addAll(site.scope().relationsOf(conjunct.span()));
        }
        From.Relation points = site.keyed().relation().orElse(null);
        if (AsOfLookup.takesExtreme(site.scope().block())
                && read.size() == 2
                && points != null
                && SiteFinder.neverNullExtended(outer.block().from()).anyMatch(points::equals)) {
            splice.wrap(
                    points.span(),
                    Sql.of("("),
                    Sql.format(
                            " CROSS JOIN LATERAL (%s) " + name + "_found (" + name + "_value))", splice.render(block)));
            splice.discardWithin(block);
            splice.replace(block, Sql.of(name + "_value"));
            stars.apply(outer).expand();
        }
    }

    private BucketSyntax.Repeat repeat(BucketSyntax.Boundaries boundaries, List<Integer> widths, List<Sql> hashes)
            throws SQLException, Declined {
        // Where either operand of an inequality may be NULL to make it hold, a NULL in the other must not stop the
        // match.
        boolean anyLow = site.repeated().low().isOpen() || site.keyed().high().isOpen();
        boolean anyHigh = site.repeated().high().isOpen() || site.keyed().low().isOpen();
        RangeSite.Predecessor predecessor = deciding();
        Sql used = findsUsedWidths()
                ? keyed.select(Sql.format("DISTINCT %s AS " + name + "_width", width(boundaries, widths)))
                : null;
        return new BucketSyntax.Repeat(
                name,
                repeated.where(),
                new BucketSyntax.Edge(repeated.low(), boundaries.bucket(anyLow ? FIRST_BUCKET : null)),
                new BucketSyntax.Edge(repeated.high(), boundaries.bucket(anyHigh ? boundaries.last() : null)),
                site.isAsOf() || site.scale().isText(),
                site.keyed().isPoint() ? null : new BucketSyntax.Cells(widths, used, this::firstCell, this::lastCell),
                hashes,
                predecessor == null ? null : predecessor.previous().render(base));
    }

    /** Each width repeats every row, so where those are many, the statement first finds out which widths it needs. */
    private boolean findsUsedWidths() throws SQLException, Declined {
        return !site.keyed().isPoint()
                && !site.isCorrelated()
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

    /** The one bucket or cell in which a row of the keyed side looks. */
    private Sql key(BucketSyntax.Boundaries boundaries, List<Integer> widths) {
        if (!site.keyed().isPoint()) {
            return lastCell(firstBucket(boundaries), width(boundaries, widths));
        }
        // A NULL point matches only a range that is in every bucket, but it must look in one.
        return site.repeated().high().isOpen() && site.repeated().low().isOpen()
                ? firstBucket(boundaries)
                : boundaries.quickSearch().apply(keyed.low());
    }

    /** A range that is open at both ends holds even a NULL point, and is in every bucket. */
    private Sql firstBucket(BucketSyntax.Boundaries boundaries) {
        return boundaries
                .bucket(site.keyed().low().isOpen() || site.repeated().high().isOpen() ? FIRST_BUCKET : null)
                .apply(keyed.low());
    }

    /** The first width that an interval of the keyed side does not outspan. */
    private Sql width(BucketSyntax.Boundaries boundaries, List<Integer> widths) {
        Sql span = Sql.format(
                "%s - %s", boundaries.bucket(boundaries.last()).apply(keyed.high()), firstBucket(boundaries));
        List<Integer> outspanned = widths.subList(0, widths.size() - 1).stream()
                .map(width -> width == 1 ? 1 : width + 1)
                .toList();
        String choices = IntStream.range(0, widths.size())
                .mapToObj(i -> "WHEN " + i + " THEN " + widths.get(i))
                .collect(Collectors.joining(" "));
        return Sql.format("CASE %s " + choices + " END", syntax.rank(span, outspanned));
    }

    /** An interval may start a cell before the range that it overlaps, except at the narrowest width and the widest. */
    private Sql firstCell(Sql bucket, Sql width) {
        return Sql.format(
                "%s - CASE WHEN %s IN (1, " + Buckets.WIDEST + ") THEN 0 ELSE 1 END", lastCell(bucket, width), width);
    }

    private Sql lastCell(Sql bucket, Sql width) {
        return syntax.divide(Sql.format("(%s + " + Buckets.ORIGIN + ")", bucket), width);
    }
}
