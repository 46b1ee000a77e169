package io.braid.driver.federation;

import io.braid.driver.spi.ConcurrentChange;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Type;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The columns that one statement found in one source's tables. Nothing keeps them from changing before they are read. */
final class BoundTables {
    private record Table(List<Catalog.Column> columns, Predicate<String> mentioned) {}

    interface Lookup {
        List<Catalog.Column> columns(String table, Predicate<String> mentioned) throws SQLException;
    }

    private final Lookup lookup;
    private final Map<String, Table> tables = new HashMap<>();

    BoundTables(Lookup lookup) {
        this.lookup = lookup;
    }

    List<Catalog.Column> columns(String name, Predicate<String> mentioned) throws SQLException {
        Table table = tables.get(name);
        if (table == null) {
            table = new Table(lookup.columns(name, mentioned), mentioned);
            tables.put(name, table);
        }
        return table.columns;
    }

    /** For rows that are cast to their declared types, which would round or cut a value of a column that has been widened. */
    void requireSameDeclarations() throws SQLException {
        for (Map.Entry<String, Table> table : tables.entrySet()) {
            List<Catalog.Column> now = lookup.columns(table.getKey(), unused -> false);
            for (Catalog.Column then : table.getValue().columns) {
                if (now.stream()
                        .anyMatch(column -> column.name().equals(then.name())
                                && (column.declared() == null
                                        ? !column.equals(then)
                                        : !column.declared().equals(then.declared())))) {
                    throw changed(table.getKey(), then);
                }
            }
        }
    }

    private static SQLException changed(String table, Catalog.Column column) {
        return ConcurrentChange.error(
                "The column " + column.name() + " of " + table + " changed its type during the read");
    }

    /** Sizes and scales need no check, as a value that does not fit is refused when it is read. */
    void requireSameTypes() throws SQLException {
        for (Map.Entry<String, Table> table : tables.entrySet()) {
            Map<String, Type.Kind> bound = new HashMap<>();
            table.getValue().columns.stream()
                    .filter(column -> table.getValue().mentioned.test(column.name()))
                    .forEach(column -> bound.put(column.name(), column.type().kind()));
            if (bound.isEmpty()) {
                continue;
            }
            for (Catalog.Column column : lookup.columns(table.getKey(), unused -> false)) {
                if (bound.getOrDefault(column.name(), column.type().kind())
                        != column.type().kind()) {
                    throw changed(table.getKey(), column);
                }
            }
        }
    }
}
