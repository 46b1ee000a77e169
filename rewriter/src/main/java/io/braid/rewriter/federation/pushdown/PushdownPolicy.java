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

    private final Map<Catalog, Map<String, Optional<Estimate>>> estimates;
    private final Set<String> kept = new LinkedHashSet<>();

    /** A query that a source will run, and the rows that it expects. */
    public record Offer(Catalog catalog, double rows) {}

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
        if (accepts(catalog, condition)) {
            return Optional.of(condition);
        }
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
