package io.braid.rewriter.rule.range;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Call;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.Predicate;
import java.util.List;

/** The ways to say that one text starts with another. */
final class Prefixes {
    private Prefixes() {}

    /** The text, and the pattern or the prefix that it must match; nothing if the condition says something else. */
    static List<Span> textAndPattern(Predicate atom) {
        List<Span> like = Call.infix(atom.span(), atom.span().find("~~") > 0 ? "~~" : "like");
        List<Span> arguments =
                Call.of(atom.span(), "starts_with").map(Call::arguments).orElse(like);
        List<Comparison> tests = Comparison.of(atom);
        if (arguments.size() == 2 || tests.size() != 1 || tests.get(0).operator() != Comparison.Operator.EQUAL) {
            return arguments.size() == 2 ? arguments : List.of();
        }
        List<Span> found = ofEquality(tests.get(0).left(), tests.get(0).right());
        return found.isEmpty() ? ofEquality(tests.get(0).right(), tests.get(0).left()) : found;
    }

    private static List<Span> ofEquality(Span expression, Span value) {
        Call call = Call.of(expression, "left", "substr", "substring", "position", "strpos", "locate", "instr")
                .orElse(null);
        List<Span> parts = call == null
                ? List.of()
                : call.lowerCaseName().equals("position")
                        ? call.inside().split("in")
                        : call.inside().find("from") > 0
                                ? call.inside().split("from").stream()
                                        .flatMap(part -> part.split("for").stream())
                                        .toList()
                                : call.arguments();
        boolean isOne = value.toString().equals("1");
        return switch (call == null ? "" : call.lowerCaseName() + " " + parts.size()) {
            // With a constant length it is a plain key, which the source can hash.
            case "left 2" -> parts.get(1).size() > 1 ? List.of(parts.get(0), value) : List.of();
            case "substr 3", "substring 3" ->
                parts.get(1).toString().equals("1") && parts.get(2).size() > 1
                        ? List.of(parts.get(0), value)
                        : List.of();
            case "strpos 2", "instr 2" -> isOne ? parts : List.of();
            case "position 2", "locate 2" -> isOne ? List.of(parts.get(1), parts.get(0)) : List.of();
            default -> List.of();
        };
    }
}
