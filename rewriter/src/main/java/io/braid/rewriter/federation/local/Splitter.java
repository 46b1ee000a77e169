package io.braid.rewriter.federation.local;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.pushdown.PushdownPolicy;
import io.braid.rewriter.federation.write.SqlWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each source the largest parts of a query that it can answer exactly, and returns what is left for DuckDB. */
final class Splitter implements SqlWriter.Loads {
    // A condition can double with each subquery that it moves into.
    private static final int LARGEST_MOVED = 500;

    final PushdownPolicy pushdown;
    final Links links = new Links(this);
    final Renderer local;
    private final List<Fragment> fragments = new ArrayList<>();
    private final Map<Input, Fragment> holders = new HashMap<>();
    private final Map<Input, Input> loadedAs = new HashMap<>();
    private final Map<Input, Rel> localQueries = new HashMap<>();

    private final Map<Expr.Subquery, Expr.Subquery> splitAlready = new HashMap<>();

    Splitter(Renderer local, PushdownPolicy pushdown) {
        this.pushdown = pushdown;
        this.local = local;
    }

    static boolean hasSubquery(Expr expression) {
        return expression.parts().anyMatch(Expr.Subquery.class::isInstance);
    }

    List<Fragment> fragments() {
        return fragments;
    }

    @Nullable
    Fragment holder(Input input) {
        return holders.get(loaded(input));
    }

    /** What stands for an input in DuckDB's query: itself, unless a source reads it. */
    Input loaded(Input input) {
        return loadedAs.getOrDefault(input, input);
    }

    @Override
    public @Nullable String column(Expr.Ref ref) {
        Fragment holder = holder(ref.input());
        return holder == null ? null : holder.name() + ".c" + holder.select(ref);
    }

    @Override
    public String table(Input loaded) {
        return requireNonNull(holders.get(loaded)).name();
    }

    @Override
    public Rel query(Input derived) {
        return localQueries.getOrDefault(derived, ((Input.Derived) derived.body()).query());
    }

    Rel split(Rel query) throws SQLException {
        Input whole = new Input(new Input.Derived(query));
        boolean sorted = query instanceof Rel.Select select && !select.orderBy().isEmpty();
        // DuckDB sorts again what it has loaded, so a sorted query is offered with its keys as columns.
        Optional<PushdownPolicy.Offer> offer = sorted ? Optional.empty() : pushdown.make(query);
        if (offer.isPresent()) {
            return Rel.Select.of(whole.columns(), load(offer.get(), whole, List.of()), List.of());
        }
        if (query instanceof Rel.SetOperation operation) {
            return new Rel.SetOperation(operation.operator(), split(operation.left()), split(operation.right()));
        }
        Rel.Select select = (Rel.Select) query;
        Optional<Rel.Select> lifted = lift(select, select.isLimited());
        if (lifted.isEmpty() && select.isLimited()) {
            lifted = lift(select, false);
        }
        if (lifted.isPresent()) {
            return withSplitSubqueries(lifted.get());
        }
        if (select.from() == null) {
            return withSplitSubqueries(select);
        }
        JoinPlacer.Placed placed = new JoinPlacer(this).place(select.from(), select.where());
        return withSplitSubqueries(select.withFrom(placed.source(), placed.leftOver()));
    }

    /** Makes a fragment, and returns the input that stands for it. */
    Input load(PushdownPolicy.Offer offer, Relation from, List<Expr> where) {
        Fragment fragment =
                new Fragment("fragment_" + (fragments.size() + 1), offer, Rel.Select.of(List.of(), from, where));
        Input loaded = new Input(new Input.Loaded());
        fragments.add(fragment);
        holders.put(loaded, fragment);
        from.inputs().forEach(input -> loadedAs.put(input, loaded));
        return loaded;
    }

    /** Plans a subquery in {@code FROM} that DuckDB must finish, with the conditions on it moved inside where they can be. */
    void splitDerived(Input input, Rel query, List<Expr> conditions) throws SQLException {
        localQueries.put(input, split(withConditions(query, input, conditions)));
    }

    Expr splitSubqueries(Expr expression) throws SQLException {
        Map<Expr, Expr> replacements = new HashMap<>();
        for (Expr part : expression.parts().distinct().toList()) {
            if (part instanceof Expr.Subquery subquery) {
                replacements.put(part, splitOnce(subquery));
            }
        }
        return replacements.isEmpty() ? expression : expression.replace(part -> replacements.getOrDefault(part, part));
    }

