package io.braid.driver.connector.postgres;

import static java.util.Objects.requireNonNull;

import io.braid.driver.buffer.Page;
import io.braid.driver.buffer.PageBuffer;
import io.braid.driver.buffer.PageBuilder;
import io.braid.driver.support.Resources;
import io.braid.rewriter.query.Settings;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Tuple;

/** A result that has passed its caps: the rows that pgjdbc holds, and then those that a {@link RowValve} has turned aside. */
final class OverflowRows implements RowValve.Sink, AutoCloseable {
    private static final long MOST_IN_MEMORY = 32 << 20;
    private static final int FIRST_ROWS = 0;
    private static final int LATER_ROWS = 1;

    private final Settings settings;

    // Most results never need these.
    private @Nullable PageBuffer pages;
    private @Nullable PageBuilder page;
    private @Nullable SQLException failure;

    OverflowRows(Settings settings) {
        this.settings = settings;
    }

    boolean isEmpty() {
        return pages == null;
    }

    @Override
    public void add(ByteBuffer row) {
        if (page == null) {
            pages = new PageBuffer(
                    Math.min(MOST_IN_MEMORY, settings.memoryLimit() / 2), settings, PageBuffer.WhenIdle.SPILL);
            pages.spill();
            page = new PageBuilder();
        }
        for (int cells = Short.toUnsignedInt(row.getShort()); cells > 0; cells--) {
            int length = row.getInt();
            if (length < 0) {
                page.addCell(null);
            } else {
                page.addCell(row.array(), row.arrayOffset() + row.position(), length);
                row.position(row.position() + length);
            }
        }
        endRow(page, LATER_ROWS);
    }

    /** Puts the driver's rows before the others, and hands them all over. */
    PageBuffer finish(List<?> tuples) throws SQLException {
        PageBuilder builder = requireNonNull(page);
        flush(builder, LATER_ROWS);
        for (Object each : tuples) {
            Tuple tuple = (Tuple) each;
            for (int i = 0; i < tuple.fieldCount(); i++) {
                builder.addCell(tuple.get(i));
            }
            endRow(builder, FIRST_ROWS);
        }
        flush(builder, FIRST_ROWS);
        if (failure != null) {
            throw failure;
        }
        PageBuffer whole = requireNonNull(pages);
        whole.finish(FIRST_ROWS);
        whole.finish(LATER_ROWS);
        return whole;
    }

    @Override
    public void close() throws SQLException {
        if (pages != null) {
            pages.close();
        }
    }

    private void endRow(PageBuilder builder, int job) {
        builder.endRow();
        if (builder.isFull()) {
            flush(builder, job);
        }
    }

    private void flush(PageBuilder builder, int job) {
        // An interrupted thread would close the spool, and the vendor's driver ignores interrupts.
        boolean interrupted = Thread.interrupted();
        try {
            Page full = builder.build();
            if (failure == null && full.rows() > 0) {
                requireNonNull(pages).put(job, full);
            }
        } catch (SQLException | InterruptedException e) {
            failure = Resources.asSqlException(e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
