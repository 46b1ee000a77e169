package io.braid.rewriter.rule;

import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Collection;
import java.util.List;

/** Guards the moving of a condition between a filter and a select list, where {@code IS NULL} can change its meaning. */
public final class NullTests {
    private NullTests() {}

    /** It may ask the source. */
    public interface Columns {
        List<DescribedColumn> of(From.Relation relation) throws SQLException, Declined;
    }

    public static void requireMovable(Span condition, Selection selection, Context context)
            throws SQLException, Declined {
        requireMovable(condition, selection.from().relations(), context::columnsOf, context);
    }

    /** For a condition that reads only these relations. */
    public static void requireMovable(
            Span condition, Collection<From.Relation> relations, Columns columns, Context context)
            throws SQLException, Declined {
        if (!context.dialect()
                .nullTestDependsOnPlace(new DescribedColumn("", KeyType.DATE, false, Types.DATE, "date"))) {
            return;
        }
        for (int i = 1; i < condition.size(); i++) {
            int last = condition.isSequence(i, "is", "null")
                    ? i - 1
                    : condition.is(i - 1, "isnull") ? condition.skip(i) - 1 : -1;
            while (condition.is(last, ")")) {
                last--;
            }
            if (!condition.isName(last)) {
                continue;
            }
            Identifier name = Identifier.at(condition, last);
            for (From.Relation relation : relations) {
                for (DescribedColumn column : columns.of(relation)) {
                    Declined.unless(
                            !context.dialect().refersTo(name, column.name())
                                    || !context.dialect().nullTestDependsOnPlace(column),
                            name + " IS NULL also finds zero dates, but only in a filter");
                }
            }
        }
    }
}
