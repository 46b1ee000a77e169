package io.braid.it.generated;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Orders;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;

/** Makes the same calls, with results left open, on Braid and on the stock driver, and compares what each call gave. */
@PropertyDefaults(edgeCases = EdgeCasesMode.NONE)
class JdbcSequencesIT {
    // More than Braid's buffers hold at the least braid.memoryLimit.
    private static final int ROWS = 1_500;
    private static final String SCAN = "SELECT id, customer, REPEAT(note, 9) FROM orders%s WHERE id > %s ORDER BY id";

    private static final Set<Call> READS = Set.of(Call.NEXT, Call.NEXT_MANY, Call.READ_TO_END, Call.GET);

    private Database database;
    private int streamed;

    enum Call {
        SCAN,
        PARTITIONED_SCAN,
        PREPARED_SCAN,
        RANGE_JOIN,
        SMALL_QUERY,
        FAILING_QUERY,
        EXECUTE,
        UPDATE,
        BATCH,
        NEXT,
        NEXT_MANY,
        READ_TO_END,
        POSITION,
        METADATA,
        GET,
        GET_MISSING_COLUMN,
        UPDATE_ROW,
        CLOSE_RESULT,
        CLOSE_STATEMENT,
        MORE_RESULTS,
        MAX_ROWS,
        AUTOCOMMIT_OFF,
        AUTOCOMMIT_ON,
        COMMIT,
        ROLLBACK,
        SAVEPOINT,
        ROLLBACK_TO_SAVEPOINT,
        IS_VALID,
        LIST_KEYS
    }

    /** {@code slot} is one of two statements, with its last result. */
    record Step(Call call, int slot) {}

    @Provide
    Arbitrary<List<Step>> sequences() {
        Arbitrary<Call> calls = Arbitraries.oneOf(
                Arbitraries.of(Call.class),
                Arbitraries.of(Call.class),
                Arbitraries.of(Call.SCAN, Call.PARTITIONED_SCAN, Call.PREPARED_SCAN, Call.NEXT, Call.NEXT_MANY));
        return Combinators.combine(calls, Arbitraries.of(0, 1))
                .as(Step::new)
                .list()
                .ofMinSize(2)
                .ofMaxSize(16);
    }

    @Property(seed = "1")
    void onPostgres(@ForAll("sequences") List<Step> steps) throws SQLException {
        compare(Target.POSTGRES, steps);
    }

    @Property(seed = "2")
    void onMysql(@ForAll("sequences") List<Step> steps) throws SQLException {
        compare(Target.MYSQL, steps);
    }

    @Property(seed = "3")
    void withMariadbsDriver(@ForAll("sequences") List<Step> steps) throws SQLException {
        compare(Target.MARIADB, steps);
    }

    @AfterProperty
    void conclude() throws SQLException {
        database.close();
        assertThat(streamed).isPositive();
    }

    private void compare(Target target, List<Step> steps) throws SQLException {
        if (database == null) {
            database = Orders.in(target, ROWS);
            // Keeps the pool of readers between tries.
            database.braid("braid.threshold", "0", "braid.memoryLimit", "1MB");
        }
        List<String> expected;
        try {
            expected = trace(database.stock(), "", steps);
        } catch (RuntimeException e) {
            // MariaDB's driver itself breaks on getMoreResults after a failed query, which leaves nothing to match.
            Assume.that(!e.getStackTrace()[0].getClassName().startsWith("org.mariadb."));
            throw e;
        }
        try (PlanLog log = PlanLog.open()) {
            Connection braid = database.braid("braid.threshold", "0", "braid.memoryLimit", "1MB");
            List<String> actual = trace(braid, " WITH ('numPartitions' 3)", steps);
            for (int i = 0; i < expected.size(); i++) {
                assertThat(actual.get(i)).as("after %s", expected.subList(0, i)).isEqualTo(expected.get(i));
            }
            streamed +=
                    log.records().stream().anyMatch(plan -> plan.getMessage().contains("Scan ")) ? 1 : 0;
        }
    }

    private static List<String> trace(Connection connection, String hint, List<Step> steps) throws SQLException {
        try (connection) {
            Sql.execute(connection, "UPDATE orders SET customer = 0 WHERE id = 1 OR id = " + ROWS);
            Client client = new Client(connection, hint);
            List<String> trace = new ArrayList<>();
            List<Step> ending = List.of(
                    new Step(Call.READ_TO_END, 0),
                    new Step(Call.READ_TO_END, 1),
                    new Step(Call.SMALL_QUERY, 0),
                    new Step(Call.READ_TO_END, 0));
            for (Step step : Stream.concat(steps.stream(), ending.stream()).toList()) {
                try {
                    trace.add(step + " gave " + client.make(step.call, step.slot));
                } catch (SQLException e) {
                    trace.add(step + " threw " + e.getSQLState());
                }
            }
            return trace;
        }
    }

