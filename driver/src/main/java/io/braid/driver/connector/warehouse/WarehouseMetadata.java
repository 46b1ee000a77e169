package io.braid.driver.connector.warehouse;

import io.braid.driver.connector.standard.StandardMetadata;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.rewriter.dialect.warehouse.Warehouse;
import io.braid.rewriter.spi.Cuts;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Name;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a warehouse tells at no charge. */
class WarehouseMetadata extends StandardMetadata {
    private final Warehouse warehouse;

    WarehouseMetadata(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        super(user, bindings, scope);
        this.warehouse = (Warehouse) user.dialect();
    }

    @Override
    public long size(Name name) throws SQLException, Declined {
        String query = warehouse.sizeQuery().orElse(null);
        DatabaseMetaData metaData = probe.connection().getMetaData();
        List<List<@Nullable String>> rows = query == null
                ? List.of()
                : probe.rows(query, String.valueOf(schema(name, metaData)), stored(name.last(), metaData));
        String bytes = rows.isEmpty() ? null : rows.get(0).get(0);
        return bytes == null ? super.size(name) : (long) Double.parseDouble(bytes);
    }

    @Override
    public void requireComparable(KeyType type) throws Declined {
        // On BigQuery, for one, NaN is neither below a cut nor above it.
        Declined.unless(type != KeyType.FLOAT, "warehouses disagree on how NaN compares");
    }

    @Override
    public List<DescribedColumn> describe(Sql query) throws SQLException, Declined {
        List<DescribedColumn> columns = new ArrayList<>();
        for (DescribedColumn column : super.describe(query)) {
            Optional<Sql> typeQuery = column.type() == KeyType.INSTANT
                    ? warehouse.timestampTypeQuery(column.name(), query)
                    : Optional.empty();
            boolean isLocal = typeQuery.isPresent()
                    && !warehouse.isInstant(
                            String.valueOf(probe.rows(typeQuery.get()).get(0).get(0)));
            columns.add(isLocal ? column.as(KeyType.TIMESTAMP, Cuts.of(KeyType.TIMESTAMP)) : column);
        }
        return columns;
    }

    @Override
    protected boolean isInTransaction() throws SQLException {
        return warehouse.hasTransactions() && super.isInTransaction();
    }

    @Override
    protected KeyType timestampType(String name) {
        return warehouse.isInstant(name) ? KeyType.INSTANT : super.timestampType(name);
    }
}
