package io.braid.driver.scan;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.sql.Sql;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Numbers the remote queries of some scans, in the order in which they are to start. */
final class Jobs {
    private final List<Plan.Scan> scans;
    private final int[] firsts;

    Jobs(List<Plan.Scan> scans) {
        this.scans = scans;
        this.firsts = new int[scans.size() + 1];
        for (int i = 0; i < scans.size(); i++) {
            firsts[i + 1] = firsts[i] + parts(scans.get(i)).size();
        }
    }

    static List<Sql> parts(Plan.Scan scan) {
        Split split = scan.split();
        return split == null ? List.of(scan.sql()) : split.parts();
    }

    static Split.Order order(Plan.Scan scan) {
        Split split = scan.split();
        return split == null ? Split.Order.PARTS : split.order();
    }

    int count() {
        return firsts[scans.size()];
    }

    int scanCount() {
        return scans.size();
    }

    Plan.Scan scan(int index) {
        return scans.get(index);
    }

    /** By identity, as two scans may be alike. */
    @SuppressWarnings("ReferenceEquality")
    int indexOf(Plan.Scan scan) {
        return IntStream.range(0, scans.size())
                .filter(i -> scans.get(i) == scan)
                .findFirst()
                .orElseThrow();
    }

    int first(int scanIndex) {
        return firsts[scanIndex];
    }

    int scanOf(int job) {
        int found = Arrays.binarySearch(firsts, job);
        return found >= 0 ? found : -found - 2;
    }

    Sql sql(int job) {
        int scan = scanOf(job);
        return parts(scans.get(scan)).get(job - firsts[scan]);
    }
}
