package io.braid.rewriter.sql.hint;

import io.braid.rewriter.sql.SqlState;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The checked hints of one table. */
public final class Hints {
    public static final Hints NONE = new Hints(Map.of());
    public static final int MAX_PARTITIONS = 10_000;

    private static final int DEFAULT_PARTITION_MB = 100;

    private final Map<Hint, String> values;

    private Hints(Map<Hint, String> values) {
        this.values = values;
    }

    /** Adds a hint, refusing a bad value and one that contradicts those already here. */
    public Hints with(Hint hint, String text) throws SQLException {
        String value = text.strip();
        check(hint, value);
        String earlier = values.get(hint);
        if (earlier != null && !earlier.equals(value)) {
            throw invalid("Hint '" + hint + "' is given twice, as '" + earlier + "' and '" + value + "'. Keep one.");
        }
        Map<Hint, String> merged = new HashMap<>(values);
        merged.put(hint, value);
        Hints hints = new Hints(merged);
        hints.checkTogether();
        return hints;
    }

    /** These hints and those of a second clause on the same table. */
    public Hints and(Hints more) throws SQLException {
        Hints merged = this;
        for (Map.Entry<Hint, String> entry : more.values.entrySet()) {
            merged = merged.with(entry.getKey(), entry.getValue());
        }
        return merged;
    }

    /** These hints, with a connection property's wherever they are silent. */
    public Hints over(Hints defaults) throws SQLException {
        Hints merged = this;
        for (Map.Entry<Hint, String> entry : defaults.values.entrySet()) {
            if (!overrides(entry.getKey(), defaults)) {
                merged = merged.with(entry.getKey(), entry.getValue());
            }
        }
        return merged;
    }

    /** The clause that gives these hints, with a space before it; nothing if there are none. */
    public String toSql() {
        return values.isEmpty()
                ? ""
                : new TreeMap<>(values)
                        .entrySet().stream()
                                .map(hint -> "'" + hint.getKey() + "' \""
                                        + hint.getValue().replace("\"", "\"\"").replace("\\", "") + "\"")
                                .collect(Collectors.joining(", ", " WITH (", ")"));
    }

    public boolean isEmpty() {
        return values.isEmpty();
    }

    /** Whether any hint asks for a partitioned read. */
    public boolean asksForPartitions() {
        return count(Hint.NUM_PARTITIONS).orElse(0) != 1
                && values.keySet().stream().anyMatch(hint -> hint != Hint.FETCH_SIZE && hint != Hint.SNAPSHOT);
    }

    public OptionalInt count(Hint hint) {
        String value = values.get(hint);
        return value == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(value));
    }

    /** The size of a partition, where their number is not given. */
    public long partitionBytes() {
        return (long) count(Hint.PARTITION_SIZE).orElse(DEFAULT_PARTITION_MB) << 20;
    }

    public Optional<Bound> bound(Hint hint) {
        return Optional.ofNullable(values.get(hint)).flatMap(Bound::parse);
    }

    public Optional<String> partitionColumn() {
        return Optional.ofNullable(values.get(Hint.PARTITION_COLUMN));
    }

    public SnapshotMode snapshot(SnapshotMode otherwise) {
        String value = values.get(Hint.SNAPSHOT);
        return value == null ? otherwise : SnapshotMode.valueOf(value.toUpperCase(Locale.ROOT));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Hints hints && values.equals(hints.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    /** The error for a bad hint or property. */
    public static SQLException invalid(String message) {
        return new SQLDataException(message, SqlState.INVALID_PARAMETER_VALUE.code());
    }

    /** Reads a whole number in a range; {@code name} is the hint or property that an error should name. */
    public static int parseCount(String name, String text, int min, int max) throws SQLException {
        String value = text.strip();
        if (!value.matches("\\d{1,10}") || Long.parseLong(value) < min || Long.parseLong(value) > max) {
            throw invalid(name + " must be a whole number from " + min + " to " + max + ", not '" + text + "'.");
        }
        return Integer.parseInt(value);
    }

    private boolean overrides(Hint hint, Hints defaults) {
        boolean otherColumn =
                values.containsKey(Hint.PARTITION_COLUMN) && !partitionColumn().equals(defaults.partitionColumn());
        return switch (hint) {
            case NUM_PARTITIONS, PARTITION_SIZE ->
                values.containsKey(Hint.NUM_PARTITIONS) || values.containsKey(Hint.PARTITION_SIZE);
            case LOWER_BOUND, UPPER_BOUND -> values.containsKey(hint) || otherColumn;
            default -> values.containsKey(hint);
        };
    }

    private static void check(Hint hint, String value) throws SQLException {
        String name = "Hint '" + hint + "'";
        switch (hint) {
            case FETCH_SIZE, PARTITION_SIZE -> parseCount(name, value, 1, Integer.MAX_VALUE);
            case NUM_PARTITIONS -> parseCount(name, value, 1, MAX_PARTITIONS);
            case SNAPSHOT -> SnapshotMode.parse(name, value);
            case PARTITION_COLUMN -> {
                if (value.isEmpty()) {
                    throw invalid(name + " is empty. Name a numeric, date or timestamp column.");
                }
            }
            case LOWER_BOUND, UPPER_BOUND -> {
                if (Bound.parse(value).isEmpty()) {
                    throw invalid(name
                            + " must be a number, a date such as '2025-05-01' or a timestamp such as '2025-05-01 12:00:00', not '"
                            + value + "'.");
                }
            }
        }
    }

    private void checkTogether() throws SQLException {
        if (values.containsKey(Hint.NUM_PARTITIONS) && values.containsKey(Hint.PARTITION_SIZE)) {
            throw invalid(
                    "Hints 'numPartitions' and 'partition_size_in_mb' both set the number of partitions. Keep one.");
        }
        Optional<Bound> lower = bound(Hint.LOWER_BOUND);
        Optional<Bound> upper = bound(Hint.UPPER_BOUND);
        if (lower.isEmpty() || upper.isEmpty()) {
            return;
        }
        String both = "Hints 'lowerBound' " + values.get(Hint.LOWER_BOUND) + " and 'upperBound' "
                + values.get(Hint.UPPER_BOUND);
        if (lower.get().isTime() != upper.get().isTime()) {
            throw invalid(both + " are of different types. Give two numbers or two times.");
        }
        if (lower.get().value().compareTo(upper.get().value()) > 0) {
            throw invalid(both + " are the wrong way round. Swap them.");
        }
    }
}
