package io.braid.driver.federation;

import io.braid.rewriter.federation.bind.Binder;
import io.braid.rewriter.federation.local.LocalPlan;
import io.braid.rewriter.federation.ship.Preview;
import io.braid.rewriter.federation.ship.Shipment;
import io.braid.rewriter.federation.ship.ShippedTable;
import org.jspecify.annotations.Nullable;

/** Where a statement's rows are joined. */
sealed interface Choice {
    record Local(Binder.Bound bound, LocalPlan plan) implements Choice {}

    /** With a {@code preview}, its result counts only if it has the rows that are wanted. */
    record Shipped(Shipment shipment, @Nullable Preview preview) implements Choice {
        Shipped(Shipment shipment) {
            this(shipment, null);
        }
    }

    default boolean usesLocalEngine() {
        return !(this instanceof Shipped shipped)
                || shipped.shipment.tables().stream().anyMatch(table -> table.reader() instanceof ShippedTable.Locally);
    }
}
