package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.From.JoinType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finds a statement's blocks and their clauses. Expressions stay as runs of tokens, so no operator, function or unreserved keyword
 * can stand in its way. It checks little: whether the statement is valid is for the source to say.
 */
public final class Parser {
    /** Longer statements are not parsed. */
    public static final int MAX_TOKENS = 20_000;

    private static final int MAX_LENGTH = 1 << 20;
    private static final String TOO_LONG =
            "the statement has more than " + MAX_TOKENS + " tokens or " + MAX_LENGTH + " characters";
    private static final Set<String> MODIFIERS =
            Set.of(("all distinct distinctrow high_priority low_priority straight_join sql_small_result "
                            + "sql_big_result sql_buffer_result sql_cache sql_no_cache sql_calc_found_rows")
                    .split(" "));
    private static final Set<String> BEFORE_TARGET = Set.of("only", "low_priority", "quick", "ignore");

    private final List<Block> blocks = new ArrayList<>();
    private final FromReader relations = new FromReader();

    private Parser() {}

    /** Whether it was one of the limits that kept a statement from being parsed. */
    public static boolean isPastLimit(Span statement, Declined why) {
        return statement.tokens().isTooDeep() || why.reason().equals(TOO_LONG);
    }

    public static Tree parse(Span statement) throws Declined {
        String opaque = statement.tokens().opaqueReason();
        if (opaque != null) {
            throw new Declined("the statement is not parsed, because " + opaque);
        }
        Declined.unless(!statement.isEmpty(), "the statement is empty");
        Declined.unless(
                statement.size() <= MAX_TOKENS && statement.tokens().text().length() <= MAX_LENGTH, TOO_LONG);
        Clauses.require(!statement.mentions(";"));
        Parser parser = new Parser();
        parser.readLevel(statement);
        parser.blocks.sort(Comparator.comparingInt(block -> block.span().from()));
        return new Tree(
                statement,
                List.copyOf(parser.blocks),
                parser.relations.tables().stream()
                        .filter(table -> table.name().qualifier() != null
                                || WithClauses.definition(table.name().last(), table.span()) == null)
                        .sorted(Comparator.comparingInt(table -> table.span().from()))
                        .toList());
    }

    /** A level is the whole statement, or what a pair of brackets holds. */
    private void readLevel(Span level) throws Declined {
        int start = WithClauses.endBefore(level, level.rest(level.size()));
        for (int i = 0; i < level.size(); i = level.skip(i)) {
            if (level.skip(i) > i + 1) {
                readLevel(level.slice(i + 1, level.skip(i) - 1));
            } else if (level.is(i, "select")) {
                readSelect(level.slice(i, Clauses.endOfBlock(level, i)));
            } else if (level.is(i, "table")) {
                // TABLE t is a query with no block.
                Clauses.require(i > start && !level.is(i - 1, "as") && !Clauses.followsSetOperator(level, i));
            } else if (i == start && level.isName(i + 1)) {
                readWrite(level.slice(i, Clauses.endOfBlock(level, i)));
            }
        }
    }

    private void readSelect(Span span) throws Declined {
        int from = 1;
        while (from < span.size() && (!span.is(from, "from") || span.is(from - 1, "distinct"))) {
            from = span.skip(from);
        }
        if (from == span.size()) {
            return;
        }
        int first = endOfModifiers(span);
        int into = span.slice(0, from).find("into");
        // PostgreSQL needs no select list, and people leave it out under EXISTS. That counts as one empty item.
        boolean isBare = from == 1
                && span.tokens().all().is(span.from() - 2, "exists")
                && span.tokens().rules().has(LexicalRules.Feature.STRICT_GRAMMAR);
        Clauses.require(isBare || first < (into < 0 ? from : into));
        List<SelectItem> items = new ArrayList<>();
        for (Span item : span.slice(first, into < 0 ? from : into).split(",")) {
            Clauses.require(isBare || !item.isEmpty());
            items.add(SelectItem.of(item));
        }
        Span fromClause = span.slice(from + 1, Clauses.next(span, from + 2));
        add(span, span.slice(1, first), items, fromClause, relations.read(fromClause));
    }

