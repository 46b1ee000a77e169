package io.braid.driver.federation;

import io.braid.driver.spi.Stage;
import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.federation.local.LocalPlan;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.ship.Shipment;
import io.braid.rewriter.query.Settings;
import java.sql.SQLException;
import java.util.Map;

/** Weighs a join at the own server against one in the local engine, in seconds. */
final class JoinCosts {
    private JoinCosts() {}

    static double ofShipping(Shipment shipment, Stage stage, Settings settings) throws SQLException {
        boolean usesTables = stage.tables() == Stage.Tables.IF_FASTER
                || (stage.tables() == Stage.Tables.IF_NEEDED && shipment.reads().rows() >= settings.threshold());
        return Costs.shipping(shipment.reads().rows(), shipment.tables().size(), usesTables, stage.relativeCost());
    }

    /** {@code boundedRows} are those that would be shipped, if limits from the own tables narrow them. */
    static boolean isCheaperLocally(LocalPlan plan, double shipping, double boundedRows, boolean isServerNear) {

        double joining = 0;
        for (Map.Entry<Fragment, Double> read : plan.reads().expectedRows().entrySet()) {
            double rows = read.getValue();

            if (read.getKey().catalog().name() == null) {
                joining += Costs.joiningOwnRows(rows, rows < read.getKey().estimatedRows(), isServerNear);
            }
        }
        // The engine's binary search beats anything that a server does with a range join, unless that has far fewer
        // rows.
        return (!plan.rangeLinks().isEmpty() && 4 * boundedRows > plan.reads().rows())
                || Costs.inEngine(plan.reads().rows()) < shipping + joining;
    }
}
