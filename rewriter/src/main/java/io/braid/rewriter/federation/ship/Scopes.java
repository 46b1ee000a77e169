package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.CatalogNames;
import io.braid.rewriter.federation.model.Catalogs;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.HostSyntax;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Mentions;
import io.braid.rewriter.federation.model.TableForm;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Clauses;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.WithClauses;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows a statement's names to the stored columns that they mean, through subqueries and {@code WITH} queries. It needs no types. */
final class Scopes {
    private static final Set<String> NOT_BEFORE_COLUMN = Set.of("::", "as", "collate", ".");
    private static final Set<String> RESERVED =
            Set.of(("and or not null true false is in like between case when then else from where on as distinct "
                            + "select group having order limit asc desc")
                    .split(" "));

    private final boolean quotesNames;
    private final HostSyntax syntax;
    private final Joins joins;
    private final Query query;
    private final Catalogs catalogs;
    private final Mentions mentions;
    private final List<Block> blocks;
    private final List<From.Table> references = new ArrayList<>();
    private final Map<Span, Optional<TableUse>> uses = new LinkedHashMap<>();
    private final Map<Span, List<RelationColumn>> columns = new HashMap<>();
    // The tokens that name a table, or give an alias.
    private final BitSet declarations = new BitSet();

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
            List<Span> definitions,
            List<RelationColumn> passedOn) {
        /** Stands for any number of columns that are not known. */
        static RelationColumn rest(From.Relation relation) {
            return new RelationColumn(relation, "", null, List.of(), List.of());
        }

        boolean isRest() {
            return equals(rest(relation));
        }

        boolean isInvisible() {
            return origin != null && origin.column().isInvisible() && relation.equals(origin.use.node);
        }
    }

    /** {@code isFilterable} if leaving out rows of the table by this column just leaves out the same rows of the relation. */
    record Origin(TableUse use, int index, boolean isFilterable) {
        Expr.Ref ref() {
            return use.column(index);
        }

        Catalog.StoredColumn column() {
            return use.table.columns().get(index);
        }
    }

    Scopes(Query query, Set<String> lowerCaseCatalogs, Catalogs catalogs, HostSyntax syntax) throws SQLException {
        this.syntax = syntax;
        this.query = query;
        this.quotesNames = catalogs.meaning().quotesNames();
        this.joins = new Joins(this, query.dialect(), catalogs.meaning());
        this.catalogs = catalogs;
        this.mentions = new Mentions(query.statement());
        this.blocks = blocksOf(query);
        for (Block block : blocks) {
            block.items().stream()
                    .filter(item -> item.alias() != null)
                    .forEach(item -> declarations.set(item.span().to() - 1));
            for (From.Relation relation : block.from().relations()) {
                if (relation instanceof From.Table table) {
                    references.add(table);
                    declarations.set(table.span().from(), table.span().to());
                } else if (relation.span().isName(relation.span().size() - 1)) {
                    declarations.set(relation.span().to() - 1);
                }
            }
        }
        for (Name name : CatalogNames.tables(query, lowerCaseCatalogs)) {
            From.Table node = references.stream()
                    .filter(table -> table.name().equals(name))
                    .findFirst()
                    .orElse(null);
            uses.put(name.span(), Optional.of(lookUp(name, node)));
        }
    }

    Joins joins() {
        return joins;
    }

    List<Block> blocks() {
        return blocks;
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
        if (!(relation instanceof From.Table table) || definition(table) != null) {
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

    /** The {@code name AS (query)} that a table's name means, if it is a {@code WITH} query. */
    @Nullable
    Span definition(From.Table table) {
        String name = query.dialect().fold(table.name().last());
        return table.name().qualifier() != null
                ? null
                : WithClauses.definition(other -> query.dialect().fold(other).equals(name), table.span());
    }

    /** The innermost {@code WITH} query that a place is in and that something may use. */
    @Nullable
    Span definitionAround(Span place) {
        Span text = query.statement();
        Span found = null;
        for (int i = 1; i < place.from(); i++) {
            if (text.is(i, "(") && text.skip(i) > place.from() && text.isAny(i - 1, Set.of("as", "materialized"))) {
                Span level = Levels.around(text.slice(i, i + 1));
                Span body = text.slice(i, text.skip(i));
                found = !level.is(0, "with")
                        ? found
                        : level.slice(level.is(1, "recursive") ? 2 : 1, body.to() - level.from()).split(",").stream()
                                .filter(definition -> definition.contains(body))
                                .findFirst()
                                .orElse(found);
            }
        }
        return found;
    }

    List<From.Table> referencesTo(Span definition) {
        return references.stream()
                .filter(table -> definition.equals(definition(table)))
                .toList();
    }

    /** The block of which a place is a part, and not of a subquery. */
    @Nullable
    Block blockOf(Span place) {
        Block innermost = null;
        for (Block block : blocks) {
            innermost = block.span().contains(place) ? block : innermost;
        }
        return innermost;
    }

    /** Whether a block's rows go only to a {@code FROM} clause, where its columns can be followed, and with no repeats dropped. */
    boolean isRelation(Block block) {
        Span definition = definitionAround(block.span());
        return block.modifiers().isEmpty()
                && Levels.around(block.span()).equals(block.span())
                && ((definition != null && definition.to() == block.span().to() + 1)
                        || blocks.stream()
                                .flatMap(outer -> outer.from().relations().stream())
                                .anyMatch(relation -> relation instanceof From.Subquery subquery
                                        && subquery.query().equals(block.span())));
    }

    /** The names in a piece of the statement that may be those of columns. */
    List<Name> namesIn(Span text) {
        Span all = query.statement();
        List<Name> names = new ArrayList<>();
        for (int i = text.from(); i < text.to(); i = Name.end(all, i)) {
            int end = Name.end(all, i);
            boolean isString = all.is(i, TokenKind.NAME_OR_STRING) && end == i + 1 && !quotesNames;
            if (all.isName(i)
                    && !isString
                    && !declarations.get(i)
                    && !all.isAny(i - 1, NOT_BEFORE_COLUMN)
                    && !all.is(end, "(")
                    && !all.is(end, ".")
                    && !all.isAny(i, RESERVED)
                    && !all.is(end, TokenKind.STRING)
                    && !all.isSequence(i - 2, "extract", "(")) {
                names.add(new Name(all.slice(i, end)));
            }
        }
        return names;
    }

    /** The column that a name means where it stands; null if there is none, or if that is not certain. */
    @Nullable
    RelationColumn resolve(Name name) throws SQLException {
        for (int i = blocks.size() - 1; i >= 0; i--) {
            Block block = blocks.get(i);
            List<From.Relation> visible =
                    block.span().contains(name.span()) ? visibleIn(block.from(), name.span()) : List.of();
            List<RelationColumn> found = new ArrayList<>();
            boolean isOpen = false;
            for (From.Relation relation : visible) {
                Identifier qualifier = name.qualifier();
                if (qualifier == null || isNamed(relation, qualifier)) {
                    List<RelationColumn> own = columnsOf(relation);
                    find(own, name.last()).ifPresent(found::add);
                    isOpen |= qualifier != null
                            || own.isEmpty()
                            || own.stream().anyMatch(column -> column.name.isEmpty());
                }
            }
            if (name.qualifier() == null
                    && (found.size() > 1 || isOpen)
                    && block.from().joins().stream().anyMatch(join -> join.type() == From.JoinType.OTHER)) {
                // The name may be the one that USING makes of two.
                List<RelationColumn> merged = joins.named(block.from(), visible, name.last());
                return found.isEmpty()
                        ? null
                        : !isOpen && merged.size() == 1 ? merged.get(0) : Joins.either(block.from(), found);
            }
            if (!found.isEmpty() || isOpen) {
                return found.isEmpty() ? null : found.get(0);
            }
        }
        return null;
    }

    /** The stored column that an expression is. */
    @Nullable
    Origin origin(Span expression) throws SQLException {
        RelationColumn column = column(expression);
        return column == null ? null : column.origin;
    }

    @Nullable
    RelationColumn column(Span expression) throws SQLException {
        Span span = expression.unwrap();
        List<Name> names = namesIn(span);
        return names.size() == 1 && names.get(0).span().equals(span) ? resolve(names.get(0)) : null;
    }

    /** What a key of {@code GROUP BY} or {@code ORDER BY} stands for: a result's column by its position or its label, or else null. */
    @Nullable
    RelationColumn output(Block block, Span key, boolean prefersInputs) throws SQLException {
        OptionalLong position = Literals.count(key);
        if (position.isEmpty() && !(key.size() == 1 && key.isName(0) && !(prefersInputs && column(key) != null))) {
            return null;
        }
        List<RelationColumn> outputs = outputs(block, new From.Other(block.span(), null), false);
        return position.isEmpty()
                ? find(outputs, Identifier.at(key, 0)).orElse(null)
                : position.getAsLong() >= 1 && position.getAsLong() <= outputs.size()
                        ? outputs.get((int) position.getAsLong() - 1)
                        : null;
    }

    /** Empty if they are not known. A column whose name is not known has an empty one. */
    List<RelationColumn> columnsOf(From.Relation relation) throws SQLException {
        if (!columns.containsKey(relation.span())) {
            // A recursive query meets itself here.
            columns.put(relation.span(), List.of());
            columns.put(relation.span(), findColumns(relation));
        }
        return requireNonNull(columns.get(relation.span()));
    }

    /** The columns of a query's result, for a relation that stands for it. */
    List<RelationColumn> outputs(Span text, From.Relation relation, boolean isFilterable) throws SQLException {
        List<Block> branches = branches(text);
        if (branches.isEmpty()) {
            return List.of();
        }
        if (branches.size() == 1
                && text.rest(WithClauses.endBefore(text, text.rest(text.size())))
                        .equals(branches.get(0).span())) {
            return outputs(branches.get(0), relation, isFilterable && passesRowsOn(branches.get(0)));
        }
        List<List<RelationColumn>> all = new ArrayList<>();
        for (Block branch : branches) {
            all.add(outputs(branch, relation, false));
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

    boolean isNamed(From.Relation relation, Identifier qualifier) {
        Identifier exposed = relation.exposedName();
        return exposed != null && query.dialect().mayBeSameRelation(exposed, qualifier);
    }

    /** Whether an outer join within {@code from} may give NULL for the relation's columns. */
    static boolean isOptional(From.Relation relation, From from) {
        return from.joins().stream().anyMatch(join -> switch (join.sides()) {
            case LEFT -> join.right().relations().contains(relation);
            case RIGHT -> join.left().relations().contains(relation);
            case FULL -> join.relations().contains(relation);
            default -> false;
        });
    }

    /** Whether leaving out some of its input by a column that it selects leaves the rest of its result as it is. */
    boolean passesRowsOn(Block block) {
        Span tail = block.tail();
        return block.modifiers().find("on") < 0
                && Stream.of("limit", "offset", "fetch").allMatch(word -> tail.find(word) < 0)
                && Stream.of("rollup", "cube", "grouping").noneMatch(tail::mentions)
                && !block.selectList().mentions("over")
                && !tail.mentions("over")
                && query.traits(block.span()).sideEffect() == null
                && IntStream.range(0, block.span().size())
                        .noneMatch(i -> block.span().is(i, TokenKind.VARIABLE));
    }

    private List<RelationColumn> findColumns(From.Relation relation) throws SQLException {
        Span span = relation.span();
        List<RelationColumn> found = List.of();
        Span renames = span.rest(span.size());
        if (relation instanceof From.Table table) {
            Span definition = definition(table);
            TableUse use = use(table);
            if (definition != null) {
                Span body = definition.rest(definition.find("as"));
                found = renamed(
                        outputs(
                                body.slice(body.find("(") + 1, body.size() - 1),
                                relation,
                                referencesTo(definition).size() == 1),
                        definition.rest(1));
            } else if (use != null) {
                found = IntStream.range(0, use.table.columns().size())
                        .mapToObj(i -> new RelationColumn(
                                relation,
                                use.table.columns().get(i).name(),
                                new Origin(use, i, true),
                                List.of(),
                                List.of()))
                        .toList();
            }
            Span listed = use == null ? table.modifiers() : use.table.form().renames();
            renames = listed == null ? renames : listed;
        } else if (relation instanceof From.Subquery || span.isSequence(0, "lateral", "(")) {
            int open = span.find("(");
            found = outputs(span.slice(open + 1, span.skip(open) - 1), relation, open == 0);
            Span after = span.rest(span.skip(open));
            renames = after.find("(") < 0 ? renames : after.rest(after.find("("));
        }
        return renamed(found, renames);
    }

    /** {@code text} may begin with a list of new names. */
    private List<RelationColumn> renamed(List<RelationColumn> old, Span text) {
        List<Span> names = text.is(0, "(") ? text.slice(1, text.skip(0) - 1).split(",") : List.of();
        return IntStream.range(0, old.size())
                .mapToObj(i -> {
                    RelationColumn column = old.get(i);
                    return i < names.size() && names.get(i).isName(0)
                            ? new RelationColumn(
                                    column.relation,
                                    query.dialect().label(Identifier.at(names.get(i), 0)),
                                    column.origin,
                                    column.definitions,
                                    column.passedOn)
                            : column;
                })
                .toList();
    }

    private List<RelationColumn> outputs(Block block, From.Relation relation, boolean isFilterable)
            throws SQLException {
        List<RelationColumn> outputs = new ArrayList<>();

        for (SelectItem item : block.items()) {
            Span expression = item.expression();
            if (!item.isStar()) {
                RelationColumn column = column(expression);
                String name = item.alias() != null
                        ? query.dialect().label(item.alias())
                        : column != null ? column.name : impliedName(expression);
                outputs.add(new RelationColumn(
                        relation, name, passedOn(column, block, isFilterable), List.of(expression), List.of()));
                continue;
            }
            From starred = expression.size() == 1
                    ? block.from()
                    : block.from().relations().stream()
                            .filter(source -> isNamed(source, Identifier.at(expression, expression.size() - 3)))
                            .findFirst()
                            .orElse(null);
            for (RelationColumn column : starred == null ? List.<RelationColumn>of() : joins.star(starred)) {
                if (column.isRest()) {
                    // Past a star of unknown width, a position tells nothing.
                    outputs.add(RelationColumn.rest(relation));
                    return outputs;
                }
                outputs.add(new RelationColumn(
                        relation, column.name, passedOn(column, block, isFilterable), List.of(), List.of(column)));
            }
        }
        return outputs;
    }

    /** A cast or a call may be named after what it holds, and {@code ORDER BY} then means the result. Empty if that is not known. */
    private String impliedName(Span item) {
        String label = item.size() > 1 ? syntax.label(item) : null;
        return label == null || label.equals(item.text()) ? "" : label;
    }

    private @Nullable Origin passedOn(@Nullable RelationColumn column, Block block, boolean isFilterable)
            throws SQLException {
        Origin origin = column == null ? null : column.origin;
        if (column == null || origin == null) {
            return null;
        }
        return new Origin(
                origin.use,
                origin.index,
                isFilterable
                        && origin.isFilterable
                        && block.from().relations().contains(column.relation)
                        && !isOptional(column.relation, block.from())
                        && isGroupedBy(column, block));
    }

    /** True also if the block does not aggregate. */
    private boolean isGroupedBy(RelationColumn column, Block block) throws SQLException {
        Span keys = Clauses.body(block.tail(), "group");
        if (keys.isEmpty()) {
            return query.traits(block.selectList()).combinesRows() == null
                    && block.tail().find("having") < 0;
        }
        for (Span key : keys.split(",")) {
            long position = Literals.count(key).orElse(0);
            boolean isPosition = position >= 1
                    && position <= block.items().size()
                    && block.items().stream().noneMatch(SelectItem::isStar);
            RelationColumn grouped =
                    column(isPosition ? block.items().get((int) position - 1).expression() : key);
            if (grouped != null
                    && grouped.relation.span().equals(column.relation.span())
                    && grouped.name.equals(column.name)) {
                return true;
            }
        }
        return false;
    }

    /** The blocks whose rows a query's result is made of. */
    private List<Block> branches(Span text) {
        Span body = text.rest(WithClauses.endBefore(text, text.rest(text.size())));
        List<Block> found = new ArrayList<>();
        for (int i = 0; i < body.size(); i = body.skip(i)) {
            int start = body.from() + i;
            if (body.is(i, "select")) {
                blocks.stream().filter(block -> block.span().from() == start).forEach(found::add);
            } else if (body.is(i, "(") && (i == 0 || Clauses.followsSetOperator(body, i))) {
                found.addAll(branches(body.slice(i + 1, body.skip(i) - 1)));
            }
        }
        return found;
    }

    private static List<From.Relation> visibleIn(From from, Span place) {
        From scope = from.joins().stream()
                .filter(join -> join.on() != null && join.on().contains(place))
                .<From>map(join -> join)
                .findFirst()
                .orElse(from);
        List<From.Relation> visible = new ArrayList<>();
        for (From.Relation relation : scope.relations()) {
            if (relation.span().contains(place)) {
                return relation instanceof From.Subquery ? List.of() : visible;
            }
            visible.add(relation);
        }
        return visible;
    }

    /** As in the binder, an unquoted name also finds a column that differs in letter case. */
    Optional<RelationColumn> find(List<RelationColumn> among, Identifier name) {
        return among.stream()
                .filter(column -> query.dialect().refersTo(name, column.name))
                .findFirst()
                .or(() -> among.stream()
                        .filter(column -> !name.isQuoted()
                                && column.name.equalsIgnoreCase(name.value())
                                && (column.origin == null || !column.origin.use.isOwn()))
                        .findFirst());
    }

    private TableUse lookUp(Name name, From.@Nullable Table node) throws SQLException {
        boolean hasStar = blocks.isEmpty()
                || blocks.stream().anyMatch(block -> block.items().stream().anyMatch(SelectItem::isStar));
        Input.Table table = catalogs.table(
                name,
                node == null ? TableForm.PLAIN : TableForm.of(node),
                query.dialect(),
                node == null ? Hints.NONE : query.hintsOf(node),
                column -> hasStar || mentions.hasName(column));
        return new TableUse(name, node, node == null ? null : blockOf(node.span()), table);
    }

    private static List<Block> blocksOf(Query query) {
        try {
            return query.tree().blocks();
        } catch (Declined onlyTheLexerKnows) {
            return List.of();
        }
    }
}
