package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.federation.model.Type;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Refuses a typed tree unless the connection's own server would give the same answer for it. */
public final class Exactness {
    private static final Set<Operator> COMPARISONS = EnumSet.of(
            Operator.EQUAL,
            Operator.NOT_EQUAL,
            Operator.ORDERED,
            Operator.IS_DISTINCT,
            Operator.IN_LIST,
            Operator.IN_QUERY,
            Operator.QUANTIFIED);

    private final Meaning meaning;
    private final boolean isLocal;

    /** {@code isLocal} if the local engine is to compute it, in which a column of decimals has one scale. */
    public Exactness(Meaning meaning, boolean isLocal) {
        this.meaning = meaning;
        this.isLocal = isLocal;
    }

    /** Whether the tree gives a decimal more places than it has by itself. */
    public static boolean rescales(Expr value) {
        if (value instanceof Expr.Constant constant) {
            return constant.value() instanceof BigDecimal number
                    && number.scale() != value.type().scale();
        }
        return value.is(Operator.WIDEN)
                && value.type().is(Type.Kind.NUMERIC)
                && value.unwidened().type().scale() != value.type().scale();
    }

    /** For a whole statement, whose rows reach the program as the local engine prints them. */
    public void requireResult(Rel query) throws SQLException {
        require(query);
        for (int column = 0; column < query.types().size(); column++) {
            requirePassedOn(query, column);
            unless(
                    meaning.agreesOnText(query.types().get(column)),
                    "the text of " + query.types().get(column));
        }
    }

    public void require(Expr value) throws SQLException {
        require(value, false);
    }

    public void require(@Nullable Relation from) throws SQLException {
        if (from instanceof Relation.Join join) {
            require(join.left());
            require(join.right());
            requireAll(join.on());
        } else if (from instanceof Input input && input.body() instanceof Input.Derived derived) {
            require(derived.query());
        }
    }

    public void require(Rel.Sort sort) throws SQLException {
        require(sort.key(), true);
        unless(
                meaning.agreesOnOrder(sort.key().type()),
                "the order of " + sort.key().type());
    }

    private void require(Rel query) throws SQLException {
        if (query instanceof Rel.SetOperation operation) {
            require(operation.left());
            require(operation.right());
            requireEquality(operation.operator().equals("UNION ALL") ? List.of() : query.types());
            return;
        }
        Rel.Select select = (Rel.Select) query;
        List<Expr> groupBy = Objects.requireNonNullElse(select.groupBy(), List.of());
        require(select.from());
        for (Expr item : select.items()) {
            // A subquery's column that is only passed on is judged where it is used.
            if (!(item instanceof Expr.Ref) || select.distinct()) {
                require(item);
            }
        }
        for (List<Expr> values : List.of(select.where(), groupBy, select.having())) {
            requireAll(values);
        }
        requireEquality(groupBy.stream().map(Expr::type).toList());
        requireEquality(select.distinct() ? select.types() : List.of());
        for (Rel.Sort sort : select.orderBy()) {
            require(sort);
        }
    }

    private void require(Expr value, boolean isCompared) throws SQLException {
        if (!meaning.isExacting()) {
            return;
        }
        unless(
                !isLocal || !value.type().floats(),
                "a quotient, or a decimal of no fixed scale or of more than " + Type.MAX_DIGITS + " digits,");
        unless(isCompared || !meaning.keepsScales() || !rescales(value), "a choice among decimals of different scales");
        if (value instanceof Expr.Subquery subquery) {
            require(subquery.query());
            requirePassedOn(subquery.query(), 0);
        } else if (value instanceof Expr.Ref ref && ref.input().body() instanceof Input.Derived derived) {
            requirePassedOn(derived.query(), ref.index());
        } else if (value instanceof Expr.Ref ref && ref.input().body() instanceof Input.Table table) {
            Catalog.StoredColumn column = table.columns().get(ref.index());
            unless(
                    meaning.agreesOnColumn(column, table.catalog()),
                    "with the type of " + table.name() + "." + column.name());
        } else if (value instanceof Expr.Call call) {
            unless(
                    meaning.agreesOnCall(call),
                    call.name() + (call.arguments().isEmpty() ? "" : " of " + call.typeOf(0)));
            for (Expr argument : call.arguments()) {
                require(argument, COMPARISONS.contains(call.operator()));
            }
        }
    }

    private void requirePassedOn(Rel query, int column) throws SQLException {
        if (query instanceof Rel.SetOperation operation) {
            requirePassedOn(operation.left(), column);
            requirePassedOn(operation.right(), column);
        } else if (((Rel.Select) query).items().get(column) instanceof Expr.Ref ref) {
            require(ref);
        } else {
            unless(
                    !isLocal
                            || meaning.agreesOnItem(((Rel.Select) query).items().get(column)),
                    "a year, or a choice among decimals of different scales,");
        }
    }

    private void requireAll(List<Expr> values) throws SQLException {
        for (Expr value : values) {
            require(value);
        }
    }

    private void requireEquality(List<Type> types) throws SQLException {
        for (Type type : types) {
            unless(meaning.agreesOnEquality(type), "the equality of " + type);
        }
    }

    private static void unless(boolean agrees, String what) throws SQLException {
        if (!agrees) {
            throw Errors.unsupported(what);
        }
    }
}
