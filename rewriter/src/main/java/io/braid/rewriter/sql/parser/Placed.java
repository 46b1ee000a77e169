package io.braid.rewriter.sql.parser;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Term;
import java.util.List;

/** A term, and its place with any parentheses around it. */
record Placed(Span span, Term term) {
    static Placed bare(Term term) {
        return new Placed(term.span(), term);
    }

    static List<Term> terms(List<Placed> operands) {
        return operands.stream().map(Placed::term).toList();
    }
}