    private static int endOfModifiers(Span select) {
        int end = 1;
        while (select.isAny(end, MODIFIERS)) {
            end++;
        }
        if (select.isSequence(end - 1, "distinct", "on", "(")) {
            return select.skip(end + 1);
        }
        if (select.is(end, "top") && (select.is(end + 1, TokenKind.NUMBER) || select.is(end + 1, "("))) {
            end = select.skip(end + 1);
            end += select.is(end, "percent") ? 1 : 0;
            return select.isSequence(end, "with", "ties") ? end + 2 : end;
        }
        return end;
    }

    /** The target of a write is joined to what it reads. */
    private void readWrite(Span span) throws Declined {
        Span none = span.slice(1, 1);
        if (span.is(0, "update") && span.find("set") > 1) {
            int set = span.find("set");
            From targets = relations.read(withoutOptions(span.slice(1, set)));
            int end = Clauses.next(span, set + 2);
            int from = IntStream.iterate(set, i -> i < end, span::skip)
                    .filter(i -> span.is(i, "from") && !span.is(i - 1, "distinct"))
                    .findFirst()
                    .orElse(end);
            add(
                    span,
                    none,
                    List.of(),
                    span.slice(1, end),
                    from == end ? targets : FromReader.crossed(targets, relations.read(span.slice(from + 1, end))));
        } else if (span.is(0, "delete") && span.find("from") > 0) {
            Span list = span.slice(span.find("from") + 1, Clauses.next(span, span.find("from") + 2));
            int using = list.find("join") >= 0 && list.find("join") < list.find("using") ? -1 : list.find("using");
            From read = relations.read(withoutOptions(list.rest(using + 1)));
            boolean targetIsApart = using > 0 && span.tokens().rules().has(LexicalRules.Feature.STRICT_GRAMMAR);
            add(
                    span,
                    none,
                    List.of(),
                    list,
                    targetIsApart
                            ? FromReader.crossed(relations.read(withoutOptions(list.slice(0, using))), read)
                            : read);
        } else if (span.isSequence(0, "merge", "into")) {
            readMerge(span);
        }
    }

    private void readMerge(Span span) throws Declined {
        int using = span.find("using");
        int on = span.find("on");
        int when = span.find("when");
        Clauses.require(
                2 < using && using < on && on < when && span.slice(using, when).find("join") < 0);
        Span actions = span.rest(when);
        JoinType type = actions.mentions("source") && actions.mentions("by")
                ? JoinType.FULL
                : actions.mentions("not") ? JoinType.RIGHT : JoinType.INNER;
        Span joined = span.slice(2, when);
        blocks.add(new Block(
                span,
                span.slice(1, 1),
                List.of(),
                joined,
                new From.Join(
                        joined,
                        type,
                        relations.read(withoutOptions(span.slice(2, using))),
                        relations.read(span.slice(using + 1, on)),
                        span.slice(on + 1, when)),
                null,
                actions));
    }

    private static Span withoutOptions(Span targets) {
        return targets.isAny(0, BEFORE_TARGET) ? withoutOptions(targets.rest(1)) : targets;
    }

    private void add(Span span, Span modifiers, List<SelectItem> items, Span fromClause, From from) throws Declined {
        Span rest = span.rest(fromClause.to() - span.from());
        Span where = null;
        if (rest.is(0, "where")) {
            Clauses.require(rest.size() > 1);
            where = rest.slice(1, Clauses.next(rest, 1));
            Clauses.require(Clauses.endsOperand(where, where.size() - 1));
            rest = rest.rest(1 + where.size());
        }
        Clauses.require(rest.isEmpty() || Clauses.isKnown(rest));
        blocks.add(new Block(span, modifiers, List.copyOf(items), fromClause, from, where, rest));
    }
}
