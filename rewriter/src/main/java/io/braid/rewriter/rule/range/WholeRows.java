package io.braid.rewriter.rule.range;

import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.TableNames;
import java.util.List;

/** PostgreSQL can take a relation's row as one value. That of a subquery in its place would have another type, and perhaps other columns. */
final class WholeRows {
    private WholeRows() {}

    static boolean exist(Dialect dialect) {
        return dialect.lexicalFeatures().contains(LexicalRules.Feature.STRICT_GRAMMAR);
    }

    /** Declines unless the relation's name stands only before one of its columns, or before the star of a select list. */
    static void requireNone(From.Relation relation, List<DescribedColumn> columns, Block block, Dialect dialect)
            throws Declined {
        Identifier name = relation.exposedName();
        Span all = block.span().tokens().all();
        // A write can name it after its block.
        Span text = block.items().isEmpty() ? all.rest(block.span().from()) : block.span();
        for (int i = 0; name != null && i < text.size(); i++) {
            Span token = text.slice(i, i + 1);
            if (!text.isName(i)
                    || !dialect.mayBeSameRelation(Identifier.at(text, i), name)
                    || text.is(i - 1, "as")
                    || text.is(i + 1, "(")
                    || text.is(i + 1, "by")
                    || relation.span().contains(token)
                    || TableNames.in(all).stream()
                            .anyMatch(table -> table.span().contains(token))) {
                continue;
            }
            // A name after the dot that is no column calls a function on the row.
            boolean isColumn = text.isSequence(i + 1, ".", "*")
                    ? block.items().stream()
                            .anyMatch(item -> item.isStar() && item.span().contains(token))
                    : text.is(i + 1, ".")
                            ? text.isName(i + 2) && has(columns, Identifier.at(text, i + 2), dialect)
                            : text.is(i - 1, ".") || has(columns, name, dialect);
            Declined.unless(isColumn, "the statement reads a whole row of " + name, "name its columns");
        }
    }

    private static boolean has(List<DescribedColumn> columns, Identifier name, Dialect dialect) {
        return columns.stream().anyMatch(column -> dialect.refersTo(name, column.name()));
    }
}
