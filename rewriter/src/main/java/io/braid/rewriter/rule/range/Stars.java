package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the added key out of a block's {@code *}. */
final class Stars {
    private final Scope scope;
    private final Splice splice;
    private final Context context;
    private final Map<From.Relation, List<String>> hidden = new HashMap<>();

    Stars(Scope scope, Splice splice, Context context) {
        this.scope = scope;
        this.splice = splice;
        this.context = context;
    }

    /** Notes that a subquery with one more column stands in for a relation. Returns the columns that it must pass on. */
    List<DescribedColumn> hide(From.Relation relation) throws SQLException, Declined {
        Block block = scope.block();
        boolean all = false;
        for (SelectItem item : block.items()) {
            all |= item.isStar() && scope.starred(item).contains(relation);
        }
        List<DescribedColumn> needed = CopiedColumns.of(relation, all, scope, context);
        hidden.put(
                relation,
                needed.stream()
                        .map(column -> context.dialect().quote(column.name()))
                        .toList());
        return needed;
    }

    boolean hides(From.Relation relation) {
        return hidden.containsKey(relation);
    }

    /** Writes out each star that would now take in the key. */
    void expand() throws Declined {
        Block block = scope.block();
        Declined.unless(!block.from().hasNaturalJoin(), "it has a natural join");
        Declined.unless(
                !isReturned(block, context),
                "RETURNING * or the generated keys would show the added key",
                "list the columns after RETURNING");
        for (SelectItem item : block.items()) {
            if (!item.isStar()) {
                continue;
            }
            Declined.unless(
                    item.starQualifier() != null || !block.from().mayMergeColumns(),
                    "its * has columns that USING merges");
            List<String> columns = new ArrayList<>();
            for (From.Relation relation : scope.starred(item)) {
                Declined.unless(relation.exposedName() != null, "its * covers a relation with no name");
                hidden.getOrDefault(relation, List.of("*"))
                        .forEach(column -> columns.add(relation.exposedName() + "." + column));
            }
            splice.replace(item.value().span(), Sql.of(String.join(", ", columns)));
        }
    }

    /** Whether the block is a write that returns every column of all that it joins. */
    static boolean isReturned(Block block, Context context) {
        if (!block.returning().isEmpty()) {
            // An item that is not understood may be a star.
            return block.returning().stream()
                    .anyMatch(
                            item -> item.isStar() ? item.starQualifier() == null : item.value() instanceof Term.Opaque);
        }
        // pgjdbc ends the statement with a clause of its own.
        return block.isWrite()
                && context.request().returnsKeys()
                && block.span().to() == context.query().statement().to()
                && context.dialect().heapSyntax().isPresent();
    }
}
