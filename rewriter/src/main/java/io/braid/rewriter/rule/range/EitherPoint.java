package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Restates a join on any of a row's several points as a join on one: the row comes once for each, and a pair counts for the first that matches.
 *
 * <pre>
 * JOIN geo g ON f.src BETWEEN g.lo AND g.hi OR f.dst BETWEEN g.lo AND g.hi
 *
 * CROSS JOIN (1, 2) n JOIN geo g ON CASE n WHEN 1 THEN f.src WHEN 2 THEN f.dst END BETWEEN g.lo AND g.hi
 *   AND n = CASE WHEN f.src BETWEEN g.lo AND g.hi THEN 1 WHEN f.dst BETWEEN g.lo AND g.hi THEN 2 END
 * </pre>
 */
final class EitherPoint {
    private static final int MOST_POINTS = 4;
    private static final String PLACE = "braid_either.braid_place";

    private EitherPoint() {}

    static void restate(Scope scope, Splice splice, Context context) throws SQLException, Declined {
        RangeWords words = new RangeWords(context.dialect());
        for (Term conjunct : scope.block().holding()) {
            List<Term> alternatives = conjunct.operandsOf("or");
            if (alternatives.size() > 1
                    && alternatives.size() <= MOST_POINTS
                    && words.inequalities(conjunct) > 1
                    && !conjunct.hasSubquery()
                    && restate(conjunct, alternatives, scope, splice, context)) {
                return;
            }
        }
    }

    private static boolean restate(Term conjunct, List<Term> alternatives, Scope scope, Splice splice, Context context)
            throws SQLException, Declined {
        Term first = alternatives.get(0);
        List<Term> points = new ArrayList<>();
        Set<Term> places = new HashSet<>();
        for (Term other : alternatives.subList(1, alternatives.size())) {
            Map<Term, Term> differing = new LinkedHashMap<>();
            boolean areTwins = Twins.are(
                    first, other, (a, b) -> scope.column(a).equals(scope.column(b)) || differing.put(a, b) == null);
            if (!areTwins
                    || !areOneColumn(differing.keySet(), scope)
                    || !areOneColumn(differing.values(), scope)
                    || (!places.isEmpty() && !places.equals(differing.keySet()))) {
                return false;
            }
            places.addAll(differing.keySet());
            points.add(differing.values().iterator().next());
        }
        points.add(0, places.iterator().next());
        Scope.Reference point = scope.column(points.get(0));
        for (Term other : points) {
            Scope.Reference each = scope.column(other);
            if (!each.relation().equals(point.relation())
                    || !each.column().typeName().equals(point.column().typeName())) {
                return false;
            }
        }
        KeyType type = point.column().type();
        if (!(type.isNumber() || type.isTime() || type == KeyType.ADDRESS)
                || scope.relationsOf(first).size() != 2
                || !scope.block().from().neverNullExtended().contains(point.relation())) {
            return false;
        }
        RepeatableParts.require(scope.block(), context);
        Splice typed = context.query().splice();
        Splice onAny = context.query().splice();
        Sql any = Sql.format(
                "CASE " + PLACE + " %s END",
                numbered(
                        points,
                        (term, number) -> Sql.format("WHEN " + number + " THEN %s", typed.render(term.span())),
                        " "));
        places.forEach(place -> onAny.replaceApart(place.span(), any));
        Sql firstMatch = numbered(
                alternatives, (term, number) -> Sql.format("WHEN %s THEN " + number, typed.render(term.span())), " ");
        new Stars(scope, splice, context).expand();
        splice.replace(
                conjunct.span(),
                Sql.format("((%s) AND " + PLACE + " = CASE %s END)", onAny.render(first.span()), firstMatch));
        splice.wrap(
                point.relation().span(),
                Sql.of("("),
                Sql.format(
                        " CROSS JOIN (%s) braid_either)",
                        numbered(
                                points,
                                (term, number) -> Sql.of("SELECT " + number + " AS braid_place"),
                                " UNION ALL ")));
        return true;
    }

    private static boolean areOneColumn(Collection<Term> columns, Scope scope) throws SQLException, Declined {
        Set<Scope.Reference> distinct = new HashSet<>();
        for (Term column : columns) {
            distinct.add(scope.column(column));
        }
        return distinct.size() == 1;
    }

    private static Sql numbered(List<Term> terms, BiFunction<Term, Integer, Sql> form, String separator) {
        return Sql.join(
                separator,
                IntStream.range(0, terms.size())
                        .mapToObj(i -> form.apply(terms.get(i), i + 1))
                        .toList());
    }
}
