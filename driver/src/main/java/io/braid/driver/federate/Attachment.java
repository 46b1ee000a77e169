package io.braid.driver.federate;

import io.braid.driver.exec.Session;
import io.braid.driver.source.Lanes;
import io.braid.driver.source.PostgresSnapshot;
import io.braid.driver.source.Reloaded;
import io.braid.driver.source.Source;
import io.braid.driver.source.Watch;
import io.braid.driver.vendor.RemoteQuery;
import io.braid.rewriter.Declined;
import io.braid.rewriter.dialect.Dialect;
import io.braid.rewriter.dialect.MySqlDialect;
import io.braid.rewriter.dialect.warehouse.Warehouse;
import io.braid.rewriter.facts.Column;
import io.braid.rewriter.facts.Facts;
import io.braid.rewriter.federate.model.Catalog;
import io.braid.rewriter.federate.model.Engine;
import io.braid.rewriter.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One source, for the length of one federated statement. */
final class Attachment implements Catalog, AutoCloseable {
    private final @Nullable String name;
    private final Session session;
    private final Connection connection;
    private final Source source;
    private final @Nullable CatalogLease lease;
    private final BoundTables tables = new BoundTables(this::lookUp);
    private @Nullable Boolean unicodeCase;

    Attachment(
            @Nullable String name, Session session, Connection connection, Watch watch, @Nullable CatalogLease lease) {
        this.name = name;
        this.session = session;
        this.connection = connection;
        this.source = Source.of(session.user(), RemoteQuery.Binder.NONE, watch);
        this.lease = lease;
    }

    /** Braid's own connection to the source, on which queries stream and split as any others do. */
    Connection connection() {
        return connection;
    }

    Engine engine() {
        return Engine.of(dialect());
    }

    /** MySQL stays in autocommit, where readers can be used; the others get a transaction, which leaves no trace. */
    void beginReadOnly() throws SQLException {
        Connection vendor = session.connection();
        if (dialect() instanceof Warehouse warehouse) {
            if (warehouse.isolation() != Warehouse.Isolation.STATEMENT) {
                vendor.setAutoCommit(false);
            }
            if (warehouse.isolation() == Warehouse.Isolation.READ_ONLY_TRANSACTION) {
                execute("SET TRANSACTION READ ONLY");
            }
            return;
        }
        if (engine() == Engine.OTHER) {
            vendor.setAutoCommit(false);
            vendor.setReadOnly(true);
            if (vendor.getMetaData().supportsTransactionIsolationLevel(Connection.TRANSACTION_REPEATABLE_READ)) {
                vendor.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            }
            return;
        }
        vendor.setAutoCommit(engine() == Engine.MYSQL && session.user().copiesRows());
        execute((engine() == Engine.MYSQL ? "SET SESSION" : "SET") + " TRANSACTION ISOLATION LEVEL REPEATABLE READ"
                + (dialect() instanceof MySqlDialect mySql ? mySql.readOnlyClause() : ", READ ONLY"));
    }

    /** Lets other statements have the connection as soon as its one open result no longer reads from it. */
    void shareWhenDrained(ResultSet result) throws SQLException {
        if (engine() == Engine.POSTGRES) {
            // Ends the transaction, so that an open result holds no locks.
            connection.setAutoCommit(true);
            // pgjdbc would ask for these later, in the middle of another statement's transaction.
            ResultColumns.copyOf(result.getMetaData());
            if (result.getMetaData().getColumnCount() > 0) {
                result.getMetaData().isNullable(1);
            }
        }
        if (lease != null && session.user().vendor() != null) {
            session.whenDrained(lease::share);
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = session.connection().createStatement()) {
            statement.execute(sql);
        }
    }

    /** Makes these queries see the same data until the result is closed; null if only a single statement can. */
    @Nullable
    AutoCloseable holdSnapshot(List<Sql> queries) throws SQLException {
        if (hasPostgresSnapshot()) {
            try {
                PostgresSnapshot.pin(source.facts(), queries);
            } catch (Declined | Reloaded outdated) {
                giveUpSnapshot();
                return null;
            }
            return queries.size() == 1 ? () -> {} : () -> PostgresSnapshot.checkAtEnd(session.connection());
        }
        if (queries.size() == 1 || (name != null && !session.connection().getAutoCommit())) {
            return () -> {};
        }
        Lanes lanes = source.lanes();
        try {
            return lanes == null || !source.facts().canHoldSnapshot() ? null : lanes.holdSnapshot(queries);
        } catch (Declined | Reloaded unknown) {
            return null;
        }
    }

    /** Whether the query that has just run met a reload. If so, it will see the new rows when it is run again. */
    boolean mustReadAgain() throws SQLException {
        if (!hasPostgresSnapshot()) {
            return false;
        }
        session.claim();
        try {
            PostgresSnapshot.requireCurrent(source.facts());
            return false;
        } catch (Declined | Reloaded outdated) {
            giveUpSnapshot();
            return true;
        }
    }

    private boolean hasPostgresSnapshot() {
        return name != null && engine() == Engine.POSTGRES;
    }

    /** Under {@code READ COMMITTED}, a statement takes its snapshot once it has its locks. */
    private void giveUpSnapshot() throws SQLException {
        connection.rollback();
        execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY");
    }

    /** For after the rows have been read. */
    void requireSameTypes() throws SQLException {
        if (engine() == Engine.POSTGRES || engine() == Engine.MYSQL) {
            tables.requireSameTypes();
        }
    }

    @Override
    public @Nullable String name() {
        return name;
    }

    @Override
    public Dialect dialect() {
        return session.user().dialect();
    }

    @Override
    public Facts facts() {
        return source.facts();
    }

    @Override
    public List<Column> columns(String table, Predicate<String> mentioned) throws SQLException {
        return tables.columns(table, mentioned);
    }

    private List<Column> lookUp(String table, Predicate<String> mentioned) throws SQLException {
        List<Column> columns = switch (engine()) {
            case POSTGRES -> PostgresColumns.of(table, mentioned, this);
            case MYSQL -> MySqlColumns.of(table, session.connection());
            default -> JdbcColumns.of(table, session.connection(), dialect());
        };
        if (columns.isEmpty()
                && name != null
                && engine() == Engine.WAREHOUSE
                && !session.connection().getAutoCommit()) {
            // The error may have ended the transaction, and another spelling is still to be tried.
            session.connection().rollback();
            beginReadOnly();
        }
        return columns;
    }

    /** Turkish and Azeri have an i of their own, and ICU maps some letters to two. */
    @Override
    public boolean hasUnicodeCase() throws SQLException {
        if (unicodeCase == null) {
            unicodeCase = engine() == Engine.MYSQL
                    || (engine() == Engine.POSTGRES
                            && "iéßi"
                                    .equals(
                                            value(
                                                    "SELECT lower('IÉ' COLLATE \"default\") || upper('ß' COLLATE \"default\") || lower('İ' COLLATE \"default\")")));
        }
        return unicodeCase;
    }

    List<List<@Nullable String>> rows(String sql) throws SQLException {
        try {
            return source.facts().rows(Sql.of(sql));
        } catch (Declined declined) {
            throw new SQLException("Cannot plan the statement: " + declined.reason() + ".", "42000");
        }
    }

    @Nullable
    String value(String sql) throws SQLException {
        return rows(sql).get(0).get(0);
    }

    @Override
    public void close() throws SQLException {
        if (lease != null) {
            lease.close();
        }
    }
}
