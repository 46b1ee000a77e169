package io.braid.driver.connector.postgres;

import io.braid.driver.spi.Addition;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Can ask several questions in one round trip. */
final class PostgresProbe extends Probe {
    private static final String CLOCK = "SELECT (extract(epoch FROM clock_timestamp()) * 1e9)::int8";

    private final Map<Sql, List<List<@Nullable String>>> foreseen = new HashMap<>();

    PostgresProbe(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        super(user, bindings, scope);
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
                    Addition.READ,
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
    protected List<List<@Nullable String>> rows(Addition kind, RemoteQuery query) throws SQLException, Declined {
        List<List<@Nullable String>> answer = foreseen.remove(query.sql());
        return answer != null ? answer : super.rows(kind, query);
    }

    private static long nanos(ResultSet clock) throws SQLException {
        clock.next();
        return clock.getLong(1);
    }
}
