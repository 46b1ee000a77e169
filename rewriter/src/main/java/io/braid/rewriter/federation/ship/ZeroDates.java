package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Operand;
import io.braid.rewriter.sql.syntax.Predicate;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where the host has no zero date, the earliest date stands in for it. That is right for a test against a constant, and must never be
 * shown or computed with.
 */
record ZeroDates(Planning planning, Splice splice) {
    private static final Pattern ZERO = Pattern.compile("'0000-00-00( 00:00(:00(\\.0+)?)?)?'");

    /** Has a zero date that this mention of a column is tested against stand in likewise. Returns whether the stand-in stays unseen. */
    boolean mend(Span mention) throws SQLException {
        Readings readings = new Readings(planning);
        Span level = Levels.around(mention);
        List<Span> arguments = level.split(",");
        boolean isNullIf = readings.functionAround(mention).equals("nullif")
                && arguments.size() == 2
                && arguments.get(0).equals(mention);
        List<Span> others = isNullIf ? arguments.subList(1, 2) : readings.comparedWith(mention);
        boolean areConstants = others != null;
        for (Span other : others == null ? List.<Span>of() : others) {
            areConstants &= isConstant(other);
            if (isZero(other)) {
                splice.replace(
                        requireNonNull(zeroIn(other)),
                        Sql.of("'" + planning.host.syntax().zeroDate() + "'"));
            }
        }
        Usage.Kind kind = Usage.of(mention).kind();
        Block block = planning.scopes.blockOf(mention);
        Scopes.RelationColumn column = planning.scopes.column(mention);
        return (isNullIf ? isZero(arguments.get(1)) : areConstants && !isAssigned(mention))
                || kind == Usage.Kind.TESTED_FOR_NULL
                || (readings.functionAround(mention).equals("count") && level.equals(mention))
                || (block != null
                        && planning.scopes.isRelation(block)
                        && block.items().stream()
                                .anyMatch(item -> item.expression().equals(mention)))
                || (column != null && (isGuarded(mention, column) || isFilteredOut(column)));
    }

