package io.braid.driver.connector.warehouse;

import io.braid.driver.connector.standard.PlainCatalog;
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
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A warehouse, in whatever transaction gives it one moment. */
final class WarehouseCatalog extends PlainCatalog {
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

    /** A driver for a source that has no transactions may say that autocommit is off. */
    @Override
    protected boolean isInOwnTransaction() {
        return user.isCatalog() && warehouse.isolation() != Warehouse.Isolation.STATEMENT;
    }

    /** They all have schemas, whatever their drivers say. */
    @Override
    public @Nullable String impliedSchema() {
        return null;
    }

    @Override
    public ValueReader values() {
        return new WarehouseValues();
    }

    @Override
    protected boolean isSinglePrecision(ResultSetMetaData metaData, int column) throws SQLException {
        return metaData.getColumnType(column) == Types.REAL || warehouse.hasShortFloats();
    }

    @Override
    protected boolean isNoSuchTable(SQLException e) {
        return warehouse.isNoSuchTable(e) || super.isNoSuchTable(e);
    }

    @Override
    protected Catalog.StoredColumn column(String table, ResultSetMetaData metaData, int column) throws SQLException {
        Catalog.StoredColumn found = super.column(table, metaData, column);
        if (!found.type().equals(Type.TIMESTAMPTZ)
                && !(found.type().equals(Type.TIMESTAMP) && warehouse.isInstant(metaData.getColumnTypeName(column)))) {
            return found;
        }
        Optional<Sql> typeQuery = warehouse.timestampTypeQuery(found.name(), withoutRows(table));
        boolean isInstant = typeQuery.isEmpty()
                || warehouse.isInstant(String.valueOf(value(typeQuery.get().text())));
        return new Catalog.StoredColumn(found.name(), isInstant ? Type.TIMESTAMPTZ : Type.TIMESTAMP, found.sql());
    }
}
