package io.braid.rewriter.rule;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.spi.Column;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One round of planning: its inputs, the metadata learnt so far, and what the user is to be told. */
public final class Context {
    private final Query query;
    private final Settings settings;
    private final Request request;
    private final SourceMetadata metadata;
    private final TableHints hints;
    private final Tables tables;
    private final Map<Sql, Optional<Estimate>> estimates = new HashMap<>();
    private final Map<Sql, List<Column>> descriptions = new HashMap<>();
    private final Set<String> declined = new LinkedHashSet<>();
    private final List<String> costs = new ArrayList<>();
    private boolean dependsOnConstants;
    private boolean mayCache = true;

    public Context(Query query, Settings settings, Request request, SourceMetadata metadata) {
        this.query = query;
        this.settings = settings;
        this.request = request;
        this.metadata = metadata;
        this.hints = new TableHints(query, settings);
        this.tables = new Tables(query, metadata);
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

    public SourceMetadata metadata() {
        return metadata;
    }

    public TableHints hints() {
        return hints;
    }

    public Tables tables() {
        return tables;
    }

    public Estimate estimate(Sql sql) throws SQLException, Declined {
        return estimateIfGiven(sql).orElseThrow(SourceMetadata::noEstimate);
    }

    public Optional<Estimate> estimateIfGiven(Sql sql) throws SQLException, Declined {
        if (!estimates.containsKey(sql)) {
            Optional<Estimate> estimate = metadata.estimate(sql);
            estimates.put(sql, estimate);
            boolean lookup = estimate.filter(known -> known.rows() <= 1 && !known.fullScan())
                            .isPresent()
                    && !TokenHeuristics.hasInequality(query.statement());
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
            columns = metadata.describe(sql);
            descriptions.put(sql, columns);
        }
        return columns;
    }

    public List<Column> columnsOf(From from) throws SQLException, Declined {
        return describe(Sql.of("*"), query.splice().render(from.span()));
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
        metadata.requireStreaming();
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
