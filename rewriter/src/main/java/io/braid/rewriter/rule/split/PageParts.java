package io.braid.rewriter.rule.split;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.Selection;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.HeapSyntax;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.From;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Splits a PostgreSQL table by {@code ctid}, leaf by leaf, which needs no index and has no skew.
 *
 * <pre>
 * FROM hits h   becomes   FROM ONLY public.hits_2025 AS h WHERE h.ctid >= '(256,0)' AND h.ctid &lt; '(512,0)'
 * </pre>
 */
final class PageParts {

    // Each repeats the statement's parameters.
    private static final int MOST_LEAVES = 64;

    private PageParts() {}

    private record Range(TableMetadata.Leaf leaf, long firstPage, OptionalLong endPage) {}

    static Parts of(From.Table table, TableMetadata metadata, int count, Selection selection, Context context)
            throws SQLException, Declined {
        List<TableMetadata.Leaf> leaves = unpruned(metadata, selection, context);
        long pages = leaves.stream().mapToLong(TableMetadata.Leaf::pages).sum();
        List<Range> ranges = new ArrayList<>();
        for (TableMetadata.Leaf leaf : leaves) {
            long share =
                    Math.max(1, Math.min(leaf.pages(), Math.round((double) count * leaf.pages() / Math.max(1, pages))));
            for (long i = 0; i < share; i++) {
                // The last range is open, so that it takes any pages added since they were counted.
                ranges.add(new Range(
                        leaf,
                        leaf.pages() * i / share,
                        i == share - 1 ? OptionalLong.empty() : OptionalLong.of(leaf.pages() * (i + 1) / share)));
            }
        }
        String alias = table.exposedName().text();
        HeapSyntax syntax = context.dialect().heapSyntax().orElseThrow();
        Function<Range, Sql> query = range -> {
            List<Sql> conjuncts = new ArrayList<>(syntax.onPages(alias, range.firstPage, range.endPage));
            conjuncts.add(syntax.isSameTable(range.leaf.qualifiedName(), range.leaf.id()));
            return selection.part(syntax.only(Sql.of(range.leaf.qualifiedName() + " AS " + alias)), conjuncts);
        };
        List<List<Range>> parts = packed(ranges, pages / count);
        return new Parts(
                syntax.position(),
                parts.size(),
                index -> parts.get(index).size() == 1
                        ? query.apply(parts.get(index).get(0))
                        : Sql.format(
                                "(%s)",
                                Sql.join(
                                        ") UNION ALL (",
                                        parts.get(index).stream().map(query).toList())));
    }

    /** Puts small leaves together, up to so many pages, so that each does not cost a round trip. */
    private static List<List<Range>> packed(List<Range> ranges, long pagesOfPart) {
        List<List<Range>> parts = new ArrayList<>();
        long room = 0;
        for (Range range : ranges) {
            long size = range.firstPage == 0 && range.endPage.isEmpty() ? range.leaf.pages() : pagesOfPart + 1;
            if (parts.isEmpty() || size > room || parts.get(parts.size() - 1).size() == MOST_LEAVES) {
                parts.add(new ArrayList<>());
                room = pagesOfPart;
            }
            parts.get(parts.size() - 1).add(range);
            room -= size;
        }
        return parts;
    }

    /** The leaves that the source's own plan reads. It is asked after they were listed, so that it knows them all. */
    private static List<TableMetadata.Leaf> unpruned(TableMetadata metadata, Selection selection, Context context)
            throws SQLException, Declined {
        if (metadata.leaves().size() == 1
                && metadata.leaves().get(0).qualifiedName().equals(metadata.qualifiedName())) {
            return metadata.leaves();
        }
        Set<String> read = context.metadata()
                .estimate(selection.whole())
                .map(Estimate::relations)
                .orElseThrow(SourceMetadata::noEstimate);
        boolean allKnown = metadata.leaves().stream()
                .map(TableMetadata.Leaf::name)
                .collect(Collectors.toSet())
                .containsAll(read);
        return allKnown
                ? metadata.leaves().stream()
                        .filter(leaf -> read.contains(leaf.name()))
                        .toList()
                : metadata.leaves();
    }
}
