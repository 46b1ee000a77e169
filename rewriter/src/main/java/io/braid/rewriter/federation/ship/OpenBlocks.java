package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import io.braid.rewriter.sql.syntax.WithQuery;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says which subqueries a condition from around them may enter, and by which of their columns. It needs no types. */
record OpenBlocks(Planning planning) {
    /** The one that gives a relation its rows. A {@code WITH} query has one text, which must serve all who read it. */
    Optional<Block> behind(From.Relation relation) {
        Tree tree = planning.scopes.tree();
        WithQuery definition = relation instanceof From.Table table ? tree.definition(table) : null;
        if (definition != null && tree.references(definition).size() == 1) {
            return of(definition.query());
        }
        return relation instanceof From.Subquery subquery && !subquery.isLateral()
                ? of(subquery.query())
                : Optional.empty();
    }

    /** The query's one block, if leaving out some of its input by a column that it selects leaves the rest of its result as it is. */
    Optional<Block> of(QueryNode query) {
        return query.body() instanceof Block block
                        && block.distinctOn().isEmpty()
                        && !block.tail().isLimited()
                        && !block.grouping().hasSets()
                        && Node.listOf(block.items(), block.afterWhere()).stream()
                                .noneMatch(Node::mayHaveWindow)
                        && planning.query.traits(block).sideEffect() == null
                        && !block.has(Term.Variable.class)
                ? Optional.of(block)
                : Optional.empty();
    }

    /** The column of a block's own relations that one of its result is, if a condition on the one can be tested on the other. */
    Scopes.@Nullable RelationColumn passedOn(Scopes.RelationColumn result, Block block) throws SQLException {
        if (result.origin() == null) {
            return null;
        }
        Scopes.RelationColumn inner = result.definitions().isEmpty()
                ? result.passedOn().get(0)
                : requireNonNull(planning.scopes.column(result.definitions().get(0)));
        return block.from().relations().contains(inner.relation()) && isGroupedBy(inner, block) ? inner : null;
    }

    /** True also if the block does not aggregate. */
    private boolean isGroupedBy(Scopes.RelationColumn column, Block block) throws SQLException {
        if (!block.isGrouped()) {
            return planning.query.traits(block.selectList()).combinesRows() == null
                    && block.grouping().having() == null;
        }
        for (Term key : block.grouping().keys()) {
            SelectItem numbered = block.itemAt(key);
            Scopes.RelationColumn grouped = planning.scopes.column(numbered != null ? numbered.value() : key);
            if (grouped != null
                    && grouped.relation().span().equals(column.relation().span())
                    && grouped.name().equals(column.name())) {
                return true;
            }
        }
        return false;
    }
}
