package io.braid.driver.monitor;

import java.util.Map;

/** The attributes of {@code io.braid:type=Driver}. The counters run from the start of the process. */
public interface BraidMXBean {
    long getStatements();

    /** By the history's {@code way}. */
    Map<String, Long> getStatementsByWay();

    long getFailedStatements();

    long getCatalogRowsRead();

    long getCatalogBytesRead();

    /** The programs' own. */
    int getConnections();

    /** Readers, and connections to catalogs. */
    int getExtraConnections();

    int getExtraConnectionsInUse();

    long getMemoryBytes();

    long getSpoolBytes();
}
