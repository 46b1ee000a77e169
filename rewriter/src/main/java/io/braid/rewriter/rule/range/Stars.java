package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Column;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.SelectItem;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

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
    List<Column> hide(From.Relation relation) throws SQLException, Declined {
        Block block = scope.block();
        // A write can name the columns after its block, as in ON DUPLICATE KEY UPDATE.
        Span text = context.query().isRead() ? block.span() : context.query().statement();
        boolean all = false;
        for (SelectItem item : block.items()) {
            all |= item.isStar() && starred(item).contains(relation);
        }
        List<Column> needed = new ArrayList<>();
        for (Column column : scope.columnsOf(relation)) {
            if (all
                    || IntStream.range(0, text.size())
                            .anyMatch(i -> text.isName(i)
                                    && context.dialect().refersTo(Identifier.at(text, i), column.name()))) {
                needed.add(column);
            }
        }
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
        Declined.unless(!block.fromClause().mentions("natural"), "it has a natural join");
        Span statement = context.query().statement();
        int returning = statement.find("returning");
        Declined.unless(
                !block.items().isEmpty()
                        || returning < 0
                        || statement.rest(returning + 1).split(",").stream()
                                .noneMatch(item -> item.toString().equals("*")),
                "RETURNING * would show the added key",
                "list the columns");
        for (SelectItem item : block.items()) {
            if (!item.isStar()) {
                continue;
            }
            Declined.unless(
                    item.expression().size() > 1
                            || block.from().joins().stream().noneMatch(join -> join.type() == From.JoinType.OTHER),
                    "its * has columns that USING merges");
            List<String> columns = new ArrayList<>();
            for (From.Relation relation : starred(item)) {
                Declined.unless(relation.exposedName() != null, "its * covers a relation with no name");
                hidden.getOrDefault(relation, List.of("*"))
                        .forEach(column -> columns.add(relation.exposedName() + "." + column));
            }
            splice.replace(item.expression(), Sql.of(String.join(", ", columns)));
        }
    }

    private List<From.Relation> starred(SelectItem star) throws Declined {
        Span text = star.expression();
        return text.size() == 1
                ? scope.block().from().relations()
                : List.of(scope.relation(Identifier.at(text, text.size() - 3)));
    }
}
