package io.braid.driver.source;

import io.braid.rewriter.dialect.PostgresDialect;
import io.braid.rewriter.facts.TableFacts;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A PostgreSQL snapshot that other processes can join for as long as the connection that exported it stays open.
 *
 * @param tables what each table's name meant when the scan was planned
 */
public record ExportedSnapshot(String id, Map<String, String> tables) implements Serializable {
    private static final Set<String> NO_SUCH_SNAPSHOT = Set.of("22023", "42704", "55000");

    /** Takes no locks: an {@code ALTER} that waited for them would block the very readers that they wait for. */
    public static ExportedSnapshot export(Connection holder, List<TableFacts> tables) throws SQLException {
        begin(holder, "SET LOCAL idle_in_transaction_session_timeout = 0");
        return new ExportedSnapshot(
                PostgresLanes.export(holder),
                Map.copyOf(tables.stream().collect(Collectors.toMap(TableFacts::name, TableFacts::identity))));
    }

    /** Begins a transaction that sees the snapshot. Returns false if that has been released. */
    public boolean join(Connection reader) throws SQLException {
        try {
            begin(reader, "SET TRANSACTION SNAPSHOT " + PostgresDialect.string(id));
        } catch (SQLException e) {
            if (NO_SUCH_SNAPSHOT.contains(String.valueOf(e.getSQLState()))) {
                return false;
            }
            throw e;
        }
        try (Statement statement = reader.createStatement()) {
            statement.execute(
                    "SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL jit = off; SET LOCAL enable_tidscan = on");
            for (Map.Entry<String, String> table : tables.entrySet()) {
                // Locks it, so that the check holds until the read ends.
                statement.execute("SELECT FROM " + table.getKey() + " LIMIT 0");
                Optional<String> now = PostgresCatalog.read(
                                table.getKey(), statement.executeQuery(PostgresCatalog.query(table.getKey())))
                        .map(entry -> entry.facts().identity());
                if (!now.equals(Optional.of(table.getValue()))) {
                    throw new SQLException(
                            table.getKey() + " was altered or rewritten during the scan. Run it again.", "40001");
                }
            }
        }
        return true;
    }

    private static void begin(Connection connection, String more) throws SQLException {
        connection.setAutoCommit(false);
        Probe.execute(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; " + more);
    }
}
