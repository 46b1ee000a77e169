package io.braid.driver.connector.postgres;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.spi.JoinEstimate.Access;
import io.braid.rewriter.spi.JoinEstimate.InnerRead;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One node of a plan from {@code EXPLAIN (FORMAT JSON)}. */
record PostgresPlan(Map<String, String> properties, List<PostgresPlan> inputs) {
    private static final Set<String> BLOCKING = Set.of("Sort", "Aggregate", "Hash", "SetOp");
    // Measured rates, in seconds: of a unit of the planner's cost, and of a row tested from memory or from an index.
    private static final double COST_UNIT = 2.5e-6;
    private static final double STORED_ROW = 40e-9;
    private static final double INDEXED_ROW = 25e-9;
    private static final double COVERED_ROW = 80e-9;
    private static final double FETCHED_ROW = 300e-9;
    private static final double SCAN_START = 0.1e-6;
    private static final double INDEX_START = 0.8e-6;
    private static final double INDEX_SEARCH = 2e-6;
    // What the planner expects of a table between any two ends that come from another.
    private static final double EXPECTED_SHARE = 1.0 / 9;
    // An index on both ends of the ranges is walked for half its length.
    private static final double WALKED_PER_MATCH = 0.5 / EXPECTED_SHARE;
    // A scan costs at most this much for each row that it reads.
    private static final double COST_OF_SCANNED_ROW = 0.02;
    private static final double COSTLY_INPUT = 5_000;
    private static final double SMALL_COST = 50_000;
    // Conditions by which an index finds just the matches: both ends of one column, or an operator of ranges or
    // networks.
    private static final Pattern SEARCH =
            Pattern.compile("\\((\\S+) >=? .*\\(\\1 <=? |\\((\\S+) <=? .*\\(\\2 >=? | (@>|<@|&&|<<=?|>>=?) ");

    private static final double MANY_SHIPPED = 1_000;
    // The worst case seldom comes about.
    private static final double RISK_DISCOUNT = 10;
    private static final Pattern COMPARES = Pattern.compile(" [<>]=? ");
    private static final Pattern BOTH_ENDS = Pattern.compile(" <=? .* >=? | >=? .* <=? ");
    // Properties that only the worst case has: all that a search might find, and a whole walk of an index under a limit
    // that its filter keeps from being met.
    private static final String SEARCHED_ROWS = "Searched Rows";
    private static final String WALKED_COST = "Walked Cost";

    static Sql question(Sql query) {
        return Sql.format("EXPLAIN (FORMAT JSON) %s", query);
    }

    static PostgresPlan parse(List<List<@Nullable String>> answer) throws Declined {
        return parse(String.valueOf(answer.get(0).get(0)));
    }

    static PostgresPlan parse(String json) throws Declined {
        try {
            return of(JsonParser.parseString(json)
                    .getAsJsonArray()
                    .get(0)
                    .getAsJsonObject()
                    .asMap()
                    .getOrDefault("Plan", JsonNull.INSTANCE));
        } catch (JsonParseException | IllegalStateException | IndexOutOfBoundsException e) {
            throw new Declined("the server's plan is not understood");
        }
    }

    private static PostgresPlan of(JsonElement node) {
        PostgresPlan plan = new PostgresPlan(new HashMap<>(), new ArrayList<>());
        node.getAsJsonObject().asMap().forEach((name, value) -> {
            if (name.equals("Plans")) {
                value.getAsJsonArray().forEach(input -> plan.inputs.add(of(input)));
            } else if (value.isJsonPrimitive()) {
                plan.properties.put(name, value.getAsString());
            }
        });
        return plan;
    }

    /** The values of a property in this node and all below it. */
    List<String> all(String property) {
        return Stream.concat(
                        Stream.ofNullable(properties.get(property)),
                        inputs.stream().flatMap(input -> input.all(property).stream()))
                .toList();
    }

    /** The stored tables that a verbose plan reads, each as its schema and name. A chunk's compressed form counts as the chunk. */
    List<List<String>> schemasAndTables() {
        Stream<List<String>> own = Stream.ofNullable(properties.get("Relation Name"))
                .map(table -> List.of(String.valueOf(properties.get("Schema")), table));
        Stream<PostgresPlan> below =
                inputs.stream().filter(input -> !decompresses() || input.isA("SubPlan") || input.isA("InitPlan"));
        return Stream.concat(own, below.flatMap(input -> input.schemasAndTables().stream()))
                .toList();
    }

    /** TimescaleDB's node, under its older name and its newer. */
    private boolean decompresses() {
        return properties.getOrDefault("Custom Plan Provider", "").matches("DecompressChunk|ColumnarScan");
    }

    double number(String property) {
        return Double.parseDouble(properties.getOrDefault(property, "0"));
    }

    JoinEstimate joins() {
        return new JoinEstimate(
                joinSeconds(Double.POSITIVE_INFINITY),
                atWorst().joinSeconds(Double.POSITIVE_INFINITY),
                usesKeys(),
                streams(),
                innerReads(),
                0,
                all("Join Filter") + " " + all("Filter"),
                "");
    }

