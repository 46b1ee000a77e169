package io.braid.it.twin;

import static io.braid.it.twin.Twin.JOIN;
import static org.assertj.core.api.Assertions.assertThat;

import com.mysql.cj.jdbc.exceptions.MySQLQueryInterruptedException;
import com.mysql.cj.jdbc.exceptions.MySQLStatementCancelledException;
import io.braid.it.Eventually;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** The things that a program does. Each is drawn once, and then done on both twins. */
final class Steps {
    private static final String SLOW =
            "SELECT count(*) AS endless FROM orders a JOIN orders b ON a.id + b.id <> 7 JOIN %s c ON c.id + b.id <> 9";

    private final Target target;
    private final Random random;
    private int lastId;

    /** @param isQuery whether it ends with a query, after which {@code FOUND_ROWS()} has a meaning */
    record Step(String name, boolean isQuery, Action action) {}

    interface Action {
        Object on(Twin twin) throws Exception;
    }

    Steps(Target target, Random random, int firstId) {
        this.lastId = firstId;
        this.target = target;
        this.random = random;
    }

    /** One step, or a few that are of interest together. */
    List<Step> next() {
        return switch (random.nextInt(15)) {
            case 0, 1, 2 -> List.of(transaction());
            case 3 -> List.of(setting());
            case 4 ->
                List.of(
                        step("rollback", this::rollBack),
                        oneTimeSetting(),
                        random.nextBoolean() ? write() : query(),
                        write());
            case 5 ->
                List.of(
                        step("rollback", this::rollBack),
                        random.nextBoolean() ? write() : lockingRead(),
                        otherBooks(),
                        query("SELECT count(*) FROM bookings"));
            case 6 -> growing();
            case 7, 8 -> List.of(write());
            case 9 -> List.of(write(), readsDiagnostics());
            case 11 -> List.of(stopped());
            case 10 -> List.of(step("rollback", this::rollBack), waitsForSeat());
            default -> List.of(query());
        };
    }

    private Step transaction() {
        return switch (random.nextInt(7)) {
            case 0, 1 -> {
                boolean on = random.nextBoolean();
                yield step("autocommit " + on, twin -> {
                    rollBack(twin);
                    twin.connection.setAutoCommit(on);
                    return on;
                });
            }
            case 2, 3 ->
                step("commit", twin -> {
                    twin.savepoints.clear();
                    twin.connection.commit();
                    return true;
                });
            case 4 ->
                step(
                        "savepoint",
                        twin -> twin.connection.getAutoCommit() || twin.savepoints.add(twin.connection.setSavepoint()));
            case 5 ->
                step("back to savepoint", twin -> {
                    if (!twin.savepoints.isEmpty()) {
                        twin.connection.rollback(twin.savepoints.removeLast());
                    }
                    return true;
                });
            default -> step("rollback", this::rollBack);
        };
    }

    private Step setting() {
        return execute(target.choose(
                pick(
                        "SET TimeZone = 'Asia/Tokyo'",
                        "RESET TimeZone",
                        "SET jit = on",
                        "SET enable_nestloop = on",
                        "SET default_transaction_isolation = 'repeatable read'",
                        "RESET default_transaction_isolation"),
                pick(
                        "SET time_zone = '+09:00'",
                        "SET time_zone = DEFAULT",
                        "SET tmp_table_size = 2097152",
                        "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED",
                        "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ")));
    }

    private Step oneTimeSetting() {
        return execute("SET TRANSACTION "
                + pick("READ ONLY", "READ ONLY", "ISOLATION LEVEL READ COMMITTED", "ISOLATION LEVEL SERIALIZABLE"));
    }

