package io.braid.rewriter.syntax;

import io.braid.rewriter.Declined;
import io.braid.rewriter.lex.Span;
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

    private static final int TIME_LIMIT_SECONDS = 2;
    private static final ScheduledThreadPoolExecutor TIMER = newTimer();

    private Parser() {}

    public static Tree parse(Span statement) throws Declined {
        String opaque = statement.tokens().opaqueReason();
        if (opaque != null) {
            throw new Declined("the statement is not parsed, because " + opaque);
        }
        Declined.unless(!statement.isEmpty(), "the statement is empty");
        Declined.unless(statement.size() <= MAX_TOKENS, "the statement has more than " + MAX_TOKENS + " tokens");
        CCJSqlParser parser = CCJSqlParserUtil.newParser(blanked(statement));
        Future<?> alarm = TIMER.schedule(() -> parser.interrupted = true, TIME_LIMIT_SECONDS, TimeUnit.SECONDS);
        try {
            parser.Statement();
            // JSqlParser can stop early without an error.
            Declined.unless(
                    parser.getNextToken().kind == CCJSqlParserConstants.EOF && !parser.interrupted,
                    "the statement is not understood");
            return new TreeReader(statement).read(parser.getASTRoot());
        } catch (ParseException | RuntimeException | StackOverflowError e) {
            throw new Declined("the statement is not understood");
        } finally {
            alarm.cancel(false);
        }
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
                    if (isSign(statement, i) && isSign(statement, i - 1)) {
                        // JSqlParser takes only one sign in a row.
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
