package io.braid.driver.engine;

import io.braid.driver.spi.RemoteQuery;
import io.braid.rewriter.Planner;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.sql.SqlState;
import java.sql.SQLException;
import java.util.Set;

/** Decides who runs a connection's statements: the vendor's driver, an {@link Execution} on the own source, or the catalogs. */
public record Router(Session session, Catalogs catalogs) {
    /** The other databases that statements may name. */
    public interface Catalogs {
        Set<String> lowerCaseNames();

        /** Those, in lower case, that a statement names. */
        Set<String> namedIn(Query query);

        Run federate(Session session, Query query, Request request, RemoteQuery.Bindings bindings, int timeoutSeconds);
    }

    /** The fast path: whether a statement goes to the vendor's driver with no planning. */
    public boolean forwards(Planner.Candidate candidate) {
        boolean forwards = candidate.query().explain() == Query.Explain.NO
                && !isFederated(candidate.query())
                && session.planner().forwards(candidate);
        if (forwards) {
            Execution.logForward(candidate);
        }
        return forwards;
    }

    public boolean isFederated(Query query) {
        return !catalogs.namedIn(query).isEmpty();
    }

    /** The run, not yet started, of any other statement. */
    public Run route(Planner.Candidate candidate, Request request, RemoteQuery.Bindings bindings, int timeoutSeconds)
            throws SQLException {
        Query query = candidate.query();
        if (!isFederated(query)) {
            return new Execution(session, candidate, request, bindings, timeoutSeconds);
        }
        if (!query.isRead()) {
            throw refusedWrite(query);
        }
        return catalogs.federate(session, query, request, bindings, timeoutSeconds);
    }

    /** Checks a statement that is about to go to the vendor's driver as text. */
    public void admit(Planner.Candidate candidate, RemoteQuery.Bindings bindings) throws SQLException {
        Query query = candidate.query();
        if (query.explain() != Query.Explain.NO) {
            throw new SQLException(
                    "EXPLAIN FORMATTED gives a result. Run it with executeQuery or execute.",
                    SqlState.TOO_MANY_RESULTS.code());
        }
        if (isFederated(query)) {
            throw refusedWrite(query);
        }
        query.requireForwardable(catalogs.lowerCaseNames());
        query.requireExactTranslation(bindings::value);
        if (!candidate.read()) {
            session.marks().note(query.statement());
        }
    }

    private SQLException refusedWrite(Query query) {
        return new SQLException(
                "Other catalogs can only be read, by a single query, and this statement names "
                        + String.join(", ", catalogs.namedIn(query)) + ". Connect to that database to write to it.",
                SqlState.READ_ONLY.code());
    }
}