    private Step query() {
        int n = 1 + random.nextInt(900);
        return query(pick(
                "SELECT note FROM orders WHERE id = " + n,
                "SELECT o.note, p.x FROM orders o JOIN points p ON p.id = o.id WHERE o.id = " + n,
                "SELECT * FROM orders",
                "/* trace */ SELECT id, shipped FROM orders WHERE id > " + n + " -- end",
                "SELECT id, note FROM orders WITH ('numPartitions' 3)",
                "SELECT r.k, count(*)" + JOIN + " GROUP BY r.k",
                "SELECT p.id, r.k" + JOIN,
                "SELECT k, count(*) FROM located GROUP BY k",
                "SELECT count(*) FROM bookings",
                "SELECT nothing FROM orders",
                "SELECT p.x, c.name FROM points p JOIN crm.people c ON c.id = p.id WHERE p.id < " + n % 40,
                "SELECT p.x, reverse(c.name) FROM points p JOIN crm.people c ON c.id = p.x + 0",
                "SELECT count(*) FROM seats s WHERE EXISTS (SELECT 1 FROM crm.people c WHERE c.id = s.id * 2 AND c.id < 32)",
                target.choose(
                        "SELECT id, 1 / (id - 59000) FROM orders",
                        "SELECT SQL_CALC_FOUND_ROWS p.x FROM points p JOIN crm.people c ON c.id = p.id ORDER BY p.id LIMIT 3"),
                target.choose(
                        "SELECT 1",
                        "SELECT r.k, sum(CAST(concat(p.id, IF(p.id < 9, 'x', '')) AS SIGNED))" + JOIN
                                + " GROUP BY r.k")));
    }

    private Step lockingRead() {
        return query(pick(
                "SELECT id FROM seats WHERE id = 1 FOR UPDATE",
                "SELECT s.id FROM seats s JOIN crm.people c ON c.id = s.id WHERE s.id = 1 FOR UPDATE"
                        + target.choose(" OF s", "")));
    }

    private Step write() {
        int id = ++lastId;
        return execute(pick(
                "INSERT INTO totals VALUES (" + id + ", 1)",
                "INSERT INTO totals SELECT " + id + ", count(*) FROM orders WHERE id < 9",
                "INSERT INTO totals SELECT " + id + ", sum(r.k)" + JOIN,
                "INSERT INTO totals SELECT " + id + ", sum(k) FROM located",
                "INSERT INTO totals SELECT " + id
                        + ", count(reverse(c.name)) FROM points p JOIN crm.people c ON c.id = p.x + 0",
                "INSERT INTO totals SELECT " + id
                        + " * 1000 + p.id, length(c.name) FROM points p JOIN crm.people c ON c.id = p.id WHERE p.id < 4",
                target.choose(
                        "UPDATE points p SET k = p.k + 1 FROM ranges r WHERE p.x BETWEEN r.lo AND r.hi",
                        "UPDATE points p JOIN ranges r ON p.x BETWEEN r.lo AND r.hi SET p.k = p.k + 1")));
    }

    private Step readsDiagnostics() {
        return target == Target.POSTGRES
                ? query("SELECT sum(n) FROM log")
                : execute("INSERT INTO totals SELECT " + ++lastId + ", ROW_COUNT() FROM seats WHERE id = 1");
    }

    /** A statement is small until it is trusted. Then its view may come to have a side effect, and its result grows. */
    private List<Step> growing() {
        List<Step> steps = new ArrayList<>(List.of(
                step("rollback", this::rollBack),
                execute("CREATE OR REPLACE VIEW listed AS SELECT id, note FROM orders")));
        String sql = "SELECT id, note AS n" + ++lastId + " FROM listed WHERE id <= ";
        for (int rows = 1; rows < 5; rows++) {
            steps.add(query(sql + rows));
        }
        if (random.nextBoolean()) {
            steps.add(execute("CREATE OR REPLACE VIEW listed AS SELECT id, "
                    + target.choose("(note || 0 * counted(id))::varchar(100)", "CONCAT(note, 0 * counted(id))")
                    + " AS note FROM orders"));
        }
        steps.add(query(sql + Twin.ORDERS));
        return steps;
    }

    private Step otherBooks() {
        String sql = "INSERT INTO bookings VALUES (" + ++lastId + ", 3)";
        return step("other: " + sql, twin -> twin.other.createStatement().executeUpdate(sql));
    }

