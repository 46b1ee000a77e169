package io.braid.serve.listing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.driver.federation.CatalogBrowser;
import io.braid.driver.federation.OtherCatalogs;
import io.braid.driver.spi.Source;
import io.braid.driver.support.Digests;
import io.braid.rewriter.ShapeCache;
import io.braid.rewriter.query.SavedViews;
import io.braid.rewriter.spi.Dialect;
import io.braid.serve.wire.ColumnDescription;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The other catalogs and the saved views as one login sees them: each a schema, with tables. What is found is kept for about a minute. */
public record ListedCatalogs(OtherCatalogs catalogs, Source.User user, String login) {
    private static final Logger LOG = LoggerFactory.getLogger(ListedCatalogs.class);
    private static final ShapeCache<Optional<List<Table>>> TABLES = new ShapeCache<>(1 << 10, System::nanoTime);
    private static final ShapeCache<Optional<List<ColumnDescription>>> COLUMNS =
            new ShapeCache<>(1 << 14, System::nanoTime);

    // The top of what fits a signed integer, which a server takes long to reach.
    private static final int FIRST_OID = 0x7000_0000;
    private static final int OID_MASK = 0x0FFF_FFFF;

    record Table(int oid, String schema, String name, boolean isView) {}

    interface Describer {
        List<ColumnDescription> describe(String query) throws IOException, SQLException;
    }

    List<String> schemas() {
        return Stream.concat(
                        catalogs.lowerCaseNames().stream(),
                        Stream.of(SavedViews.CATALOG).filter(catalogs::isBraids))
                .sorted()
                .toList();
    }

    /** It is the same in every session, so that a tool may keep it. */
    static int oid(String... names) {
        return FIRST_OID | ((int) hash(names) & OID_MASK);
    }

    List<Table> tables() {
        List<Table> all = new ArrayList<>();
        for (String schema : schemas()) {
            long key = hash(login, schema);
            Optional<List<Table>> known = TABLES.get(key, Optional.empty());
            if (known.isEmpty()) {
                known = Optional.of(find(schema));
                TABLES.put(key, known);
            }
            all.addAll(known.get());
        }
        return all;
    }

    /** With the types that a query on the table gives. */
    List<ColumnDescription> columns(Table table, Describer describer) throws IOException, SQLException {
        long key = hash(login, table.schema, table.name);
        Optional<List<ColumnDescription>> known = COLUMNS.get(key, Optional.empty());
        if (known.isEmpty()) {
            Dialect dialect = user.dialect();
            known = Optional.of(describer.describe(
                    "SELECT * FROM " + dialect.quote(table.schema) + "." + dialect.quote(table.name)));
            COLUMNS.put(key, known);
        }
        return known.get();
    }

    /** A catalog that is down has no tables, as it may break only what names it. */
    private List<Table> find(String schema) {
        Map<String, Boolean> views = new TreeMap<>();
        if (catalogs.isBraids(schema)) {
            catalogs.views().names().forEach(name -> views.put(name, true));
            catalogs.runtimeTables().forEach(name -> views.put(name, true));
        } else {
            try {
                views.putAll(new CatalogBrowser(catalogs, user).tablesOfDefaultSchema(schema));
            } catch (SQLException e) {
                LOG.warn("Catalog {} is left out of a listing: {}", schema, e.getMessage());
            }
        }
        Set<Integer> taken = new HashSet<>();
        List<Table> tables = new ArrayList<>();
        views.forEach((name, isView) -> {
            int oid = oid(schema, name);
            while (!taken.add(oid)) {
                oid = oid(schema, String.valueOf(oid));
            }
            tables.add(new Table(oid, schema, name, isView));
        });
        return tables;
    }

    private static long hash(String... names) {
        return ByteBuffer.wrap(Digests.sha256().digest(String.join("\0", names).getBytes(UTF_8)))
                .getLong();
    }
}
