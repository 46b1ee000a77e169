package io.braid.driver.engine;

import static java.util.Objects.requireNonNull;

import io.braid.driver.scan.Rows;
import io.braid.driver.support.RowSets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;

/** A plan as a result: one text column, a row for each line. */
public final class PlanText {
    private PlanText() {}

    public static Output of(List<String> lines) throws SQLException {
        int width = lines.stream().mapToInt(String::length).max().orElse(0);
        ResultSet rows = RowSets.of(
                List.of(new RowSets.Heading("plan", Types.VARCHAR, "text", width, 0)),
                lines.stream().map(List::of).toList());
        return new Output.Whole(rows).asCursor();
    }

    public static List<String> lines(Output plan) throws SQLException {
        List<String> lines = new ArrayList<>();
        for (Rows rows = plan.rows(); rows.nextBatch() > 0; ) {
            lines.add(requireNonNull(rows.holder(1)).getString(1));
        }
        return lines;
    }
}
