package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Mentions;
import io.braid.rewriter.federation.model.ShippingSyntax;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.TypeMapping;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.SqlState;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A catalog's table, as the columns of it that go to the connection's own server.
 *
 * @param query reads them at the catalog
 * @param types for each, the type to read it as; {@code TEXT} if the catalog's own text of it is what the server takes
 */
public record ShippedTable(
        Catalog catalog, String name, String query, List<ShippingSyntax.Column> columns, List<Type> types) {
    /** {@code labels} gives a column's name in the statement. */
    static ShippedTable of(
            Input.Table table,
            List<Catalog.Column> needed,
            UnaryOperator<String> labels,
            Dialect own,
            Mentions mentions,
            ShippingSyntax syntax)
            throws SQLException {
        Dialect dialect = table.catalog().dialect();
        boolean isAlike = dialect.language().equals(own.language());
        List<String> items = new ArrayList<>();
        List<ShippingSyntax.Column> columns = new ArrayList<>();
        List<Type> types = new ArrayList<>();
        for (Catalog.Column column : needed) {
            String stored = "t." + dialect.quote(column.name());
            Catalog.Declared declared = isAlike && !column.type().is(Type.Kind.ENUM) ? column.declared() : null;
            String type = declared != null ? declared.type() : syntax.typeName(column.type());
            // An enum arrives as text, which has another order.
            if (type == null || (column.type().is(Type.Kind.ENUM) && mentions.mayOrder())) {
                throw new SQLFeatureNotSupportedException(
                        "Only the connection's own server can run this statement, and it lacks the "
                                + (type == null ? "type or collation" : "enum's order") + " of " + table.name() + "."
                                + column.name() + ". Convert that column in a view at its source.",
                        SqlState.FEATURE_NOT_SUPPORTED.code());
            }
            items.add(
                    declared != null
                            ? stored
                            : table.catalog()
                                    .renderer()
                                    .mapping(column.type())
                                    .reader()
                                    .replace(TypeMapping.AS_IT_IS, column.sql().replace(TypeMapping.AS_IT_IS, stored)));
            columns.add(new ShippingSyntax.Column(
                    labels.apply(column.name()), type, declared == null ? null : declared.collation()));
            types.add(declared != null ? Type.TEXT : column.type());
        }
        if (needed.isEmpty()) {
            items.add("1");
            columns.add(new ShippingSyntax.Column("braid_row", requireNonNull(syntax.typeName(Type.INTEGER)), null));
            types.add(Type.INTEGER);
        }
        String list = IntStream.range(0, items.size())
                .mapToObj(i -> items.get(i) + " AS c" + i)
                .collect(Collectors.joining(", "));
        return new ShippedTable(
                table.catalog(), table.name(), "SELECT " + list + " FROM " + table.name() + " t", columns, types);
    }
}
