package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A part of a statement's tree. Its span has no parentheses around it that could be left out. */
public sealed interface Node permits Term, QueryNode, From, SelectItem, SortItem, Window, WithQuery, Assignment {
    Span span();

    /** In the order of the text. */
    default List<Node> children() {
        return List.of();
    }

    /** The nodes of a type, from this one down, in the order of the text. */
    default <T> List<T> all(Class<T> type) {
        return find(type, node -> true);
    }

    /** As {@link #all}, but for those in subqueries. */
    default <T> List<T> own(Class<T> type) {
        return find(type, node -> !(node instanceof Term.Subquery));
    }

    default List<Term.Column> columns() {
        return all(Term.Column.class);
    }

    /** The names that may mean a column in it, those of {@code USING} too. */
    default List<Identifier> columnNames() {
        return Stream.concat(
                        columns().stream().map(column -> column.name().last()),
                        all(From.Join.class).stream().flatMap(join -> join.using().stream()))
                .toList();
    }

    default boolean has(Class<? extends Node> type) {
        return !all(type).isEmpty();
    }

    default boolean hasSubquery() {
        return has(Term.Subquery.class);
    }

    /** It goes by the keyword, as an {@link Term.Opaque} may hold one. */
    default boolean mayHaveWindow() {
        return span().mentions("over");
    }

    default boolean contains(Node other) {
        return span().contains(other.span());
    }

    private <T> List<T> find(Class<T> type, Predicate<Node> isEntered) {
        List<T> found = new ArrayList<>();
        Deque<Node> waiting = new ArrayDeque<>(List.of(this));
        while (!waiting.isEmpty()) {
            Node node = waiting.pop();
            if (type.isInstance(node)) {
                found.add(type.cast(node));
            }
            List<Node> children = isEntered.test(node) ? node.children() : List.of();
            for (int i = children.size() - 1; i >= 0; i--) {
                waiting.push(children.get(i));
            }
        }
        return found;
    }

    /** The nodes among some nodes, lists of nodes and nulls, in the order of the text. */
    static List<Node> listOf(@Nullable Object... parts) {
        List<Node> nodes = new ArrayList<>();
        for (Object part : parts) {
            if (part instanceof Node node) {
                nodes.add(node);
            } else if (part instanceof List<?> list) {
                list.forEach(node -> nodes.add((Node) node));
            }
        }
        nodes.sort(Comparator.comparingInt(node -> node.span().from()));
        return nodes;
    }
}
