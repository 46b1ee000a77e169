package io.braid.rewriter.sql.parser;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.Tokens;
import io.braid.rewriter.sql.parser.Operator.Form;
import io.braid.rewriter.sql.parser.Operator.Level;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.TypeName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Groups the operands of one expression by the precedence of the operators among them. */
final class OperatorRun {
    // A longer chain is left opaque, which keeps the tree shallow.
    private static final int LONGEST_CHAIN = 500;

    private final CleanText clean;
    private final Tokens tokens;
    private final Deque<Placed> operands;
    private int position;
    private int chain;
    private boolean isUnsure;

    private OperatorRun(CleanText clean, List<Placed> operands) {
        this.clean = clean;
        this.tokens = clean.source().tokens();
        this.operands = new ArrayDeque<>(operands);
        this.position = operands.get(0).span().from();
        while (clean.operatorAt(position - 1) != null
                && requireNonNull(clean.operatorAt(position - 1)).form() == Form.PREFIX) {
            position--;
        }
    }

    static Placed group(CleanText clean, List<Placed> operands) throws Unreadable {
        OperatorRun run = new OperatorRun(clean, operands);
        Placed whole = run.tighterThan(Level.UNIT);
        run.require(run.operands.isEmpty() && run.next() == null);
        return run.isUnsure ? Placed.bare(new Term.Opaque(whole.span(), List.of(whole.term()))) : whole;
    }

    private Placed tighterThan(Level floor) throws Unreadable {
        Placed left = prefixed();
        for (Operator operator = next(); operator != null && operator.level().compareTo(floor) > 0; operator = next()) {
            pass(operator);
            left = Placed.bare(operator.form() == Form.POSTFIX ? postfix(left, operator) : infix(left, operator));
        }
        return left;
    }

    private Placed prefixed() throws Unreadable {
        Operator prefix = next();
        if (prefix == null || prefix.form() != Form.PREFIX) {
            return primary();
        }
        pass(prefix);
        List<Term> parts = new ArrayList<>(List.of(tighterThan(prefix.level()).term()));
        if (prefix.level() == Level.UNIT) {
            parts.add(new Term.Word(expect("").span()));
        }
        return Placed.bare(new Term.Operation(since(prefix.span()), prefix.name(), List.copyOf(parts)));
    }

    private Placed primary() throws Unreadable {
        require(!operands.isEmpty() && operands.element().span().from() == position);
        position = operands.element().span().to();
        return operands.pop();
    }

    private Term postfix(Placed left, Operator operator) {
        return operator.name().equals("::")
                ? new Term.Cast(
                        since(left.span()),
                        left.term(),
                        new TypeName(operator.span().rest(1)))
                : new Term.Operation(since(left.span()), operator.name(), List.of(left.term()));
    }

    private Term infix(Placed left, Operator operator) throws Unreadable {
        String name = operator.name();
        List<Term> parts = new ArrayList<>(List.of(left.term()));
        if (name.equals("[]") || name.equals("in") || name.equals("not in")) {
            parts.addAll(list(primary()));
        } else if (name.contains("between")) {
            parts.add(tighterThan(Level.IS).term());
            expect("and");
            parts.add(tighterThan(Level.MATCH).term());
        } else {
            Term right = tighterThan(operator.level()).term();
            List<Term> set = right.argumentsOf("any", "some", "all");
            if (set.size() == 1 && operator.level().compareTo(Level.COMPARISON) >= 0) {
                name += right.callOf("all").isPresent() ? " all" : " any";
            }
            parts.add(name.equals(operator.name()) ? right : set.get(0));
        }
        while (isNext(operator.level() == Level.MATCH ? "escape" : name) && takesMore(operator, parts)) {
            pass(requireNonNull(next()));
            parts.add(tighterThan(operator.level()).term());
        }
        // The servers disagree on a chain of these.
        isUnsure |= operator.level() == Level.MATCH
                && next() != null
                && requireNonNull(next()).level() == Level.MATCH;
        return new Term.Operation(since(left.span()), name, List.copyOf(parts));
    }

    private static boolean takesMore(Operator operator, List<Term> parts) {
        return operator.level() == Level.MATCH
                ? parts.size() == 2 && operator.name().matches(".*(like|similar to)")
                : operator.level() == Level.AND || operator.level() == Level.OR;
    }

    /** What a pair of brackets lists. */
    private List<Term> list(Placed brackets) throws Unreadable {
        Span span = brackets.span();
        require((span.is(0, "(") || span.is(0, "[")) && span.skip(0) == span.size());
        return brackets.term() instanceof Term.Operation list && list.span().equals(span)
                ? list.operands()
                : List.of(brackets.term());
    }

    private @Nullable Operator next() {
        return clean.operatorAt(position);
    }

    private boolean isNext(String name) {
        Operator operator = next();
        return operator != null && operator.name().equals(name);
    }

    private Operator expect(String name) throws Unreadable {
        require(isNext(name));
        return pass(requireNonNull(next()));
    }

    private Operator pass(Operator operator) throws Unreadable {
        chain = operator.level() == Level.AND || operator.level() == Level.OR ? 0 : chain + 1;
        require(chain < LONGEST_CHAIN);
        isUnsure |= operator.isUnsure();
        position = operator.span().to();
        return operator;
    }

    private Span since(Span first) {
        return new Span(tokens, first.from(), position);
    }

    private void require(boolean isUnderstood) throws Unreadable {
        if (!isUnderstood) {
            throw new Unreadable(new Span(tokens, position - 1, position));
        }
    }
}
