package io.braid.driver.connector.postgres;

import io.braid.driver.spi.Addition;
import io.braid.driver.spi.ConcurrentChange;
import io.braid.driver.spi.Gate;
import io.braid.driver.spi.JdbcMetadata;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.ReaderGroup;
import io.braid.driver.spi.TableReloadedException;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * Guards a snapshot that Braid holds on one connection. {@code REPEATABLE READ} takes it before any lock, and a table that is
 * truncated, rewritten or replaced in between looks empty.
 */
public final class PostgresSnapshot {
    // The catalog's rows are those of the snapshot, whereas its functions answer for the present.
    static final String CHANGED_TABLE = """
            SELECT min(present.identity)
            FROM pg_catalog.pg_locks held
              CROSS JOIN pg_catalog.pg_identify_object('pg_catalog.pg_class'::regclass, held.relation, 0) present
              LEFT JOIN pg_catalog.pg_class c ON c.oid = held.relation
              LEFT JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE held.pid = pg_backend_pid() AND held.locktype = 'relation' AND held.mode = 'AccessShareLock'
              AND held.relation >= %s AND present.type IN ('table', 'view', 'materialized view')
              AND (c.oid IS NULL OR c.relfilenode <> pg_relation_filenode(c.oid)
                OR (c.relpersistence <> 't' AND format('%%I.%%I', n.nspname, c.relname) <> present.identity)
                OR (NOT c.relispartition AND pg_get_partition_constraintdef(c.oid) IS NOT NULL))""".formatted(PostgresSession.FIRST_USER_OID);

    /**
     * No lock stops a schema from being renamed or a partition from being attached. So the query itself looks for that, once it has
     * found its tables and before its first row. A changed table's name is no setting, and asking for it fails the query.
     */
    static final ReaderGroup.Check BEFORE_FIRST_ROW = new ReaderGroup.Check() {
        @Override
        public Sql guarded(Sql query) {
            return Sql.format(
                    "SELECT * FROM (%s\n) braid_checked WHERE (SELECT current_setting((%s) || ' was replaced') IS NULL)",
                    query, Sql.of(CHANGED_TABLE));
        }

        @Override
        public SQLException explain(SQLException failure) {
            if (!SqlState.UNDEFINED_OBJECT.isOf(failure)) {
                return failure;
            }
            SQLException changed = ConcurrentChange.betweenParts("a table was replaced or attached meanwhile");
            changed.initCause(failure);
            return changed;
        }
    };

    private PostgresSnapshot() {}

    /** Locks all that the queries read, and then {@linkplain #requireCurrent checks} it. */
    public static void pin(JdbcMetadata metadata, List<Sql> queries)
            throws SQLException, Declined, TableReloadedException {
        metadata.rows(Sql.join(
                "; ",
                queries.stream().map(query -> Sql.format("EXPLAIN %s", query)).toList()));
        requireCurrent(metadata);
    }

    /** Throws if a table that the transaction has locked is not the one that its snapshot knows. */
    private static void requireCurrent(JdbcMetadata metadata) throws SQLException, Declined, TableReloadedException {
        String changed = metadata.rows(Sql.of(CHANGED_TABLE)).get(0).get(0);
        if (changed != null) {
            throw new TableReloadedException(changed);
        }
    }

    /** For after the last query, as no lock stops a schema from being renamed or a partition from being attached. */
    public static void checkAtEnd(Gate gate, Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            String changed = Probe.text(gate.pass(Addition.CATALOG, () -> statement.executeQuery(CHANGED_TABLE)))
                    .get(0)
                    .get(0);
            if (changed != null) {
                throw ConcurrentChange.betweenParts(changed + " was replaced or attached meanwhile");
            }
        }
    }
}
