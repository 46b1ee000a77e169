package io.braid.rewriter.federation.local;

import io.braid.rewriter.federation.bind.Constants;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.federation.pushdown.PushdownPolicy;
import io.braid.rewriter.federation.pushdown.SourceFilter;
import io.braid.rewriter.sql.syntax.From.JoinType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Divides one {@code FROM} clause and its conditions into fragments. */
record JoinPlacer(Splitter splitter) {
    /** {@code leftOver} is the conditions that DuckDB must still apply to the rows of {@code source}. */
    record Placed(Relation source, List<Expr> leftOver) {}

    /** Inputs of one source that it will join. */
    private record Group(Relation from, List<Expr> where, PushdownPolicy.Offer offer) {}

    /** A source's read of some inputs, as it can test the parts of one {@code whole} condition. */
    private record Reading(PushdownPolicy pushdown, Catalog catalog, List<Input> inputs, Expr whole)
            implements SourceFilter.Conditions<Expr> {
        @Override
        public List<Expr> operands(Expr condition, Operator junction) {
            return condition.is(junction) ? condition.arguments() : List.of();
        }

        @Override
        public Optional<Expr> exact(Expr condition) throws SQLException {
            return isOwn(condition) && pushdown.accepts(catalog, condition) ? Optional.of(condition) : Optional.empty();
        }

        @Override
        public Optional<Expr> loosened(Expr condition) throws SQLException {
            return isOwn(condition) ? pushdown.sendable(catalog, condition) : Optional.empty();
        }

        /** A subquery is sent only where DuckDB then need not run it too. */
        private boolean isOwn(Expr condition) {
            boolean isWhole = condition.equals(whole);
            return inputs.containsAll(condition.inputs())
                    && (condition.inputs().isEmpty()
                            ? isWhole && !Splitter.hasSubquery(condition)
                            : isWhole || !Splitter.hasSubquery(condition));
        }
    }

    Placed place(Relation source, List<Expr> filters) throws SQLException {
        List<Relation> units = new ArrayList<>();
        List<Expr> pool = new ArrayList<>();
        filters.forEach(filter -> pool.addAll(Disjunctions.factor(filter)));
        flatten(source, units, pool);

        List<Group> groups = new ArrayList<>();
        List<Relation> placed = new ArrayList<>();
        List<Expr> leftOver = new ArrayList<>();
        for (Relation unit : units) {
            Optional<Group> group = group(unit, List.of(), pool);
            if (group.isPresent()) {
                groups.add(group.get());
                pool.removeAll(group.get().where);
            } else {
                placed.add(placeLocally(unit, pool, leftOver));
            }
        }
        merge(groups, pool);
        for (Group group : groups) {
            placed.add(splitter.load(group.offer, group.from, group.where));
        }
        for (Expr condition : pool) {
            leftOver.add(splitter.splitSubqueries(condition));
        }
        splitter.links.add(leftOver, source.inputs(), placed);
        return new Placed(
                placed.stream()
                        .reduce((left, right) -> new Relation.Join(JoinType.INNER, left, right, List.of()))
                        .orElseThrow(),
                leftOver);
    }

    /** Inner joins can be done in any order, with their conditions anywhere above them. */
    private static void flatten(Relation source, List<Relation> units, List<Expr> pool) {
        if (source instanceof Relation.Join join && join.type() == JoinType.INNER) {
            flatten(join.left(), units, pool);
            flatten(join.right(), units, pool);
            join.on().forEach(condition -> pool.addAll(Disjunctions.factor(condition)));
        } else {
            units.add(source);
        }
    }

    /** Offers inputs to their source, with every condition of the pool that reads only them and that it can take. */
    private Optional<Group> group(Relation from, List<Expr> pushed, List<Expr> pool) throws SQLException {
        List<Input> inputs = from.inputs();
        List<Catalog> catalogs = query(from, List.of())
                .tables()
                .map(Input.Table::catalog)
                .distinct()
                .toList();
        if (catalogs.size() != 1) {
            return Optional.empty();
        }
        List<Expr> plain = new ArrayList<>(pushed);
        List<Expr> withSubqueries = new ArrayList<>();
        for (Expr condition : pool) {
            SourceFilter.of(condition, new Reading(splitter.pushdown, catalogs.get(0), inputs, condition))
                    .map(SourceFilter::expression)
                    .filter(sent -> !plain.contains(sent))
                    .ifPresent(sent -> (Splitter.hasSubquery(sent) ? withSubqueries : plain).add(sent));
        }
        // A subquery may be what makes the source slow, and then the rest is still worth sending.
        List<Expr> all = Stream.concat(plain.stream(), withSubqueries.stream()).toList();
        for (List<Expr> where : Stream.of(all, plain).distinct().toList()) {
            Optional<PushdownPolicy.Offer> offer = splitter.pushdown.make(query(from, where));
            if (offer.isPresent()) {
                return Optional.of(new Group(from, where, offer.get()));
            }
        }
        // A table can always be read, and then its own error is the one to show.
        return from instanceof Input input && input.body() instanceof Input.Table table
                ? Optional.of(new Group(from, List.of(), new PushdownPolicy.Offer(table.catalog(), Double.MAX_VALUE)))
                : Optional.empty();
    }

