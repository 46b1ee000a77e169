package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.bind.ConstantOperands;
import io.braid.rewriter.federation.split.JoinKeys;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.WithClauses;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A query for the join keys that the connection's own tables have, after their own conditions.
 *
 * @param query gives each key once, as text
 * @param guarded the same, for a statement that has parameters whether or not the user's had
 * @param description the column, for people to read
 */
public record OwnKeys(Sql query, Sql guarded, String description, double expectedKeys, boolean readsClock) {
    // Below this, reading the catalog's table costs less than asking.
    private static final int FEWEST_ROWS = 1_000;
    // The server reads so many of its own rows in the time in which one is shipped.
    private static final int OWN_ROWS_PER_SHIPPED = 5;

    /** Declines unless it is expected to save more than it costs. */
    static OwnKeys of(Scopes.Origin key, double targetRows, Planning planning, Splice escaped)
            throws SQLException, Declined {
        TableUse source = key.use();
        Block block = requireNonNull(source.block);
        Declined.unless(targetRows >= FEWEST_ROWS, "the table is small");
        Declined.unless(
                planning.meaning.agreesOnColumn(key.column(), source.table.catalog()),
                "its keys are of an unusual type");
        SourceMetadata own = source.table.catalog().metadata();
        Set<TableUse> tables = new LinkedHashSet<>(List.of(source));
        Declined.unless(isPlain(source, planning), source.name + " is no plain table");
        List<Condition> conditions = Scopes.isOptional(requireNonNull(source.node), block.from())
                ? List.of()
                : conditions(block, tables, planning);
        Sql column = Sql.of(source.node.exposedName() + "."
                + planning.query.dialect().quote(key.column().name()));
        Function<Splice, Sql> rows = splice -> Sql.format(
                "%s AS braid_key FROM %s%s",
                column,
                Sql.of(tables.stream()
                        .map(use -> requireNonNull(use.node).span().text())
                        .collect(Collectors.joining(", "))),
                conditions.isEmpty()
                        ? Sql.EMPTY
                        : Sql.format(
                                " WHERE %s",
                                Sql.join(
                                        " AND ",
                                        conditions.stream()
                                                .map(each -> each.predicate().asConjunct(splice))
                                                .toList())));
        Estimate estimate = own.estimate(Sql.format("SELECT %s", rows.apply(planning.query.splice())))
                .orElseThrow(SourceMetadata::noEstimate);
        double whole = planning.pushdown.wholeRows(source.table);
        double keys = estimate.rows()
                * (!conditions.isEmpty() && estimate.rows() >= whole
                        ? source.table.catalog().renderer().unknownSelectivity()
                        : 1);
        Declined.unless(
                keys <= Math.min(JoinKeys.MAX_KEYS, targetRows / 4)
                        && estimate.joins().seconds() < 0.1
                        && (!estimate.fullScan() || whole <= targetRows * OWN_ROWS_PER_SHIPPED),
                "its keys would be too many, or too slow to find");
        Function<Splice, Sql> distinct = splice -> Sql.format(
                "SELECT %s FROM (SELECT DISTINCT %s LIMIT " + (JoinKeys.MAX_KEYS + 2)
                        + ") braid_keys WHERE braid_key IS NOT NULL",
                planning.host.syntax().asText(Sql.of("braid_key")),
                rows.apply(splice));
        return new OwnKeys(
                distinct.apply(planning.query.splice()),
                distinct.apply(escaped),
                column.text(),
                keys,
                conditions.stream().anyMatch(each -> ConstantOperands.readsClock(each.span())));
    }

    /** The block's conditions on own tables alone. It adds the tables that equalities join to those given. */
    private static List<Condition> conditions(Block block, Set<TableUse> tables, Planning planning)
            throws SQLException {
        Map<Condition, Set<TableUse>> candidates = new LinkedHashMap<>();
        for (Condition condition : Condition.of(block)) {
            Set<TableUse> read = tablesOf(condition, planning);
            if (!read.isEmpty()) {
                candidates.put(condition, read);
            }
        }
        for (int before = 0; before < tables.size(); ) {
            before = tables.size();
            candidates.forEach((condition, read) -> {
                boolean isEquality = Comparison.of(condition.predicate()).stream()
                        .anyMatch(each -> each.operator() == Comparison.Operator.EQUAL);
                if (isEquality && read.size() == 2 && !Collections.disjoint(read, tables)) {
                    tables.addAll(read);
                }
            });
        }
        // A table that nothing filters would leave out few keys.
        if (candidates.values().stream().noneMatch(read -> read.size() == 1 && tables.containsAll(read))) {
            tables.retainAll(Set.of(tables.iterator().next()));
        }
        return candidates.entrySet().stream()
                .filter(entry -> tables.containsAll(entry.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Empty unless the condition reads only plain own tables, each of whose rows must meet it, and gives the same when asked twice. */
    private static Set<TableUse> tablesOf(Condition condition, Planning planning) throws SQLException {
        Span span = condition.span();
        if (!ConstantOperands.isSteady(span, planning.query)
                || !planning.calls(planning.query.traits(span).unknownFunctions())
                        .areImmutable()) {
            return Set.of();
        }
        Set<TableUse> read = new HashSet<>();
        for (Name name : planning.scopes.namesIn(span)) {
            Scopes.Column column = planning.scopes.resolve(name);
            TableUse use = column == null ? null : planning.scopes.use(column.relation());
            if (column != null
                    && use != null
                    && use.isOwn()
                    && condition.scope().relations().contains(column.relation())
                    && !Scopes.isOptional(column.relation(), condition.block().from())
                    && isPlain(use, planning)) {
                read.add(use);
            } else if (column != null || name.qualifier() != null) {
                return Set.of();
            }
        }
        return read;
    }

    /** A table that gives the same rows to two reads in one snapshot, under a name that no {@code WITH} query hides anywhere. */
    private static boolean isPlain(TableUse use, Planning planning) throws SQLException {
        boolean isHidden = planning.scopes.shipped().stream()
                .anyMatch(place -> WithClauses.definition(use.name.last(), place.name.span()) != null);
        return !isHidden && requireNonNull(use.node).modifiers().isEmpty() && planning.isStoredTable(use);
    }
}
