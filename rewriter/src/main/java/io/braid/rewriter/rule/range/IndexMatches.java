package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Has an index on the points count those in a few of the ranges. A source expects the same share of them in any range, however narrow. */
final class IndexMatches {
    private static final int FIRST_RANGES = 1_000;
    private static final int MOST_COUNTED = 16;
    // One range may make up for this many that are empty.
    private static final int MOST_SKEW = 8;
    // A number, a date or a time, which any source reads from a string and none needs escaped.
    private static final Pattern PLAIN = Pattern.compile("[0-9 :.+-]+");

    private IndexMatches() {}

    /** The points in an average range, though counting may stop at {@code enough}. It is 0 where that cannot be asked simply. */
    static double perRange(SiteInput points, SiteInput ranges, double enough, Context context)
            throws SQLException, Declined {
        List<Term> ends = ranges.interval().operands();
        if (!points.isOneTable() || !points.isStored() || !ranges.isOneTable() || ends.size() != 2) {
            return 0;
        }
        Splice splice = context.query().splice();
        Sql point = splice.render(points.interval().operands().get(0).span());
        Sql both = ranges.select(Sql.format(
                "%s, %s",
                splice.render(ends.get(0).span()), splice.render(ends.get(1).span())));
        List<List<@Nullable String>> first =
                context.metadata().rows(ranges.standalone(Sql.format("%s LIMIT " + FIRST_RANGES, both))).stream()
                        .filter(row -> row.stream()
                                .allMatch(
                                        end -> end != null && PLAIN.matcher(end).matches()))
                        .toList();
        if (first.isEmpty()) {
            return 0;
        }
        // The index may be one that starts with another column.
        if (context.estimate(
                        between(points, point, first.get(0).get(0), first.get(0).get(0)))
                .fullScan()) {
            return 0;
        }
        boolean isFree = context.metadata().estimatesByIndex();
        int counted = Math.max(1, Math.min(MOST_COUNTED, isFree ? first.size() : first.size() / 3));
        List<Sql> scans = IntStream.range(0, counted)
                .mapToObj(i -> first.get((2 * i + 1) * first.size() / (2 * counted)))
                .map(range -> between(points, point, range.get(0), range.get(1)))
                .toList();
        if (isFree) {
            return context.metadata().estimateRows(scans).stream()
                    .mapToLong(rows -> rows)
                    .average()
                    .orElse(0);
        }
        long most = (long) Math.ceil(enough * Math.min(counted, MOST_SKEW));
        Sql found = Sql.join(
                " UNION ALL ",
                scans.stream()
                        .map(scan -> Sql.format("(%s ORDER BY %s LIMIT " + most + ")", scan, point))
                        .toList());
        Sql total = Sql.format(
                "SELECT COUNT(*) FROM (SELECT 1 FROM (%s) braid_found LIMIT " + (long) Math.ceil(enough * counted)
                        + ") braid_rows",
                found);
        return Double.parseDouble(String.valueOf(context.row(total).get(0))) / counted;
    }

    /** Whether the index is likely to have all that the block wants of the points: it is their primary key, or the block names no other column. */
    static boolean needOnlyIndex(SiteInput points, RangeSite site, Context context) throws SQLException, Declined {
        Name point = points.interval().operands().get(0).columnName();
        if (point == null || !points.isOneTable()) {
            return true;
        }
        From.Table table = (From.Table) points.interval().relation().orElseThrow();
        String key = context.tables().get(table.name()).keyColumn();
        if (key != null && context.dialect().refersTo(point.last(), key)) {
            return true;
        }
        Scope owner = site.scope().ownerOf(table);

        List<DescribedColumn> columns = owner.describe(table);
        return !owner.block().hasStar()
                && owner.block().columns().stream()
                        .map(Term.Column::name)
                        .filter(name ->
                                name.qualifier() == null || name.qualifier().equals(table.exposedName()))
                        .noneMatch(name -> columns.stream()
                                .anyMatch(column -> context.dialect().refersTo(name.last(), column.name())
                                        && !context.dialect().refersTo(point.last(), column.name())));
    }

    private static Sql between(SiteInput points, Sql point, @Nullable String low, @Nullable String high) {
        return Sql.format(
                "SELECT 1 AS braid_one FROM %s WHERE %s BETWEEN '" + low + "' AND '" + high + "'",
                points.from(),
                point);
    }
}
