package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.bind.Exactness;
import io.braid.rewriter.federation.bind.PartBinder;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Tail;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A try at a query that wants only its first rows. Where a table is only joined and filtered, a part of it gives a part
 * of the whole result, and its first rows in order give the first of that. If that has the rows that are wanted, they are an answer.
 *
 * @param wanted the rows that the try must give
 * @param first how many rows of the table it reads
 */
public record Preview(long wanted, int first, boolean isSorted) {
    private static final int MOST_WANTED = 10_000;
    private static final int FEWEST_READ = 1_000;
    private static final int READ_PER_WANTED = 5;
    // Each try reads so many times the rows of the first.
    private static final List<Integer> GROWTH = List.of(1, 30);

    /** The next try after so many, if the query has a small limit, or the statement has one of {@code maxRows}. */
    static Optional<Preview> of(
            int earlier, long maxRows, IntFunction<@Nullable Object> parameters, Planning planning) {
        Block top = top(planning);
        Traits traits = planning.query.traits(planning.query.statement());
        if (earlier >= GROWTH.size() || top == null || traits.sideEffect() != null) {
            return Optional.empty();
        }
        try {
            Tail tail = top.requirePlainEnding();

            long wanted =
                    Math.min(count(tail.limit(), Long.MAX_VALUE, parameters), maxRows > 0 ? maxRows : Long.MAX_VALUE);
            long skipped = count(tail.offset(), 0, parameters);
            return wanted > MOST_WANTED || skipped > MOST_WANTED
                    ? Optional.empty()
                    : Optional.of(new Preview(
                            wanted,
                            (int) Math.max(FEWEST_READ, READ_PER_WANTED * (wanted + skipped)) * GROWTH.get(earlier),
                            tail.isSorted()));
        } catch (Declined needsAllRows) {
            return Optional.empty();
        }
    }

    /** Whether leaving out rows of this table can only leave out rows of the result. */
    static boolean mayCut(TableUse use, Planning planning) throws SQLException {
        return use.node != null && use.block != null && passesOn(use.node, use.block, planning, 0);
    }

    static boolean isSorted(Planning planning) {
        Block top = top(planning);
        return top != null && top.tail().isSorted();
    }

    /** The query's order as one of this table's, if all its keys are columns of that, which its source sorts as the server does. */
    static Optional<List<Rel.Sort>> order(TableUse use, Planning planning) throws SQLException {
        Block top = requireNonNull(top(planning));
        List<Rel.Sort> order = new ArrayList<>();
        try {
            for (SortItem item : top.tail().orderBy()) {
                Scopes.RelationColumn output = planning.scopes.output(top, item.key(), false);
                Scopes.Origin origin = output != null ? output.origin() : planning.scopes.origin(item.key());
                // A bare name may be the label of an item that is not known.
                boolean isCertain = output != null
                        || item.key().bareName() == null
                        || planning.scopes.outputs(top).stream().noneMatch(Scopes.RelationColumn::isRest);
                if (origin == null
                        || !origin.use().equals(use)
                        || !isCertain
                        || !item.direction().toString().matches("(?i)(asc|desc)? ?(nulls \\w+)?")) {
                    return Optional.empty();
                }
                planning.requireExact(origin.ref());
                order.add(PartBinder.attempt(() -> {
                    Rel.Sort sort = planning.binder.sort(origin.ref(), item);
                    new Exactness(planning.meaning, false).require(sort);
                    return sort;
                }));
            }
            return Optional.of(order);
        } catch (Declined inexact) {
            return Optional.empty();
        }
    }

    private static boolean passesOn(From.Relation relation, Block block, Planning planning, int depth)
            throws SQLException {
        Scopes scopes = planning.scopes;
        boolean isTop = block.equals(top(planning));
        Traits items = block.isWrite() ? null : planning.query.traits(block.selectList());
        if (items == null
                || items.combinesRows() != null
                || !planning.calls(items.unknownFunctions()).areScalar()
                || !block.distinctOn().isEmpty()
                || !(isTop || block.ending().isEmpty())
                || block.from().isOptional(relation)
                || depth > scopes.blocks().size()) {
            return false;
        }
        List<From.Relation> readers = scopes.tree().readers(block);
        Block outer = readers.size() == 1 ? scopes.tree().around(readers.get(0), Block.class) : null;
        return isTop
                || (outer != null
                        && outer.from().relations().contains(readers.get(0))
                        && passesOn(readers.get(0), outer, planning, depth + 1));
    }

    /** The one block that gives the query's rows, if there is one. */
    static @Nullable Block top(Planning planning) {
        return planning.query.isRead() ? planning.scopes.tree().top() : null;
    }

    private static long count(@Nullable Term given, long otherwise, IntFunction<@Nullable Object> parameters)
            throws Declined {
        if (given == null) {
            return otherwise;
        }
        Object value = given instanceof Term.Parameter parameter
                ? parameters.apply(parameter.number())
                : given.count().orElse(-1);
        Declined.unless(
                (value instanceof Integer || value instanceof Long) && ((Number) value).longValue() >= 0,
                "its limit is no plain number");
        return ((Number) requireNonNull(value)).longValue();
    }
}
