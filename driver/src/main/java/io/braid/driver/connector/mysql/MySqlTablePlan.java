package io.braid.driver.connector.mysql;

import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.spi.JoinEstimate.Access;
import io.braid.rewriter.spi.JoinEstimate.InnerRead;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** A plan with one line for each table, which is MariaDB's only form and older MySQL's. */
record MySqlTablePlan(List<Step> steps) implements MySqlPlan {
    private static final int EARLY_STOP_ROWS = 100;
    private static final ReadRates RATES = ReadRates.MARIADB;

    /** One line of {@code EXPLAIN}; {@code kept} is the share of its rows that pass the conditions. */
    record Step(
            int select,
            boolean dependent,
            String table,
            String access,
            String index,
            double rows,
            double kept,
            String extra) {
        boolean isBuffered() {
            return extra.contains("join buffer");
        }

        /** How it is read if that is done for each outer row. */
        InnerRead read() {
            if (extra.contains("Range checked")) {
                return RATES.replanned();
            }
            // A condition that is pushed to the index spares most rows their visit to the table.
            return access.startsWith("ref")
                    ? RATES.lookup(index.equals("PRIMARY") || extra.contains("Using index"))
                    : RATES.scan();
        }

        /** The time of one such read. One that finds a few rows by their key, and tests nothing else, is no part of a range join. */
        double readSeconds() {
            InnerRead read = read();
            if (access.equals("eq_ref")
                    || (read.access() == Access.LOOKUP && !extra.matches(".*Using (where|index condition).*"))) {
                return RATES.scan().rowSeconds() * JoinEstimate.costly(rows);
            }
            return (read.access() == Access.REPLANNED ? RATES.scan() : read).seconds(rows);
        }

        boolean hashesKey() {
            return access.startsWith("hash_");
        }
    }

    /** Empty for a server that speaks MySQL's protocol and has plans of its own. */
    static Optional<MySqlPlan> read(ResultSet result) throws SQLException {
        Set<String> columns = new HashSet<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            columns.add(result.getMetaData().getColumnLabel(i));
        }
        if (!columns.contains("select_type")) {
            return Optional.empty();
        }
        List<Step> steps = new ArrayList<>();
        while (result.next()) {
            double filtered = columns.contains("filtered") ? result.getDouble("filtered") : 0;
            // MariaDB adds a share to the count when it uses a rowid filter: "12 (3%)".
            String rows =
                    Objects.requireNonNullElse(result.getString("rows"), "0").replaceFirst(" .*", "");
            steps.add(new Step(
                    result.getInt("id"),
                    String.valueOf(result.getString("select_type")).startsWith("DEPENDENT"),
                    String.valueOf(result.getString("table")),
                    String.valueOf(result.getString("type")),
                    String.valueOf(result.getString("key")),
                    Double.parseDouble(rows),
                    filtered > 0 ? filtered / 100 : 1,
                    String.valueOf(result.getString("Extra"))));
        }
        return Optional.of(new MySqlTablePlan(steps));
    }

    @Override
    public double rows() {
        Map<Integer, Double> rowsBySelect = new HashMap<>();
        steps.forEach(step -> rowsBySelect.merge(step.select, Math.max(1, step.rows * step.kept), (a, b) -> a * b));
        return rowsBySelect.values().stream()
                .mapToDouble(Double::doubleValue)
                .max()
                .orElse(0);
    }

    @Override
    public double joinSeconds() {
        Map<Integer, Double> rowsBySelect = new HashMap<>();
        double seconds = 0;
        double mostRows = 1;
        for (Step step : steps) {
            // A dependent subquery runs for each row of one of the queries before it.
            double runs = step.dependent ? mostRows : 1;
            Double before = rowsBySelect.get(step.select);
            if (before != null || step.dependent) {
                double outerRows = 1;
                if (before != null) {
                    outerRows = step.dependent ? before : JoinEstimate.costly(before);
                }
                double matching = step.hashesKey() ? ReadRates.EQUAL_KEYS : 1;
                seconds += runs
                        * outerRows
                        * (step.isBuffered()
                                ? JoinEstimate.costly(step.rows) * matching * BUFFERED_PAIR_SECONDS
                                : step.readSeconds());
            }
            double after = (before == null ? 1 : before) * Math.max(1, step.rows * step.kept);
            rowsBySelect.put(step.select, after);
            mostRows = step.dependent ? mostRows : Math.max(mostRows, after);
        }
        return seconds;
    }

    @Override
    public boolean hashesKeys() {
        return steps.stream().anyMatch(Step::hashesKey);
    }

    @Override
    public Map<String, InnerRead> innerReads() {
        Set<Integer> begun = new HashSet<>();
        Map<String, InnerRead> reads = new HashMap<>();
        for (Step step : steps) {
            boolean isInner = !begun.add(step.select) || step.dependent;
            if (isInner && !step.isBuffered() && !step.access.matches("eq_ref|const|system")) {
                reads.put(step.table.toLowerCase(Locale.ROOT), step.read());
            }
        }
        return reads;
    }

    @Override
    public double duplicateSeconds() {
        return steps.stream().anyMatch(step -> step.extra.contains("End temporary")) ? RATES.duplicateSeconds() : 0;
    }

    @Override
    public boolean streams() {
        return steps.stream()
                .noneMatch(step -> step.extra.contains("Using temporary")
                        && (step.select == 1
                                || steps.stream()
                                                .filter(other -> other.select == step.select)
                                                .count()
                                        > 1));
    }

    @Override
    public boolean hopesToStop() {
        return steps.stream()
                .anyMatch(step -> step.access.equals("index")
                        && (step.dependent
                                || (step.rows < EARLY_STOP_ROWS && !innerReads().isEmpty())));
    }

    @Override
    public boolean isFullScan() {
        return steps.size() == 1
                && steps.get(0).access.matches("ALL|index")
                && !steps.get(0).extra.matches(".*(filesort|temporary).*");
    }

    @Override
    public List<Long> rowsOfBranches(int count) {
        Long[] rows = new Long[count];
        Arrays.fill(rows, 0L);
        for (Step step : steps) {
            if (step.select >= 1 && step.select <= count) {
                rows[step.select - 1] = (long) step.rows;
            }
        }
        return List.of(rows);
    }
}
