package io.braid.rewriter.query;

import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Statements;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What stands in the way of splitting a piece of SQL, of filtering after it, or of stopping it early. Each field quotes
 * the first such thing, or is null.
 *
 * @param combinesRows an aggregate, a window or a row limit: its rows are not just source rows
 * @param unrepeatable something that another connection would compute differently
 * @param unsteady the same, but for the clocks that stand still during a statement
 * @param ofSession the same, if only the session's own state gives it
 * @param volatileWord the name of a volatile function
 * @param unknownFunctions any of which could be an aggregate, or volatile
 */
public record Traits(
        @Nullable String combinesRows,
        @Nullable String unrepeatable,
        @Nullable String unsteady,
        @Nullable String ofSession,
        @Nullable String volatileWord,
        @Nullable String sideEffect,
        boolean readsClock,
        Set<String> unknownFunctions) {
    private static final Set<String> CLOCKS = Set.of(
            "now current_timestamp current_date localtimestamp transaction_timestamp curdate utc_date utc_timestamp unix_timestamp localtime current_time curtime utc_time"
                    .split(" "));
    private static final Set<String> OF_ANY_SESSION =
            Set.of("age statement_timestamp tablesample bernoulli system repeatable".split(" "));
    private static final Set<String> COMBINING = Set.of(
            "over", "group", "having", "distinctrow", "limit", "offset", "fetch", "intersect", "except", "rownum");
    private static final Set<String> NILADIC = Set.of(
            "current_catalog",
            "current_date",
            "current_role",
            "current_schema",
            "current_time",
            "current_timestamp",
            "current_user",
            "localtime",
            "localtimestamp",
            "session_user",
            "system_user",
            "user",
            "utc_date",
            "utc_time",
            "utc_timestamp",
            "sysdate",
            "systimestamp",
            "tablesample");
    private static final Set<String> VOLATILE_WORDS = Set.of("rownum", "sysdate");
    private static final Set<String> EFFECTS = Set.of(":=", "sql_calc_found_rows", "nextval");

    public static Traits of(Span span, Dialect dialect) {
        String combinesRows = null;
        String unrepeatable = null;
        String unsteady = null;
        String ofSession = null;
        boolean readsClock = false;
        String volatileWord = null;
        String sideEffect = null;
        Set<String> unknown = new TreeSet<>();
        for (int i = span.size() - 1; i >= 0; i--) {
            FunctionKind kind = isCall(span, i) ? kindOfCall(span, i, dialect) : FunctionKind.PURE;
            if (kind == FunctionKind.UNKNOWN) {
                unknown.add(dialect.fold(Identifier.at(span, i)));
            }
            if (kind == FunctionKind.AGGREGATE
                    || span.isAny(i, COMBINING)
                    || isSetOfRows(span, i)
                    || span.isSequence(i - 1, "select", "top")) {
                combinesRows = span.text(i);
            }
            if (kind == FunctionKind.VOLATILE || span.isAny(i, VOLATILE_WORDS)) {
                volatileWord = span.text(i);
            }
            if (kind == FunctionKind.UNREPEATABLE
                    || kind == FunctionKind.VOLATILE
                    || (span.isAny(i, NILADIC) && !span.is(i - 1, ".") && !dialect.isPlainName(span.lowerText(i)))
                    || span.is(i, TokenKind.VARIABLE)
                    || (span.is(i, TokenKind.STRING) && dialect.isRelativeTime(span.text(i)))) {
                unrepeatable = span.text(i);
                unsteady = span.isAny(i, CLOCKS) ? unsteady : unrepeatable;
                boolean isAnywhere = span.isAny(i, CLOCKS)
                        || span.isAny(i, OF_ANY_SESSION)
                        || span.is(i, TokenKind.STRING)
                        || unrepeatable.equals(volatileWord);
                ofSession = isAnywhere ? ofSession : unrepeatable;
            }
            readsClock |= (span.is(i + 1, "(") || span.isAny(i, NILADIC)) && span.isAny(i, CLOCKS);
            if (kind == FunctionKind.SIDE_EFFECT
                    || span.isAny(i, EFFECTS)
                    || (span.isName(i) && span.text(i).equalsIgnoreCase("nextval"))) {
                sideEffect = span.text(i);
            } else if (Statements.startsLock(span, i)
                    || span.isSequence(i, "procedure", "analyse")
                    || span.isSequence(i, "next", "value")) {
                sideEffect = span.slice(i, i + 2).toString();
            }
        }
        return new Traits(
                combinesRows, unrepeatable, unsteady, ofSession, volatileWord, sideEffect, readsClock, unknown);
    }

    /** For text that Braid wrote itself, and so knows to be a pure function of the rows. */
    Traits vouchedFor() {
        return new Traits(combinesRows, null, null, null, null, null, false, Set.of());
    }

    /** Whether each row of the result is known to be computed from one row of the input. */
    public boolean isRowByRow() {
        return combinesRows == null && unknownFunctions.isEmpty();
    }

    public void requireNotVolatile() throws Declined {
        Declined.unless(
                volatileWord == null,
                volatileWord + " may give another value each time",
                "compute it in the select list, or in a table of its own first");
    }

    /** Declines unless each row of the result is computed from one row of the input. */
    public void requireRowByRow() throws Declined {
        Declined.unless(combinesRows == null, combinesRows + " needs all the rows at once");
        Declined.unless(unknownFunctions.isEmpty(), "nothing is known of the functions " + unknownFunctions);
    }

    public void requireRepeatable() throws Declined {
        requireNoSideEffect();
        Declined.unless(unrepeatable == null, unrepeatable + " may differ from one connection to another");
    }

    public void requireNoSideEffect() throws Declined {
        Declined.unless(sideEffect == null, sideEffect + " has a side effect or takes locks");
    }

    /** A name before a parenthesis is a call, unless it names the columns of an alias or of a {@code WITH} query. */
    private static boolean isCall(Span span, int i) {
        return span.isName(i)
                && span.is(i + 1, "(")
                && !span.is(i - 1, "as")
                && !span.isSequence(span.skip(i + 1), "as", "(");
    }

    private static FunctionKind kindOfCall(Span span, int i, Dialect dialect) {
        return span.is(i, TokenKind.WORD) ? dialect.function(span.lowerText(i)) : FunctionKind.UNKNOWN;
    }

    /** Which of two equal rows {@code DISTINCT} or {@code UNION} keeps is the source's choice. */
    private static boolean isSetOfRows(Span span, int i) {
        return (span.is(i, "distinct") && !span.is(i + 1, "from")) || (span.is(i, "union") && !span.is(i + 1, "all"));
    }
}
