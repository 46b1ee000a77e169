package io.braid.rewriter.rule.split;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.HeapSyntax;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.spi.TimeTravel;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.SnapshotMode;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.TableNames;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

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
            Sql pinned = travel.pin(table, context.metadata());
            // Declines here, and not in a reader, if the table keeps no history or the user may not read it.
            context.describe(Sql.of("*"), pinned);
            return new PartSource(pinned, List.of(), false);
        }
        TableMetadata metadata = context.tables().get(table.name());
        if (mode == SnapshotMode.NONE || metadata.members().isEmpty()) {
            return new PartSource(from, List.of(), false);
        }
        HeapSyntax syntax = context.dialect().heapSyntax().orElseThrow();
        List<Sql> conjuncts = new ArrayList<>();
        for (TableMetadata named : context.tables().named(TableNames.in(text))) {
            conjuncts.add(
                    syntax.isSameTable(named.name(), named.members().get(0).id()));
        }
        if (metadata.viewDefinition() != null || TokenHeuristics.hasSubquery(text)) {
            return new PartSource(from, conjuncts, true);
        }
        // PostgreSQL shows a newly attached partition or child under any snapshot, so later parts must leave it out.
        if (metadata.members().size() == 1) {
            return new PartSource(syntax.only(from), conjuncts, false);
        }
        Sql tableId = syntax.tableId(table.exposedName().text());
        try {
            context.describe(tableId, from);
        } catch (Declined notAmongTheGrantedColumns) {
            return new PartSource(from, conjuncts, true);
        }
        conjuncts.add(syntax.isOneOf(
                tableId,
                metadata.members().stream().map(TableMetadata.Member::id).toList()));
        return new PartSource(from, conjuncts, false);
    }

    static Optional<TimeTravel> timeTravel(SnapshotMode mode, Context context) {
        return mode != SnapshotMode.NONE ? context.dialect().timeTravel() : Optional.empty();
    }
}
