package io.braid.driver.operator.range;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Plan.Aggregate.Partial;
import io.braid.rewriter.sql.Declined;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the pairs of a range join into groups. A range's keys are read once, however many points it holds. */
public final class PairGroups {
    // A group is held as values, as text, in a statement and as that statement's bytes.
    private static final int BYTES_PER_VALUE = 150;
    private static final int BYTES_PER_CHARACTER = 8;
    // If nearly each of so many pairs has made a group, there will be many times more.
    private static final int TELLING_GROUPS = 20_000;
    private static final double MOSTLY = 0.9;

    private final Plan.Aggregate plan;
    private final RangeJoinRows pairs;
    private final LongPredicate hasRoom;
    private final Side points;
    private final Side ranges;
    private final Partial[] partials;
    // For each range, after a place for none, the groups that have its keys.
    private final @Nullable Family[] familyOfRange;
    private final Map<List<@Nullable String>, Family> families = new HashMap<>();
    private final List<Group> groups = new ArrayList<>();
    private long bytes;
    private long pairsAdded;

    /** The columns that one side gives: those that are keys, and whether any is aggregated. */
    private record Side(List<Integer> keys, boolean hasValues) {}

    /** The groups whose ranges have the same keys, by the keys of their points. */
    private static final class Family {
        final Map<List<@Nullable String>, Group> byPoint = new HashMap<>();

        @Nullable
        Group only;
    }

    private static final class Group {
        final @Nullable String[] keys;
        final Accumulator[] partials;

        Group(@Nullable String[] keys, Accumulator[] partials) {
            this.keys = keys;
            this.partials = partials;
        }
    }

    /** {@code hasRoom} is told the bytes that the groups need so far. */
    public PairGroups(Plan.Aggregate plan, RangeJoinRows pairs, LongPredicate hasRoom) {
        this.plan = plan;
        this.pairs = pairs;
        this.hasRoom = hasRoom;
        this.points = side(false);
        this.ranges = side(true);
        this.partials = plan.partials().toArray(Partial[]::new);
        this.familyOfRange = new Family[pairs.ranges() + 1];
    }

    /** Adds the pairs of the join's current batch. */
    public void addBatch(int size) throws SQLException, Declined {
        boolean readsRows = !points.keys.isEmpty() || points.hasValues || ranges.hasValues;
        for (int pair = 0; pair < size; pair++, pairsAdded++) {
            int range = pairs.range(pair) + 1;
            Family family = familyOfRange[range];
            if (family == null) {
                pairs.seek(pair);
                family = families.computeIfAbsent(texts(ranges.keys), unused -> new Family());
                familyOfRange[range] = family;
            } else if (readsRows) {
                pairs.seek(pair, ranges.hasValues);
            }
            Accumulator[] accumulators = (family.only != null ? family.only : find(family, pair)).partials;
            for (int i = 0; i < partials.length; i++) {
                int column = partials[i].column() + 1;
                if (column == 0) {
                    accumulators[i].countRow();
                } else {
                    ResultSet row = pairs.holder(column);
                    if (row != null) {
                        accumulators[i].add(row, pairs.position(column));
                    }
                }
            }
        }
    }

    /** Each group's keys, and then its partials. */
    public List<@Nullable String[]> rows() {
        List<@Nullable String[]> rows = new ArrayList<>();
        for (Group group : groups) {
            @Nullable String[] row = Arrays.copyOf(group.keys, group.keys.length + partials.length);
            for (int i = 0; i < partials.length; i++) {
                row[group.keys.length + i] = group.partials[i].text();
            }
            rows.add(row);
        }
        return rows;
    }

    private Group find(Family family, int pair) throws SQLException, Declined {
        List<@Nullable String> ofPoint = texts(points.keys);
        Group group = family.byPoint.get(ofPoint);
        if (group == null) {
            pairs.seek(pair);
            List<@Nullable String> keys = texts(plan.keys());
            bytes += (long) BYTES_PER_VALUE * (1 + keys.size() + partials.length)
                    + BYTES_PER_CHARACTER
                            * keys.stream()
                                    .filter(Objects::nonNull)
                                    .mapToLong(String::length)
                                    .sum();
            boolean isMostlyNew = groups.size() > TELLING_GROUPS && groups.size() > pairsAdded * MOSTLY;
            Declined.unless(groups.size() < plan.mostGroups() && !isMostlyNew, "it has too many groups to send back");
            Declined.unless(hasRoom.test(bytes), "its groups need more than braid.memoryLimit");
            group = new Group(
                    keys.toArray(new String[0]),
                    Stream.of(partials).map(Accumulator::new).toArray(Accumulator[]::new));
            groups.add(group);
            family.byPoint.put(ofPoint, group);
            family.only = points.keys.isEmpty() ? group : null;
        }
        return group;
    }

    private List<@Nullable String> texts(List<Integer> columns) throws SQLException {
        List<@Nullable String> texts = new ArrayList<>(columns.size());
        for (int column : columns) {
            ResultSet row = pairs.holder(column + 1);
            texts.add(row == null ? null : row.getString(pairs.position(column + 1)));
        }
        return texts;
    }

    private Side side(boolean ofRanges) {
        Predicate<Integer> isOfSide =
                column -> column >= 0 && plan.join().outputs().get(column).ofRanges() == ofRanges;
        return new Side(
                plan.keys().stream().filter(isOfSide).toList(),
                plan.partials().stream().map(Partial::column).anyMatch(isOfSide));
    }
}
