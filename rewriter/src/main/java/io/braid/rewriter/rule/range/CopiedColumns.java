package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Statements;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns that a subquery in a relation's place must pass on. It declines where the statement would miss anything else of the relation. */
final class CopiedColumns {
    private static final Pattern HEX_CONSTANT = Pattern.compile("(?i)\\b(0[xb][0-9a-f]|[xb]')");

    private final From.Relation relation;
    private final boolean isStarred;
    private final Scope scope;
    private final Context context;
    private final Span text;

    private CopiedColumns(From.Relation relation, boolean isStarred, Scope scope, Context context) {
        this.relation = relation;
        this.isStarred = isStarred;
        this.scope = scope;
        this.context = context;
        // A write can name the columns after its block, as in ON DUPLICATE KEY UPDATE.
        this.text = context.query().isRead()
                ? scope.block().span()
                : context.query().statement();
    }

    static List<DescribedColumn> of(From.Relation relation, boolean isStarred, Scope scope, Context context)
            throws SQLException, Declined {
        return new CopiedColumns(relation, isStarred, scope, context).find();
    }

    private List<DescribedColumn> find() throws SQLException, Declined {
        for (String column : scope.hiddenColumnsOf(relation)) {
            Declined.unless(!mentions(text, column), column + " is a column that * leaves out");
        }
        if (WholeRows.exist(context.dialect())) {
            WholeRows.requireNone(relation, scope.columnsOf(relation), scope.block(), context.dialect());
        }
        List<DescribedColumn> needed = new ArrayList<>();
        for (DescribedColumn column : scope.columnsOf(relation)) {
            if (isStarred || mentions(text, column.name())) {
                needed.add(column);
            }
        }
        if (context.dialect().bucketSyntax().orElseThrow().hidesRelation()) {
            TableMetadata table = storedTable();
            for (DescribedColumn column : needed) {
                requireSameDefault(column, table);
                Declined.unless(
                        table != null || !mayHaveSecondType(column),
                        "a copy of " + column.name() + " could have another type",
                        "compute it outside the subquery");
            }
        }
        return needed;
    }

    /** MySQL gives a new table's column the default of the one that is selected, but a copy does not keep {@code CURRENT_TIMESTAMP}. */
    private void requireSameDefault(DescribedColumn column, @Nullable TableMetadata table)
            throws SQLException, Declined {
        boolean isSelected = isStarred
                || scope.block().items().stream()
                        .anyMatch(item ->
                                Name.column(item.expression()) != null && mentions(item.expression(), column.name()));
        if (Statements.queryOfCreateTable(context.query().statement()) < 0 || !isSelected) {
            return;
        }
        // A subquery or a view may have renamed the column.
        boolean isComputed = table != null
                ? table.layout().computedDefaults().contains(column.name())
                : column.type().isTime()
                        && allTables().stream()
                                .anyMatch(
                                        any -> !any.layout().computedDefaults().isEmpty());
        Declined.unless(
                !isComputed,
                "the new table would not get the default of " + column.name(),
                "create the table first, and INSERT into it");
    }

    /** Until it is copied, a condition is an integer that JSON takes for a boolean, and a hexadecimal constant is both bytes and a number. */
    private boolean mayHaveSecondType(DescribedColumn column) throws SQLException, Declined {
        if (column.typeName().contains("binary")) {
            return HEX_CONSTANT.matcher(context.query().statement().text()).find()
                    || allTables().stream()
                            .flatMap(table -> table.texts().stream())
                            .anyMatch(HEX_CONSTANT.asPredicate());
        }
        Span all = context.query().statement();
        return column.type() == KeyType.INTEGER
                && IntStream.range(0, all.size())
                        .anyMatch(i -> all.is(i, TokenKind.WORD)
                                && all.lowerText(i).startsWith("json_")
                                && all.is(i + 1, "(")
                                && !relation.span().contains(all.slice(i, i + 1))
                                && mentions(all.slice(i + 1, all.skip(i + 1)), column.name()));
    }

    private @Nullable TableMetadata storedTable() throws SQLException, Declined {
        TableMetadata table = relation instanceof From.Table named
                        && context.query().tree().tables().contains(named)
                ? context.tables().get(named.name())
                : null;
        return table != null && table.viewDefinition() == null ? table : null;
    }

    private List<TableMetadata> allTables() throws SQLException, Declined {
        return context.tables()
                .behind(context.query().tree().tables().stream()
                        .map(From.Table::name)
                        .toList());
    }

    private boolean mentions(Span span, String column) {
        return Scope.mentions(span, column, context.dialect());
    }
}
