package io.braid.rewriter.golden;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.rewriter.Planner;
import io.braid.rewriter.ShapeCache;
import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.explain.PlanPrinter;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.query.JoinAt;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.hint.SnapshotMode;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The plan of each statement, or each rule's reason for declining it. The first option is the dialect. */
class RulesTest {
    @ParameterizedTest
    @ValueSource(strings = {"stream.txt", "split.txt", "residual-filter.txt", "range-join.txt"})
    void givesTheRecordedPlans(String file) throws IOException {
        GoldenFile.check(file, RulesTest::plan);
    }

    static Settings settings(List<String> options) {
        return new Settings(
                0,
                options.contains("unshared") ? SnapshotMode.NONE : SnapshotMode.AUTO,
                options.contains("little-memory") ? 1 << 20 : 1 << 30,
                1 << 30,
                options.contains("one-reader") ? 1 : 8,
                Settings.DEFAULT_THRESHOLD,
                JoinAt.AUTO,
                Map.of(),
                Set.of());
    }

    private static List<String> plan(List<String> options, String statement) throws SQLException {
        Dialect dialect = Dialects.named(options.get(0));
        Fetch fetch = options.contains("cursor")
                ? new Fetch(20, Fetch.Cursor.AT_SERVER)
                : options.contains("fetch-size") ? new Fetch(20, Fetch.Cursor.NONE) : Fetch.ANY;
        Request request =
                new Request(options.contains("max-rows") ? 10 : 0, options.contains("scrollable"), fetch, null, false);
        Planner planner = new Planner(settings(options), new ShapeCache<>(1 << 14, () -> 0), 0);
        Query query = Query.of(statement, dialect, dialect.backslashEscapes(), true);
        Decision decision = planner.plan(planner.consider(query), request, new FakeMetadata(dialect, options));
        List<String> lines = PlanPrinter.print(query, decision, plan -> List.of());
        assertThat(PlanPrinter.print(query, decision, plan -> List.of()))
                .as("the plan, printed again")
                .isEqualTo(lines);
        return lines.subList(1, lines.size());
    }
}