    /** Whether a condition of the statement leaves out the rows in which a column has the zero date. */
    boolean isFilteredOut(Scopes.RelationColumn column) throws SQLException {
        Scopes.Origin origin = column.origin();
        for (Condition condition : origin == null ? List.<Condition>of() : planning.conditions) {
            for (Name name : planning.scopes.namesIn(condition.span())) {
                Scopes.RelationColumn tested = planning.scopes.resolve(name);
                if (tested != null
                        && condition.restricts(tested)
                        && requireNonNull(tested.origin())
                                .ref()
                                .equals(requireNonNull(origin).ref())
                        && forZero(condition.predicate(), tested).equals(Optional.of(false))) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean isAssigned(Span mention) {
        return planning.query.statement().is(Levels.lastBefore(mention, Set.of("set", "from", "where")), "set")
                && planning.query.statement().is(mention.from() - 1, "=");
    }

    /** Whether a {@code CASE} around a place never comes to it for the zero date. */
    private boolean isGuarded(Span place, Scopes.RelationColumn column) throws SQLException {
        Span text = planning.query.statement();
        Span level = Levels.around(place);
        // A window would read other rows.
        if (level.from() == 0 || level.mentions("over") || Tree.isQuery(level)) {
            return false;
        }
        List<Span> parts = text.is(level.from() - 1, "case") ? level.split("when") : List.of(level);
        for (Span part : parts.subList(1, parts.size())) {
            Span test = part.split("then").get(0);
            Optional<Boolean> holds = test.to() > place.from()
                    ? Optional.empty()
                    : parts.get(0).isEmpty()
                            ? forZero(Predicate.parse(test), column)
                            : compare(parts.get(0), test, column).map(order -> order == 0);
            if (holds.equals(Optional.of(!part.split("else").get(0).contains(place)))) {
                return true;
            }
        }
        return isGuarded(text.slice(level.from() - 1, level.to() + 1), column);
    }

    /** The truth of a condition where the column has the zero date, if that decides it. */
    private Optional<Boolean> forZero(Predicate condition, Scopes.RelationColumn column) throws SQLException {
        if (condition instanceof Predicate.Not not) {
            return forZero(not.operand(), column).map(holds -> !holds);
        }
        List<Optional<Boolean>> parts = new ArrayList<>();
        for (Predicate operand : condition instanceof Predicate.And and
                ? and.operands()
                : condition instanceof Predicate.Or or ? or.operands() : List.<Predicate>of()) {
            parts.add(forZero(operand, column));
        }
        for (Comparison test : Comparison.of(condition)) {
            parts.add(compare(test.left(), test.right(), column).map(order -> switch (test.operator()) {
                case LESS -> order < 0;
                case AT_MOST -> order <= 0;
                case EQUAL -> order == 0;
            }));
        }
        return parts.isEmpty()
                ? forZeroInList(condition.span(), column)
                : junction(parts, condition instanceof Predicate.Or);
    }

    /** For {@code <>}, {@code IN} and {@code NOT IN}. */
    private Optional<Boolean> forZeroInList(Span test, Scopes.RelationColumn column) throws SQLException {
        int end = Operand.end(test, 0);
        if (test.is(end, "<>") || test.is(end, "!=")) {
            return compare(test.slice(0, end), test.rest(end + 1), column).map(order -> order != 0);
        }
        int in = test.is(end, "not") ? end + 1 : end;
        if (end < 0 || !test.isSequence(in, "in", "(") || test.skip(in + 1) != test.size()) {
            return Optional.empty();
        }
        List<Optional<Boolean>> parts = new ArrayList<>();
        for (Span listed : test.slice(in + 2, test.size() - 1).split(",")) {
            parts.add(compare(test.slice(0, end), listed, column).map(order -> order == 0));
        }
        return junction(parts, true).map(isIn -> isIn == (in == end));
    }

    private static Optional<Boolean> junction(List<Optional<Boolean>> parts, boolean isOr) {
        return parts.contains(Optional.of(isOr))
                ? Optional.of(isOr)
                : parts.contains(Optional.<Boolean>empty()) ? Optional.empty() : Optional.of(!isOr);
    }

    /** The order of two operands, of which one is the column with the zero date, and the other a constant. */
    private Optional<Integer> compare(Span left, Span right, Scopes.RelationColumn column) throws SQLException {
        boolean isLeft = column.equals(planning.scopes.column(left));
        Span other = isLeft ? right : left;
        return (isLeft || column.equals(planning.scopes.column(right))) && isConstant(other)
                ? Optional.of(isZero(other) ? 0 : isLeft ? -1 : 1)
                : Optional.empty();
    }

    /** A date that no row changes, and that is not the stand-in itself. */
    private boolean isConstant(Span operand) throws SQLException {
        for (Name name : planning.scopes.namesIn(operand)) {
            if (!name.last().value().matches("(?i)current_(date|timestamp)|localtimestamp")) {
                return false;
            }
        }
        return Operand.is(operand)
                && !operand.mentions("select")
                && !operand.mentions("null")
                && !operand.text().toLowerCase(Locale.ROOT).contains("-infinity");
    }

    private static boolean isZero(Span operand) {
        return zeroIn(operand) != null;
    }

    /** The string of a zero date, which may have a type before it or a cast around it. */
    private static @Nullable Span zeroIn(Span operand) {
        Span span = operand.unwrap();
        int at = span.isSequence(0, "cast", "(") ? 2 : span.is(0, TokenKind.WORD) ? 1 : 0;
        boolean isAlone = at == 2
                ? span.skip(1) == span.size()
                : span.size() == at + 1 || (span.is(at + 1, "::") && span.size() == at + 3);
        return isAlone
                        && span.is(at, TokenKind.STRING)
                        && ZERO.matcher(span.text(at)).matches()
                ? span.slice(at, at + 1)
                : null;
    }
}