    /** Whether it reads a costly input again for each outer row, or a common table or many shipped rows that could be hashed. */
    boolean rescans() {
        return rescanned().isPresent() || inputs.stream().anyMatch(PostgresPlan::rescans);
    }

    private Optional<PostgresPlan> rescanned() {
        boolean couldHash = properties.getOrDefault("Join Filter", "").contains(" = ");
        return inputs.stream()
                .filter(input -> is("Nested Loop") && input.isA("Inner"))
                .filter(input -> (!input.is("Materialize") && input.number("Total Cost") > COSTLY_INPUT)
                        || (couldHash && (input.is("CTE Scan") || input.shippedRows() >= MANY_SHIPPED)))
                .findFirst();
    }

    /** The most rows of any shipped table that it reads. */
    private double shippedRows() {
        boolean isShipped = is("Function Scan")
                || properties.getOrDefault("Relation Name", "").startsWith("braid_shipped_");
        return inputs.stream().mapToDouble(PostgresPlan::shippedRows).reduce(isShipped ? rows() : 0, Math::max);
    }

    /** What its loops would add to its cost if all the rows of a parameter came through their joins, of which the server has no statistics. */
    private double riskedCost() {
        double unknownRows = inputs.stream()
                .filter(input -> input.isA("Outer") && input.all("Node Type").contains("Function Scan"))
                .mapToDouble(PostgresPlan::shippedRows)
                .sum();
        return rescanned()
                        .map(inner -> Math.max(0, unknownRows - outerRows()) * inner.number("Total Cost"))
                        .orElse(0.0)
                + inputs.stream().mapToDouble(PostgresPlan::riskedCost).sum();
    }

    /** Whether little is lost by this plan, even if the server is right to prefer the other. */
    boolean costsLittleMoreThan(PostgresPlan other) {
        return number("Total Cost") <= 2 * other.number("Total Cost") + other.riskedCost() / RISK_DISCOUNT + SMALL_COST;
    }

    /** The same plan without its limit, if each filter kept all the rows that it reads, and each function and key were far larger than thought. */
    private PostgresPlan atWorst() {
        List<PostgresPlan> worse = inputs.stream().map(PostgresPlan::atWorst).toList();
        double growth = IntStream.range(0, inputs.size())
                .filter(i -> !inputs.get(i).isA("SubPlan") && !inputs.get(i).isA("InitPlan"))
                .mapToDouble(
                        i -> worse.get(i).rows() / Math.max(1, inputs.get(i).rows()))
                .max()
                .orElse(is("Function Scan") || is("CTE Scan") ? Estimate.WORST_ERROR : 1);
        double rows = is("Seq Scan") && properties.containsKey("Filter")
                ? Math.max(rows(), number("Total Cost") / COST_OF_SCANNED_ROW)
                : rows() * growth;
        Map<String, String> changed = new HashMap<>(properties);
        changed.put("Plan Rows", String.valueOf(rows));
        changed.put(SEARCHED_ROWS, String.valueOf(rows / EXPECTED_SHARE));
        if (COMPARES.matcher(properties.getOrDefault("Filter", "")).find()) {
            changed.put(WALKED_COST, String.valueOf(number("Total Cost")));
        }
        if (filtersKeyedPairs()) {
            changed.put("Total Cost", String.valueOf(number("Total Cost") * Estimate.WORST_ERROR));
        }
        if (is("Limit") && !properties.containsKey("Parent Relationship")) {
            changed.put("Node Type", "Result");
        }
        return new PostgresPlan(changed, worse);
    }

    private boolean streams() {
        return passesJoinedRowsOn() || limitsJoin();
    }

    private boolean limitsJoin() {
        return (is("Limit") && passesJoinedRowsOn()) || inputs.stream().anyMatch(PostgresPlan::limitsJoin);
    }

    private boolean passesJoinedRowsOn() {
        return !BLOCKING.contains(type())
                && (properties.containsKey("Join Type")
                        || inputs.stream().anyMatch(input -> input.isA("SubPlan") || input.passesJoinedRowsOn()));
    }

    private boolean filtersKeyedPairs() {
        return !is("Nested Loop") && properties.containsKey("Join Filter");
    }

    private boolean usesKeys() {
        return filtersKeyedPairs()
                || (usesIndex()
                        && properties.containsKey("Filter")
                        && !isA("Outer")
                        && indexCondition().contains(" = "))
                || inputs.stream().anyMatch(PostgresPlan::usesKeys);
    }

    private String indexCondition() {
        return properties.getOrDefault("Index Cond", properties.getOrDefault("Recheck Cond", ""));
    }

