package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.CatalogNames;
import io.braid.rewriter.federation.model.Catalogs;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.HostSyntax;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Resolver;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Mentions;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.TableForm;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import io.braid.rewriter.sql.syntax.WithQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows a statement's names to the stored columns that they mean, through subqueries and {@code WITH} queries. It needs no types. */
final class Scopes extends Resolver<Scopes.RelationColumn, SQLException> {

    private final HostSyntax syntax;
    private final Meaning meaning;
    private final Query query;
    private final Catalogs catalogs;
    private final Mentions mentions;

    private final Map<Span, Optional<TableUse>> uses = new LinkedHashMap<>();
    private final Map<Span, List<RelationColumn>> columns = new HashMap<>();

    /**
     * A column of a relation in a {@code FROM} clause.
     *
     * @param origin the stored column whose values it has, if it only passes those on
     * @param definitions the select items that give it its values, if it is a subquery's
     * @param passedOn the columns that a star gives it from
     */
    record RelationColumn(
            From.Relation relation,
            String name,
            @Nullable Origin origin,
            List<Term> definitions,
            List<RelationColumn> passedOn)
            implements NamedColumn {
        /** Stands for any number of columns that are not known. */
        static RelationColumn rest(From.Relation relation) {
            return new RelationColumn(relation, "", null, List.of(), List.of());
        }

        boolean isRest() {
            return equals(rest(relation));
        }

        @Override
        public boolean ignoresCase() {
            return origin == null || !origin.use.isOwn();
        }

        @Override
        public boolean isInvisible() {
            return origin != null && origin.column().isInvisible() && relation.equals(origin.use.node);
        }
    }

    record Origin(TableUse use, int index) {
        Expr.Ref ref() {
            return use.column(index);
        }

        Catalog.StoredColumn column() {
            return use.table.columns().get(index);
        }
    }

    Scopes(Query query, Set<String> lowerCaseCatalogs, Catalogs catalogs, HostSyntax syntax) throws SQLException {
        super(query.treeOrEmpty(), query.dialect(), catalogs.meaning().mergesByKeptTable());
        this.syntax = syntax;
        this.query = query;
        this.meaning = catalogs.meaning();

        this.catalogs = catalogs;
        this.mentions = new Mentions(query.statement());

        for (Name name : CatalogNames.tables(query, lowerCaseCatalogs)) {
            From.Table node = tree.blocks().stream()
                    .flatMap(block -> block.from().relations().stream())
                    .filter(From.Table.class::isInstance)
                    .map(From.Table.class::cast)
                    .filter(table -> table.name().equals(name))
                    .findFirst()
                    .orElse(null);
            uses.put(name.span(), Optional.of(lookUp(name, node)));
        }
    }

    /** It is empty if the statement does not parse. */
    Tree tree() {
        return tree;
    }

    Catalog ownCatalog() throws SQLException {
        return catalogs.get(null);
    }

    Mentions mentions() {
        return mentions;
    }

    List<Block> blocks() {
        return tree.blocks();
    }

    /** The uses of other catalogs' tables, in the order of the text. */
    List<TableUse> shipped() {
        return uses.values().stream()
                .flatMap(Optional::stream)
                .filter(use -> !use.isOwn())
                .toList();
    }

    /** Null for a {@code WITH} query, and for a name that its source does not know. */
    @Nullable
    TableUse use(From.Relation relation) throws SQLException {
        if (!(relation instanceof From.Table table) || tree.definition(table) != null) {
            return null;
        }
        if (!uses.containsKey(table.name().span())) {
            try {
                uses.put(table.name().span(), Optional.of(lookUp(table.name(), table)));
            } catch (SQLException refusal) {
                Errors.decline(refusal);
                uses.put(table.name().span(), Optional.empty());
            }
        }
        return requireNonNull(uses.get(table.name().span())).orElse(null);
    }

    /** As {@link #use}, if that asks no source. */
    Optional<TableUse> foundUse(From.Relation relation) {
        return relation instanceof From.Table table
                ? uses.getOrDefault(table.name().span(), Optional.empty())
                : Optional.empty();
    }

    /** As {@link #columnsOf}, if some name has been looked for among them; otherwise none. */
    List<RelationColumn> foundColumns(From.Relation relation) {
        return columns.getOrDefault(relation.span(), List.of());
    }

    /** The innermost {@code WITH} query that a place is in. */
    @Nullable
    WithQuery definitionAround(Span place) {
        return tree.root().all(WithQuery.class).stream()
                .filter(definition -> definition.span().contains(place))
                .reduce((outer, inner) -> inner)
                .orElse(null);
    }

