package io.braid.driver.history;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;

/** What one statement has read from each catalog. Any thread may add to it. */
public final class CatalogReads {
    private final Map<String, Amount> byCatalog = new ConcurrentSkipListMap<>();

    /** {@code bytes} is 0 for a catalog whose driver does not tell. */
    private record Amount(long rows, long bytes) {
        Amount plus(Amount other) {
            return new Amount(rows + other.rows, bytes + other.bytes);
        }

        @Override
        public String toString() {
            return rows + " rows" + (bytes == 0 ? "" : ", " + bytes + " bytes");
        }
    }

    public void add(String catalog, long rows, long bytes) {
        byCatalog.merge(catalog, new Amount(rows, bytes), Amount::plus);
        Totals.noteCatalogRead(rows, bytes);
    }

    long rows() {
        return byCatalog.values().stream().mapToLong(Amount::rows).sum();
    }

    long bytes() {
        return byCatalog.values().stream().mapToLong(Amount::bytes).sum();
    }

    @Override
    public String toString() {
        return byCatalog.entrySet().stream()
                .map(read -> read.getKey() + ": " + read.getValue())
                .collect(Collectors.joining("; "));
    }
}
