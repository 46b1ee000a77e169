package io.braid.rewriter.sql.parser;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.Statements;
import io.braid.rewriter.sql.syntax.Term;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one input of a join. Each source has its own words for what may stand around a table's name, so JSqlParser is shown none of them. */
final class Relations {
    // These begin what may follow a table's name or alias. Not all are reserved, so one that stands alone is an alias.
    private static final Set<String> MODIFIERS =
            Set.of(("tablesample sample partition use force ignore with for at before changes version timestamp "
                            + "pivot unpivot match_recognize lateral indexed not")
                    .split(" "));

    private Relations() {}

    static From read(Span span, Parser parser) throws Declined {
        int open = span.isSequence(0, "lateral", "(") ? 1 : 0;
        if (span.is(open, "(") || span.isSequence(0, "{", "oj")) {
            return bracketed(span, open, parser);
        }
        boolean isOnly = span.is(0, "only") && span.has(LexicalRules.Feature.STRICT_GRAMMAR);
        int start = (isOnly ? 1 : 0) + (isOnly && span.is(1, "(") ? 1 : 0);
        int end = Name.end(span, start);
        if (span.isName(start)
                && !span.is(end, "(")
                && !span.is(start, "lateral")
                && !span.isSequence(0, "rows", "from")) {
            return table(
                    span, new Name(span.slice(start, end)), span.rest(start == 2 ? span.skip(1) : end), isOnly, parser);
        }
        int arguments = span.find("(");
        if (arguments < 0) {
            return new From.Other(span, alias(span.rest(Math.min(end, span.size()))), List.of());
        }
        Term call = parser.term(span.slice(span.is(0, "lateral") ? 1 : 0, span.skip(arguments)));
        return new From.Other(span, alias(span.rest(span.skip(arguments))), List.of(call));
    }

    /** The names in the parentheses at this token, if it has any. */
    static List<Identifier> names(Span text, int open) {
        return text.is(open, "(")
                ? text.inside(open).split(",").stream()
                        .filter(name -> name.isName(0))
                        .map(name -> Identifier.at(name, 0))
                        .toList()
                : List.of();
    }

    private static From bracketed(Span span, int open, Parser parser) throws Declined {
        Span inside = span.inside(open).rest(span.is(0, "{") ? 1 : 0);
        Span after = span.rest(span.skip(open));
        if (Statements.isQuery(inside)) {
            QueryNode query = parser.query(inside);
            return inside.is(0, "values")
                    ? new From.Other(span, alias(after), List.of(query))
                    : new From.Subquery(span, query, open > 0, alias(after), names(after, after.find("(")));
        }
        From nested = parser.from(inside).from();
        if (!after.isEmpty() || open > 0) {
            return new From.Other(span, alias(after), List.of(nested));
        }
        return nested instanceof From.Join join
                ? new From.Join(
                        span,
                        join.words(),
                        join.type(),
                        join.sides(),
                        join.left(),
                        join.right(),
                        join.on(),
                        join.using())
                : nested;
    }

    private static From.Table table(Span span, Name name, Span rest, boolean isOnly, Parser parser) throws Declined {
        int choice = endOfChoice(rest);
        int aliasAt = rest.is(choice, "as") && !rest.is(choice + 1, "of") ? choice + 1 : choice;
        boolean isAliased = rest.isName(aliasAt) && (aliasAt > choice || !startsModifier(rest, aliasAt));
        Span modifiers = rest.rest(isAliased && choice == 0 ? aliasAt + 1 : 0);
        Declined.unless(
                modifiers.isEmpty() || startsModifier(modifiers, 0) || modifiers.is(0, "(") || modifiers.is(0, "*"),
                Parser.NOT_UNDERSTOOD);
        // An alias may also follow the modifiers, as in t AT (VERSION => 3) a.
        int last = rest.size() - 1;
        boolean isAliasLast =
                modifiers.size() > 1 && rest.isName(last) && (rest.is(last - 1, "as") || !rest.isName(last - 1));
        Identifier alias = isAliased || isAliasLast ? Identifier.at(rest, isAliased ? aliasAt : last) : null;
        return new From.Table(
                span,
                name,
                alias,
                isAliased ? names(rest, aliasAt + 1) : List.of(),
                isOnly && modifiers.isEmpty() ? span.slice(0, 1) : modifiers,
                modifiers.mentions("select") ? List.of(parser.opaque(modifiers)) : List.of());
    }

    /** The end of a choice among a table's rows that stands before its alias. */
    private static int endOfChoice(Span afterName) {
        if (afterName.isSequence(0, "partition", "(")) {
            return afterName.skip(1);
        }
        if (afterName.isSequence(0, "for", "system_time", "all")) {
            return 3;
        }
        return afterName.is(0, "*") ? 1 : 0;
    }

    private static boolean startsModifier(Span span, int index) {
        return index + 1 < span.size() && (span.isAny(index, MODIFIERS) || span.isSequence(index, "as", "of"));
    }

    private static @Nullable Identifier alias(Span after) {
        Identifier name = null;
        for (int i = 0; i < after.size(); i = after.skip(i)) {
            name = after.isName(i) ? Identifier.at(after, i) : name;
        }
        return name;
    }
}
