package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.From.JoinType;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.TableForm;
import io.braid.rewriter.sql.syntax.WithQuery;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Binds a {@code FROM} clause: its tables to their sources, and its joins to their conditions. A table at one of the places in {@code inputs} is that input. */
record FromBinder(Binder binder, Names names, Map<Span, Input> inputs) {
    Relation bind(From from) throws SQLException {
        if (from instanceof From.Join join) {
            return join(join);
        }
        if (from instanceof From.Subquery subquery && !subquery.isLateral()) {
            return derived(subquery, subquery.query(), subquery.renames());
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
        binder.definitions.add(definition);
        return derived(table, definition.query(), definition.renames());
    }

    private Input derived(From.Relation relation, QueryNode query, List<Identifier> renames) throws SQLException {
        Binder.Bound bound = binder.query(query, names);
        Input input = new Input(new Input.Derived(bound.query()));
        List<String> labels = IntStream.range(0, bound.labels().size())
                .mapToObj(i -> i < renames.size()
                        ? binder.statement.dialect().label(renames.get(i))
                        : bound.labels().get(i))
                .toList();
        names.define(relation, labels, input);
        return input;
    }

    private Input table(From.Table table, TableForm form) throws SQLException {
        boolean starred = isStarred();
        Predicate<String> mentioned = column -> starred || binder.mentions.hasName(column);
        Input input = inputs.get(table.span());
        if (input == null) {
            input = new Input(binder.catalogs.table(
                    table.name(), form, binder.statement.dialect(), binder.statement.hintsOf(table), mentioned));
        }
        Input.Table found = (Input.Table) input.body();
        for (Catalog.StoredColumn column : found.columns()) {
            binder.hasQuirks |= column.quirk() != null;
            if (column.quirk() == Catalog.Quirk.EQUALITY
                    && mentioned.test(column.name())
                    && binder.mentions.mayGroup()) {
                throw Quirks.refusal(found, column);
            }
        }
        names.define(
                table, found.columns().stream().map(Catalog.StoredColumn::name).toList(), input);
        return input;
    }

    private Relation join(From.Join join) throws SQLException {
        Relation left = bind(join.left());
        Relation right = bind(join.right());
        if (join.type() != JoinType.OTHER) {
            return new Relation.Join(join.type(), left, right, binder.conjuncts(join.on(), names));
        }
        if (join.using().isEmpty() || join.isNatural()) {
            throw Errors.unsupported(join.words());
        }
        if (binder.meaning.mergesByKeptTable()
                && (join.sides() == JoinType.RIGHT || join.using().size() > 1)
                && isStarred()) {
            throw Errors.unsupported("the order of the columns of " + join.span());
        }
        return new Relation.Join(join.sides(), left, right, names.equalities(join));
    }

    private boolean isStarred() throws SQLException {
        return binder.tree().blocks().stream().anyMatch(Block::hasStar);
    }
}
