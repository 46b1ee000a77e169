package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Expression;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Call;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Operand;
import io.braid.rewriter.sql.syntax.Predicate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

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

    List<Implication> of(Predicate condition) throws SQLException, Declined {
        return of(condition, false);
    }

    /** What else follows from {@code a <= b + 5}: that {@code a - 5 <= b}. It can turn an overlap into a point in a wider range. */
    List<Implication> withConstantsMoved(Predicate condition) throws SQLException, Declined {
        List<Implication> all = new ArrayList<>();
        for (Inequality test : Inequality.in(List.of(condition))) {
            if (test.openWhenNull() != null
                    || !scope.areApart(Expression.of(test.lesser()), Expression.of(test.greater()))) {
                continue;
            }
            for (boolean isInGreater : new boolean[] {true, false}) {
                Span sum = isInGreater ? test.greater() : test.lesser();
                boolean adds = !Operand.addition(sum).isEmpty();
                List<Span> terms = adds ? Operand.addition(sum) : Operand.subtraction(sum);
                if (!terms.isEmpty()) {
                    Expression lesser = Expression.of(isInGreater ? test.lesser() : terms.get(0));
                    Expression greater = Expression.of(isInGreater ? terms.get(0) : test.greater());
                    if (scope.areApart(lesser, greater)) {
                        all.addAll(phrasings.shifted(
                                lesser,
                                greater,
                                new Phrasings.Shift(terms.get(1), adds != isInGreater, isInGreater),
                                scope));
                    }
                }
            }
        }
        return all;
    }

    /** With {@code negated}, what follows from its being false. */
    private List<Implication> of(Predicate condition, boolean negated) throws SQLException, Declined {
        if (condition instanceof Predicate.Not not) {
            // Under one sql_mode, NOT binds more tightly than a comparison.
            boolean isClear = !not.span().tokens().rules().has(LexicalRules.Feature.SYMBOLIC_LOGIC)
                    || not.operand().span().size() < not.span().size() - 1;
            return isClear ? of(not.operand(), !negated) : List.of();
        }
        if (condition instanceof Predicate.Atom) {
            return negated ? ofFalse(condition) : ofTrue(condition);
        }
        List<Predicate> operands = condition instanceof Predicate.And and
                ? and.operands()
                : condition instanceof Predicate.Or or ? or.operands() : List.of();
        boolean isOr = (condition instanceof Predicate.Or) != negated;
        List<Inequality> open = isOr && !negated ? Inequality.in(List.of(condition)) : List.of();
        if (!open.isEmpty()) {
            return ofOpen(open.get(0));
        }
        List<List<Implication>> parts = new ArrayList<>();
        List<Span> escapes = new ArrayList<>();
        for (Predicate operand : operands) {
            if (isOr && !negated && scope.relationsOf(operand.span()).size() == 1) {
                escapes.add(operand.span());
                continue;
            }
            // By itself an equality is the source's to hash, but as an alternative it is a range of one value.
            List<Comparison> tests = isOr && !negated ? Comparison.of(operand) : List.of();
            boolean isEquality = tests.size() == 1 && tests.get(0).operator() == Comparison.Operator.EQUAL;
            parts.add(
                    isEquality
                            ? between(
                                    tests.get(0).right(),
                                    tests.get(0).left(),
                                    tests.get(0).right())
                            : of(operand, negated));
        }
        List<Implication> all = isOr && !parts.isEmpty()
                ? hull(parts)
                : parts.stream().flatMap(List::stream).toList();
        for (Span escape : escapes) {
            all = unless(escape, all);
        }
        return all;
    }

    /** An alternative that reads one relation, as in {@code r.is_current OR t < r.until + 1}, opens that relation's end wherever it holds. */
    private List<Implication> unless(Span escape, List<Implication> implications) throws SQLException, Declined {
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

    private List<Implication> ofFalse(Predicate atom) throws SQLException, Declined {
        Span text = atom.span();
        int not = Operand.end(text, 0);
        List<Span> ends =
                not > 0 && text.isSequence(not, "not", "between") ? Call.infix(text.rest(not + 2), "and") : List.of();
        if (!ends.isEmpty()) {
            return between(ends.get(0), text.slice(0, not), ends.get(1));
        }
        List<Comparison> tests = Comparison.of(atom);
        return tests.size() == 1 && tests.get(0).operator() != Comparison.Operator.EQUAL
                ? atMost(tests.get(0).right(), tests.get(0).left())
                : List.of();
    }

    private List<Implication> ofTrue(Predicate atom) throws SQLException, Declined {
        Span text = atom.span();
        List<Span> prefix = Prefixes.textAndPattern(atom);
        if (!prefix.isEmpty()) {
            Expression whole = Expression.of(prefix.get(0));
            Expression pattern = Expression.of(prefix.get(1));
            return scope.areApart(whole, pattern) ? phrasings.startsWith(whole, pattern, scope) : List.of();
        }
        List<Comparison> tests = Comparison.of(atom);
        int then = text.is(0, "case") && text.is(1, "when") ? text.rest(2).find("then") + 2 : 0;
        if (then > 2 && text.rest(then).toString().matches("(?i)then (1 (else 0 )?end ?= ?1|true (else false )?end)")) {
            return of(Predicate.parse(text.slice(2, then)));
        }
        if (!tests.isEmpty()) {
            return tests.get(0).operator() == Comparison.Operator.EQUAL ? List.of() : ofComparisons(tests);
        }
        if (text.is(0, "(") && text.isSequence(text.skip(0), "is", "true") && text.skip(0) + 2 == text.size()) {
            return of(Predicate.parse(text.slice(0, text.skip(0))));
        }
        List<Span> choices =
                Call.of(text, "coalesce", "ifnull").map(Call::arguments).orElse(List.of());
        if (choices.size() == 2 && choices.get(1).toString().matches("(?i)false|0")) {
            return of(Predicate.parse(choices.get(0)));
        }
        int between = text.find("between");
        List<Span> ends =
                text.is(between + 1, "symmetric") ? text.rest(between + 2).split("and") : List.of();
        if (ends.size() == 2
                && Operand.is(text.slice(0, between))
                && ends.stream().allMatch(Operand::is)) {
            Span point = text.slice(0, between);
            return hull(List.of(between(ends.get(0), point, ends.get(1)), between(ends.get(1), point, ends.get(0))));
        }
        return phrasings.implied(text, scope);
    }

    private List<Implication> ofComparisons(List<Comparison> tests) throws SQLException, Declined {
        if (tests.size() == 1) {
            return atMost(tests.get(0).left(), tests.get(0).right());
        }
        return between(tests.get(0).left(), tests.get(0).right(), tests.get(1).right());
    }

    /** MySQL compares all three operands in one type, which is known only if both halves agree on it. */
    private List<Implication> between(Span low, Span point, Span high) throws SQLException, Declined {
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

    private List<Implication> atMost(Span lesser, Span greater) throws SQLException, Declined {
        // Rows are ordered by their first values.
        if (Stream.of(lesser, greater)
                .allMatch(row -> row.is(0, "(")
                        && row.skip(0) == row.size()
                        && row.slice(1, row.size() - 1).find(",") > 0)) {
            return atMost(
                    lesser.slice(1, lesser.size() - 1).split(",").get(0).unwrap(),
                    greater.slice(1, greater.size() - 1).split(",").get(0).unwrap());
        }
        if (scope.areApart(Expression.of(lesser), Expression.of(greater))) {
            return phrasings.ordered(Expression.of(lesser), Expression.of(greater), scope);
        }
        List<Implication> all = new ArrayList<>(extremes(lesser, greater));
        all.addAll(limited(lesser, true, greater));
        all.addAll(limited(greater, false, lesser));
        // The length of an overlap, as least(…) - greatest(…), is at least some constant.
        List<Span> ends = Operand.subtraction(greater);
        if (!ends.isEmpty() && lesser.size() == 1 && lesser.is(0, TokenKind.NUMBER)) {
            all.addAll(extremes(ends.get(1), ends.get(0)));
        }
        return all;
    }

    /** {@code greatest(a, b) <= least(c, d)}. PostgreSQL leaves a NULL out of these. */
    private List<Implication> extremes(Span lesser, Span greater) throws SQLException, Declined {
        List<Span> lows = Call.of(lesser, "greatest").map(Call::arguments).orElse(List.of());
        List<Span> highs = Call.of(greater, "least").map(Call::arguments).orElse(List.of());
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
    private List<Implication> limited(Span expression, boolean isAtMost, Span limit) throws SQLException, Declined {
        Span text = expression.unwrap();
        int last = text.size() - 1;
        boolean isScaled = (text.is(last - 1, "/") || text.is(last - 1, "*"))
                && isPositive(text.rest(last))
                && Operand.isProduct(text);
        Span unscaled = isScaled ? text.slice(0, last - 1).unwrap() : text;
        Span magnitude = Call.of(unscaled, "abs").map(Call::inside).orElse(null);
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
                    text.is(last - 1, "/") ? "(($1 + 1) * $2)" : "(($1 + 1) / $2)",
                    amount,
                    Expression.of(text.rest(last)));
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

    private static boolean isPositive(Span number) {
        return number.is(0, TokenKind.NUMBER)
                && number.text(0).matches("(?=.*[1-9])\\d{0,30}\\.?\\d{0,30}|[1-9][\\d.]{0,30}[eE][-+]?\\d\\d?");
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
