package io.braid.rewriter.plan.explain;

import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Writes a plan as the lines of {@code EXPLAIN FORMATTED}. It shows no parameter values. */
public final class PlanPrinter {
    private static final int PARTS_SHOWN = 8;
    private static final Pattern STEP = Pattern.compile(
            "^[-+ ]*(== Physical Plan|(Forward|Rewrite|Scan) \\w+( [\\w.`\"]+| \\(Braid changed .*)?$|Partitions: \\d)");
    private static final Pattern LINE_BREAKS = Pattern.compile("\\s*[\\p{Cntrl}\\u0085\\u2028\\u2029]\\s*");

    private final Query query;
    private final Function<Plan, List<String>> measurements;
    private final List<String> lines = new ArrayList<>();

    private PlanPrinter(Query query, Function<Plan, List<String>> measurements) {
        this.query = query;
        this.measurements = measurements;
    }

    /** Prints a plan, with any lines that {@code measurements} has for each step. */
    public static List<String> print(Query query, Decision decision, Function<Plan, List<String>> measurements) {
        PlanPrinter printer = new PlanPrinter(query, measurements);
        printer.lines.add("== Physical Plan ==");
        printer.step(decision.plan(), "", "");
        printer.section("== Slow joins ==", decision.slowJoins());
        printer.section("== Costs ==", decision.costs());
        printer.section("== Declined ==", decision.declined());
        printer.section("== Warnings ==", decision.warnings());
        return List.copyOf(printer.lines);
    }

    /** Only the steps, for a statement into which Braid has written parameter values or join keys. */
    public static List<String> outline(Query query, Decision decision) {
        return print(query, decision, plan -> List.of()).stream()
                .filter(STEP.asPredicate())
                .toList();
    }

    private void step(Plan plan, String branch, String indent) {
        List<String> details = new ArrayList<>();
        List<Plan> inputs = new ArrayList<>();
        add(branch, describe(plan, details, inputs));
        details.addAll(measurements.apply(plan));
        details.forEach(detail -> add(indent + "  ", detail));
        for (Plan input : inputs) {
            step(input, indent + "+- ", indent + "   ");
        }
    }

    private String describe(Plan plan, List<String> details, List<Plan> inputs) {
        if (plan instanceof Plan.Scan scan) {
            return scan(scan, details);
        }
        if (plan instanceof Plan.Pieces pieces) {
            inputs.add(pieces.input());
            return "Pieces: " + (pieces.count() > 0 ? pieces.count() : (pieces.bytes() >> 20) + " MB each")
                    + ", of one result";
        }
        if (plan instanceof Plan.Merge merge) {
            inputs.add(merge.input());
            return "Merge: [" + merge.text() + "]";
        }
        if (plan instanceof Plan.Filter filter) {
            inputs.add(filter.input());
            details.add("Reason: " + filter.reason());
            return "Filter: [" + filter.text() + "]";
        }
        if (plan instanceof Plan.Limit limit) {
            inputs.add(limit.input());
            return "Limit: " + (limit.count() == Long.MAX_VALUE ? "all" : limit.count())
                    + (limit.offset() > 0 ? ", offset " + limit.offset() : "");
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            inputs.add(aggregate.join());
            details.add("Finished at the source: " + remote(aggregate.outline()));
            return "Aggregate: " + aggregate.text();
        }
        if (plan instanceof Plan.RangeJoin join) {
            inputs.addAll(List.of(join.points().scan(), join.ranges().scan()));
            details.add("Method: the first scan's points are searched for in the second's ranges, in memory");
            String kind;
            if (join.points().preserved()) {
                kind = "outer, keeps all points";
            } else {
                kind = join.ranges().preserved() ? "outer, keeps all ranges" : "inner";
            }
            return "RangeJoin " + kind + ": [" + join.text() + "]";
        }
        details.addAll(Pushdown.of(query));
        if (plan instanceof Plan.Rewrite rewrite) {
            if (!rewrite.views().isEmpty()) {
                details.add("Views written out: " + rewrite.views());
            }
            rewrite.joins().forEach(join -> details.add("Buckets: " + join));
            if (rewrite.avoidNestedLoops()) {
                details.add("Settings: nested loops are off for this statement");
            }
            details.add("Remote: " + remote(rewrite.outline()));
            return "Rewrite " + query.dialect().language();
        }
        if (query.isTranslated()) {
            details.add("Rewritten: ILIKE as LIKE, because " + query.dialect().whyIlikeIsResidual());
        }
        details.add("Remote: " + remote(query.sql()));
        if (plan instanceof Plan.Forward forward && forward.caps().trial() != null) {
            details.add("Trial: if it is still slow after "
                    + (long) Math.ceil(forward.caps().seconds() * 1000)
                    + " ms, it is stopped and its range join is sped up");
        }
        return "Forward " + query.dialect().language()
                + (query.isTranslated() ? " (Braid changed only ILIKE)" : " (Braid changed nothing)");
    }

    private String scan(Plan.Scan scan, List<String> details) {
        Plan.Pushed pushed = scan.pushed();
        if (pushed == null) {
            details.addAll(Pushdown.of(query));
        } else {
            details.add("PushedFilters: " + pushed.filters());
            if (!pushed.prefilters().isEmpty()) {
                details.add("PushedPrefilters: " + pushed.prefilters());
            }
        }
        if (scan.fetchSize() > 0) {
            details.add("FetchSize: " + scan.fetchSize());
        }
        Split split = scan.split();
        List<Sql> parts = split == null ? List.of(scan.sql()) : split.parts();
        if (split != null) {
            String snapshot = switch (split.snapshot()) {
                case NONE -> "no shared snapshot";
                case CHECKED -> "one snapshot, held to by checksums";
                case AUTO, LOCK -> "one snapshot";
            };
            details.add(
                    parts.size() == 1
                            ? "Reader: another connection, " + snapshot
                            : "Partitions: " + parts.size() + " by " + split.description() + ", " + snapshot);
        }
        parts.subList(0, Math.min(parts.size(), PARTS_SHOWN)).forEach(part -> details.add("Remote: " + remote(part)));
        if (parts.size() > PARTS_SHOWN) {
            details.add("Remote: and " + (parts.size() - PARTS_SHOWN) + " more of this form");
        }
        return "Scan " + query.dialect().language() + (pushed == null ? "" : " " + pushed.relation());
    }

    /** Without its comments, which would swallow the rest once it is on one line. Only a query is shown: others can hold passwords. */
    private String remote(Sql sql) {
        Span tokens =
                Lexer.lex(sql.text(), query.statement().tokens().rules(), true).all();
        return query.isRead() || tokens.isEmpty() ? tokens.toString() : tokens.slice(0, 1) + " ...";
    }

    private void section(String title, List<String> entries) {
        if (!entries.isEmpty()) {
            lines.add(title);
            entries.forEach(entry -> add("", entry));
        }
    }

    private void add(String indent, String text) {
        lines.add(indent + oneLine(text));
    }

    /** The user's text must not be able to start a line of its own, in the plan or in a log. */
    public static String oneLine(String text) {
        return LINE_BREAKS.matcher(text).replaceAll(" ");
    }
}
