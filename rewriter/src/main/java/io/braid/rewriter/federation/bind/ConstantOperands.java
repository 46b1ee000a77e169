package io.braid.rewriter.federation.bind;

import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Term;
import java.util.Set;
import java.util.stream.IntStream;

/** Tells whether an operand has one value for the whole statement. */
public final class ConstantOperands {
    // These stand still during a statement.
    private static final Set<String> CLOCKS =
            Set.of(("now current_timestamp current_date localtimestamp transaction_timestamp curdate utc_date "
                            + "utc_timestamp unix_timestamp")
                    .split(" "));
    private static final Set<String> OF_ANY_SESSION = Set.of(
            "age current_time localtime curtime utc_time statement_timestamp tablesample bernoulli system repeatable"
                    .split(" "));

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

    public static boolean readsClock(Span text) {
        return IntStream.range(0, text.size()).anyMatch(i -> text.isAny(i, CLOCKS));
    }

    /** Whether a piece of SQL gives the same for the same rows throughout a statement, but for any functions that are not known. */
    public static boolean isSteady(Span text, Query statement) {
        Traits traits = statement.traits(text);
        if (traits.sideEffect() != null
                || traits.volatileWord() != null
                || traits.combinesRows() != null
                || text.mentions("select")) {
            return false;
        }
        int start = 0;
        for (int i = 0; i <= text.size(); i++) {
            if (i == text.size() || text.isAny(i, CLOCKS)) {
                if (statement.traits(text.slice(start, i)).unrepeatable() != null) {
                    return false;
                }
                start = i + 1;
            }
        }
        return true;
    }

    /** Declines if the statement reads a variable, or calls a known function whose value is the session's own, such as {@code current_user}. */
    public static void requireNothingOfSession(Query statement) throws Declined {
        Span text = statement.statement();
        for (int i = 0; i < text.size(); i++) {
            Traits traits = statement.traits(text.slice(i, text.is(i + 1, "(") ? text.skip(i + 1) : i + 1));
            boolean isAnywhere = text.isAny(i, CLOCKS)
                    || text.isAny(i, OF_ANY_SESSION)
                    || text.is(i, TokenKind.STRING)
                    || text.text(i).equals(traits.volatileWord());
            Declined.unless(
                    isAnywhere || !text.text(i).equals(traits.unrepeatable()),
                    text.text(i) + " belongs to the connection's own session");
        }
    }

    /** Whether it is a value that has no column, and is more than a literal or a parameter. */
    static boolean isComputed(Term term, Query statement) {
        boolean isLeaf = term.children().isEmpty() && !(term instanceof Term.Call);
        boolean isLiteral = isLeaf
                ? !readsClock(term.span())
                : term.span().size() == 2 && term.children().stream().allMatch(Term.Literal.class::isInstance);
        return !isLiteral
                && (!(term instanceof Term.Operation operation) || ARITHMETIC.contains(operation.operator()))
                && term.all(Term.class).stream()
                        .noneMatch(part -> part instanceof Term.Column || part instanceof Term.Opaque)
                && isSteady(term.span(), statement)
                && statement.traits(term).unknownFunctions().isEmpty();
    }
}
