package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A parsed statement, and what its names can mean. It needs no metadata, so it leaves open which relation has a column. */
public final class Tree {

    private static final Comparator<Node> BY_PLACE =
            Comparator.comparingInt(node -> node.span().from());

    private final QueryNode root;
    private final Naming naming;
    private final IdentityHashMap<Node, Node> parents = new IdentityHashMap<>();
    private final List<Block> blocks;
    private final List<From.Table> tables = new ArrayList<>();
    private final Map<From.Table, WithQuery> definitions = new LinkedHashMap<>();

    /** The relations of a block that can be seen from some place. */
    public record Scope(Block block, List<From.Relation> relations) {}

    public Tree(QueryNode root, Naming naming) {
        this.root = root;
        this.naming = naming;
        root.all(Node.class).forEach(node -> node.children().forEach(child -> parents.put(child, node)));
        this.blocks = root.all(Block.class).stream()
                .filter(block -> !(block.from() instanceof From.None))
                .sorted(BY_PLACE)
                .toList();
        Map<Span, WithQuery> withQueries = new HashMap<>();
        root.all(WithQuery.class).forEach(query -> withQueries.put(query.span(), query));
        for (From.Table table : root.all(From.Table.class)) {
            WithQuery definition = withQueries.isEmpty() || table.name().qualifier() != null
                    ? null
                    : withQueries.get(WithClauses.definition(table.name().last(), table.span(), naming));
            if (definition == null) {
                tables.add(table);
            } else {
                definitions.put(table, definition);
            }
        }
        tables.sort(BY_PLACE);
    }

    /** For a statement that does not parse. */
    public static Tree empty(Span statement, Naming naming) {
        return new Tree(new QueryNode.Command(statement, List.of()), naming);
    }

    public QueryNode root() {
        return root;
    }

    /** Every {@code SELECT} that has a {@code FROM}, and every write that finds rows, in the order of the text. */
    public List<Block> blocks() {
        return blocks;
    }

    /** Every table and view that it names, without references to its own {@code WITH} queries. */
    public List<From.Table> tables() {
        return Collections.unmodifiableList(tables);
    }

    /** The one {@code SELECT … FROM} that gives the statement's rows, if there is one. */
    public @Nullable Block top() {
        return root.body() instanceof Block block && !block.isWrite() && blocks.contains(block) ? block : null;
    }

    public @Nullable Node parent(Node node) {
        return parents.get(node);
    }

    /** The nearest node of a type above this one. */
    public <T> @Nullable T around(Node node, Class<T> type) {
        Node above = parent(node);
        while (above != null && !type.isInstance(above)) {
            above = parent(above);
        }
        return above == null ? null : type.cast(above);
    }

    /** A query and those that it is a part of, from the innermost out. */
    public List<QueryNode> queriesAround(QueryNode query) {
        return Stream.iterate(query, Objects::nonNull, inner -> around(inner, QueryNode.class))
                .toList();
    }

    /** What takes a query's rows, past the query's own {@code WITH} clause. */
    public @Nullable Node consumer(QueryNode query) {
        return parent(query) instanceof QueryNode.With with ? consumer(with) : parent(query);
    }

    /** The subquery that is just this query, if it stands in an expression. */
    public Term.@Nullable Subquery asOperand(QueryNode query) {
        return consumer(query) instanceof Term.Subquery subquery ? subquery : null;
    }

    /** Whether a query is the operand of {@code EXISTS}. */
    public boolean isTestedForRows(QueryNode query) {
        Term.Subquery subquery = asOperand(query);
        return subquery != null && parent(subquery) instanceof Term test && test.is("exists");
    }

    /** Whether a term is an item of the statement's result, which nothing else reads. */
    public boolean isOnlyShown(Term term) {
        return parent(term) instanceof SelectItem item
                && parent(item) instanceof Block block
                && block.grouping().having() == null
                && (consumer(block) == null || consumer(block) instanceof QueryNode.Command);
    }

    /** The relations that have just this query's rows: a subquery in {@code FROM}, or each use of a {@code WITH} query. */
    public List<From.Relation> readers(QueryNode query) {
        Node consumer = consumer(query);
        if (consumer instanceof WithQuery definition) {
            return List.copyOf(references(definition));
        }
        return consumer instanceof From.Subquery subquery && !subquery.isLateral() ? List.of(subquery) : List.of();
    }

    /** The {@code WITH} query that a table's name means, if any. */
    public @Nullable WithQuery definition(From.Table table) {
        return definitions.get(table);
    }

    public List<From.Table> references(WithQuery definition) {
        return definitions.entrySet().stream()
                .filter(entry -> entry.getValue().span().equals(definition.span()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Where the names at a place are looked for, from the innermost block out. */
    public List<Scope> scopes(Node place) {
        List<Scope> scopes = new ArrayList<>();
        Node inner = place;
        From.Relation holder = null;
        From.Join join = null;
        for (Node node = parent(place); node != null; inner = node, node = parent(node)) {
            if (node instanceof From.Relation relation) {
                holder = relation;
            } else if (node instanceof From.Join each && inner instanceof Term) {
                join = each;
            } else if (node instanceof Block block) {
                if (!(block.from() instanceof From.None) && (holder == null || From.isLateral(holder))) {
                    scopes.add(new Scope(block, visible(block, join, holder)));
                }
                holder = null;
                join = null;
            }
        }
        return scopes;
    }

    /** Those of some relations that a qualifier may mean; all of them if there is none. */
    public List<From.Relation> named(List<From.Relation> relations, @Nullable Identifier qualifier) {
        return relations.stream()
                .filter(relation -> qualifier == null
                        || (relation.exposedName() != null
                                && naming.mayBeSameRelation(relation.exposedName(), qualifier)))
                .toList();
    }

    /** The relations that a column's qualifier may mean, in the innermost scope that has any. */
    public List<From.Relation> qualifying(Term.Column column) {
        return scopes(column).stream()
                .map(scope -> named(scope.relations(), column.name().qualifier()))
                .filter(relations -> !relations.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** The relations of its block that an item's star covers; none if it is no star. */
    public List<From.Relation> starred(SelectItem item) {
        Block block = around(item, Block.class);
        return block != null && item.isStar() ? named(block.from().relations(), item.starQualifier()) : List.of();
    }

    /** A join's condition sees only the join's sides, and a lateral relation only what comes before it. */
    private static List<From.Relation> visible(Block block, From.@Nullable Join join, From.@Nullable Relation holder) {
        if (holder != null) {
            return block.from().relations().stream()
                    .filter(relation -> relation.span().to() <= holder.span().from())
                    .toList();
        }
        return (join != null ? join : block.from()).relations();
    }
}
