package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives from a condition, however it is phrased, the plain inequalities between two relations that must hold whenever it does. */
final class Implications {
    private final Phrasings phrasings;
    private final Scope scope;
    private final Context context;

    Implications(Phrasings phrasings, Scope scope, Context context) {
        this.phrasings = phrasings;
        this.scope = scope;
        this.context = context;
    }

    List<Implication> of(Term condition) throws SQLException, Declined {
        return of(condition, false);
    }

    /** What else follows from {@code a <= b + 5}: that {@code a - 5 <= b}. It can turn an overlap into a point in a wider range. */
    List<Implication> withConstantsMoved(Term condition) throws SQLException, Declined {
        List<Implication> all = new ArrayList<>();
        for (Inequality test : Inequality.in(List.of(condition))) {
            if (test.openWhenNull() != null
                    || !scope.areApart(Expression.of(test.lesser()), Expression.of(test.greater()))) {
                continue;
            }
            for (boolean isInGreater : new boolean[] {true, false}) {
                Term sum = isInGreater ? test.greater() : test.lesser();
                List<Term> terms = sum.sidesOf("+", "-");
                if (!terms.isEmpty()) {
                    Expression lesser = Expression.of(isInGreater ? test.lesser() : terms.get(0));
                    Expression greater = Expression.of(isInGreater ? terms.get(0) : test.greater());
                    if (scope.areApart(lesser, greater)) {
                        all.addAll(phrasings.shifted(
                                lesser,
                                greater,
                                new Phrasings.Shift(terms.get(1), sum.is("+") != isInGreater, isInGreater),
                                scope));
                    }
                }
            }
        }
        return all;
    }

    /** With {@code negated}, what follows from its being false. */
    private List<Implication> of(Term condition, boolean negated) throws SQLException, Declined {
        if (condition instanceof Term.Operation not && not.is("not")) {
            Term operand = not.operands().get(0);
            // Under one sql_mode, NOT binds more tightly than a comparison.
            boolean isClear = !not.span().has(LexicalRules.Feature.SYMBOLIC_LOGIC)
                    || !not.place(0).equals(operand.span());
            return isClear ? of(operand, !negated) : List.of();
        }
        List<Term> operands = condition.operandsOf("and", "or");
        if (operands.isEmpty()) {
            return negated ? ofFalse(condition) : ofTrue(condition);
        }
        boolean isOr = condition.is("or") != negated;
        List<Inequality> open = isOr && !negated ? Inequality.in(List.of(condition)) : List.of();
        if (!open.isEmpty()) {
            return ofOpen(open.get(0));
        }
        List<List<Implication>> parts = new ArrayList<>();
        List<Term> escapes = new ArrayList<>();
        for (Term operand : operands) {
            if (isOr && !negated && scope.relationsOf(operand).size() == 1) {
                escapes.add(operand);
                continue;
            }
            // By itself an equality is the source's to hash, but as an alternative it is a range of one value.
            List<Term> equal = isOr && !negated && !Networks.mayBe(operand) ? operand.sidesOf("=") : List.of();
            parts.add(equal.isEmpty() ? of(operand, negated) : between(equal.get(1), equal.get(0), equal.get(1)));
        }
        List<Implication> all = isOr && !parts.isEmpty()
                ? hull(parts)
                : parts.stream().flatMap(List::stream).toList();
        for (Term escape : escapes) {
            all = unless(escape, all);
        }
        return all;
    }

    /** An alternative that reads one relation, as in {@code r.is_current OR t < r.until + 1}, opens that relation's end wherever it holds. */
    private List<Implication> unless(Term escape, List<Implication> implications) throws SQLException, Declined {
        Set<From.Relation> read = scope.relationsOf(escape);
        List<Implication> opened = new ArrayList<>();
        for (Implication each : implications) {
            boolean atGreater = scope.relationsOf(each.greater().image()).containsAll(read);
            if (atGreater || scope.relationsOf(each.lesser().image()).containsAll(read)) {
                scope.requireMovable(escape);
                Implication.End end = atGreater ? each.greater() : each.lesser();
                String template = "CASE WHEN ($1) THEN NULL ELSE $2 END";
                Implication.End open = new Implication.End(
                        Expression.format(template, Expression.of(escape), end.image()),
                        true,
                        Expression.format(template, Expression.of(escape), end.checked()));
                opened.add(new Implication(
                        atGreater ? each.lesser() : open, atGreater ? open : each.greater(), each.scale(), true));
            }
        }
        return opened;
    }

