package io.braid.rewriter.rule.range;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Term;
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
        for (Term term : name == null ? List.<Term>of() : block.all(Term.class)) {
            Identifier first =
                    term.qualifier() != null ? requireNonNull(term.qualifier()).last() : term.bareName();
            if (first != null && dialect.mayBeSameRelation(first, requireNonNull(name)) && !relation.contains(term)) {
                // A name after the dot that is no column calls a function on the row.
                boolean isColumn = term instanceof Term.Column column
                        ? has(columns, column.name().last(), dialect)
                        : block.items().stream().anyMatch(item -> item.value().equals(term));
                Declined.unless(isColumn, "the statement reads a whole row of " + name, "name its columns");
            }
        }
    }

    private static boolean has(List<DescribedColumn> columns, Identifier name, Dialect dialect) {
        return columns.stream().anyMatch(column -> dialect.refersTo(name, column.name()));
    }
}
