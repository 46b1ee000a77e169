package io.braid.driver.connector.postgres;

import static java.util.Objects.requireNonNull;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.Vendor;
import io.braid.driver.support.Resources;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An error ends a PostgreSQL transaction, so in the user's a question runs inside a savepoint, in the same round trip. */
final class PostgresProbe extends Probe {
    private static final String CLOCK = "SELECT (extract(epoch FROM clock_timestamp()) * 1e9)::int8";

    private final Vendor vendor;
    private final Map<Sql, List<List<@Nullable String>>> foreseen = new HashMap<>();

    PostgresProbe(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        super(user, bindings, scope);
        this.vendor = requireNonNull(user.vendor());
    }

    /** Asks all these in one round trip, and keeps each answer until {@link #rows} asks for it. If any fails, each will be asked by itself. */
    void foresee(List<Sql> questions) throws SQLException {
        List<Sql> batch = questions.stream()
                .filter(question -> !foreseen.containsKey(question))
                .distinct()
                .toList();
        if (batch.size() < 2) {
            return;
        }
        long start = System.nanoTime();
        try {
            // The server's own time is no part of the link's.
            long atServer = ask(
                    new RemoteQuery(Sql.format(CLOCK + "; %s\n; " + CLOCK, Sql.join("\n; ", batch)), bindings()),
                    first -> {
                        Statement statement = first.getStatement();
                        long before = nanos(first);
                        for (Sql question : batch) {
                            statement.getMoreResults();
                            foreseen.put(question, text(statement.getResultSet()));
                        }
                        statement.getMoreResults();
                        return nanos(statement.getResultSet()) - before;
                    });
            delay().note(System.nanoTime() - start - atServer);
        } catch (Declined oneHasFailed) {
            foreseen.clear();
        }
    }

    boolean hasForeseen(Sql question) {
        return foreseen.containsKey(question);
    }

    @Override
    protected List<List<@Nullable String>> rows(RemoteQuery query) throws SQLException, Declined {
        List<List<@Nullable String>> answer = foreseen.remove(query.sql());
        return answer != null ? answer : super.rows(query);
    }

    private static long nanos(ResultSet clock) throws SQLException {
        clock.next();
        return clock.getLong(1);
    }

    @Override
    public <T> T run(RemoteQuery query, Answer<T> answer) throws SQLException {
        Vendor.Transaction before = vendor.transaction();
        if (before == Vendor.Transaction.FAILED
                || (before == Vendor.Transaction.NONE && connection().getAutoCommit())) {
            return super.run(query, answer);
        }
        try {
            return super.run(
                    new RemoteQuery(
                            Sql.format("SAVEPOINT braid_probe; %s; RELEASE braid_probe", query.sql()),
                            query.bindings()),
                    answer);
        } catch (SQLException e) {
            if (vendor.transaction() == Vendor.Transaction.FAILED) {
                Resources.closeAfter(e, () -> execute(connection(), "ROLLBACK TO braid_probe; RELEASE braid_probe"));
            }
            throw e;
        }
    }
}