    private List<Implication> ofOpen(Inequality open) throws SQLException, Declined {
        Expression lesser = Expression.of(open.lesser());
        Expression greater = Expression.of(open.greater());
        if (!scope.areApart(lesser, greater)) {
            return List.of();
        }
        boolean atLesser = open.isOpenAt(open.lesser());
        Declined.unless(
                !context.dialect().nullTestDependsOnPlace(scope.type(atLesser ? lesser : greater)),
                "IS NULL also finds zero dates there");
        return phrasings.ordered(lesser, greater, scope).stream()
                .map(each -> each.opened(atLesser, !atLesser))
                .toList();
    }

    private List<Implication> ofFalse(Term atom) throws SQLException, Declined {
        List<Term> outside = atom.operandsOf("not between");
        if (!outside.isEmpty()) {
            return between(outside.get(1), outside.get(0), outside.get(2));
        }
        List<Comparison> tests = Comparison.of(atom);
        return tests.size() == 1 && !atom.is("=")
                ? atMost(tests.get(0).right(), tests.get(0).left())
                : List.of();
    }

    private List<Implication> ofTrue(Term atom) throws SQLException, Declined {
        List<Term> prefix = Prefixes.textAndPattern(atom);
        if (!prefix.isEmpty()) {
            Expression whole = Expression.of(prefix.get(0));
            Expression pattern = Expression.of(prefix.get(1));
            return scope.areApart(whole, pattern) ? phrasings.startsWith(whole, pattern, scope) : List.of();
        }
        if (Networks.mayBe(atom)) {
            return new Networks(phrasings, scope).implied(atom);
        }
        Term inner = restated(atom);
        if (inner != null) {
            return of(inner);
        }
        List<Comparison> tests = Comparison.of(atom);
        if (!tests.isEmpty()) {
            return atom.is("=") ? List.of() : ofComparisons(tests);
        }
        List<Term> parts = atom.operandsOf("between symmetric");
        return parts.isEmpty()
                ? phrasings.implied(atom, scope)
                : hull(List.of(
                        between(parts.get(1), parts.get(0), parts.get(2)),
                        between(parts.get(2), parts.get(0), parts.get(1))));
    }

    /** The condition that holds just where this one does, as {@code c} does for {@code c IS TRUE} or {@code coalesce(c, false)}. */
    private static @Nullable Term restated(Term atom) {
        List<Term> choices = atom.argumentsOf("coalesce", "ifnull");
        if (choices.size() == 2 && choices.get(1).spelling().matches("false|0")) {
            return choices.get(0);
        }
        List<Term> sides = atom.sidesOf("=");
        if (!sides.isEmpty()) {
            return sides.get(1).spelling().equals("1") ? testOf(sides.get(0), "1", "0") : null;
        }
        return atom.is("is true") ? atom.operandsOf("is true").get(0) : testOf(atom, "true", "false");
    }

    /** The {@code c} of {@code CASE WHEN c THEN yes [ELSE no] END}. */
    private static @Nullable Term testOf(Term term, String yes, String no) {
        return term instanceof Term.Case choice
                        && choice.subject() == null
                        && choice.tests().size() == 1
                        && choice.results().get(0).spelling().equals(yes)
                        && (choice.otherwise() == null
                                || choice.otherwise().spelling().equals(no))
                ? choice.tests().get(0)
                : null;
    }

    private List<Implication> ofComparisons(List<Comparison> tests) throws SQLException, Declined {
        if (tests.size() == 1) {
            return atMost(tests.get(0).left(), tests.get(0).right());
        }
        return between(tests.get(0).left(), tests.get(0).right(), tests.get(1).right());
    }

