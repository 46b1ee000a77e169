package io.braid.driver.connector.mysql;

import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.spi.JoinEstimate.InnerRead;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One node of MySQL's {@code EXPLAIN FORMAT=TREE}, from either of its optimizers. Only its counts of rows in tables and indexes
 * are taken: without histograms, what it expects of a filter or a join is a fixed fraction.
 *
 * @param statedRows NaN where the server gives none
 * @param inputs with the subqueries among them
 */
record MySqlTreePlan(String step, double statedRows, List<MySqlTreePlan> inputs) implements MySqlPlan {
    private static final Pattern LINE = Pattern.compile("( *)-> (.*?)(?:  \\((?:cost=\\S+ )?rows=([\\d.e+-]+)\\))?");
    private static final Pattern JOIN =
            Pattern.compile("(Nested loop|Batched key access|(Inner|Left) hash join|Hash (semi|anti)join)");
    private static final Pattern AT_MOST_ONE_MATCH =
            Pattern.compile("(Nested loop|Batched key access|Hash) (semi|anti)join");
    private static final Pattern LIMIT = Pattern.compile("Limit(?:/Offset)?: (\\d+)");
    private static final Pattern BLOCKING = Pattern.compile("Sort|Aggregate|Materialize|Temporary table");
    private static final Pattern WHOLE_TABLE = Pattern.compile("(Table|Index|Covering index) scan on ");
    private static final Pattern READ =
            Pattern.compile("(?:Table|Index|Covering index)(?: range)? (?:scan|lookup) on (.+?)(?: using .*| \\(.*)?");
    private static final ReadRates RATES = ReadRates.MYSQL;

    static Optional<MySqlPlan> parse(String tree) {
        // A subquery in the select list stands beside the query, so all go under one root.
        MySqlTreePlan root = new MySqlTreePlan("", Double.NaN, new ArrayList<>());
        TreeMap<Integer, MySqlTreePlan> open = new TreeMap<>(Map.of(-1, root));
        for (Matcher line :
                tree.lines().map(LINE::matcher).filter(Matcher::matches).toList()) {
            int depth = line.group(1).length();
            MySqlTreePlan node = new MySqlTreePlan(
                    line.group(2),
                    line.group(3) == null ? Double.NaN : Double.parseDouble(line.group(3)),
                    new ArrayList<>());
            open.tailMap(depth).clear();
            open.lastEntry().getValue().inputs.add(node);
            open.put(depth, node);
        }
        return root.inputs.isEmpty() ? Optional.empty() : Optional.of(root);
    }

    @Override
    public double rows() {
        List<MySqlTreePlan> sources = sources();
        if (sources.isEmpty() || isLookup()) {
            return Double.isNaN(statedRows) ? 1 : statedRows;
        }
        if (isJoin()) {
            double outer = sources.get(0).rows();
            double inner = sources.get(1).rows();
            if (AT_MOST_ONE_MATCH.matcher(step).lookingAt()) {
                return outer;
            }
            return hashesKey() ? Math.max(outer, inner) : outer * Math.max(1, inner);
        }
        double rows = sources.stream().mapToDouble(MySqlTreePlan::rows).sum();
        Matcher limit = LIMIT.matcher(step);
        if (limit.lookingAt()) {
            return Math.min(rows, Double.parseDouble(limit.group(1)));
        }
        return step.startsWith("Aggregate: ") ? 1 : rows;
    }

    @Override
    public double joinSeconds() {
        return joinSeconds(1);
    }

