package io.braid.driver.jdbc;

import io.braid.driver.federation.CatalogBrowser;
import io.braid.driver.federation.CatalogBrowser.Listing;
import io.braid.driver.support.RowSets;
import io.braid.driver.support.Threads;
import io.braid.rewriter.query.SavedViews;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Metadata that shows the other catalogs beside the connection's own, so that a tool's tree has them. */
public interface FederatedDatabaseMetaData extends BraidDatabaseMetaData {
    @Override
    default ResultSet getCatalogs() throws SQLException {
        Set<String> names = new TreeSet<>(connection().catalogs().names());
        if (listsBraids(null)) {
            names.add(SavedViews.CATALOG);
        }
        if (delegate().supportsCatalogsInDataManipulation()) {
            new CatalogBrowser.Rows()
                    .add(delegate().getCatalogs())
                    .forEach(row -> names.add(String.valueOf(row.get(0))));
        } else {
            // PostgreSQL lists every database, but a statement can name only this one.
            names.add(String.valueOf(connection().getCatalog()));
        }
        return RowSets.of(
                List.of(text("TABLE_CAT")), names.stream().map(List::of).toList());
    }

    @Override
    default ResultSet getSchemas() throws SQLException {
        return getSchemas(null, null);
    }

    @Override
    default ResultSet getSchemas(@Nullable String catalog, @Nullable String pattern) throws SQLException {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        Threads.Task<String> other =
                name -> browser().schemas(name, pattern).forEach(schema -> rows.add(Arrays.asList(schema, name)));
        if (catalog != null && connection().catalogs().contains(catalog)) {
            other.run(catalog);
        } else if (!connection().catalogs().isBraids(catalog)) {
            String own = connection().getCatalog();
            new CatalogBrowser.Rows()
                    .add(delegate().getSchemas(catalog, pattern))
                    .forEach(row -> rows.add(Arrays.asList(row.get(0), row.get(1) != null ? row.get(1) : own)));
        }
        if (catalog == null) {
            browser().forEach(other);
        }
        if (listsBraids(catalog)) {
            new OwnCatalogListing(connection())
                    .schemas(pattern)
                    .forEach(schema -> rows.add(Arrays.asList(schema, SavedViews.CATALOG)));
        }
        return RowSets.of(List.of(text("TABLE_SCHEM"), text("TABLE_CATALOG")), rows);
    }

    @Override
    default ResultSet getTables(
            @Nullable String catalog, @Nullable String schema, @Nullable String table, String @Nullable [] types)
            throws SQLException {
        return listEverywhere(
                catalog,
                schema,
                new CatalogBrowser.Subject(table, false),
                (source, in, of) -> source.getTables(in, of, table, types),
                own -> own.tables(schema, table, types));
    }

    @Override
    default ResultSet getColumns(
            @Nullable String catalog, @Nullable String schema, @Nullable String table, @Nullable String column)
            throws SQLException {
        return listEverywhere(
                catalog,
                schema,
                new CatalogBrowser.Subject(table, true),
                (source, in, of) -> source.getColumns(in, of, table, column),
                own -> own.columns(schema, table, column));
    }

    @Override
    default ResultSet getPrimaryKeys(@Nullable String catalog, @Nullable String schema, @Nullable String table)
            throws SQLException {
        return list(catalog, schema, (source, in, of) -> source.getPrimaryKeys(in, of, table));
    }

    @Override
    default ResultSet getImportedKeys(@Nullable String catalog, @Nullable String schema, @Nullable String table)
            throws SQLException {
        return list(catalog, schema, (source, in, of) -> source.getImportedKeys(in, of, table));
    }

    @Override
    default ResultSet getExportedKeys(@Nullable String catalog, @Nullable String schema, @Nullable String table)
            throws SQLException {
        return list(catalog, schema, (source, in, of) -> source.getExportedKeys(in, of, table));
    }

    @Override
    default ResultSet getIndexInfo(
            @Nullable String catalog,
            @Nullable String schema,
            @Nullable String table,
            boolean unique,
            boolean approximate)
            throws SQLException {
        return list(catalog, schema, (source, in, of) -> source.getIndexInfo(in, of, table, unique, approximate));
    }

