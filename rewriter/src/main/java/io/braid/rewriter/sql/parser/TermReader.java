package io.braid.rewriter.sql.parser;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.TypeName;
import io.braid.rewriter.sql.syntax.Window;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.WindowDefinition;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.OrderByElement;
import org.jspecify.annotations.Nullable;

/** Turns JSqlParser's expressions into terms. */
record TermReader(CleanText clean, Collection<Span> hidden, Parser parser) {
    private static final Set<String> OPERATORS = Set.of("exists", "row", "array");
    private static final Set<String> BEGIN_WITH_WORD = Set.of("extract", "timestampadd", "timestampdiff", "get_format");

    Placed read(Expression expression) throws Unreadable, Declined {
        List<Placed> operands = new ArrayList<>();
        Deque<Expression> waiting = new ArrayDeque<>(List.of(expression));
        while (!waiting.isEmpty()) {
            Expression next = waiting.pop();
            if (next instanceof BinaryExpression binary) {
                waiting.push(binary.getRightExpression());
                waiting.push(binary.getLeftExpression());
            } else {
                operands.add(operand(next));
            }
        }
        return OperatorRun.group(clean, operands);
    }

    @Nullable
    Term optional(@Nullable Expression expression) throws Unreadable, Declined {
        return expression == null ? null : read(expression).term();
    }

    List<Placed> list(@Nullable List<? extends @Nullable Expression> expressions) throws Unreadable, Declined {
        List<Placed> all = new ArrayList<>();
        for (Expression expression : expressions == null ? List.<Expression>of() : expressions) {
            if (expression != null) {
                all.add(read(expression));
            }
        }
        return all;
    }

    List<SortItem> sortItems(@Nullable List<OrderByElement> elements) throws Unreadable, Declined {
        List<SortItem> items = new ArrayList<>();
        for (OrderByElement element : elements == null ? List.<OrderByElement>of() : elements) {
            Placed key = read(element.getExpression());
            int words = (element.isAscDescPresent() ? 1 : 0) + (element.getNullOrdering() != null ? 2 : 0);
            Span direction = key.span().slice(key.span().size(), key.span().size() + words);
            items.add(new SortItem(key.span().through(direction), key.term(), direction));
        }
        return List.copyOf(items);
    }

    /** {@code span} is its name or its parentheses. */
    Window window(Span span, WindowDefinition definition) throws Unreadable, Declined {
        ExpressionList<?> keys = definition.getPartitionExpressionList();
        List<Placed> partitionBy = list(keys);
        List<SortItem> orderBy = sortItems(definition.getOrderByElements());
        Span inside = span.is(0, "(") ? span.inside(0) : span;
        int end = Stream.concat(
                        partitionBy.stream().map(Placed::span), orderBy.stream().map(SortItem::span))
                .mapToInt(part -> part.to() - inside.from())
                .max()
                .orElse(0);
        boolean refersToAnother = !span.is(0, "(") || Cleaner.namesWindow(inside);
        return new Window(
                span,
                refersToAnother,
                Placed.terms(partitionBy),
                orderBy,
                inside.rest(Math.max(end, refersToAnother ? 1 : 0)));
    }

    private Placed operand(Expression expression) throws Unreadable, Declined {
        if (expression instanceof Column name) {
            Span span = clean.take(name.getColumnName());
            return new Placed(span, hidden.contains(span) ? parser.opaque(span) : parser.leaf(span));
        }
        if (expression instanceof CaseExpression choice) {
            return Placed.bare(choice(choice));
        }
        if (expression instanceof Function call) {
            Span span = clean.take(call.getName());
            List<Placed> arguments = list(call.getParameters());
            List<SortItem> orderBy = sortItems(call.getOrderByElements());
            return new Placed(
                    span,
                    span.isName(0)
                            ? call(span, arguments, orderBy, false, null, null)
                            : brackets(span, arguments, orderBy));
        }
        if (expression instanceof AnalyticExpression call) {
            return Placed.bare(analytic(call));
        }
        throw new Unreadable(clean.source());
    }

