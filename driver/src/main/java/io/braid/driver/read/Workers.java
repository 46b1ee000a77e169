package io.braid.driver.read;

import static java.util.Objects.requireNonNull;

import io.braid.driver.page.Page;
import io.braid.driver.page.PageBuffer;
import io.braid.driver.page.PageBuilder;
import io.braid.driver.source.Crew;
import io.braid.driver.support.Resources;
import io.braid.driver.support.Threads;
import io.braid.driver.vendor.CopyingVendor;
import io.braid.driver.vendor.RemoteQuery;
import io.braid.driver.vendor.RowFormat;
import io.braid.driver.vendor.RowStream;
import io.braid.driver.vendor.Vendor;
import io.braid.rewriter.Declined;
import io.braid.rewriter.plan.Plan;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that copy rows from the server into a buffer: one for each connection, each taking the next job in turn. */
final class Workers implements Stopper.Readers {
    private static final Logger LOG = LoggerFactory.getLogger(Workers.class);
    // The first page is small, so that the caller need not wait for a full one.
    private static final int FIRST_PAGE_ROWS = 64;

    private static final long LATECOMER_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Jobs jobs;
    private final Crew crew;
    private final PageBuffer buffer;
    private final ReadContext context;
    private final Stopper stopper;
    private final List<CompletableFuture<RowFormat>> formats;
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private final LongAdder bytes = new LongAdder();
    private final List<Crew.Lane> lanes = new ArrayList<>();
    private final List<Thread> recruits = new CopyOnWriteArrayList<>();

    private int nextJob;
    private int running;

    private volatile boolean stopping;
    private volatile @Nullable SQLException failure;

    Workers(Jobs jobs, Crew crew, PageBuffer buffer, ReadContext context) {
        this.jobs = jobs;
        this.crew = crew;
        this.buffer = buffer;
        this.context = context;
        this.stopper = new Stopper(context.user().pool().connector(), crew.isOwn());
        this.formats = Stream.generate(CompletableFuture<RowFormat>::new)
                .limit(jobs.scanCount())
                .toList();
    }

    synchronized void start() {
        lanes.addAll(crew.lanes());
        running = lanes.size();
        lanes.forEach(lane -> Threads.create("braid-reader", () -> work(lane)).start());
    }

    /** Adds a reader, if there is work for one and the crew has fewer than {@code most}. */
    synchronized void recruit(int most) {
        if (stopping
                || crew.lanes().size() + recruits.size() >= Math.min(most, jobs.count())
                || nextJob == jobs.count()) {
            return;
        }
        crew.recruiter().get().ifPresent(recruit -> {
            Thread thread = Threads.create("braid-reader", () -> join(recruit));
            thread.start();
            recruits.add(thread);
        });
    }

    CompletableFuture<RowFormat> format(int scan) {
        return formats.get(scan);
    }

    synchronized int connections() {
        return lanes.size();
    }

    boolean isStopping() {
        return stopping;
    }

    /** The first error that was not caused by stopping. */
    @Nullable
    SQLException failure() {
        return failure;
    }

    long bytes() {
        return bytes.sum();
    }

    /** Completes when every connection has been given back; with an error, if that failed. */
    CompletableFuture<Boolean> released() {
        return released;
    }

    /** Stops every query at the server, and waits for the threads. It is {@code urgent} after a timeout. */
    void stop(SQLException reason, boolean urgent) {
        stopping = true;
        buffer.fail(reason);
        formats.forEach(format -> format.completeExceptionally(reason));
        stopper.stop(this, urgent);
    }

    /** A reader that is going back may already serve another query. The user's own connection cannot. */
    @Override
    public synchronized List<Vendor> held() {
        return running > 0 || (crew.isOwn() && !released.isDone())
                ? lanes.stream().map(Crew.Lane::vendor).toList()
                : List.of();
    }

    @Override
    public boolean awaitRelease(long millis) {
        return Threads.await(released, millis);
    }

