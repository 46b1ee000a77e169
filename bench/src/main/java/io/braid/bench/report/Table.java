package io.braid.bench.report;

import java.util.List;

/** The title and columns of a table in the {@link Report}. */
public record Table(String title, List<String> columns) {
    public static final Table AGAINST_STOCK = judged("Against the stock driver", "Stock driver", "Braid");

    /** A table for {@link Report#judge}. */
    public static Table judged(String title, String baseline, String measured) {
        return new Table(title, List.of("Work", baseline, measured, "Ratio", "Bar", "Result"));
    }
}