    /** Whether a block's rows go only to a {@code FROM} clause, where its columns can be followed, and with no repeats dropped. */
    boolean isRelation(Block block) {
        return block.modifiers().isEmpty()
                && (tree.consumer(block) instanceof WithQuery
                        || !tree.readers(block).isEmpty());
    }

    /** The names in a part of the statement that may be those of columns. */
    List<Term.Column> columnsIn(Node part) {
        return part.columns().stream()
                .filter(column -> meaning.quotesNames() || !column.mayBeString())
                .toList();
    }

    /** The stored column that an expression is. */
    @Nullable
    Origin origin(Term expression) throws SQLException {
        RelationColumn column = column(expression);
        return column == null ? null : column.origin;
    }

    /** The column that an expression is; null if there is none, or if that is not certain. */
    @Nullable
    RelationColumn column(Term expression) throws SQLException {
        if (!(expression instanceof Term.Column name) || (name.mayBeString() && !meaning.quotesNames())) {
            return null;
        }
        Resolution<RelationColumn> found = resolve(name);
        if (found.columns().isEmpty()) {
            return null;
        }
        // The name may be the one that USING makes of two.
        From from = found.searched().isEmpty()
                ? null
                : found.searched().get(found.searched().size() - 1).block().from();
        boolean isUncertain =
                name.qualifier() == null && (found.isOpen() || found.columns().size() > 1);
        return isUncertain && from != null && from.mayMergeColumns()
                ? either(from, found.columns())
                : found.columns().get(0);
    }

    /** What a key of {@code GROUP BY} or {@code ORDER BY} stands for: a result's column by its position or its label, or else null. */
    @Nullable
    RelationColumn output(QueryNode query, Term key, boolean prefersInputs) throws SQLException {
        Identifier label = key.bareName();
        if (label != null) {
            return prefersInputs && column(key) != null
                    ? null
                    : find(outputs(query), label).orElse(null);
        }
        long position = key.count().orElse(0);
        List<RelationColumn> outputs = position > 0 ? outputs(query) : List.of();
        return position > 0 && position <= outputs.size() ? outputs.get((int) position - 1) : null;
    }

    /** Those that are not known are one {@linkplain RelationColumn#rest rest}. */
    @Override
    public List<RelationColumn> columnsOf(From.Relation relation) throws SQLException {
        if (!columns.containsKey(relation.span())) {
            // A recursive query meets itself here.
            columns.put(relation.span(), List.of(RelationColumn.rest(relation)));
            List<RelationColumn> found = findColumns(relation);
            if (!found.isEmpty()) {
                columns.put(relation.span(), found);
            }
        }
        return requireNonNull(columns.get(relation.span()));
    }

    /** The columns that any {@code USING} or {@code NATURAL} of the statement joins. */
    List<Pair<RelationColumn>> merged() throws SQLException {
        List<Pair<RelationColumn>> all = new ArrayList<>();
        for (Block block : blocks()) {
            for (From.Join join : block.from().joins()) {
                all.addAll(pairs(join));
            }
        }
        return all;
    }

    boolean isKnown(From from) throws SQLException {
        return columnsOf(from.relations()).stream().noneMatch(RelationColumn::isRest);
    }

    /** A relation that is not known may have any of the names that a join merges. */
    @Override
    protected List<RelationColumn> joined(From from, List<From.Relation> visible) throws SQLException {
        List<RelationColumn> all = super.joined(from, visible);
        if (!(from instanceof From.Join join)
                || join.type() != From.JoinType.OTHER
                || join.on() != null
                || !visible.containsAll(join.relations())
                || isKnown(join)) {
            return all;
        }
        return Stream.concat(
                        Stream.of(RelationColumn.rest(From.Other.at(join))),
                        all.stream().map(column -> either(join, List.of(column))))
                .toList();
    }

    @Override
    protected List<RelationColumn> merge(From.Join join, Pair<RelationColumn> pair) {
        if (join.sides() == From.JoinType.FULL
                || !(meaning.mergesByKeptTable() || areOfOneType(pair.left().origin, pair.right().origin))) {
            return List.of(either(join, List.of(pair.left(), pair.right())));
        }
        return List.of(join.sides() == From.JoinType.RIGHT ? pair.right() : pair.left());
    }

    /** Otherwise the merged column has a type that both fit, in which a condition may mean something else. */
    private static boolean areOfOneType(@Nullable Origin left, @Nullable Origin right) {
        if (left == null
                || right == null
                || left.column().quirk() != right.column().quirk()) {
            return false;
        }
        List<Type> types = List.of(left.column().type(), right.column().type());
        return types.get(0).name().equals(types.get(1).name())
                || types.stream().allMatch(Type::isInteger)
                || types.stream().allMatch(type -> type.isText() && !type.is(Type.Kind.CHAR));
    }

