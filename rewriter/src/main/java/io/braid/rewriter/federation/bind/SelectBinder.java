package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds one {@code SELECT}. */
record SelectBinder(Binder binder, Names outer) {
    private static final String UNNAMED = "?column?";

    Binder.Bound bind(Block block) throws SQLException {
        Block.Grouping grouping = block.grouping();
        if (!block.keepsAllRows() && !block.isDistinct()) {
            throw Errors.unsupported("SELECT " + block.modifiers());
        }
        FromBinder.Bound from =
                block.from() instanceof From.None ? null : new FromBinder(binder, outer, Map.of()).bind(block.from());
        Names names = outer.inner(from == null ? List.of() : from.columns());
        List<Names.VisibleColumn> outputs = new ArrayList<>();
        for (SelectItem item : block.items()) {
            outputs.addAll(outputs(item, names));
        }
        List<Expr> where = condition(block.where(), names);
        if (!grouping.windows().isEmpty() || grouping.hasSets()) {
            throw Errors.unsupported(grouping.span());
        }
        List<Expr> groupBy = new ArrayList<>();
        for (Term key : grouping.keys()) {
            // Here a table's column comes before a result's, and in ORDER BY after it.
            Name name = key.columnName();
            groupBy.add(
                    name != null && names.find(name.qualifier(), name.last()) != null
                            ? names.resolve(name).value()
                            : key(key, outputs, names));
            Comparisons.requireEquality(groupBy.get(groupBy.size() - 1).type());
        }
        List<Expr> having = condition(grouping.having(), names);
        Rel.Select select = ended(
                block.isDistinct(), outputs, from == null ? null : from.source(), where, having, block.tail(), names);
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
            requireGrouped(select, groupBy, names);
        }
        return new Binder.Bound(
                select, outputs.stream().map(Names.VisibleColumn::name).toList());
    }

    /** Puts an order and a limit on a set operation or on a query in parentheses. */
    Binder.Bound sorted(Binder.Bound query, Tail tail) throws SQLException {
        Input input = new Input(new Input.Derived(query.query()));
        List<Names.VisibleColumn> outputs = IntStream.range(0, query.labels().size())
                .mapToObj(i -> new Names.VisibleColumn(
                        null, query.labels().get(i), input.columns().get(i), false))
                .toList();
        return new Binder.Bound(
                ended(false, outputs, input, List.of(), List.of(), tail, outer.inner(outputs)), query.labels());
    }

    private Rel.Select ended(
            boolean distinct,
            List<Names.VisibleColumn> outputs,
            @Nullable Relation from,
            List<Expr> where,
            List<Expr> having,
            Tail tail,
            Names names)
            throws SQLException {
        List<Expr> items = outputs.stream().map(Names.VisibleColumn::value).toList();
        List<Rel.Sort> orderBy = new ArrayList<>();
        try {
            tail.requirePlain();
        } catch (Declined declined) {
            throw Errors.unsupported(tail.afterSort());
        }
        for (SortItem item : tail.orderBy()) {
            Expr key = key(item.key(), outputs, names);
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
                : ((Expr.Constant) binder.casts.integer("LIMIT", ExpressionBinder.bind(given, outer, binder))).value();
        if (value instanceof Long count && count < 0) {
            throw new SQLDataException("A limit or an offset must not be negative.", SqlState.INVALID_ROW_COUNT.code());
        }
        return value instanceof Long count ? count : otherwise;
    }

    /** A position in the select list, the name of one of its items, or else an expression. */
    private Expr key(Term key, List<Names.VisibleColumn> outputs, Names names) throws SQLException {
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
        Names.VisibleColumn output = name == null ? null : names.with(outputs).find(null, name);
        return output != null ? output.value() : ExpressionBinder.bind(key, names, binder);
    }

    private List<Expr> condition(@Nullable Term term, Names names) throws SQLException {
        return term == null
                ? List.of()
                : binder.casts
                        .condition(ExpressionBinder.bind(term, names, binder))
                        .operands(Operator.AND);
    }

    private List<Names.VisibleColumn> outputs(SelectItem item, Names names) throws SQLException {

        if (item.isStar()) {
            List<Names.VisibleColumn> columns = names.star(item.starQualifier());
            if (columns.isEmpty()) {
                throw Errors.invalid("There is no table for " + item.span() + ".", SqlState.UNDEFINED_TABLE.code());
            }
            return columns.stream()
                    .map(column -> new Names.VisibleColumn(null, column.name(), column.value(), false))
                    .toList();
        }
        Expr value = ExpressionBinder.bind(item.value(), names, binder);
        return List.of(new Names.VisibleColumn(
                null,
                item.alias() != null ? names.dialect().label(item.alias()) : label(item.value(), value, names),
                value,
                false));
    }

    /** As PostgreSQL names a column: after the column or function under any casts. */
    private String label(Term term, Expr value, Names names) throws SQLException {
        String ofSubquery = binder.subqueryLabels.get(value);
        String name = ofSubquery != null ? ofSubquery : nameIn(term, names);
        if (name != null) {
            return name;
        }
        if (term instanceof Term.Cast cast && !cast.isLiteral()) {
            return value.type().name();
        }
        return term instanceof Term.Case ? "case" : UNNAMED;
    }

    private @Nullable String nameIn(@Nullable Term term, Names names) throws SQLException {
        if (term instanceof Term.Cast cast) {
            return nameIn(cast.operand(), names);
        }
        if (term instanceof Term.Case choice) {
            return nameIn(choice.otherwise(), names);
        }
        if (term instanceof Term.Call call) {
            return call.function().equals("trim")
                    ? "btrim"
                    : call.name().last().value().toLowerCase(Locale.ROOT);
        }
        if (term instanceof Term.Column column && !column.mayBeString()) {
            return names.resolve(column.name()).name();
        }
        if (term instanceof Term.Word word) {
            return word.spelling();
        }
        return term != null && term.is("exists") ? "exists" : null;
    }

    /** MySQL would pick any row's value for a column that is not grouped. */
    private static void requireGrouped(Rel.Select select, List<Expr> groupBy, Names names) throws SQLException {
        Expr grouped = Constants.of(0);
        for (Expr result : select.results()) {
            List<Expr> loose = result.replace(part -> groupBy.contains(part) || part.isAggregate() ? grouped : part)
                    .parts()
                    .toList();
            for (Names.VisibleColumn column : names.columns()) {
                if (loose.contains(column.value())) {
                    throw Errors.invalid(
                            "The column " + column.name() + " must be in GROUP BY or in an aggregate.",
                            SqlState.GROUPING_ERROR.code());
                }
            }
        }
    }
}
