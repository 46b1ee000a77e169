package io.braid.driver.connector.standard;

import io.braid.driver.spi.CachedAnswers;
import io.braid.driver.spi.CatalogAccess;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.SnapshotProvider;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.TableReloadedException;
import io.braid.driver.spi.ValueReader;
import io.braid.driver.support.Unsupported;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A catalog of which only what JDBC tells is known. */
public class StandardCatalog implements CatalogAccess {
    private static final int UNKNOWN_SCALE = 18;
    private static final Pattern NO_SUCH_TABLE = Pattern.compile("42000|42P01|42S02|3F000|S0002");
    private static final Pattern PLAIN_TEXT = Pattern.compile("(?i).*char.*|string|text");

    protected final Source.User user;
    protected final Source source;
    protected final Connection connection;
    protected CachedAnswers answers = new CachedAnswers();

    public StandardCatalog(Source.User user, Source source) {
        this.user = user;
        this.source = source;
        this.connection = user.connection();
    }

    @Override
    public void beginReadOnly() throws SQLException {
        connection.setAutoCommit(false);
        connection.setReadOnly(true);
        if (connection.getMetaData().supportsTransactionIsolationLevel(Connection.TRANSACTION_REPEATABLE_READ)) {
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        }
    }

    /** So that the rollback also ends a transaction that was begun in SQL. */
    @Override
    public void end() throws SQLException {
        connection.setAutoCommit(false);
    }

    @Override
    public @Nullable AutoCloseable holdSnapshot(List<Sql> queries) throws SQLException {
        if (queries.size() == 1 || isInOwnTransaction()) {
            return () -> {};
        }
        SnapshotProvider snapshots = source.snapshots();
        try {
            return snapshots == null || !source.metadata().canHoldSnapshot() ? null : snapshots.holdSnapshot(queries);
        } catch (Declined | TableReloadedException unknown) {
            return null;
        }
    }

    @Override
    public @Nullable String defaultSchema() throws SQLException {
        if (hasDatabasesAsSchemas()) {
            return Unsupported.name(connection::getCatalog);
        }
        return Unsupported.name(onlySchema() != null ? this::onlySchema : connection::getSchema);
    }

    @Override
    public ValueReader values() {
        return new CheckedValues();
    }

    @Override
    public List<Catalog.StoredColumn> columns(String table, Predicate<String> mentioned) throws SQLException {
        List<Catalog.StoredColumn> columns = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery(withoutRows(table).text())) {
            ResultSetMetaData metaData = none.getMetaData();
            for (int i = 1; i <= metaData.getColumnCount(); i++) {
                columns.add(column(table, metaData, i));
            }
            Probe.finish(none);
        } catch (SQLException e) {
            if (!isNoSuchTable(e)) {
                throw e;
            }
            return List.of();
        }
        return columns;
    }

    /** Whether all its queries run in the transaction that {@link #beginReadOnly} began. */
    protected boolean isInOwnTransaction() throws SQLException {
        return user.isCatalog() && !connection.getAutoCommit();
    }

    protected boolean isNoSuchTable(SQLException e) {
        return e instanceof SQLSyntaxErrorException
                || NO_SUCH_TABLE.matcher(String.valueOf(e.getSQLState())).matches();
    }

    protected Catalog.StoredColumn column(String table, ResultSetMetaData metaData, int column) throws SQLException {
        return new Catalog.StoredColumn(metaData.getColumnLabel(column), type(metaData, column), "{0}");
    }

    /** Some drivers call a double a {@code REAL}. */
    protected boolean isSinglePrecision(ResultSetMetaData metaData, int column) throws SQLException {
        return Float.class.getName().equals(metaData.getColumnClassName(column));
    }

    protected static Sql withoutRows(String table) {
        return Sql.of("SELECT * FROM " + table + " WHERE 1 = 0");
    }

    /** Asks a question without whose answer the statement cannot run. */
    public final List<List<@Nullable String>> rows(String sql) throws SQLException {
        return answers.answer(sql, () -> ask(sql));
    }

    @Override
    public boolean hasRecalled() {
        return answers.isRecalled();
    }

    @Override
    public void confirmAnswers() throws SQLException {
        answers.confirm(this::ask);
    }

    protected List<List<@Nullable String>> ask(String sql) throws SQLException {
        ready();
        try {
            return source.metadata().rows(Sql.of(sql));
        } catch (Declined declined) {
            throw new SQLException(
                    "Cannot plan the statement: " + declined.reason() + ".", SqlState.SYNTAX_OR_ACCESS.code());
        }
    }

    public final @Nullable String value(String sql) throws SQLException {
        return rows(sql).get(0).get(0);
    }

    private Type type(ResultSetMetaData metaData, int column) throws SQLException {
        String name = metaData.getColumnTypeName(column);
        int precision = metaData.getPrecision(column);
        int scale = metaData.getScale(column);
        return switch (metaData.getColumnType(column)) {
            case Types.BOOLEAN, Types.BIT -> Type.BOOLEAN;
            case Types.TINYINT, Types.SMALLINT -> Type.of(Kind.SMALLINT);
            case Types.INTEGER -> Type.INTEGER;
            case Types.BIGINT -> Type.BIGINT;
            case Types.NUMERIC, Types.DECIMAL ->
                precision > 0 && precision <= Type.MAX_DIGITS && scale >= 0
                        ? Type.numeric(precision, scale)
                        : Type.numeric(Type.MAX_DIGITS, UNKNOWN_SCALE).floating();
            case Types.REAL, Types.FLOAT -> isSinglePrecision(metaData, column) ? Type.of(Kind.REAL) : Type.DOUBLE;
            case Types.DOUBLE -> Type.DOUBLE;
            case Types.CHAR, Types.NCHAR -> Type.of(Kind.CHAR, precision);
            // Drivers also report their JSON and array types so, and those must not be compared at the source.
            case Types.VARCHAR, Types.NVARCHAR ->
                PLAIN_TEXT.matcher(name).matches() ? Type.of(Kind.VARCHAR, precision) : Type.TEXT;
            case Types.LONGVARCHAR, Types.LONGNVARCHAR, Types.CLOB, Types.NCLOB -> Type.TEXT;
            case Types.DATE -> Type.DATE;
            case Types.TIME -> Type.of(Kind.TIME);
            case Types.TIMESTAMP -> Type.TIMESTAMP;
            case Types.TIMESTAMP_WITH_TIMEZONE -> Type.TIMESTAMPTZ;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Type.of(Kind.BINARY);
            default -> Type.opaque(name);
        };
    }
}
