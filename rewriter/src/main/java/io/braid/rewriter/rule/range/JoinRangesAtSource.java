package io.braid.rewriter.rule.range;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.Qualifiers;
import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.WithClauses;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Adds an equality beside each range condition, so that the source can hash or merge where it would have tried every
 * pair. The user's own condition stays, and each matching pair meets in exactly one bucket, so the answer is the source's.
 *
 * <pre>
 * FROM hits h JOIN geo g ON h.ip BETWEEN g.lo AND g.hi
 *
 * FROM hits h JOIN (geo g, repeated for each b from bucket(g.lo) to bucket(g.hi))
 *   ON h.ip BETWEEN g.lo AND g.hi AND b = bucket(h.ip)
 * </pre>
 */
final class JoinRangesAtSource {
    private static final Buckets STAND_IN = new Buckets(1, List.of(), List.of(1, Buckets.WIDEST));

    private final Context context;
    private final BucketSyntax syntax;
    private final Splice base;
    private final List<SiteRewrite> sites = new ArrayList<>();
    private final List<Declined> declined = new ArrayList<>();

    private JoinRangesAtSource(Context context, BucketSyntax syntax) {
        this.context = context;
        this.syntax = syntax;
        this.base = context.query().splice();
    }

    /** Finds the sites that can be rewritten. It reads no rows. */
    static JoinRangesAtSource find(List<Block> blocks, Context context) throws SQLException, Declined {
        BucketSyntax syntax = context.dialect()
                .bucketSyntax()
                .orElseThrow(() -> new Declined("Braid cannot rewrite a range join for "
                        + context.dialect().name()));
        context.requireRewritable();
        context.query().traits(context.query().statement()).requireNotVolatile();
        JoinRangesAtSource rule = new JoinRangesAtSource(context, syntax);
        // Inner blocks first, so that an outer edit goes around theirs.
        for (int i = blocks.size() - 1; i >= 0; i--) {
            rule.addSites(blocks.get(i));
        }
        if (rule.sites.isEmpty()) {
            throw rule.declined.isEmpty()
                    ? new Declined("no join compares a point or an interval with an interval")
                    : rule.declined.get(0);
        }
        rule.declined.forEach(declined -> context.decline("RangeJoin, one of several", declined));
        return rule;
    }

    /** The pairs that the joins would test as typed: all of them, or those with equal keys if the source hashes these. */
    double pairs(boolean hashed) throws SQLException, Declined {
        double pairs = 0;
        for (SiteRewrite site : sites) {
            pairs += site.keyedRows() * site.repeatedRows() * (hashed ? site.keySelectivity() : 1);
        }
        return pairs;
    }

    double seconds() throws SQLException, Declined {
        double seconds = 0;
        for (SiteRewrite site : sites) {
            seconds += Costs.atSource(
                    site.keyedRows(), site.repeatedRows(), site.site().keyed().isPoint() && !site.probes(), syntax);
        }
        return seconds;
    }

    Plan plan() throws SQLException, Declined {
        context.tables().requireHarmlessViews();
        context.query().requireExactTranslation(context.metadata()::parameter);
        // The source checks the edits, and shows its plan, before any rows are read for the boundaries.
        Sql outline = render(Collections.nCopies(sites.size(), STAND_IN));
        String filters = context.estimate(outline).pairFilters();
        boolean avoidNestedLoops = sites.stream()
                .anyMatch(site -> !site.probes()
                        && Pattern.compile(site.keyName() + " [=+] |= " + site.keyName() + "\\b")
                                .matcher(filters)
                                .find());

        int mostBoundaries = syntax.mostBoundaries(context.metadata(), outline, sites.size());
        List<Buckets> buckets = new ArrayList<>();
        boolean mayFail = false;
        for (SiteRewrite site : sites) {
            buckets.add(site.sample(mostBoundaries));
            mayFail |= site.mayFail();
        }
        List<String> joins = sites.stream()
                .map(site -> site.site().repeatedRelation().exposedName() + " on "
                        + site.site().conjunct().span())
                .toList();
        List<Buckets> shown = buckets.stream()
                .map(each -> new Buckets(each.stride(), List.of(), each.widths()))
                .toList();
        Plan.Scan scan = new Plan.Scan(
                render(buckets), 0, context.hints().useFetchSize(context.query().statement()), null, null);
        return new Plan.Rewrite(
                scan,
                render(shown),
                syntax.hidesRelation() ? context.query().withoutRows() : null,
                avoidNestedLoops,
                mayFail,
                joins);
    }

    private void addSites(Block block) throws SQLException {
        List<RangeSite> found = List.of();
        try {
            found = RangeSite.findAll(block, context);
        } catch (Declined why) {
            declined.add(why);
        }
        for (RangeSite site : found) {
            try {
                if (syntax.hidesRelation()) {
                    Qualifiers.shorten(site.repeatedRelation(), block, base, context);
                }
                sites.add(new SiteRewrite(site, sites.size() + 1, base, syntax, context));
            } catch (Declined why) {
                declined.add(why);
            }
        }
    }

    private Sql render(List<Buckets> buckets) throws SQLException, Declined {
        Span statement = context.query().statement();
        Splice splice = base.copy();
        Map<Block, Stars> stars = new HashMap<>();
        Map<Integer, List<Sql>> withQueries = new HashMap<>();
        for (int i = 0; i < sites.size(); i++) {
            Scope scope = sites.get(i).site().scope();
            List<Sql> needed = sites.get(i)
                    .apply(
                            buckets.get(i),
                            splice,
                            stars.computeIfAbsent(scope.block(), block -> new Stars(scope, splice, context)));
            withQueries
                    .computeIfAbsent(
                            WithClauses.endBefore(statement, scope.block().span()), place -> new ArrayList<>())
                    .addAll(needed);
        }
        withQueries.values().removeIf(List::isEmpty);
        withQueries.forEach((place, queries) -> addWithQueries(Sql.join(", ", queries), place, splice));
        return splice.render(statement);
    }

    /** At the top, where they do not stop the source from flattening a subquery, and after those that they may read. */
    private void addWithQueries(Sql queries, int afterToken, Splice splice) {
        Span statement = context.query().statement();
        if (afterToken > 0) {
            splice.wrap(statement.slice(0, afterToken), Sql.EMPTY, Sql.format(", %s", queries));
        } else if (statement.is(0, "with")) {
            splice.wrap(
                    statement.slice(0, statement.is(1, "recursive") ? 2 : 1), Sql.EMPTY, Sql.format(" %s,", queries));
        } else {
            splice.wrap(statement, Sql.format("WITH %s ", queries), Sql.EMPTY);
        }
    }
}
