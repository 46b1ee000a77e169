package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.federation.bind.ConstantOperands;
import io.braid.rewriter.federation.pushdown.OwnKeys;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Term;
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

/** Writes the queries for {@link OwnKeys}. */
final class OwnKeyQueries {
    // Below this, reading the catalog's table costs less than asking.
    private static final int FEWEST_ROWS = 1_000;
    // The server reads so many of its own rows in the time in which one is shipped.
    static final int OWN_ROWS_PER_SHIPPED = 5;

    private OwnKeyQueries() {}

    /** The own rows that can reach the join. */
    record Rows(Set<TableUse> tables, List<Condition> conditions) {
        static Rows of(TableUse source, Planning planning) throws SQLException, Declined {
            Block block = requireNonNull(source.block);
            Declined.unless(isPlain(source, planning), source.name + " is no plain table");
            Set<TableUse> tables = new LinkedHashSet<>(List.of(source));
            return new Rows(
                    tables,
                    block.from().isOptional(requireNonNull(source.node))
                            ? List.of()
                            : OwnKeyQueries.conditions(block, tables, planning));
        }

        boolean readsClock(Query query) {
            return conditions.stream()
                    .anyMatch(each -> query.traits(each.span()).readsClock());
        }

        /** Its {@code FROM} clause and its conditions. */
        Sql clauses(Splice splice) {
            return Sql.format(
                    " FROM %s%s",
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
                                                    .map(each -> each.term().asConjunct(splice))
                                                    .toList())));
        }
    }

    /** Declines unless it is expected to save more than it costs. At most so many keys can be sent. */
    static OwnKeys of(Scopes.Origin key, double targetRows, int most, Planning planning, Splice escaped)
            throws SQLException, Declined {
        TableUse source = key.use();
        Declined.unless(targetRows >= FEWEST_ROWS, "the table is small");
        Sql column = column(key, planning);
        Rows rows = Rows.of(key.use(), planning);
        Estimate estimate = source.table
                .catalog()
                .estimate(Sql.format("SELECT %s AS braid_key%s", column, rows.clauses(planning.query.splice())))
                .orElseThrow(SourceMetadata::noEstimate);
        double whole = planning.pushdown.wholeRows(source.table);
        double keys = estimate.rows()
                * (!rows.conditions.isEmpty() && estimate.rows() >= whole
                        ? source.table.catalog().renderer().unknownSelectivity()
                        : 1);
        Declined.unless(
                keys <= Math.min(most, targetRows / 4)
                        && estimate.joins().seconds() < 0.1
                        && (!estimate.fullScan() || whole <= targetRows * OWN_ROWS_PER_SHIPPED),
                "its keys would be too many, or too slow to find");
        Function<Splice, Sql> distinct = splice -> asTexts(
                Sql.format("SELECT DISTINCT %s AS braid_key%s LIMIT " + (most + 2), column, rows.clauses(splice)),
                planning);
        return new OwnKeys(
                distinct.apply(planning.query.splice()),
                distinct.apply(escaped),
                column.text(),
                keys * Costs.ROWS_PER_KEY,
                rows.readsClock(planning.query),
                null);
    }

    /** The keys of just the first rows. */
    static OwnKeys ofFirst(int count, Scopes.Origin key, Planning planning) throws SQLException, Declined {
        Sql column = column(key, planning);
        Rows rows = Rows.of(key.use(), planning);
        Sql query = asTexts(
                Sql.format("SELECT %s AS braid_key%s LIMIT " + count, column, rows.clauses(planning.query.splice())),
                planning);
        return new OwnKeys(
                query,
                Sql.EMPTY,
                column.text() + " in the first " + count + " rows",
                count * Costs.ROWS_PER_KEY,
                false,
                new OwnKeys.Restriction(requireNonNull(key.use().block), column));
    }

    private static Sql column(Scopes.Origin key, Planning planning) throws SQLException, Declined {
        Declined.unless(
                planning.meaning.agreesOnColumn(key.column(), key.use().table.catalog()),
                "its keys are of an unusual type");
        From.Table node = requireNonNull(key.use().node);
        return Sql.of((node.alias() != null ? node.alias() : node.name()) + "."
                + planning.query.dialect().quote(key.column().name()));
    }

    private static Sql asTexts(Sql keys, Planning planning) {
        return Sql.format(
                "SELECT %s FROM (%s) braid_keys WHERE braid_key IS NOT NULL",
                planning.host.syntax().asText(Sql.of("braid_key")), keys);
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
                if (condition.term().is("=") && read.size() == 2 && !Collections.disjoint(read, tables)) {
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
        if (!ConstantOperands.isSteady(condition.term(), planning.query)
                || !planning.calls(planning.query.traits(span).unknownFunctions())
                        .areImmutable()) {
            return Set.of();
        }
        Set<TableUse> read = new HashSet<>();
        for (Term.Column name : planning.scopes.columnsIn(condition.term())) {
            Scopes.RelationColumn column = planning.scopes.column(name);
            TableUse use = column == null ? null : planning.scopes.use(column.relation());
            if (column != null
                    && use != null
                    && use.isOwn()
                    && condition.scope().relations().contains(column.relation())
                    && !condition.block().from().isOptional(column.relation())
                    && isPlain(use, planning)) {
                read.add(use);
            } else if (column != null || name.qualifier() != null) {
                return Set.of();
            }
        }
        return read;
    }

    /** A table that gives the same rows to two reads in one snapshot, under a name that no {@code WITH} query hides anywhere. */
    static boolean isPlain(TableUse use, Planning planning) throws SQLException {
        boolean isHidden = planning.scopes.shipped().stream()
                .anyMatch(place -> WithClauses.mayHide(use.name.last(), place.name.span()));
        return !isHidden && requireNonNull(use.node).modifiers().isEmpty() && planning.isStoredTable(use);
    }
}
