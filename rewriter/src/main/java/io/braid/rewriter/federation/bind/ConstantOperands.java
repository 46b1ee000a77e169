package io.braid.rewriter.federation.bind;

import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.Term;
import java.util.Set;

/** Tells whether an operand has one value for the whole statement. */
public final class ConstantOperands {

    private static final Set<String> ARITHMETIC = Set.of(
            "+",
            "-",
            "*",
            "/",
            "%",
            "div",
            "mod",
            "|",
            "&",
            "^",
            "~",
            "<<",
            ">>",
            "->",
            "->>",
            "||",
            "[]",
            "array",
            "at time zone",
            "binary",
            "collate",
            "fn");

    private ConstantOperands() {}

    /** Whether a term gives the same for the same rows throughout a statement, but for any functions that are not known. */
    public static boolean isSteady(Term term, Query statement) {
        Traits traits = statement.traits(term);
        return traits.sideEffect() == null
                && traits.unsteady() == null
                && traits.combinesRows() == null
                && !term.has(QueryNode.class);
    }

    /** Whether it is a value that has no column, and is more than a literal or a parameter. */
    static boolean isComputed(Term term, Query statement) {
        boolean isLeaf = term.children().isEmpty() && !(term instanceof Term.Call);
        boolean isLiteral = isLeaf
                ? !statement.traits(term).readsClock()
                : term.span().size() == 2 && term.children().stream().allMatch(Term.Literal.class::isInstance);
        return !isLiteral
                && (!(term instanceof Term.Operation operation) || ARITHMETIC.contains(operation.operator()))
                && term.all(Term.class).stream()
                        .noneMatch(part -> part instanceof Term.Column || part instanceof Term.Opaque)
                && isSteady(term, statement)
                && statement.traits(term).unknownFunctions().isEmpty();
    }
}
