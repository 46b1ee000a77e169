package io.braid.driver.federation;

import io.braid.driver.spi.Stage;
import io.braid.rewriter.federation.ship.Shipment;
import io.braid.rewriter.federation.split.Federation;
import io.braid.rewriter.federation.split.Fragment;
import io.braid.rewriter.query.Settings;
import java.sql.SQLException;
import java.util.Map;

/** Weighs a join at the own server against one in the local engine, in the time that it takes to read one row into that. Measured on TPC-H. */
final class JoinCosts {
    private static final double STARTING_ENGINE = 40_000;
    // Shipping a row has the server join it, too.
    private static final double SHIPPING_INTO_TABLE = 2.5;
    private static final double SHIPPING_AS_PARAMETER = 5;
    // With each further table, the server's plan is more likely to be a poor one.
    private static final int FEW_TABLES = 3;
    private static final double FURTHER_TABLE = 10_000;
    // To join one of its own rows to shipped ones. It has no parallel plan for that, but may spare rows that keys
    // cannot.
    private static final double JOINING_KEYED_ROW = 1.2;
    private static final double JOINING_OTHER_ROW = 0.9;
    // Keys that are expected to leave more rows than this leave far more, which the server need not read.
    private static final double MOST_KEYED_ROWS = 200_000;
    // From far away, reading a row takes much longer than any of this.
    private static final double WHEN_DISTANT = 0.2;

    private JoinCosts() {}

    static double ofShipping(Shipment shipment, Stage stage, Settings settings) throws SQLException {
        boolean usesTables = stage.tables() == Stage.Tables.IF_FASTER
                || (stage.tables() == Stage.Tables.IF_NEEDED && shipment.rows() >= settings.threshold());
        return shipment.rows() * (usesTables ? SHIPPING_INTO_TABLE : SHIPPING_AS_PARAMETER) * stage.relativeCost()
                + Math.max(0, shipment.tables().size() - FEW_TABLES) * FURTHER_TABLE;
    }

    static boolean isCheaperLocally(Federation plan, double shipping, boolean isServerNear) {
        double reading = STARTING_ENGINE;
        double joining = 0;
        for (Map.Entry<Fragment, Double> read : plan.expectedRows().entrySet()) {
            double rows = read.getValue();
            reading += rows;
            if (read.getKey().catalog().name() == null) {
                joining += rows < read.getKey().estimatedRows()
                        ? Math.min(rows, MOST_KEYED_ROWS) * JOINING_KEYED_ROW
                        : rows * JOINING_OTHER_ROW;
            }
        }
        // The engine's binary search beats anything that a server does with a range join.
        return !plan.rangeLinks().isEmpty() || reading < shipping + joining * (isServerNear ? 1 : WHEN_DISTANT);
    }
}