    private Term choice(CaseExpression choice) throws Unreadable, Declined {
        List<Term> tests = new ArrayList<>();
        List<Term> results = new ArrayList<>();
        for (WhenClause branch : choice.getWhenClauses()) {
            tests.add(read(branch.getWhenExpression()).term());
            results.add(read(branch.getThenExpression()).term());
        }
        return new Term.Case(
                clean.at(choice.getASTNode().jjtGetFirstToken().absoluteBegin - 1),
                optional(choice.getSwitchExpression()),
                List.copyOf(tests),
                List.copyOf(results),
                optional(choice.getElseExpression()));
    }

    private Term analytic(AnalyticExpression call) throws Unreadable, Declined {
        Span span = clean.take(call.getName());
        if (call.getType() == AnalyticType.WITHIN_GROUP_OVER) {
            throw new Unreadable(span);
        }
        boolean isWithinGroup = call.getType() == AnalyticType.WITHIN_GROUP;
        int over = span.rest(1).find("over") + 1;
        return call(
                span,
                list(Arrays.asList(call.getExpression(), call.getOffset(), call.getDefaultValue())),
                sortItems(isWithinGroup ? call.getOrderByElements() : call.getFuncOrderBy()),
                isWithinGroup,
                optional(call.getFilterExpression()),
                over > 0 ? window(span.rest(over + 1), call.getWindowDefinition()) : null);
    }

    private static Term brackets(Span span, List<Placed> parts, List<SortItem> orderBy) throws Unreadable {
        String keywords = keywords(span.inside(0), parts);
        if (!orderBy.isEmpty() || !keywords.equals(span.is(0, "{") ? "fn" : "")) {
            throw new Unreadable(span);
        }
        if (span.is(0, "(")) {
            return parts.size() == 1 ? parts.get(0).term() : new Term.Operation(span, "row", Placed.terms(parts));
        }
        return new Term.Operation(span, span.is(0, "[") ? "array" : "fn", Placed.terms(parts));
    }

    private static Term call(
            Span span,
            List<Placed> given,
            List<SortItem> orderBy,
            boolean isWithinGroup,
            @Nullable Term filter,
            @Nullable Window window) {
        int start = span.isSequence(0, "grouping", "sets") ? 1 : 0;
        int open = Name.end(span, start);
        Span inside = span.inside(open);
        String keywords = keywords(inside, given);
        List<Term> arguments = new ArrayList<>(Placed.terms(given));
        if (open == 1 && span.isAny(0, BEGIN_WITH_WORD)) {
            takeForWord(arguments, 0);
        } else if (keywords.equals("using")) {
            takeForWord(arguments, arguments.size() - 1);
        }
        Term.Call call = new Term.Call(
                span,
                new Name(span.slice(start, open)),
                keywords,
                List.copyOf(arguments),
                orderBy,
                isWithinGroup,
                filter,
                window);
        if (call.isPlain() && call.function().equals("cast") && given.size() == 1 && keywords.startsWith("as ")) {
            return new Term.Cast(
                    span,
                    arguments.get(0),
                    new TypeName(inside.rest(given.get(0).span().to() + 1 - inside.from())));
        }
        return call.isPlain() && keywords.isEmpty() && OPERATORS.contains(call.function())
                ? new Term.Operation(span, call.function(), call.arguments())
                : call;
    }

    private static void takeForWord(List<Term> arguments, int index) {
        if (!arguments.isEmpty() && arguments.get(index).bareName() != null) {
            arguments.set(index, new Term.Word(arguments.get(index).span()));
        }
    }

    /** The words that stand around some arguments, up to any {@code ORDER BY}. */
    private static String keywords(Span inside, List<Placed> arguments) {
        List<String> words = new ArrayList<>();
        Iterator<Placed> next = arguments.iterator();
        Span argument = next.hasNext() ? next.next().span() : null;
        for (int i = 0; i < inside.size() && !inside.isSequence(i, "order", "by"); ) {
            if (argument != null && argument.from() <= inside.from() + i) {
                i = argument.to() - inside.from();
                argument = next.hasNext() ? next.next().span() : null;
            } else {
                if (!inside.is(i, TokenKind.SYMBOL) || inside.is(i, ",")) {
                    words.add(inside.lowerText(i));
                }
                i++;
            }
        }
        return words.stream().allMatch(","::equals) ? "" : String.join(" ", words);
    }
}
