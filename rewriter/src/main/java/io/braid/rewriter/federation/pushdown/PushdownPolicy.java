package io.braid.rewriter.federation.pushdown;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.write.SqlWriter;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides what a source may be sent: what it can compute exactly, unless its own plan for that is far too slow. */
public final class PushdownPolicy {
    // What any query is allowed.
    private static final double GRACE_SECONDS = 0.5;

    private static final double LEAST_JOIN_SELECTIVITY = 0.001;

    private static final int SAMPLE_ROWS = 20_000;
    // What a source that cannot be asked is hoped to keep of its rows.
    private static final double HOPED_SHARE = 0.1;
    // Rows are counted only as far as this share of a table.
    private static final double COUNTED_SHARE = 0.25;

    private final Map<Catalog, Map<String, Optional<Estimate>>> estimates;
    private final Set<String> kept = new LinkedHashSet<>();

    /** A query that a source will run, and the rows that it expects. */
    public record Offer(Catalog catalog, double rows, boolean areSampledGroups) {
        public Offer(Catalog catalog, double rows) {
            this(catalog, rows, false);
        }
    }

    public PushdownPolicy() {
        this(new HashMap<>());
    }

    private PushdownPolicy(Map<Catalog, Map<String, Optional<Estimate>>> estimates) {
        this.estimates = estimates;
    }

    /** One for another plan of the same statement, which shares the sources' estimates. */
    public PushdownPolicy withOwnReasons() {
        return new PushdownPolicy(estimates);
    }

    /** Why each thing that one source might have done was not sent to it. */
    public List<String> kept() {
        return List.copyOf(kept);
    }

    public Optional<Offer> make(Rel query) throws SQLException {
        List<Input.Table> tables = query.tables().toList();
        if (tables.stream().map(Input.Table::catalog).distinct().count() != 1
                || !query.outerInputs().isEmpty()) {
            return Optional.empty();
        }
        Catalog catalog = tables.get(0).catalog();
        try {
            String sql = SqlWriter.forSource(catalog).write(query);
            if (estimateIfGiven(catalog, sql).isEmpty()) {
                return Optional.of(new Offer(catalog, Estimate.UNKNOWN_ROWS));
            }
            Estimate estimate = estimate(catalog, sql);
            if (estimate.joins().seconds() > GRACE_SECONDS) {
                double fetching = 0;
                for (Input.Table table : tables) {
                    fetching += Costs.fetching(wholeRows(table));
                }
                Declined.unless(
                        estimate.joins().seconds() <= fetching,
                        catalog.dialect().name()
                                + " would take longer over a join or subquery than sending its tables does");
            }
            return Optional.of(new Offer(catalog, corrected(estimate.rows(), query, catalog)));
        } catch (Declined declined) {
            kept.add(declined.reason());
            return Optional.empty();
        }
    }

    /** The condition, if the source has a form for it; or else one that keeps at least the same rows, if it has that. */
    public Optional<Expr> sendable(Catalog catalog, Expr condition) throws SQLException {
        return accepts(catalog, condition) ? Optional.of(condition) : looser(catalog, condition);
    }

    /** For a condition that the source has no form for. */
    public Optional<Expr> looser(Catalog catalog, Expr condition) throws SQLException {
        Expr loose = catalog.renderer().loosen(condition);
        return !loose.equals(condition) && accepts(catalog, loose) ? Optional.of(loose) : Optional.empty();
    }

    public boolean accepts(Catalog catalog, Expr condition) throws SQLException {
        try {
            catalog.renderer().requireCondition(condition);
            SqlWriter.forSource(catalog).write(condition);
            return true;
        } catch (Declined declined) {
            kept.add(declined.reason());
            return false;
        }
    }

    /** Whether a join at its source is worth sending, beside the rows of its inputs. */
    public static boolean pays(Offer join, double inputRows) {
        return join.rows <= Math.max(Settings.DEFAULT_THRESHOLD, 2 * inputRows);
    }

    public void keep(String reason) {
        kept.add(reason);
    }

