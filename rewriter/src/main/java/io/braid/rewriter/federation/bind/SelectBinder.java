package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Operand;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Tail;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds one {@code SELECT}. */
record SelectBinder(Binder binder, Names outer) {
    private static final String UNNAMED = "?column?";

    private static final Set<String> AFTER_WHERE = Set.of("group", "having", "window");

    /** {@code body} stops before any {@code ORDER BY} or limit. */
    Binder.Bound bind(Span body, Tail tail) throws SQLException {
        Block block = binder.tree().blocks().stream()
                .filter(each -> each.span().from() == body.from())
                .findFirst()
                .orElse(null);
        Span modifiers = block == null ? body.slice(0, 0) : block.modifiers();
        if (modifiers.size() > 1 || (!modifiers.isEmpty() && !modifiers.is(0, "distinct") && !modifiers.is(0, "all"))) {
            throw Errors.unsupported("SELECT " + modifiers);
        }
        FromBinder.Bound from = block == null ? null : new FromBinder(binder, outer, Map.of()).bind(block.from());
        Names names = outer.inner(from == null ? List.of() : from.columns());
        List<Names.VisibleColumn> outputs = new ArrayList<>();
        for (SelectItem item : block == null ? itemsWithoutFrom(body) : block.items()) {
            outputs.addAll(outputs(item, names));
        }
        List<Expr> where = block == null || block.where() == null ? List.of() : condition(block.where(), names);

        Span grouping = block == null
                ? body.slice(0, 0)
                : new Span(body.tokens(), block.tail().from(), body.to());
        List<Span> halves = grouping.split("having");
        if (grouping.find("window") >= 0 || (!grouping.isEmpty() && !grouping.isAny(0, AFTER_WHERE))) {
            throw Errors.unsupported(grouping);
        }
        List<Expr> groupBy = new ArrayList<>();
        for (Span key : halves.get(0).isEmpty()
                ? List.<Span>of()
                : halves.get(0).rest(2).split(",")) {
            // Here a table's column comes before a result's, and in ORDER BY after it.
            Name name = Name.column(key);
            groupBy.add(
                    name != null && names.find(name.qualifier(), name.last()) != null
                            ? names.resolve(name).value()
                            : key(key, outputs, names));
            Comparisons.requireEquality(groupBy.get(groupBy.size() - 1).type());
        }
        List<Expr> having = halves.size() > 1 ? condition(halves.get(1), names) : List.of();
        Rel.Select select = ended(
                modifiers.is(0, "distinct"), outputs, from == null ? null : from.source(), where, having, tail, names);
        boolean aggregates = !grouping.isEmpty() || select.results().stream().anyMatch(result -> result.hasAggregate());
        if (aggregates) {
            boolean sortsGroups = binder.meaning.sortsGroups()
                    && select.orderBy().isEmpty()
                    && !select.distinct()
                    && (select.isLimited()
                            || body.to() == binder.statement.statement().to());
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
        for (Tail.SortItem item : tail.sortItems()) {
            Expr key = key(item.expression(), outputs, names);
            if (distinct && !items.contains(key)) {
                throw Errors.invalid(
                        "With DISTINCT, ORDER BY " + item.expression() + " must be in the select list.",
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

    private long count(@Nullable Span token, long otherwise) throws SQLException {
        Object value = token == null
                ? null
                : ((Expr.Constant) binder.casts.integer("LIMIT", ExpressionBinder.bind(token, outer, binder))).value();
        if (value instanceof Long count && count < 0) {
            throw new SQLDataException("A limit or an offset must not be negative.", SqlState.INVALID_ROW_COUNT.code());
        }
        return value instanceof Long count ? count : otherwise;
    }

    /** A position in the select list, the name of one of its items, or else an expression. */
    private Expr key(Span text, List<Names.VisibleColumn> outputs, Names names) throws SQLException {
        OptionalLong position = Literals.count(text);
        if (position.isPresent()) {
            if (position.getAsLong() < 1 || position.getAsLong() > outputs.size()) {
                throw Errors.invalid(
                        "Position " + text + " is not in the select list.", SqlState.INVALID_COLUMN_REFERENCE.code());
            }
            return outputs.get((int) position.getAsLong() - 1).value();
        }
        Names.VisibleColumn output =
                text.size() == 1 && text.isName(0) ? names.with(outputs).find(null, Identifier.at(text, 0)) : null;
        return output != null ? output.value() : ExpressionBinder.bind(text, names, binder);
    }

    private List<Expr> condition(Span text, Names names) throws SQLException {
        return binder.casts
                .condition(ExpressionBinder.bind(text, names, binder))
                .operands(Operator.AND);
    }

    private List<Names.VisibleColumn> outputs(SelectItem item, Names names) throws SQLException {
        Span text = item.expression();
        if (item.isStar()) {
            List<Names.VisibleColumn> columns =
                    names.star(text.size() == 1 ? null : Identifier.at(text, text.size() - 3));
            if (columns.isEmpty()) {
                throw Errors.invalid("There is no table for " + text + ".", SqlState.UNDEFINED_TABLE.code());
            }
            return columns.stream()
                    .map(column -> new Names.VisibleColumn(null, column.name(), column.value(), false))
                    .toList();
        }
        Expr value = ExpressionBinder.bind(text, names, binder);
        return List.of(new Names.VisibleColumn(
                null,
                item.alias() != null ? names.dialect().label(item.alias()) : label(text.unwrap(), value, names),
                value,
                false));
    }

    /** As PostgreSQL names a column: after the column or function under any casts. */
    private String label(Span text, Expr value, Names names) throws SQLException {
        String ofSubquery = binder.subqueryLabels.get(value);
        if (ofSubquery != null) {
            return ofSubquery;
        }
        Span inner = withoutCasts(text);
        Name column = Name.column(inner);
        if (column != null && !(value instanceof Expr.Constant)) {
            return names.resolve(column).name();
        }
        boolean isCase = inner.is(0, "case") && inner.skip(0) == inner.size();
        if (isCase) {
            // It takes the name of the column or function after ELSE.
            List<Span> halves = inner.slice(1, inner.size() - 1).split("else");
            Span otherwise = withoutCasts(halves.get(halves.size() - 1).unwrap());
            Expr named =
                    halves.size() == 2 && otherwise.isName(0) ? ExpressionBinder.bind(otherwise, names, binder) : null;
            String label = named == null || named instanceof Expr.Constant ? UNNAMED : label(otherwise, named, names);
            return !label.equals(UNNAMED)
                    ? label
                    : inner.size() < text.size() ? value.type().name() : "case";
        }
        boolean call = inner.isName(0)
                && inner.is(1, "(")
                && (inner.skip(1) == inner.size()
                        || inner.is(inner.skip(1), "over")
                        || inner.is(inner.skip(1), "filter"));
        if (call || column != null) {
            return inner.is(0, "trim") ? "btrim" : inner.lowerText(0);
        }
        return inner.size() < text.size() ? value.type().name() : UNNAMED;
    }

    private static Span withoutCasts(Span text) {
        if (text.isSequence(0, "cast", "(") && text.skip(1) == text.size()) {
            return withoutCasts(
                    text.slice(2, text.size() - 1).split("as").get(0).unwrap());
        }
        List<Span> parts = text.split("::");
        boolean onlyCasts = parts.size() > 1
                && Operand.is(parts.get(0))
                && parts.stream().skip(1).allMatch(SelectBinder::isTypeName);
        return onlyCasts ? withoutCasts(parts.get(0).unwrap()) : text;
    }

    private static boolean isTypeName(Span text) {
        return IntStream.iterate(1, i -> i < text.size(), text::skip)
                .allMatch(i -> text.is(i, "(") || text.isAny(i, ExpressionBinder.TYPE_WORDS));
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

    private static List<SelectItem> itemsWithoutFrom(Span body) {
        return body.rest(1).split(",").stream()
                .map(item -> item.is(item.size() - 2, "as")
                        ? new SelectItem(item, item.slice(0, item.size() - 2), Identifier.at(item, item.size() - 1))
                        : new SelectItem(item, item, null))
                .toList();
    }
}
