package io.braid.spark.scan;

import io.braid.spark.compat.Seqs;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the connection that exported a snapshot open on Spark's driver, where no executor's death can take it along: for
 * as long as a job depends on the scan, and for a while after, as a later job may compute part of it again.
 */
final class SnapshotKeeper extends SparkListener {
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotKeeper.class);
    // Each holds a connection, and keeps the server from cleaning up.
    private static final int MOST_IDLE = 4;
    // Oldest first. It is also the lock for every keeper's state.
    private static final Set<SnapshotKeeper> IDLE = new LinkedHashSet<>();

    private final Connection holder;
    private final SparkContext context;
    private final int rdd;
    private final Duration timeout;
    private final Set<Integer> jobs = new HashSet<>();
    private int jobsStarted;

    private SnapshotKeeper(Connection holder, SparkContext context, int rdd, Duration timeout) {
        this.holder = holder;
        this.context = context;
        this.rdd = rdd;
        this.timeout = timeout;
    }

    static void keep(Connection holder, SparkContext context, int rdd, Duration timeout) {
        SnapshotKeeper keeper = new SnapshotKeeper(holder, context, rdd, timeout);
        keeper.releaseUnlessUsedWithin(timeout);
        context.addSparkListener(keeper);
    }

    @Override
    public void onJobStart(SparkListenerJobStart job) {
        boolean dependsOnScan = Seqs.list(job.stageInfos()).stream()
                .flatMap(stage -> Seqs.list(stage.rddInfos()).stream())
                .anyMatch(info -> info.id() == rdd);
        if (dependsOnScan) {
            synchronized (IDLE) {
                jobs.add(job.jobId());
                jobsStarted++;
                IDLE.remove(this);
            }
        }
    }

    @Override
    public void onJobEnd(SparkListenerJobEnd job) {
        synchronized (IDLE) {
            if (jobs.remove(job.jobId()) && jobs.isEmpty()) {
                IDLE.add(this);
                releaseUnlessUsedWithin(timeout);
                if (IDLE.size() > MOST_IDLE) {
                    SnapshotKeeper oldest = IDLE.iterator().next();
                    IDLE.remove(oldest);
                    oldest.releaseUnlessUsedWithin(Duration.ZERO);
                }
            }
        }
    }

    @Override
    public void onApplicationEnd(SparkListenerApplicationEnd end) {
        close();
    }

    private void releaseUnlessUsedWithin(Duration delay) {
        int seen = jobsStarted;
        CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> {
                    synchronized (IDLE) {
                        if (jobsStarted != seen) {
                            return;
                        }
                        IDLE.remove(this);
                    }
                    context.removeSparkListener(this);
                    close();
                });
    }

    private void close() {
        try {
            holder.close();
        } catch (SQLException e) {
            LOG.warn("Could not release a snapshot", e);
        }
    }
}
