package io.braid.driver.engine;

import io.braid.driver.spi.RemoteQuery;
import io.braid.rewriter.Planner;
import io.braid.rewriter.federation.model.CatalogNames;
import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.query.SavedViews;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.hint.SnapshotMode;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides who runs a connection's statements: the vendor's driver, an {@link Execution} on the own source, or the catalogs. */
public record Router(Session session, Catalogs catalogs) {
    /** The other databases that statements may name. */
    public interface Catalogs {
        Set<String> lowerCaseNames();

        /** Those, in lower case, that a statement names. */
        Set<String> namedIn(Query query);

        /** Reads a statement, with the schema added to each name of the form {@code catalog.table}. */
        Planner.Candidate read(Session session, String sql, boolean prepared) throws SQLException;

        /** Whether it may read a cached view. */
        boolean mayHaveCopies(Planner.Candidate candidate);

        /** A query with the copies of its cached views in their places; empty if it has no such view. A run of it that is not started is to be followed by a live one. */
        Optional<Query> overCopies(Session session, Planner.Candidate candidate, boolean prepared) throws SQLException;

        CatalogRun federate(
                Session session, Query query, Request request, RemoteQuery.Bindings bindings, int timeoutSeconds);
    }

    /** A run of a statement that names other catalogs. */
    public interface CatalogRun extends Run {
        /** Ships the catalogs' rows, and has {@code sender} run the statement on the connection's own server. */
        <T> T write(Write.Sender<T> sender) throws SQLException;

        /** The result's columns, with no rows read; null if it is no query. */
        @Nullable
        ResultSetMetaData describe() throws SQLException;

        /** A statement of the own server's alone, with the same parameters and columns, that fails where it would read a catalog. */
        Sql standIn() throws SQLException;

        /** A statement for the vendor's driver that has the same parameters in the same places; null if there is none. */
        @Nullable
        String withSameParameters() throws SQLException;
    }

    public Planner.Candidate read(String sql, boolean prepared) throws SQLException {
        Planner.Candidate candidate = catalogs.read(session, sql, prepared);
        Span text = candidate.query().statement();
        // Where no server finishes the statement, Braid's is the only plan.
        if (text.is(0, "explain")
                && isFederated(candidate.query())
                && !session.user().connector().finishesStatements(session.user())) {
            int words = text.is(1, "analyze") ? 2 : 1;
            return session.read(
                    text.slice(0, words) + " FORMATTED " + text.rest(words).text(), prepared);
        }
        return candidate;
    }

    /** The fast path: the caps under which a statement goes to the vendor's driver with no planning; empty if it must be planned. */
    Optional<Caps> knownCaps(Planner.Candidate candidate) {
        return candidate.query().explain() == Query.Explain.NO && !isFederated(candidate.query())
                ? session.planner().knownCaps(candidate)
                : Optional.empty();
    }

    /** Whether a caller that passes rows on itself, and so needs no cap on them, may send a statement on the own source with nothing asked. */
    public boolean mayRelay(Planner.Candidate candidate) {
        return session.planner()
                        .knownCaps(candidate)
                        .filter(caps -> caps.seconds() == 0)
                        .isPresent()
                && !catalogs.mayHaveCopies(candidate);
    }

    /** Whether no rule could apply to a query, on a driver that Braid does not know. Such a driver is asked nothing about it. */
    boolean hasNoRuleFor(Planner.Candidate candidate) {
        Query query = candidate.query();
        if (session.user().vendor() != null || !candidate.read() || candidate.asked()) {
            return false;
        }
        boolean mayJoinInMemory = session.settings().snapshot() == SnapshotMode.NONE
                && TokenHeuristics.mayHaveRangeJoin(query.statement());
        return !mayJoinInMemory && query.explain() == Query.Explain.NO && !isFederated(query);
    }

    /** Whether it is no query, and the server may be sent another text for it. */
    public boolean mayChangeWrite(Planner.Candidate candidate) {
        Query query = candidate.query();
        return !candidate.read()
                && query.explain() == Query.Explain.NO
                && (isFederated(query)
                        ? !query.isRead()
                        : candidate.joiningWrite() && !session.planner().forwards(candidate));
    }

    public boolean isFederated(Query query) {
        return !catalogs.namedIn(query).isEmpty();
    }

    /** The run, not yet started, of any other statement. */
    Run route(Planner.Candidate candidate, Request request, RemoteQuery.Bindings bindings, int timeoutSeconds)
            throws SQLException {
        Query query = candidate.query();
        if (!isFederated(query)) {
            return new Execution(session, candidate, request, bindings, timeoutSeconds);
        }
        admitFederated(query);
        return catalogs.federate(session, query, request, bindings, timeoutSeconds);
    }

    /** Checks a statement that is about to go to the vendor's driver as text. */
    void admit(Planner.Candidate candidate, RemoteQuery.Bindings bindings) throws SQLException {
        Query query = candidate.query();
        if (query.explain() != Query.Explain.NO) {
            throw new SQLException(
                    "EXPLAIN FORMATTED gives a result. Run it with executeQuery or execute.",
                    SqlState.TOO_MANY_RESULTS.code());
        }
        if (isFederated(query)) {
            CatalogNames.requireOnlyRead(query, catalogs.namedIn(query));
            throw new SQLFeatureNotSupportedException(
                    "A statement that reads another catalog cannot be part of a batch. Execute it by itself.",
                    SqlState.FEATURE_NOT_SUPPORTED.code());
        }
        query.requireForwardable(catalogs.lowerCaseNames());
        query.requireExactTranslation(bindings::value);
        if (!candidate.read()) {
            session.marks().note(query.statement());
        }
    }

    /** Checks a statement that names other catalogs. */
    public void admitFederated(Query query) throws SQLException {
        if (!query.isRead() && SavedViews.refreshedBy(query).isEmpty()) {
            CatalogNames.requireOnlyRead(query, catalogs.namedIn(query));
            session.marks().note(query.statement());
        }
    }
}
