package io.braid.rewriter.plan.explain;

import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Tail;
import io.braid.rewriter.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Outlines a statement that goes to the source whole: its joins, with the filters and limits on each side. */
record Pushdown(Dialect dialect) {
    static List<String> of(Query query) {
        return query.isRead()
                ? new Pushdown(query.dialect()).outline(query.treeOrEmpty().root())
                : List.of();
    }

    /** Every block that stands directly in a query: one, or several for a union or a {@code WITH}. */
    private List<String> outline(Node node) {
        if (node instanceof Block block && !(block.from() instanceof From.None)) {
            return block(block);
        }
        List<String> lines = new ArrayList<>();
        node.children().forEach(child -> lines.addAll(outline(child)));
        if (node instanceof QueryNode.Sorted sorted) {
            addTail(lines, sorted.tail());
        }
        return lines;
    }

    private List<String> block(Block block) {
        List<Term> filters = new ArrayList<>(block.conjuncts());
        List<String> lines = new ArrayList<>();
        if (block.from() instanceof From.Relation relation) {
            lines.addAll(relation(relation, filters));
        } else {
            lines.addAll(from(block.from(), filters));
            if (!filters.isEmpty()) {
                lines.add("PushedFilters: " + texts(filters));
            }
        }
        List<Term> aggregates = block.items().stream()
                .map(SelectItem::value)
                .filter(value -> Traits.of(value.span(), dialect).combinesRows() != null)
                .toList();
        if (!aggregates.isEmpty()) {
            lines.add("PushedAggregates: " + texts(aggregates));
        }
        if (block.isGrouped()) {
            addClause(
                    lines,
                    "PushedGroupBy",
                    block.grouping().list().through(block.grouping().span()));
        }
        addTail(lines, block.tail());
        return lines;
    }

    /** Takes from {@code filters} those that name one relation only, and shows them there. */
    private List<String> from(From from, List<Term> filters) {
        if (from instanceof From.Relation relation) {
            List<Term> own = filters.stream()
                    .filter(filter -> readsOnly(filter, relation))
                    .toList();
            filters.removeAll(own);
            return relation(relation, own);
        }
        From.Join join = (From.Join) from;
        List<String> lines = new ArrayList<>();
        lines.add("PushedJoins: [" + (join.type() == From.JoinType.OTHER ? join.words() : join.type() + " JOIN")
                + (join.on() == null ? "" : " ON " + join.on().span().withParenthesesIn(join.span())) + "]");
        lines.addAll(labelled("  [L]: ", from(join.left(), filters)));
        lines.addAll(labelled("  [R]: ", from(join.right(), filters)));
        return lines;
    }

    private List<String> relation(From.Relation relation, List<Term> filters) {
        List<String> lines = new ArrayList<>();
        if (relation instanceof From.Table table) {
            lines.add("Relation: " + table.name());
            addClause(lines, table.isSampled() ? "PushedSample" : "PushedOptions", table.modifiers());
        } else if (relation instanceof From.Subquery subquery && !subquery.isLateral()) {
            lines.add("Relation: subquery" + (subquery.exposedName() == null ? "" : " " + subquery.exposedName()));
            lines.addAll(labelled("  ", outline(subquery.query())));
        } else {
            lines.add("Relation: " + relation.span());
        }
        lines.add("PushedFilters: " + texts(filters));
        return lines;
    }

    private boolean readsOnly(Term filter, From.Relation relation) {
        Identifier name = relation.exposedName();
        List<Name> qualifiers = filter.columns().stream()
                .map(Term::qualifier)
                .filter(Objects::nonNull)
                .toList();
        return name != null
                && !qualifiers.isEmpty()
                && qualifiers.stream().allMatch(qualifier -> dialect.areSame(qualifier.last(), name));
    }

    private static void addTail(List<String> lines, Tail tail) {
        addClause(lines, "PushedSort", tail.sortList());
        if (tail.isLimited()) {
            addClause(lines, "PushedLimit", tail.afterSort());
        }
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

    private static List<String> texts(List<Term> terms) {
        return terms.stream().map(term -> term.span().toString()).toList();
    }
}
