package io.braid.rewriter.federation.bind;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Type;
import java.sql.SQLException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Refuses an operation whose answer would depend on a {@link Catalog.Quirk} of a column. */
final class Quirks {
    private final Catalog.Quirk met;
    // Derived tables can reach one expression by exponentially many paths.
    private final Set<Expr> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    private Quirks(Catalog.Quirk met) {
        this.met = met;
    }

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

    static void require(Expr value, Catalog.Quirk met) throws SQLException {
        new Quirks(met).visit(value);
    }

    /** A value has the quirks of the columns that it is made from, for as long as it is of their kind. */
    private void visit(Expr value) throws SQLException {
        if ((!value.type().isCollated() && !value.type().is(Type.Kind.OPAQUE)) || !seen.add(value)) {
            return;
        }
        if (value instanceof Expr.Subquery subquery) {
            visit(subquery.query(), 0);
        } else if (value instanceof Expr.Ref ref && ref.input().body() instanceof Input.Derived derived) {
            visit(derived.query(), ref.index());
        } else if (value instanceof Expr.Ref ref && ref.input().body() instanceof Input.Table table) {
            Catalog.StoredColumn column = table.columns().get(ref.index());
            Catalog.Quirk quirk = column.quirk();
            if (quirk == met
                    || ((quirk == Catalog.Quirk.EQUALITY || quirk == Catalog.Quirk.MIXED)
                            && met == Catalog.Quirk.ORDER)) {
                throw refusal(table, column);
            }
        }
        for (Expr argument : value.arguments()) {
            visit(argument);
        }
    }

    static SQLException refusal(Input.Table table, Catalog.StoredColumn column) {
        if (column.quirk() == Catalog.Quirk.MIXED) {
            return Errors.mixed(column);
        }
        return Errors.unsupported("with the " + (column.type().isCollated() ? "collation" : "type") + " of "
                + table.name() + "." + column.name());
    }

    private void visit(Rel query, int column) throws SQLException {
        if (query instanceof Rel.Select select) {
            visit(select.items().get(column));
        } else if (query instanceof Rel.SetOperation operation) {
            visit(operation.left(), column);
            visit(operation.right(), column);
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
