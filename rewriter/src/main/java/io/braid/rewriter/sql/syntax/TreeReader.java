package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.From.JoinType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.parser.ASTNodeAccess;
import net.sf.jsqlparser.parser.Node;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import org.jspecify.annotations.Nullable;

/**
 * Turns JSqlParser's tree into spans. Only its clauses and joins are trusted: it misgroups some operators, so
 * expressions stay as runs of tokens. Every token between the spans is checked, and a surprise declines.
 */
final class TreeReader {
    private static final String NOT_UNDERSTOOD = "a clause of the statement is not understood";
    private static final Set<String> SET_OPERATORS = Set.of("union", "intersect", "except", "minus");
    private static final Map<String, JoinType> JOIN_WORDS = Map.of(
            ",",
            JoinType.INNER,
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

    private final Span statement;
    private final int[] starts;
    private final List<From.Table> tables = new ArrayList<>();

    TreeReader(Span statement) {
        this.statement = statement;
        this.starts =
                IntStream.range(0, statement.size()).map(statement::startOffset).toArray();
    }

    Tree read(Node root) throws Declined {
        Set<PlainSelect> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Block> blocks = new ArrayList<>();
        Deque<Node> pending = new ArrayDeque<>(List.of(root));
        while (!pending.isEmpty()) {
            Node node = pending.pop();
            if (node.jjtGetValue() instanceof PlainSelect select && seen.add(select) && select.getFromItem() != null) {
                blocks.add(block(select));
            }
            for (int i = node.jjtGetNumChildren() - 1; i >= 0; i--) {
                pending.push(node.jjtGetChild(i));
            }
        }
        long selects = IntStream.range(0, statement.size())
                .filter(i -> statement.is(i, "select"))
                .count();
        Declined.unless(selects == seen.size() && !statement.mentions("table"), NOT_UNDERSTOOD);
        blocks.sort(Comparator.comparingInt(block -> block.span().from()));
        tables.removeIf(table -> table.name().qualifier() == null
                && WithClauses.definition(table.name().last(), table.span()) != null);
        return new Tree(statement, List.copyOf(blocks), List.copyOf(tables));
    }

    private Block block(PlainSelect select) throws Declined {
        List<SelectItem> items = new ArrayList<>();
        for (var item : select.getSelectItems()) {
            items.add(item(span(item), item.getAlias()));
        }
        Span first = items.get(0).span();
        Span whole = span(select);
        int keyword = whole.find("select");
        Declined.unless(keyword >= 0, NOT_UNDERSTOOD);
        Span span = toEndOfBlock(whole.rest(keyword));

        List<Join> joins = select.getJoins() == null ? List.of() : select.getJoins();
        Span firstRelation = span(select.getFromItem());
        Span gap = items.get(items.size() - 1).span().gapTo(firstRelation);
        Declined.unless(gap.size() == 1 && gap.is(0, "from"), NOT_UNDERSTOOD);
        Span fromClause = joins.isEmpty() ? firstRelation : firstRelation.through(span(joins.get(joins.size() - 1)));

        Span rest = span.rest(fromClause.to() - span.from());
        Span where = null;
        if (select.getWhere() != null) {
            Declined.unless(rest.is(0, "where"), NOT_UNDERSTOOD);
            where = rest.slice(1, 2).through(span(select.getWhere()));
            rest = rest.rest(1 + where.size());
        }
        Declined.unless(rest.isEmpty() || Tail.startsClause(rest), NOT_UNDERSTOOD);
        return new Block(
                span,
                span.slice(0, 1).gapTo(first),
                List.copyOf(items),
                fromClause,
                from(select.getFromItem(), joins),
                where,
                rest);
    }

    /** A block ends at a set operator or at the parenthesis around it. */
    private Span toEndOfBlock(Span start) {
        Span rest = start.through(statement);
        int end = 0;
        while (end < rest.size() && !rest.is(end, ")") && !rest.isAny(end, SET_OPERATORS)) {
            end = rest.skip(end);
        }
        return rest.slice(0, end);
    }

    private static SelectItem item(Span span, @Nullable Alias alias) {
        if (alias == null) {
            return new SelectItem(span, span, null);
        }
        int last = span.size() - 1;
        return new SelectItem(
                span, span.slice(0, span.is(last - 1, "as") ? last - 1 : last), Identifier.at(span, last));
    }

    /** JSqlParser lists joins flat, but a comma binds more loosely than {@code JOIN}. */
    private From from(FromItem first, List<Join> joins) throws Declined {
        List<From> commaSeparated = new ArrayList<>();
        From current = relation(first);
        Span start = span(first);
        Span previous = start;
        for (Join join : joins) {
            Span right = span(join.getFromItem());
            Span words = previous.gapTo(right);
            previous = span(join);
            Span condition = new Span(right.tokens(), right.to(), previous.to());
            Declined.unless(join.getOnExpressions().size() <= 1, NOT_UNDERSTOOD);
            if (words.is(0, ",")) {
                Declined.unless(words.size() == 1 && condition.isEmpty(), NOT_UNDERSTOOD);
                commaSeparated.add(current);
                current = relation(join.getFromItem());
                start = right;
            } else {
                JoinType type = condition.isEmpty() || condition.is(0, "on")
                        ? JOIN_WORDS.getOrDefault(words.toString().toLowerCase(Locale.ROOT), JoinType.OTHER)
                        : JoinType.OTHER;
                current = new From.Join(
                        start.through(previous),
                        type,
                        current,
                        relation(join.getFromItem()),
                        condition.is(0, "on") ? condition.rest(1) : null);
            }
        }
        commaSeparated.add(current);
        return commaSeparated.stream()
                .reduce((left, right) ->
                        new From.Join(left.span().through(right.span()), JoinType.INNER, left, right, null))
                .orElseThrow();
    }

    private From relation(FromItem item) throws Declined {
        Span span = span(item);
        if (item instanceof Table && span.isName(0)) {
            int nameEnd = Name.end(span, 0);
            int aliasAt = span.is(nameEnd, "as") ? nameEnd + 1 : nameEnd;
            boolean aliased = item.getAlias() != null;
            Declined.unless(!aliased || span.isName(aliasAt), NOT_UNDERSTOOD);
            From.Table table = new From.Table(
                    span,
                    new Name(span.slice(0, nameEnd)),
                    aliased ? Identifier.at(span, aliasAt) : null,
                    span.rest(aliased ? aliasAt + 1 : nameEnd));
            tables.add(table);
            return table;
        }
        if (item instanceof ParenthesedFromItem nested) {
            From inner = from(nested.getFromItem(), nested.getJoins() == null ? List.of() : nested.getJoins());
            if (span.skip(0) == span.size()) {
                return inner instanceof From.Join join
                        ? new From.Join(span, join.type(), join.left(), join.right(), join.on())
                        : inner;
            }
        }
        Identifier alias = item.getAlias() == null ? null : lastName(span);
        return item instanceof ParenthesedSelect && span.is(0, "(")
                ? new From.Subquery(span, span.slice(1, span.skip(0) - 1), alias)
                : new From.Other(span, alias);
    }

    private static @Nullable Identifier lastName(Span span) {
        Identifier name = null;
        for (int i = 0; i < span.size(); i = span.skip(i)) {
            name = span.isName(i) ? Identifier.at(span, i) : name;
        }
        return name;
    }

    private Span span(ASTNodeAccess element) throws Declined {
        Node node = element.getASTNode();
        Declined.unless(node != null, NOT_UNDERSTOOD);
        Token last = node.jjtGetLastToken();
        int from = Arrays.binarySearch(starts, node.jjtGetFirstToken().absoluteBegin - 1);
        int after = Arrays.binarySearch(starts, last.absoluteEnd - 1);
        int to = after >= 0 ? after : -after - 1;
        Declined.unless(from >= 0 && to > from, NOT_UNDERSTOOD);
        return statement.slice(from, to);
    }
}
