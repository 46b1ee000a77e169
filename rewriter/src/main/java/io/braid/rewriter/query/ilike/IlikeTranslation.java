package io.braid.rewriter.query.ilike;

import io.braid.rewriter.spi.IlikeSyntax;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLSyntaxErrorException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes {@code ILIKE} as a {@code LIKE} that gives the answers of {@link IlikePattern}.
 *
 * <pre>
 * name ILIKE 'Jo\_%'   becomes   (fold(name) LIKE 'jo!_%' ESCAPE '!')
 * name ILIKE ?         becomes   (CONCAT(fold(name), 'a') LIKE CONCAT(fold(?), '_') ESCAPE '\')
 * </pre>
 *
 * The added {@code 'a'} and {@code '_'} match each other, unless the pattern ends in its escape character, which MySQL
 * would otherwise take as a plain character.
 */
public final class IlikeTranslation {
    private static final char ESCAPE = '!';

    private IlikeTranslation() {}

    /** {@code mayBeReused} if the source could keep the answer of a subquery around it for a later outer row. */
    public static void apply(Ilike ilike, IlikeSyntax syntax, boolean mayBeReused, Splice splice) throws SQLException {
        Term.Operation operation = ilike.operation();
        if (IntStream.range(0, operation.operands().size()).anyMatch(i -> hasBareConcatenation(operation, i))) {
            throw new SQLSyntaxErrorException(
                    "In \"" + ilike.span()
                            + "\", || means OR or joins text according to sql_mode. Write CONCAT(...) or OR.",
                    SqlState.SYNTAX_OR_ACCESS.code());
        }
        Span subject = operation.place(0);
        Span place = operation.place(1);
        String pattern = ilike.pattern().string();
        String escape = ilike.escape() == null
                ? IlikePattern.DEFAULT_ESCAPE
                : ilike.escape().string();
        Sql prefix = Sql.of(syntax.foldPrefix());
        Sql suffix = Sql.of(syntax.foldSuffix());
        Span operator = subject.gapTo(place);
        splice.replace(operator, Sql.of(setApart(ilike.isNegated() ? "NOT LIKE" : "LIKE", operator)));
        if (mayBeReused) {
            // Or 'José' would get the answer for 'Jose'. A subquery with RAND is never reused.
            splice.wrap(subject, Sql.of("IF(RAND(1) < 1, "), Sql.of(", NULL)"));
        }
        splice.wrap(subject, prefix, suffix);
        if (pattern != null && escape != null) {
            splice.replace(place, Sql.of(syntax.literal().apply(IlikePattern.normalize(pattern, escape, true))));
            setEscape(ilike, "'" + ESCAPE + "'", splice);
        } else {
            splice.wrap(subject, Sql.of("CONCAT("), Sql.of(", 'a')"));
            splice.wrap(place, prefix, suffix);
            if ("".equals(escape)) {
                splice.wrap(place, Sql.of("REPLACE("), Sql.of(", '" + ESCAPE + "', '" + ESCAPE + ESCAPE + "')"));
            }
            splice.wrap(place, Sql.of("CONCAT("), Sql.of(", '_')"));
            if ("".equals(escape)) {
                setEscape(ilike, "'" + ESCAPE + "'", splice);
            } else if (ilike.escape() == null) {
                // Connector/J would take '\' for the start of a longer string, even where the server does not.
                setEscape(
                        ilike,
                        place.tokens().rules().backslashEscapes()
                                ? "'\\\\'"
                                : syntax.literal().apply("\\"),
                        splice);
            }
        }
        splice.wrap(ilike.span(), Sql.of("("), Sql.of(")"));
    }

    /** Refuses the one form that has no exact translation: an unknown pattern with an escape that folding could change. */
    public static void requireExact(Ilike ilike, IntFunction<@Nullable Object> parameters) throws SQLException {
        Term escape = ilike.escape();
        if (escape == null) {
            return;
        }
        String literal = escape.string();
        if (literal != null && (literal.isEmpty() || ilike.pattern().string() != null)) {
            return;
        }
        Object value = escape instanceof Term.Parameter parameter ? parameters.apply(parameter.number()) : literal;
        String text = value == null ? "" : value.toString();
        IlikePattern.checkEscape(text);
        if (!text.matches("[\\p{Punct}&&[^%_]]")) {
            throw new SQLFeatureNotSupportedException(
                    "\"" + ilike.span()
                            + "\" must run at the source here, which needs a literal pattern and escape, or a punctuation mark other than % and _ as the escape.",
                    SqlState.FEATURE_NOT_SUPPORTED.code());
        }
    }

    /** The user need not have typed spaces, as in {@code (name)ILIKE'x'}, but the words put beside it need them. */
    private static String setApart(String words, Span place) {
        int last = place.size() - 1;
        return (place.endOffset(-1) == place.startOffset(0) ? " " : "")
                + words
                + (place.endOffset(last) == place.startOffset(last + 1) ? " " : "");
    }

    private static void setEscape(Ilike ilike, String literal, Splice splice) {
        if (ilike.escape() == null) {
            splice.wrap(ilike.operation().place(1), Sql.EMPTY, Sql.of(" ESCAPE " + literal));
        } else {
            splice.replace(ilike.operation().place(2), Sql.of(literal));
        }
    }

    private static boolean hasBareConcatenation(Term.Operation parent, int index) {
        return parent.operands().get(index) instanceof Term.Operation operand
                && parent.place(index).equals(operand.span())
                && operand.operands().size() == 2
                && (operand.is("||") || hasBareConcatenation(operand, 0));
    }
}
