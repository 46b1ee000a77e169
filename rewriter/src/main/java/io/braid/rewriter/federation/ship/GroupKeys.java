package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.CalendarUnit;
import io.braid.rewriter.federation.pushdown.PushdownPolicy;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a source may group by in place of a column, so that any one value of a group stands for all. */
final class GroupKeys {
    // Grouping costs the source more than sending does, unless it leaves at most this share of the rows.
    private static final double LARGEST_SHARE = 0.25;
    // Since 2012, each named zone's clock has been a whole number of quarter hours from UTC, and has changed only on
    // one.
    private static final Pattern NAMED_ZONE = Pattern.compile("(?i)UTC|[a-z_]+(/[a-z_]+)+");

    private GroupKeys() {}

    /** The groups that a query makes of so many rows of one table. It declines if they are nearly as many. */
    static PushdownPolicy.Offer requireFewGroups(Rel.Select query, Catalog catalog, double rows, Planning planning)
            throws SQLException, Declined {
        String tooMany = query.tables().findFirst().orElseThrow().name() + " has nearly as many groups as rows";
        List<Expr.Ref> primaryKey = requireNonNull(query.from()).inputs().get(0).columns().stream()
                .map(Expr.Ref.class::cast)
                .filter(column -> column.column() != null && column.column().isInPrimaryKey())
                .toList();
        Declined.unless(primaryKey.isEmpty() || !requireNonNull(query.groupBy()).containsAll(primaryKey), tooMany);
        PushdownPolicy.Offer groups = planning.pushdown.groups(query, catalog, rows);
        Declined.unless(groups.rows() <= rows * LARGEST_SHARE || planning.threshold == 0, tooMany);
        return groups;
    }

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

    /** What tells a time's values apart for all these mentions of it, in forms that the source has; none if one of them needs the time itself. */
    static List<Expr> timeBuckets(Expr value, List<Term.Column> mentions, Renderer source, Planning planning)
            throws SQLException {
        CalendarUnit finest = CalendarUnit.YEAR;
        for (Term.Column mention : mentions) {
            Term time = value.type().is(Type.Kind.TIMESTAMPTZ) ? inNamedZone(mention, planning) : mention;
            Optional<CalendarUnit> unit = planning.scopes.tree().parent(time) instanceof Term function
                            && planning.meaning.keepsBuiltIns(function.span())
                    ? TimeFunctions.unitRead(function, time)
                    : Optional.empty();
            if (unit.isEmpty()) {
                return List.of();
            }
            finest = Collections.max(List.of(finest, unit.get()));
        }
        for (List<Expr> buckets : mentions.isEmpty() ? List.<List<Expr>>of() : forms(value, finest, planning)) {
            if (hasForm(source, buckets.get(buckets.size() - 1))) {
                return buckets;
            }
        }
        return List.of();
    }

    /** One of a group's values. */
    static Expr anyOf(Expr value) {
        return new Expr.Call(Operator.AGGREGATE, "min", Expr.ANY_VALUE, value.type(), List.of(value));
    }

    /** The ways to cut a time down to a unit or to a part of one, with the quickest first. */
    private static List<List<Expr>> forms(Expr time, CalendarUnit unit, Planning planning) throws SQLException {
        List<String> fields = unit.fields();
        List<Expr> extracted = fields.stream()
                .<Expr>map(
                        field -> new Expr.Call(Operator.EXTRACT, "extract", field, Type.numeric(15, 0), List.of(time)))
                .toList();
        return switch (time.type().kind()) {
            case TIMESTAMP ->
                List.of(
                        List.of(new Expr.Call(
                                Operator.DATE_TRUNC,
                                "date_trunc",
                                fields.get(fields.size() - 1),
                                time.type(),
                                List.of(time))),
                        extracted);
            case DATE -> unit.compareTo(CalendarUnit.MONTH) <= 0 ? List.of(extracted) : List.of();
            case TIMESTAMPTZ ->
                unit != CalendarUnit.MINUTE && hasQuarterHours(planning.host.zone())
                        ? List.of(List.of(Expr.call(Operator.QUARTER_HOUR, "quarter hour", time.type(), time)))
                        : List.of();
            default -> List.of();
        };
    }

    private static boolean hasQuarterHours(String zone) {
        return NAMED_ZONE.matcher(zone).matches()
                ? zone.equals("UTC") || ZoneId.getAvailableZoneIds().contains(zone)
                : zone.matches("[+-]\\d\\d:(00|15|30|45)");
    }

    /** An instant with any {@code AT TIME ZONE} around it. */
    private static Term inNamedZone(Term instant, Planning planning) {
        Term around = planning.scopes.tree().parent(instant) instanceof Term parent ? parent : instant;
        List<Term> sides = around.sidesOf("at time zone");
        return !sides.isEmpty()
                        && sides.get(0).equals(instant)
                        && NAMED_ZONE
                                .matcher(String.valueOf(sides.get(1).string()))
                                .matches()
                ? around
                : instant;
    }

    private static boolean hasForm(Renderer source, Expr call) throws SQLException {
        try {
            return source.template((Expr.Call) call) != null;
        } catch (Declined inexact) {
            return false;
        }
    }
}
