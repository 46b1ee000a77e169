package io.braid.rewriter.federation.pushdown;

import io.braid.rewriter.federation.bind.Constants;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.sql.syntax.From.JoinType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Divides one {@code FROM} clause and its conditions among the sources. */
final class JoinPlacer {
    private final Splitter splitter;
    private final Restrictions restrictions;
    private final Finisher finisher;
    private final PushdownPolicy pushdown;
    // Those that a source tests, so that the finisher need not.
    private final Set<Conjunct> settled = new HashSet<>();

    /** {@code leftOver} is the conditions that the finisher must still apply to the rows. */
    record Placed(Relation rows, List<Expr> leftOver) {}

    /** Inputs of one source that it will join. */
    private record Group(Relation rows, List<SourceFilter> filters, PushdownPolicy.Offer offer) {
        Stream<Conjunct> settles() {
            return filters.stream()
                    .filter(SourceFilter::isExact)
                    .map(filter -> filter.restriction().conjunct());
        }
    }

    JoinPlacer(Splitter splitter, Restrictions restrictions, Finisher finisher, PushdownPolicy pushdown) {
        this.splitter = splitter;
        this.restrictions = restrictions;
        this.finisher = finisher;
        this.pushdown = pushdown;
    }

    Placed place(Relation from, List<Restriction> where) throws SQLException {
        List<Relation> units = new ArrayList<>();
        List<Restriction> stated = new ArrayList<>(where);
        flatten(from, units, stated);

        List<Group> groups = new ArrayList<>();
        List<Relation> placed = new ArrayList<>();
        List<Expr> leftOver = new ArrayList<>();
        for (Relation unit : units) {
            Optional<Group> group = group(unit, List.of());
            if (group.isPresent()) {
                groups.add(group.get());
                group.get().settles().forEach(settled::add);
            } else {
                placed.add(placeInParts(unit, leftOver));
            }
        }
        for (Restriction link : Stream.concat(restrictions.on(from).stream(), stated.stream())
                .distinct()
                .toList()) {
            merge(groups, link);
        }
        for (Group group : groups) {
            placed.add(finisher.load(group.rows, group.filters, group.offer));
        }
        leftOver.addAll(unsettled(stated));
        Relation rows = placed.stream().reduce(JoinPlacer::product).orElseThrow();
        return new Placed(rows, finisher.keep(leftOver, rows));
    }

    /** Inner joins can be done in any order, with their conditions anywhere above them. */
    private void flatten(Relation from, List<Relation> units, List<Restriction> stated) {
        if (from instanceof Relation.Join join && join.type() == JoinType.INNER) {
            flatten(join.left(), units, stated);
            flatten(join.right(), units, stated);
            stated.addAll(restrictions.statedIn(join));
        } else {
            units.add(from);
        }
    }

    /** Offers rows to their source, with the filters that they have so far and each other that it can take. */
    private Optional<Group> group(Relation rows, List<SourceFilter> pushed) throws SQLException {
        List<Catalog> catalogs = finisher.takes(rows) ? rows.catalogs() : List.of();
        if (catalogs.size() != 1) {
            return Optional.empty();
        }
        Catalog catalog = catalogs.get(0);
        List<SourceFilter> plain = new ArrayList<>(pushed);
        List<SourceFilter> withSubqueries = new ArrayList<>();
        for (Restriction restriction : restrictions.on(rows)) {
            if (!restriction.isImplied() && !settled.contains(restriction.conjunct())) {
                finisher.filter(restriction, rows, catalog)
                        .ifPresent(filter -> (filter.expression().hasSubquery() ? withSubqueries : plain).add(filter));
            }
        }
        // A subquery may be what makes the source slow, and then the rest is still worth sending.
        List<SourceFilter> all =
                Stream.concat(plain.stream(), withSubqueries.stream()).toList();
        for (List<SourceFilter> filters : withSubqueries.isEmpty() ? List.of(all) : List.of(all, plain)) {
            Optional<PushdownPolicy.Offer> offer = finisher.offer(rows, filters, catalog);
            if (offer.isPresent()) {
                return Optional.of(new Group(rows, filters, offer.get()));
            }
        }
        // A table can always be read, and then its own error is the one to show.
        return rows instanceof Input input && input.body() instanceof Input.Table
                ? Optional.of(new Group(rows, List.of(), new PushdownPolicy.Offer(catalog, Double.MAX_VALUE)))
                : Optional.empty();
    }

    /** Joins two groups at their source if an equality connects them, unless that would multiply the rows to send. */
    private void merge(List<Group> groups, Restriction link) throws SQLException {
        Expr test = link.test();
        if (!test.is(Operator.EQUAL) || link.isOptional() || link.isImplied()) {
            return;
        }
        Set<Input> read = test.inputs();
        List<Group> joined = groups.stream()
                .filter(group -> !Collections.disjoint(group.rows.inputs(), read))
                .toList();
        if (joined.size() != 2) {
            return;
        }
        Group a = joined.get(0);
        Group b = joined.get(1);
        Group both = group(
                        product(a.rows, b.rows),
                        Stream.concat(a.filters.stream(), b.filters.stream()).toList())
                .filter(group -> group.settles().anyMatch(link.conjunct()::equals))
                .orElse(null);
        if (both == null) {
            return;
        }
        if (!PushdownPolicy.pays(both.offer, a.offer.rows() + b.offer.rows())) {
            pushdown.keep("a join at its source would send more rows than its two inputs");
            return;
        }
        groups.removeAll(joined);
        groups.add(both);
        both.settles().forEach(settled::add);
    }

    /** A subquery or an outer join that no source gives whole, or a table that the finisher has itself. */
    private Relation placeInParts(Relation unit, List<Expr> leftOver) throws SQLException {
        if (unit instanceof Input input) {
            if (input.body() instanceof Input.Derived derived) {
                splitter.split(derived.query());
            }
            return input;
        }
        Relation.Join join = (Relation.Join) unit;
        if (join.type() == JoinType.FULL) {
            return new Relation.Join(
                    JoinType.FULL, sealed(join.left()), sealed(join.right()), splitter.splitSubqueries(join.on()));
        }
        Placed kept = place(join.keepsLeft() ? join.left() : join.right(), List.of());
        Placed optional = place(join.keepsLeft() ? join.right() : join.left(), List.of());
        leftOver.addAll(kept.leftOver);
        List<Expr> matching = Stream.concat(unsettled(restrictions.statedIn(join)).stream(), optional.leftOver.stream())
                .toList();
        return new Relation.Join(
                JoinType.LEFT,
                kept.rows,
                optional.rows,
                splitter.splitSubqueries(finisher.keep(matching, optional.rows)));
    }

    /** Keeps a side's own conditions below a full join. */
    private Relation sealed(Relation side) throws SQLException {
        Placed placed = place(side, List.of());
        Input oneRow = new Input(new Input.Derived(Rel.Select.of(List.of(Constants.of(1)), null, List.of())));
        return placed.leftOver.isEmpty()
                ? placed.rows
                : new Relation.Join(JoinType.INNER, placed.rows, oneRow, splitter.splitSubqueries(placed.leftOver));
    }

    private List<Expr> unsettled(List<Restriction> stated) {
        return stated.stream()
                .filter(restriction -> !settled.contains(restriction.conjunct()))
                .map(Restriction::test)
                .toList();
    }

    private static Relation product(Relation left, Relation right) {
        return new Relation.Join(JoinType.INNER, left, right, List.of());
    }
}
