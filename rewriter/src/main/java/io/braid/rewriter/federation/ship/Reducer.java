package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.bind.Exactness;
import io.braid.rewriter.federation.bind.Names;
import io.braid.rewriter.federation.bind.PartBinder;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.pushdown.SourceFilter;
import io.braid.rewriter.federation.ship.Reduction.Work;
import io.braid.rewriter.federation.write.SqlWriter;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the {@link Reduction} of one block, for a catalog that has all its tables or else for the local engine. */
final class Reducer {

    final Planning planning;
    final Block block;
    final @Nullable Renderer engine;
    final Exactness exactness;
    final Relation from;
    final Names names;
    private final @Nullable Catalog catalog;
    final List<Expr> where = new ArrayList<>();
    final List<Span> sent = new ArrayList<>();
    // What the server still computes.
    final List<Node> rest = new ArrayList<>();
    final String alias;

    /** {@code engine} is null if a catalog is to do the work. */
    Reducer(Planning planning, Block block, Filters filters, @Nullable Renderer engine) throws SQLException, Declined {
        this.planning = planning;
        this.block = block;
        this.engine = engine;
        this.exactness = new Exactness(planning.meaning, engine != null);
        List<From.Relation> relations = block.from().relations();
        Map<Span, Input> inputs = new HashMap<>();
        for (From.Relation relation : relations) {
            TableUse use = planning.scopes.use(relation);
            if (use != null) {
                inputs.put(relation.span(), use.input);
            }
        }
        PartBinder.Joined joined = PartBinder.attempt(() -> {
            PartBinder.Joined bound = planning.binder.from(block.from(), inputs);
            exactness.require(bound.source());
            return bound;
        });
        this.from = joined.source();
        this.names = joined.names();
        List<Catalog> catalogs = from.catalogs();
        this.catalog = engine == null && catalogs.size() == 1 ? catalogs.get(0) : null;
        Declined.unless(
                engine != null || (catalog != null && catalog.name() != null),
                "a join or subquery reads more than one source");
        Identifier only = relations.size() == 1 ? relations.get(0).exposedName() : null;
        this.alias =
                only != null ? planning.spell(only) : "braid_" + block.span().from();
        rest.addAll(Node.listOf(block.items(), block.afterWhere()));
        divideConditions(filters);
        for (Node piece : rest) {
            planning.requireNoHiddenCount(piece);
        }
    }

    /** The reduction that leaves fewest rows. */
    Reduction best() throws SQLException, Declined {
        boolean groups = block.isGrouped()
                || !planning.aggregates(rest).isEmpty()
                || (block.isDistinct() && rest.stream().noneMatch(Node::mayHaveWindow));
        Declined last = null;
        for (Work work : groups
                ? List.of(Work.FINAL_GROUPS, Work.GROUPS_BY_KEYS, Work.GROUPS, Work.REPEATS, Work.JOINS)
                : List.of(Work.LIMITS, Work.JOINS)) {
            try {
                return new ReductionAttempt(this).make(work);
            } catch (Declined declined) {
                last = (work == Work.REPEATS || work == Work.JOINS) && last != null ? last : declined;
            }
        }
        throw requireNonNull(last);
    }

    private void divideConditions(Filters filters) throws SQLException, Declined {
        Set<Span> done = new HashSet<>();
        for (TableUse use : planning.scopes.shipped()) {
            for (SourceFilter filter :
                    from.requiredInputs().contains(use.input) ? filters.of(use) : List.<SourceFilter>of()) {
                Span condition = planning.outline().place(filter);
                if (!block.fromClause().contains(condition)) {
                    where.add(filter.expression());
                }
                if (filter.isExact()) {
                    done.add(condition);
                }
            }
        }
        for (Term conjunct : block.conjuncts()) {
            try {
                if (!done.contains(conjunct.span())) {
                    where.addAll(exact(() -> planning.binder.condition(conjunct, names))
                            .operands(Operator.AND));
                }
                sent.add(conjunct.span());
            } catch (Declined declined) {
                Set<Input> read = new HashSet<>();
                for (Term.Column column : planning.scopes.columnsIn(conjunct)) {
                    Optional.ofNullable(find(column)).ifPresent(value -> read.addAll(value.inputs()));
                }
                // Without it the join would be a product.
                if (read.size() > 1) {
                    throw declined;
                }
                rest.add(conjunct);
            }
        }
    }

    Expr exact(PartBinder.Step<Expr> binding) throws SQLException, Declined {
        Expr value = PartBinder.attempt(() -> {
            Expr bound = binding.run();
            exactness.require(bound);
            return bound;
        });
        requireSendable(value);
        return value;
    }

    /** That of whoever is to do the work. */
    Renderer renderer() throws SQLException {
        return engine != null ? engine : requireNonNull(catalog).renderer();
    }

    void requireSendable(Expr value) throws SQLException, Declined {
        if (catalog != null) {
            SqlWriter.forSource(catalog).write(value);
        }
    }

    /** Null if the name is a keyword, a label, or a column of a query around the block. */
    @Nullable
    Expr find(Term.Column mention) throws SQLException, Declined {
        Name name = mention.name();
        Identifier qualifier = name.qualifier();
        Names.TypedColumn column = PartBinder.attempt(() -> names.find(mention)).orElse(null);
        Identifier relation = qualifier != null ? qualifier : name.last();
        Declined.unless(
                column != null
                        || planning.scopes
                                .tree()
                                .named(block.from().relations(), relation)
                                .isEmpty(),
                name + " is no column");
        return column == null ? null : column.value();
    }

    /** The expression that a key of {@code GROUP BY} or {@code ORDER BY} stands for. */
    Term keyExpression(Term key, boolean prefersInputs) throws SQLException, Declined {
        Scopes.RelationColumn output = planning.scopes.output(block, key, prefersInputs);
        if (output == null || (output.definitions().isEmpty() && key.bareName() != null)) {
            Declined.unless(key.count().isEmpty(), "position " + key.span() + " is not known");
            return key;
        }
        Declined.unless(!output.definitions().isEmpty(), "position " + key.span() + " is within a star");
        return output.definitions().get(0);
    }
}
