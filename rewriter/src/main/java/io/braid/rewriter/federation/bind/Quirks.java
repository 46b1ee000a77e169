package io.braid.rewriter.federation.bind;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Type;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses an operation whose answer would depend on a {@link Catalog.Quirk} of a column. */
final class Quirks {
    private Quirks() {}

    /** Returns the expression, if none of its calls meets a quirk. */
    static Expr checked(Expr expression) throws SQLException {
        for (Expr part : expression.parts().toList()) {
            Catalog.Quirk met = part instanceof Expr.Call call ? metBy(call) : null;
            for (Expr argument : met == null ? List.<Expr>of() : part.arguments()) {
                require(argument, requireNonNull(met));
            }
        }
        return expression;
    }

    /** A value has the quirks of the columns that it is made from, for as long as it is of their kind. */
    static void require(Expr value, Catalog.Quirk met) throws SQLException {
        if (!value.type().isCollated() && !value.type().is(Type.Kind.OPAQUE)) {
            return;
        }
        if (value instanceof Expr.Subquery subquery) {
            require(subquery.query(), 0, met);
        } else if (value instanceof Expr.Ref ref && ref.input().body() instanceof Input.Derived derived) {
            require(derived.query(), ref.index(), met);
        } else if (value instanceof Expr.Ref ref && ref.input().body() instanceof Input.Table table) {
            Catalog.Column column = table.columns().get(ref.index());
            Catalog.Quirk quirk =
                    column.declared() == null ? null : column.declared().quirk();
            if (quirk == met || (quirk == Catalog.Quirk.EQUALITY && met == Catalog.Quirk.ORDER)) {
                throw refusal(table, column);
            }
        }
        for (Expr argument : value.arguments()) {
            require(argument, met);
        }
    }

    static SQLException refusal(Input.Table table, Catalog.Column column) {
        return Errors.unsupported("with the " + (column.type().isCollated() ? "collation" : "type") + " of "
                + table.name() + "." + column.name());
    }

    private static void require(Rel query, int column, Catalog.Quirk met) throws SQLException {
        if (query instanceof Rel.Select select) {
            require(select.items().get(column), met);
        } else if (query instanceof Rel.SetOperation operation) {
            require(operation.left(), column, met);
            require(operation.right(), column, met);
        }
    }

    private static Catalog.@Nullable Quirk metBy(Expr.Call call) {
        return switch (call.operator()) {
            case ORDERED, EXTREME, QUANTIFIED, ILIKE, ILIKE_COMPUTED -> Catalog.Quirk.ORDER;
            case FUNCTION, AGGREGATE, ORDERED_AGGREGATE, WINDOW ->
                call.name().matches("lower|upper|min|max") ? Catalog.Quirk.ORDER : null;
            case EQUAL, NOT_EQUAL, IS_DISTINCT, IN_LIST, IN_QUERY, LIKE, LIKE_COMPUTED -> Catalog.Quirk.EQUALITY;
            case IS_NULL -> Catalog.Quirk.NULL_TEST;
            default -> null;
        };
    }
}