    /** A column that has the values of any of these, and that no condition can be traced through. */
    private static RelationColumn either(From place, List<RelationColumn> columns) {
        return new RelationColumn(From.Other.at(place), columns.get(0).name(), null, List.of(), columns);
    }

    @Override
    public List<RelationColumn> outputs(QueryNode query) throws SQLException {
        return outputs(query, From.Other.at(query));
    }

    /** The columns of a query's result, for a relation that stands for it. */
    private List<RelationColumn> outputs(QueryNode query, From.Relation relation) throws SQLException {
        List<Block> branches = query.branches();
        if (branches.isEmpty()) {
            return List.of();
        }
        if (query.body() instanceof Block block) {
            return selected(block, relation);
        }
        List<List<RelationColumn>> all = new ArrayList<>();
        for (Block branch : branches) {
            all.add(selected(branch, relation));
        }
        return IntStream.range(0, all.get(0).size())
                .mapToObj(i -> new RelationColumn(
                        relation,
                        all.get(0).get(i).name,
                        null,
                        List.of(),
                        all.stream()
                                .filter(branch -> i < branch.size())
                                .map(branch -> branch.get(i))
                                .toList()))
                .toList();
    }

    /** Whether each row of its result is one of its {@code FROM} clause, whatever the others are. */
    boolean onlyJoinsAndFilters(Block block) {
        return !block.isWrite()
                && block.keepsAllRows()
                && block.ending().isEmpty()
                && query.traits(block.selectList()).combinesRows() == null;
    }

    private List<RelationColumn> findColumns(From.Relation relation) throws SQLException {
        WithQuery definition = relation instanceof From.Table table ? tree.definition(table) : null;
        TableUse use = use(relation);
        List<RelationColumn> found = List.of();
        if (definition != null) {
            found = renamed(outputs(definition.query(), relation), definition.renames());
        } else if (use != null) {
            found = IntStream.range(0, use.table.columns().size())
                    .mapToObj(i -> new RelationColumn(
                            relation, use.table.columns().get(i).name(), new Origin(use, i), List.of(), List.of()))
                    .toList();
        } else if (relation instanceof From.Subquery subquery) {
            found = outputs(subquery.query(), relation);
        }
        return renamed(found, relation.renames());
    }

    private List<RelationColumn> renamed(List<RelationColumn> old, List<Identifier> names) {
        return IntStream.range(0, old.size())
                .mapToObj(i -> {
                    RelationColumn column = old.get(i);
                    return i < names.size()
                            ? new RelationColumn(
                                    column.relation,
                                    query.dialect().label(names.get(i)),
                                    column.origin,
                                    column.definitions,
                                    column.passedOn)
                            : column;
                })
                .toList();
    }

    private List<RelationColumn> selected(Block block, From.Relation relation) throws SQLException {
        List<RelationColumn> outputs = new ArrayList<>();

        for (SelectItem item : block.items()) {
            Term expression = item.value();
            if (!item.isStar()) {
                RelationColumn column = column(expression);
                String name = item.alias() != null ? query.dialect().label(item.alias()) : impliedName(item, column);
                outputs.add(new RelationColumn(
                        relation, name, column == null ? null : column.origin, List.of(expression), List.of()));
                continue;
            }
            for (RelationColumn column : star(item)) {
                if (column.isRest()) {
                    // Past a star of unknown width, a position tells nothing.
                    outputs.add(RelationColumn.rest(relation));
                    return outputs;
                }
                outputs.add(new RelationColumn(relation, column.name, column.origin, List.of(), List.of(column)));
            }
        }
        return outputs;
    }

    /** A cast or a call may be named after what it holds, and {@code ORDER BY} then means the result. Empty if that is not known. */
    private String impliedName(SelectItem item, @Nullable RelationColumn column) {
        if (column != null) {
            return column.name;
        }
        String label = item.value().bareName() == null ? syntax.label(item) : null;
        return label == null || label.equals(item.span().text()) ? "" : label;
    }

    /** The first of some columns that a label means. */
    Optional<RelationColumn> find(List<RelationColumn> among, Identifier label) {
        return named(among, label).stream().findFirst();
    }

    private TableUse lookUp(Name name, From.@Nullable Table node) throws SQLException {
        boolean hasStar = blocks().isEmpty() || blocks().stream().anyMatch(Block::hasStar);
        Input.Table table = catalogs.table(
                name,
                node == null ? TableForm.PLAIN : TableForm.of(node).orElseThrow(() -> Errors.unsupportedInFrom(node)),
                query.dialect(),
                node == null ? Hints.NONE : query.hintsOf(node),
                column -> hasStar || mentions.hasName(column));
        return new TableUse(name, node, node == null ? null : tree.around(node, Block.class), table);
    }
}