    /** MySQL compares all three operands in one type, which is known only if both halves agree on it. */
    private List<Implication> between(Term low, Term point, Term high) throws SQLException, Declined {
        List<Implication> above = atMost(low, point);
        List<Implication> below = atMost(point, high);
        boolean isPlain = scope.areApart(Expression.of(low), Expression.of(point))
                || scope.areApart(Expression.of(point), Expression.of(high));
        return Stream.concat(above.stream(), below.stream())
                .filter(each -> !isPlain
                        || Stream.of(above, below)
                                .allMatch(half -> half.stream()
                                        .anyMatch(other -> other.scale().equals(each.scale()))))
                .toList();
    }

    private List<Implication> atMost(Term lesser, Term greater) throws SQLException, Declined {
        // Rows are ordered by their first values.
        if (lesser.operandsOf("row").size() > 1 && greater.operandsOf("row").size() > 1) {
            return atMost(
                    lesser.operandsOf("row").get(0), greater.operandsOf("row").get(0));
        }
        if (scope.areApart(Expression.of(lesser), Expression.of(greater))) {
            return phrasings.ordered(Expression.of(lesser), Expression.of(greater), scope);
        }
        List<Implication> all = new ArrayList<>(extremes(lesser, greater));
        all.addAll(openAt(greater, lesser, false));
        all.addAll(openAt(lesser, greater, true));
        all.addAll(limited(lesser, true, greater));
        all.addAll(limited(greater, false, lesser));
        // The length of an overlap, as least(…) - greatest(…), is at least some constant.
        List<Term> ends = greater.sidesOf("-");
        if (!ends.isEmpty() && lesser.is(Term.Literal.Kind.NUMBER)) {
            all.addAll(extremes(ends.get(1), ends.get(0)));
        }
        return all;
    }

    /** {@code t <= coalesce(until, t)} has an open end wherever {@code until} is NULL. Numbers of two types might be rounded to one. */
    private List<Implication> openAt(Term end, Term point, boolean isLow) throws SQLException, Declined {
        List<Term> choices = end.argumentsOf("coalesce", "ifnull");
        if (choices.size() != 2) {
            return List.of();
        }
        Expression given = Expression.of(choices.get(0));
        Expression other = Expression.of(point);
        if (!scope.areApart(given, other) || !scope.areSame(Expression.of(choices.get(1)), other)) {
            return List.of();
        }
        KeyType type = scope.type(given).type();
        KeyType ofPoint = scope.type(other).type();
        if (type.isTime() ? !ofPoint.isTime() : !type.isNumber() || type != ofPoint) {
            return List.of();
        }
        return phrasings.ordered(isLow ? given : other, isLow ? other : given, scope).stream()
                .map(each -> each.opened(isLow, !isLow))
                .toList();
    }

    /** {@code greatest(a, b) <= least(c, d)}. PostgreSQL leaves a NULL out of these. */
    private List<Implication> extremes(Term lesser, Term greater) throws SQLException, Declined {
        List<Term> lows = lesser.argumentsOf("greatest");
        List<Term> highs = greater.argumentsOf("least");
        if (lows.isEmpty() || highs.isEmpty()) {
            return List.of();
        }
        List<Expression> compared = phrasings.asCompared(
                Stream.concat(lows.stream(), highs.stream()).map(Expression::of).toList(), scope);
        List<Implication> all = new ArrayList<>();
        for (Expression low : compared.subList(0, lows.size())) {
            for (Expression high : compared.subList(lows.size(), compared.size())) {
                if (scope.areApart(low, high)) {
                    phrasings
                            .ordered(low, high, scope)
                            .forEach(each -> all.add(each.opened(true, true).thatMayFail()));
                }
            }
        }
        return all;
    }

