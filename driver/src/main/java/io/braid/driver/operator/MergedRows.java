package io.braid.driver.operator;

import static java.util.Objects.requireNonNull;

import io.braid.driver.scan.SourceRows;
import io.braid.rewriter.plan.Plan;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Interleaves streams that are each sorted on the same keys. Each row is a batch. */
public final class MergedRows implements SourceRows {
    private final List<Plan.SortKey> keys;
    private final int firstSlot;
    private final List<Head> heads;
    private final PriorityQueue<Head> waiting = new PriorityQueue<>(this::compare);
    private @Nullable Head current;
    private boolean started;

    /** {@code firstSlot} is the column that holds slot 0. */
    public MergedRows(List<SourceRows> inputs, List<Plan.SortKey> keys, int firstSlot) {
        this.keys = keys;
        this.firstSlot = firstSlot;
        this.heads = inputs.stream().map(Head::new).toList();
    }

    @Override
    public int nextBatch() throws SQLException {
        if (!started) {
            started = true;
            for (Head head : heads) {
                advance(head);
            }
        } else if (current != null) {
            advance(current);
        }
        current = waiting.poll();
        return current == null ? 0 : 1;
    }

    @Override
    public void seek(int index) {}

    @Override
    public ResultSet row() {
        return requireNonNull(current).rows.row();
    }

    @Override
    public PinnedRow pin() throws SQLException {
        return requireNonNull(current).rows.pin();
    }

    private void advance(Head head) throws SQLException {
        if (++head.index >= head.size) {
            head.index = 0;
            head.size = head.rows.nextBatch();
        }
        if (head.size > 0) {
            head.rows.seek(head.index);
            for (int i = 0; i < keys.size(); i++) {
                head.values[i] = Keys.readDecimal(
                        keys.get(i).type(),
                        head.rows.row(),
                        firstSlot + keys.get(i).slot());
            }
            waiting.add(head);
        }
    }

    private int compare(Head a, Head b) {
        for (int i = 0; i < keys.size(); i++) {
            Keys.Decimal x = a.values[i];
            Keys.Decimal y = b.values[i];
            Plan.SortKey key = keys.get(i);
            int order;
            if (x == null || y == null) {
                order = Boolean.compare(x == null, y == null) * (key.nullsFirst() ? -1 : 1);
            } else {
                order = key.descending() ? y.compareTo(x) : x.compareTo(y);
            }
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /** A stream, and the keys of the row that it is on. */
    private final class Head {
        final SourceRows rows;
        final Keys.@Nullable Decimal[] values = new Keys.Decimal[keys.size()];
        int index;
        int size;

        Head(SourceRows rows) {
            this.rows = rows;
        }
    }
}
