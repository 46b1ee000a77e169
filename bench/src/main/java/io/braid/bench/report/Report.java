package io.braid.bench.report;

import io.braid.bench.measure.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Collects a run's results as Markdown tables. */
public final class Report {
    private static final Table ERRORS = new Table("Errors", List.of("Benchmark", "Error"));

    private final Map<Table, List<String>> tables = new LinkedHashMap<>();
    private boolean passed = true;

    public void add(Table table, List<String> cells) {
        String row = row(cells);
        tables.computeIfAbsent(table, first -> new ArrayList<>()).add(row);
        System.err.println(row);
    }

    public void judge(Table table, String work, Duration baseline, Duration measured, Bar bar) {
        judge(
                table,
                List.of(
                        work,
                        Times.format(baseline),
                        Times.format(measured),
                        bar.describeRatio(baseline, measured),
                        bar.describe()),
                bar.isMet(baseline, measured));
    }

    /** Adds a row whose last column says whether it met its bar. */
    public void judge(Table table, List<String> cells, boolean met) {
        passed &= met;
        add(
                table,
                Stream.concat(cells.stream(), Stream.of(met ? "pass" : "**fail**"))
                        .toList());
    }

    public void error(String benchmark, Exception error) {
        passed = false;
        add(ERRORS, List.of(benchmark, error.toString().replaceAll("[\\s|]+", " ")));
    }

    public boolean passed() {
        return passed;
    }

    public String markdown() {
        List<String> lines = new ArrayList<>();
        tables.forEach((table, rows) -> {
            lines.addAll(List.of("### " + table.title(), "", row(table.columns())));
            lines.add(row(Collections.nCopies(table.columns().size(), "---")));
            lines.addAll(rows);
            lines.add("");
        });
        return String.join("\n", lines);
    }

    private static String row(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |";
    }
}