    /** A difference or its magnitude is at most, or at least, a limit. It may be divided or multiplied by a number. */
    private List<Implication> limited(Term expression, boolean isAtMost, Term limit) throws SQLException, Declined {
        List<Term> factors = expression.sidesOf("*", "/");
        boolean isScaled = !factors.isEmpty() && isPositive(factors.get(1));
        Term unscaled = isScaled ? factors.get(0) : expression;
        Term magnitude = unscaled.argumentsOf("abs").size() == 1
                ? unscaled.argumentsOf("abs").get(0)
                : null;
        Phrasings.Difference difference =
                phrasings.difference(magnitude == null ? unscaled : magnitude).orElse(null);
        if (difference == null
                || (magnitude != null && !isAtMost)
                || !scope.areApart(difference.minuend(), difference.subtrahend())) {
            return List.of();
        }
        Expression amount = difference.amount(Expression.of(limit), scope).in(isAtMost ? "($1)" : "(-($1))");
        if (isScaled) {
            // A quotient may have been rounded.
            amount = Expression.format(
                    expression.is("/") ? "(($1 + 1) * $2)" : "(($1 + 1) / $2)", amount, Expression.of(factors.get(1)));
        }
        List<Implication> all = new ArrayList<>();
        if (isAtMost) {
            all.addAll(within(difference, difference.minuend(), difference.subtrahend(), amount));
        }
        if (!isAtMost || magnitude != null) {
            all.addAll(within(difference, difference.subtrahend(), difference.minuend(), amount));
        }
        return all;
    }

    private static boolean isPositive(Term number) {
        return number.is(Term.Literal.Kind.NUMBER)
                && number.spelling().matches("(?=.*[1-9])\\d{0,30}\\.?\\d{0,30}|[1-9][\\d.]{0,30}[eE][-+]?\\d\\d?");
    }

    /** The amount can go to either side whose relations it reads, and to both if it is a constant. */
    private List<Implication> within(
            Phrasings.Difference difference, Expression lesser, Expression greater, Expression amount)
            throws SQLException, Declined {
        List<Implication> all = new ArrayList<>();
        for (boolean movesLesser : new boolean[] {false, true}) {
            if (scope.relationsOf(movesLesser ? lesser : greater).containsAll(scope.relationsOf(amount))) {
                all.addAll(difference.within(lesser, greater, amount, movesLesser, scope));
            }
        }
        return all;
    }

    /** If each alternative puts something of one relation below something of another, the least of the first is below the greatest of the second. */
    private List<Implication> hull(List<List<Implication>> alternatives) throws SQLException, Declined {
        List<Implication> all = new ArrayList<>();
        for (Implication first : alternatives.get(0)) {
            List<Implication> alike = new ArrayList<>(List.of(first));
            for (List<Implication> alternative : alternatives.subList(1, alternatives.size())) {
                for (Implication other : alternative) {
                    if (other.scale().equals(first.scale())
                            && scope.relationsOf(other.lesser().image())
                                    .equals(scope.relationsOf(first.lesser().image()))
                            && scope.relationsOf(other.greater().image())
                                    .equals(scope.relationsOf(first.greater().image()))) {
                        alike.add(other);
                        break;
                    }
                }
            }
            if (alike.size() == alternatives.size()) {
                all.add(new Implication(
                        extreme("LEAST", alike.stream().map(Implication::lesser).toList()),
                        extreme(
                                "GREATEST",
                                alike.stream().map(Implication::greater).toList()),
                        first.scale(),
                        true));
            }
        }
        return all;
    }

    /** It is NULL if an open end is, and leaves out any other NULL. */
    private static Implication.End extreme(String function, List<Implication.End> ends) {
        List<Expression> images = new ArrayList<>();
        for (Implication.End end : ends) {
            if (images.stream().noneMatch(image -> Interval.same(image, end.checked()))) {
                images.add(end.checked());
            }
        }
        List<Expression> nullTests = ends.stream()
                .filter(Implication.End::isOpen)
                .map(end -> end.image().in("$1 IS NOT NULL"))
                .toList();
        Expression any = Expression.join(", ", images);
        Expression image = images.size() == 1
                ? images.get(0)
                : Expression.join(
                                ", ",
                                images.stream()
                                        .map(each -> Expression.format("COALESCE($1, $2)", each, any))
                                        .toList())
                        .in(function + "($1)");
        return new Implication.End(
                nullTests.isEmpty() || images.size() == 1
                        ? image
                        : Expression.format("CASE WHEN $1 THEN $2 END", Expression.join(" AND ", nullTests), image),
                !nullTests.isEmpty());
    }
}
