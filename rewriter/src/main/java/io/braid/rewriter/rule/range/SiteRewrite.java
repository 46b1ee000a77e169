package io.braid.rewriter.rule.range;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.Column;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Predicate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The edits that give one range site its equality. */
final class SiteRewrite {
    private static final int SAMPLE_ROWS = 8_000;
    private static final Sql FIRST_BUCKET = Sql.of("0");
    private static final double SLOW_INPUT_SECONDS = 5;

    private final RangeSite site;
    private final Context context;
    private final BucketSyntax syntax;
    private final String name;
    private final SiteInput repeated;
    private final SiteInput keyed;
    private final List<Column> repeatedTypes;
    private final List<Column> keyedTypes;
    private final KeyType type;
    private boolean checksCopies;

    SiteRewrite(RangeSite site, int number, Splice base, BucketSyntax syntax, Context context)
            throws SQLException, Declined {
        this.site = site;
        this.context = context;
        this.syntax = syntax;
        this.name = "braid_bucket_" + number;
        this.repeated = new SiteInput(site.repeated(), site, base, context);
        this.keyed = new SiteInput(site.keyed(), site, base, context);
        this.repeatedTypes = repeated.types();
        this.keyedTypes = keyed.types();
        this.type =
                syntax.comparedAs(repeatedTypes.get(0).type(), keyedTypes.get(1).type());
        Declined.unless(
                type != KeyType.OTHER
                        && type
                                == syntax.comparedAs(
                                        keyedTypes.get(0).type(),
                                        repeatedTypes.get(1).type()),
                "the ends of " + site.conjunct().span()
                        + " are not numbers, times or addresses that compare in one type");
        if (type.isTime()) {
            context.metadata().requireComparable(type);
        }
        for (SiteInput input : List.of(repeated, keyed)) {
            Interval ends = input.interval();
            context.query().traits(ends.low()).requireRowByRow();
            context.query().traits(ends.high()).requireRowByRow();
            List<Column> types = input.types();
            Declined.unless(
                    !(ends.lowIsOpen() && context.dialect().nullTestDependsOnPlace(types.get(0)))
                            && !(ends.highIsOpen() && context.dialect().nullTestDependsOnPlace(types.get(1))),
                    "IS NULL also finds zero dates there");
        }
        Declined.unless(
                site.keyed().isPoint() || site.keyed().relation().isPresent(),
                "one side of the overlap reads more than one table");
        // These inputs are read once more, as typed, for their samples.
        Declined.unless(
                repeated.estimate().joinSeconds() < SLOW_INPUT_SECONDS
                        && (site.keyed().isPoint() || keyed.estimate().joinSeconds() < SLOW_INPUT_SECONDS),
                "one of its inputs is a slow join itself");
        if (probes()) {
            Declined.unless(
                    repeated.isStoredTable(site.repeatedRelation())
                            && ((From.Table) site.repeatedRelation())
                                    .modifiers()
                                    .isEmpty(),
                    "a subquery that runs for each row can be sped up only over a stored table");
        }
    }

    RangeSite site() {
        return site;
    }

    /** The name that the source's plan shows for the added key. */
    String keyName() {
        return name;
    }

    double repeatedRows() throws SQLException, Declined {
        return repeated.rows();
    }

    double keySelectivity() throws SQLException, Declined {
        return KeySelectivity.of(site, repeated, syntax, context);
    }

    double keyedRows() throws SQLException, Declined {
        return keyed.rows();
    }

    /** Whether the edits that were applied could fail where the statement as typed would not. */
    boolean mayFail() throws SQLException, Declined {
        return checksCopies
                || !repeated.isStored()
                || !keyed.isStored()
                || type == KeyType.ADDRESS
                || Stream.concat(repeatedTypes.stream(), keyedTypes.stream())
                        .anyMatch(column -> column.type() == KeyType.DECIMAL || column.type() == KeyType.DATE);
    }

    /** Whether the source runs the block for each outer row, so that the rows must be looked up instead of joined. */
    boolean probes() {
        return syntax.needsProbe() && site.isCorrelated() && !isSemiJoin();
    }

    /** Samples the inputs, which is the only time that planning reads rows. */
    Buckets sample(int mostBoundaries) throws SQLException, Declined {
        boolean points = site.keyed().isPoint();
        int basisRows = syntax.writesBoundaries() ? mostBoundaries : SAMPLE_ROWS;
        Buckets.Sample ofRepeated = sample(repeated, repeatedTypes, points ? basisRows : SAMPLE_ROWS);
        Buckets.Sample ofKeyed = points ? null : sample(keyed, keyedTypes, basisRows);
        return Buckets.choose(
                ofKeyed == null ? ofRepeated : ofKeyed, ofRepeated, ofKeyed, keyed.rows(), mostBoundaries);
    }

