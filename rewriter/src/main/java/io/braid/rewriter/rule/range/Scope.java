package io.braid.rewriter.rule.range;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.NullTests;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Expression;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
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
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells which relations an expression of one block reads: its own, or those of a block around it. It never guesses. */
final class Scope implements Phrasings.Operands {
    // Words of expressions that no column can be called without quotes.
    private static final Pattern KEYWORD = Pattern.compile(
            "current_(date|time|timestamp|user)|localtime(stamp)?|null|true|false|and|or|not|is|like|in|case|when|then|else|as|from");
    // Those that a column may be called, on some source.
    private static final Pattern OTHER_WORD = Pattern.compile(
            "all|any|array|at|a?symmetric|binary|both|character|collate|current_(catalog|role|schema)|distinct|div|double|end|escape|for|ilike"
                    + "|integer|interval|isnull|leading|mod|notnull|of|overlaps|precision|regexp|rlike|session_user|similar|some|time|to|trailing"
                    + "|unknown|user|using|utc_(date|time|timestamp)|varying|with|without|xor|zone"
                    + "|((year|quarter|month|week|day|hour|minute|second|microsecond)_?)+");

    private final Block block;
    private final @Nullable Scope outer;
    private final Context context;
    private final Map<Span, Set<From.Relation>> read = new HashMap<>();

    private Scope(Block block, @Nullable Scope outer, Context context) {
        this.block = block;
        this.outer = outer;
        this.context = context;
    }

    static Scope of(Block block, Context context) throws Declined {
        Scope scope = null;
        for (Block around : context.query().tree().blocks()) {
            // A subquery in FROM cannot see the relations beside it.
            boolean visible = around.span().contains(block.span())
                    && around.from().relations().stream()
                            .noneMatch(relation -> relation instanceof From.Subquery
                                    && relation.span().contains(block.span()));
            scope = visible ? new Scope(around, scope, context) : scope;
        }
        return requireNonNull(scope);
    }

    /** A column of a relation. */
    record Reference(From.Relation relation, DescribedColumn column) {}

    Block block() {
        return block;
    }

    @Nullable
    Scope outer() {
        return outer;
    }

    boolean owns(From.Relation relation) {
        return block.from().relations().contains(relation);
    }

    Scope ownerOf(From.Relation relation) {
        return owns(relation) ? this : requireNonNull(outer).ownerOf(relation);
    }

    Set<From.Relation> relationsOf(Span expression) throws SQLException, Declined {
        Declined.unless(!expression.mentions("select"), "a condition has a subquery");
        Set<From.Relation> found = read.get(expression);
        if (found != null) {
            return found;
        }
        found = new LinkedHashSet<>();
        for (int i = 0; i < expression.size(); i++) {
            if (mayStartColumn(expression, i)) {
                int end = Name.end(expression, i);
                Declined.unless(!expression.is(end, "."), "a condition reads a whole row");
                owner(new Name(expression.slice(i, end))).ifPresent(found::add);
            }
        }
        read.put(expression, found);
        return found;
    }

    Set<From.Relation> relationsOf(Expression expression) throws SQLException, Declined {
        Set<From.Relation> found = new LinkedHashSet<>();
        for (Span operand : expression.operands()) {
            found.addAll(relationsOf(operand));
        }
        return found;
    }

    /** Declines unless each name in a condition is a column or a word of SQL. Any other, such as a label, may hide what it reads. */
    void requireKnownNames(Span condition) throws SQLException, Declined {
        for (Name name : columnNames(condition)) {
            Span word = name.span();
            int at = word.from() - condition.from();
            boolean isSyntax = OTHER_WORD.matcher(word.lowerText(0)).matches()
                    || condition.is(at - 1, "collate")
                    || condition.is(at - 1, "using")
                    || condition.is(at - 2, "extract");
            Declined.unless(
                    isSyntax || owner(name).isPresent(),
                    name + " is not known to be a column",
                    "write its table's name before it");
        }
    }

