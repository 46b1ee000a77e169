package io.braid.rewriter.sql.parser;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.LexicalRules.Feature;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.parser.CleanText.Heading;
import io.braid.rewriter.sql.parser.Keywords.Clause;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Tail;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Window;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.WindowDefinition;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.Limit;
import net.sf.jsqlparser.statement.select.Offset;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;
import org.jspecify.annotations.Nullable;

/** Turns JSqlParser's queries into nodes. */
record QueryReader(CleanText clean, TermReader terms, Parser parser) {
    private static final Set<Clause> OF_TAIL =
            EnumSet.of(Clause.ORDER_BY, Clause.LIMIT, Clause.OFFSET, Clause.FETCH, Clause.OTHER);
    private static final Set<Clause> AFTER_WHERE = EnumSet.range(Clause.GROUP_BY, Clause.OTHER);
    private static final Set<String> COUNT_WORDS = Set.of("all", "row", "rows");

    /** A branch of a set operation, and its place with any parentheses. */
    private record Branch(Span span, QueryNode query) {}

    QueryNode query(Select select) throws Unreadable, Declined {
        Span text = clean.source();
        if (select instanceof PlainSelect plain && text.is(0, "select")) {
            return block(plain, text, tail(text, List.of(plain)));
        }
        List<Select> selects = select instanceof SetOperationList list ? list.getSelects() : List.of(select);
        List<Heading> operators = headings(text, EnumSet.of(Clause.SET_OPERATOR));
        Span last = operators.isEmpty()
                ? text
                : text.rest(operators.get(operators.size() - 1).span().to() - text.from());
        // JSqlParser gives some of the whole query's tail to its last branch.
        Tail tail = tail(last, List.of(select, selects.get(selects.size() - 1)));
        List<Branch> branches = new ArrayList<>();
        int start = text.from();
        for (int i = 0; i < selects.size(); i++) {
            boolean isLast = i == selects.size() - 1;
            Span span = new Span(
                    text.tokens(),
                    start,
                    isLast ? tail.span().from() : operators.get(i).span().from());
            branches.add(new Branch(span, branch(selects.get(i), span)));
            start = isLast ? start : operators.get(i).span().to();
        }
        QueryNode combined = combine(branches).query;
        return tail.isEmpty() ? combined : new QueryNode.Sorted(text, combined, tail);
    }

    Block block(PlainSelect select, Span span, Tail tail) throws Unreadable, Declined {
        List<SelectItem> items = items(select.getSelectItems());
        Span head = span.slice(0, start(span, EnumSet.allOf(Clause.class)));
        FromReader.Clause from = new FromReader(clean, terms, parser).read(select, head);
        return new Block(
                span,
                span.slice(1, items.get(0).span().from() - span.from()),
                select.getDistinct() == null
                        ? List.of()
                        : items(select.getDistinct().getOnSelectItems()).stream()
                                .map(SelectItem::value)
                                .toList(),
                items,
                from.span(),
                from.from(),
                terms.optional(select.getWhere()),
                grouping(
                        select, span.slice(start(span, AFTER_WHERE), tail.span().from() - span.from())),
                tail,
                null);
    }

    List<SelectItem> items(List<net.sf.jsqlparser.statement.select.SelectItem<?>> given) throws Unreadable, Declined {
        List<SelectItem> items = new ArrayList<>();
        for (var item : given) {
            Placed value = terms.read(item.getExpression());
            Span alias =
                    item.getAlias() == null ? null : clean.take(item.getAlias().getName());
            if (alias != null && !alias.isName(0) && !alias.is(0, TokenKind.STRING)) {
                throw new Unreadable(alias);
            }
            items.add(
                    alias == null
                            ? new SelectItem(value.span(), value.term(), null)
                            : new SelectItem(value.span().through(alias), value.term(), Identifier.at(alias, 0)));
        }
        return List.copyOf(items);
    }

