package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One side of a range site as a query of its own, for estimates, samples and boundaries. */
final class SiteInput {
    // PostgreSQL takes a small table that was never analysed to fill ten pages, which is fewer rows than this.
    private static final int UNANALYSED_ROWS = 3_000;
    // A look at the first rows reads this share of a table, within these bounds. It tells nothing unless a few of them
    // pass.
    private static final double PEEKED_SHARE = 0.04;
    private static final int LEAST_PEEKED = 4_000;
    private static final int MOST_PEEKED = 100_000;
    private static final int FEW_PASSED = 4;

    private final Interval interval;
    private final Scope scope;
    private final Scope inner;
    private final Context context;
    private final Splice splice;
    private final Sql from;
    private final List<Sql> filters = new ArrayList<>();
    private double countedRows = Double.NaN;
    private double guessedRows = Double.NaN;

    SiteInput(Interval interval, RangeSite site, Splice splice, Context context) throws SQLException, Declined {
        this.interval = interval;
        this.context = context;
        this.splice = splice;
        this.inner = site.scope();
        this.scope = site.scope().ownerOf(interval.relations().iterator().next());
        this.from = site.scope().from(interval.relations(), splice);
        // The user's own filters keep a cast away from the rows that it would fail on.
        Set<Term> holding =
                new LinkedHashSet<>(scope.block().equals(site.scope().block()) ? site.conjuncts() : List.of());
        if (scope.block().from().neverNullExtended().containsAll(interval.relations())) {
            holding.addAll(scope.block().conjuncts());
        }
        for (Term conjunct : holding) {
            if (isFilter(conjunct, site.isAsOf() && interval.equals(site.repeated()))) {
                filters.add(conjunct.asConjunct(splice));
            }
        }
    }

    Interval interval() {
        return interval;
    }

    Sql low() {
        return (interval.isPoint() ? interval.high() : interval.low()).checked().render(splice);
    }

    Sql high() {
        return interval.high().checked().render(splice);
    }

    Sql from() {
        return from;
    }

    /** Its filters as a {@code WHERE} clause, if it has any. */
    Sql where() {
        return filters.isEmpty() ? Sql.EMPTY : Sql.format(" WHERE %s", Sql.join(" AND ", filters));
    }

    /** A query over its rows, for a place that sees the same {@code WITH} queries. */
    Sql select(Sql list) {
        return Sql.format("SELECT %s FROM %s%s", list, from, where());
    }

    Sql standalone(Sql query) {
        return scope.standalone(query);
    }

    double rows() throws SQLException, Declined {
        if (!Double.isNaN(countedRows)) {
            return countedRows;
        }
        if (!Double.isNaN(guessedRows)) {
            return guessedRows;
        }
        return interval.relations().size() == 1 ? estimate().rows() : largestRelation();
    }

    /** Its rows if the estimate is far too low. */
    double mostRows() throws SQLException, Declined {
        if (!Double.isNaN(countedRows) || isWholeTable()) {
            return rows();
        }
        return hasOnlyTables() ? largestRelation() : rows() * Estimate.WORST_ERROR;
    }

    /** Its rows without its filters. */
    double storedRows() throws SQLException, Declined {
        return isOneTable() ? Math.max(rows(), largestRelation()) : rows();
    }

    /** The rows that are read only to be filtered out. */
    double skippedRows() throws SQLException, Declined {
        return !filters.isEmpty() && estimate().fullScan() ? Math.max(0, largestRelation() - rows()) : 0;
    }

    /**
     * Tries its filters on the first rows of its table. MariaDB expects all rows to pass a test that it knows nothing of, and PostgreSQL next to none.
     * The first rows may be unlike the rest, so they raise an estimate only if they alone are more than that.
     */
    void peek() throws SQLException, Declined {
        if (filters.isEmpty() || !isOneTable() || !estimate().fullScan()) {
            return;
        }
        double stored = largestRelation();
        long limit = (long) Math.min(MOST_PEEKED, Math.max(LEAST_PEEKED, stored * PEEKED_SHARE));
        List<@Nullable String> counts = context.row(standalone(Sql.format(
                "SELECT COUNT(*), COUNT(braid_passed) FROM (SELECT CASE WHEN %s THEN 1 END AS braid_passed FROM %s LIMIT "
                        + limit + ") braid_rows",
                Sql.join(" AND ", filters),
                from)));
        double passed = Double.parseDouble(String.valueOf(counts.get(1)));
        double guess = passed * Math.max(1, stored / (double) limit);
        if (Long.parseLong(String.valueOf(counts.get(0))) < limit) {
            countedRows = passed;
        } else if (passed >= FEW_PASSED && (guess < rows() || passed > 2 * rows())) {
            guessedRows = guess;
        }
    }

