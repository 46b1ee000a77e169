package io.braid.bench.load;

import io.braid.testkit.Engine;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** What the process and the server hold at one moment. The heap is measured after a collection. */
public record ResourceUsage(long heapMegabytes, long threads, long connections) {
    /** {@code observer} is not counted. */
    public static ResourceUsage read(Engine engine, Connection observer) throws SQLException {
        String connections = engine == Engine.POSTGRES
                ? "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'"
                : "SELECT count(*) - 1 FROM information_schema.PROCESSLIST WHERE DB = DATABASE()";
        System.gc();
        long heap = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP && pool.getCollectionUsage() != null)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
        try (Statement statement = observer.createStatement();
                ResultSet count = statement.executeQuery(connections)) {
            count.next();
            return new ResourceUsage(
                    heap >> 20, ManagementFactory.getThreadMXBean().getThreadCount(), count.getLong(1));
        }
    }
}
