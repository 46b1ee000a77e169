package io.braid.driver.connector.mysql;

import io.braid.rewriter.spi.JoinEstimate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    private static final Pattern WHOLE_TABLE = Pattern.compile("(Table|Index|Covering index) scan on ");
    private static final Pattern SEARCH =
            Pattern.compile("Index range scan on (.+) \\(re-planned for each iteration\\)");
    private static final double EQUAL_KEYS = 0.1;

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
        if (sources.isEmpty() || step.contains(" lookup on ")) {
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
        return limit.lookingAt()
                ? Math.min(rows, Double.parseDouble(limit.group(1)))
                : step.startsWith("Aggregate: ") ? 1 : rows;
    }

    @Override
    public double joinSeconds() {
        List<MySqlTreePlan> sources = sources();
        double seconds = inputs.stream().mapToDouble(MySqlTreePlan::joinSeconds).sum();
        if (isJoin()) {
            double outer = JoinEstimate.costly(sources.get(0).rows());
            seconds += isHashJoin()
                    ? outer
                            * JoinEstimate.costly(sources.get(1).rows())
                            * (hashesKey() ? EQUAL_KEYS : 1)
                            * BUFFERED_PAIR_SECONDS
                    : outer * JoinEstimate.costly(sources.get(1).rowsReadEachTime()) * READ_PAIR_SECONDS;
        }
        double runs = sources.stream().mapToDouble(MySqlTreePlan::mostRows).sum();
        for (MySqlTreePlan input : inputs) {
            if (input.isSubquery() && input.step.contains("dependent")) {
                seconds += runs * input.rowsReadEachTime() * READ_PAIR_SECONDS;
            }
        }
        return seconds;
    }

    @Override
    public boolean hashesKeys() {
        return hashesKey() || inputs.stream().anyMatch(MySqlTreePlan::hashesKeys);
    }

    @Override
    public Set<String> searched() {
        return steps().map(node -> SEARCH.matcher(node.step))
                .filter(Matcher::find)
                .map(found -> found.group(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    @Override
    public boolean walksIndexEachTime() {
        return steps().filter(node -> node.isSubquery() && node.step.contains("dependent"))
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
        boolean isConstant = isSubquery() && !step.contains("dependent");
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

    /** What it reads when it runs again for another outer row. A lookup's table is materialized only once. */
    private double rowsReadEachTime() {
        List<MySqlTreePlan> sources = sources();
        return sources.isEmpty() || isJoin() || step.contains(" lookup on ")
                ? rows()
                : sources.stream().mapToDouble(MySqlTreePlan::rowsReadEachTime).sum();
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
