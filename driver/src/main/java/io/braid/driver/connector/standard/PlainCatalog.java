package io.braid.driver.connector.standard;

import io.braid.driver.spi.Source;
import io.braid.rewriter.federation.model.Catalog;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A catalog whose driver may have no schemas or no transactions, or may end a transaction at any error. */
public class PlainCatalog extends StandardCatalog {
    public PlainCatalog(Source.User user, Source source) {
        super(user, source);
    }

    @Override
    public void beginReadOnly() throws SQLException {
        if (connection.getMetaData().supportsTransactions()) {
            super.beginReadOnly();
        }
    }

    @Override
    public void end() throws SQLException {
        if (connection.getMetaData().supportsTransactions()) {
            super.end();
        }
    }

    @Override
    public @Nullable String onlySchema() throws SQLException {
        return impliedSchema();
    }

    @Override
    public @Nullable String impliedSchema() throws SQLException {
        DatabaseMetaData metaData = connection.getMetaData();
        return metaData.supportsSchemasInDataManipulation() || metaData.supportsCatalogsInDataManipulation()
                ? null
                : "main";
    }

    @Override
    public List<Catalog.StoredColumn> columns(String table, Predicate<String> mentioned) throws SQLException {
        List<Catalog.StoredColumn> columns = super.columns(table, mentioned);
        if (columns.isEmpty() && isInOwnTransaction()) {
            // The error may have ended the transaction, and another spelling is still to be tried.
            connection.rollback();
            beginReadOnly();
        }
        return columns;
    }
}
