package io.braid.rewriter.sql.parser;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.parser.FromReader.Clause;
import io.braid.rewriter.sql.syntax.Assignment;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Divides an {@code UPDATE}, a {@code DELETE} or a {@code MERGE} into the parts of a query, as JSqlParser has only some forms of each. */
record Writes(Parser parser) {
    private static final Set<String> OPTIONS = Set.of("only", "low_priority", "quick", "ignore");
    private static final Set<String> AFTER_TABLES = Set.of("where", "order", "limit");

    static boolean isWrite(Span text) {
        return (text.is(0, "update") && text.find("set") > 1)
                || (text.is(0, "delete") && text.find("from") > 0)
                || text.isSequence(0, "merge", "into");
    }

    /** Its target is joined to what it reads. */
    Block read(Span text) throws Declined {
        int returning = Parser.endOfBody(text);
        Span body = text.slice(0, returning);
        // RETURNING WITH (OLD AS o) only renames the rows that the list may read.
        int list = text.isSequence(returning + 1, "with", "(") ? text.skip(returning + 2) : returning + 1;
        List<SelectItem> returned = text.is(returning, "returning") ? parser.items(text.rest(list)) : List.of();
        if (text.is(0, "merge")) {
            return merge(text, body, returned);
        }
        int end = IntStream.iterate(0, i -> i < body.size(), body::skip)
                .filter(i -> body.isAny(i, AFTER_TABLES) && !body.is(i - 1, "for"))
                .findFirst()
                .orElse(body.size());
        Span head = body.slice(0, end);
        return text.is(0, "update")
                ? update(text, head, body.rest(end), returned)
                : delete(text, head, body.rest(end), returned);
    }

    private Block update(Span text, Span head, Span ending, List<SelectItem> returned) throws Declined {
        int set = head.find("set");
        Declined.unless(set > 1, Parser.NOT_UNDERSTOOD);
        int from = IntStream.iterate(set, i -> i < head.size(), head::skip)
                .filter(i -> head.is(i, "from") && !head.is(i - 1, "distinct"))
                .findFirst()
                .orElse(head.size());
        Clause targets = targets(head.slice(1, set));
        Clause all = from == head.size() ? targets : FromReader.crossed(targets, parser.from(head.rest(from + 1)));
        Block.Write write = new Block.Write(List.of(), assignments(head.slice(set + 1, from)), List.of(), returned);
        return block(text, head.rest(1), all.from(), ending, write);
    }

    private Block delete(Span text, Span head, Span ending, List<SelectItem> returned) throws Declined {
        int from = head.find("from");
        Declined.unless(from > 0, Parser.NOT_UNDERSTOOD);
        Span list = head.rest(from + 1);
        int using = list.find("join") >= 0 && list.find("join") < list.find("using") ? -1 : list.find("using");
        Clause read = targets(list.rest(using + 1));
        boolean isTargetApart = using > 0 && text.has(LexicalRules.Feature.STRICT_GRAMMAR);
        Span deleted = withoutOptions(using > 0 && !isTargetApart ? list.slice(0, using) : head.slice(1, from));
        List<Identifier> names = IntStream.range(0, deleted.size())
                .filter(deleted::isName)
                .mapToObj(i -> Identifier.at(deleted, i))
                .toList();
        Clause all = isTargetApart ? FromReader.crossed(targets(list.slice(0, using)), read) : read;
        return block(text, list, all.from(), ending, new Block.Write(names, List.of(), List.of(), returned));
    }

    private Block merge(Span text, Span body, List<SelectItem> returned) throws Declined {
        int using = body.find("using");
        int on = body.find("on");
        int when = body.find("when");
        Declined.unless(
                2 < using && using < on && on < when && body.slice(using, when).find("join") < 0,
                Parser.NOT_UNDERSTOOD);
        Span clauses = body.rest(when);
        List<Assignment> assignments = new ArrayList<>();
        List<Term> actions = new ArrayList<>();
        for (Span clause : clauses.rest(1).split("when")) {
            int then = clause.find("then");
            Declined.unless(then > 0, Parser.NOT_UNDERSTOOD);
            int and = clause.slice(0, then).find("and");
            if (and > 0) {
                actions.add(parser.term(clause.slice(and + 1, then)));
            }
            if (clause.isSequence(then + 1, "update", "set")) {
                assignments.addAll(assignments(clause.rest(then + 3)));
            } else if (clause.find("values") > then) {
                actions.add(parser.opaque(clause.rest(clause.find("values") + 1)));
            }
        }
        From.JoinType type = clauses.mentions("not") ? From.JoinType.RIGHT : From.JoinType.INNER;
        type = clauses.mentions("source") && clauses.mentions("by") ? From.JoinType.FULL : type;
        Span joined = body.slice(2, when);
        From join = new From.Join(
                joined,
                body.slice(using, using + 1),
                type,
                type,
                targets(body.slice(2, using)).from(),
                parser.from(body.slice(using + 1, on)).from(),
                parser.term(body.slice(on + 1, when)),
                List.of());
        return block(
                text,
                joined,
                join,
                body.rest(body.size()),
                new Block.Write(List.of(), List.copyOf(assignments), List.copyOf(actions), returned));
    }

    private Block block(Span text, Span fromClause, From from, Span ending, Block.Write write) throws Declined {
        Parser.Ending end = parser.ending(ending);
        Span nowhere = end.tail().span().slice(0, 0);
        return new Block(
                text,
                text.slice(1, 1),
                List.of(),
                List.of(),
                fromClause,
                from,
                end.where(),
                new Block.Grouping(nowhere, nowhere, List.of(), null, List.of()),
                end.tail(),
                write);
    }

    private List<Assignment> assignments(Span list) throws Declined {
        List<Assignment> assignments = new ArrayList<>();
        for (Span each : list.split(",")) {
            int sign = Math.max(each.find("="), 0);
            assignments.add(new Assignment(
                    each, parser.term(each.slice(0, sign)), parser.term(each.rest(Math.min(sign + 1, each.size())))));
        }
        return List.copyOf(assignments);
    }

    private Clause targets(Span text) throws Declined {
        return parser.from(withoutOptions(text));
    }

    private static Span withoutOptions(Span targets) {
        return targets.isAny(0, OPTIONS) ? withoutOptions(targets.rest(1)) : targets;
    }
}
