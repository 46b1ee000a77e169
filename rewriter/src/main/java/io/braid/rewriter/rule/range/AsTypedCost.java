package io.braid.rewriter.rule.range;

import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.spi.JoinEstimate.Access;
import io.braid.rewriter.spi.JoinEstimate.InnerRead;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The time of one range site as typed: by the source's plan, but with the rows that Braid finds there. */
final class AsTypedCost {
    // Where the first rows cannot tell, a search that stops early is hoped to test this share of the pairs.
    private static final double LUCKIEST = 0.02;
    // An index on one end of the intervals leaves a search to walk this share of them.
    private static final double WALKED_SHARE = 0.75;
    private static final int LEAST_COUNTED = 1_000;

    private final RangeSite site;
    private final SiteSurvey survey;
    private final JoinEstimate plan;
    private final BucketSyntax syntax;
    private final Context context;
    private final SiteInput outer;
    private final SiteInput inner;
    // Null if each side is read once, and the pairs are tested in memory.
    private final @Nullable InnerRead read;
    // What all the searches of an index on the points are known to find. It is NaN until Braid has looked closer.
    private double matches = Double.NaN;
    private boolean mayMatchMore;
    private double rowSeconds = Double.NaN;

    AsTypedCost(
            RangeSite site,
            SiteInput repeated,
            SiteInput keyed,
            SiteSurvey survey,
            JoinEstimate plan,
            BucketSyntax syntax,
            Context context) {
        this.site = site;
        this.survey = survey;
        this.plan = plan;
        this.syntax = syntax;
        this.context = context;
        boolean isKeyedInner = repeated.readIn(plan) == null && keyed.readIn(plan) != null;
        this.inner = isKeyedInner ? keyed : repeated;
        this.outer = isKeyedInner ? repeated : keyed;
        this.read = inner.readIn(plan);
    }

    /** Under a limit, each point is taken to have one match. */
    double expectedSeconds() throws SQLException, Declined {
        double points = (inner.interval().isPoint() ? inner : outer).rows();
        return wholeSeconds() * Math.min(1, EarlyExit.wantedRows(site, context) / Math.max(1, points));
    }

    /** If nothing stops early. */
    double wholeSeconds() throws SQLException, Declined {
        return seconds(outer.rows(), inner.rows(), Double.isNaN(matches) ? 0 : matches, 1);
    }

    /** If the filters also keep every row, and each search for points finds them all. */
    double worstSeconds() throws SQLException, Declined {
        // More searches would mean more ranges, which cost any other way about as much.
        double outerRows = searchesPoints() ? outer.rows() : outer.mostRows();
        return seconds(
                outerRows, inner.mostRows(), Double.isNaN(matches) ? outerRows * inner.storedRows() : matches, 1);
    }

    /** If it stops as early as its first rows allow. */
    double luckiestSeconds() throws SQLException, Declined {
        if (!stopsAtFirstMatch() && !isUnderLimit()) {
            return expectedSeconds();
        }
        FirstRows first = survey.firstRows();
        double wanted = EarlyExit.wantedRows(site, context);
        boolean hasOtherLimit = Double.isInfinite(wanted) && isUnderLimit();
        if (!first.hasPairs()
                || hasOtherLimit
                || (site.stopsAtFirstMatch() && !site.keyed().isPoint())) {
            return first.overlapHeavily() ? 0 : expectedSeconds() * LUCKIEST;
        }
        double ofEachRead = 1;
        if (stopsAtFirstMatch() && (read != null || syntax.buffersInOrder())) {
            ofEachRead = Math.min(1, first.testsToFirstMatch() / Math.max(1, inner.rows()));
        } else if (stopsAtFirstMatch() && first.overlapHeavily()) {
            ofEachRead = 0;
        }
        return seconds(outer.rows(), inner.rows(), 0, ofEachRead)
                * Math.min(1, wanted * first.testsPerMatch() / Math.max(1, outer.rows() * inner.rows()));
    }

    boolean isUnderLimit() throws Declined {
        return EarlyExit.isUnderLimit(site, context);
    }

    /** Whether Braid has measured something at which the source's plan only guesses. */
    boolean correctsPlan() throws SQLException, Declined {
        // A lookup of one row in the order of an index may read just that row, however many share its key.
        boolean mayReadOneRow = read != null
                && site.isCorrelated()
                && (site.isAsOf() || !site.scope().block().ending().isEmpty());
        return matches > 0 || site.isAsOfJoin() || (usesKeys() && !mayReadOneRow && survey.equalKeys() < 1);
    }

    /** Whether it seems slow by what its searches find, though another table or a filter further out may leave far fewer of them. */
    boolean maySearchLess() throws Declined {
        Tree tree = context.query().tree();
        return matches > 0 && (tree.tables().size() > 2 || tree.blocks().size() > (site.isCorrelated() ? 2 : 1));
    }

