package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.Statements;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns that a subquery in a relation's place must pass on. It declines where the statement would miss anything else of the relation. */
final class CopiedColumns {
    private static final Pattern HEX_CONSTANT = Pattern.compile("(?i)\\b(0[xb][0-9a-f]|[xb]')");

    private final From.Relation relation;
    private final boolean isStarred;
    private final Scope scope;
    private final Context context;
    private final Node text;

    private CopiedColumns(From.Relation relation, boolean isStarred, Scope scope, Context context) {
        this.relation = relation;
        this.isStarred = isStarred;
        this.scope = scope;
        this.context = context;
        // A write can name the columns after its block, as in ON DUPLICATE KEY UPDATE.
        this.text = context.query().isRead() ? scope.block() : scope.tree().root();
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
            WholeRows.requireNone(relation, scope.describe(relation), scope.block(), context.dialect());
        }
        List<DescribedColumn> needed = new ArrayList<>();
        for (DescribedColumn column : scope.describe(relation)) {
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
                        .anyMatch(item -> item.value().columnName() != null && mentions(item, column.name()));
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
        return column.type() == KeyType.INTEGER
                && scope.tree().root().all(Term.Call.class).stream()
                        .anyMatch(call -> call.function().startsWith("json_")
                                && !relation.contains(call)
                                && mentions(call, column.name()));
    }

    private @Nullable TableMetadata storedTable() throws SQLException, Declined {
        TableMetadata table =
                relation instanceof From.Table named && scope.tree().definition(named) == null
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

    private boolean mentions(Node part, String column) {
        return Scope.mentions(part, column, context.dialect());
    }
}
