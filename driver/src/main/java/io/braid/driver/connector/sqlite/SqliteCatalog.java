package io.braid.driver.connector.sqlite;

import io.braid.driver.connector.standard.StandardCatalog;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.Source;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Type;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/** The driver cannot make an open connection read-only, so a pragma does. Any transaction sees one moment. */
final class SqliteCatalog extends StandardCatalog {
    private static final int SQL_ERROR = 1;

    SqliteCatalog(Source.User user, Source source) {
        super(user, source);
    }

    @Override
    public void beginReadOnly() throws SQLException {
        Probe.execute(connection, "PRAGMA query_only = ON");
        connection.setAutoCommit(false);
    }

    @Override
    public String onlySchema() {
        return "main";
    }

    @Override
    protected boolean isNoSuchTable(SQLException e) {
        return e.getErrorCode() == SQL_ERROR;
    }

    @Override
    protected Catalog.StoredColumn column(String table, ResultSetMetaData metaData, int column) throws SQLException {
        String name = metaData.getColumnLabel(column);
        Type type = SqliteTypes.declared(metaData, column);
        if (type == null) {
            type = SqliteTypes.stored(String.valueOf(value(
                    "SELECT group_concat(DISTINCT typeof(" + user.dialect().quote(name) + ")) FROM " + table)));
        }
        return new Catalog.StoredColumn(name, type, "{0}");
    }
}