    @Override
    default ResultSet getCrossReference(
            @Nullable String parentCatalog,
            @Nullable String parentSchema,
            @Nullable String parent,
            @Nullable String catalog,
            @Nullable String schema,
            @Nullable String table)
            throws SQLException {
        if (!connection().catalogs().contains(catalog)
                && !connection().catalogs().contains(parentCatalog)) {
            return wrap(delegate().getCrossReference(parentCatalog, parentSchema, parent, catalog, schema, table));
        }
        // No key leads from one catalog into another.
        String referenced = Objects.equals(catalog, parentCatalog) ? parent : "\1";
        return list(
                catalog,
                schema,
                (source, in, of) -> source.getCrossReference(
                        of == null && parentSchema != null ? parentSchema : in,
                        of == null ? null : parentSchema,
                        referenced,
                        in,
                        of,
                        table));
    }

    @Override
    default boolean supportsCatalogsInDataManipulation() {
        return true;
    }

    /** Some tools ask this, and not the above, before they list catalogs. */
    @Override
    default boolean supportsCatalogsInTableDefinitions() {
        return true;
    }

    @Override
    default boolean supportsSchemasInDataManipulation() {
        return true;
    }

    /** A call that names neither a catalog nor a schema covers all catalogs. One that names a schema means this source's. */
    private ResultSet listEverywhere(
            @Nullable String catalog,
            @Nullable String schema,
            CatalogBrowser.Subject subject,
            Listing listing,
            Function<OwnCatalogListing, List<List<@Nullable Object>>> braids)
            throws SQLException {
        boolean isEverywhere = catalog == null && (schema == null || schema.equals("%"));
        if (!isEverywhere && !connection().catalogs().isBraids(catalog)) {
            return list(catalog, schema, subject, listing);
        }
        CatalogBrowser.Rows rows = new CatalogBrowser.Rows();
        rows.add(isEverywhere ? listing.from(delegate(), null, schema) : withoutRows(listing));
        if (isEverywhere) {
            browser().forEach(name -> browser().list(name, null, subject, listing, rows));
        }
        if (listsBraids(catalog)) {
            rows.add(braids.apply(new OwnCatalogListing(connection())));
        }
        return rows.toResult();
    }

    private boolean listsBraids(@Nullable String catalog) throws SQLException {
        return connection().catalogs().isBraids(catalog == null ? SavedViews.CATALOG : catalog);
    }

    /** The vendor's columns for a listing. */
    private ResultSet withoutRows(Listing listing) throws SQLException {
        CatalogBrowser.Rows columns = new CatalogBrowser.Rows();
        columns.add(listing.from(delegate(), connection().getCatalog(), "\1")).clear();
        return columns.toResult();
    }

    private ResultSet list(@Nullable String catalog, @Nullable String schema, Listing listing) throws SQLException {
        return connection().catalogs().isBraids(catalog)
                ? withoutRows(listing)
                : list(catalog, schema, CatalogBrowser.Subject.NO_TABLE, listing);
    }

    private ResultSet list(
            @Nullable String catalog, @Nullable String schema, CatalogBrowser.Subject subject, Listing listing)
            throws SQLException {
        if (catalog == null || !connection().catalogs().contains(catalog)) {
            return wrap(listing.from(delegate(), catalog, schema));
        }
        CatalogBrowser.Rows rows = new CatalogBrowser.Rows();
        browser().list(catalog, schema, subject, listing, rows);
        return rows.toResult();
    }

    private BraidConnection connection() throws SQLException {
        return getConnection().unwrap(BraidConnection.class);
    }

    private CatalogBrowser browser() throws SQLException {
        return new CatalogBrowser(
                connection().catalogs(), connection().session().user());
    }

    private ResultSet wrap(ResultSet result) throws SQLException {
        return BraidDatabaseMetaData.wrap(result, connection());
    }

    private static RowSets.Heading text(String label) {
        return new RowSets.Heading(label, Types.VARCHAR, "text", 0, 0);
    }
}
