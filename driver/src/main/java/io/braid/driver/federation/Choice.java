package io.braid.driver.federation;

import io.braid.rewriter.federation.bind.Binder;
import io.braid.rewriter.federation.ship.Shipment;
import io.braid.rewriter.federation.ship.ShippedTable;
import io.braid.rewriter.federation.split.Federation;

/** Where a statement's rows are joined. */
sealed interface Choice {
    record Local(Binder.Bound bound, Federation plan) implements Choice {}

    record Shipped(Shipment shipment) implements Choice {}

    default boolean usesLocalEngine() {
        return !(this instanceof Shipped shipped)
                || shipped.shipment.tables().stream().anyMatch(table -> table.reader() instanceof ShippedTable.Locally);
    }
}
