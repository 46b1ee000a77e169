package io.braid.rewriter.sql.hint;

import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Identifier;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A {@code WITH ('name' value, ...)} clause in a statement. */
public record HintClause(Span span, Hints hints) {
    private static final Set<String> TYPED_LITERAL = Set.of("date", "timestamp");
    private static final Set<String> STATEMENTS_WITH_OWN_OPTIONS = Set.of("copy", "restore", "load", "bulk");

    /** Finds and checks every hint clause. No supported source has syntax of its own that looks like one. */
    public static List<HintClause> findAll(Span statement) throws SQLException {
        List<HintClause> clauses = new ArrayList<>();
        boolean afterFrom = statement.is(0, "table");
        for (int i = 0; i < statement.size(); i++) {
            afterFrom |= statement.is(i, "from");
            if (afterFrom
                    && statement.is(i, "with")
                    && statement.is(i + 1, "(")
                    && startsHint(statement, i + 2)
                    && !statement.isAny(0, STATEMENTS_WITH_OWN_OPTIONS)) {
                int end = statement.skip(i + 1);
                if (end == i + 2) {
                    throw malformed(statement.slice(i, i + 3));
                }
                clauses.add(new HintClause(statement.slice(i, end), read(statement.slice(i + 2, end - 1))));
                i = end - 1;
            }
        }
        return clauses;
    }

    private static boolean startsHint(Span statement, int index) {
        return statement.is(index, TokenKind.STRING)
                || (statement.isName(index)
                        && !statement.is(index, "snapshot")
                        && Hint.find(unquoted(statement.slice(index, index + 1)))
                                .isPresent());
    }

    private static Hints read(Span list) throws SQLException {
        Hints hints = Hints.NONE;
        for (Span entry : list.split(",")) {
            if (!entry.is(0, TokenKind.STRING) && !entry.isName(0)) {
                throw malformed(list);
            }
            Hint hint = Hint.named(unquoted(entry.slice(0, 1)));
            Span value = entry.rest(entry.is(1, "=") ? 2 : 1);
            hints = hints.with(hint, value(value, entry));
        }
        return hints;
    }

    private static String value(Span value, Span entry) throws SQLException {
        if (value.size() == 2 && (value.is(0, "-") || value.is(0, "+")) && value.is(1, TokenKind.NUMBER)) {
            return value.text(0) + value.text(1);
        }
        if (value.size() == 2 && value.isAny(0, TYPED_LITERAL)) {
            return unquoted(value.rest(1));
        }
        if (value.size() != 1 || value.is(0, TokenKind.PARAMETER)) {
            throw malformed(entry);
        }
        return unquoted(value);
    }

    private static String unquoted(Span token) {
        String string = Literals.string(token);
        return string != null ? string : Identifier.at(token, 0).value();
    }

    private static SQLException malformed(Span text) {
        return new SQLSyntaxErrorException(
                "Cannot read the hint \"" + text
                        + "\". Write a name and a constant, as in WITH ('numPartitions' 8, 'partitionColumn' 'id').",
                SqlState.SYNTAX_ERROR.code());
    }
}