    /** One subquery can stand in several places, as in {@code BETWEEN} or as a key of {@code ORDER BY}. */
    private Expr splitOnce(Expr.Subquery subquery) throws SQLException {
        Expr.Subquery done = splitAlready.get(subquery);
        if (done == null) {
            done = new Expr.Subquery(split(subquery.query()));
            splitAlready.put(subquery, done);
            splitAlready.put(done, done);
        }
        return done;
    }

    private Rel.Select withSplitSubqueries(Rel.Select select) throws SQLException {
        Map<Expr, Expr> done = new HashMap<>();
        for (Expr expression : Stream.concat(
                        select.results().stream(),
                        select.groupBy() == null ? Stream.empty() : select.groupBy().stream())
                .toList()) {
            done.put(expression, splitSubqueries(expression));
        }
        return select.map(expression -> done.getOrDefault(expression, expression));
    }

    /** Sends the grouping, or the first rows in order, or both, when the expressions above them must stay or be sorted. */
    private Optional<Rel.Select> lift(Rel.Select select, boolean withLimit) throws SQLException {
        List<Expr> groupBy = select.groupBy();
        boolean limitCommutes =
                !select.distinct() && select.results().stream().noneMatch(result -> result.has(Operator.WINDOW));
        // A subquery above the fragment could not reach the columns inside it.
        boolean correlates = select.results().stream()
                .flatMap(Expr::parts)
                .anyMatch(
                        part -> part instanceof Expr.Subquery && !part.inputs().isEmpty());
        if (select.from() == null
                || correlates
                || (withLimit ? !limitCommutes : groupBy == null && !select.distinct())) {
            return Optional.empty();
        }
        Relation from = select.from();
        boolean distinctOnly = groupBy == null && select.distinct();
        if (distinctOnly && select.results().stream().anyMatch(result -> result.has(Operator.WINDOW))) {
            return Optional.empty();
        }
        List<Expr> keys = distinctOnly
                ? select.items().stream()
                        .filter(item -> !(item instanceof Expr.Constant))
                        .distinct()
                        .toList()
                : groupBy;
        List<Expr> columns = new ArrayList<>(keys == null ? List.of() : keys);
        select.results().stream()
                .flatMap(Expr::parts)
                .filter(part -> keys == null
                        ? part instanceof Expr.Ref ref && from.inputs().contains(ref.input())
                        : part.isAggregate())
                .distinct()
                .forEach(columns::add);
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        Rel.Select inner = withLimit
                ? new Rel.Select(
                        false,
                        columns,
                        from,
                        select.where(),
                        keys,
                        select.having(),
                        select.orderBy(),
                        select.limit(),
                        select.offset())
                : new Rel.Select(false, columns, from, select.where(), keys, List.of(), List.of(), -1, 0);
        Optional<PushdownPolicy.Offer> offer = pushdown.make(inner);
        if (offer.isEmpty()) {
            return Optional.empty();
        }
        Input input = new Input(new Input.Derived(inner));
        Rel.Select above = select.map(result ->
                result.replace(part -> columns.contains(part) ? input.columns().get(columns.indexOf(part)) : part));
        List<Expr> having = new ArrayList<>();
        for (Expr condition : withLimit ? List.<Expr>of() : above.having()) {
            having.add(splitSubqueries(condition));
        }
        return Optional.of(new Rel.Select(
                select.distinct(),
                above.items(),
                load(offer.get(), input, List.of()),
                having,
                null,
                List.of(),
                above.orderBy(),
                withLimit ? -1 : select.limit(),
                withLimit ? 0 : select.offset()));
    }

    private static Rel withConditions(Rel query, Input input, List<Expr> conditions) {
        if (query instanceof Rel.SetOperation operation) {
            return new Rel.SetOperation(
                    operation.operator(),
                    withConditions(operation.left(), input, conditions),
                    withConditions(operation.right(), input, conditions));
        }
        Rel.Select select = (Rel.Select) query;
        if (select.isLimited() || select.items().stream().anyMatch(item -> item.has(Operator.WINDOW))) {
            return select;
        }
        List<Expr> where = new ArrayList<>(select.where());
        for (Expr condition : conditions) {
            Expr inside = condition.replace(
                    part -> part instanceof Expr.Ref ref && ref.input().equals(input)
                            ? select.items().get(ref.index())
                            : part);
            // With no GROUP BY, an aggregate gives its one row whatever is filtered out below it.
            if (inside.parts().count() <= LARGEST_MOVED
                    && !inside.hasAggregate()
                    && !hasSubquery(inside)
                    && (select.groupBy() == null || !select.groupBy().isEmpty())) {
                where.add(inside);
            }
        }
        return select.withFrom(select.from(), where);
    }
}
