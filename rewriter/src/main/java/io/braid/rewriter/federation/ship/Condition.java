package io.braid.rewriter.federation.ship;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;

/**
 * One of the conditions of a block that must all hold.
 *
 * @param scope the part of the {@code FROM} clause whose rows count for nothing unless they meet it
 */
record Condition(Block block, Term term, From scope) {
    static List<Condition> of(Block block) {
        List<Condition> conditions = new ArrayList<>();
        block.conjuncts().forEach(conjunct -> conditions.add(new Condition(block, conjunct, block.from())));
        for (From.Join join : block.from().joins()) {
            join.filtered()
                    .ifPresent(scope -> join.conjuncts()
                            .forEach(conjunct -> conditions.add(new Condition(block, conjunct, scope))));
        }
        return conditions;
    }

    Span span() {
        return term.span();
    }
}