    /** The rows that a fragment has with more conditions. They are counted where its source does not tell. */
    public double rowsWith(Fragment fragment, List<Expr> conditions) throws SQLException, Declined {
        double whole = fragment.estimatedRows();
        String sql = fragment.remote(conditions, false).sql();
        Estimate estimate = estimateIfGiven(fragment.catalog(), sql).orElse(null);
        if (estimate == null || !fragment.isRowByRow()) {
            return whole * HOPED_SHARE;
        }
        if (estimate.rows() < whole || !estimate.fullScan()) {
            return Math.min(whole, estimate.rows());
        }
        long most = (long) (whole * COUNTED_SHARE);
        double found = numbers(fragment.catalog(), "SELECT count(*) FROM (" + sql + " LIMIT " + most + ") braid_rows")
                .get(0);
        return found < most ? found : whole;
    }

    /** The groups that a query over one table makes of so many rows, by those among its first rows. Sources only guess at that. */
    public Offer groups(Rel.Select query, Catalog catalog, double rows) throws SQLException {
        Input first = new Input(new Input.Derived(
                Rel.Select.of(requireNonNull(query.groupBy()), requireNonNull(query.from()), query.where())
                        .limitedTo(SAMPLE_ROWS)));
        Rel.Select sizes =
                Rel.Select.of(List.of(Expr.countOfRows()), first, List.of()).groupedBy(first.columns());
        try {
            String sql = SqlWriter.forSource(catalog).write(sizes);
            estimate(catalog, sql);
            List<Double> found = numbers(catalog, "SELECT count(*), sum(c0) FROM (" + sql + ") braid_groups");
            double groups = found.get(0);
            double sampled = found.get(1);
            // Rows that are stored by key repeat at once. Scattered ones meet as rarely as there are many keys.
            double ifScattered = sampled * sampled / (2 * (sampled - groups) + 1);
            double expected = Math.min(rows * groups / sampled, Math.max(ifScattered, rows * HOPED_SHARE));
            return new Offer(catalog, sampled < SAMPLE_ROWS ? groups : expected, true);
        } catch (Declined unknown) {
            return new Offer(catalog, rows * HOPED_SHARE);
        }
    }

    private static List<Double> numbers(Catalog catalog, String sql) throws SQLException, Declined {
        return catalog.ask(Sql.of(sql)).rows().get(0).stream()
                .map(text -> text == null ? 0 : Double.parseDouble(text))
                .toList();
    }

    /** Sources expect far too few rows of a join with several conditions, and MySQL knows nothing of a filter with no index. */
    private double corrected(double rows, Rel query, Catalog catalog) throws SQLException, Declined {
        if (!(query instanceof Rel.Select select)
                || select.where().isEmpty()
                || select.from() == null
                || !select.from().inputs().stream().allMatch(input -> input.body() instanceof Input.Table)
                || select.groupBy() != null
                || select.isLimited()) {
            return rows;
        }
        double largest = 0;
        for (Input.Table table : query.tables().toList()) {
            largest = Math.max(largest, wholeRows(table));
        }
        if (select.where().stream()
                .allMatch(condition ->
                        condition.is(Operator.EQUAL) && condition.inputs().size() == 2)) {
            return Math.max(rows, largest);
        }
        double least = query.tables().count() > 1 ? largest * LEAST_JOIN_SELECTIVITY : 0;
        return Math.max(least, rows >= largest ? rows * catalog.renderer().unknownSelectivity() : rows);
    }

    public double wholeRows(Input.Table table) throws SQLException, Declined {
        return estimate(table.catalog(), "SELECT 1 FROM " + table.name()).rows();
    }

    private Estimate estimate(Catalog catalog, String sql) throws SQLException, Declined {
        return estimateIfGiven(catalog, sql).orElseThrow(SourceMetadata::noEstimate);
    }

    private Optional<Estimate> estimateIfGiven(Catalog catalog, String sql) throws SQLException, Declined {
        Map<String, Optional<Estimate>> known = estimates.computeIfAbsent(catalog, unused -> new HashMap<>());
        if (!known.containsKey(sql)) {
            known.put(sql, catalog.estimate(Sql.of(sql)));
        }
        return requireNonNull(known.get(sql));
    }
}
