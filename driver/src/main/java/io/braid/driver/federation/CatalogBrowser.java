package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.spi.CatalogAccess;
import io.braid.driver.spi.Source;
import io.braid.driver.support.LostConnections;
import io.braid.driver.support.RowSets;
import io.braid.driver.support.Threads;
import io.braid.rewriter.query.ilike.IlikePattern;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists other catalogs' schemas, tables, columns and keys under the names by which statements can use them. */
public final class CatalogBrowser {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogBrowser.class);

    private final OtherCatalogs catalogs;
    private final Source.User user;

    /** One of the metadata calls, made in a source's own terms. */
    public interface Listing {
        ResultSet from(DatabaseMetaData metaData, @Nullable String catalog, @Nullable String schema)
                throws SQLException;
    }

    /** What a listing is about: the tables whose names match, or else their columns. */
    public record Subject(@Nullable String tablePattern, boolean isColumns) {
        /** For a listing of keys or indexes. */
        public static final Subject NO_TABLE = new Subject("", false);
    }

    /** Rows of a listing, with the columns of the first source that gave any. */
    public static final class Rows {
        private final List<RowSets.Heading> columns = new ArrayList<>();
        private final List<List<@Nullable Object>> rows = new ArrayList<>();

        /** Adds a result's rows, and returns the new ones. */
        public List<List<@Nullable Object>> add(ResultSet result) throws SQLException {
            try (result) {
                ResultSetMetaData metaData = result.getMetaData();
                for (int i = columns.size() + 1; i <= metaData.getColumnCount(); i++) {
                    columns.add(new RowSets.Heading(
                            metaData.getColumnLabel(i).toUpperCase(Locale.ROOT),
                            metaData.getColumnType(i),
                            metaData.getColumnTypeName(i),
                            0,
                            0));
                }
                int before = rows.size();
                while (result.next()) {
                    List<@Nullable Object> row = new ArrayList<>();
                    for (int i = 1; i <= metaData.getColumnCount(); i++) {
                        row.add(result.getObject(i));
                    }
                    rows.add(row);
                }
                return rows.subList(before, rows.size());
            }
        }

        /** Adds rows of Braid's own, which may lack their last columns. */
        public void add(List<List<@Nullable Object>> more) {
            rows.addAll(more);
        }

        public ResultSet toResult() throws SQLException {
            return RowSets.of(columns, rows);
        }
    }

    public CatalogBrowser(OtherCatalogs catalogs, Source.User user) {
        this.catalogs = catalogs;
        this.user = user;
    }

    /** The catalog's schemas whose names match. */
    public List<String> schemas(String catalog, @Nullable String pattern) throws SQLException {
        try (CatalogSession source = attach(catalog)) {
            return schemas(source, pattern);
        } catch (SQLException e) {
            throw LostConnections.ofCatalog(e);
        }
    }

    /** The tables that {@code catalog.table} can name, each with whether it is a view. */
    public Map<String, Boolean> tablesOfDefaultSchema(String catalog) throws SQLException {
        String schema;
        Rows found = new Rows();
        try (CatalogSession source = attach(catalog)) {
            schema = source.access().defaultSchema();
            if (schema != null) {
                list(
                        source,
                        catalog,
                        schema,
                        new Subject(null, false),
                        (metaData, in, of) -> metaData.getTables(in, of, "%", null),
                        found);
            }
        }
        Map<String, Boolean> tables = new TreeMap<>();
        for (List<@Nullable Object> row : found.rows) {
            String kind = String.valueOf(row.get(3));
            if (Objects.equals(schema, row.get(1)) && kind.matches("(?!SYSTEM|TEMP).*(TABLE|VIEW)")) {
                tables.put(String.valueOf(row.get(2)), kind.endsWith("VIEW"));
            }
        }
        return tables;
    }

    /** Adds a listing of one catalog. {@code schema} is a pattern, which a plain name also is. */
    public void list(String catalog, @Nullable String schema, Subject subject, Listing listing, Rows into)
            throws SQLException {
        try (CatalogSession source = attach(catalog)) {
            list(source, catalog, schema, subject, listing, into);
        } catch (SQLException e) {
            throw LostConnections.ofCatalog(e);
        }
    }

    /** Makes a call for each catalog. One that is down is left out, as it may break only what names it. */
    public void forEach(Threads.Task<String> call) {
        for (String catalog : catalogs.names()) {
            try {
                call.run(catalog);
            } catch (SQLException e) {
                LOG.warn("Catalog {} is left out of a listing: {}", catalog, e.getMessage());
            }
        }
    }

    /** As the metadata calls take a pattern, but in any letter case. */
    public static Predicate<String> matcher(@Nullable String pattern) {
        try {
            return IlikePattern.compile(pattern == null ? "%" : pattern, IlikePattern.DEFAULT_ESCAPE)::matches;
        } catch (SQLException e) {
            throw new IllegalStateException("Only an escape can be invalid, and this is the default", e);
        }
    }

    private static void list(
            CatalogSession source, String catalog, @Nullable String schema, Subject subject, Listing listing, Rows into)
            throws SQLException {
        source.access().prepareListing(matcher(subject.tablePattern), subject.isColumns);
        DatabaseMetaData metaData = source.session().connection().getMetaData();
        boolean byDatabase = source.access().hasDatabasesAsSchemas();
        List<String> databases = byDatabase
                ? schemas(source, schema)
                : Collections.singletonList(source.session().connection().getCatalog());
        // For a database that does not exist, the vendor still gives the columns, or its own error.
        for (String database : databases.isEmpty() ? Collections.singletonList(schema) : databases) {
            for (List<@Nullable Object> row : into.add(listing.from(metaData, database, byDatabase ? null : schema))) {
                rename(row, into.columns, catalog, source.access());
            }
        }
    }

    private CatalogSession attach(String catalog) throws SQLException {
        return catalogs.attach(catalog, user.scope(0));
    }

    private static List<String> schemas(CatalogSession source, @Nullable String pattern) throws SQLException {
        DatabaseMetaData metaData = source.session().connection().getMetaData();

        List<String> names =
                new ArrayList<>(Stream.ofNullable(source.access().onlySchema()).toList());
        try (ResultSet rows =
                source.access().hasDatabasesAsSchemas() ? metaData.getCatalogs() : metaData.getSchemas()) {
            while (source.access().onlySchema() == null && rows.next()) {
                names.add(rows.getString(1));
            }
        }
        return names.contains(pattern)
                ? List.of(requireNonNull(pattern))
                : names.stream().filter(matcher(pattern)).toList();
    }

    /** In every listing, a catalog's column is followed by its schema's. */
    private static void rename(
            List<@Nullable Object> row, List<RowSets.Heading> columns, String catalog, CatalogAccess access)
            throws SQLException {
        for (int i = 0; i < row.size(); i++) {
            if (columns.get(i).label().endsWith("TABLE_CAT")) {
                Object schema = row.get(access.hasDatabasesAsSchemas() ? i : i + 1);
                row.set(i + 1, schema != null ? schema : access.onlySchema());
                row.set(i, catalog);
            }
        }
    }
}
