package io.braid.rewriter.rule.partition;

import io.braid.rewriter.Declined;
import io.braid.rewriter.analysis.Glance;
import io.braid.rewriter.analysis.TableNames;
import io.braid.rewriter.dialect.warehouse.TimeTravel;
import io.braid.rewriter.dialect.warehouse.Warehouse;
import io.braid.rewriter.facts.TableFacts;
import io.braid.rewriter.hint.SnapshotMode;
import io.braid.rewriter.lex.Span;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.syntax.From;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What every part of a split by key reads, written so that it is the same for all of them.
 *
 * @param mayGainTables whether that could not be done for tables that are attached during the read
 */
record PartSource(Sql from, List<Sql> conjuncts, boolean mayGainTables) {
    static PartSource of(From.Table table, Sql from, Span text, SnapshotMode mode, Context context)
            throws SQLException, Declined {
        TimeTravel travel = timeTravel(mode, context).orElse(null);
        if (travel != null) {
            Sql pinned = travel.pin(table, context.facts());
            // Declines here, and not in a reader, if the table keeps no history or the user may not read it.
            context.describe(Sql.of("*"), pinned);
            return new PartSource(pinned, List.of(), false);
        }
        TableFacts facts = context.tables().get(table.name());
        if (mode == SnapshotMode.NONE || facts.members().isEmpty()) {
            return new PartSource(from, List.of(), false);
        }
        List<Sql> conjuncts = new ArrayList<>();
        for (TableFacts named : context.tables().named(TableNames.in(text))) {
            conjuncts.add(SameTable.guard(named.name(), named.members().get(0).id()));
        }
        if (facts.viewDefinition() != null || Glance.hasSubquery(text)) {
            return new PartSource(from, conjuncts, true);
        }
        // PostgreSQL shows a newly attached partition or child under any snapshot, so later parts must leave it out.
        if (facts.members().size() == 1) {
            return new PartSource(Sql.format("ONLY %s", from), conjuncts, false);
        }
        Optional<Sql> present = inPresentMembers(table, facts, from, context);
        present.ifPresent(conjuncts::add);
        return new PartSource(from, conjuncts, present.isEmpty());
    }

    static Optional<TimeTravel> timeTravel(SnapshotMode mode, Context context) {
        return mode != SnapshotMode.NONE && context.dialect() instanceof Warehouse warehouse
                ? warehouse.timeTravel()
                : Optional.empty();
    }

    private static Optional<Sql> inPresentMembers(From.Table table, TableFacts facts, Sql from, Context context)
            throws SQLException {
        String column = table.exposedName().text() + ".tableoid";
        try {
            context.describe(Sql.of(column), from);
        } catch (Declined notAmongTheGrantedColumns) {
            return Optional.empty();
        }
        String ids = facts.members().stream()
                .map(member -> String.valueOf(member.id()))
                .collect(Collectors.joining(","));
        return Optional.of(Sql.of(column + " = ANY ('{" + ids + "}')"));
    }
}