    /** Joins groups at their source wherever a condition connects them, unless that would multiply the rows to send. */
    private void merge(List<Group> groups, List<Expr> pool) throws SQLException {
        for (Expr condition : List.copyOf(pool)) {
            List<Group> joined = groups.stream()
                    .filter(group -> !Collections.disjoint(group.from.inputs(), condition.inputs()))
                    .toList();
            if (joined.size() != 2
                    || !condition.is(Operator.EQUAL)
                    || !joined.get(0).offer.catalog().equals(joined.get(1).offer.catalog())) {
                continue;
            }
            Group a = joined.get(0);
            Group b = joined.get(1);
            Group both = group(
                            new Relation.Join(JoinType.INNER, a.from, b.from, List.of()),
                            Stream.concat(a.where.stream(), b.where.stream()).toList(),
                            pool)
                    .orElse(null);
            if (both == null || !both.where.contains(condition)) {
                continue;
            }
            if (!PushdownPolicy.pays(both.offer, a.offer.rows() + b.offer.rows())) {
                splitter.pushdown.keep("a join at its source would send more rows than its two inputs");
                continue;
            }
            groups.removeAll(joined);
            groups.add(both);
            pool.removeAll(both.where);
        }
    }

    /** A subquery or an outer join that DuckDB must finish. */
    private Relation placeLocally(Relation unit, List<Expr> pool, List<Expr> leftOver) throws SQLException {
        if (unit instanceof Input input) {
            List<Expr> own = pool.stream()
                    .filter(condition -> condition.inputs().equals(Set.of(input)) && !Splitter.hasSubquery(condition))
                    .toList();
            splitter.splitDerived(input, ((Input.Derived) input.body()).query(), own);
            return input;
        }
        Relation.Join join = (Relation.Join) unit;
        if (join.type() == JoinType.FULL) {
            return new Relation.Join(
                    JoinType.FULL,
                    sealed(place(join.left(), List.of())),
                    sealed(place(join.right(), List.of())),
                    withSplitSubqueries(join.on()));
        }
        // WHERE may filter the kept side early, and ON the optional side; never the other way round.
        Relation kept = join.type() == JoinType.LEFT ? join.left() : join.right();
        Relation optional = join.type() == JoinType.LEFT ? join.right() : join.left();
        List<Expr> on = new ArrayList<>(join.on());
        Placed keptSide = place(kept, take(pool, kept));
        Placed optionalSide = place(optional, take(on, optional));
        leftOver.addAll(keptSide.leftOver);
        List<Expr> matching = withSplitSubqueries(on);
        splitter.links.add(matching, optional.inputs(), List.of(optionalSide.source));
        matching.addAll(optionalSide.leftOver);
        return new Relation.Join(JoinType.LEFT, keptSide.source, optionalSide.source, matching);
    }

    private List<Expr> withSplitSubqueries(List<Expr> conditions) throws SQLException {
        List<Expr> split = new ArrayList<>();
        for (Expr condition : conditions) {
            split.add(splitter.splitSubqueries(condition));
        }
        return split;
    }

    /** Keeps a side's own conditions below a full join. */
    private static Relation sealed(Placed side) {
        Rel oneRow =
                new Rel.Select(false, List.of(Constants.of(1)), null, List.of(), null, List.of(), List.of(), -1, 0);
        return side.leftOver.isEmpty()
                ? side.source
                : new Relation.Join(JoinType.INNER, side.source, new Input(new Input.Derived(oneRow)), side.leftOver);
    }

    /** Takes out the conditions that read only this side. */
    private static List<Expr> take(List<Expr> conditions, Relation side) {
        List<Expr> own = conditions.stream()
                .filter(condition -> side.inputs().containsAll(condition.inputs()))
                .toList();
        conditions.removeAll(own);
        return own;
    }

    private static Rel query(Relation from, List<Expr> where) {
        // A subquery's columns are all offered, as any of them may turn out to be needed.
        List<Expr> items = Stream.concat(
                        Stream.of(Constants.of(1)),
                        from.inputs().stream()
                                .filter(input -> input.body() instanceof Input.Derived)
                                .flatMap(input -> input.columns().stream()))
                .toList();
        return Rel.Select.of(items, from, where);
    }
}
