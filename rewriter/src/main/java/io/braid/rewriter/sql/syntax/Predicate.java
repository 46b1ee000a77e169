package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A condition, divided at {@code AND}, {@code OR} and {@code NOT}. Its span has no parentheses around it. */
public sealed interface Predicate {
    Span span();

    record And(Span span, List<Predicate> operands) implements Predicate {}

    record Or(Span span, List<Predicate> operands) implements Predicate {}

    record Not(Span span, Predicate operand) implements Predicate {}

    /** A condition with no logical operator outside its brackets. */
    record Atom(Span span) implements Predicate {}

    /** A condition that is left whole, because its grouping depends on the server's settings. */
    record Opaque(Span span) implements Predicate {}

    static Predicate parse(Span text) {
        Span span = text.unwrap();
        if (hasLooseOperator(span)) {
            return new Opaque(span);
        }
        List<Span> alternatives = span.split("or");
        if (alternatives.size() > 1) {
            return new Or(span, alternatives.stream().map(Predicate::parse).toList());
        }
        List<Span> parts = splitAtAnd(span);
        if (parts.size() > 1) {
            return new And(span, parts.stream().map(Predicate::parse).toList());
        }
        if (span.is(0, "not")) {
            return span.is(1, "not") ? new Opaque(span) : new Not(span, parse(span.rest(1)));
        }
        return new Atom(span);
    }

    /** The parts of a condition that must all hold; none if there is no condition. */
    static List<Predicate> conjuncts(@Nullable Span condition) {
        return condition == null ? List.of() : flatten(parse(condition)).toList();
    }

    /** Renders it so that it can stand beside an {@code AND}. */
    default Sql asConjunct(Splice splice) {
        Sql sql = splice.render(span());
        return this instanceof Or || this instanceof Opaque ? Sql.format("(%s)", sql) : sql;
    }

    private static Stream<Predicate> flatten(Predicate predicate) {
        return predicate instanceof And and ? and.operands.stream().flatMap(Predicate::flatten) : Stream.of(predicate);
    }

    private static boolean hasLooseOperator(Span span) {
        LexicalRules rules = span.tokens().rules();
        return (!rules.has(LexicalRules.Feature.STRICT_GRAMMAR) && span.find("xor") >= 0)
                || (rules.has(LexicalRules.Feature.SYMBOLIC_LOGIC)
                        && Stream.of("||", "&&", ":=").anyMatch(operator -> span.find(operator) >= 0));
    }

    private static List<Span> splitAtAnd(Span span) {
        List<Span> parts = new ArrayList<>();
        int start = 0;
        int openBetweens = 0;
        for (int i = 0; i < span.size(); i = span.skip(i)) {
            if (span.is(i, "between")) {
                openBetweens++;
            } else if (span.is(i, "and") && openBetweens > 0) {
                openBetweens--;
            } else if (span.is(i, "and")) {
                parts.add(span.slice(start, i));
                start = i + 1;
            }
        }
        parts.add(span.rest(start));
        return parts;
    }
}
