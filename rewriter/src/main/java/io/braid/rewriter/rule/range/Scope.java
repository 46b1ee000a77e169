package io.braid.rewriter.rule.range;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.query.Resolver;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.NullTests;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Naming;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import io.braid.rewriter.sql.syntax.WithClauses;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells which relations an expression of one block reads: its own, or those of a block around it. It never guesses. */
final class Scope extends Resolver<Scope.Reference, Declined> implements Phrasings.Operands {

    private static final String WHOLE_ROW = "a condition reads a whole row";

    private final Block block;
    private final @Nullable Scope outer;
    private final Context context;

    private final Map<Span, Set<From.Relation>> read = new HashMap<>();

    private Scope(Block block, Context context) throws Declined {
        super(context.query().tree(), context.dialect(), false);
        this.block = block;
        this.context = context;

        List<Tree.Scope> around = tree.scopes(block);
        this.outer = around.isEmpty() ? null : new Scope(around.get(0).block(), context);
    }

    static Scope of(Block block, Context context) throws Declined {
        return new Scope(block, context);
    }

    /** A column of a relation. */
    record Reference(From.Relation relation, DescribedColumn column) implements Resolver.NamedColumn {
        @Override
        public String name() {
            return column.name();
        }
    }

    Block block() {
        return block;
    }

    Tree tree() {
        return tree;
    }

    @Nullable
    Scope outer() {
        return outer;
    }

    boolean owns(From.Relation relation) {
        return block.from().relations().contains(relation);
    }

    private boolean sees(From.Relation relation) {
        return owns(relation) || (outer != null && outer.sees(relation));
    }

    Scope ownerOf(From.Relation relation) {
        return owns(relation) ? this : requireNonNull(outer).ownerOf(relation);
    }

    Set<From.Relation> relationsOf(Node expression) throws SQLException, Declined {
        Set<From.Relation> found = read.get(expression.span());
        if (found == null) {
            Declined.unless(!expression.hasSubquery(), "a condition has a subquery");
            Declined.unless(
                    expression.all(Term.Star.class).stream().allMatch(star -> star.qualifier() == null), WHOLE_ROW);
            found = new LinkedHashSet<>();
            for (Term.Column column : expression.columns()) {
                owner(column).ifPresent(found::add);
            }
            read.put(expression.span(), found);
        }
        return found;
    }

    Set<From.Relation> relationsOf(Expression expression) throws SQLException, Declined {
        Set<From.Relation> found = new LinkedHashSet<>();
        for (Term operand : expression.operands()) {
            found.addAll(relationsOf(operand));
        }
        return found;
    }

    /** Declines unless each name in a condition is a column. Any other, such as a label, may hide what it reads. */
    void requireKnownNames(Term condition) throws SQLException, Declined {
        for (Term.Column column : condition.columns()) {
            Declined.unless(
                    owner(column).isPresent(),
                    column.name() + " is not known to be a column",
                    "write its table's name before it");
        }
    }

    /** After the select list, sources differ on whether a name means the column or an item that has it as its label. */
    void requireNoOtherLabel(Term.Column column) throws SQLException, Declined {
        for (SelectItem item : block.itemsNamed(column, Naming.ANY_CASE)) {
            Declined.unless(
                    areSame(Expression.of(column), Expression.of(item.value())),
                    column.name() + " may be a column or a label");
        }
    }

    /** The columns of a relation that its {@code *} leaves out. */
    List<String> hiddenColumnsOf(From.Relation relation) throws SQLException, Declined {
        return relation instanceof From.Table table && tree.definition(table) == null
                ? context.tables().get(table.name()).layout().hiddenColumns()
                : List.of();
    }

    @Override
    public boolean areApart(Expression a, Expression b) throws SQLException, Declined {
        return !relationsOf(a).isEmpty()
                && !relationsOf(b).isEmpty()
                && Collections.disjoint(relationsOf(a), relationsOf(b));
    }

    /** Whether they compare in the order that each has by itself. */
    boolean areAlike(Expression a, Expression b) throws SQLException, Declined {
        KeyType common = type(a).type().with(type(b).type());
        return common.isNumber() || common.isTime();
    }

    /** Declines if the source computes more digits of a value than a copy of it would have. */
    void requireNoHiddenDigits(Expression value) throws SQLException, Declined {
        DescribedColumn column = type(value);
        if (column.hasFraction() && dialect.bucketSyntax().orElseThrow().copyMayChange(column, false)) {
            boolean isPlain = value.operands().stream()
                    .flatMap(operand -> operand.all(Term.class).stream())
                    .noneMatch(term -> term.is("/") || term instanceof Term.Call);
            for (From.Relation relation : relationsOf(value)) {
                isPlain &= isStoredTable(relation);
            }
            Declined.unless(isPlain, value + " may have more digits than its type shows");
        }
    }

    boolean isStoredTable(From.Relation relation) throws SQLException, Declined {
        return relation instanceof From.Table table
                && tree.definition(table) == null
                && context.tables().get(table.name()).viewDefinition() == null;
    }

