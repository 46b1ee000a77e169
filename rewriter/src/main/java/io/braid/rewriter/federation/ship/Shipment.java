package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.split.JoinKeys;
import io.braid.rewriter.sql.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The plan of a statement that the connection's own server finishes: what is read for it, in which order, and the text that it then runs. */
public final class Shipment {
    private final StatementText text;
    private final Map<ShippedTable, Double> expectedRows;
    private final List<Keys> keys;
    private final List<String> kept;

    /**
     * Join keys for a table.
     *
     * @param holder an earlier table of which a column has them, or null if the {@code own} tables have
     * @param most more keys than this are not sent
     */
    public record Keys(
            ShippedTable target,
            JoinKeys keys,
            @Nullable ShippedTable holder,
            int column,
            @Nullable OwnKeys own,
            int most) {}

    Shipment(StatementText text, Map<ShippedTable, Double> expectedRows, List<Keys> keys, List<String> kept) {
        this.text = text;
        this.expectedRows = expectedRows;
        this.keys = keys;
        this.kept = kept;
    }

    /** In the order in which they are to be read. */
    public List<ShippedTable> tables() {
        return List.copyOf(expectedRows.keySet());
    }

    public List<Keys> keys() {
        return keys;
    }

    /** The rows that are expected to go to the server. */
    public double rows() {
        return expectedRows.values().stream().mapToDouble(Double::doubleValue).sum();
    }

    /** Whether it is a {@link Preview}'s, and may give only some of the result. */
    public boolean isCutShort() {
        return tables().stream().anyMatch(table -> table.cutAt() > 0)
                || keys.stream()
                        .anyMatch(link -> link.own() != null && link.own().restriction() != null);
    }

    /** Whether the statement relies on having been sent all the keys of some own table. */
    public boolean hasAllOwnKeys() {
        return keys.stream().anyMatch(link -> link.own() != null && link.own().restriction() == null);
    }

    /** Why anything that a catalog might have done is left to the server. */
    public List<String> kept() {
        return kept;
    }

    /** Has the statement take only those rows of an own table that have these keys. */
    public void restrict(OwnKeys.Restriction restriction, List<String> keys) {
        text.restrict(restriction, keys);
    }

    /** The statement for the vendor's driver. Its parameters are the user's, and those of the subqueries that {@code relations} gives. */
    public Sql statement(Function<ShippedTable, Sql> relations) throws SQLException {
        return text.render(relations, false);
    }

    /** The same for Braid, with the hints of the own tables. */
    public Sql hintedStatement(Function<ShippedTable, Sql> relations) throws SQLException {
        return text.render(relations, true);
    }
}
