package io.braid.rewriter.rule.range;

import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.Term;
import java.util.List;

/** The ways to say that one text starts with another. */
final class Prefixes {
    private Prefixes() {}

    /** The text, and the pattern or the prefix that it must match; nothing if the condition says something else. */
    static List<Term> textAndPattern(Term atom) {
        List<Term> parts = atom.callOf("starts_with").map(Term.Call::arguments).orElse(atom.sidesOf("like", "~~"));
        return parts.size() == 2
                ? parts
                : Comparison.equalities(atom).stream()
                        .map(test -> test.left() instanceof Term.Call call && call.isPlain()
                                ? ofEquality(call, test.right())
                                : List.<Term>of())
                        .filter(found -> !found.isEmpty())
                        .findFirst()
                        .orElse(List.of());
    }

    private static List<Term> ofEquality(Term.Call call, Term value) {
        List<Term> parts = call.arguments();
        boolean isOne = value.spelling().equals("1");
        return switch (call.function() + "/" + parts.size() + " " + call.keywords()) {
            case "left/2 " -> isComputed(parts.get(1)) ? List.of(parts.get(0), value) : List.of();
            case "substr/3 ", "substring/3 ", "substr/3 from for", "substring/3 from for" ->
                parts.get(1).spelling().equals("1") && isComputed(parts.get(2))
                        ? List.of(parts.get(0), value)
                        : List.of();
            case "strpos/2 ", "instr/2 " -> isOne ? parts : List.of();
            case "position/2 in", "locate/2 " -> isOne ? List.of(parts.get(1), parts.get(0)) : List.of();
            default -> List.of();
        };
    }

    /** With a constant length it is a plain key, which the source can hash. */
    private static boolean isComputed(Term length) {
        return !length.columns().isEmpty();
    }
}
