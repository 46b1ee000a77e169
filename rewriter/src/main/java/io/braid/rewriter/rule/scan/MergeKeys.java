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
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Tail;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Works out the keys on which sorted parts can be merged: numbers and times, whose order the driver knows. */
final class MergeKeys {
    private MergeKeys() {}

    record Key(Dialect.Key key, boolean descending, boolean nullsFirst) {
        Plan.SortKey addTo(Selection selection) {
            return new Plan.SortKey(selection.slot(key.expression()), key.type(), descending, nullsFirst);
        }
    }

    static List<Key> of(RowQuery query, Selection selection, Context context) throws SQLException, Declined {
        List<Tail.SortItem> items = query.tail().sortItems();
        if (items.isEmpty()) {
            return List.of();
        }
        List<Sql> expressions = new ArrayList<>();
        for (Tail.SortItem item : items) {
            Span expression = resolve(item.expression(), query.block().items(), context.dialect());
            expressions.add(
                    Name.column(expression) != null
                            ? selection.render(expression)
                            : Sql.format("(%s)", selection.render(expression)));
        }
        List<DescribedColumn> columns = context.describe(Sql.join(", ", expressions), selection.fromClause());
        List<Key> keys = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            Tail.SortItem item = items.get(i);
            DescribedColumn column = columns.get(i);
            KeyType type = column.type();
            Declined.unless(
                    type.isTime() || !column.cuts().type().isTime(),
                    "the driver does not give " + item.expression() + " exactly enough to merge parts on it");
            Declined.unless(
                    type.isNumber() || type.isTime(),
                    "parts merge on numbers and times only, and " + item.expression() + " is neither");
            context.metadata().requireComparable(type);
            keys.add(new Key(
                    context.dialect().key(expressions.get(i), type, type),
                    item.descending(),
                    nullsFirst(item, column, context.dialect())));
        }
        return keys;
    }

    private static boolean nullsFirst(Tail.SortItem item, DescribedColumn column, Dialect dialect) throws Declined {
        if (item.nullsFirst() != null) {
            return item.nullsFirst();
        }
        Declined.unless(
                dialect.nullsSortFirst().isPresent() || !column.nullable(),
                "where " + dialect.name() + " sorts NULL is not known (write NULLS FIRST or NULLS LAST)");
        return dialect.nullsSortFirst().orElse(false) != (item.descending() && dialect.nullsFollowDirection());
    }

    /** In {@code ORDER BY}, a number or a bare name means a column of the result before it means one of the table. */
    private static Span resolve(Span key, List<SelectItem> items, Dialect dialect) throws Declined {
        OptionalLong ordinal = Literals.count(key);
        if (ordinal.isPresent()) {
            long position = ordinal.getAsLong();
            Declined.unless(
                    position >= 1
                            && position <= items.size()
                            && items.stream().limit(position).noneMatch(SelectItem::isStar),
                    "the column of ORDER BY " + key + " is not known");
            return items.get((int) position - 1).expression();
        }
        Name name = Name.column(key);
        if (name == null || !name.span().equals(key)) {
            throw new Declined("parts merge on columns only, and " + key + " is not one");
        }
        if (name.qualifier() != null) {
            return key;
        }
        List<SelectItem> aliased = items.stream()
                .filter(item ->
                        item.alias() != null && dialect.fold(item.alias()).equals(dialect.fold(name.last())))
                .toList();
        if (aliased.size() == 1 && items.stream().noneMatch(SelectItem::isStar)) {
            return aliased.get(0).expression();
        }
        // An expression with no alias can take a column's name: x::int is labelled x.
        boolean labelsKnown = items.stream()
                .allMatch(item -> item.alias() != null || item.isStar() || Name.column(item.expression()) != null);
        Declined.unless(
                aliased.isEmpty() && labelsKnown,
                "ORDER BY " + key + " could mean a column of the result or of the table (qualify it)");
        return key;
    }
}
