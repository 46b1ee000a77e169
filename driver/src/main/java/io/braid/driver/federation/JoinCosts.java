package io.braid.driver.federation;

import io.braid.driver.spi.Stage;
import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.federation.ship.Shipment;
import io.braid.rewriter.federation.split.Federation;
import io.braid.rewriter.federation.split.Fragment;
import io.braid.rewriter.query.Settings;
import java.sql.SQLException;
import java.util.Map;

/** Weighs a join at the own server against one in the local engine, in seconds. */
final class JoinCosts {
    private JoinCosts() {}

    static double ofShipping(Shipment shipment, Stage stage, Settings settings) throws SQLException {
        boolean usesTables = stage.tables() == Stage.Tables.IF_FASTER
                || (stage.tables() == Stage.Tables.IF_NEEDED && shipment.rows() >= settings.threshold());
        return Costs.shipping(shipment.rows(), shipment.tables().size(), usesTables, stage.relativeCost());
    }

    static boolean isCheaperLocally(Federation plan, double shipping, boolean isServerNear) {
        double allRows = 0;
        double joining = 0;
        for (Map.Entry<Fragment, Double> read : plan.expectedRows().entrySet()) {
            double rows = read.getValue();
            allRows += rows;
            if (read.getKey().catalog().name() == null) {
                joining += Costs.joiningOwnRows(rows, rows < read.getKey().estimatedRows(), isServerNear);
            }
        }
        // The engine's binary search beats anything that a server does with a range join.
        return !plan.rangeLinks().isEmpty() || Costs.inEngine(allRows) < shipping + joining;
    }
}
