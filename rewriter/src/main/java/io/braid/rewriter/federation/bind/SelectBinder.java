package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Tail;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Binds one {@code SELECT}. */
record SelectBinder(Binder binder, Names names) {
    private static final String UNNAMED = "?column?";

    Binder.Bound bind(Block block) throws SQLException {
        Block.Grouping grouping = block.grouping();
        if (!block.keepsAllRows() && !block.isDistinct()) {
            throw Errors.unsupported("SELECT " + block.modifiers());
        }
        Relation from =
                block.from() instanceof From.None ? null : new FromBinder(binder, names, Map.of()).bind(block.from());
        List<Names.TypedColumn> outputs = new ArrayList<>();
        for (SelectItem item : block.items()) {
            outputs.addAll(outputs(item, block));
        }
        List<Expr> where = binder.conjuncts(block.where(), names);
        if (!grouping.windows().isEmpty() || grouping.hasSets()) {
            throw Errors.unsupported(grouping.span());
        }
        List<Expr> groupBy = new ArrayList<>();
        for (Term key : grouping.keys()) {
            // Here a table's column comes before a result's, and in ORDER BY after it.
            boolean isInput = key instanceof Term.Column column
                    && !column.mayBeString()
                    && names.resolve(column).endsIn(block)
                    && names.find(column).isPresent();
            groupBy.add(isInput ? names.value((Term.Column) key) : key(key, outputs));
            Comparisons.requireEquality(groupBy.get(groupBy.size() - 1).type());
        }
        List<Expr> having = binder.conjuncts(grouping.having(), names);
        Rel.Select select = ended(block.isDistinct(), outputs, from, where, having, block.tail());
        boolean aggregates =
                !grouping.span().isEmpty() || select.results().stream().anyMatch(result -> result.hasAggregate());
        if (aggregates) {
            boolean sortsGroups = binder.meaning.sortsGroups()
                    && select.orderBy().isEmpty()
                    && !select.distinct()
                    && (select.isLimited()
                            || block.span().to() == binder.statement.statement().to());
            select = new Rel.Select(
                    select.distinct(),
                    select.items(),
                    select.from(),
                    where,
                    groupBy,
                    having,
                    sortsGroups
                            ? groupBy.stream()
                                    .map(key -> new Rel.Sort(key, false, true))
                                    .toList()
                            : select.orderBy(),
                    select.limit(),
                    select.offset());
            requireGrouped(select, groupBy, names.columnsOf(block.from().relations()));
        }
        return new Binder.Bound(
                select, outputs.stream().map(Names.TypedColumn::name).toList());
    }

    /** Puts an order and a limit on a set operation or on a query in parentheses. */
    Binder.Bound sorted(Binder.Bound query, QueryNode.Sorted sorted) throws SQLException {
        Input input = new Input(new Input.Derived(query.query()));
        List<Names.TypedColumn> outputs = names.define(From.Other.at(sorted.query()), query.labels(), input);
        return new Binder.Bound(ended(false, outputs, input, List.of(), List.of(), sorted.tail()), query.labels());
    }

    private Rel.Select ended(
            boolean distinct,
            List<Names.TypedColumn> outputs,
            @Nullable Relation from,
            List<Expr> where,
            List<Expr> having,
            Tail tail)
            throws SQLException {
        List<Expr> items = outputs.stream().map(Names.TypedColumn::value).toList();
        List<Rel.Sort> orderBy = new ArrayList<>();
        try {
            tail.requirePlain();
        } catch (Declined declined) {
            throw Errors.unsupported(tail.afterSort());
        }
        for (SortItem item : tail.orderBy()) {
            Expr key = key(item.key(), outputs);
            if (distinct && !items.contains(key)) {
                throw Errors.invalid(
                        "With DISTINCT, ORDER BY " + item.key().span() + " must be in the select list.",
                        SqlState.INVALID_COLUMN_REFERENCE.code());
            }
            orderBy.add(binder.sort(key, item));
        }
        for (Expr item : distinct ? items : List.<Expr>of()) {
            Comparisons.requireEquality(item.type());
        }
        return new Rel.Select(
                distinct, items, from, where, null, having, orderBy, count(tail.limit(), -1), count(tail.offset(), 0));
    }

