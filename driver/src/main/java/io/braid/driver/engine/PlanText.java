package io.braid.driver.engine;

import io.braid.driver.scan.LiveRows;
import io.braid.driver.spi.Probe;
import io.braid.driver.support.RowSets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;

/** A plan as a result: one text column, a row for each line. */
public final class PlanText {
    private PlanText() {}

    public static Output of(List<String> lines) throws SQLException {
        int width = lines.stream().mapToInt(String::length).max().orElse(0);
        ResultSet rows = RowSets.of(
                List.of(new RowSets.Heading("plan", Types.VARCHAR, "text", width, 0)),
                lines.stream().map(List::of).toList());
        return new Output.Cursor(new LiveRows(rows, () -> null), rows, 1);
    }

    public static List<String> lines(Output plan) throws SQLException {
        return Probe.text(plan.description()).stream()
                .map(row -> String.valueOf(row.get(0)))
                .toList();
    }
}
