package io.braid.rewriter.rule.range;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.query.RangeCondition;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Assignment;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a block's {@link RangeSite}s, by pairing what its conditions imply. */
final class SiteFinder {
    private final Scope scope;
    private final Context context;
    private final Implications implications;
    private final Map<Term, List<Implication>> implied = new HashMap<>();
    private final List<RangeSite> sites = new ArrayList<>();
    private final List<RangeSite> excluded = new ArrayList<>();
    private @Nullable Declined obstacle;

    private record Clue(Term conjunct, Implication implication) {}

    private SiteFinder(Scope scope, Phrasings phrasings, Context context) {
        this.scope = scope;
        this.context = context;
        this.implications = new Implications(phrasings, scope, context);
    }

    /** Each site, followed by its {@linkplain RangeSite#rivals rivals}. Declines if there is none, and a condition has told why. */
    static List<List<RangeSite>> findAll(Block block, Phrasings phrasings, Context context)
            throws SQLException, Declined {
        Scope scope = Scope.of(block, context);
        SiteFinder finder = new SiteFinder(scope, phrasings, context);
        for (From.Join join : block.from().joins()) {
            List<Term> on = join.conjuncts();
            finder.find(on, on, join.droppable());
        }
        // An inner join's ON holds for every row that reaches WHERE, so the two halves may stand apart.
        finder.find(block.conjuncts(), block.holding(), block.from().neverNullExtended());
        if (finder.sites.isEmpty()) {
            Optional<RangeSite> nearest = nearest(scope, phrasings, context);
            nearest.filter(site -> site.repeated().relation().isPresent()).ifPresent(finder.sites::add);
        }
        if (finder.sites.isEmpty() && finder.obstacle != null) {
            throw finder.obstacle;
        }
        return finder.sites.stream()
                .map(site -> Stream.concat(
                                Stream.of(site), finder.excluded.stream().filter(site::rivals))
                        .toList())
                .toList();
    }

    private static Optional<RangeSite> nearest(Scope scope, Phrasings phrasings, Context context)
            throws SQLException, Declined {
        if (ClosestLookup.mayBe(scope.block())) {
            return ClosestLookup.find(scope, phrasings, context);
        }
        return AsOfJoin.mayBe(scope.block())
                ? AsOfJoin.find(scope, phrasings, context)
                : AsOfLookup.find(scope, phrasings, context);
    }

    private void find(List<Term> anchors, List<Term> conjuncts, List<From> repeatable) throws SQLException, Declined {
        List<Clue> clues = new ArrayList<>();
        for (Term conjunct : anchors.isEmpty() ? anchors : conjuncts) {
            implied(conjunct).forEach(implication -> clues.add(new Clue(conjunct, implication)));
        }
        List<RangeSite> found = pair(clues, anchors, conjuncts, repeatable);
        if (!found.isEmpty() && found.stream().noneMatch(site -> site.keyed().isPoint())) {
            for (Term conjunct : conjuncts) {
                if (!implied(conjunct).isEmpty()) {
                    implications
                            .withConstantsMoved(conjunct)
                            .forEach(implication -> clues.add(new Clue(conjunct, implication)));
                }
            }
            found.addAll(pair(clues, anchors, conjuncts, repeatable).stream()
                    .filter(site -> site.keyed().isPoint())
                    .toList());
        }
        for (RangeSite site : bestFirst(found)) {
            if (sites.stream().noneMatch(earlier -> excludes(earlier, site))) {
                sites.add(site);
            } else {
                excluded.add(site);
            }
        }
    }

