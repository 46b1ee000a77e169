package io.braid.it.twin;

import io.braid.it.Database;
import io.braid.it.Orders;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.serve.Fronts;
import io.braid.testkit.Front;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * One of two equal databases, with a program's connection and another client's. Braid's twin reads {@code people} from a catalog, and the stock
 * driver's from a table of its own. The tables are large enough for each rule to fire under default settings.
 */
final class Twin implements AutoCloseable {
    static final int ORDERS = 60_000;
    static final String JOIN = " FROM points p JOIN ranges r ON p.x BETWEEN r.lo AND r.hi";

    final Target target;
    final Database database;
    final Connection connection;
    final Connection other;
    final Deque<Savepoint> savepoints = new ArrayDeque<>();

    private final Connection observer;
    private final Front front;
    private final String id;
    private final boolean isBraid;

    /** What the program connects with. */
    enum Route {
        STOCK,
        DRIVER,
        FRONT
    }

    Twin(Target target, Database catalog, Route route) throws Exception {
        this.target = target;
        this.isBraid = route != Route.STOCK;
        this.database = Orders.in(LoggingServer.database(target), target, ORDERS, schema(target));
        // By default, pgjdbc would be left to read so few orders itself.
        String threshold = target.choose("49999", "50000");
        this.front = route == Route.FRONT
                ? Fronts.before(database, "-Dbraid.catalog.crm.url=" + catalog.url(), "-Dbraid.threshold=" + threshold)
                : null;
        this.connection = switch (route) {
            case STOCK -> database.stock();
            case DRIVER -> database.braid("braid.catalog.crm.url", catalog.url(), "braid.threshold", threshold);
            case FRONT -> front.url().connect();
        };
        this.other = database.stock();
        this.observer = database.stock();
        this.id = Sql.rows(connection, target.choose("SELECT pg_backend_pid()", "SELECT CONNECTION_ID()"))
                .get(0);
        Sql.execute(other, target.choose("SET lock_timeout = '200ms'", "SET innodb_lock_wait_timeout = 1"));
    }

    /** The statements that make the table {@code people}. */
    static String[] people() {
        return new String[] {
            "CREATE TABLE people (id INT PRIMARY KEY, name VARCHAR(20))",
            "INSERT INTO people SELECT i, CONCAT('secret ', i) FROM " + Orders.numbers(3_000)
        };
    }

    /** The ways that Braid has taken. */
    List<String> ways(Database catalog) throws SQLException {
        try (Connection asker =
                front != null ? front.url().connect() : database.braid("braid.catalog.crm.url", catalog.url())) {
            return Sql.rows(asker, "SELECT DISTINCT way FROM braid.runtime.queries");
        }
    }

    /** The text for this twin's driver. */
    String text(String sql) {
        return isBraid ? sql : sql.replace("crm.people", "people").replaceAll(" WITH \\('[^)]*\\)", "");
    }

    /** What another client can see: sequences, the triggers' log, and locks on the tables. */
    List<String> fromOutside() throws SQLException {
        return Sql.rows(observer, target.choose("""
                SELECT 'calls ' || last_value || is_called FROM calls
                UNION ALL SELECT 'log ' || last_value FROM log_id_seq
                UNION ALL SELECT 'logged ' || count(*) FROM log
                UNION ALL SELECT 'state ' || state FROM pg_stat_activity WHERE pid = %1$s
                UNION ALL SELECT 'many locks' FROM pg_locks WHERE pid = %1$s HAVING count(*) > 100
                UNION ALL SELECT DISTINCT relname || ' ' || mode FROM pg_locks JOIN pg_class c ON c.oid = relation
                  WHERE pid = %1$s AND relnamespace = 'public'::regnamespace AND relkind = 'r' AND relname <> 'people' AND mode <> 'AccessShareLock'
                ORDER BY 1""".formatted(id), "SELECT COUNT(*), MAX(id) FROM log"));
    }

    long loggedTransactions() throws SQLException {
        return target == Target.POSTGRES ? 0 : LoggingServer.transactions(observer);
    }

    /** Whether the program's connection is running a statement with this word in it. */
    boolean isRunning(String word) throws SQLException {
        return !Sql.rows(
                        observer,
                        target.choose(
                                        "SELECT 1 FROM pg_stat_activity WHERE state = 'active' AND pid = %s AND query LIKE '%%%s%%'",
                                        "SELECT 1 FROM information_schema.PROCESSLIST WHERE ID = %s AND INFO LIKE '%%%s%%'")
                                .formatted(id, word))
                .isEmpty();
    }

    @Override
    public void close() throws SQLException {
        try (front) {
            database.close();
        }
    }

    private static String[] schema(Target target) {
        List<String> statements = new ArrayList<>(List.of(people()));
        statements.addAll(List.of(
                "CREATE TABLE points (id INT PRIMARY KEY, k INT, x INT)",
                "CREATE TABLE ranges (id INT PRIMARY KEY, k INT, lo INT, hi INT)",
                "INSERT INTO points SELECT i, 0, MOD(i * 7919, 7200) FROM " + Orders.numbers(8_000),
                "INSERT INTO ranges SELECT i, MOD(i, 3), i * 12, i * 12 + 9 FROM " + Orders.numbers(600),
                "CREATE TABLE seats (id INT PRIMARY KEY)",
                "INSERT INTO seats VALUES (1), (2), (3)",
                "CREATE TABLE bookings (id INT PRIMARY KEY, seat INT)",
                "CREATE TABLE log (id " + target.choose("serial", "INT AUTO_INCREMENT") + " PRIMARY KEY, n BIGINT)",
                "CREATE TABLE totals (id INT PRIMARY KEY, n BIGINT)",
                "CREATE VIEW located AS SELECT p.id, r.k" + JOIN,
                "CREATE VIEW listed AS SELECT id, note FROM orders"));
        statements.addAll(target.choose(
                List.of(
                        "CREATE SEQUENCE calls",
                        "CREATE FUNCTION counted(n int) RETURNS int LANGUAGE sql AS $$SELECT n + 0 * nextval('calls')::int$$",
                        "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN INSERT INTO log (n) VALUES (NEW.n); RETURN NEW; END$$",
                        "CREATE TRIGGER noted AFTER INSERT ON totals FOR EACH ROW EXECUTE FUNCTION note()",
                        "ANALYZE"),
                List.of(
                        "CREATE FUNCTION counted(n INT) RETURNS INT NO SQL BEGIN SET @calls = COALESCE(@calls, 0) + 1; RETURN n; END",
                        "CREATE TRIGGER noted AFTER INSERT ON totals FOR EACH ROW INSERT INTO log (n) VALUES (NEW.n)",
                        "ANALYZE TABLE points, ranges, people")));
        return statements.toArray(String[]::new);
    }
}