    /** Counts it as far as {@code enough} rows, if its size is only a guess. That stops early unless the guess is too high. */
    void count(double enough) throws SQLException, Declined {
        if (Double.isNaN(countedRows) && (!isWholeTable() || rows() < UNANALYSED_ROWS)) {
            long limit = (long) Math.min(enough, Long.MAX_VALUE / 2.0);
            Sql query = Sql.format("SELECT COUNT(*) FROM (%s LIMIT " + limit + ") braid_rows", select(Sql.of("1")));
            long found =
                    Long.parseLong(String.valueOf(context.row(standalone(query)).get(0)));
            countedRows = found < limit ? (double) found : Math.max((double) found, rows());
        }
    }

    void noteRows(double rows) {
        countedRows = rows;
    }

    Estimate estimate() throws SQLException, Declined {
        return context.estimate(standalone(select(Sql.of("1"))));
    }

    /** Whether it reads just a stored table, whose first rows then cost next to nothing. */
    boolean isOneTable() throws SQLException, Declined {
        return interval.relations().size() == 1 && hasOnlyTables();
    }

    /** Whether it is such a table, with no sample or index hint after its name. */
    boolean isPlainTable() throws SQLException, Declined {
        return interval.relation().orElse(null) instanceof From.Table table
                && scope.isStoredTable(table)
                && table.modifiers().isEmpty();
    }

    /** Whether it is such a table, whose rows can be fetched by their positions. Those of a foreign table cannot. */
    boolean hasPositions() throws SQLException, Declined {
        return isPlainTable()
                && interval.relation().orElse(null) instanceof From.Table table
                && context.tables().get(table.name()).layout().hasPositions();
    }

    /** Null unless the plan reads it anew for each outer row. */
    JoinEstimate.@Nullable InnerRead readIn(JoinEstimate plan) {
        return interval.relation()
                .map(From.Relation::exposedName)
                .map(name -> plan.innerReads().get(context.dialect().fold(name)))
                .orElse(null);
    }

    /** Whether its ends are stored values, so that reading them for more rows cannot fail. */
    boolean isStored() throws SQLException, Declined {
        return hasOnlyTables() && interval.operands().stream().allMatch(operand -> operand.columnName() != null);
    }

    /** Whether a second read of it in the statement is allowed, and finds the same rows. */
    boolean canBeReadTwice() throws SQLException, Declined {
        return isPlainTable()
                && interval.relation().orElse(null) instanceof From.Table table
                && context.tables().get(table.name()).whyPrivate() == null;
    }

    /** The window of an as-of lookup must have every filter, where other inputs can do without one that is not understood. */
    private boolean isFilter(Term conjunct, boolean isNeeded) throws SQLException, Declined {
        try {
            Set<From.Relation> read = scope.relationsOf(conjunct);
            return !read.isEmpty() && interval.relations().containsAll(read);
        } catch (Declined notUnderstood) {
            if (isNeeded) {
                throw notUnderstood;
            }
            return false;
        }
    }

    private boolean isWholeTable() throws SQLException, Declined {
        return filters.isEmpty() && hasOnlyTables();
    }

    private boolean hasOnlyTables() throws SQLException, Declined {
        for (From.Relation relation : interval.relations()) {
            if (!scope.isStoredTable(relation)) {
                return false;
            }
        }
        return true;
    }

    private double largestRelation() throws SQLException, Declined {
        double most = 0;
        for (From.Relation relation : interval.relations()) {
            most = Math.max(most, inner.ownerOf(relation).rowsOf(relation));
        }
        return most;
    }
}
