package io.braid.rewriter.rule.range;

import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What is known of the rows at one range site: first from the source's estimates, and then by reading some. */
final class SiteSurvey {
    private static final int SAMPLE_ROWS = 2_000;
    private static final int FIRST_ROWS = 1_000;
    private static final int FIRST_POINTS = 300;
    private static final int WIDEST_ROWS = 64;
    // Sampling more points than this would cost a good part of the join.
    private static final int FEW_POINTS = 100_000;
    // Writing a boundary into the statement costs about as much as testing this many pairs.
    private static final int PAIRS_PER_BOUNDARY = 100;

    private static final int MANY_REPEATS = 1_000_000;

    private final RangeSite site;
    private final SiteInput repeated;
    private final SiteInput keyed;
    private final BucketSyntax syntax;
    private final Context context;
    private double equalKeys = Double.NaN;
    private @Nullable FirstRows firstRows;

    SiteSurvey(RangeSite site, SiteInput repeated, SiteInput keyed, BucketSyntax syntax, Context context) {
        this.site = site;
        this.repeated = repeated;
        this.keyed = keyed;
        this.syntax = syntax;
        this.context = context;
    }

    /** The share of all pairs that the join's equalities let through. */
    double equalKeys() throws SQLException, Declined {
        if (Double.isNaN(equalKeys)) {
            equalKeys = KeySelectivity.of(site, repeated, syntax, context);
        }
        return equalKeys;
    }

    /** The time that any way spends on rows which the filters then leave out. */
    double filterSeconds() throws SQLException, Declined {
        return Costs.scan(keyed.skippedRows() + repeated.skippedRows(), syntax);
    }

    /** The rows that a search which stops early would meet. */
    FirstRows firstRows() throws SQLException, Declined {
        if (firstRows == null) {
            SiteInput intervals = site.repeated().isPoint() ? keyed : repeated;
            SiteInput points = site.repeated().isPoint() ? repeated : keyed;
            boolean readsPoints = points.interval().isPoint()
                    && points.isOneTable()
                    && !site.scale().isText();
            firstRows = new FirstRows(
                    first(intervals, intervals.from(), FIRST_ROWS),
                    readsPoints ? firstPoints(points) : List.of(),
                    site.scale().isText());
        }
        return firstRows;
    }

    private List<List<@Nullable String>> firstPoints(SiteInput points) throws SQLException, Declined {

        return first(
                points,
                points.isPlainTable() && points.estimate().fullScan()
                        ? syntax.inStoredOrder(points.from())
                        : points.from(),
                FIRST_POINTS);
    }

    private List<List<@Nullable String>> first(SiteInput input, Sql from, int count) throws SQLException, Declined {
        return site.isAsOf()
                ? List.of()
                : closed(
                        input,
                        rows(
                                input,
                                Sql.format(
                                        "SELECT %s FROM %s%s LIMIT " + count, endColumns(input), from, input.where())));
    }

