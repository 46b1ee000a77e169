package io.braid.rewriter.rule;

import io.braid.rewriter.spi.Column;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;

/** Guards the moving of a condition between a filter and a select list, where {@code IS NULL} can change its meaning. */
public final class NullTests {
    private NullTests() {}

    public static void requireMovable(Span condition, Selection selection, Context context)
            throws SQLException, Declined {
        for (Identifier name : tested(condition, context)) {
            for (From relation : selection.from().relations()) {
                requireMovable(name, context.columnsOf(relation), context);
            }
        }
    }

    /** For a condition that reads only these columns. */
    public static void requireMovable(Span condition, List<Column> columns, Context context) throws Declined {
        for (Identifier name : tested(condition, context)) {
            requireMovable(name, columns, context);
        }
    }

    private static void requireMovable(Identifier name, List<Column> columns, Context context) throws Declined {
        for (Column column : columns) {
            Declined.unless(
                    !context.dialect().refersTo(name, column.name())
                            || !context.dialect().nullTestDependsOnPlace(column),
                    name + " IS NULL also finds zero dates, but only in a filter");
        }
    }

    /** The columns that it tests, on a source where that can matter. */
    private static List<Identifier> tested(Span condition, Context context) {
        List<Identifier> names = new ArrayList<>();
        if (!context.dialect().nullTestDependsOnPlace(new Column("", KeyType.DATE, false, Types.DATE, "date"))) {
            return names;
        }
        for (int i = 1; i < condition.size(); i++) {
            int last = condition.isSequence(i, "is", "null")
                    ? i - 1
                    : condition.is(i - 1, "isnull") ? condition.skip(i) - 1 : -1;
            while (condition.is(last, ")")) {
                last--;
            }
            if (condition.isName(last)) {
                names.add(Identifier.at(condition, last));
            }
        }
        return names;
    }
}
