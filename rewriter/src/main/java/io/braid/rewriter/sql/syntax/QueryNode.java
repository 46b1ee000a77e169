package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.ArrayList;
import java.util.List;

/** A query, or a statement that may hold some. */
public sealed interface QueryNode extends Node
        permits Block, QueryNode.SetOperation, QueryNode.Sorted, QueryNode.With, QueryNode.Values, QueryNode.Command {
    /** {@code operator} is in capitals, with any {@code ALL}. */
    record SetOperation(Span span, String operator, QueryNode left, QueryNode right) implements QueryNode {
        @Override
        public List<Node> children() {
            return List.of(left, right);
        }
    }

    /** The order and the limit of a set operation, or of a query in parentheses. */
    record Sorted(Span span, QueryNode query, Tail tail) implements QueryNode {
        @Override
        public List<Node> children() {
            return Node.listOf(query, tail.nodes());
        }
    }

    record With(Span span, List<WithQuery> queries, QueryNode query) implements QueryNode {
        @Override
        public List<Node> children() {
            return Node.listOf(queries, query);
        }
    }

    record Values(Span span, List<Node> children) implements QueryNode {}

    /** Any other statement, such as an {@code INSERT}, with the query and the expressions that it has. */
    record Command(Span span, List<Node> children) implements QueryNode {}

    /** Its own order and limit. */
    default Tail tail() {
        return Tail.none(span());
    }

    /** The query under any {@code WITH} clause. */
    default QueryNode body() {
        return this instanceof With with ? with.query.body() : this;
    }

    /** The blocks whose rows its result is made of. */
    default List<Block> branches() {
        QueryNode body = body();
        if (body instanceof SetOperation operation) {
            List<Block> both = new ArrayList<>(operation.left.branches());
            both.addAll(operation.right.branches());
            return both;
        }
        if (body instanceof Sorted sorted) {
            return sorted.query.branches();
        }
        return body instanceof Block block ? List.of(block) : List.of();
    }
}
