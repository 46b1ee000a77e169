package io.braid.driver.jdbc;

import io.braid.driver.engine.Effect;
import io.braid.driver.engine.PlanText;
import io.braid.driver.jdbc.forward.ForwardingPreparedStatement;
import io.braid.driver.spi.RemoteQuery;
import io.braid.rewriter.Planner;
import io.braid.rewriter.query.Query;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A prepared statement. The vendor's is always prepared and bound too, so it does the checking and all that is forwarded. */
public class BraidPreparedStatement extends BraidStatement implements ForwardingPreparedStatement {
    private final PreparedStatement statement;
    private final Planner.Candidate candidate;
    private final WithText<PreparedStatement> prepare;
    private final Parameters parameters;

    BraidPreparedStatement(
            BraidConnection connection,
            PreparedStatement statement,
            ResultKind kind,
            Planner.Candidate candidate,
            WithText<PreparedStatement> prepare) {
        super(connection, statement, kind);
        this.statement = statement;
        this.candidate = candidate;
        this.prepare = prepare;
        this.parameters = new Parameters(candidate.query().parameterCount());
    }

    @Override
    public PreparedStatement delegate() {
        return (PreparedStatement) super.delegate();
    }

    @Override
    public void bind(int index, @Nullable Object value, Setter setter) throws SQLException {
        setter.apply((PreparedStatement) (Parameters.isPlainValue(value) ? local() : delegate()), index);
        parameters.set(index, value, setter);
    }

    @Override
    public void noteTargetType(int index) {
        parameters.noteConverted(index);
    }

    /** pgjdbc looks the name up at the server. */
    @Override
    public void setNull(int index, int sqlType, String typeName) throws SQLException {
        session.claim();
        ForwardingPreparedStatement.super.setNull(index, sqlType, typeName);
    }

    @Override
    public void clearParameters() throws SQLException {
        ((PreparedStatement) local()).clearParameters();
        parameters.clear();
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        return query(candidate, statement::executeQuery, prepare);
    }

    @Override
    public boolean execute() throws SQLException {
        return execute(candidate, statement::execute, prepare);
    }

    @Override
    public int executeUpdate() throws SQLException {
        return update(candidate, statement::executeUpdate, prepare, PreparedStatement::executeUpdate);
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        return update(candidate, statement::executeLargeUpdate, prepare, PreparedStatement::executeLargeUpdate);
    }

    @Override
    public void addBatch() throws SQLException {
        dispatcher.admit(candidate);
        ((PreparedStatement) local()).addBatch();
    }

    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        ResultSetMetaData open = metaDataOfOwnResult();
        if (open != null) {
            return open;
        }
        Query query = candidate.query();
        if (query.explain() != Query.Explain.NO) {
            return PlanText.of(List.of()).description().metaData();
        }
        return session.exclusively(() -> Optional.ofNullable(
                        router.isFederated(query)
                                ? dispatcher.federate(query).describe()
                                : session.describe(candidate, statement)))
                .orElse(null);
    }

    @Override
    public ParameterMetaData getParameterMetaData() throws SQLException {
        return session.exclusively(() -> {
            // A driver that must run a query to describe it knows no more of a parameter than its place.
            boolean isWorthAsking = router.isFederated(candidate.query())
                    && !session.user().connector().describesByRunning();
            String text = isWorthAsking ? dispatcher.federate(candidate.query()).withSameParameters() : null;
            if (text == null) {
                return statement.getParameterMetaData();
            }
            try (PreparedStatement described = session.connection().prepareStatement(text)) {
                return described.getParameterMetaData();
            }
        });
    }

    /** For a statement across databases, the vendor's statement is only a stand-in. */
    @Override
    public String toString() {
        return router.isFederated(candidate.query()) ? candidate.query().text() : super.toString();
    }

    @Override
    Query batchQuery() {
        return candidate.query();
    }

    @Override
    Effect batchEffect() {
        return super.batchEffect() == Effect.ANY ? Effect.ANY : Effect.of(candidate);
    }

    @Override
    RemoteQuery.Bindings bindings() {
        return parameters;
    }

    @Override
    @Nullable
    String whyVendorStatement() {
        String why = parameters.whyNotRepeatable();
        return why != null ? why : super.whyVendorStatement();
    }

    /** JDBC forbids giving a prepared statement another text. What then happens is up to the vendor. */
    @Override
    Planner.Candidate read(String sql) throws SQLException {
        return super.read(sql).unplanned();
    }
}
