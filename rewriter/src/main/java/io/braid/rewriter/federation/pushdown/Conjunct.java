package io.braid.rewriter.federation.pushdown;

import io.braid.rewriter.federation.model.Expr;

/** One of the conditions of a clause that must all hold. Two are never equal, as the same test does something else in each clause. */
public final class Conjunct {
    private final Expr expression;

    Conjunct(Expr expression) {
        this.expression = expression;
    }

    public Expr expression() {
        return expression;
    }
}
