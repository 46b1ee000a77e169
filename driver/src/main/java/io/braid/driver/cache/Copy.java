package io.braid.driver.cache;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Host;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A view's rows as of one moment. They go when the last holder has closed it. */
public final class Copy implements AutoCloseable {
    private final Contents contents;
    private final long takenNanos;
    private final Duration loadTime;
    private final AtomicInteger holders = new AtomicInteger(1);

    /**
     * What a load gives.
     *
     * @param shipped by their names, the columns that it holds, in the forms in which the own server takes them
     */
    public record Contents(
            LocalTable table, List<Catalog.StoredColumn> columns, Map<String, Host.ShippedColumn> shipped) {}

    /** It counts as taken when its load began. */
    Copy(Contents contents, long takenNanos, long nowNanos) {
        this.loadTime = Duration.ofNanos(nowNanos - takenNanos);
        this.contents = contents;
        this.takenNanos = takenNanos;
    }

    public Contents contents() {
        return contents;
    }

    public Duration age(long nowNanos) {
        return Duration.ofNanos(nowNanos - takenNanos);
    }

    public Duration loadTime() {
        return loadTime;
    }

    Copy hold() {
        holders.incrementAndGet();
        return this;
    }

    @Override
    public void close() throws SQLException {
        if (holders.decrementAndGet() == 0) {
            contents.table.close();
        }
    }
}
