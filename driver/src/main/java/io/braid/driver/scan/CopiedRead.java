package io.braid.driver.scan;

import static java.util.Objects.requireNonNull;

import io.braid.driver.buffer.Page;
import io.braid.driver.buffer.PageBuffer;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.ReaderGroup;
import io.braid.driver.spi.RowFormat;
import io.braid.driver.spi.Volume;
import io.braid.driver.support.Threads;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.sql.SqlState;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Scans whose rows are copied in the background, and decoded for the caller by the vendor on the user's connection. */
public final class CopiedRead implements Read {
    // Parts that are returned in order must each be held while they wait their turn.
    private static final long BYTES_PER_ORDERED_READER = 6 << 20;
    private static final long BUFFER_BYTES = 8 << 20;
    // A caller that is kept waiting this long gets another reader.
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long RELEASE_MILLIS = 2_000;

    private final Jobs jobs;
    private final Connection user;
    private final CopyingVendor vendor;
    private final CancellationScope scope;
    private final PageBuffer buffer;
    private final Workers workers;
    private final boolean isOwn;
    private final int readers;
    private final Fetch.Cursor cursor;
    private volatile boolean runsToEnd;
    private long waitedNanos;

    /** Starts the scans, in order, on a group that may grow to so many {@code readers}. */
    public CopiedRead(List<Plan.Scan> scans, ReaderGroup group, int readers, ReadContext context) {
        this(scans, group, readers, BUFFER_BYTES, context);
    }

    private CopiedRead(List<Plan.Scan> scans, ReaderGroup group, int readers, long bufferBytes, ReadContext context) {
        Settings settings = context.settings();
        Split split = scans.get(scans.size() - 1).split();
        boolean ordered = split != null && split.order() == Split.Order.PARTS;
        this.jobs = new Jobs(scans);
        this.user = context.user().connection();
        this.vendor = (CopyingVendor) requireNonNull(context.user().vendor());
        this.scope = context.scope();
        this.cursor = context.fetch().cursor();
        this.runsToEnd = scans.get(0).runsToEnd();
        this.buffer = new PageBuffer(
                Math.min(
                        Math.max(bufferBytes, ordered ? readers * BYTES_PER_ORDERED_READER : 0),
                        settings.memoryLimit() / 2),
                settings,
                cursor == Fetch.Cursor.NONE ? PageBuffer.WhenIdle.SPILL : PageBuffer.WhenIdle.WAIT);
        this.workers = new Workers(
                jobs, group, buffer, new QueryCanceller(context.user().pool().factory(), group.isOwn()), context);
        this.isOwn = group.isOwn();
        this.readers = readers;
        // The vendor's own stream would have had its pauses counted too.
        if (!group.mayPause() && cursor != Fetch.Cursor.STREAM) {
            buffer.spill();
        }
        scope.add(this::cancel);
        workers.start();
        for (int i = 1; split != null && split.hinted() && i < readers; i++) {
            workers.recruit(readers);
        }
    }

    /** The rest of a query that has begun. Its caller first waits for round trips, during which the rows need room. */
    public static CopiedRead resuming(Plan.Scan scan, ReaderGroup group, ReadContext context) {
        return new CopiedRead(
                List.of(scan),
                group,
                1,
                context.user().delay().isNear() ? BUFFER_BYTES : ReadContext.MOST_DISTANT_BYTES,
                context);
    }

    /** Waits a while for its queries to end, or else for something other, and tells whether they have ended. */
    public boolean awaitEnd(CompletableFuture<?> other, long millis) {
        Threads.await(CompletableFuture.anyOf(workers.released(), other), millis);
        return workers.released().isDone();
    }

    @Override
    public List<SourceRows> rows(Plan.Scan scan) throws SQLException {
        int index = jobs.indexOf(scan);
        int first = jobs.first(index);
        int end = jobs.first(index + 1);
        RowFormat format = format(index);
        List<SourceRows> streams = new ArrayList<>();
        switch (Jobs.order(scan)) {
            case ANY -> streams.add(new PagedRows(() -> take(first, end), format, user));
            case PARTS -> streams.add(new PagedRows(inTurn(first, end), format, user));
            case SORTED -> {
                for (int job = first; job < end; job++) {
                    streams.add(new PagedRows(inTurn(job, job + 1), format, user));
                }
            }
        }
        return streams;
    }

    @Override
    public ResultSet description(Plan.Scan scan) throws SQLException {
        return format(jobs.indexOf(scan)).decoder(user).row();
    }

    @Override
    public @Nullable StoredRows store(Plan.Scan scan, int extraPerRow, LongPredicate hasRoom) throws SQLException {
        int index = jobs.indexOf(scan);
        PagedRows.Pages source = inTurn(jobs.first(index), jobs.first(index + 1));
        List<Page> pages = new ArrayList<>();
        long bytes = 0;
        for (Page page = source.next(); page != null; page = source.next()) {
            pages.add(page);
            bytes += page.bytes() + (long) page.rows() * (extraPerRow + PagedStore.BYTES_PER_ROW);
            if (!hasRoom.test(bytes)) {
                return null;
            }
        }
        return new PagedStore(pages, format(index), user);
    }

