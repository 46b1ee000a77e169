package io.braid.rewriter.rule.range;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.Qualifiers;
import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.JoinEstimate;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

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
    private static final int MOST_RIVALS = 3;
    // Enough to tell a condition that few pairs meet from one that most do.
    private static final int ROUGH_BOUNDARIES = 1_000;

    private final ExpandedViews views;
    private final Context context;
    private final BucketSyntax syntax;
    private final Splice base;
    private final List<SiteRewrite> sites = new ArrayList<>();
    private final List<List<RangeSite>> rivals = new ArrayList<>();
    private final List<Declined> declined = new ArrayList<>();
    private final List<Buckets> buckets = new ArrayList<>();
    private boolean avoidsNestedLoops;

    private JoinRangesAtSource(ExpandedViews views, BucketSyntax syntax) {
        this.views = views;
        this.context = views.context();
        this.syntax = syntax;
        this.base = context.query().splice();
    }

    /** Finds the sites that can be rewritten. It reads no rows. */
    static JoinRangesAtSource find(ExpandedViews views, List<Block> blocks) throws SQLException, Declined {
        Context context = views.context();
        BucketSyntax syntax = context.dialect()
                .bucketSyntax()
                .orElseThrow(() -> new Declined("Braid cannot rewrite a range join for "
                        + context.dialect().name()));
        context.requireRewritable();
        JoinRangesAtSource rule = new JoinRangesAtSource(views, syntax);
        // Inner blocks first, so that an outer edit goes around theirs.
        for (int i = blocks.size() - 1; i >= 0; i--) {
            rule.addSites(blocks.get(i));
        }
        if (rule.sites.isEmpty()) {
            throw rule.declined.isEmpty() ? SlowJoins.unrecognised() : rule.declined.get(0);
        }
        rule.declined.forEach(declined -> context.decline("RangeJoin, one of several", declined));
        return rule;
    }

    List<SiteRewrite> sites() {
        return sites;
    }

    /** Its time: at best until it has been {@linkplain #sample sampled}. */
    double seconds() throws SQLException, Declined {
        double seconds = 0;
        for (int i = 0; i < sites.size(); i++) {
            seconds += sites.get(i)
                    .seconds(
                            buckets.isEmpty() ? null : buckets.get(i),
                            EarlyExit.wantedRows(sites.get(i).site(), context));
        }
        return seconds;
    }

    /** The pairs that a site is to test, once it has been {@linkplain #sample sampled}. */
    double candidates(int site) {
        return buckets.get(site).pairs();
    }

    /** Has the source check the edits and show its plan, and then reads rows to choose the buckets. */
    void sample() throws SQLException, Declined {
        for (int i = 0; i < sites.size(); i++) {
            chooseAmongRivals(i);
        }
        Sql outline = outline();
        JoinEstimate first = context.estimate(outline).joins();
        if (sites.stream().anyMatch(site -> site.lacksHashIn(first))) {
            sites.forEach(SiteRewrite::giveUpHash);
            outline = outline();
        }
        JoinEstimate plan = context.estimate(outline).joins();
        for (SiteRewrite site : sites) {
            site.requireLookupIn(plan);
        }
        SlowJoins.explainOthers(
                sites.stream().map(SiteRewrite::site).toList(),
                plan,
                declined.isEmpty() ? null : declined.get(0),
                context);
        String filters = plan.pairFilters();
        avoidsNestedLoops = sites.stream()
                .anyMatch(site -> !site.probes()
                        && Pattern.compile(site.keyName() + " [=+] |= " + site.keyName() + "\\b")
                                .matcher(filters)
                                .find());
        List<Buckets> chosen = new ArrayList<>();
        for (SiteRewrite site : sites) {
            chosen.add(site.survey().chooseBuckets(site.mostBoundaries(outline, sites.size())));
        }
        buckets.addAll(chosen);
    }

    Plan plan() throws SQLException, Declined {
        Query typed = context.typed();
        typed.requireExactTranslation(context.metadata()::parameter);
        Span statement = context.query().statement();
        Sql outline = render(buckets.stream().map(Buckets::outline).toList(), statement, false);
        Sql sql = render(buckets, statement, true);
        boolean mayFail = !views.isEmpty();
        for (SiteRewrite site : sites) {
            mayFail |= site.mayFail();
            // A write gets no second try.
            for (Sql rehearsal : site.mayFail() && !typed.isRead() ? site.rehearsals() : List.<Sql>of()) {
                context.metadata().rehearse(rehearsal);
            }
        }
        return new Plan.Rewrite(
                new Plan.Scan(sql, 0, typed.isRead() ? context.hints().useFetchSize(typed.statement()) : 0, null, null),
                outline,
                typed.isRead() ? description() : null,
                avoidsNestedLoops,
                mayFail,
                sites.stream().map(site -> site.site().toString()).toList(),
                views.names());
    }

    /** Of two range conditions, the one that was written first may match most pairs. */
    private void chooseAmongRivals(int site) throws SQLException, Declined {
        double least = rivals.get(site).isEmpty() ? 0 : roughCost(sites.get(site));
        for (RangeSite other : rivals.get(site)) {
            try {
                SiteRewrite rival = new SiteRewrite(other, site + 1, base, syntax, context);
                double cost = roughCost(rival);
                // Samples differ, and a plan should not change with them.
                if (cost < least / 2) {
                    least = cost;
                    sites.set(site, rival);
                }
            } catch (Declined why) {
                context.decline("RangeJoin, by another condition", why);
            }
        }
    }

    private static double roughCost(SiteRewrite site) throws SQLException, Declined {
        return site.survey().chooseBuckets(length -> ROUGH_BOUNDARIES).cost();
    }

    private Sql outline() throws SQLException, Declined {
        return render(
                Collections.nCopies(sites.size(), Buckets.STAND_IN),
                context.query().planned(),
                false);
    }

    private @Nullable Sql description() {
        if (syntax.hidesRelation()) {
            return withoutRows(views.isComputedEarly() ? context.query() : context.typed());
        }
        return views.isEmpty() ? null : withoutRows(context.typed());
    }

    /** A query with the metadata of one that has a costly join. Under a limit of no rows, PostgreSQL would still compile that. */
    static Sql withoutRows(Query query) {
        return query.dialect().plansWithoutRunning()
                ? Sql.format("SELECT * FROM (%s) braid_described WHERE 1 = 0", query.sql())
                : query.withoutRows();
    }

    private void addSites(Block block) throws SQLException {
        List<List<RangeSite>> found = List.of();
        try {
            RepeatableParts.require(block, context);
            found = SiteFinder.findAll(block, syntax.phrasings(), context);
        } catch (Declined why) {
            declined.add(why);
        }
        for (List<RangeSite> choices : found) {
            RangeSite site = choices.get(0);
            try {
                if (syntax.hidesRelation()) {
                    Qualifiers.shorten(site.repeatedRelation(), block, base, context);
                }
                sites.add(new SiteRewrite(site, sites.size() + 1, base, syntax, context));
                rivals.add(choices.stream().skip(1).limit(MOST_RIVALS).toList());
            } catch (Declined why) {
                declined.add(why);
            }
        }
    }

    /** Only the text that is run has the views' guards. Under {@code EXPLAIN}, MariaDB would find no view and fail them. */
    private Sql render(List<Buckets> chosen, Span part, boolean isRun) throws SQLException, Declined {
        Splice splice = base.copy();
        if (isRun) {
            views.addGuards(splice);
        }
        Map<Block, Stars> stars = new HashMap<>();
        Map<Span, List<Sql>> withQueries = new LinkedHashMap<>();
        for (int i = 0; i < sites.size(); i++) {
            List<Sql> needed = sites.get(i)
                    .apply(
                            chosen.get(i),
                            splice,
                            scope -> stars.computeIfAbsent(scope.block(), block -> new Stars(scope, splice, context)));
            List<Span> visible =
                    WithClauses.visibleFrom(sites.get(i).site().scope().block().span());
            if (!needed.isEmpty()) {
                withQueries
                        .computeIfAbsent(
                                visible.isEmpty() ? part.slice(0, 0) : visible.get(visible.size() - 1),
                                place -> new ArrayList<>())
                        .addAll(needed);
            }
        }
        Block top = context.query().tree().top();
        if (top != null && context.query().isRead()) {
            syntax.keepTypes(top, splice);
        }
        withQueries.forEach((clause, queries) -> addWithQueries(Sql.join(", ", queries), clause, splice));
        return splice.render(part);
    }

    /** After those that they may read, or else at the top, where they do not stop the source from flattening a subquery. */
    private void addWithQueries(Sql queries, Span clause, Splice splice) {
        Span top = context.query().planned();
        if (!clause.isEmpty()) {
            splice.wrap(clause, Sql.EMPTY, Sql.format(", %s", queries));
        } else if (!WithClauses.keywords(top).isEmpty()) {
            splice.wrap(WithClauses.keywords(top), Sql.EMPTY, Sql.format(" %s,", queries));
        } else {
            splice.wrap(top, Sql.format("WITH %s ", queries), Sql.EMPTY);
        }
    }
}
