package io.braid.driver.connector.postgres;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    private static final double INDEX_SEARCH = 2e-6;
    // A scan costs at most this much for each row that it reads.
    private static final double COST_OF_SCANNED_ROW = 0.02;
    private static final double COSTLY_INPUT = 5_000;
    private static final double SMALL_COST = 50_000;
    private static final double WORST_ERROR = 100;
    // Conditions by which an index finds just the matches: both ends of one column, or an operator of ranges or
    // networks.
    private static final Pattern SEARCH =
            Pattern.compile("\\((\\S+) >=? .*\\(\\1 <=? |\\((\\S+) <=? .*\\(\\2 >=? | (@>|<@|&&|<<=?|>>=?) ");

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
                Set.of(),
                all("Join Filter") + " " + all("Filter"));
    }

    /** Whether it reads a costly input again for each outer row, or a common table that could be hashed. */
    boolean rescans() {
        boolean couldHash = properties.getOrDefault("Join Filter", "").contains(" = ");
        return (is("Nested Loop")
                        && inputs.stream()
                                .filter(input -> input.isA("Inner") && !input.is("Materialize"))
                                .anyMatch(input -> input.number("Total Cost") > COSTLY_INPUT
                                        || (couldHash && input.is("CTE Scan"))))
                || inputs.stream().anyMatch(PostgresPlan::rescans);
    }

    /** Whether little is lost by this plan, even if the server is right to prefer the other. */
    boolean costsLittleMoreThan(PostgresPlan other) {
        return number("Total Cost") <= 2 * other.number("Total Cost") + SMALL_COST;
    }

    /** The same plan without its limit, if each filter kept all the rows that it reads, and each function and key were far larger than thought. */
    private PostgresPlan atWorst() {
        List<PostgresPlan> worse = inputs.stream().map(PostgresPlan::atWorst).toList();
        double growth = IntStream.range(0, inputs.size())
                .filter(i -> !inputs.get(i).isA("SubPlan") && !inputs.get(i).isA("InitPlan"))
                .mapToDouble(
                        i -> worse.get(i).rows() / Math.max(1, inputs.get(i).rows()))
                .max()
                .orElse(is("Function Scan") || is("CTE Scan") ? WORST_ERROR : 1);
        double rows = is("Seq Scan") && properties.containsKey("Filter")
                ? Math.max(rows(), number("Total Cost") / COST_OF_SCANNED_ROW)
                : rows() * growth;
        Map<String, String> changed = new HashMap<>(properties);
        changed.put("Plan Rows", String.valueOf(rows));
        if (filtersKeyedPairs()) {
            changed.put("Total Cost", String.valueOf(number("Total Cost") * WORST_ERROR));
        }
        if (is("Limit") && !properties.containsKey("Parent Relationship")) {
            changed.put("Node Type", "Result");
        }
        return new PostgresPlan(changed, worse);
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
        double wantedBelow = is("Limit") ? rows : BLOCKING.contains(type()) ? Double.POSITIVE_INFINITY : wanted;
        double seconds = 0;
        for (PostgresPlan input : inputs) {
            if (input.isA("SubPlan")) {
                // An aggregate runs it for each row that comes in.
                seconds += (is("Aggregate") ? outerRows() : rows) * input.rerunSeconds();
            } else if (is("Nested Loop") && input.isA("Inner")) {
                seconds += (JoinEstimate.costly(outerRows()) == 0 ? 0 : Math.min(wanted, outerRows()))
                                * input.rerunSeconds()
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
        if (usesIndex() && SEARCH.matcher(indexCondition()).find()) {
            return INDEX_SEARCH;
        }
        boolean stopsInIndex = is("Limit") && inputs.stream().allMatch(PostgresPlan::usesIndex);
        if (usesIndex() || stopsInIndex || is("Materialize") || is("Hash")) {
            return (is("Materialize") ? JoinEstimate.costly(rows()) : rows())
                    * (usesIndex() || stopsInIndex ? INDEXED_ROW : STORED_ROW);
        }
        List<PostgresPlan> rerun =
                inputs.stream().filter(input -> !input.isA("InitPlan")).toList();
        return rerun.isEmpty()
                ? number("Total Cost") * COST_UNIT
                : rerun.stream().mapToDouble(PostgresPlan::rerunSeconds).sum();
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
