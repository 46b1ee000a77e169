package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Statements;
import io.braid.rewriter.sql.syntax.WithClauses;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A rewrite reads a join's inputs again, and tests its conditions on fewer pairs. The rest of the statement runs just as it was typed. */
final class RepeatableParts {
    private RepeatableParts() {}

    /** Declines unless nothing can tell how often those parts of a block, and of the blocks that it refers to, have run. */
    static void require(Block block, Context context) throws SQLException, Declined {
        List<Span> parts = new ArrayList<>(WithClauses.visibleFrom(block.span()));
        for (Scope scope = Scope.of(block, context); scope != null; scope = scope.outer()) {
            scope.block().from().relations().forEach(relation -> parts.add(relation.span()));
            scope.block().conditions().forEach(condition -> parts.add(condition.span()));
        }
        if (AsOfLookup.mayBe(block)) {
            parts.add(block.tail().span());
        }
        for (Span part : parts) {
            context.query().traits(part).requireNotVolatile();
            context.tables().requireHarmless(part);
            Declined.unless(!Statements.hasWrite(part), "it could read a WITH query that writes");
        }
    }
}
