package io.braid.rewriter.golden;

import io.braid.rewriter.Planner;
import io.braid.rewriter.ShapeCache;
import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.spi.Dialect;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** The trials and caps under which one statement runs, time after time. Each option that names an outcome is a run that ends so. */
class CapsTest {
    private static final Map<String, Outcome> OUTCOMES =
            Map.of("small", new Outcome(10, 0.01), "large", new Outcome(3_000_000, 0.01), "slow", new Outcome(10, 600));

    private record Outcome(long rows, double seconds) {}

    @Test
    void runsWithinTheRecordedCaps() throws IOException {
        GoldenFile.check("caps.txt", CapsTest::runs);
    }

    private static List<String> runs(List<String> options, String statement) throws SQLException {
        Dialect dialect = Dialects.named(options.get(0));
        AtomicLong clock = new AtomicLong();
        Planner planner = new Planner(RulesTest.settings(options), new ShapeCache<>(1 << 14, clock::get), 0);
        Runner runner = new Runner(
                planner,
                planner.consider(Query.of(statement, dialect, dialect.backslashEscapes(), true)),
                new FakeMetadata(dialect, options));
        List<String> lines = new ArrayList<>();
        for (String option : options) {
            Outcome outcome = OUTCOMES.get(option);
            if (outcome != null) {
                lines.add(option + ": " + runner.run(outcome));
            } else if (option.equals("later")) {
                clock.addAndGet(Duration.ofMinutes(2).toNanos());
                lines.add("two minutes pass");
            }
        }
        return lines;
    }

    /** Tells the planner of each run what the engine would. */
    private record Runner(Planner planner, Planner.Candidate candidate, FakeMetadata source) {
        String run(Outcome outcome) throws SQLException {
            Caps known = planner.knownCaps(candidate).orElse(null);
            return known == null
                    ? plan(Request.ORDINARY, outcome)
                    : "remembered" + forward(known, Request.ORDINARY, outcome);
        }

        private String plan(Request request, Outcome outcome) throws SQLException {
            Decision decision = planner.plan(candidate, request, source);
            String way = decision.plan().getClass().getSimpleName();
            if (decision.plan() instanceof Plan.Forward) {
                return (decision.caps().trial() == null ? way : "Trial") + forward(decision.caps(), request, outcome);
            }
            if (request.isOrdinary()) {
                planner.observe(candidate, decision, outcome.rows, 100 * outcome.rows, outcome.seconds);
            }
            return way;
        }

        private String forward(Caps caps, Request request, Outcome outcome) throws SQLException {
            String limits = (caps.rows() > 0 ? ", under " + caps.rows() + " rows" : "") + within(caps.seconds());
            if (caps.seconds() > 0 && outcome.seconds > caps.seconds()) {
                planner.forget(candidate);
                return limits + ", stopped; " + plan(request.tried(caps.seconds()), outcome);
            }
            if (caps.rows() > 0 && outcome.rows >= caps.rows()) {
                planner.observeLarge(candidate);
                return limits + ", taken over";
            }
            planner.observeTime(candidate, outcome.seconds);
            return limits;
        }

        private static String within(double seconds) {
            return seconds > 0 ? String.format(Locale.ROOT, ", for %.3f s", seconds) : "";
        }
    }
}
