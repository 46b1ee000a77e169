package io.braid.driver.connector.mysql;

import io.braid.driver.connector.standard.StandardCatalog;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.ValueReader;
import io.braid.rewriter.dialect.mysql.MySqlDialect;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.SqlState;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** MySQL in a statement across databases. A catalog stays in autocommit, where readers can be used. */
final class MySqlCatalog extends StandardCatalog implements ValueReader {
    private static final int OUT_OF_RANGE = 1690;

    MySqlCatalog(Source.User user, Source source) {
        super(user, source);
    }

    @Override
    public void beginReadOnly() throws SQLException {
        connection.setAutoCommit(user.copiesRows());
        Probe.execute(
                connection,
                "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ"
                        + ((MySqlDialect) user.dialect()).readOnlyClause());
    }

    @Override
    public List<Catalog.Column> columns(String table, Predicate<String> mentioned) throws SQLException {
        return MySqlColumns.of(table, connection, user.dialect().lexicalRules(true));
    }

    @Override
    public ValueReader values() {
        return this;
    }

    /** The drivers would call any number but 0 true. */
    @Override
    public @Nullable String text(ResultSet row, int column, Type type) throws SQLException {
        if (!type.is(Type.Kind.BOOLEAN)) {
            return row.getString(column);
        }
        long number = row.getLong(column);
        return row.wasNull() ? null : Long.toString(number);
    }

    @Override
    public boolean rechecksTypes() {
        return true;
    }

    @Override
    public boolean hasDatabasesAsSchemas() {
        return true;
    }

    @Override
    public boolean hasUnicodeCase() {
        return true;
    }

    /** Connector/J reports an overflow as a truncation. */
    @Override
    public SQLException standardise(SQLException failure) {
        return failure.getErrorCode() == OUT_OF_RANGE
                ? new SQLDataException(failure.getMessage(), SqlState.OUT_OF_RANGE.code(), failure)
                : failure;
    }
}
