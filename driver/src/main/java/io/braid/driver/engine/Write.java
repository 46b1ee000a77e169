package io.braid.driver.engine;

import static java.util.Objects.requireNonNull;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.ReaderGroup;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.driver.support.Call;
import io.braid.driver.support.Resources;
import io.braid.rewriter.Planner;
import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Summary;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Mentions;
import java.sql.SQLException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a write whose range joins may be sped up. Whichever text is chosen is sent exactly once. */
public final class Write {
    private static final Logger LOG = LoggerFactory.getLogger("io.braid.plan");

    private final Session session;
    private final Planner.Candidate candidate;
    private final RemoteQuery.Bindings bindings;
    private final CancellationScope scope;
    private List<String> warnings = List.of();
    private Summary summary = Summary.NO_QUERY;

    /** Runs the text of a write, or of any other statement whose results are the vendor's business. */
    public interface Sender<T> {
        T send(RemoteQuery statement, CancellationScope scope) throws SQLException;
    }

    public Write(Session session, Planner.Candidate candidate, RemoteQuery.Bindings bindings, CancellationScope scope) {
        this.session = session;
        this.candidate = candidate;
        this.bindings = bindings;
        this.scope = scope;
    }

    public <T> T run(Request request, Sender<T> rewritten, Call<T> asTyped) throws SQLException {
        Source source = session.user().open(bindings, scope);
        Plan.Rewrite rewrite = null;
        ReaderGroup.Release release = null;
        try {
            Decision decision = session.planner()
                    .plan(
                            candidate,
                            hasQuestionMark()
                                    ? request.asTyped("it has an operator that JDBC takes for a parameter")
                                    : request,
                            source.metadata());
            warnings = decision.warnings();
            summary = Summary.of(decision);
            if (decision.plan() instanceof Plan.Rewrite found) {
                release = requireNonNull(source.snapshots()).ownForWrite(found);
                rewrite = found;
                // Only the way is logged, as a write can hold secrets.
                LOG.debug(
                        "== Physical Plan ==\nRewrite {}",
                        candidate.query().dialect().language());
            }
        } catch (Declined refused) {
            LOG.debug("A write runs as typed, because {}", refused.reason());
            summary = Summary.asTyped(refused.reason());
        } catch (SQLException e) {
            Resources.closeAfter(e, () -> session.failTransaction(e));
            throw e;
        }
        return rewrite == null || release == null
                ? asTyped.call()
                : send(
                        new RemoteQuery(
                                rewrite.scan().sql(),
                                bindings,
                                candidate.query().comments()),
                        rewritten,
                        release);
    }

    public Summary summary() {
        return summary;
    }

    public List<String> warnings() {
        return warnings;
    }

    private <T> T send(RemoteQuery statement, Sender<T> sender, ReaderGroup.Release release) throws SQLException {
        T result;
        try {
            result = sender.send(statement, scope);
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, () -> release.run(false));
            Resources.closeAfter(e, () -> session.failTransaction(Resources.asSqlException(e)));
            throw e;
        }
        release.run(true);
        return result;
    }

    /** The rewritten text is always prepared. */
    private boolean hasQuestionMark() {
        return !bindings.isPrepared() && new Mentions(candidate.query().statement()).hasQuestionMark();
    }
}
