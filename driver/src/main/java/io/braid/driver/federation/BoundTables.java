package io.braid.driver.federation;

import io.braid.driver.spi.ConcurrentChange;
import io.braid.rewriter.federation.model.Catalog;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The columns that one statement found in one source's tables. Nothing keeps them from changing before they are read. */
final class BoundTables {
    private record Table(List<Catalog.StoredColumn> columns, Predicate<String> mentioned) {}

    interface Lookup {
        List<Catalog.StoredColumn> columns(String table, Predicate<String> mentioned) throws SQLException;
    }

    private final Lookup lookup;
    private final Map<String, Table> tables = new HashMap<>();

    BoundTables(Lookup lookup) {
        this.lookup = lookup;
    }

    List<Catalog.StoredColumn> columns(String name, Predicate<String> mentioned) throws SQLException {
        Table table = tables.get(name);
        if (table == null) {
            table = new Table(lookup.columns(name, mentioned), mentioned);
            tables.put(name, table);
        }
        return table.columns;
    }

    /** A cast to the old type could round or cut a value of a column that has been widened. */
    void requireSameTypes() throws SQLException {
        for (Map.Entry<String, Table> table : tables.entrySet()) {
            Map<String, String> bound = new HashMap<>();
            table.getValue().columns.stream()
                    .filter(column -> table.getValue().mentioned.test(column.name()))
                    .forEach(column -> bound.put(column.name(), declaredType(column)));
            for (Catalog.StoredColumn column : bound.isEmpty()
                    ? List.<Catalog.StoredColumn>of()
                    : lookup.columns(table.getKey(), unused -> false)) {
                if (!bound.getOrDefault(column.name(), declaredType(column)).equals(declaredType(column))) {
                    throw ConcurrentChange.error("The column " + column.name() + " of " + table.getKey()
                            + " changed its type during the read");
                }
            }
        }
    }

    private static String declaredType(Catalog.StoredColumn column) {
        Catalog.Declared declared = column.declared();
        return declared == null ? column.type().kind().name() : declared.type();
    }
}
