package io.braid.driver.connector.duckdb;

import io.braid.driver.connector.standard.StandardCatalog;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.Source;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Type;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/** The driver cannot make an open connection read-only, so the transaction is begun in SQL. */
final class DuckDbCatalog extends StandardCatalog {
    DuckDbCatalog(Source.User user, Source source) {
        super(user, source);
    }

    @Override
    public void beginReadOnly() throws SQLException {
        Probe.execute(connection, "BEGIN TRANSACTION READ ONLY");
    }

    @Override
    public void end() throws SQLException {
        Probe.execute(connection, "ROLLBACK");
    }

    /** Its errors have no codes. */
    @Override
    protected boolean isNoSuchTable(SQLException e) {
        return true;
    }

    /** The driver's own text of a time has been through the JVM's zone and calendar. */
    @Override
    protected Catalog.StoredColumn column(String table, ResultSetMetaData metaData, int column) throws SQLException {
        Catalog.StoredColumn found = widened(super.column(table, metaData, column));
        boolean asText = found.type().isTime()
                || found.type().is(Type.Kind.TIME)
                || found.type().is(Type.Kind.OPAQUE);
        return asText ? new Catalog.StoredColumn(found.name(), found.type(), "CAST({0} AS VARCHAR)") : found;
    }

    /** JDBC has no types for its widest integers. */
    static Catalog.StoredColumn widened(Catalog.StoredColumn column) {
        return column.type().name().matches("UBIGINT|U?HUGEINT")
                ? new Catalog.StoredColumn(column.name(), Type.numeric(Type.MAX_DIGITS, 0), column.sql())
                : column;
    }
}
