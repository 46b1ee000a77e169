package io.braid.rewriter.federation.split;

import io.braid.rewriter.cost.Costs;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Orders reads so that the small ones come first, and can send their join keys to the larger. */
public final class ReadOrder {

    /** An equality by which one read can be asked for only the keys of another. */
    public interface Link<T> {
        T source();

        T target();
    }

    private ReadOrder() {}

    /** The reads in order, each with the rows that it is expected to have once it has its keys. One that then counts as small may pass its own on. */
    public static <T> Map<T, Double> smallestFirst(Map<T, Double> estimates, List<? extends Link<T>> links) {
        Map<T, Double> rows = new LinkedHashMap<>(estimates);
        Map<T, Double> order = new LinkedHashMap<>();
        while (!rows.isEmpty()) {
            Map.Entry<T, Double> next = Collections.min(rows.entrySet(), Map.Entry.comparingByValue());
            T read = next.getKey();
            double keys = next.getValue();
            rows.remove(read);
            order.put(read, keys);
            links.stream()
                    .filter(link -> link.source().equals(read))
                    .forEach(link ->
                            rows.computeIfPresent(link.target(), (target, expected) -> withKeys(expected, keys)));
        }
        return order;
    }

    /** A lookup table's few keys usually cover the whole of the other side. */
    private static double withKeys(double rows, double keys) {
        return keys > JoinKeys.MAX_KEYS
                ? rows
                : Math.min(rows, Math.max(keys * Costs.ROWS_PER_KEY, rows / Costs.ROWS_PER_KEY));
    }
}
