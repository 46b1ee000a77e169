package io.braid.rewriter.rule;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.Declined;
import io.braid.rewriter.Query;
import io.braid.rewriter.Request;
import io.braid.rewriter.Settings;
import io.braid.rewriter.analysis.Glance;
import io.braid.rewriter.dialect.Dialect;
import io.braid.rewriter.facts.Column;
import io.braid.rewriter.facts.Estimate;
import io.braid.rewriter.facts.Facts;
import io.braid.rewriter.hint.Hints;
import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.rule.partition.PartitionColumn;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.syntax.From;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One round of planning: its inputs, the facts learnt so far, and what the user is to be told. */
public final class Context {
    private final Query query;
    private final Settings settings;
    private final Request request;
    private final Facts facts;
    private final TableHints hints;
    private final Tables tables;
    private final Map<Sql, Optional<Estimate>> estimates = new HashMap<>();
    private final Map<Sql, List<Column>> descriptions = new HashMap<>();
    private final Set<String> declined = new LinkedHashSet<>();
    private final List<String> costs = new ArrayList<>();
    private boolean dependsOnConstants;
    private boolean mayCache = true;

    public Context(Query query, Settings settings, Request request, Facts facts) {
        this.query = query;
        this.settings = settings;
        this.request = request;
        this.facts = facts;
        this.hints = new TableHints(query, settings);
        this.tables = new Tables(query, facts);
    }

    public Query query() {
        return query;
    }

    public Dialect dialect() {
        return query.dialect();
    }

    public Settings settings() {
        return settings;
    }

    public Request request() {
        return request;
    }

    public Facts facts() {
        return facts;
    }

    public TableHints hints() {
        return hints;
    }

    public Tables tables() {
        return tables;
    }

    public Estimate estimate(Sql sql) throws SQLException, Declined {
        return estimateIfGiven(sql).orElseThrow(Facts::noEstimate);
    }

    public Optional<Estimate> estimateIfGiven(Sql sql) throws SQLException, Declined {
        if (!estimates.containsKey(sql)) {
            Optional<Estimate> estimate = facts.estimate(sql);
            estimates.put(sql, estimate);
            boolean lookup = estimate.filter(known -> known.rows() <= 1 && !known.fullScan())
                            .isPresent()
                    && !Glance.hasInequality(query.statement());
            dependsOnConstants |= !lookup;
        }
        return requireNonNull(estimates.get(sql));
    }

    /** The columns of {@code SELECT list FROM from}. */
    public List<Column> describe(Sql list, Sql from) throws SQLException, Declined {
        return describe(Sql.format("SELECT %s FROM %s WHERE 1 = 0", list, from));
    }

    /** The columns of a query that returns no rows. */
    public List<Column> describe(Sql sql) throws SQLException, Declined {
        List<Column> columns = descriptions.get(sql);
        if (columns == null) {
            columns = facts.describe(sql);
            descriptions.put(sql, columns);
        }
        return columns;
    }

    public List<Column> columnsOf(From from) throws SQLException, Declined {
        return describe(Sql.of("*"), query.splice().render(from.span()));
    }

    public boolean isLarge(Estimate estimate) {
        return settings.isLarge(estimate.rows(), estimate.bytes());
    }

    /** Declines unless the result may be Braid's own. */
    public void requireOwnResult() throws Declined {
        refuse(request.whyVendorStatement());
        Declined.unless(!request.scrollable(), "the result is to be scrollable");
    }

    /** As {@link #requireOwnResult}, for a result that may be closed before the source has finished. */
    public void requireStreamable() throws SQLException, Declined {
        requireOwnResult();
        tables.requireHarmlessText();
    }

    /** Declines unless another text may be run in the statement's place. */
    public void requireRewritable() throws SQLException, Declined {
        refuse(request.whyVendorStatement());
        refuse(request.whyNotRewritten());
        facts.requireStreaming();
        tables.requireHarmlessText();
    }

    /** Declines if the ranges have been found not to fit in memory. */
    public void requireMemory() throws Declined {
        refuse(request.whyNotInMemory());
    }

    public void forbidCaching() {
        mayCache = false;
    }

    public boolean mayCache() {
        return mayCache;
    }

    public void noteCosts(String estimates) {
        costs.add(estimates);
    }

    /** Whether the same statement with other constants might be planned differently. */
    public boolean dependsOnConstants() {
        return dependsOnConstants;
    }

    /** Throws if a hint names a column that cannot be used, whether or not the query can be split. */
    public void checkHints() throws SQLException {
        try {
            for (Map.Entry<From.Table, Hints> hinted : hints.all().entrySet()) {
                if (hinted.getValue().partitionColumn().isPresent()) {
                    PartitionColumn.choose(hinted.getKey(), hinted.getValue(), this);
                }
            }
        } catch (Declined unchecked) {
            decline("Hints", unchecked);
        }
    }

    public void decline(String rule, Declined why) {
        declined.add(rule + ": " + why.reason());
        hints.noteObstacle(why.reason());
    }

    public Decision decide(Plan plan) {
        return new Decision(plan, List.copyOf(costs), List.copyOf(declined), hints.warnings());
    }

    private static void refuse(@Nullable String reason) throws Declined {
        if (reason != null) {
            throw new Declined(reason);
        }
    }
}
