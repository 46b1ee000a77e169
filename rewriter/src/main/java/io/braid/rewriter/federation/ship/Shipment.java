package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.pushdown.Bounds;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.pushdown.OwnKeys;
import io.braid.rewriter.federation.pushdown.Reads;
import io.braid.rewriter.sql.Sql;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The plan of a statement that the connection's own server finishes: what is read for it, in which order, and the text that it then runs. */
public final class Shipment {
    private final StatementText text;
    private final Reads reads;

    Shipment(StatementText text, Reads reads) {
        this.text = text;
        this.reads = reads;
    }

    public Reads reads() {
        return reads;
    }

    /** In the order in which they are to be delivered. */
    public List<ShippedTable> tables() {
        List<Fragment> order = reads.fragments();
        return text.all().stream()
                .sorted(Comparator.comparing(
                        table -> table.fragment().map(order::indexOf).orElse(-1)))
                .toList();
    }

    /** The table whose rows a fragment gives. */
    public ShippedTable table(Fragment fragment) {
        return text.all().stream()
                .filter(table -> table.fragment().equals(Optional.of(fragment)))
                .findFirst()
                .orElseThrow();
    }

    /** Whether it is a {@link Preview}'s, and may give only some of the result. */
    public boolean isCutShort() {
        return text.all().stream().anyMatch(table -> table.cutAt() > 0)
                || ownKeys().stream().anyMatch(own -> own.restriction() != null);
    }

    /** Whether the statement relies on having been sent all the keys of some own table. */
    public boolean hasAllOwnKeys() {
        return ownKeys().stream().anyMatch(own -> own.restriction() == null);
    }

    /** Whether a table is read only within limits that the own server computes. */
    public boolean hasBounds() {
        return reads.links().stream().anyMatch(link -> link.keys() instanceof Bounds);
    }

    public List<OwnKeys> ownKeys() {
        return reads.links().stream()
                .flatMap(link -> link.source() instanceof OwnKeys own ? Stream.of(own) : Stream.empty())
                .distinct()
                .toList();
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