    /**
     * The time spent on testing pairs. The planner's own total will not do: it takes one pair in nine to match, and so
     * expects a limit or an {@code EXISTS} to stop at once, when really each point must go through all the ranges.
     *
     * @param wanted the rows after which this node is stopped
     */
    private double joinSeconds(double wanted) {
        double rows = Math.min(wanted, rows());
        double wantedBelow;
        if (is("Limit")) {
            wantedBelow = rows;
        } else {
            wantedBelow = BLOCKING.contains(type()) ? Double.POSITIVE_INFINITY : wanted;
        }
        double seconds = 0;
        for (PostgresPlan input : inputs) {
            if (input.isA("SubPlan")) {
                // An aggregate runs it for each row that comes in.
                seconds += (is("Aggregate") ? outerRows() : rows) * input.rerunSeconds();
            } else if (is("Nested Loop") && input.isA("Inner")) {
                seconds += Math.min(wanted, JoinEstimate.costly(outerRows())) * input.rerunSeconds()
                        + input.joinSeconds(Double.POSITIVE_INFINITY);
            } else {
                seconds += input.joinSeconds(input.isA("Outer") ? wantedBelow : Double.POSITIVE_INFINITY);
            }
        }
        if (filtersKeyedPairs()) {
            double own = number("Total Cost")
                    - inputs.stream()
                            .mapToDouble(input -> input.number("Total Cost"))
                            .sum();
            seconds += Math.max(0, own) * COST_UNIT * rows / Math.max(1, rows());
        }
        return seconds;
    }

    private double rerunSeconds() {
        if (usesIndex()) {
            return indexSeconds();
        }
        if (is("Limit") && inputs.stream().allMatch(PostgresPlan::usesIndex)) {
            return INDEX_SEARCH
                    + inputs.stream()
                            .mapToDouble(input -> Math.max(rows() * INDEXED_ROW, input.number(WALKED_COST) * COST_UNIT))
                            .sum();
        }
        if (is("Materialize") || is("Hash")) {
            return (is("Materialize") ? JoinEstimate.costly(rows()) : rows()) * STORED_ROW;
        }
        List<PostgresPlan> rerun =
                inputs.stream().filter(input -> !runsOnce(input)).toList();
        return rerun.isEmpty()
                ? number("Total Cost") * COST_UNIT
                : rerun.stream().mapToDouble(PostgresPlan::rerunSeconds).sum();
    }

    /** Finding a few rows by their key, with nothing else to test, is no part of a range join. */
    private double indexSeconds() {
        InnerRead read = read();
        if (read.access() == Access.SEARCH) {
            return read.seconds(number(SEARCHED_ROWS));
        }
        if (!COMPARES.matcher(indexCondition()).find()) {
            return rows() * INDEXED_ROW;
        }
        return read.seconds(rows() * (BOTH_ENDS.matcher(indexCondition()).find() ? WALKED_PER_MATCH : 1));
    }

    /** How a table is read, if that is done for each outer row. */
    private InnerRead read() {
        if (is("Tid Scan")) {
            return new InnerRead(Access.LOOKUP, INDEX_START, FETCHED_ROW);
        }
        if (!usesIndex()) {
            return new InnerRead(Access.SCAN, SCAN_START, STORED_ROW);
        }
        String condition = indexCondition();
        double rowSeconds = is("Index Only Scan") ? COVERED_ROW : FETCHED_ROW;
        if (SEARCH.matcher(condition).find()) {
            return new InnerRead(Access.SEARCH, INDEX_SEARCH, rowSeconds);
        }
        return new InnerRead(
                condition.contains(" = ") ? Access.LOOKUP : Access.SCAN,
                INDEX_START,
                properties.containsKey("Filter") ? COVERED_ROW : INDEXED_ROW);
    }

    private Map<String, InnerRead> innerReads() {
        Map<String, InnerRead> reads = new HashMap<>();
        addInnerReads(false, reads);
        return reads;
    }

    private void addInnerReads(boolean isRerun, Map<String, InnerRead> reads) {
        if (isRerun && properties.containsKey("Relation Name")) {
            reads.put(String.valueOf(properties.get("Alias")), read());
        }
        for (PostgresPlan input : inputs) {
            boolean isKept = is("Materialize") || is("Hash") || runsOnce(input);
            input.addInnerReads(
                    !isKept && (isRerun || input.isA("SubPlan") || (is("Nested Loop") && input.isA("Inner"))), reads);
        }
    }

    /** The planner turns {@code min} and {@code max} into a walk of an index, which it shows as if it ran once. */
    private boolean runsOnce(PostgresPlan input) {
        return input.isA("InitPlan") && !(is("Result") && input.is("Limit"));
    }

    private boolean usesIndex() {
        return type().startsWith("Index") || is("Bitmap Heap Scan");
    }

    private double outerRows() {
        return inputs.stream()
                .filter(input -> input.isA("Outer"))
                .mapToDouble(PostgresPlan::rows)
                .sum();
    }

    private double rows() {
        return number("Plan Rows");
    }

    private String type() {
        return String.valueOf(properties.get("Node Type"));
    }

    private boolean is(String type) {
        return type.equals(type());
    }

    private boolean isA(String relationship) {
        return relationship.equals(properties.get("Parent Relationship"));
    }
}
