package io.braid.driver.connector.postgres;

import io.braid.driver.spi.ConcurrentChange;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.SharedSnapshot;
import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot from {@code pg_export_snapshot}.
 *
 * @param tables what each table's name meant when the scan was planned
 * @param known null if the parts' own text keeps out a table that is attached later
 */
public record ExportedSnapshot(
        String id, Map<String, String> tables, @Nullable KnownTables known) implements SharedSnapshot {
    private static final Set<String> NO_SUCH_SNAPSHOT = Set.of(
            SqlState.INVALID_PARAMETER_VALUE.code(),
            SqlState.UNDEFINED_OBJECT.code(),
            SqlState.OBJECT_NOT_READY.code());

    /** Takes no locks: an {@code ALTER} that waited for them would block the very readers that they wait for. */
    public static ExportedSnapshot export(Connection holder, Split split) throws SQLException {
        begin(holder, "SET LOCAL idle_in_transaction_session_timeout = 0");
        return new ExportedSnapshot(
                PostgresSnapshotProvider.export(holder),
                Map.copyOf(split.tables().stream()
                        .collect(Collectors.toMap(TableMetadata::name, TableMetadata::identity))),
                split.mayGainTables() ? KnownTables.of(split) : null);
    }

    @Override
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
                Optional<String> now = SystemCatalog.read(
                                table.getKey(), Probe.text(statement.executeQuery(SystemCatalog.query(table.getKey()))))
                        .map(entry -> entry.metadata().identity());
                if (!now.equals(Optional.of(table.getValue()))) {
                    throw ConcurrentChange.error(table.getKey() + " was altered or rewritten during the scan");
                }
            }
        }
        return true;
    }

    @Override
    public void checkStarted(String part, Connection reader) throws SQLException {
        if (known != null) {
            known.checkStarted(new RemoteQuery(Sql.of(part), RemoteQuery.Bindings.NONE), reader);
        }
    }

    private static void begin(Connection connection, String more) throws SQLException {
        connection.setAutoCommit(false);
        Probe.execute(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; " + more);
    }
}
