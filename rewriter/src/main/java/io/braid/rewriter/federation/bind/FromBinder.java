package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Mentions;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.federation.model.TableForm;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.From.JoinType;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.WithClauses;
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
        if (from instanceof From.Subquery subquery) {
            Span after = subquery.span().rest(subquery.span().skip(0));
            return derived(
                    binder.query(subquery.query(), outer),
                    subquery.exposedName(),
                    after.find("(") < 0 ? after.slice(0, 0) : after.rest(after.find("(")));
        }
        if (!(from instanceof From.Table table) || TableForm.of(table).renames() != null) {
            throw Errors.unsupported("\"" + from.span() + "\" in FROM");
        }
        Span definition = table.name().qualifier() == null
                ? WithClauses.definition(
                        name -> outer.dialect()
                                .fold(name)
                                .equals(outer.dialect().fold(table.name().last())),
                        table.span())
                : null;
        if (definition == null) {
            return table(table);
        }
        if (definition.tokens().all().is(definition.from() - 1, "recursive")
                || definition.contains(table.span())
                || definition.from() > table.span().from()) {
            throw Errors.unsupported("WITH RECURSIVE");
        }
        Span query = definition.rest(definition.find("as"));
        binder.definitions.add(definition);
        return derived(
                binder.query(query.slice(query.find("(") + 1, query.size() - 1), outer),
                table.exposedName(),
                definition.slice(1, definition.find("as")));
    }

    /** {@code renames} is a list of column names in parentheses, or empty. */
    private Bound derived(Binder.Bound query, @Nullable Identifier alias, Span renames) {
        Input input = new Input(new Input.Derived(query.query()));
        List<Span> names = renames.isEmpty()
                ? List.of()
                : renames.slice(1, renames.size() - 1).split(",");
        return new Bound(
                input,
                IntStream.range(0, query.labels().size())
                        .mapToObj(i -> new Names.VisibleColumn(
                                alias,
                                i < names.size()
                                        ? outer.dialect().label(Identifier.at(names.get(i), 0))
                                        : query.labels().get(i),
                                input.columns().get(i),
                                false))
                        .toList());
    }

    private Bound table(From.Table table) throws SQLException {
        boolean starred = isStarred();
        Mentions mentions = binder.mentions;
        Predicate<String> mentioned = column -> starred || mentions.hasName(column);
        Input input = inputs.get(table.span());
        if (input == null) {
            input = new Input(binder.catalogs.table(
                    table.name(), TableForm.of(table), outer.dialect(), binder.statement.hintsOf(table), mentioned));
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
        Span words = join.left().span().gapTo(join.right().span());
        Span rest =
                new Span(words.tokens(), join.right().span().to(), join.span().to());
        if (!rest.isSequence(0, "using", "(") || words.mentions("natural")) {
            throw Errors.unsupported(words);
        }
        JoinType type = join.sides();
        List<Span> shared = rest.slice(2, rest.skip(1) - 1).split(",");
        boolean byKeptTable = binder.catalogs.meaning().mergesByKeptTable();
        if (byKeptTable && (type == JoinType.RIGHT || shared.size() > 1) && isStarred()) {
            throw Errors.unsupported("the order of the columns of " + join.span());
        }
        List<Expr> on = new ArrayList<>();
        List<Names.VisibleColumn> columns = new ArrayList<>();
        List<Names.VisibleColumn> replaced = new ArrayList<>();
        for (Span name : shared) {
            Names.VisibleColumn a = new Names(left.columns, null, outer.dialect()).resolve(new Name(name));
            Names.VisibleColumn b = new Names(right.columns, null, outer.dialect()).resolve(new Name(name));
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
        return binder.tree().blocks().stream()
                .anyMatch(block -> block.items().stream().anyMatch(SelectItem::isStar));
    }
}