    /** Whether they are the same expression, or two names of one column. */
    boolean areSame(Expression a, Expression b) throws SQLException, Declined {
        Term first = a.asTyped();
        Term second = b.asTyped();
        return Interval.same(a, b)
                || (first != null
                        && second != null
                        && first.columnName() != null
                        && second.columnName() != null
                        && column(first).equals(column(second)));
    }

    @Override
    public DescribedColumn type(Expression expression) throws SQLException, Declined {
        List<Reference> columns = references(expression.asTyped());
        return columns.size() == 1
                ? columns.get(0).column()
                : context.describe(withoutRows(expression.in("$1 AS braid_value")))
                        .get(0);
    }

    @Override
    public List<@Nullable String> overNoRows(Expression aggregates) throws SQLException, Declined {
        return context.row(withoutRows(aggregates));
    }

    @Override
    public void requireComparable(KeyType type) throws SQLException, Declined {
        context.metadata().requireComparable(type);
    }

    /** Declines unless a condition means the same inside an expression as it does in a filter. */
    void requireMovable(Term condition) throws SQLException, Declined {
        NullTests.requireMovable(
                condition, relationsOf(condition), relation -> ownerOf(relation).describe(relation), context);
    }

    /** The name that the source gives one of the block's items, quoted. */
    String label(SelectItem item) throws SQLException, Declined {
        return context.dialect()
                .quote(context.describe(withoutRows(Expression.format(
                                "$1$2",
                                Expression.of(item.value()),
                                Expression.text(item.alias() == null ? "" : " AS " + item.alias()))))
                        .get(0)
                        .name());
    }

    /** Names the items of a block with groups as they are named now, wherever one of these parts is about to get another text. */
    void keepLabels(List<? extends Node> changed, Splice splice) throws SQLException, Declined {
        List<SelectItem> items = block.items();
        Splice typed = context.query().splice();
        for (int i = 0; i < items.size(); i++) {
            SelectItem item = items.get(i);
            if (item.alias() == null && changed.stream().anyMatch(item::contains)) {
                List<DescribedColumn> columns = context.describe(standalone(Sql.format(
                        "%s WHERE 1 = 0 %s",
                        typed.render(block.span().through(block.fromClause())),
                        typed.render(block.grouping().span()))));
                boolean followsStar = items.subList(0, i).stream().anyMatch(SelectItem::isStar);
                Declined.unless(
                        !followsStar || items.subList(i, items.size()).stream().noneMatch(SelectItem::isStar),
                        item.span() + " stands between two stars",
                        "name it with AS");
                String label = columns.get(followsStar ? columns.size() - items.size() + i : i)
                        .name();
                splice.wrap(
                        item.span(),
                        Sql.EMPTY,
                        Sql.of(" AS " + context.dialect().quote(label)));
            }
        }
    }

    /** The relations as a {@code FROM} clause, after those that a function or a lateral subquery among them reads. */
    Sql from(Set<From.Relation> relations, Splice splice) {
        Set<From.Relation> all = new LinkedHashSet<>();
        relations.forEach(relation -> addWithInputs(relation, all));
        return Sql.join(
                " CROSS JOIN ",
                all.stream().map(relation -> splice.render(relation.span())).toList());
    }

    private void addWithInputs(From.Relation relation, Set<From.Relation> all) {
        List<From.Relation> earlier = ownerOf(relation).block.from().relations().stream()
                .filter(other -> From.isLateral(relation)
                        && other.span().to() <= relation.span().from())
                .toList();
        Set<From.Relation> inputs = new HashSet<>();
        for (Term term : earlier.isEmpty() ? List.<Term>of() : relation.all(Term.class)) {
            Name qualifier = term.qualifier();
            inputs.addAll(qualifier == null ? List.of() : tree.named(earlier, qualifier.last()));
        }
        earlier.stream().filter(inputs::contains).forEach(input -> addWithInputs(input, all));
        all.add(relation);
    }

    private Sql withoutRows(Expression list) throws SQLException, Declined {
        Splice splice = context.query().splice();
        Set<From.Relation> relations = relationsOf(list);
        if (!relations.stream().allMatch(this::owns)) {
            for (Term operand : list.operands()) {
                qualifyShadowing(operand, relations, splice);
            }
        }
        return standalone(Sql.format(
                "SELECT %s FROM %s WHERE 1 = 0",
                list.render(splice), relations.isEmpty() ? Sql.of("(SELECT 1) braid_none") : from(relations, splice)));
    }

    /** A bare name means the innermost block's column, but would be ambiguous with the relations of several blocks side by side. */
    private void qualifyShadowing(Term expression, Set<From.Relation> relations, Splice splice)
            throws SQLException, Declined {
        for (Term.Column column : expression.columns()) {
            Name name = column.name();
            From.Relation owner = name.qualifier() == null ? owner(column).orElse(null) : null;
            if (owner != null && owner.exposedName() != null && isShadowing(name, owner, relations)) {
                splice.replace(name.span(), Sql.of(owner.exposedName() + "." + name));
            }
        }
    }