    /** The tail with which a text ends. Each of its clauses is in one of these queries. */
    Tail tail(Span text, List<Select> holders) throws Unreadable, Declined {
        Span span = text.rest(start(text, OF_TAIL));
        Limit limit = first(holders, Select::getLimit);
        Offset offset = first(holders, Select::getOffset);
        Expression skipped = limit == null ? null : limit.getOffset();
        if (skipped != null && (offset != null || span.has(Feature.STRICT_GRAMMAR))) {
            throw new Declined(Parser.NOT_UNDERSTOOD);
        }
        List<Term> others = new ArrayList<>();
        for (Heading other : headings(span, EnumSet.of(Clause.OTHER))) {
            others.add(parser.opaque(other.span()));
        }
        return new Tail(
                span,
                terms.sortItems(first(holders, Select::getOrderByElements)),
                count(limit == null ? null : limit.getRowCount()),
                count(offset == null ? skipped : offset.getOffset()),
                List.copyOf(others));
    }

    private QueryNode branch(Select select, Span span) throws Unreadable, Declined {
        if (select instanceof ParenthesedSelect parentheses) {
            Expression stub = parentheses.getPlainSelect().getSelectItem(0).getExpression();
            return parser.query(clean.take(((Column) stub).getColumnName()));
        }
        PlainSelect plain = (PlainSelect) select;
        Declined.unless(
                start(span, span.is(0, "values") ? EnumSet.allOf(Clause.class) : OF_TAIL) == span.size(),
                Parser.NOT_UNDERSTOOD);
        return span.is(0, "values")
                ? new QueryNode.Values(
                        span,
                        Node.listOf(items(plain.getSelectItems()).stream()
                                .map(SelectItem::value)
                                .toList()))
                : block(plain, span, Tail.none(span));
    }

    /** {@code INTERSECT} binds more tightly than the others. */
    private static Branch combine(List<Branch> branches) {
        Branch left = null;
        for (int start = 0, end = 1; start < branches.size(); start = end++) {
            Branch right = branches.get(start);
            for (;
                    end < branches.size()
                            && right.span.gapTo(branches.get(end).span).is(0, "intersect");
                    end++) {
                right = pair(right, branches.get(end));
            }
            left = left == null ? right : pair(left, right);
        }
        return requireNonNull(left);
    }

    private static Branch pair(Branch left, Branch right) {
        Span words = left.span.gapTo(right.span);
        Span span = left.span.through(right.span);
        String operator = words.text(0).toUpperCase(Locale.ROOT) + (words.is(1, "all") ? " ALL" : "");
        return new Branch(span, new QueryNode.SetOperation(span, operator, left.query, right.query));
    }

    private Block.Grouping grouping(PlainSelect select, Span span) throws Unreadable, Declined {
        List<Window> windows = new ArrayList<>();
        for (WindowDefinition definition :
                Objects.requireNonNullElse(select.getWindowDefinitions(), List.<WindowDefinition>of())) {
            Span after = span.rest(clean.take(definition.getWindowName()).to() + 1 - span.from());
            windows.add(terms.window(after.slice(0, after.skip(0)), definition));
        }
        boolean isGrouped = select.getGroupBy() != null;
        return new Block.Grouping(
                span,
                isGrouped ? span.slice(2, start(span, EnumSet.of(Clause.HAVING, Clause.WINDOW))) : span.slice(0, 0),
                isGrouped ? Placed.terms(terms.list(select.getGroupBy().getGroupByExpressionList())) : List.of(),
                terms.optional(select.getHaving()),
                List.copyOf(windows));
    }

    private @Nullable Term count(@Nullable Expression expression) throws Unreadable, Declined {
        Term count = terms.optional(expression);
        return count instanceof Term.Column && COUNT_WORDS.contains(count.spelling())
                ? new Term.Word(count.span())
                : count;
    }

    /** The index in a text of the first of these clauses, or else its size. */
    private int start(Span text, Set<Clause> clauses) {
        List<Heading> found = headings(text, clauses);
        return found.isEmpty() ? text.size() : found.get(0).span().from() - text.from();
    }

    private List<Heading> headings(Span text, Set<Clause> clauses) {
        return clean.headings().stream()
                .filter(heading -> clauses.contains(heading.clause()) && text.contains(heading.span()))
                .toList();
    }

    private static <T> @Nullable T first(List<Select> selects, Function<Select, @Nullable T> part) {
        return selects.stream().map(part).filter(Objects::nonNull).findFirst().orElse(null);
    }
}
