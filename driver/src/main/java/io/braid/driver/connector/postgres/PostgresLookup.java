package io.braid.driver.connector.postgres;

import io.braid.driver.connector.ShippedTexts;
import io.braid.driver.spi.Stage;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.ship.ShippedTable;
import io.braid.rewriter.sql.Sql;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows as one {@code jsonb} parameter that has a member for each key. An array has no index, so a correlated subquery would read
 * all of it for each row around it; a member is found by binary search.
 */
final class PostgresLookup implements Stage.Load {
    // What a key costs besides its characters.
    private static final int ENTRY_CHARACTERS = 32;

    private final List<Host.ShippedColumn> columns;
    private final ShippedTable.Lookup lookup;
    private final Stage.Values parameters;
    private final Map<String, StringBuilder> rows = new LinkedHashMap<>();
    private long characters;

    PostgresLookup(List<Host.ShippedColumn> columns, ShippedTable.Lookup lookup, Stage.Values parameters) {
        this.columns = columns;
        this.lookup = lookup;
        this.parameters = parameters;
    }

    @Override
    public void add(@Nullable String[] row) {
        String key = row[lookup.column()];
        if (key != null) {
            boolean isNumber = columns.get(lookup.column()).type().isExact();
            StringBuilder group = rows.computeIfAbsent(
                    isNumber ? new BigInteger(key).toString() : key, unused -> new StringBuilder());
            characters += group.isEmpty() ? ENTRY_CHARACTERS + key.length() : -group.length();
            ShippedTexts.appendJson(group.append(group.isEmpty() ? '[' : ','), row);
            characters += group.length();
        }
    }

    @Override
    public long heldCharacters() {
        return characters;
    }

    @Override
    public Sql finish(Sql guard) {
        StringBuilder json = new StringBuilder("{");
        rows.forEach((key, group) -> {
            ShippedTexts.appendJson(json.append(json.length() > 1 ? "," : ""), key);
            json.append(':').append(group).append(']');
        });
        rows.clear();
        Sql from = Sql.format(
                "jsonb_array_elements(CAST(%s AS jsonb) -> CAST(%s AS text)) AS shipped(braid_row)",
                parameters.add(json.append('}').toString()), lookup.value());
        return PostgresArrays.subquery(
                columns, i -> PostgresArrays.cast("braid_row ->> " + i, columns.get(i)), from, guard);
    }
}
