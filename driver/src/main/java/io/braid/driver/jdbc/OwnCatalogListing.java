package io.braid.driver.jdbc;

import static java.util.Objects.requireNonNull;

import io.braid.driver.federation.CatalogBrowser;
import io.braid.rewriter.query.SavedViews;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists the catalog {@code braid}, which has the saved views and the history. */
record OwnCatalogListing(BraidConnection connection) {
    private static final Logger LOG = LoggerFactory.getLogger(OwnCatalogListing.class);
    private static final String TYPE = "VIEW";

    private record View(String schema, String name) {}

    List<String> schemas(@Nullable String pattern) {
        return Stream.of(SavedViews.HISTORY_SCHEMA, SavedViews.SCHEMA)
                .filter(CatalogBrowser.matcher(pattern))
                .toList();
    }

    /** Rows as those of {@link DatabaseMetaData#getTables} begin. */
    List<List<@Nullable Object>> tables(@Nullable String schema, @Nullable String table, String @Nullable [] types) {
        return views(schema, table)
                .filter(view -> types == null || Arrays.asList(types).contains(TYPE))
                .map(view -> Arrays.<@Nullable Object>asList(SavedViews.CATALOG, view.schema, view.name, TYPE))
                .toList();
    }

    /** Rows as those of {@link DatabaseMetaData#getColumns} begin. A view that does not run has none, as it may break only what names it. */
    List<List<@Nullable Object>> columns(@Nullable String schema, @Nullable String table, @Nullable String column) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        Predicate<String> isWanted = CatalogBrowser.matcher(column);
        for (View view : views(schema, table).toList()) {
            String name = SavedViews.CATALOG + "." + view.schema + "."
                    + connection.session().user().dialect().quote(view.name);
            try (PreparedStatement query = connection.prepareStatement("SELECT * FROM " + name)) {
                ResultSetMetaData columns = describe(query);
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    if (isWanted.test(columns.getColumnLabel(i))) {
                        rows.add(Arrays.asList(
                                SavedViews.CATALOG,
                                view.schema,
                                view.name,
                                columns.getColumnLabel(i),
                                columns.getColumnType(i),
                                columns.getColumnTypeName(i),
                                columns.getPrecision(i),
                                null,
                                columns.getScale(i),
                                10,
                                DatabaseMetaData.columnNullable,
                                null,
                                null,
                                null,
                                null,
                                null,
                                i,
                                "YES",
                                null,
                                null,
                                null,
                                null,
                                "NO",
                                "NO"));
                    }
                }
            } catch (SQLException e) {
                LOG.warn("The columns of {} are left out of a listing: {}", name, e.getMessage());
            }
        }
        return rows;
    }

    /** A failure must not abort the program's transaction. */
    private ResultSetMetaData describe(PreparedStatement query) throws SQLException {
        Savepoint before = connection.session().user().connector().abortsOnFailure() && !connection.getAutoCommit()
                ? connection.setSavepoint()
                : null;
        try {
            return requireNonNull(query.getMetaData());
        } finally {
            if (before != null) {
                connection.rollback(before);
                connection.releaseSavepoint(before);
            }
        }
    }

    private Stream<View> views(@Nullable String schema, @Nullable String table) {
        Predicate<String> isSchema = CatalogBrowser.matcher(schema);
        Predicate<String> isTable = CatalogBrowser.matcher(table);
        return Stream.concat(
                        connection.catalogs().runtimeTables().stream()
                                .map(name -> new View(SavedViews.HISTORY_SCHEMA, name)),
                        connection.catalogs().views().names().stream().map(name -> new View(SavedViews.SCHEMA, name)))
                .filter(view -> isSchema.test(view.schema) && isTable.test(view.name));
    }
}
