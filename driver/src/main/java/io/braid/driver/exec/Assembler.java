package io.braid.driver.exec;

import static java.util.Objects.requireNonNull;

import io.braid.driver.budget.Budget;
import io.braid.driver.operator.FilteredRows;
import io.braid.driver.operator.LimitedRows;
import io.braid.driver.operator.MergedRows;
import io.braid.driver.range.RangeJoinRows;
import io.braid.driver.range.RangeTable;
import io.braid.driver.read.Read;
import io.braid.driver.read.Rows;
import io.braid.driver.read.SourceRows;
import io.braid.driver.read.StoredRows;
import io.braid.rewriter.Settings;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Turns a plan into operators over its running scans. */
final class Assembler {
    private final Plan root;
    private final Plan body;
    private final Meters meters;
    private final Settings settings;

    Assembler(Plan root, Meters meters, Settings settings) {
        this.root = root;
        this.body = root instanceof Plan.Limit limit ? limit.input() : root;
        this.meters = meters;
        this.settings = settings;
    }

    /** The scans, in the order in which they must be read. Only the last can be split. */
    List<Plan.Scan> scans() {
        return body instanceof Plan.RangeJoin join
                ? List.of(join.ranges().scan(), join.points().scan())
                : List.of(scanUnder(body));
    }

    /** The query that has the result's metadata, if no scan does. */
    @Nullable
    Sql shapeQuery() {
        if (body instanceof Plan.Rewrite rewrite) {
            return rewrite.shape();
        }
        return body instanceof Plan.RangeJoin join ? join.shape() : null;
    }

    Output assemble(Read read, @Nullable ResultSet queriedShape, long maxRows, Budget.Reservation memory)
            throws SQLException, Setback {
        Output.Cursor output;
        if (body instanceof Plan.RangeJoin join) {
            output = new Output.Cursor(
                    join(join, read, memory),
                    requireNonNull(queriedShape),
                    join.outputs().size());
        } else {
            Plan.Scan scan = scanUnder(body);
            ResultSet shape =
                    queriedShape != null ? new RewrittenShape(queriedShape, read.shape(scan)) : read.shape(scan);
            int columns = shape.getMetaData().getColumnCount() - scan.slots();
            output = new Output.Cursor(sourceRows(body, read, columns + 1), shape, columns);
        }
        Rows rows = output.rows();
        if (root instanceof Plan.Limit limit) {
            rows = meters.measure(limit, new LimitedRows(rows, limit.offset(), limit.count()));
        }
        return new Output.Cursor(
                maxRows > 0 ? new LimitedRows(rows, 0, maxRows) : rows, output.shape(), output.columns());
    }

    private SourceRows sourceRows(Plan plan, Read read, int firstSlot) throws SQLException {
        if (plan instanceof Plan.Filter filter) {
            return meters.measure(
                    filter,
                    new FilteredRows(sourceRows(filter.input(), read, firstSlot), filter.condition(), firstSlot));
        }
        if (plan instanceof Plan.Pieces pieces) {
            return meters.measure(pieces, sourceRows(pieces.input(), read, firstSlot));
        }
        if (plan instanceof Plan.Merge merge) {
            List<SourceRows> parts = read.rows(merge.input()).stream()
                    .map(part -> meters.measure(merge.input(), part))
                    .toList();
            return meters.measure(merge, new MergedRows(parts, merge.keys(), firstSlot));
        }
        return meters.measure(plan, read.rows(scanUnder(plan)).get(0));
    }

    private Rows join(Plan.RangeJoin join, Read read, Budget.Reservation memory) throws SQLException, Setback {
        Plan.Scan scan = join.ranges().scan();
        AtomicLong needed = new AtomicLong();
        StoredRows ranges = read.store(scan, RangeTable.bytesPerRange(join.keys()), bytes -> {
            needed.set(bytes);
            return bytes <= settings.memoryLimit() && memory.tryHold(bytes);
        });
        if (ranges == null) {
            String subject = "the ranges of " + requireNonNull(scan.pushed()).relation();
            throw needed.get() > settings.memoryLimit()
                    ? new Setback(
                            Setback.Kind.TOO_MANY_RANGES,
                            subject + " need more than braid.memoryLimit (" + (settings.memoryLimit() >> 20)
                                    + " MB; raise it, or select fewer of their rows or columns)")
                    : new Setback(
                            Setback.Kind.MEMORY_IN_USE,
                            subject
                                    + " need memory that other queries of this process are using (close results that you have finished with, or raise the heap)");
        }
        memory.hold(needed.get());
        meters.record(scan, ranges.size());
        RangeTable table = new RangeTable(ranges, join);
        return meters.measure(join, new RangeJoinRows(sourceRows(join.points().scan(), read, 1), table, join));
    }

    private static Plan.Scan scanUnder(Plan plan) {
        if (plan instanceof Plan.Filter filter) {
            return scanUnder(filter.input());
        }
        if (plan instanceof Plan.Rewrite rewrite) {
            return rewrite.scan();
        }
        if (plan instanceof Plan.Pieces pieces) {
            return pieces.input();
        }
        return plan instanceof Plan.Merge merge ? merge.input() : (Plan.Scan) plan;
    }
}
