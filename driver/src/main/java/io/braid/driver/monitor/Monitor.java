package io.braid.driver.monitor;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.buffer.Budget;
import io.braid.driver.history.Totals;
import io.braid.driver.pool.ReaderPools;
import io.braid.driver.support.Threads;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes the counters while any connection is open. After the last, nothing keeps an application's class loader alive. */
public final class Monitor implements BraidMXBean {
    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
    private static final String NAME = "io.braid:type=Driver";
    private static final AtomicInteger CONNECTIONS = new AtomicInteger();

    @GuardedBy("Monitor.class")
    private static boolean isRegistered;

    private Monitor() {}

    public static void noteOpened() {
        if (CONNECTIONS.getAndIncrement() == 0) {
            reconcileLater();
        }
    }

    public static void noteClosed() {
        if (CONNECTIONS.decrementAndGet() == 0) {
            reconcileLater();
        }
    }

    /** Starting the platform's server takes longer than a login. */
    private static void reconcileLater() {
        Threads.create("braid-jmx", Monitor::reconcile).start();
    }

    private static synchronized void reconcile() {
        boolean isWanted = CONNECTIONS.get() > 0;
        try {
            if (isWanted && !isRegistered) {
                ManagementFactory.getPlatformMBeanServer().registerMBean(new Monitor(), new ObjectName(NAME));
            } else if (!isWanted && isRegistered) {
                ManagementFactory.getPlatformMBeanServer().unregisterMBean(new ObjectName(NAME));
            }
            isRegistered = isWanted;
        } catch (JMException e) {
            LOG.debug("Could not publish {}, as when another copy of Braid has", NAME, e);
        }
    }

    @Override
    public long getStatements() {
        return getStatementsByWay().values().stream().mapToLong(Long::longValue).sum();
    }

    @Override
    public Map<String, Long> getStatementsByWay() {
        return Totals.statementsByWay();
    }

    @Override
    public long getFailedStatements() {
        return Totals.failures();
    }

    @Override
    public long getCatalogRowsRead() {
        return Totals.catalogRows();
    }

    @Override
    public long getCatalogBytesRead() {
        return Totals.catalogBytes();
    }

    @Override
    public int getConnections() {
        return CONNECTIONS.get();
    }

    @Override
    public int getExtraConnections() {
        return ReaderPools.open();
    }

    @Override
    public int getExtraConnectionsInUse() {
        return ReaderPools.inUse();
    }

    @Override
    public long getMemoryBytes() {
        return Budget.memoryInUse();
    }

    @Override
    public long getSpoolBytes() {
        return Budget.diskInUse();
    }
}
