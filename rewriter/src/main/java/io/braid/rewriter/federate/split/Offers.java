package io.braid.rewriter.federate.split;

import io.braid.rewriter.Declined;
import io.braid.rewriter.facts.Estimate;
import io.braid.rewriter.facts.Facts;
import io.braid.rewriter.federate.model.Catalog;
import io.braid.rewriter.federate.model.Engine;
import io.braid.rewriter.federate.model.Expr;
import io.braid.rewriter.federate.model.Input;
import io.braid.rewriter.federate.model.Rel;
import io.braid.rewriter.federate.write.SqlWriter;
import io.braid.rewriter.sql.Sql;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides what a source may be sent: what it can compute exactly, unless its own plan for that is far too slow. */
final class Offers {
    // What fetching one row costs, and what any query is allowed.
    private static final double ROW_SECONDS = 1e-6;
    private static final double GRACE_SECONDS = 0.5;
    private static final double UNKNOWN_ROWS = 1_000_000;
    private static final double UNKNOWN_SELECTIVITY = 0.1;
    private static final double LEAST_JOIN_SELECTIVITY = 0.001;

    private final Map<Catalog, Map<String, Estimate>> estimates = new HashMap<>();
    private final Set<String> kept = new LinkedHashSet<>();

    /** A query that a source will run, and the rows that it expects. */
    record Offer(Catalog catalog, double rows) {}

    /** Why each thing that one source might have done stayed in DuckDB. */
    List<String> kept() {
        return List.copyOf(kept);
    }

    Optional<Offer> make(Rel query) throws SQLException {
        List<Input.Table> tables = query.tables().toList();
        if (tables.stream().map(Input.Table::catalog).distinct().count() != 1
                || !query.outerInputs().isEmpty()) {
            return Optional.empty();
        }
        Catalog catalog = tables.get(0).catalog();
        try {
            String sql = SqlWriter.forSource(catalog, false).write(query);
            if (!catalog.facts().hasEstimates()) {
                return Optional.of(new Offer(catalog, UNKNOWN_ROWS));
            }
            Estimate estimate = estimate(catalog, sql);
            if (estimate.joinSeconds() > GRACE_SECONDS) {
                double fetching = 0;
                for (Input.Table table : tables) {
                    fetching += wholeRows(table) * ROW_SECONDS;
                }
                Declined.unless(
                        estimate.joinSeconds() <= fetching,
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
    Optional<Expr> sendable(Catalog catalog, Expr condition) throws SQLException {
        if (accepts(catalog, condition)) {
            return Optional.of(condition);
        }
        Expr loose = Engine.of(catalog.dialect()) == Engine.WAREHOUSE ? Prefilters.loosen(condition) : condition;
        return !loose.equals(condition) && accepts(catalog, loose) ? Optional.of(loose) : Optional.empty();
    }

    private boolean accepts(Catalog catalog, Expr condition) throws SQLException {
        try {
            SqlWriter.forSource(catalog, false).requireCondition(condition);
            return true;
        } catch (Declined declined) {
            kept.add(declined.reason());
            return false;
        }
    }

    void keep(String reason) {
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
                        condition.is(Expr.Role.EQUAL) && condition.inputs().size() == 2)) {
            return Math.max(rows, largest);
        }
        double least = query.tables().count() > 1 ? largest * LEAST_JOIN_SELECTIVITY : 0;
        return Math.max(
                least,
                Engine.of(catalog.dialect()) == Engine.MYSQL && rows >= largest ? rows * UNKNOWN_SELECTIVITY : rows);
    }

    private double wholeRows(Input.Table table) throws SQLException, Declined {
        return estimate(table.catalog(), "SELECT 1 FROM " + table.name()).rows();
    }

    private Estimate estimate(Catalog catalog, String sql) throws SQLException, Declined {
        Map<String, Estimate> known = estimates.computeIfAbsent(catalog, unused -> new HashMap<>());
        Estimate estimate = known.containsKey(sql)
                ? known.get(sql)
                : catalog.facts().estimate(Sql.of(sql)).orElseThrow(Facts::noEstimate);
        known.put(sql, estimate);
        return estimate;
    }
}
