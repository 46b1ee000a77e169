package io.braid.rewriter.federation.pushdown;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.cost.Costs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a statement across databases reads of its sources. The small fragments come first, so that they can send their join keys to the larger.
 *
 * @param expectedRows the fragments in order, each with the rows that it is expected to have once it has its keys
 * @param links each from the own tables, or from an earlier fragment
 * @param kept why anything that a source might have done is left to whoever finishes the statement
 */
public record Reads(Map<Fragment, Double> expectedRows, List<KeyLink> links, List<String> kept) {
    public static final Reads NONE = new Reads(Map.of(), List.of(), List.of());

    public static Reads of(List<Fragment> fragments, List<KeyLink> links, PushdownPolicy pushdown) {
        Map<Fragment, Double> waiting = new LinkedHashMap<>();
        fragments.forEach(fragment -> waiting.put(fragment, fragment.estimatedRows()));
        List<KeyLink> usable = new ArrayList<>();
        for (KeyLink link : links) {
            if (link.source() instanceof OwnKeys own) {
                waiting.merge(link.target(), own.expectedRows(), Math::min);
                usable.add(link);
            }
        }
        Map<Fragment, Double> order = new LinkedHashMap<>();
        while (!waiting.isEmpty()) {
            Fragment next = Collections.min(waiting.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
            double keys = requireNonNull(waiting.remove(next));
            order.put(next, keys);
            for (KeyLink link : links) {
                if (link.comesFrom(next) && waiting.containsKey(link.target())) {
                    waiting.merge(link.target(), keys, Reads::withKeys);
                    usable.add(link);
                }
            }
        }
        return new Reads(
                order, links.stream().filter(usable::contains).distinct().toList(), pushdown.kept());
    }

    public List<Fragment> fragments() {
        return List.copyOf(expectedRows.keySet());
    }

    public double rows() {
        return expectedRows.values().stream().mapToDouble(Double::doubleValue).sum();
    }

    public List<KeyLink> linksTo(Fragment fragment) {
        return links.stream().filter(link -> link.target().equals(fragment)).toList();
    }

    /** The same reads, in which no value of a catalog reaches the connection's own source. */
    public Reads withoutKeysForOwnSource() {
        return new Reads(
                expectedRows,
                links.stream()
                        .filter(link -> link.target().catalog().name() != null)
                        .toList(),
                kept);
    }

    /** A lookup table's few keys usually cover the whole of the other side. */
    private static double withKeys(double rows, double keys) {
        return keys > JoinKeys.MAX_KEYS
                ? rows
                : Math.min(rows, Math.max(keys * Costs.ROWS_PER_KEY, rows / Costs.ROWS_PER_KEY));
    }
}