    private static final class Client {
        private final Connection connection;
        private final String hint;
        private final Statement[] statements = new Statement[2];
        private final ResultSet[] results = new ResultSet[2];
        private final PreparedStatement prepared;
        private Savepoint savepoint;

        Client(Connection connection, String hint) throws SQLException {
            this.connection = connection;
            this.hint = hint;
            this.prepared = connection.prepareStatement(SCAN.formatted("", "?"));
            for (int slot = 0; slot < 2; slot++) {
                statements[slot] = connection.createStatement();
                results[slot] = statements[slot].executeQuery(SCAN.formatted("", 0));
            }
        }

        Object make(Call call, int slot) throws SQLException {
            Statement statement = statements[slot];
            ResultSet result = results[slot];
            String update = "UPDATE orders SET customer = customer + 1 WHERE id = 1 OR id = " + ROWS;
            // MariaDB's driver goes on answering from a closed result, and Braid throws.
            if (READS.contains(call)
                    && result.isClosed()
                    && connection.getMetaData().getDriverName().startsWith("MariaDB")) {
                return "closed";
            }
            switch (call) {
                case SCAN -> results[slot] = statement.executeQuery(SCAN.formatted("", 0));
                case PARTITIONED_SCAN -> results[slot] = statement.executeQuery(SCAN.formatted(hint, 0));
                case PREPARED_SCAN -> {
                    prepared.setInt(1, slot);
                    results[slot] = prepared.executeQuery();
                }
                case RANGE_JOIN ->
                    results[slot] = statement.executeQuery(
                            "SELECT a.id, b.customer FROM orders a JOIN orders b ON a.id + 0 BETWEEN b.id AND b.id + 3 WHERE b.id < 9 AND a.id < 99 ORDER BY a.id, b.id");
                case SMALL_QUERY -> results[slot] = statement.executeQuery("SELECT sum(customer), 0 FROM orders");
                case FAILING_QUERY -> statement.executeQuery("SELECT missing FROM orders");
                case EXECUTE -> {
                    boolean hasResult = statement.execute(SCAN.formatted("", 0));
                    results[slot] = statement.getResultSet();
                    return hasResult + " " + statement.getUpdateCount();
                }
                case UPDATE -> {
                    return statement.executeUpdate(update) + " " + statement.getResultSet();
                }
                case BATCH -> {
                    statement.addBatch(update);
                    return Arrays.toString(statement.executeBatch());
                }
                case NEXT -> {
                    return read(result, 1);
                }
                case GET -> {
                    return result.getString(1);
                }
                case GET_MISSING_COLUMN -> {
                    return result.isClosed() || result.getRow() == 0 ? "no row" : result.getString(9);
                }
                case UPDATE_ROW -> {
                    if (!result.isClosed()) {
                        result.updateRow();
                    }
                }
                case NEXT_MANY -> {
                    return read(result, 700);
                }
                case READ_TO_END -> {
                    return read(result, Integer.MAX_VALUE);
                }
                case POSITION -> {
                    return result.isClosed()
                            ? "closed"
                            : List.of(
                                    result.getRow(),
                                    result.isBeforeFirst(),
                                    result.isFirst(),
                                    result.isLast(),
                                    result.isAfterLast());
                }
                case METADATA -> {
                    return result.isClosed() ? "closed" : Sql.metadata(result.getMetaData());
                }
                case CLOSE_RESULT -> result.close();
                case CLOSE_STATEMENT -> {
                    statement.close();
                    statements[slot] = connection.createStatement();
                }
                case MORE_RESULTS -> {
                    return statement.getMoreResults() + " " + statement.getUpdateCount();
                }
                case MAX_ROWS -> statement.setMaxRows(statement.getMaxRows() == 0 ? 800 : 0);
                case AUTOCOMMIT_OFF -> connection.setAutoCommit(false);
                case AUTOCOMMIT_ON -> connection.setAutoCommit(true);
                case COMMIT -> connection.commit();
                case ROLLBACK -> connection.rollback();
                case SAVEPOINT -> savepoint = connection.setSavepoint("mark");
                case ROLLBACK_TO_SAVEPOINT -> {
                    if (savepoint != null) {
                        connection.rollback(savepoint);
                    }
                }
                case IS_VALID -> {
                    return connection.isValid(5);
                }
                case LIST_KEYS -> {
                    return Sql.rows(connection.getMetaData().getPrimaryKeys(connection.getCatalog(), null, "orders"));
                }
            }
            return "nothing";
        }

        private static String read(ResultSet result, int most) throws SQLException {

            long hash = 0;
            int rows = 0;
            for (; rows < most && result.next(); rows++) {
                hash = hash * 31 + Objects.hash(result.getLong(1), result.getObject(2), result.wasNull());
            }
            return rows + " rows " + hash;
        }
    }
}
