package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import io.braid.rewriter.sql.syntax.WithQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Finds the filter that keeps only the rows which a block has numbered 1. */
final class FirstOfEach {
    private static final Map<String, Long> TESTS = Map.of("=", 1L, "<=", 1L, "<", 2L);

    private FirstOfEach() {}

    /** Whether the block is a subquery in {@code FROM}, or a {@code WITH} query that is read once, and only such rows of it can reach the result. */
    static boolean isAllThatIsKept(Block block, Identifier number, Context context) throws SQLException, Declined {
        Tree tree = context.query().tree();
        List<From.Relation> readers = tree.readers(block);
        boolean isRenamed = tree.consumer(block) instanceof WithQuery definition
                && !definition.renames().isEmpty();
        Block reader = readers.size() == 1 && readers.get(0).renames().isEmpty() && !isRenamed
                ? tree.around(readers.get(0), Block.class)
                : null;
        return reader != null && filters(reader, readers.get(0), number, context);
    }

    private static boolean filters(Block reader, From.Relation relation, Identifier number, Context context)
            throws SQLException, Declined {
        List<Term> conjuncts = new ArrayList<>(reader.conjuncts());
        for (From.Join join : reader.from().joins()) {
            if (join.droppable().contains(relation)) {
                conjuncts.addAll(join.conjuncts());
            }
        }
        Scope scope = Scope.of(reader, context);
        for (Term conjunct : conjuncts) {
            if (conjunct instanceof Term.Operation test
                    && TESTS.containsKey(test.operator())
                    && test.operands().get(0) instanceof Term.Column column
                    && context.dialect().areSame(column.name().last(), number)
                    && TESTS.get(test.operator())
                            .equals(test.operands().get(1).count().orElse(0))
                    && scope.column(column).relation().equals(relation)) {
                return true;
            }
        }
        return false;
    }
}
