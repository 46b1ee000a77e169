package io.braid.driver.scan;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.buffer.Page;
import io.braid.driver.buffer.PageBuffer;
import io.braid.driver.buffer.PageBuilder;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.ReaderGroup;
import io.braid.driver.spi.Referee;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.RowFormat;
import io.braid.driver.spi.RowStream;
import io.braid.driver.spi.Vendor;
import io.braid.driver.spi.Volume;
import io.braid.driver.support.Resources;
import io.braid.driver.support.Threads;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.sql.Declined;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that copy rows from the server into a buffer: one for each connection, each taking the next job in turn. */
final class Workers implements QueryCanceller.Readers {
    private static final Logger LOG = LoggerFactory.getLogger(Workers.class);
    // The first page is small, so that the caller need not wait for a full one.
    private static final int FIRST_PAGE_ROWS = 64;

    private static final long LATECOMER_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Jobs jobs;
    private final ReaderGroup group;
    private final PageBuffer buffer;
    private final ReadContext context;
    private final QueryCanceller canceller;
    private final @Nullable CheckedReading checks;
    private final List<CompletableFuture<RowFormat>> formats;
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private final LongAdder bytes = new LongAdder();
    private final LongAdder rows = new LongAdder();

    @GuardedBy("this")
    private final List<ReaderGroup.Reader> members = new ArrayList<>();

    private final List<Thread> recruits = new CopyOnWriteArrayList<>();

    @GuardedBy("this")
    private int nextJob;

    @GuardedBy("this")
    private int running;

    private volatile boolean stopping;
    private volatile @Nullable SQLException failure;

    Workers(Jobs jobs, ReaderGroup group, PageBuffer buffer, QueryCanceller canceller, ReadContext context) {
        this.jobs = jobs;
        this.group = group;
        this.buffer = buffer;
        this.context = context;
        this.canceller = canceller;
        Referee referee = group.referee();
        this.checks = referee == null ? null : new CheckedReading(jobs, referee, context, canceller);
        this.formats = Stream.generate(CompletableFuture<RowFormat>::new)
                .limit(jobs.scanCount())
                .toList();
    }

    synchronized void start() {
        members.addAll(group.members());
        running = members.size();
        members.forEach(
                member -> Threads.create("braid-reader", () -> work(member)).start());
    }

    /** Adds a reader, if there is work for one and the group has fewer than {@code most}. */
    synchronized void recruit(int most) {
        if (stopping
                || group.members().size() + recruits.size() >= Math.min(most, jobs.count())
                || nextJob == jobs.count()) {
            return;
        }
        group.lateReaders().get().ifPresent(recruit -> {
            Thread thread = Threads.create("braid-reader", () -> join(recruit));
            thread.start();
            recruits.add(thread);
        });
    }

    CompletableFuture<RowFormat> format(int scan) {
        return formats.get(scan);
    }

    synchronized int connections() {
        return members.size();
    }

    OptionalInt partsOfReferee() {
        return checks == null ? OptionalInt.empty() : OptionalInt.of(checks.referred());
    }

    boolean isStopping() {
        return stopping;
    }

    /** The first error that was not caused by stopping. */
    @Nullable
    SQLException failure() {
        return failure;
    }

    Volume volume() {
        return new Volume(rows.sum(), bytes.sum());
    }

    /** Completes when every connection has been given back; with an error, if that failed. */
    CompletableFuture<Boolean> released() {
        return released;
    }

    /** Stops every query at the server, and waits for the threads. It is {@code urgent} after a timeout. */
    void stop(SQLException reason, boolean urgent) {
        stopping = true;
        buffer.fail(reason);
        if (checks != null) {
            checks.stop();
        }
        formats.forEach(format -> format.completeExceptionally(reason));
        canceller.stop(this, urgent);
    }

    /** A reader that is going back may already serve another query. The user's own connection cannot. */
    @Override
    public synchronized List<Vendor> held() {
        return running > 0 || (group.isOwn() && !released.isDone())
                ? members.stream().map(ReaderGroup.Reader::vendor).toList()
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

    private void join(ReaderGroup.LateReader recruit) {
        try {
            ReaderGroup.Reader member = recruit.join();
            if (admit(member)) {
                work(member);
            } else {
                member.release().run(true);
            }
        } catch (Declined | SQLException e) {
            LOG.debug("Going on with one reader fewer: {}", e.getMessage());
        }
    }

    private synchronized boolean admit(ReaderGroup.Reader member) {
        if (running == 0) {
            return false;
        }
        running++;
        return members.add(member);
    }

    private void work(ReaderGroup.Reader member) {
        try {
            PageBuilder page = new PageBuilder();
            if (checks != null && checks.isReferee(member)) {
                checks.serve(job -> run(job, member, page));
                return;
            }
            for (int job = claim(); job >= 0; job = claim()) {
                if (checks == null) {
                    run(job, member, page);
                } else {
                    runChecked(job, member, page, checks);
                }
            }
        } catch (Throwable error) {
            // Even running out of memory must fail the query, or its result would be silently short.
            SQLException cause = member.check().explain(Resources.asSqlException(error));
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

    private void run(int job, ReaderGroup.Reader member, PageBuilder page) throws SQLException, InterruptedException {
        CopyingVendor vendor = member.copier();
        canceller.noteBusy(vendor, jobs.sql(job));
        try {
            int scanIndex = jobs.scanOf(job);
            Plan.Scan scan = jobs.scan(scanIndex);
            boolean first = job == jobs.first(scanIndex);
            RowFormat described = first ? vendor.describe(context.query(scan.sql())) : null;
            if (described != null && group.isOwn()) {
                vendor.warm(described);
            }
            RemoteQuery query = context.query(
                    scanIndex == jobs.scanCount() - 1 ? member.check().guarded(jobs.sql(job)) : jobs.sql(job));
            try (RowStream stream = member.check().open(() -> vendor.stream(query, context.fetchLimits(scan)))) {
                member.check().started(query);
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
            canceller.noteIdle(vendor);
        }
    }

    private void runChecked(int job, ReaderGroup.Reader member, PageBuilder page, CheckedReading checks)
            throws SQLException, InterruptedException {
        List<Page> pages = checks.read(job, member.copier(), page).orElse(null);
        if (pages != null) {
            for (Page each : pages) {
                put(job, each);
            }
            buffer.finish(job);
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
                put(job, page.build());
            }
        }
    }

    private void put(int job, Page page) throws SQLException, InterruptedException {
        rows.add(page.rows());
        bytes.add(page.bytes());
        buffer.put(job, page);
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
        List<ReaderGroup.Reader> all;
        synchronized (this) {
            if (--running > 0) {
                return;
            }
            all = List.copyOf(members);
        }
        try {
            boolean clean = !stopping;
            Threads.runAll("braid-release", all, member -> {
                if (canceller.hasAborted()) {
                    // The abort may still be on its way, and must not find this connection back in the pool.
                    member.vendor().connection().abort(Runnable::run);
                }
                member.release().run(clean);
            });
            released.complete(clean);
        } catch (Throwable error) {
            buffer.fail(Resources.asSqlException(error));
            released.completeExceptionally(error);
        }
    }
}
