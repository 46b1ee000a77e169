package io.braid.driver.connector.warehouse;

import io.braid.driver.connector.standard.StandardCatalog;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.ValueReader;
import io.braid.rewriter.dialect.warehouse.Warehouse;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.Sql;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A warehouse, in whatever transaction gives it one moment. */
final class WarehouseCatalog extends StandardCatalog {
    private final Warehouse warehouse;

    WarehouseCatalog(Source.User user, Source source) {
        super(user, source);
        this.warehouse = (Warehouse) user.dialect();
    }

    @Override
    public void beginReadOnly() throws SQLException {
        if (warehouse.isolation() != Warehouse.Isolation.STATEMENT) {
            connection.setAutoCommit(false);
        }
        if (warehouse.isolation() == Warehouse.Isolation.READ_ONLY_TRANSACTION) {
            Probe.execute(connection, "SET TRANSACTION READ ONLY");
        }
    }

    @Override
    public void end() {}

    @Override
    public ValueReader values() {
        return ValueReader.TRUSTING;
    }

    @Override
    public List<Catalog.Column> columns(String table, Predicate<String> mentioned) throws SQLException {
        List<Catalog.Column> columns = super.columns(table, mentioned);
        if (columns.isEmpty() && user.isCatalog() && !connection.getAutoCommit()) {
            // The error may have ended the transaction, and another spelling is still to be tried.
            connection.rollback();
            beginReadOnly();
        }
        return columns;
    }

    @Override
    protected boolean isSinglePrecision(ResultSetMetaData metaData, int column) throws SQLException {
        return metaData.getColumnType(column) == Types.REAL;
    }

    @Override
    protected Catalog.Column column(String table, ResultSetMetaData metaData, int column) throws SQLException {
        Catalog.Column found = super.column(table, metaData, column);
        if (!found.type().equals(Type.TIMESTAMPTZ)
                && !(found.type().equals(Type.TIMESTAMP) && warehouse.isInstant(metaData.getColumnTypeName(column)))) {
            return found;
        }
        Optional<Sql> typeQuery = warehouse.timestampTypeQuery(found.name(), withoutRows(table));
        boolean isInstant = typeQuery.isEmpty()
                || warehouse.isInstant(String.valueOf(value(typeQuery.get().text())));
        return new Catalog.Column(found.name(), isInstant ? Type.TIMESTAMPTZ : Type.TIMESTAMP, found.sql());
    }
}
