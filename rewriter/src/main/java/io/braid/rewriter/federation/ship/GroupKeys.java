package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.CalendarUnit;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Term;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** What a source may group by in place of a column, so that any one value of a group stands for all. */
final class GroupKeys {
    private GroupKeys() {}

    /** Values that its source finds equal must be the same value, as only one of them is sent. */
    static void requireExactValue(Expr value) throws Declined {
        Type type = value.type();
        Expr.Ref stored = value instanceof Expr.Ref ref ? ref.stored() : null;
        Catalog.StoredColumn column = stored == null ? null : stored.column();
        Declined.unless(
                !type.floats()
                        && !type.isFloat()
                        && !type.is(Type.Kind.OPAQUE)
                        && (column == null || column.quirk() != Catalog.Quirk.EQUALITY),
                "equal values of type " + type + " may differ");
    }

    /** The fields of a local time that tell its values apart for all these mentions of it; none if one of them needs the time itself. */
    static List<Expr> timeBuckets(Expr value, List<Term.Column> mentions, Planning planning) {
        CalendarUnit finest = CalendarUnit.YEAR;
        for (Term.Column mention : mentions) {
            Optional<CalendarUnit> unit = planning.scopes.tree().parent(mention) instanceof Term function
                            && planning.meaning.keepsBuiltIns(function.span())
                    ? TimeFunctions.unitRead(function, mention)
                    : Optional.empty();
            if (unit.isEmpty()) {
                return List.of();
            }
            finest = Collections.max(List.of(finest, unit.get()));
        }
        boolean isCoarser = value.type().is(Type.Kind.TIMESTAMP)
                || (value.type().is(Type.Kind.DATE) && finest.compareTo(CalendarUnit.MONTH) <= 0);
        return isCoarser && !mentions.isEmpty()
                ? finest.fields().stream()
                        .<Expr>map(field ->
                                new Expr.Call(Operator.EXTRACT, "extract", field, Type.numeric(15, 0), List.of(value)))
                        .toList()
                : List.of();
    }

    /** One of a group's values. */
    static Expr anyOf(Expr value) {
        return Expr.call(Operator.AGGREGATE, "min", value.type(), value);
    }
}
