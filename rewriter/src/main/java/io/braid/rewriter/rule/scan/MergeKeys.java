package io.braid.rewriter.rule.scan;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.RowQuery;
import io.braid.rewriter.rule.Selection;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Works out the keys on which sorted parts can be merged: numbers and times, whose order the driver knows. */
final class MergeKeys {
    private MergeKeys() {}

    record Key(Dialect.Key key, boolean descending, boolean nullsFirst) {
        Plan.SortKey addTo(Selection selection) {
            return new Plan.SortKey(selection.slot(key.expression()), key.type(), descending, nullsFirst);
        }
    }

    static List<Key> of(RowQuery query, Selection selection, Context context) throws SQLException, Declined {
        List<SortItem> items = query.tail().orderBy();
        if (items.isEmpty()) {
            return List.of();
        }
        List<Sql> expressions = new ArrayList<>();
        for (SortItem item : items) {
            Term key = resolve(item, query.block(), context.dialect());
            Sql text = selection.render(key.span());
            expressions.add(key.columnName() != null ? text : Sql.format("(%s)", text));
        }
        List<DescribedColumn> columns = context.describe(Sql.join(", ", expressions), selection.fromClause());
        List<Key> keys = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            SortItem item = items.get(i);
            DescribedColumn column = columns.get(i);
            KeyType type = column.type();
            Declined.unless(
                    type.isTime() || !column.cuts().type().isTime(),
                    "the driver does not give " + item.key().span() + " exactly enough to merge parts on it");
            Declined.unless(
                    type.isNumber() || type.isTime(),
                    "parts merge on numbers and times only, and " + item.key().span() + " is neither");
            context.metadata().requireComparable(type);
            keys.add(new Key(
                    context.dialect().key(expressions.get(i), type, type),
                    item.isDescending(),
                    nullsFirst(item, column, context.dialect())));
        }
        return keys;
    }

    private static boolean nullsFirst(SortItem item, DescribedColumn column, Dialect dialect) throws Declined {
        if (item.nullsFirst().isPresent()) {
            return item.nullsFirst().get();
        }
        Declined.unless(
                dialect.nullsSortFirst().isPresent() || !column.nullable(),
                "where " + dialect.name() + " sorts NULL is not known (write NULLS FIRST or NULLS LAST)");
        return dialect.nullsSortFirst().orElse(false) != (item.isDescending() && dialect.nullsFollowDirection());
    }

    /** In {@code ORDER BY}, a number or a bare name means a column of the result before it means one of the table. */
    private static Term resolve(SortItem item, Block block, Dialect dialect) throws Declined {
        Term key = item.key();
        boolean isBare = item.span().from() == key.span().from();
        if (key.count().isPresent() && isBare) {
            SelectItem numbered = block.itemAt(key);
            if (numbered == null) {
                throw new Declined("the column of ORDER BY " + key.span() + " is not known");
            }
            return numbered.value();
        }
        Declined.unless(
                key.columnName() != null && isBare, "parts merge on columns only, and " + key.span() + " is not one");
        List<SelectItem> aliased = block.itemsNamed(key, dialect);
        if (aliased.size() == 1 && !block.hasStar()) {
            return aliased.get(0).value();
        }
        // An expression with no alias can take a column's name: x::int is labelled x.
        boolean labelsKnown = block.items().stream()
                .allMatch(each ->
                        each.alias() != null || each.isStar() || each.value().columnName() != null);
        Declined.unless(
                key.bareName() == null || (aliased.isEmpty() && labelsKnown),
                "ORDER BY " + key.span() + " could mean a column of the result or of the table (qualify it)");
        return key;
    }
}
