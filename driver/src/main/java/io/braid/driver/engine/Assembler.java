package io.braid.driver.engine;

import static java.util.Objects.requireNonNull;

import io.braid.driver.buffer.Budget;
import io.braid.driver.operator.FilteredRows;
import io.braid.driver.operator.LimitedRows;
import io.braid.driver.operator.MergedRows;
import io.braid.driver.operator.range.PairGroups;
import io.braid.driver.operator.range.RangeJoinRows;
import io.braid.driver.operator.range.RangeTable;
import io.braid.driver.scan.Read;
import io.braid.driver.scan.Rows;
import io.braid.driver.scan.SourceRows;
import io.braid.driver.scan.StoredRows;
import io.braid.driver.spi.CancellationScope;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Turns a plan into operators over its running scans. */
final class Assembler {
    private final Plan root;
    private final Plan body;
    private final PlanMetrics metrics;
    private final Settings settings;

    Assembler(Plan root, PlanMetrics metrics, Settings settings) {
        this.root = root;
        this.body = root instanceof Plan.Limit limit ? limit.input() : root;
        this.metrics = metrics;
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
    Sql descriptionQuery() {
        if (body instanceof Plan.Rewrite rewrite) {
            return rewrite.description();
        }
        return body instanceof Plan.RangeJoin join ? join.description() : null;
    }

    Output assemble(Read read, @Nullable Description queriedDescription, long maxRows, Budget.Reservation memory)
            throws SQLException {
        Output.Cursor output;
        if (body instanceof Plan.RangeJoin join) {
            output = new Output.Cursor(
                    metrics.measure(join, join(join, read, memory)),
                    requireNonNull(queriedDescription),
                    join.outputs().size());
        } else {
            Plan.Scan scan = scanUnder(body);
            Description real = Description.of(read.description(scan));
            Description description =
                    queriedDescription != null ? new RewrittenDescription(queriedDescription, real) : real;
            int columns = description.metaData().getColumnCount() - scan.slots();
            output = new Output.Cursor(sourceRows(body, read, columns + 1), description, columns);
        }
        Rows rows = output.rows();
        if (root instanceof Plan.Limit limit) {
            rows = metrics.measure(limit, new LimitedRows(rows, limit.offset(), limit.count()));
        }
        return output.with(maxRows > 0 ? new LimitedRows(rows, 0, maxRows) : rows);
    }

    /** Reads the whole of the range join that is the plan, and returns its groups. */
    List<@Nullable String[]> groups(
            Plan.Aggregate aggregate, Read read, Budget.Reservation memory, CancellationScope scope)
            throws SQLException, Declined {
        RangeJoinRows pairs = join(aggregate.join(), read, memory);
        long ofRanges = memory.held();
        PairGroups groups = new PairGroups(
                aggregate,
                pairs,
                bytes -> ofRanges + bytes <= settings.memoryLimit() && memory.tryHold(ofRanges + bytes));
        for (int size = pairs.nextBatch(); size > 0; size = pairs.nextBatch()) {
            metrics.record(aggregate.join(), size);
            groups.addBatch(size);
            scope.check();
        }
        return groups.rows();
    }

    private SourceRows sourceRows(Plan plan, Read read, int firstSlot) throws SQLException {
        if (plan instanceof Plan.Filter filter) {
            return metrics.measure(
                    filter,
                    new FilteredRows(sourceRows(filter.input(), read, firstSlot), filter.condition(), firstSlot));
        }
        if (plan instanceof Plan.Pieces pieces) {
            return metrics.measure(pieces, sourceRows(pieces.input(), read, firstSlot));
        }
        if (plan instanceof Plan.Merge merge) {
            List<SourceRows> parts = read.rows(merge.input()).stream()
                    .map(part -> metrics.measure(merge.input(), part))
                    .toList();
            return metrics.measure(merge, new MergedRows(parts, merge.keys(), firstSlot));
        }
        return metrics.measure(plan, read.rows(scanUnder(plan)).get(0));
    }

    private RangeJoinRows join(Plan.RangeJoin join, Read read, Budget.Reservation memory) throws SQLException {
        Plan.Scan scan = join.ranges().scan();
        AtomicLong needed = new AtomicLong();
        StoredRows ranges = read.store(scan, RangeTable.bytesPerRange(join.keys()), bytes -> {
            needed.set(bytes);
            return bytes <= settings.memoryLimit() && memory.tryHold(bytes);
        });
        if (ranges == null) {
            String subject = "the ranges of " + requireNonNull(scan.pushed()).relation();
            throw needed.get() > settings.memoryLimit()
                    ? new ReplanException(
                            ReplanException.Kind.TOO_MANY_RANGES,
                            subject + " need more than braid.memoryLimit (" + (settings.memoryLimit() >> 20)
                                    + " MB; raise it, or select fewer of their rows or columns)")
                    : new ReplanException(
                            ReplanException.Kind.MEMORY_IN_USE,
                            subject
                                    + " need memory that other queries of this process are using (close results that you have finished with, or raise the heap)");
        }
        memory.hold(needed.get());
        metrics.record(scan, ranges.size());
        RangeTable table = new RangeTable(ranges, join);
        return new RangeJoinRows(sourceRows(join.points().scan(), read, 1), table, join);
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