    /** Adds the edits, and returns the {@code WITH} queries that they need. */
    List<Sql> apply(Buckets buckets, Splice splice, Stars stars) throws SQLException, Declined {
        SiteInput basis = site.keyed().isPoint() ? repeated : keyed;
        List<Column> basisTypes = site.keyed().isPoint() ? repeatedTypes : keyedTypes;
        BucketSyntax.Boundaries boundaries = syntax.boundaries(
                name,
                image(basis.low(), basisTypes.get(0)),
                basis.from(),
                basis.where(),
                buckets.stride(),
                buckets.boundaries());
        List<Sql> withQueries = new ArrayList<>(boundaries.withQueries());

        // Where either operand of an inequality may be NULL to make it hold, a NULL in the other must not stop the
        // match.
        boolean anyLow = site.repeated().lowIsOpen() || site.keyed().highIsOpen();
        boolean anyHigh = site.repeated().highIsOpen() || site.keyed().lowIsOpen();
        Sql first = boundaries.bucket(image(repeated.low(), repeatedTypes.get(0)), anyLow ? FIRST_BUCKET : null);
        Sql last = boundaries.bucket(image(repeated.high(), repeatedTypes.get(1)), anyHigh ? boundaries.last() : null);
        BucketSyntax.Repeat repeat = new BucketSyntax.Repeat(
                name,
                first,
                last,
                site.keyed().isPoint() ? List.of() : buckets.widths(),
                this::firstCell,
                this::lastCell);
        From.Relation relation = site.repeatedRelation();
        Identifier alias = requireNonNull(relation.exposedName());
        Sql key = key(boundaries, buckets.widths());
        Sql equality;
        if (probes()) {
            withQueries.add(syntax.probeIndex(repeat, alias, repeated.from(), repeated.where()));
            equality = syntax.probe(name, alias, key);
        } else {
            List<Column> copied = syntax.hidesRelation() ? stars.hide(relation) : List.of();
            boolean isStored = !copied.isEmpty() && repeated.isStoredTable(relation);
            List<Column> checked = copied.stream()
                    .filter(column -> syntax.copyMayChange(column, isStored))
                    .toList();
            checksCopies = !checked.isEmpty();
            BucketSyntax.Repeated edit = syntax.repeat(
                    repeat,
                    alias,
                    copied.stream()
                            .map(column -> context.dialect().quote(column.name()))
                            .toList(),
                    checked);
            stars.expand();
            if (syntax.hidesRelation()) {
                LooseEqualities.hideFromIndex(relation, site.scope(), splice);
            }
            splice.wrap(relation.span(), edit.prefix(), edit.suffix());
            boolean fewPoints = keyed.rows() < repeated.rows();
            equality = Sql.format("%s = %s", fewPoints ? syntax.tied(edit.key(), repeated.low()) : edit.key(), key);
        }
        splice.wrap(site.conjunct().span(), Sql.of("(("), Sql.format(") AND %s)", equality));
        return withQueries;
    }

    /** The one bucket or cell in which a row of the keyed side looks. */
    private Sql key(BucketSyntax.Boundaries boundaries, List<Integer> widths) {
        Interval ends = site.keyed();
        // A range that is open at both ends holds even a NULL point, and is in every bucket.
        boolean nullMatches = ends.lowIsOpen() || site.repeated().highIsOpen();
        Sql first = boundaries.bucket(image(keyed.low(), keyedTypes.get(0)), nullMatches ? FIRST_BUCKET : null);
        if (ends.isPoint()) {
            return first;
        }
        Sql last = boundaries.bucket(image(keyed.high(), keyedTypes.get(1)), boundaries.last());
        List<Integer> outspanned = widths.subList(0, widths.size() - 1).stream()
                .map(width -> width == 1 ? 1 : width + 1)
                .toList();
        String choices = IntStream.range(0, widths.size())
                .mapToObj(i -> "WHEN " + i + " THEN " + widths.get(i))
                .collect(Collectors.joining(" "));
        return syntax.divide(
                Sql.format("(%s + " + Buckets.ORIGIN + ")", first),
                Sql.format("CASE %s " + choices + " END", syntax.rank(Sql.format("%s - %s", last, first), outspanned)));
    }

    /** An interval may start a cell before the range that it overlaps, except at the narrowest width and the widest. */
    private Sql firstCell(Sql bucket, Sql width) {
        return Sql.format(
                "%s - CASE WHEN %s IN (1, " + Buckets.WIDEST + ") THEN 0 ELSE 1 END", lastCell(bucket, width), width);
    }

    private Sql lastCell(Sql bucket, Sql width) {
        return syntax.divide(Sql.format("(%s + " + Buckets.ORIGIN + ")", bucket), width);
    }

    private Buckets.Sample sample(SiteInput input, List<Column> types, int wanted) throws SQLException, Declined {
        double rows = input.rows();
        Sql low = image(input.low(), types.get(0));
        Sql high = image(input.high(), types.get(1));
        Sql query = Sql.format(
                "SELECT %s AS braid_low, %s AS braid_high FROM %s%s AND %s LIMIT " + 4L * wanted,
                low,
                high,
                input.from(),
                input.where(),
                syntax.sampled(low, high, (int) Math.max(1, rows / wanted)));
        Interval ends = input.interval();
        return new Buckets.Sample(
                context.metadata().rows(input.standalone(query)).stream()
                        .filter(row ->
                                (row.get(0) != null || ends.lowIsOpen()) && (row.get(1) != null || ends.highIsOpen()))
                        .toList(),
                rows);
    }

    private Sql image(Sql expression, Column column) {
        return syntax.image(expression, column.type(), type);
    }

    /** PostgreSQL turns such a subquery into a join, where the equality can be hashed. */
    private boolean isSemiJoin() {
        Scope outer = site.scope().outer();
        Block block = site.scope().block();
        if (outer == null
                || !block.tail().isEmpty()
                || !block.conjuncts().contains(site.conjunct())
                || !site.keyed().relations().stream().allMatch(outer::owns)
                || context.query().traits(block.selectList()).combinesRows() != null) {
            return false;
        }
        return outer.block().conjuncts().stream()
                .map(conjunct ->
                        conjunct instanceof Predicate.Not not ? not.operand().span() : conjunct.span())
                .anyMatch(test ->
                        test.is(0, "exists") && test.size() == block.span().size() + 3 && test.contains(block.span()));
    }
}