    /** The columns of a relation that its {@code *} leaves out. */
    List<String> hiddenColumnsOf(From.Relation relation) throws SQLException, Declined {
        return relation instanceof From.Table table
                        && context.query().tree().tables().contains(table)
                ? context.tables().get(table.name()).layout().hiddenColumns()
                : List.of();
    }

    @Override
    public boolean areApart(Expression a, Expression b) throws SQLException, Declined {
        return !relationsOf(a).isEmpty()
                && !relationsOf(b).isEmpty()
                && Collections.disjoint(relationsOf(a), relationsOf(b));
    }

    /** Whether they are the same expression, or two names of one column. */
    boolean areSame(Expression a, Expression b) throws SQLException, Declined {
        Span first = a.asTyped();
        Span second = b.asTyped();
        return Interval.same(a, b)
                || (first != null
                        && second != null
                        && Name.column(first) != null
                        && Name.column(second) != null
                        && column(first).equals(column(second)));
    }

    @Override
    public DescribedColumn type(Expression expression) throws SQLException, Declined {
        Span typed = expression.asTyped();
        Name name = typed == null ? null : Name.column(typed);
        From.Relation owner = name == null ? null : owner(name).orElse(null);
        List<DescribedColumn> columns = name == null || owner == null ? List.of() : columnsNamed(name.last(), owner);
        return columns.size() == 1
                ? columns.get(0)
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
    void requireMovable(Span condition) throws SQLException, Declined {
        NullTests.requireMovable(
                condition, relationsOf(condition), relation -> ownerOf(relation).columnsOf(relation), context);
    }

    /** The name that the source gives one of the block's items, quoted. */
    String label(SelectItem item) throws SQLException, Declined {
        return context.dialect()
                .quote(context.describe(withoutRows(Expression.of(item.span()), Expression.of(item.expression())))
                        .get(0)
                        .name());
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
        Span text = relation instanceof From.Other
                ? relation.span()
                : relation.span().slice(0, 0);
        for (From.Relation earlier : ownerOf(relation).block.from().relations()) {
            if (earlier.span().to() <= text.from()
                    && IntStream.range(0, text.size())
                            .anyMatch(i -> text.is(i + 1, ".")
                                    && Identifier.at(text, i).equals(earlier.exposedName()))) {
                addWithInputs(earlier, all);
            }
        }
        all.add(relation);
    }

    private Sql withoutRows(Expression list) throws SQLException, Declined {
        return withoutRows(list, list);
    }

    private Sql withoutRows(Expression list, Expression read) throws SQLException, Declined {
        Splice splice = context.query().splice();
        Set<From.Relation> relations = relationsOf(read);
        if (!relations.stream().allMatch(this::owns)) {
            for (Span operand : Set.copyOf(read.operands())) {
                qualifyShadowing(operand, relations, splice);
            }
        }
        return standalone(Sql.format(
                "SELECT %s FROM %s WHERE 1 = 0",
                list.render(splice), relations.isEmpty() ? Sql.of("(SELECT 1) braid_none") : from(relations, splice)));
    }

    /** A bare name means the innermost block's column, but would be ambiguous with the relations of several blocks side by side. */
    private void qualifyShadowing(Span expression, Set<From.Relation> relations, Splice splice)
            throws SQLException, Declined {
        for (Name name : columnNames(expression)) {
            From.Relation owner = name.qualifier() == null ? owner(name).orElse(null) : null;
            if (owner != null && owner.exposedName() != null && isShadowing(name, owner, relations)) {
                splice.replace(name.span(), Sql.of(owner.exposedName() + "." + name));
            }
        }
    }

    private boolean isShadowing(Name name, From.Relation owner, Set<From.Relation> relations)
            throws SQLException, Declined {
        for (From.Relation other : relations) {
            if (!other.equals(owner)
                    && !ownerOf(other).columnsNamed(name.last(), other).isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** Whether any name in a text could mean a column. */
    static boolean mentions(Span text, String column, Dialect dialect) {
        return IntStream.range(0, text.size())
                .anyMatch(i -> text.isName(i) && dialect.refersTo(Identifier.at(text, i), column));
    }

    /** The names in a text that may be columns. */
    static List<Name> columnNames(Span text) {
        return IntStream.range(0, text.size())
                .filter(i -> mayStartColumn(text, i))
                .mapToObj(i -> new Name(text.slice(i, Name.end(text, i))))
                .toList();
    }

    /** Whether the token starts a name that is not a function's, a type's or a typed literal's. */
    private static boolean mayStartColumn(Span span, int i) {
        return span.isName(i)
                && !span.is(i - 1, "::")
                && !span.is(i - 1, "as")
                && !span.is(i - 1, ".")
                && !span.is(Name.end(span, i), "(")
                && !span.is(i + 1, TokenKind.STRING)
                && !(span.is(i, "between") && (span.is(i - 1, "not") || Clauses.endsOperand(span, i - 1)))
                && !(span.is(i, TokenKind.WORD)
                        && !span.is(i + 1, ".")
                        && KEYWORD.matcher(span.lowerText(i)).matches());
    }

    /** The column that an expression is. */
    Reference column(Span expression) throws SQLException, Declined {
        Name name = Name.column(expression);
        Optional<From.Relation> owner = name == null ? Optional.empty() : owner(name);
        if (name == null || owner.isEmpty()) {
            throw new Declined(expression + " is not a plain column");
        }
        List<DescribedColumn> matches = columnsNamed(name.last(), owner.get());
        Declined.unless(matches.size() == 1, expression + " is not a plain column");
        return new Reference(owner.get(), matches.get(0));
    }

    From.Relation relation(Identifier name) throws Declined {
        List<From.Relation> matches = relationsNamed(name);
        if (matches.isEmpty() && outer != null) {
            return outer.relation(name);
        }
        Declined.unless(matches.size() == 1, name + " does not name one table of the join");
        return matches.get(0);
    }

    List<DescribedColumn> columnsOf(From.Relation relation) throws SQLException, Declined {
        Sql list = Sql.of(
                relation instanceof From.Other && relation.exposedName() != null ? relation.exposedName() + ".*" : "*");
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

    /** Empty for a word that names no column, such as a keyword. */
    private Optional<From.Relation> owner(Name name) throws SQLException, Declined {
        Identifier qualifier = name.qualifier();
        if (qualifier != null) {
            return Optional.of(relation(qualifier));
        }
        List<From.Relation> owners = new ArrayList<>();
        for (From.Relation relation : block.from().relations()) {
            // A lateral subquery cannot see itself, or what comes after it.
            if (relation.span().contains(name.span())) {
                break;
            }
            if (!columnsNamed(name.last(), relation).isEmpty()) {
                owners.add(relation);
            } else if (outer != null) {
                // Otherwise it would be taken for a column of a block around.
                Declined.unless(
                        hiddenColumnsOf(relation).stream()
                                .noneMatch(column -> context.dialect().refersTo(name.last(), column)),
                        name + " is a column that * leaves out",
                        "write its table's name before it");
            }
        }
        Declined.unless(owners.size() <= 1, name + " is ambiguous");
        Declined.unless(
                owners.isEmpty() || !name.span().is(0, TokenKind.NAME_OR_STRING),
                name + " may be a column or a string");
        Declined.unless(!owners.isEmpty() || relationsNamed(name.last()).isEmpty(), "a condition reads a whole row");
        return owners.isEmpty() && outer != null
                ? outer.owner(name)
                : owners.stream().findFirst();
    }

    private List<From.Relation> relationsNamed(Identifier name) {
        return block.from().relations().stream()
                .filter(relation -> relation.exposedName() != null
                        && context.dialect().mayBeSameRelation(relation.exposedName(), name))
                .toList();
    }

    List<DescribedColumn> columnsNamed(Identifier name, From.Relation relation) throws SQLException, Declined {
        return columnsOf(relation).stream()
                .filter(column -> context.dialect().refersTo(name, column.name()))
                .toList();
    }
}
