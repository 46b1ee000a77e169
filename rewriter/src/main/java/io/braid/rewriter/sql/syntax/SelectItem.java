package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One entry of a select list. */
public record SelectItem(
        Span span, Span expression, @Nullable Identifier alias) {
    // Words that end an expression, though they follow an operand.
    private static final Set<String> ENDINGS = Set.of("end", "isnull", "notnull");
    private static final Pattern ENDS_TYPE =
            Pattern.compile("(?i)(double|char|character|bit) (precision|varying)|time zone");
    private static final Pattern UNIT =
            Pattern.compile("(?i)((year|quarter|month|week|day|hour|minute|second|microsecond)_?)+");

    public static SelectItem of(Span span) {
        int last = span.size() - 1;
        boolean isLabel = last > 0
                && (span.isName(last)
                        || (span.is(last, TokenKind.STRING) && (span.is(last - 1, "as") || span.is(last - 1, ")"))));
        if (isLabel && span.is(last - 1, "as") && last > 1) {
            return new SelectItem(span, span.slice(0, last - 1), Identifier.at(span, last));
        }
        boolean aliased = isLabel && Clauses.endsOperand(span, last - 1) && !endsExpression(span, last);
        return new SelectItem(span, aliased ? span.slice(0, last) : span, aliased ? Identifier.at(span, last) : null);
    }

    private static boolean endsExpression(Span span, int last) {
        if (span.isAny(last, ENDINGS)
                || (span.is(last - 1, "binary") && !span.is(last - 2, "collate"))
                || ENDS_TYPE.matcher(span.slice(last - 1, last + 1).toString()).matches()) {
            return true;
        }
        // The unit of an interval that has none yet.
        int interval = IntStream.iterate(0, i -> i < last, span::skip)
                .filter(i -> span.is(i, "interval"))
                .max()
                .orElse(-1);
        return interval >= 0
                && UNIT.matcher(span.text(last)).matches()
                && !(last - 1 > interval + 1
                        && UNIT.matcher(span.text(last - 1)).matches());
    }

    /** Whether it is {@code *} or {@code t.*}. */
    public boolean isStar() {
        int last = expression.size() - 1;
        return expression.is(last, "*")
                && (last == 0 || (expression.is(last - 1, ".") && Name.end(expression, 0) == last - 1));
    }
}
