package io.braid.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts how the queries of a run went, and keeps the first few that went wrong. */
public final class Tally {
    private static final int KEPT = 25;

    private final String title;
    private final Map<String, Integer> counts = new TreeMap<>();
    private final List<String> faults = new ArrayList<>();

    public Tally(String title) {
        this.title = title;
    }

    public void count(String outcome) {
        counts.merge(outcome, 1, Integer::sum);
    }

    public void fault(String sql, String difference) {
        count("WRONG");
        if (faults.size() < KEPT) {
            faults.add(sql + "\n  gave " + difference);
            System.out.println(title + ": " + faults.get(faults.size() - 1));
        }
    }

    public int get(String outcome) {
        return counts.getOrDefault(outcome, 0);
    }

    public int total() {
        return counts.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** Prints the counts, and checks that none went wrong and that each of these outcomes came up. */
    public void conclude(String... outcomes) {
        System.out.println(this);
        assertThat(faults).isEmpty();
        assertThat(counts).containsKeys(outcomes);
    }

    @Override
    public String toString() {
        return title + ": " + total() + " queries " + counts;
    }
}
