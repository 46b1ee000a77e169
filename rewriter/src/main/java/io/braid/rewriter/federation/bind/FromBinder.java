package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.From.JoinType;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Mentions;
import io.braid.rewriter.sql.syntax.TableForm;
import io.braid.rewriter.sql.syntax.WithQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds a {@code FROM} clause: its tables to their sources, and its joins to their conditions. A table at one of the places in {@code inputs} is that input. */
record FromBinder(Binder binder, Names outer, Map<Span, Input> inputs) {
    record Bound(Relation source, List<Names.VisibleColumn> columns) {}

    Bound bind(From from) throws SQLException {
        if (from instanceof From.Join join) {
            return join(join);
        }
        if (from instanceof From.Subquery subquery && !subquery.isLateral()) {
            return derived(binder.query(subquery.query(), outer), subquery.exposedName(), subquery.renames());
        }
        if (!(from instanceof From.Table table) || !table.renames().isEmpty()) {
            throw Errors.unsupportedInFrom(from);
        }
        TableForm form = TableForm.of(table).orElseThrow(() -> Errors.unsupportedInFrom(table));
        WithQuery definition = binder.tree().definition(table);
        if (definition == null) {
            return table(table, form);
        }
        if (definition.span().to() > table.span().from()) {
            throw Errors.unsupported("WITH RECURSIVE");
        }
        binder.definitions.add(definition.span());
        return derived(binder.query(definition.query(), outer), table.exposedName(), definition.renames());
    }

    private Bound derived(Binder.Bound query, @Nullable Identifier alias, List<Identifier> names) {
        Input input = new Input(new Input.Derived(query.query()));

        return new Bound(
                input,
                IntStream.range(0, query.labels().size())
                        .mapToObj(i -> new Names.VisibleColumn(
                                alias,
                                i < names.size()
                                        ? outer.dialect().label(names.get(i))
                                        : query.labels().get(i),
                                input.columns().get(i),
                                false))
                        .toList());
    }

    private Bound table(From.Table table, TableForm form) throws SQLException {
        boolean starred = isStarred();
        Mentions mentions = binder.mentions;
        Predicate<String> mentioned = column -> starred || mentions.hasName(column);
        Input input = inputs.get(table.span());
        if (input == null) {
            input = new Input(binder.catalogs.table(
                    table.name(), form, outer.dialect(), binder.statement.hintsOf(table), mentioned));
        }
        Input.Table found = (Input.Table) input.body();
        List<Names.VisibleColumn> columns = new ArrayList<>();
        for (Catalog.StoredColumn column : found.columns()) {
            Catalog.Quirk quirk = column.quirk();
            binder.hasQuirks |= quirk != null;
            if (quirk == Catalog.Quirk.EQUALITY && mentioned.test(column.name()) && mentions.mayGroup()) {
                throw Quirks.refusal(found, column);
            }
            columns.add(new Names.VisibleColumn(
                    table.exposedName(), column.name(), input.columns().get(columns.size()), false));
        }
        return new Bound(input, columns);
    }

    private Bound join(From.Join join) throws SQLException {
        Bound left = bind(join.left());
        Bound right = bind(join.right());
        List<Names.VisibleColumn> both =
                Stream.concat(left.columns.stream(), right.columns.stream()).toList();
        if (join.type() == JoinType.OTHER) {
            return using(join, left, right, both);
        }
        List<Expr> on = join.on() == null
                ? List.of()
                : binder.casts
                        .condition(ExpressionBinder.bind(join.on(), outer.inner(both), binder))
                        .operands(Operator.AND);
        return new Bound(new Relation.Join(join.type(), left.source, right.source, on), both);
    }

    private Bound using(From.Join join, Bound left, Bound right, List<Names.VisibleColumn> both) throws SQLException {
        if (join.using().isEmpty() || join.isNatural()) {
            throw Errors.unsupported(join.words());
        }
        JoinType type = join.sides();
        List<Identifier> shared = join.using();
        boolean byKeptTable = binder.catalogs.meaning().mergesByKeptTable();
        if (byKeptTable && (type == JoinType.RIGHT || shared.size() > 1) && isStarred()) {
            throw Errors.unsupported("the order of the columns of " + join.span());
        }
        List<Expr> on = new ArrayList<>();
        List<Names.VisibleColumn> columns = new ArrayList<>();
        List<Names.VisibleColumn> replaced = new ArrayList<>();
        for (Identifier name : shared) {
            Names.VisibleColumn a = new Names(left.columns, null, outer.dialect()).resolve(null, name);
            Names.VisibleColumn b = new Names(right.columns, null, outer.dialect()).resolve(null, name);
            Expr equal = binder.comparisons.compare("=", a.value(), b.value());
            Expr value = type == JoinType.FULL
                    ? binder.scalars.call("coalesce", equal.arguments())
                    : (byKeptTable ? List.of(a.value(), b.value()) : equal.arguments())
                            .get(type == JoinType.RIGHT ? 1 : 0);
            on.add(Quirks.checked(equal));
            columns.add(new Names.VisibleColumn(null, a.name(), value, false));
            replaced.addAll(List.of(a, b));
        }
        both.forEach(column -> columns.add(new Names.VisibleColumn(
                column.qualifier(), column.name(), column.value(), column.merged() || replaced.contains(column))));
        return new Bound(new Relation.Join(type, left.source, right.source, on), columns);
    }

    private boolean isStarred() throws SQLException {
        return binder.tree().blocks().stream().anyMatch(Block::hasStar);
    }
}