    /** {@code repeats} is how often it runs, as the inner side of a loop. The loop counts its reads, but not its subqueries. */
    private double joinSeconds(double repeats) {
        List<MySqlTreePlan> sources = sources();
        double outer = isJoin() ? JoinEstimate.costly(sources.get(0).rows()) : 0;
        double runs =
                repeats * sources.stream().mapToDouble(MySqlTreePlan::mostRows).sum();
        double seconds = 0;
        for (MySqlTreePlan input : inputs) {
            if (input.isDependent()) {
                seconds += runs * input.rereadSeconds(true) + input.joinSeconds(1);
            } else if (isJoin() && !isHashJoin() && input.equals(sources.get(1))) {
                seconds += outer * input.rereadSeconds(false) + input.joinSeconds(repeats * Math.max(1, outer));
            } else {
                seconds += input.joinSeconds(input.isSubquery() || input.step.startsWith("Materialize") ? 1 : repeats);
            }
        }
        if (isHashJoin()) {
            seconds += outer
                    * JoinEstimate.costly(sources.get(1).rows())
                    * (hashesKey() ? ReadRates.EQUAL_KEYS : 1)
                    * BUFFERED_PAIR_SECONDS;
        }
        if (dropsDuplicates()) {
            seconds += steps().filter(node -> node.inputs.isEmpty())
                            .mapToDouble(MySqlTreePlan::rows)
                            .max()
                            .orElse(0)
                    * RATES.duplicateSeconds();
        }
        return seconds;
    }

    @Override
    public boolean hashesKeys() {
        return hashesKey() || inputs.stream().anyMatch(MySqlTreePlan::hashesKeys);
    }

    @Override
    public String hashKeys() {
        List<MySqlTreePlan> rerun =
                step.startsWith("Repeat until") ? inputs : rerunInputs().toList();
        return Stream.concat(
                        Stream.of(hashesKey() && !hasProduct() ? step.replaceFirst(", extra conditions: .*", "") : ""),
                        inputs.stream().filter(input -> !rerun.contains(input)).map(MySqlTreePlan::hashKeys))
                .collect(Collectors.joining());
    }

    @Override
    public Map<String, InnerRead> innerReads() {
        Map<String, InnerRead> reads = new HashMap<>();
        steps().flatMap(MySqlTreePlan::rerunInputs)
                .flatMap(MySqlTreePlan::rereadTables)
                .forEach(node -> {
                    Matcher read = READ.matcher(node.step);
                    if (read.matches()) {
                        reads.put(read.group(1).toLowerCase(Locale.ROOT), node.read());
                    }
                });
        return reads;
    }

    @Override
    public double duplicateSeconds() {
        return steps().anyMatch(MySqlTreePlan::dropsDuplicates) ? RATES.duplicateSeconds() : 0;
    }

    @Override
    public boolean streams() {
        return passesJoinedRowsOn() || steps().anyMatch(MySqlTreePlan::limitsJoin);
    }

    @Override
    public boolean hopesToStop() {
        return steps().filter(node -> node.limitsJoin() || node.isDependent())
                .flatMap(MySqlTreePlan::steps)
                .anyMatch(node -> node.step.matches("(Covering i|I)ndex scan on .*"));
    }

    @Override
    public boolean isFullScan() {
        return inputs.isEmpty()
                ? WHOLE_TABLE.matcher(step).lookingAt()
                : inputs.size() == 1
                        && (step.isEmpty() || step.startsWith("Filter: "))
                        && inputs.get(0).isFullScan();
    }

    @Override
    public List<Long> rowsOfBranches(int count) {
        if (inputs.size() == 1 && count > 1) {
            return inputs.get(0).rowsOfBranches(count);
        }
        return IntStream.range(0, count)
                .mapToObj(i -> i < inputs.size() ? (long) inputs.get(i).rows() : 0)
                .toList();
    }

    /** The most rows that any step of a subquery which runs only once has to read. */
    double rowsReadByConstantSubqueries() {
        boolean isConstant = isSubquery() && !isDependent();
        return inputs.stream()
                .mapToDouble(
                        isConstant ? MySqlTreePlan::rowsOfLargestStep : MySqlTreePlan::rowsReadByConstantSubqueries)
                .max()
                .orElse(0);
    }

