package io.braid.rewriter.rule.split;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.hint.Hint;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The column whose values divide a table into parts. */
public record PartitionColumn(Sql reference, DescribedColumn column) {
    /**
     * The hinted column, or else the first of the primary key.
     *
     * @throws SQLException if a hint names a column that is missing or unsuitable
     */
    public static PartitionColumn choose(From.Table table, Hints hints, Context context) throws SQLException, Declined {
        List<DescribedColumn> columns = context.columnsOf(table);
        DescribedColumn column = hints.partitionColumn().isPresent()
                ? hinted(hints.partitionColumn().get(), columns, table)
                : primaryKey(columns, table, context);
        for (Hint hint : List.of(Hint.LOWER_BOUND, Hint.UPPER_BOUND)) {
            if (hints.bound(hint)
                    .filter(bound -> bound.isTime() != column.cuts().type().isTime())
                    .isPresent()) {
                throw Hints.invalid("Hint '" + hint + "' does not suit the partition column " + column.name()
                        + ". Give "
                        + (column.cuts().type().isTime() ? "a date or timestamp, such as '2025-05-01'." : "a number."));
            }
        }
        return new PartitionColumn(
                Sql.of(table.exposedName().text() + "." + context.dialect().quote(column.name())), column);
    }

    private static DescribedColumn hinted(String hint, List<DescribedColumn> columns, From.Table table)
            throws SQLException {
        String name = new Identifier(hint).value();
        Optional<DescribedColumn> found = columns.stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .or(() -> columns.stream()
                        .filter(column -> column.name().equalsIgnoreCase(name))
                        .findFirst());
        List<String> suitable = columns.stream()
                .filter(PartitionColumn::isSuitable)
                .map(DescribedColumn::name)
                .toList();
        String remedy = suitable.isEmpty()
                ? "It has no numeric, date or timestamp column, so remove the hint."
                : "Use one of: " + String.join(", ", suitable) + ".";
        if (found.isEmpty()) {
            throw new SQLSyntaxErrorException(
                    "Hint 'partitionColumn' names '" + hint + "', which is not a column of " + table.name() + ". "
                            + remedy,
                    SqlState.UNDEFINED_COLUMN.code());
        }
        if (!isSuitable(found.get())) {
            throw Hints.invalid("Hint 'partitionColumn' names '" + hint + "' of " + table.name()
                    + ", which is not a number, date or timestamp. " + remedy);
        }
        return found.get();
    }

    private static DescribedColumn primaryKey(List<DescribedColumn> columns, From.Table table, Context context)
            throws SQLException, Declined {
        String key = context.tables().get(table.name()).keyColumn();
        return columns.stream()
                .filter(column -> column.name().equals(key) && isSuitable(column))
                .findFirst()
                .orElseThrow(() -> new Declined(
                        table.name() + " has no numeric, date or timestamp primary key (give partitionColumn)"));
    }

    private static boolean isSuitable(DescribedColumn column) {
        return column.cuts().exist();
    }

    /** Throws if a hint names a column that cannot be used, whether or not the query can be split. */
    public static void checkHints(Context context) throws SQLException {
        try {
            for (Map.Entry<From.Table, Hints> hinted : context.hints().all().entrySet()) {
                if (hinted.getValue().partitionColumn().isPresent()) {
                    choose(hinted.getKey(), hinted.getValue(), context);
                }
            }
        } catch (Declined unchecked) {
            context.decline("Hints", unchecked);
        }
    }
}
