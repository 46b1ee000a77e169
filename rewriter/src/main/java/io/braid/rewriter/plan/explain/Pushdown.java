package io.braid.rewriter.plan.explain;

import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Predicate;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Outlines a statement that goes to the source whole: its joins, with the filters and limits on each side. */
final class Pushdown {
    private final Tree tree;
    private final Dialect dialect;

    private Pushdown(Tree tree, Dialect dialect) {
        this.tree = tree;
        this.dialect = dialect;
    }

    static List<String> of(Query query) {
        try {
            return query.isRead() ? new Pushdown(query.tree(), query.dialect()).query(query.statement()) : List.of();
        } catch (Declined notParsed) {
            return List.of();
        }
    }

    /** Every block that stands directly in the span: one, or several for a union or a {@code WITH}. */
    private List<String> query(Span span) {
        List<String> lines = new ArrayList<>();
        Span previous = null;
        for (Block block : tree.blocks()) {
            if (span.contains(block.span()) && (previous == null || !previous.contains(block.span()))) {
                lines.addAll(block(block));
                previous = block.span();
            }
        }
        return lines;
    }

    private List<String> block(Block block) {
        List<Predicate> filters = new ArrayList<>(block.conjuncts());
        List<String> lines = new ArrayList<>();
        if (block.from() instanceof From.Join) {
            lines.addAll(from(block.from(), filters));
            if (!filters.isEmpty()) {
                lines.add("PushedFilters: " + texts(filters));
            }
        } else {
            lines.addAll(relation((From.Relation) block.from(), filters));
        }
        List<String> aggregates = block.items().stream()
                .map(SelectItem::expression)
                .filter(expression -> Traits.of(expression, dialect).combinesRows() != null)
                .map(Span::toString)
                .toList();
        if (!aggregates.isEmpty()) {
            lines.add("PushedAggregates: " + aggregates);
        }
        Span tail = block.tail();
        int limit = IntStream.of(tail.find("limit"), tail.find("offset"), tail.find("fetch"))
                .filter(i -> i >= 0)
                .min()
                .orElse(tail.size());
        int order = tail.find("order") >= 0 ? tail.find("order") : limit;
        addClause(lines, "PushedGroupBy", tail.is(0, "group") ? tail.slice(2, Math.max(2, order)) : tail.slice(0, 0));
        addClause(lines, "PushedSort", tail.slice(Math.min(order + 2, limit), limit));
        addClause(lines, "PushedLimit", tail.rest(limit));
        return lines;
    }

    /** Takes from {@code filters} those that name one relation only, and shows them there. */
    private List<String> from(From from, List<Predicate> filters) {
        if (from instanceof From.Relation relation) {
            List<Predicate> own = filters.stream()
                    .filter(filter -> readsOnly(filter.span(), relation))
                    .toList();
            filters.removeAll(own);
            return relation(relation, own);
        }
        From.Join join = (From.Join) from;
        Span words = join.left().span().gapTo(join.right().span());
        List<String> lines = new ArrayList<>();
        lines.add("PushedJoins: [" + (join.type() == From.JoinType.OTHER ? words : join.type() + " JOIN")
                + (join.on() == null ? "" : " ON " + join.on()) + "]");
        lines.addAll(labelled("  [L]: ", from(join.left(), filters)));
        lines.addAll(labelled("  [R]: ", from(join.right(), filters)));
        return lines;
    }

    private List<String> relation(From.Relation relation, List<Predicate> filters) {
        List<String> lines = new ArrayList<>();
        if (relation instanceof From.Table table) {
            lines.add("Relation: " + table.name());
            addClause(
                    lines,
                    table.modifiers().is(0, "tablesample") ? "PushedSample" : "PushedOptions",
                    table.modifiers());
        } else if (relation instanceof From.Subquery subquery) {
            lines.add("Relation: subquery" + (subquery.exposedName() == null ? "" : " " + subquery.exposedName()));
            lines.addAll(labelled("  ", query(subquery.query())));
        } else {
            lines.add("Relation: " + relation.span());
        }
        lines.add("PushedFilters: " + texts(filters));
        return lines;
    }

    private boolean readsOnly(Span filter, From.Relation relation) {
        Identifier name = relation.exposedName();
        Set<String> qualifiers = IntStream.range(0, filter.size())
                .filter(i -> filter.isName(i) && filter.is(i + 1, ".") && !filter.is(i + 3, "."))
                .mapToObj(i -> dialect.fold(Identifier.at(filter, i)))
                .collect(Collectors.toSet());
        return name != null && qualifiers.equals(Set.of(dialect.fold(name)));
    }

    private static void addClause(List<String> lines, String label, Span clause) {
        if (!clause.isEmpty()) {
            lines.add(label + ": [" + clause + "]");
        }
    }

    private static List<String> labelled(String label, List<String> lines) {
        return IntStream.range(0, lines.size())
                .mapToObj(i -> (i == 0 ? label : " ".repeat(label.length())) + lines.get(i))
                .toList();
    }

    private static List<String> texts(List<Predicate> filters) {
        return filters.stream().map(filter -> filter.span().toString()).toList();
    }
}
