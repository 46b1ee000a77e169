package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.LexicalRules.Feature;
import io.braid.rewriter.sql.lexer.Span;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A dotted name of a table or a column. */
public record Name(Span span) {
    // The nouns among them. With any other, the source refuses what Braid has written, and the statement runs as typed.
    private static final Set<String> RESERVED =
            Set.of(("array authorization call case change check collation column condition constraint database default "
                            + "desc end function grant group groups index interval key keys limit lines load lock match offset option order range rank references "
                            + "release return row rows schema select set signal system table trigger union update usage user values window")
                    .split(" "));

    /** The index after the dotted name that starts here. */
    public static int end(Span span, int start) {
        int end = start + 1;
        while (span.is(end, ".") && span.isName(end + 1)) {
            end += 2;
        }
        return end;
    }

    public List<Identifier> parts() {
        return IntStream.iterate(0, i -> i < span.size(), i -> i + 2)
                .mapToObj(i -> Identifier.at(span, i))
                .toList();
    }

    public Identifier last() {
        return Identifier.at(span, span.size() - 1);
    }

    /** The last part, in a form that can stand by itself. After a dot, a reserved word needs no quotes. */
    public Identifier lastAlone() {
        Identifier last = last();
        if (span.size() == 1 || !RESERVED.contains(span.lowerText(span.size() - 1))) {
            return last;
        }
        LexicalRules rules = span.tokens().rules();
        if (rules.has(Feature.DOUBLE_QUOTED_STRINGS)) {
            return new Identifier("`" + last + "`");
        }
        return rules.has(Feature.STRICT_GRAMMAR) ? new Identifier('"' + span.lowerText(span.size() - 1) + '"') : last;
    }

    /** The part before the last: a column's table, or a table's schema. */
    public @Nullable Identifier qualifier() {
        return span.size() > 1 ? Identifier.at(span, span.size() - 3) : null;
    }

    @Override
    public String toString() {
        return parts().stream().map(Identifier::text).collect(Collectors.joining("."));
    }
}
