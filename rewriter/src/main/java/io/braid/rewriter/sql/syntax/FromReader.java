package io.braid.rewriter.sql.syntax;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.From.JoinType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@code FROM} clauses, and keeps the tables that it meets. */
final class FromReader {
    private static final Set<String> BEFORE_JOIN =
            Set.of("inner cross left right full outer natural semi anti asof positional".split(" "));
    private static final Map<String, JoinType> JOINS = Map.of(
            "join",
            JoinType.INNER,
            "inner join",
            JoinType.INNER,
            "cross join",
            JoinType.INNER,
            "left join",
            JoinType.LEFT,
            "left outer join",
            JoinType.LEFT,
            "right join",
            JoinType.RIGHT,
            "right outer join",
            JoinType.RIGHT,
            "full join",
            JoinType.FULL,
            "full outer join",
            JoinType.FULL);
    // These begin what may follow a table's name or alias. Not all are reserved, so one that stands alone is an alias.
    private static final Set<String> MODIFIERS =
            Set.of(("tablesample sample partition use force ignore with for at before changes version timestamp "
                            + "pivot unpivot match_recognize lateral indexed not")
                    .split(" "));

    private final List<From.Table> tables = new ArrayList<>();

    /** A join that still lacks its condition. */
    private record Open(Span start, From left, Span words) {}

    List<From.Table> tables() {
        return tables;
    }

    static From crossed(From left, From right) {
        return new From.Join(left.span().through(right.span()), JoinType.INNER, left, right, null);
    }

    /** A comma binds more loosely than {@code JOIN}. */
    From read(Span clause) throws Declined {
        From all = null;
        for (Span item : clause.split(",")) {
            From next = joins(item);
            all = all == null ? next : crossed(all, next);
        }
        return requireNonNull(all);
    }

    /** In {@code a LEFT JOIN b JOIN c ON x ON y}, each condition closes the latest join that needs one. */
    private From joins(Span text) throws Declined {
        Deque<Open> open = new ArrayDeque<>();
        int position = endOfPart(text, 0);
        Span start = text.slice(0, position);
        From current = relation(start);
        while (position < text.size()) {
            int words = endOfJoinWords(text, position);
            int end = endOfPart(text, words < 0 ? position + 1 : words);
            if (words >= 0) {
                open.push(new Open(start, current, text.slice(position, words)));
                start = text.slice(words, end);
                current = relation(start);
            }
            Clauses.require(!open.isEmpty());
            if (words < 0 || (!isCondition(text, end) && !needsCondition(open.element().words))) {
                Open join = open.pop();
                Span condition = words < 0 ? text.slice(position, end) : text.slice(end, end);
                Clauses.require(condition.size() != 1);
                start = join.start;
                current = new From.Join(
                        start.through(condition),
                        condition.is(0, "using") ? JoinType.OTHER : type(join.words),
                        join.left,
                        current,
                        condition.is(0, "on") ? condition.rest(1) : null);
            }
            position = end;
        }
        Clauses.require(open.isEmpty());
        return current;
    }

    private static JoinType type(Span words) {
        return JOINS.getOrDefault(words.toString().toLowerCase(Locale.ROOT), JoinType.OTHER);
    }

    private static boolean needsCondition(Span words) {
        JoinType type = type(words);
        return type == JoinType.INNER
                ? !words.is(0, "cross") && words.tokens().rules().has(LexicalRules.Feature.STRICT_GRAMMAR)
                : type != JoinType.OTHER;
    }

    private static boolean isCondition(Span text, int i) {
        return text.is(i, "on") || text.is(i, "using");
    }

    /** The end of a relation or of a condition. */
    private static int endOfPart(Span text, int start) {
        int end = start < text.size() ? text.skip(start) : text.size();
        while (end < text.size() && !isCondition(text, end) && endOfJoinWords(text, end) < 0) {
            end = text.skip(end);
        }
        return end;
    }

    /** The index after the words of a join that starts here, or -1. */
    private static int endOfJoinWords(Span text, int start) {
        if (!Clauses.endsOperand(text, start - 1) || text.is(start - 1, "for")) {
            return -1;
        }
        int end = start;
        while (text.isAny(end, BEFORE_JOIN)) {
            end++;
        }
        return text.is(end, "join") || text.is(end, "straight_join") || (end > start && text.is(end, "apply"))
                ? end + 1
                : -1;
    }

    private From relation(Span span) throws Declined {
        Clauses.require(!span.isEmpty());
        if (span.isSequence(0, "{", "oj") || span.is(0, "(")) {
            Span inner = span.slice(span.is(0, "(") ? 1 : 2, span.skip(0) - 1);
            if (Tree.isQuery(inner)) {
                return new From.Subquery(span, inner, alias(span.rest(span.skip(0))));
            }
            From nested = inner.is(0, "values") ? null : read(inner);
            if (nested == null || span.skip(0) < span.size()) {
                return new From.Other(span, alias(span.rest(span.skip(0))));
            }
            return nested instanceof From.Join join
                    ? new From.Join(span, join.type(), join.left(), join.right(), join.on())
                    : nested;
        }
        boolean isOnly = span.is(0, "only") && span.tokens().rules().has(LexicalRules.Feature.STRICT_GRAMMAR);
        int start = !isOnly ? 0 : span.is(1, "(") ? 2 : 1;
        int end = Name.end(span, start);
        if (!span.isName(start)
                || span.is(end, "(")
                || span.is(start, "lateral")
                || span.is(start, "only")
                || span.isSequence(0, "rows", "from")) {
            return new From.Other(
                    span,
                    span.size() > end && span.skip(end) == span.size() && span.is(end, "(")
                            ? null
                            : alias(span.rest(Math.min(end, span.size()))));
        }
        Name name = new Name(span.slice(start, end));
        Span rest = span.rest(start == 2 ? span.skip(1) : end);
        int choice = endOfChoice(rest);
        int aliasAt = rest.is(choice, "as") && !rest.is(choice + 1, "of") ? choice + 1 : choice;
        boolean aliased = rest.isName(aliasAt) && (aliasAt > choice || !startsModifier(rest, aliasAt));
        Span modifiers = rest.rest(aliased && choice == 0 ? aliasAt + 1 : 0);
        Clauses.require(
                modifiers.isEmpty() || startsModifier(modifiers, 0) || modifiers.is(0, "(") || modifiers.is(0, "*"));
        // An alias may also follow the modifiers, as in t AT (VERSION => 3) a.
        int last = modifiers.size() - 1;
        boolean aliasedLast =
                last > 0 && modifiers.isName(last) && (modifiers.is(last - 1, "as") || !modifiers.isName(last - 1));
        From.Table table = new From.Table(
                span,
                name,
                aliased ? Identifier.at(rest, aliasAt) : aliasedLast ? Identifier.at(modifiers, last) : null,
                isOnly && modifiers.isEmpty() ? span.slice(0, 1) : modifiers);
        tables.add(table);
        return table;
    }

    /** The end of a choice among a table's rows that stands before its alias. */
    private static int endOfChoice(Span afterName) {
        if (afterName.isSequence(0, "partition", "(")) {
            return afterName.skip(1);
        }
        return afterName.is(0, "*") ? 1 : afterName.isSequence(0, "for", "system_time", "all") ? 3 : 0;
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