    /** For a query that has since been found to have no side effects, so that closing may stop it. */
    public void noteHarmless() {
        runsToEnd = false;
    }

    @Override
    public boolean occupiesConnection() {
        return isOwn && !workers.released().isDone();
    }

    @Override
    public boolean drain(long millis) {
        buffer.spill();
        return workers.awaitRelease(millis);
    }

    @Override
    public void whenDrained(Runnable action) {
        workers.released()
                .thenAccept(clean -> {
                    if (clean) {
                        action.run();
                    }
                })
                .exceptionally(failure -> null);
    }

    @Override
    public @Nullable SQLException failure() {
        return workers.failure();
    }

    /** The vendor's cursor would hold no locks from here on, so these readers may keep theirs only while they are being read. */
    @Override
    public void noteTransactionEnd() {
        if (cursor == Fetch.Cursor.AT_SERVER) {
            buffer.whenIdle(PageBuffer.WhenIdle.FAIL);
        }
    }

    @Override
    public void complete() throws SQLException {
        buffer.spill();
        while (!workers.awaitRelease(TimeUnit.NANOSECONDS.toMillis(CHECK_NANOS))) {
            noteWait(0, false);
        }
        buffer.throwFailure();
    }

    @Override
    public void finish() throws SQLException {
        boolean complete = buffer.isExhausted(jobs.count());
        // The rows are all in hand, so a reader whose link has stalled since must not hold the caller up.
        if (complete && (isOwn || workers.awaitRelease(RELEASE_MILLIS))) {
            Threads.join(workers.released());
            workers.awaitLatecomers();
        }
        close();
    }

    @Override
    public int connections() {
        return workers.connections();
    }

    @Override
    public OptionalInt partsOfReferee() {
        return workers.partsOfReferee();
    }

    @Override
    public Volume volume() {
        return workers.volume();
    }

    @Override
    public boolean wasCutShort() {
        return !workers.released().exceptionally(failure -> false).getNow(false);
    }

    @Override
    public boolean hasReaders() {
        return !isOwn;
    }

    @Override
    public void close() throws SQLException {
        SQLException closed = new SQLException("The result set is closed.", SqlState.OBJECT_NOT_READY.code());
        if (runsToEnd && !workers.isStopping()) {
            buffer.fail(closed);
            workers.released().exceptionally(failure -> false).join();
        }
        workers.stop(closed, false);
        buffer.close();
    }

    /** Once all the rows are in hand there is nothing to cancel, as with the vendor's own result. */
    private void cancel() {
        if (!workers.released().isDone()) {
            workers.stop(scope.cancellation(), false);
        }
    }

    private RowFormat format(int scan) throws SQLException {
        // The first job sets the format before it gives a page or ends.
        if (!workers.format(scan).isDone()) {
            await(jobs.first(scan), jobs.first(scan) + 1);
        }
        RowFormat format = Threads.join(workers.format(scan));
        if (!isOwn) {
            // By the time a getter meets a type, another result may be streaming on the user's connection.
            vendor.warm(format);
        }
        return format;
    }

    private PagedRows.Pages inTurn(int first, int end) {
        AtomicInteger job = new AtomicInteger(first);
        return () -> {
            for (; job.get() < end; job.incrementAndGet()) {
                Page page = take(job.get(), job.get() + 1);
                if (page != null) {
                    return page;
                }
            }
            return null;
        };
    }

    private @Nullable Page take(int fromJob, int toJob) throws SQLException {
        await(fromJob, toJob);
        return buffer.take();
    }

    /** Like the vendors' drivers, it is not stopped by an interrupt. */
    private void await(int fromJob, int toJob) throws SQLException {
        boolean interrupted = false;
        try {
            boolean ready = false;
            while (!ready) {
                long start = System.nanoTime();
                try {
                    ready = buffer.await(fromJob, toJob, isOwn ? CHECK_NANOS : PATIENCE_NANOS);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
                noteWait(System.nanoTime() - start, ready);
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void noteWait(long nanos, boolean ready) throws SQLException {
        scope.charge(nanos);
        if (!ready || scope.remainingNanos() <= 0) {
            try {
                scope.check();
            } catch (SQLException e) {
                workers.stop(e, scope.remainingNanos() <= 0);
                throw e;
            }
        }
        waitedNanos += nanos;
        if (waitedNanos >= PATIENCE_NANOS) {
            waitedNanos = 0;
            if (buffer.hasSpareRoom()) {
                workers.recruit(readers);
            }
        }
    }
}
