package io.braid.rewriter;

import static io.braid.rewriter.Queries.Family.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.query.JoinAt;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.sql.hint.SnapshotMode;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HotLookupTest {
    private static final Caps WATCHED = new Caps(1_000, 1_000_000, 0.1);
    private static final double INSTANT = 0.000_05;

    private final ShapeCache<Shape> cache = new ShapeCache<>(1 << 14, () -> 0);
    private final Planner planner = new Planner(
            new Settings(
                    0,
                    SnapshotMode.AUTO,
                    1 << 30,
                    1 << 30,
                    8,
                    Settings.DEFAULT_THRESHOLD,
                    JoinAt.AUTO,
                    Map.of(),
                    Set.of()),
            cache,
            0);
    private Planner.Candidate lookup;

    @BeforeEach
    void trustIt() throws SQLException {
        lookup = planner.consider(
                Queries.query(POSTGRES, "SELECT * FROM h JOIN p ON h.n BETWEEN p.lo AND p.hi WHERE h.id = ?"));
        cache.put(lookup.fingerprint(), new Shape.Trusted(WATCHED, INSTANT));
    }

    @Test
    void losesItsFenceUntilARunIsSlow() {
        run(99, INSTANT);
        assertThat(planner.knownCaps(lookup)).contains(WATCHED);
        run(1, INSTANT);
        assertThat(planner.knownCaps(lookup)).contains(WATCHED.withSeconds(0));
        planner.observeTime(lookup, 1);
        assertThat(planner.knownCaps(lookup)).isEmpty();
    }

    @Test
    void keepsItsFenceIfSomeRunsTakeAWhile() {
        run(99, INSTANT);
        run(1, 0.002);
        run(99, INSTANT);
        assertThat(planner.knownCaps(lookup)).contains(WATCHED);
    }

    private void run(int times, double seconds) {
        for (int i = 0; i < times; i++) {
            planner.observeFencedTime(lookup, seconds);
        }
    }
}
