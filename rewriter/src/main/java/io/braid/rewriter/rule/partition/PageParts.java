package io.braid.rewriter.rule.partition;

import io.braid.rewriter.Declined;
import io.braid.rewriter.facts.Estimate;
import io.braid.rewriter.facts.Facts;
import io.braid.rewriter.facts.TableFacts;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.Selection;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.syntax.From;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Splits a PostgreSQL table by {@code ctid}, leaf by leaf, which needs no index and has no skew.
 *
 * <pre>
 * FROM hits h   becomes   FROM ONLY public.hits_2025 AS h WHERE h.ctid >= '(256,0)' AND h.ctid &lt; '(512,0)'
 * </pre>
 */
final class PageParts {
    private static final long OPEN = -1;

    private PageParts() {}

    private record Range(TableFacts.Leaf leaf, long firstPage, long endPage) {}

    static Parts of(From.Table table, TableFacts facts, int count, Selection selection, Context context)
            throws SQLException, Declined {
        List<TableFacts.Leaf> leaves = unpruned(facts, selection, context);
        long pages = leaves.stream().mapToLong(TableFacts.Leaf::pages).sum();
        List<Range> ranges = new ArrayList<>();
        for (TableFacts.Leaf leaf : leaves) {
            long share =
                    Math.max(1, Math.min(leaf.pages(), Math.round((double) count * leaf.pages() / Math.max(1, pages))));
            for (long i = 0; i < share; i++) {
                // The last range is open, so that it takes any pages added since they were counted.
                ranges.add(new Range(
                        leaf, leaf.pages() * i / share, i == share - 1 ? OPEN : leaf.pages() * (i + 1) / share));
            }
        }
        String alias = table.exposedName().text();
        return new Parts("ctid", ranges.size(), index -> {
            Range range = ranges.get(index);
            List<Sql> conjuncts = new ArrayList<>(List.of(Sql.of(alias + ".ctid >= '(" + range.firstPage + ",0)'")));
            if (range.endPage != OPEN) {
                conjuncts.add(Sql.of(alias + ".ctid < '(" + range.endPage + ",0)'"));
            }
            conjuncts.add(SameTable.guard(range.leaf.qualifiedName(), range.leaf.id()));
            return selection.part(Sql.of("ONLY " + range.leaf.qualifiedName() + " AS " + alias), conjuncts);
        });
    }

    /** The leaves that the source's own plan reads. It is asked after they were listed, so that it knows them all. */
    private static List<TableFacts.Leaf> unpruned(TableFacts facts, Selection selection, Context context)
            throws SQLException, Declined {
        if (facts.leaves().size() == 1 && facts.leaves().get(0).qualifiedName().equals(facts.qualifiedName())) {
            return facts.leaves();
        }
        Set<String> read = context.facts()
                .estimate(selection.whole())
                .map(Estimate::relations)
                .orElseThrow(Facts::noEstimate);
        boolean allKnown = facts.leaves().stream()
                .map(TableFacts.Leaf::name)
                .collect(Collectors.toSet())
                .containsAll(read);
        return allKnown
                ? facts.leaves().stream()
                        .filter(leaf -> read.contains(leaf.name()))
                        .toList()
                : facts.leaves();
    }
}