    /** Waits a while for readers that were still connecting when the work ran out, so that the next query can have them. */
    void awaitLatecomers() {
        long deadline = System.nanoTime() + LATECOMER_NANOS;
        try {
            for (Thread recruit : recruits) {
                TimeUnit.NANOSECONDS.timedJoin(recruit, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void join(Crew.Recruit recruit) {
        try {
            Crew.Lane lane = recruit.join();
            if (admit(lane)) {
                work(lane);
            } else {
                lane.release().run(true);
            }
        } catch (Declined | SQLException e) {
            LOG.debug("Going on with one reader fewer: {}", e.getMessage());
        }
    }

    private synchronized boolean admit(Crew.Lane lane) {
        if (running == 0) {
            return false;
        }
        running++;
        return lanes.add(lane);
    }

    private void work(Crew.Lane lane) {
        try {
            PageBuilder page = new PageBuilder();
            for (int job = claim(); job >= 0; job = claim()) {
                run(job, lane, page);
            }
        } catch (Throwable error) {
            // Even running out of memory must fail the query, or its result would be silently short.
            SQLException cause = lane.check().explain(Resources.asSqlException(error));
            boolean isFirst = !stopping;
            if (isFirst) {
                failure = cause;
                stopping = true;
            }
            buffer.fail(cause);
            if (isFirst) {
                Threads.create("braid-stop", () -> stop(cause, false)).start();
            }
        } finally {
            leave();
        }
    }

    private synchronized int claim() {
        return stopping || nextJob == jobs.count() ? -1 : nextJob++;
    }

    private void run(int job, Crew.Lane lane, PageBuilder page) throws SQLException, InterruptedException {
        CopyingVendor vendor = lane.copier();
        stopper.noteBusy(vendor, true);
        try {
            int scanIndex = jobs.scanOf(job);
            Plan.Scan scan = jobs.scan(scanIndex);
            boolean first = job == jobs.first(scanIndex);
            RowFormat described = first ? vendor.describe(new RemoteQuery(scan.sql(), context.binder())) : null;
            if (described != null && crew.isOwn()) {
                vendor.warm(described);
            }
            RemoteQuery query = new RemoteQuery(
                    scanIndex == jobs.scanCount() - 1 ? lane.check().guarded(jobs.sql(job)) : jobs.sql(job),
                    context.binder());
            try (RowStream stream =
                    vendor.stream(query, scan.fetchSize(), context.fetch().mostRows())) {
                lane.check().started(query);
                if (first) {
                    formats.get(scanIndex).complete(described != null ? described : requireNonNull(stream.format()));
                }
                copy(
                        stream,
                        page,
                        job,
                        first ? FIRST_PAGE_ROWS : Integer.MAX_VALUE,
                        scan.fetchSize() > 0 ? scan.fetchSize() : Integer.MAX_VALUE);
                if (!stopping) {
                    context.warnings().add(stream.warnings());
                }
            }
            buffer.finish(job);
        } finally {
            stopper.noteBusy(vendor, false);
        }
    }

    private void copy(RowStream stream, PageBuilder page, int job, int firstRows, int laterRows)
            throws SQLException, InterruptedException {
        int maxRows = Math.min(firstRows, laterRows);
        boolean more = true;
        while (more && !stopping) {
            more = fill(stream, page, maxRows);
            maxRows = laterRows;
            if (page.rows() > 0) {
                Page built = page.build();
                bytes.add(built.bytes());
                buffer.put(job, built);
            }
        }
    }

    private static boolean fill(RowStream stream, PageBuilder page, int maxRows) throws SQLException {
        while (page.rows() < maxRows && !page.isFull()) {
            if (!stream.copyNext(page)) {
                return false;
            }
        }
        return true;
    }

    /** The last to leave gives all connections back: until then, a late reader may still need the first one's snapshot. */
    private void leave() {
        List<Crew.Lane> all;
        synchronized (this) {
            if (--running > 0) {
                return;
            }
            all = List.copyOf(lanes);
        }
        try {
            boolean clean = !stopping;
            Threads.runAll("braid-release", all, lane -> {
                if (stopper.hasAborted()) {
                    // The abort may still be on its way, and must not find this connection back in the pool.
                    lane.vendor().connection().abort(Runnable::run);
                }
                lane.release().run(clean);
            });
            released.complete(clean);
        } catch (Throwable error) {
            buffer.fail(Resources.asSqlException(error));
            released.completeExceptionally(error);
        }
    }
}
