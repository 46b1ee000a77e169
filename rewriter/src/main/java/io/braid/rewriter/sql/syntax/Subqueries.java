package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;

/** The subqueries and the branches of a text that is not parsed, as it is too long or is Braid's own. Inner ones come first. */
public final class Subqueries {
    private static final Set<String> BEFORE_RELATION = Set.of("from", "join", "straight_join", "lateral", "as");
    private static final Set<String> BEFORE_SET =
            Set.of("in", "exists", "any", "some", "all", "distinct", "union", "intersect", "except");
    private static final Set<String> AFTER_BRANCH = Set.of("union", "intersect", "except", "order", "limit");
    private static final Set<String> CLAUSES = Set.of("select", "from", "join", "where", "group", "having", "order");

    private Subqueries() {}

    public sealed interface Subquery {}

    /** A subquery in {@code FROM} or a {@code WITH} query, without its parentheses. */
    public record Derived(Span span) implements Subquery {
        public boolean isUnion() {
            return span.find("union") >= 0;
        }

        public boolean hasFrom() {
            return span.find("from") >= 0;
        }

        public Span selectList() {
            int from = span.find("from");
            int select = span.find("select");
            return span.slice(select + 1, from > select ? from : span.size());
        }

        /** Empty if it has a star. */
        public OptionalInt width() {
            List<Span> items = selectList().split(",");
            return items.stream().anyMatch(item -> item.is(item.size() - 1, "*"))
                    ? OptionalInt.empty()
                    : OptionalInt.of(items.size());
        }

        /** Whether it has {@code DISTINCT}, {@code GROUP BY} or an aggregate of its own. */
        public boolean groups(Predicate<String> isAggregate) {
            Span list = selectList();
            for (int i = 0; i < list.size(); i = list.isSequence(i, "(", "select") ? list.skip(i) : i + 1) {
                if (list.is(i, TokenKind.WORD)
                        && list.is(i + 1, "(")
                        && isAggregate.test(list.lowerText(i))
                        && !list.is(list.skip(i + 1), "over")) {
                    return true;
                }
            }
            return TokenHeuristics.groups(span);
        }
    }

    /** A subquery that gives a value to a condition, with its parentheses. It {@code isListed} if a comma stands beside it. */
    public record Scalar(Span span, boolean isListed) implements Subquery {}

    /** One {@code SELECT} of a union or the like, without any parentheses. */
    public record Branch(Span span, boolean hasParentheses) {}

    public static List<Subquery> in(Span query) {
        List<Subquery> found = new ArrayList<>();
        if (!query.tokens().isTooDeep()) {
            collect(query, "", found);
        }
        return found;
    }

    /** None unless the query at this level is a union or the like. */
    public static List<Branch> branches(Span query) {
        List<Branch> found = new ArrayList<>();
        if (!query.tokens().isTooDeep() && Statements.hasSetOperator(query)) {
            collectBranches(query, found);
        }
        return found;
    }

    private static void collect(Span level, String outerClause, List<Subquery> found) {
        String clause = outerClause;
        for (int i = 0; i < level.size(); i = level.is(i, "(") ? level.skip(i) : i + 1) {
            clause = level.isAny(i, CLAUSES) ? level.lowerText(i) : clause;
            if (!level.is(i, "(") || level.skip(i) <= i + 2) {
                continue;
            }
            Span inner = level.inside(i);
            boolean isInFrom = clause.equals("from") || clause.equals("join");
            boolean isRelation = level.isAny(i - 1, BEFORE_RELATION) || (isInFrom && (i == 0 || level.is(i - 1, ",")));
            collect(inner, isRelation || !isInFrom ? clause : "where", found);
            if (inner.find("select") < 0 || level.isAny(i - 1, BEFORE_SET)) {
                continue;
            }
            if (isRelation) {
                found.add(new Derived(inner));
            } else if (isInFrom || clause.equals("where") || clause.equals("having")) {
                found.add(new Scalar(
                        level.slice(i, level.skip(i)), level.is(i - 1, ",") || level.is(level.skip(i), ",")));
            }
        }
    }

    private static void collectBranches(Span union, List<Branch> found) {
        for (int i = 0; i < union.size(); ) {
            int end = union.skip(i);
            if (union.is(i, "select")) {
                while (end < union.size() && !union.isAny(end, AFTER_BRANCH)) {
                    end = union.skip(end);
                }
                found.add(new Branch(union.slice(i, end), false));
            } else if (union.is(i, "(")
                    && (i == 0 || Statements.followsSetOperator(union, i) || Statements.isSetOperator(union, end))) {
                Span branch = union.inside(i);
                if (Statements.hasSetOperator(branch) || branch.is(0, "(")) {
                    collectBranches(branch, found);
                } else if (branch.is(0, "select")) {
                    found.add(new Branch(branch, true));
                }
            }
            i = end;
        }
    }
}
