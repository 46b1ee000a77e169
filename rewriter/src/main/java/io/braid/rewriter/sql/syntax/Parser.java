package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import java.util.Arrays;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;

/**
 * Runs JSqlParser. It is shown a copy of the text in which comments, strings and quoted names are blanked to the same
 * length, so that it cannot disagree with our lexer about them and its offsets hold for the original.
 */
public final class Parser {
    /** Longer queries are not parsed. */
    public static final int MAX_TOKENS = 20_000;

    // JSqlParser keeps over ten bytes for each character.
    private static final int MAX_LENGTH = 1 << 20;
    private static final int TIME_LIMIT_SECONDS = 2;
    private static final String TOO_LONG =
            "the statement has more than " + MAX_TOKENS + " tokens or " + MAX_LENGTH + " characters";
    private static final String TOO_COMPLEX = "the statement is too complex to parse in " + TIME_LIMIT_SECONDS + " s";
    private static final ScheduledThreadPoolExecutor TIMER = newTimer();

    private Parser() {}

    /** Whether it was one of the limits that kept a statement from being parsed. */
    public static boolean isPastLimit(Span statement, Declined why) {
        return statement.tokens().isTooDeep()
                || why.reason().equals(TOO_LONG)
                || why.reason().equals(TOO_COMPLEX);
    }

    public static Tree parse(Span statement) throws Declined {
        String opaque = statement.tokens().opaqueReason();
        if (opaque != null) {
            throw new Declined("the statement is not parsed, because " + opaque);
        }
        Declined.unless(!statement.isEmpty(), "the statement is empty");
        Declined.unless(
                statement.size() <= MAX_TOKENS && statement.tokens().text().length() <= MAX_LENGTH, TOO_LONG);
        CCJSqlParser parser = CCJSqlParserUtil.newParser(blanked(statement));
        Future<?> alarm = TIMER.schedule(() -> parser.interrupted = true, TIME_LIMIT_SECONDS, TimeUnit.SECONDS);
        try {
            parser.Statement();
            // JSqlParser can stop early without an error.
            Declined.unless(
                    parser.getNextToken().kind == CCJSqlParserConstants.EOF && !parser.interrupted, whyNot(parser));
            return new TreeReader(statement).read(parser.getASTRoot());
        } catch (ParseException | RuntimeException | StackOverflowError e) {
            throw new Declined(e instanceof StackOverflowError ? TOO_COMPLEX : whyNot(parser));
        } finally {
            alarm.cancel(false);
        }
    }

    private static String whyNot(CCJSqlParser parser) {
        return parser.interrupted ? TOO_COMPLEX : "the statement is not understood";
    }

    /** A timer whose thread lives only while something is being parsed. */
    private static ScheduledThreadPoolExecutor newTimer() {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(0, task -> {
            Thread thread = new Thread(task, "braid-parser-timer");
            thread.setDaemon(true);
            return thread;
        });
        timer.setRemoveOnCancelPolicy(true);
        return timer;
    }

    private static String blanked(Span statement) {
        char[] text = new char[statement.endOffset(statement.size() - 1)];
        Arrays.fill(text, ' ');
        for (int i = 0; i < statement.size(); i++) {
            int start = statement.startOffset(i);
            int end = statement.endOffset(i);
            boolean plain = statement.text(i).chars().allMatch(c -> c < 0x80 && c != '$');
            switch (statement.kind(i)) {
                case STRING -> quote(text, start, end, '\'');
                case NAME, NAME_OR_STRING, VARIABLE -> Arrays.fill(text, start, end, 'z');
                default -> {
                    if (isSign(statement, i) && (isSign(statement, i - 1) || statement.is(i - 1, "case"))) {
                        // JSqlParser takes only one sign in a row, and none after CASE.
                        continue;
                    } else if (plain) {
                        statement.tokens().text().getChars(start, end, text, start);
                    } else {
                        Arrays.fill(text, start, end, 'z');
                    }
                }
            }
            if (Identifier.at(statement, i).isQuoted()) {
                quote(text, start, end, '"');
            }
        }
        for (int i = 0; i < statement.size(); i++) {
            // JDBC's {oj ...}, which LibreOffice writes, is a join in brackets.
            if (statement.isSequence(i, "{", "oj")) {
                Arrays.fill(text, statement.startOffset(i), statement.endOffset(i + 1), ' ');
                text[statement.startOffset(i)] = '(';
                text[statement.startOffset(statement.skip(i) - 1)] = ')';
            }
        }
        return new String(text);
    }

    private static boolean isSign(Span statement, int index) {
        return statement.is(index, "-") || statement.is(index, "+");
    }

    private static void quote(char[] text, int start, int end, char quote) {
        Arrays.fill(text, start, end, 'z');
        text[start] = quote;
        text[end - 1] = quote;
    }
}
