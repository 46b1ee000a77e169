package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.From.JoinType;
import io.braid.rewriter.sql.syntax.Predicate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A place where two intervals must overlap, or a point lie in an interval, for rows to match.
 *
 * @param conjunct the conjunct beside which an equality may be added
 * @param conjuncts all that must hold for a match there
 * @param repeated the side whose rows may be repeated: none of them is kept unless it matches
 * @param keyed the side that is left as it is
 */
record RangeSite(Scope scope, Predicate conjunct, List<Predicate> conjuncts, Interval repeated, Interval keyed) {
    /** Whether the block's tokens show two inequalities that each have a name on both sides. */
    static boolean mayBeIn(Block block) {
        List<Predicate> all = new ArrayList<>(block.conjuncts());
        joins(block.from()).forEach(join -> all.addAll(Predicate.conjuncts(join.on())));
        return candidates(all).size() >= 2;
    }

    static List<RangeSite> findAll(Block block, Context context) throws SQLException, Declined {
        Scope scope = Scope.of(block, context);
        List<RangeSite> sites = new ArrayList<>();
        for (From.Join join : joins(block.from())) {
            Stream<From> dropped = switch (join.type()) {
                case INNER -> Stream.of(join.left(), join.right());
                case LEFT -> Stream.of(join.right());
                case RIGHT -> Stream.of(join.left());
                case FULL, OTHER -> Stream.empty();
            };
            List<Predicate> on = Predicate.conjuncts(join.on());
            find(scope, on, on, dropped.flatMap(RangeSite::neverNullExtended).toList(), sites);
        }
        // An inner join's ON holds for every row that reaches WHERE, so the two halves may stand apart.
        List<From> whole = neverNullExtended(block.from()).toList();
        List<Predicate> holding = new ArrayList<>(block.conjuncts());
        whole.stream()
                .flatMap(from -> from instanceof From.Join join && join.type() == JoinType.INNER
                        ? Predicate.conjuncts(join.on()).stream()
                        : Stream.empty())
                .forEach(holding::add);
        find(scope, block.conjuncts(), holding, whole, sites);
        return sites;
    }

    From.Relation repeatedRelation() {
        return repeated.relation().orElseThrow();
    }

    /** Whether the other side belongs to a block around this one, which runs this one for each of its rows. */
    boolean isCorrelated() {
        return !keyed.relations().stream().allMatch(scope::owns);
    }

    private static void find(
            Scope scope,
            List<Predicate> anchors,
            List<Predicate> conjuncts,
            List<From> repeatable,
            List<RangeSite> sites)
            throws SQLException, Declined {
        List<Inequality> inequalities = candidates(conjuncts);
        List<RangeSite> found = new ArrayList<>();
        for (Inequality first : inequalities) {
            for (Inequality second : inequalities) {
                Predicate anchor = anchors.contains(first.conjunct()) ? first.conjunct() : second.conjunct();
                Interval repeated = interval(scope, first, second);
                Interval keyed = interval(scope, second, first);
                if (!first.equals(second)
                        && anchors.contains(anchor)
                        && isRangeCondition(repeated, keyed)
                        && repeated.relation().filter(repeatable::contains).isPresent()
                        && !isBetterReversed(scope, repeated, keyed, repeatable)) {
                    found.add(new RangeSite(scope, anchor, conjuncts, repeated, keyed));
                }
            }
        }
        // Any two inequalities can pass for an overlap, so a point in a range comes first; and ranges are repeated
        // rather than points.
        found.sort(Comparator.comparing((RangeSite site) -> !site.keyed.isPoint())
                .thenComparing(site -> !site.repeated.isPoint()));
        for (RangeSite site : found) {
            if (sites.stream().noneMatch(earlier -> earlier.takes(site.repeated, site.keyed))) {
                sites.add(site);
            }
        }
    }

    private static boolean isRangeCondition(Interval a, Interval b) {
        return !b.relations().isEmpty()
                && Collections.disjoint(a.relations(), b.relations())
                && !(a.isPoint() && b.isPoint());
    }

    /** Of two sets of intervals that may each be repeated, the smaller is. */
    private static boolean isBetterReversed(Scope scope, Interval repeated, Interval keyed, List<From> repeatable)
            throws SQLException, Declined {
        Optional<From.Relation> other = keyed.relation().filter(repeatable::contains);
        return !repeated.isPoint()
                && !keyed.isPoint()
                && other.isPresent()
                && scope.rowsOf(other.get()) < scope.rowsOf(repeated.relation().orElseThrow());
    }

    /** A relation is repeated for one site only, and one key between two sides is enough. */
    private boolean takes(Interval otherRepeated, Interval otherKeyed) {
        return repeated.relations().equals(otherRepeated.relations())
                || (repeated.relations().equals(otherKeyed.relations())
                        && keyed.relations().equals(otherRepeated.relations()));
    }

    /** The interval that starts with the lesser side of one inequality and ends with the greater side of another. */
    private static Interval interval(Scope scope, Inequality start, Inequality end) throws SQLException, Declined {
        Set<From.Relation> low = scope.relationsOf(start.lesser());
        Set<From.Relation> high = scope.relationsOf(end.greater());
        return new Interval(
                low.equals(high) ? low : Set.of(),
                start.lesser(),
                end.greater(),
                start.isOpenAt(start.lesser()),
                end.isOpenAt(end.greater()));
    }

    private static List<Inequality> candidates(List<Predicate> conjuncts) {
        return Inequality.in(conjuncts).stream()
                .filter(each -> mayReadColumn(each.lesser()) && mayReadColumn(each.greater()))
                .toList();
    }

    private static boolean mayReadColumn(Span expression) {
        return !expression.mentions("select")
                && IntStream.range(0, expression.size())
                        .anyMatch(i -> Scope.mayStartColumn(expression, i)
                                && !expression.lowerText(i).matches("current_\\w+|localtime\\w*|interval|null"));
    }

    /** The joins and relations in this one, itself too, that are not on the optional side of an outer join within it. */
    private static Stream<From> neverNullExtended(From from) {
        Stream<From> inputs = !(from instanceof From.Join join)
                ? Stream.empty()
                : switch (join.type()) {
                    case INNER -> Stream.of(join.left(), join.right());
                    case LEFT -> Stream.of(join.left());
                    case RIGHT -> Stream.of(join.right());
                    case FULL, OTHER -> Stream.empty();
                };
        return Stream.concat(Stream.of(from), inputs.flatMap(RangeSite::neverNullExtended));
    }

    static List<From.Join> joins(From from) {
        return from instanceof From.Join join
                ? Stream.of(joins(join.left()), joins(join.right()), List.of(join))
                        .flatMap(List::stream)
                        .toList()
                : List.of();
    }
}
