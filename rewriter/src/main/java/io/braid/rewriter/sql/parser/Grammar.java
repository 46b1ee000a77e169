package io.braid.rewriter.sql.parser;

import io.braid.rewriter.sql.Declined;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.statement.select.Select;

/** Runs JSqlParser on the caller's thread. It does not backtrack far in a cleaned text, so ending that text is enough to stop it. */
final class Grammar {
    private Grammar() {}

    static Select parse(CleanText clean, BooleanSupplier isLate) throws Unreadable, Declined {
        CCJSqlParser parser = new CCJSqlParser(new StringProvider(clean.toString()) {
            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                return isLate.getAsBoolean() ? -1 : super.read(buffer, offset, length);
            }
        });
        Token failure;
        try {
            Select select = parser.Select();
            // It stops with no error at the first token that cannot go on.
            failure = parser.getToken(1);
            if (failure.kind == CCJSqlParserConstants.EOF && !isLate.getAsBoolean()) {
                return select;
            }
        } catch (ParseException e) {
            failure = parser.getToken(1);
        } catch (IllegalArgumentException tooManyArguments) {
            failure = parser.token;
        }
        Declined.unless(!isLate.getAsBoolean(), "the statement takes too long to parse");
        throw new Unreadable(
                clean.at(failure.kind == CCJSqlParserConstants.EOF ? Integer.MAX_VALUE : failure.absoluteBegin - 1));
    }
}
