package io.braid.driver.history;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Counts over all the statements of the process. */
public final class Totals {
    private static final Map<String, LongAdder> BY_WAY = new ConcurrentHashMap<>();
    private static final LongAdder FAILURES = new LongAdder();
    private static final LongAdder CATALOG_ROWS = new LongAdder();
    private static final LongAdder CATALOG_BYTES = new LongAdder();

    private Totals() {}

    /** For a statement that has been executed, well or badly. */
    public static void noteStatement(Entry entry) {
        BY_WAY.computeIfAbsent(entry.way(), way -> new LongAdder()).increment();
    }

    static void noteFailure() {
        FAILURES.increment();
    }

    static void noteCatalogRead(long rows, long bytes) {
        CATALOG_ROWS.add(rows);
        CATALOG_BYTES.add(bytes);
    }

    public static Map<String, Long> statementsByWay() {
        Map<String, Long> counts = new TreeMap<>();
        BY_WAY.forEach((way, count) -> counts.put(way, count.sum()));
        return counts;
    }

    public static long failures() {
        return FAILURES.sum();
    }

    public static long catalogRows() {
        return CATALOG_ROWS.sum();
    }

    public static long catalogBytes() {
        return CATALOG_BYTES.sum();
    }
}