    /** It must see the booking of the client that it has waited for. */
    private Step waitsForSeat() {
        int id = ++lastId;
        String sql = "SELECT id AS awaited FROM seats s" + id + " WHERE id = 2 FOR UPDATE";
        return new Step("waits for a seat", true, twin -> {
            Sql.execute(
                    twin.other,
                    "BEGIN",
                    "SELECT id FROM seats WHERE id = 2 FOR UPDATE",
                    "INSERT INTO bookings VALUES (" + id + ", 2)");
            FutureTask<List<String>> waiting = inThread(() -> Sql.rows(twin.connection, sql));
            Eventually.soon(() ->
                    assertThat(waiting.isDone() || twin.isRunning("awaited")).isTrue());
            Sql.execute(twin.other, "COMMIT");
            return List.of(result(waiting), Sql.rows(twin.connection, "SELECT count(*) FROM bookings"));
        });
    }

    private Step stopped() {
        String sql = SLOW.formatted(pick("people", "crm.people"));
        return switch (random.nextInt(3)) {
            case 0 ->
                step("timeout: " + sql, twin -> {
                    try (Statement statement = twin.connection.createStatement()) {
                        statement.setQueryTimeout(1);
                        return statement.execute(twin.text(sql));
                    }
                });
            case 1 ->
                step("cancel: " + sql, twin -> {
                    try (Statement statement = twin.connection.createStatement()) {
                        FutureTask<Boolean> running = inThread(() -> statement.execute(twin.text(sql)));
                        Eventually.soon(() -> assertThat(running.isDone() || twin.isRunning("endless"))
                                .isTrue());
                        // pgjdbc sends only one cancel, which the server drops if it comes between two messages.
                        Thread.sleep(300);
                        statement.cancel();
                        return result(running);
                    } catch (MySQLQueryInterruptedException early) {
                        // Connector/J notes a cancel only once it has sent it, and now and then reads the error first.
                        throw new MySQLStatementCancelledException();
                    }
                });
            default -> closedMeanwhile();
        };
    }

    /** Whether the close or the query comes first is open, so only what follows is compared. */
    private Step closedMeanwhile() {
        String sql = pick(
                "SELECT * FROM orders", "SELECT * FROM crm.people WITH ('numPartitions' 2)", "SELECT count(*)" + JOIN);
        int millis = random.nextInt(30);
        return step("closed meanwhile: " + sql, twin -> {
            Statement statement = twin.connection.createStatement();
            FutureTask<Boolean> running = inThread(() -> statement.execute(twin.text(sql)));
            Thread.sleep(millis);
            statement.close();
            try {
                running.get();
            } catch (ExecutionException e) {
                // The close came first.
            }
            rollBack(twin);
            return Sql.rows(twin.connection, "SELECT count(*) FROM seats");
        });
    }

    private Object rollBack(Twin twin) throws SQLException {
        twin.savepoints.clear();
        if (!twin.connection.getAutoCommit()) {
            twin.connection.rollback();
        }
        return true;
    }

    private Step query(String sql) {
        boolean isPrepared = random.nextBoolean();
        return new Step(sql, true, twin -> {
            try (Statement statement = isPrepared
                            ? twin.connection.prepareStatement(twin.text(sql))
                            : twin.connection.createStatement();
                    ResultSet result = isPrepared
                            ? ((PreparedStatement) statement).executeQuery()
                            : statement.executeQuery(twin.text(sql))) {
                List<String> rows = Sql.rows(result).stream().sorted().toList();
                return rows.size() < 5 ? rows : rows.size() + " rows, " + rows.hashCode();
            }
        });
    }

    private static Step execute(String sql) {
        return step(sql, twin -> {
            try (Statement statement = twin.connection.createStatement()) {
                return statement.executeUpdate(twin.text(sql));
            }
        });
    }

    private static Step step(String name, Action action) {
        return new Step(name, false, action);
    }

    private static <T> FutureTask<T> inThread(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        new Thread(task).start();
        return task;
    }

    private static <T> T result(FutureTask<T> task) throws Exception {
        try {
            return task.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof SQLException failure ? failure : e;
        }
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