    private boolean isShadowing(Name name, From.Relation owner, Set<From.Relation> relations)
            throws SQLException, Declined {
        for (From.Relation other : relations) {
            if (!other.equals(owner) && !columnsNamed(name.last(), other).isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** Whether any name in a part of a statement could mean a column. */
    static boolean mentions(Node part, String column, Dialect dialect) {
        return part.columnNames().stream().anyMatch(name -> dialect.refersTo(name, column));
    }

    /** The column that an expression is. */
    Reference column(Term expression) throws SQLException, Declined {
        List<Reference> matches = references(expression);
        Declined.unless(matches.size() == 1, expression.span() + " is not a plain column");
        return matches.get(0);
    }

    private List<Reference> references(@Nullable Term expression) throws SQLException, Declined {
        if (!(expression instanceof Term.Column column) || column.mayBeString()) {
            return List.of();
        }
        From.Relation owner = owner(column).orElse(null);
        return owner == null ? List.of() : columnsNamed(column.name().last(), owner);
    }

    /** The relations that an item's star covers. */
    List<From.Relation> starred(SelectItem star) throws Declined {
        List<From.Relation> relations = tree.starred(star);
        Declined.unless(
                star.starQualifier() == null || relations.size() == 1,
                star.starQualifier() + " does not name one table of the join");
        return relations;
    }

    @Override
    public List<Reference> columnsOf(From.Relation relation) throws SQLException, Declined {
        Declined.unless(sees(relation), "a condition has a subquery");
        return ownerOf(relation).describe(relation).stream()
                .map(column -> new Reference(relation, column))
                .toList();
    }

    /** A rewrite needs to know whose column a name is, so the name stays ambiguous. */
    @Override
    protected List<Reference> merge(From.Join join, Pair<Reference> pair) {
        return List.of(pair.left(), pair.right());
    }

    @Override
    protected List<Reference> outputs(QueryNode query) {
        return List.of();
    }

    List<DescribedColumn> describe(From.Relation relation) throws SQLException, Declined {
        Sql list = Sql.of(
                From.isLateral(relation) && relation.exposedName() != null ? relation.exposedName() + ".*" : "*");
        return context.describe(standalone(Sql.format(
                "SELECT %s FROM %s WHERE 1 = 0",
                list, from(Set.of(relation), context.query().splice()))));
    }

    /** The source's estimate of a relation's size. */
    double rowsOf(From.Relation relation) throws SQLException, Declined {
        return context.estimate(standalone(Sql.format(
                        "SELECT 1 FROM %s",
                        from(Set.of(relation), context.query().splice()))))
                .rows();
    }

    /** A query, under the {@code WITH} clauses that this block can see. */
    Sql standalone(Sql query) {
        List<Span> clauses = WithClauses.visibleFrom(block.span());
        Sql sql = query;
        for (int i = clauses.size() - 1; i >= 0; i--) {
            Sql clause = context.query().splice().render(clauses.get(i));
            sql = Sql.format(i == clauses.size() - 1 ? "%s %s" : "%s SELECT * FROM (%s) braid_inner", clause, sql);
        }
        return sql;
    }

    /** Empty for a name that is no column, such as a label. */
    private Optional<From.Relation> owner(Term.Column column) throws SQLException, Declined {
        Name name = column.name();
        List<From.Relation> owners = name.qualifier() == null ? owners(column) : tree.qualifying(column);
        Declined.unless(owners.size() <= 1, name + " is ambiguous");
        Declined.unless(
                !owners.isEmpty() || name.qualifier() == null,
                name.qualifier() + " does not name one table of the join");
        return owners.stream().findFirst();
    }

    private List<From.Relation> owners(Term.Column column) throws SQLException, Declined {
        Identifier name = column.name().last();
        Resolution<Reference> found = resolve(column);
        List<From.Relation> owners =
                found.columns().stream().map(Reference::relation).distinct().toList();
        int depth = tree.scopes(column).size();
        for (int i = 0; i < found.searched().size(); i++) {
            List<From.Relation> relations = found.searched().get(i).relations();
            for (From.Relation relation : i + 1 < depth ? relations : List.<From.Relation>of()) {
                // Otherwise it would be taken for a column of a block around.
                Declined.unless(
                        owners.contains(relation)
                                || hiddenColumnsOf(relation).stream()
                                        .noneMatch(hidden -> dialect.refersTo(name, hidden)),
                        name + " is a column that * leaves out",
                        "write its table's name before it");
            }
            Declined.unless(
                    !Collections.disjoint(owners, relations)
                            || tree.named(relations, name).isEmpty(),
                    WHOLE_ROW);
        }
        Declined.unless(owners.isEmpty() || !column.mayBeString(), name + " may be a column or a string");
        return owners;
    }

    List<Reference> columnsNamed(Identifier name, From.Relation relation) throws SQLException, Declined {
        return named(columnsOf(relation), name);
    }
}
