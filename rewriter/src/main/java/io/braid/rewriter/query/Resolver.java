package io.braid.rewriter.query;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Tells which columns a name means where it stands, and which a star covers. A subclass says what columns each relation has, as far as its source tells.
 *
 * @param <X> what it may throw in finding that out
 */
public abstract class Resolver<C extends Resolver.NamedColumn, X extends Exception> {
    protected final Tree tree;
    protected final Dialect dialect;
    private final boolean mergesByKeptTable;

    /** A column of a relation in a {@code FROM} clause. */
    public interface NamedColumn {
        From.Relation relation();

        /** Empty if it is not known, so that any name may mean it. */
        String name();

        /** Whether a name finds it, but no star does. */
        default boolean isInvisible() {
            return false;
        }

        /** Whether an unquoted name also finds it in another letter case, as other sources' columns often have. */
        default boolean ignoresCase() {
            return false;
        }
    }

    /**
     * What a name has found.
     *
     * @param columns more than one if it is ambiguous
     * @param searched the scopes in which it was looked for, from the innermost out
     * @param isOpen whether the last of them has columns that are not known
     */
    public record Resolution<C>(List<C> columns, List<Tree.Scope> searched, boolean isOpen) {
        public boolean endsIn(Block block) {
            return !searched.isEmpty()
                    && searched.get(searched.size() - 1).block().equals(block);
        }
    }

    /** Two columns that {@code USING} or {@code NATURAL} compares by their name. */
    public record Pair<C>(C left, C right) {}

    /** With {@code mergesByKeptTable}, such columns come in the order of the table that the join keeps, and before its others. */
    protected Resolver(Tree tree, Dialect dialect, boolean mergesByKeptTable) {
        this.tree = tree;
        this.dialect = dialect;
        this.mergesByKeptTable = mergesByKeptTable;
    }

    public abstract List<C> columnsOf(From.Relation relation) throws SQLException, X;

    /** What stands for a pair after its join. */
    protected abstract List<C> merge(From.Join join, Pair<C> pair) throws SQLException, X;

    /** The columns of a query's result, which are all that a sort above it can name. */
    protected abstract List<C> outputs(QueryNode query) throws SQLException, X;

    public Resolution<C> resolve(Term.Column column) throws SQLException, X {
        Identifier qualifier = column.name().qualifier();
        Identifier name = column.name().last();
        if (tree.around(column, QueryNode.class) instanceof QueryNode.Sorted sorted) {
            return new Resolution<>(named(outputs(sorted.query()), name), List.of(), false);
        }
        List<Tree.Scope> scopes = tree.scopes(column);
        for (int i = 0; i < scopes.size(); i++) {
            Tree.Scope scope = scopes.get(i);
            List<From.Relation> relations = tree.named(scope.relations(), qualifier);
            List<C> all = columnsOf(relations);
            boolean mayBeMerged = qualifier == null
                    && scope.block().from().mayMergeColumns()
                    && all.stream()
                                    .filter(each -> each.name().equalsIgnoreCase(name.value())
                                            || dialect.refersTo(name, each.name()))
                                    .count()
                            > 1;
            List<C> found = named(mayBeMerged ? joined(scope.block().from(), relations) : all, name);
            boolean isOpen = all.stream().anyMatch(each -> each.name().isEmpty());
            if (!found.isEmpty() || isOpen || (qualifier != null && !relations.isEmpty())) {
                return new Resolution<>(found, scopes.subList(0, i + 1), isOpen);
            }
        }
        return new Resolution<>(List.of(), scopes, false);
    }

    /** Those of some columns that a name with no qualifier means. Within one relation, its very spelling comes first. */
    public List<C> named(List<C> columns, Identifier name) {
        List<C> found = columns.stream()
                .filter(column -> dialect.refersTo(name, column.name()))
                .toList();
        if (found.isEmpty()) {
            return columns.stream()
                    .filter(column -> column.ignoresCase()
                            && !name.isQuoted()
                            && column.name().equalsIgnoreCase(name.value()))
                    .toList();
        }
        List<C> spelt = found.stream()
                .filter(column -> column.name().equals(name.value()))
                .toList();
        return spelt.size() == 1
                        && found.stream()
                                .allMatch(column -> column.relation()
                                        .span()
                                        .equals(spelt.get(0).relation().span()))
                ? spelt
                : found;
    }

    public List<C> star(SelectItem item) throws SQLException, X {
        From from = requireNonNull(tree.around(item, Block.class)).from();
        return item.starQualifier() == null ? star(from) : visible(columnsOf(tree.starred(item)));
    }

    public List<C> star(From from) throws SQLException, X {
        return visible(joined(from, from.relations()));
    }

    public List<Pair<C>> pairs(From.Join join) throws SQLException, X {
        return join.type() != From.JoinType.OTHER
                ? List.of()
                : pairs(join, joined(join.left(), join.relations()), joined(join.right(), join.relations()));
    }

    public List<C> columnsOf(List<From.Relation> relations) throws SQLException, X {
        List<C> columns = new ArrayList<>();
        for (From.Relation relation : relations) {
            columns.addAll(columnsOf(relation));
        }
        return columns;
    }

    /** The columns of a part of a {@code FROM} clause, as far as they belong to the relations that can be seen. */
    protected List<C> joined(From from, List<From.Relation> visible) throws SQLException, X {
        if (!(from instanceof From.Join join)) {
            return from instanceof From.Relation relation && visible.contains(relation)
                    ? columnsOf(relation)
                    : List.of();
        }
        List<C> left = joined(join.left(), visible);
        List<C> right = joined(join.right(), visible);
        boolean merges = join.type() == From.JoinType.OTHER;
        boolean isSwapped = merges && mergesByKeptTable && join.sides() == From.JoinType.RIGHT && join.on() == null;
        List<C> others = new ArrayList<>(isSwapped ? right : left);
        others.addAll(isSwapped ? left : right);
        List<Pair<C>> pairs = merges ? pairs(join, left, right) : new ArrayList<>();
        if (mergesByKeptTable) {
            pairs.sort(Comparator.comparing(pair -> others.indexOf(isSwapped ? pair.right : pair.left)));
        }
        List<C> columns = new ArrayList<>();
        for (Pair<C> pair : pairs) {
            others.removeAll(List.of(pair.left, pair.right));
            columns.addAll(merge(join, pair));
        }
        columns.addAll(others);
        return columns;
    }

    private List<Pair<C>> pairs(From.Join join, List<C> left, List<C> right) {
        List<Identifier> names = join.isNatural()
                ? visible(left).stream()
                        .map(column -> new Identifier(dialect.quote(column.name())))
                        .toList()
                : join.using();
        List<Pair<C>> pairs = new ArrayList<>();
        for (Identifier name : names) {
            List<C> a = named(left, name);
            List<C> b = named(join.isNatural() ? visible(right) : right, name);
            if (!a.isEmpty() && !b.isEmpty() && !a.get(0).name().isEmpty()) {
                pairs.add(new Pair<>(a.get(0), b.get(0)));
            }
        }
        return pairs;
    }

    private List<C> visible(List<C> columns) {
        return columns.stream().filter(column -> !column.isInvisible()).toList();
    }
}
