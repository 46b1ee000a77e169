package io.braid.driver.connector.postgres;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.sql.Declined;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One node of a plan from {@code EXPLAIN (FORMAT JSON)}. */
record PostgresPlan(Map<String, String> properties, List<PostgresPlan> inputs) {
    private static final Set<String> BLOCKING = Set.of("Sort", "Aggregate", "Hash", "SetOp");
    // Measured rates, in seconds: of a unit of the planner's cost, and of a row tested from memory or from an index.
    private static final double COST_UNIT = 2.5e-6;
    private static final double STORED_ROW = 40e-9;
    private static final double INDEXED_ROW = 25e-9;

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

    /**
     * The time spent on testing pairs. The planner's own total will not do: it takes one pair in nine to match, and so
     * expects a limit or an {@code EXISTS} to stop at once, when really each point must go through all the ranges.
     *
     * @param wanted the rows after which this node is stopped
     */
    double joinSeconds(double wanted) {
        double rows = Math.min(wanted, rows());
        double wantedBelow = is("Limit") ? rows : BLOCKING.contains(type()) ? Double.POSITIVE_INFINITY : wanted;
        double seconds = 0;
        for (PostgresPlan input : inputs) {
            if (input.isA("SubPlan")) {
                // An aggregate runs it for each row that comes in.
                seconds += (is("Aggregate") ? outerRows() : rows) * input.rerunSeconds();
            } else if (is("Nested Loop") && input.isA("Inner")) {
                seconds +=
                        (Estimate.costly(outerRows()) == 0 ? 0 : Math.min(wanted, outerRows())) * input.rerunSeconds()
                                + input.joinSeconds(Double.POSITIVE_INFINITY);
            } else {
                seconds += input.joinSeconds(input.isA("Outer") ? wantedBelow : Double.POSITIVE_INFINITY);
            }
        }
        if (!is("Nested Loop") && properties.containsKey("Join Filter")) {
            double own = number("Total Cost")
                    - inputs.stream()
                            .mapToDouble(input -> input.number("Total Cost"))
                            .sum();
            seconds += Math.max(0, own) * COST_UNIT * rows / Math.max(1, rows());
        }
        return seconds;
    }

    private double rerunSeconds() {
        boolean stopsInIndex = is("Limit") && inputs.stream().allMatch(PostgresPlan::usesIndex);
        if (usesIndex() || stopsInIndex || is("Materialize") || is("Hash")) {
            return (is("Materialize") ? Estimate.costly(rows()) : rows())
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