    private List<RangeSite> pair(List<Clue> clues, List<Term> anchors, List<Term> conjuncts, List<From> repeatable)
            throws SQLException, Declined {
        List<RangeCondition.Sides<Clue, From.Relation>> sides = new ArrayList<>();
        for (Clue clue : clues) {
            sides.add(new RangeCondition.Sides<>(
                    clue,
                    scope.relationsOf(clue.implication.lesser().image()),
                    scope.relationsOf(clue.implication.greater().image())));
        }
        List<RangeSite> found = new ArrayList<>();
        for (RangeCondition<Clue, From.Relation> condition : RangeCondition.among(
                sides, (a, b) -> Interval.isPoint(b.implication.lesser(), a.implication.greater()))) {
            Implication lower = condition.lower().implication;
            Implication upper = condition.upper().implication;
            Term anchor =
                    (anchors.contains(condition.lower().conjunct) ? condition.lower() : condition.upper()).conjunct;
            Interval repeated = new Interval(condition.ranges(), lower.lesser(), upper.greater());
            if (anchors.contains(anchor)
                    && lower.scale().equals(upper.scale())
                    && !(condition.hasPoint() && repeated.isPoint())
                    && repeated.relation().filter(repeatable::contains).isPresent()
                    && !isWritten(repeated.relation().orElseThrow())) {
                found.add(new RangeSite(
                        scope,
                        anchor,
                        conjuncts,
                        repeated,
                        new Interval(condition.others(), upper.lesser(), lower.greater()),
                        lower.scale(),
                        lower.mayFail() || upper.mayFail(),
                        null));
            }
        }
        return found;
    }

    private List<Implication> implied(Term conjunct) throws SQLException {
        if (!implied.containsKey(conjunct)) {
            try {
                implied.put(
                        conjunct,
                        new RangeWords(context.dialect()).inequalities(conjunct) == 0
                                ? List.of()
                                : implications.of(conjunct));
            } catch (Declined declined) {
                obstacle = declined;
                implied.put(conjunct, List.of());
            }
        }
        return requireNonNull(implied.get(conjunct));
    }

    private static int rank(RangeSite site) {
        if (site.keyed().isPoint()) {
            return 0;
        }
        return site.repeated().isPoint() ? 1 : 2;
    }

    /** Any two inequalities can pass for an overlap, so a point in a range comes first. Ranges are repeated rather than points, and few rather than many. */
    private List<RangeSite> bestFirst(List<RangeSite> found) throws SQLException, Declined {

        IdentityHashMap<RangeSite, Double> rows = new IdentityHashMap<>();
        for (RangeSite site : found) {
            boolean hasRival = found.stream()
                    .anyMatch(other -> rank(other) == rank(site)
                            && other.repeated().relations().equals(site.keyed().relations()));
            rows.put(site, hasRival ? scope.rowsOf(site.repeatedRelation()) : 0);
        }
        return found.stream()
                .sorted(Comparator.comparingInt(SiteFinder::rank).thenComparing(site -> rows.getOrDefault(site, 0.0)))
                .toList();
    }

    /** Whether a write may change the relation, so that nothing can stand in for it. */
    private boolean isWritten(From.Relation relation) throws SQLException, Declined {
        Block block = scope.block();
        Block.Write write = block.write();
        if (write == null) {
            return false;
        }
        if (!write.deleted().isEmpty()) {
            return write.deleted().stream()
                    .anyMatch(name ->
                            relation.exposedName() != null && context.dialect().areSame(name, relation.exposedName()));
        }
        // MySQL's UPDATE has all its tables before SET, and may change any of them.
        boolean namesTargets = !write.assignments().isEmpty()
                && block.fromClause().contains(write.assignments().get(0).span())
                && block.from().span().to() <= write.assignments().get(0).span().from();
        if (!namesTargets) {
            return relation.equals(block.from().relations().get(0));
        }
        for (Assignment assignment : write.assignments()) {
            if (scope.relationsOf(assignment.target()).contains(relation)) {
                return true;
            }
        }
        return false;
    }

    /** A relation is repeated for one site only, and one key between two sides is enough. */
    private static boolean excludes(RangeSite earlier, RangeSite site) {
        return earlier.repeated().relations().equals(site.repeated().relations())
                || (earlier.repeated().relations().equals(site.keyed().relations())
                        && earlier.keyed().relations().equals(site.repeated().relations()));
    }
}
