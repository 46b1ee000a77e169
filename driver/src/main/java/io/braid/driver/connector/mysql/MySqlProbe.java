package io.braid.driver.connector.mysql;

import static java.util.Objects.requireNonNull;

import io.braid.driver.engine.Answer;
import io.braid.driver.pool.Lease;
import io.braid.driver.spi.Addition;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.Gate;
import io.braid.driver.spi.JdbcMetadata;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.ReaderGroup;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.driver.support.Resources;
import io.braid.rewriter.dialect.mysql.MySqlDialect;
import io.braid.rewriter.sql.Declined;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks a reader what the {@link MySqlGate} would not let through. MySQL gives many errors a general SQLState, so they are told apart by their numbers. */
final class MySqlProbe extends Probe {
    private static final int LOCK_TIMEOUT = 1205;
    private static final Set<Integer> ACCESS_ERRORS = Set.of(1044, 1142, 1143, 1203, LOCK_TIMEOUT, 1226, 1227, 1345);

    private final Source.User user;
    private final CancellationScope scope;
    private final MySqlSession session;

    MySqlProbe(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        super(user, bindings, scope);
        this.user = user;
        this.scope = scope;
        this.session =
                new MySqlSession(this, requireNonNull(user.vendor()), (MySqlDialect) user.dialect(), user.marks());
    }

    MySqlSession session() {
        return session;
    }

    /** Null on a connection of Braid's own. */
    @Nullable
    MySqlGate programsGate() {
        return gate() instanceof MySqlGate programs ? programs : null;
    }

    @Override
    public <T> T run(Addition kind, RemoteQuery query, Answer<T> answer) throws SQLException {
        MySqlGate gate = programsGate();
        if (gate == null || !gate.wouldShow(kind, session)) {
            return runWhole(kind, query, answer);
        }
        if (kind == Addition.EXACT_READ) {
            throw new Gate.Refused(
                    "reading its rows beforehand would start the transaction's snapshot (use autocommit, or READ COMMITTED)");
        }
        try {
            return send(gate.reader(user.pool(), session), query, answer);
        } catch (SQLException e) {
            throw isFatal(e)
                    ? new Gate.Refused("a reader would not answer a question about it (" + summary(e) + ")")
                    : e;
        }
    }

    /** It leaves the program's connection alone, which may be running a statement meanwhile. */
    <T> T askReader(JdbcMetadata.ReaderInquiry<T> inquiry) throws SQLException, Declined {
        MySqlGate gate = programsGate();
        List<Lease> leases = gate == null ? List.of() : user.pool().reserve(1, 1);
        if (gate == null || leases.isEmpty()) {
            throw ReaderGroup.noFreeConnection();
        }
        try (Lease lease = leases.get(0)) {
            lease.limitSilence(ReaderGroup.SETUP_TIMEOUT_MILLIS);
            Connection reader = lease.connection(false);
            for (String sql : gate.whereabouts()) {
                lease.noteChanged();
                execute(reader, sql);
            }
            return inquiry.ask(Source.User.of(reader, user.dialect(), user.pool(), user.delay(), lease)
                    .open(bindings(), scope)
                    .metadata());
        } catch (SQLException e) {
            scope.check();
            throw new Declined("a reader would not answer a question about it (" + summary(e) + ")");
        }
    }

    /** The session's limit on rows is for the program's queries, so it is lifted while one of ours runs. */
    private <T> T runWhole(Addition kind, RemoteQuery query, Answer<T> answer) throws SQLException {
        String limit = session.knownRowLimit();
        if (limit == null) {
            return super.run(kind, query, answer);
        }
        String restoring = "SET " + MySqlSettings.ROW_LIMIT + " = " + limit;
        gate().execute(Addition.SETTING, MySqlSettings.LIFT_LIMIT);
        T whole;
        try {
            whole = super.run(kind, query, answer);
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, () -> gate().execute(Addition.SETTING, restoring));
            throw e;
        }
        gate().execute(Addition.SETTING, restoring);
        return whole;
    }

    @Override
    protected boolean isFatal(SQLException e) {
        return super.isFatal(e) || e.getErrorCode() == LOCK_TIMEOUT;
    }

    @Override
    protected boolean isAboutAccess(SQLException e) {
        return super.isAboutAccess(e) || ACCESS_ERRORS.contains(e.getErrorCode());
    }
}