    Buckets chooseBuckets(IntUnaryOperator mostBoundaries) throws SQLException, Declined {
        boolean points = site.keyed().isPoint();
        // The source computes a point again for each candidate, so one that calls a function is worth finer buckets.
        boolean callsFunction = site.keyed().operands().stream()
                .anyMatch(operand ->
                        !context.query().traits(operand).unknownFunctions().isEmpty());
        int worthwhile = (int) Math.max(
                SAMPLE_ROWS, Math.sqrt(keyed.rows() * repeated.rows() / PAIRS_PER_BOUNDARY) * (callsFunction ? 4 : 1));
        IntUnaryOperator most = length ->
                Math.min(mostBoundaries.applyAsInt(length), syntax.writesBoundaries() ? worthwhile : Integer.MAX_VALUE);
        int basisRows = syntax.writesBoundaries() ? Math.max(SAMPLE_ROWS, most.applyAsInt(0)) : SAMPLE_ROWS;
        Sample ofRepeated = sample(repeated, points ? basisRows : SAMPLE_ROWS, true);
        boolean canSampleKeyed = keyed.interval().relations().size() == 1 && keyed.rows() > FIRST_ROWS / 2.0;
        boolean samplesKeyed = !points
                || (canSampleKeyed
                        && keyed.rows() + keyed.skippedRows() < FEW_POINTS
                        && keyed.estimate().joins().seconds() == 0);
        Sample ofKeyed = samplesKeyed ? sample(keyed, points ? SAMPLE_ROWS : basisRows, false) : null;
        Buckets buckets = Buckets.choose(ofRepeated, other(ofKeyed), !points, most);
        // Where ranges overlap in places that few points reach, boundaries among the points repeat them far less.
        if (points
                && syntax.writesBoundaries()
                && buckets.repeats() > Math.max(MANY_REPEATS, 2 * repeated.rows())
                && canSampleKeyed
                && !callsFunction
                && keyed.estimate().joins().seconds() == 0) {
            Buckets amongPoints = Buckets.choose(ofRepeated, other(sample(keyed, basisRows, false)), true, most);
            return amongPoints.cost() < buckets.cost() ? amongPoints : buckets;
        }
        return buckets;
    }

    private Buckets.Keyed other(@Nullable Sample sample) throws SQLException, Declined {
        return new Buckets.Keyed(sample, site.keyed().isPoint(), keyed.rows(), equalKeys(), site.stopsAtFirstMatch());
    }

    private Sample sample(SiteInput input, int wanted, boolean findsWidest) throws SQLException, Declined {
        int stride = (int) Math.max(1, input.rows() / wanted);
        List<List<@Nullable String>> ends = sampleRows(input, stride, 4 * wanted);
        if (ends.size() == 4 * wanted || (stride > 1 && ends.size() < wanted / 20)) {
            // The estimate was far off.
            input.noteRows(
                    Double.parseDouble(String.valueOf(context.row(input.standalone(input.select(Sql.of("COUNT(*)"))))
                            .get(0))));
            stride = (int) Math.max(1, input.rows() / wanted);
            ends = sampleRows(input, stride, 4 * wanted);
        }
        input.noteRows((double) ends.size() * stride);
        List<List<@Nullable String>> widest = findsWidest
                        && stride > 1
                        && !site.scale().isText()
                        && !site.isAsOf()
                        && !input.interval().isPoint()
                ? rows(
                        input,
                        Sql.format(
                                "SELECT * FROM (%s) braid_ends ORDER BY COALESCE(braid_high / 2 - braid_low / 2, 1e308) DESC LIMIT "
                                        + WIDEST_ROWS,
                                ends(input)))
                : List.of();
        return new Sample(
                closed(input, ends),
                closed(input, widest),
                input.rows(),
                site.scale().isText());
    }

    private List<List<@Nullable String>> sampleRows(SiteInput input, int stride, int limit)
            throws SQLException, Declined {
        Sql sample = Sql.format("%s LIMIT " + limit, syntax.sample(ends(input), stride));
        return rows(
                input,
                site.scale().isText()
                        ? Sql.format("SELECT * FROM (%s) braid_sample ORDER BY braid_low", sample)
                        : sample);
    }

    private Sql ends(SiteInput input) {
        return input.select(endColumns(input));
    }

    private Sql endColumns(SiteInput input) {
        return Sql.format(
                "%s AS braid_low, %s AS braid_high",
                syntax.sampled(input.low(), site.scale()), syntax.sampled(input.high(), site.scale()));
    }

    private List<List<@Nullable String>> rows(SiteInput input, Sql query) throws SQLException, Declined {
        return context.metadata().rows(input.standalone(query));
    }

    /** Without the rows that match nothing. */
    private static List<List<@Nullable String>> closed(SiteInput input, List<List<@Nullable String>> rows) {
        Interval ends = input.interval();
        return rows.stream()
                .filter(row -> (row.get(0) != null || ends.low().isOpen())
                        && (row.get(1) != null || ends.high().isOpen()))
                .toList();
    }
}
