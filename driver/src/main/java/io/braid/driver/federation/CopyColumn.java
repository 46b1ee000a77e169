package io.braid.driver.federation;

import io.braid.driver.cache.LocalTable;
import io.braid.driver.spi.Stage;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Templates;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.ship.Lineage;
import io.braid.rewriter.spi.Dialect;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a copy holds one column of its view.
 *
 * @param reader selects it from the view
 */
record CopyColumn(String reader, Host.ShippedColumn shipped, Catalog.@Nullable Declared declared) {
    // A statement makes up for these as well over the copy as over the table.
    private static final Set<Host.Lack> CARRIED = Set.of(Host.Lack.LABEL_ORDER, Host.Lack.TRUTH);

    /** Empty if its values would not behave in the copy as they do in the view. {@code computed} is its form by the result's metadata. */
    static Optional<CopyColumn> of(
            String name, Lineage lineage, Host.@Nullable ShippedColumn computed, Stage stage, Dialect dialect)
            throws SQLException {
        Catalog.StoredColumn stored = lineage.stored();
        Host.ShippedColumn form = stored == null ? computed : lineage.shipped();
        // A zero date fails the load, so a copy has none.
        Host.Lack lack = lineage.lack() == Host.Lack.ZERO_DATE ? null : lineage.lack();
        String reader = form == null ? null : stage.wholeText(form);
        if (form == null
                || reader == null
                || (lack != null && (stored == null || !CARRIED.contains(lack)))
                || (stored != null && stored.quirk() == Catalog.Quirk.NO_VALUES)) {
            return Optional.empty();
        }
        Catalog.Declared declared = stored == null ? null : stored.declared();
        Type type = heldAs(form);
        return Optional.of(new CopyColumn(
                Templates.fill(reader, List.of(dialect.quote(name))),
                new Host.ShippedColumn(
                        name, type, form.declaration(), form.collation(), null, UnaryOperator.identity(), lack),
                declared != null
                        ? declared.inResult()
                        : new Catalog.Declared(
                                form.declaration(), form.collation(), null, null, null, false, false, false)));
    }

    /** Once the table has settled its type. */
    Host.ShippedColumn shippedAs(Type type) {
        UnaryOperator<String> conversion = switch (type.kind()) {
            case NUMERIC -> text -> new BigDecimal(text).toPlainString();
            case DATE, TIMESTAMP, TIMESTAMPTZ -> Times::withEraLast;
            default -> UnaryOperator.identity();
        };
        return new Host.ShippedColumn(
                shipped.name(), type, shipped.declaration(), shipped.collation(), null, conversion, shipped.lack());
    }

    /** The type of its values as the own server has them, which may not be their source's. */
    private static Type heldAs(Host.ShippedColumn column) {
        Type type = column.type();
        String declaration = column.declaration().toLowerCase(Locale.ROOT);
        return switch (type.kind()) {
            case NUMERIC ->
                type.floats() || type.precision() == Type.MAX_DIGITS || declaration.equals("numeric")
                        ? LocalTable.UNSIZED
                        : type;
            case BOOLEAN -> declaration.startsWith("bool") ? type : Type.FLAG;
            case TIMESTAMPTZ -> declaration.startsWith("datetime") ? Type.TIMESTAMP : type;
            case TIME, INTERVAL, BINARY -> Type.opaque(type.name());
            default -> type;
        };
    }
}