    /** Checks that there are as many rows as would make it take so long. A table that is read again takes its time whatever its filters keep. */
    void countRows(double seconds) throws SQLException, Declined {
        count(outer, seconds);
        if (read == null) {
            count(inner, seconds);
        }
    }

    private void count(SiteInput input, double seconds) throws SQLException, Declined {
        input.count(LEAST_COUNTED + input.rows() * seconds / Math.max(Costs.PAIR, wholeSeconds()));
    }

    /** Corrects the sizes that it can at a small part of the cost of the join, as long as that may be over {@code breakEven} seconds. */
    void lookCloser(double breakEven) throws SQLException, Declined {
        matches = 0;
        if (isUnderLimit()) {
            return;
        }
        peek(outer);
        if (read == null || read.access() == Access.SCAN) {
            peek(inner);
        } else if (searchesPoints() && !usesKeys() && wholeSeconds() < 3 * breakEven) {
            double ranges = Math.max(1, outer.rows());
            double enough = 2 * breakEven / (ranges * rowSeconds(read));
            double perRange =
                    enough > 2 * inner.storedRows() ? 0 : IndexMatches.perRange(inner, outer, enough, context);
            mayMatchMore = perRange > enough / 2;
            // The first ranges may be where all the points are.
            matches = mayMatchMore
                    ? Math.min(
                            perRange * ranges,
                            inner.storedRows() * survey.firstRows().depth())
                    : perRange * ranges;
        }
    }

    /** The counts stopped once they were enough, and a sample has now shown how many pairs any way must test. */
    void noteCandidates(double pairs) {
        matches = mayMatchMore ? Math.max(matches, pairs / 2) : matches;
    }

    private void peek(SiteInput input) throws SQLException {
        try {
            input.peek();
        } catch (Declined declined) {
            context.decline("RangeJoin, a look at its first rows", declined);
        }
    }

    /** {@code share} is the part of the inner rows that an outer row goes through. */
    private double seconds(double outerRows, double innerRows, double found, double share)
            throws SQLException, Declined {
        double keys = usesKeys() ? survey.equalKeys() : 1;
        double fixed = Costs.scan(outerRows, syntax)
                + plan.duplicateSeconds() * (searchesPoints() ? found : Math.max(outerRows, innerRows));
        if (site.isAsOfJoin()) {
            // About half the pairs match, and only as typed do they all reach the sort or the aggregate.
            fixed += outerRows * innerRows * keys / 2 * Costs.SORTED_ROW;
        }
        if (read == null) {
            return fixed + Costs.scan(innerRows, syntax) + outerRows * innerRows * keys * share * Costs.PAIR;
        }
        if (searchesPoints()) {
            return fixed + outerRows * read.startSeconds() + found * keys * rowSeconds(read);
        }
        // A table that is read again gives all its rows again, whatever its filters then keep.
        double rows = share * Math.max(innerRows, inner.storedRows());
        return fixed
                + outerRows
                        * switch (read.access()) {
                            case SCAN -> read.seconds(rows);
                            case LOOKUP -> read.seconds(rows * keys);
                            case SEARCH, REPLANNED ->
                                read.startSeconds() / 4 + Costs.scan(rows * keys * WALKED_SHARE, syntax);
                        };
    }

    /** A row that the index itself has costs no more than one of a scan. */
    private double rowSeconds(InnerRead search) throws SQLException, Declined {
        if (Double.isNaN(rowSeconds)) {
            rowSeconds = IndexMatches.needOnlyIndex(inner, site, context)
                    ? Math.min(search.rowSeconds(), Costs.scan(1, syntax))
                    : search.rowSeconds();
        }
        return rowSeconds;
    }

    private boolean searchesPoints() {
        return read != null
                && inner.interval().isPoint()
                && (read.access() == Access.SEARCH || (read.access() == Access.REPLANNED && canBeSearched()));
    }

    /** Whether the points are a bare column, with a plain bound on each side. */
    private boolean canBeSearched() {
        Term point = inner.interval().operands().get(0);
        List<Inequality> plain = Inequality.in(site.conjuncts()).stream()
                .filter(test -> test.openWhenNull() == null)
                .toList();
        return point.columnName() != null
                && !site.isAsOf()
                && plain.stream().anyMatch(test -> test.lesser().isSameAs(point))
                && plain.stream().anyMatch(test -> test.greater().isSameAs(point))
                && (syntax.searchesUnderOuterJoin()
                        || site.isCorrelated()
                        || site.scope().block().from().neverNullExtended().stream()
                                .anyMatch(inner.interval().relations()::contains));
    }

    private boolean usesKeys() {
        boolean testsNoPairs = site.isByDistance() && site.isAsOfJoin() && plan.seconds() == 0;
        return plan.usesKeys() || testsNoPairs || (read != null && read.access() == Access.LOOKUP);
    }

    private boolean stopsAtFirstMatch() {
        return site.stopsAtFirstMatch() && plan.duplicateSeconds() == 0;
    }
}