    private long count(@Nullable Term given, long otherwise) throws SQLException {
        Object value = given == null
                ? null
                : ((Expr.Constant) binder.casts.integer("LIMIT", ExpressionBinder.bind(given, names, binder))).value();
        if (value instanceof Long count && count < 0) {
            throw new SQLDataException("A limit or an offset must not be negative.", SqlState.INVALID_ROW_COUNT.code());
        }
        return value instanceof Long count ? count : otherwise;
    }

    /** A position in the select list, the name of one of its items, or else an expression. */
    private Expr key(Term key, List<Names.TypedColumn> outputs) throws SQLException {
        OptionalLong position = key.count();
        if (position.isPresent()) {
            if (position.getAsLong() < 1 || position.getAsLong() > outputs.size()) {
                throw Errors.invalid(
                        "Position " + key.span() + " is not in the select list.",
                        SqlState.INVALID_COLUMN_REFERENCE.code());
            }
            return outputs.get((int) position.getAsLong() - 1).value();
        }
        Identifier name = key.bareName();
        Names.TypedColumn output = name == null
                ? null
                : Names.unique(names.named(outputs, name), name).orElse(null);
        return output != null ? output.value() : ExpressionBinder.bind(key, names, binder);
    }

    private List<Names.TypedColumn> outputs(SelectItem item, Block block) throws SQLException {
        From.Relation result = From.Other.at(block);
        if (item.isStar()) {
            List<Names.TypedColumn> columns = names.star(item);
            if (columns.isEmpty()) {
                throw Errors.invalid("There is no table for " + item.span() + ".", SqlState.UNDEFINED_TABLE.code());
            }
            return columns.stream()
                    .map(column -> new Names.TypedColumn(result, column.name(), column.value()))
                    .toList();
        }
        Expr value = ExpressionBinder.bind(item.value(), names, binder);
        String label =
                item.alias() != null ? binder.statement.dialect().label(item.alias()) : label(item.value(), value);
        return List.of(new Names.TypedColumn(result, label, value));
    }

    /** As PostgreSQL names a column: after the column or function under any casts. */
    private String label(Term term, Expr value) throws SQLException {
        String ofSubquery = binder.subqueryLabels.get(value);
        String name = ofSubquery != null ? ofSubquery : nameIn(term);
        if (name != null) {
            return name;
        }
        if (term instanceof Term.Cast cast && !cast.isLiteral()) {
            return value.type().name();
        }
        return term instanceof Term.Case ? "case" : UNNAMED;
    }

    private @Nullable String nameIn(@Nullable Term term) throws SQLException {
        if (term instanceof Term.Cast cast) {
            return nameIn(cast.operand());
        }
        if (term instanceof Term.Case choice) {
            return nameIn(choice.otherwise());
        }
        if (term instanceof Term.Call call) {
            return call.function().equals("trim")
                    ? "btrim"
                    : call.name().last().value().toLowerCase(Locale.ROOT);
        }
        if (term instanceof Term.Column column && !column.mayBeString()) {
            return names.find(column).map(Names.TypedColumn::name).orElse(null);
        }
        if (term instanceof Term.Word word) {
            return word.spelling();
        }
        return term != null && term.is("exists") ? "exists" : null;
    }

    /** MySQL would pick any row's value for a column that is not grouped. */
    private static void requireGrouped(Rel.Select select, List<Expr> groupBy, List<Names.TypedColumn> columns)
            throws SQLException {
        Expr grouped = Constants.of(0);
        for (Expr result : select.results()) {
            List<Expr> loose = result.replace(part -> groupBy.contains(part) || part.isAggregate() ? grouped : part)
                    .parts()
                    .toList();
            for (Names.TypedColumn column : columns) {
                if (loose.contains(column.value())) {
                    throw Errors.invalid(
                            "The column " + column.name() + " must be in GROUP BY or in an aggregate.",
                            SqlState.GROUPING_ERROR.code());
                }
            }
        }
    }
}
