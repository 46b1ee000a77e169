package io.braid.rewriter.rule;

import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Guards the moving of a condition between a filter and a select list, where {@code IS NULL} can change its meaning. */
public final class NullTests {
    private NullTests() {}

    /** It may ask the source. */
    public interface Columns {
        List<DescribedColumn> of(From.Relation relation) throws SQLException, Declined;
    }

    public static void requireMovable(Term condition, Selection selection, Context context)
            throws SQLException, Declined {
        requireMovable(condition, selection.from().relations(), context::columnsOf, context);
    }

    /** For a condition that reads only these relations. */
    public static void requireMovable(
            Term condition, Collection<From.Relation> relations, Columns columns, Context context)
            throws SQLException, Declined {
        if (!context.dialect()
                .nullTestDependsOnPlace(new DescribedColumn("", KeyType.DATE, false, Types.DATE, "date"))) {
            return;
        }
        for (Identifier name : testedColumns(condition)) {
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

    private static List<Identifier> testedColumns(Term condition) {
        return condition.all(Term.class).stream()
                .<Node>flatMap(term -> term instanceof Term.Opaque
                                || term.is("is null")
                                || term.callOf("isnull").isPresent()
                        ? term.children().stream()
                        : Stream.empty())
                .flatMap(operand -> operand instanceof Term.Column column
                        ? Stream.of(column.name().last())
                        : Stream.empty())
                .toList();
    }
}
