package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.bind.PartBinder;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.Bounds;
import io.braid.rewriter.federation.pushdown.Limit;
import io.braid.rewriter.federation.pushdown.Monotone;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a condition says of a shipped column: that a {@linkplain Monotone monotone} function of it is above or below a term, or equals it.
 *
 * @param operand the function as it was typed
 */
record LimitedColumn(
        Scopes.RelationColumn column,
        Monotone function,
        Term operand,
        Term limit,
        Bounds.Side asLow,
        Bounds.Side asHigh) {
    /** Those that all hold whenever a term does. Each fails where its column is NULL. */
    static List<LimitedColumn> in(Term test, Planning planning) throws SQLException {
        List<LimitedColumn> found = new ArrayList<>();
        for (Comparison comparison : Comparison.of(test)) {
            Bounds.Side side =
                    comparison.operator() == Comparison.Operator.LESS ? Bounds.Side.STRICT : Bounds.Side.INCLUSIVE;
            Bounds.Side other = comparison.operator() == Comparison.Operator.EQUAL ? side : Bounds.Side.OPEN;
            of(comparison.left(), comparison.right(), other, side, planning).ifPresent(found::add);
            of(comparison.right(), comparison.left(), side, other, planning).ifPresent(found::add);
        }
        return found.isEmpty() || planning.meaning.keepsBuiltIns(test.span()) ? found : List.of();
    }

    static Optional<LimitedColumn> of(
            Term operand, Term limit, Bounds.Side asLow, Bounds.Side asHigh, Planning planning) throws SQLException {
        Term inner = operand;
        Deque<Term> around = new ArrayDeque<>();
        for (var next = TimeFunctions.monotone(inner); next.isPresent(); next = TimeFunctions.monotone(inner)) {
            around.push(inner);
            inner = next.get().operand();
        }
        Scopes.RelationColumn column = planning.scopes.column(inner);
        Scopes.Origin origin = column == null ? null : column.origin();
        if (column == null || origin == null || origin.use().isOwn() || !hasPlainOrder(origin, planning)) {
            return Optional.empty();
        }
        Monotone function = new Monotone(origin.ref(), List.of());
        for (Term term : around) {
            // A format's text may be read as another time than the one that it came from.
            if (!function.givesTime() || (TimeFunctions.format(term).isPresent() && !term.equals(operand))) {
                return Optional.empty();
            }
            // PostgreSQL truncates a date as an instant.
            boolean isLocal = function.steps().isEmpty() && !origin.ref().type().is(Type.Kind.DATE);
            function = term.callOf("date_trunc").isPresent() && !isLocal
                    ? function.then(new Monotone.ChangeOfZone())
                    : function;
            function = function.then(TimeFunctions.monotone(term).orElseThrow().step());
        }
        return Optional.of(new LimitedColumn(column, function, operand, limit, asLow, asHigh));
    }

    TableUse use() {
        return requireNonNull(column.origin()).use();
    }

    /** The condition on the column, if the limit has one value that is known now. */
    Optional<Expr> asCondition(Planning planning) throws SQLException {
        if (limit.hasSubquery() || !planning.scopes.columnsIn(limit).isEmpty()) {
            return Optional.empty();
        }
        try {
            Expr value = PartBinder.attempt(() -> planning.binder.value(limit, planning.binder.names(Map.of())));
            return value instanceof Expr.Constant constant
                    ? function.condition(function.inverse(limit(constant, asLow, true), limit(constant, asHigh, false)))
                    : Optional.empty();
        } catch (Declined notKnown) {
            return Optional.empty();
        }
    }

    private Optional<Limit> limit(Expr.Constant constant, Bounds.Side side, boolean isLow) {
        boolean isStrict = side == Bounds.Side.STRICT;
        Optional<TimeFunctions.Format> format = TimeFunctions.format(operand);
        if (side == Bounds.Side.OPEN) {
            return Optional.empty();
        }
        if (!(constant.value() instanceof String text)) {
            return format.isPresent() ? Optional.empty() : Limit.of(constant.value(), isStrict);
        }
        if (format.isPresent()) {
            return text.matches(format.get().shape())
                    ? Limit.parse(text + format.get().rest(), false, isStrict)
                    : Optional.empty();
        }
        // Beside a date, the server may drop a string's time of day. Beside a local time, it drops its offset.
        boolean hasTime = text.length() > Times.DATE_LENGTH;
        return function.givesTime()
                ? Limit.parse(text, false, isStrict)
                        .filter(parsed -> parsed.kind() != Limit.Kind.NUMBER)
                        .flatMap(parsed -> parsed.kind() == Limit.Kind.INSTANT || (hasTime && isLow)
                                ? Limit.parse(
                                        text.substring(0, Times.DATE_LENGTH) + (isLow ? "" : " 23:59:59.999999"),
                                        parsed.kind() == Limit.Kind.INSTANT,
                                        false)
                                : Optional.of(parsed))
                : Optional.empty();
    }

    private static boolean hasPlainOrder(Scopes.Origin origin, Planning planning) throws SQLException {
        Catalog.StoredColumn column = origin.column();
        return column.quirk() == null
                && (column.type().isTime()
                        || (column.type().isExact()
                                && planning.meaning.agreesOnColumn(
                                        column, origin.use().table.catalog())));
    }
}