    private double rowsOfLargestStep() {
        return Math.max(
                rows(),
                inputs.stream()
                        .mapToDouble(MySqlTreePlan::rowsOfLargestStep)
                        .max()
                        .orElse(0));
    }

    /** Its time when it runs again for another outer row. Finding a few rows by their key, with nothing else to test, is no part of a range join. */
    private double rereadSeconds(boolean isFiltered) {
        List<MySqlTreePlan> sources = sources();
        if (!sources.isEmpty() && !isJoin() && !isLookup()) {
            return sources.stream()
                    .mapToDouble(source -> source.rereadSeconds(isFiltered || step.startsWith("Filter: ")))
                    .sum();
        }
        if (step.startsWith("Single-row") || (isLookup() && !isFiltered && !step.contains("with index condition"))) {
            return RATES.scan().rowSeconds() * JoinEstimate.costly(rows());
        }
        return (isLookup() ? read() : RATES.scan()).seconds(rows());
    }

    /** A condition that is pushed to the index spares most rows their visit to the table. */
    private InnerRead read() {
        if (isLookup()) {
            return RATES.lookup(step.matches("Covering .*|.* using (PRIMARY|<auto_\\w+>) .*|.*with index condition.*"));
        }
        return step.contains("re-planned for each iteration") ? RATES.replanned() : RATES.scan();
    }

    /** Those that it runs for each outer row. */
    private Stream<MySqlTreePlan> rerunInputs() {
        return Stream.concat(
                isJoin() && !isHashJoin() ? Stream.of(sources().get(1)) : Stream.empty(),
                inputs.stream().filter(MySqlTreePlan::isDependent));
    }

    /** A lookup's table is materialized only once, and so is that of a derived table which is scanned. */
    private Stream<MySqlTreePlan> rereadTables() {
        return READ.matcher(step).matches() || isLookup()
                ? Stream.of(this)
                : sources().stream().flatMap(MySqlTreePlan::rereadTables);
    }

    /** Whether it pairs all the rows of two inputs, which the server may think no worse than a join on a key that it knows nothing of. */
    private boolean hasProduct() {
        boolean isProduct = isHashJoin()
                && !hashesKey()
                && sources().stream().allMatch(source -> JoinEstimate.costly(source.rows()) > 0);
        return isProduct
                || (!step.startsWith("Materialize") && sources().stream().anyMatch(MySqlTreePlan::hasProduct));
    }

    private boolean limitsJoin() {
        return LIMIT.matcher(step).lookingAt() && passesJoinedRowsOn();
    }

    private boolean passesJoinedRowsOn() {
        return !BLOCKING.matcher(step).lookingAt()
                && (isJoin() || inputs.stream().anyMatch(input -> input.isDependent() || input.passesJoinedRowsOn()));
    }

    private boolean isDependent() {
        return isSubquery() && step.contains("dependent");
    }

    private boolean isLookup() {
        return step.contains(" lookup on ");
    }

    private boolean dropsDuplicates() {
        return step.endsWith("(weedout)");
    }

    /** A subquery in an aggregate's argument runs for each row that comes in. */
    private double mostRows() {
        return step.startsWith("Aggregate: ")
                ? sources().stream().mapToDouble(MySqlTreePlan::rows).sum()
                : rows();
    }

    private Stream<MySqlTreePlan> steps() {
        return Stream.concat(Stream.of(this), inputs.stream().flatMap(MySqlTreePlan::steps));
    }

    private List<MySqlTreePlan> sources() {
        return inputs.stream().filter(input -> !input.isSubquery()).toList();
    }

    private boolean isSubquery() {
        return step.startsWith("Select #");
    }

    private boolean isJoin() {
        return JOIN.matcher(step).lookingAt() && sources().size() == 2;
    }

    private boolean isHashJoin() {
        return isJoin() && !step.startsWith("Nested loop") && !step.startsWith("Batched");
    }

    private boolean hashesKey() {
        return isHashJoin() && !step.contains("(no condition)");
    }
}
