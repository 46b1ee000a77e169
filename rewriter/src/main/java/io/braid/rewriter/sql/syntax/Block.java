package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One {@code SELECT}, at any depth of a statement; or an {@code UPDATE}, {@code DELETE} or {@code MERGE}, which has no items.
 *
 * @param modifiers what stands between {@code SELECT} and the first item, such as {@code DISTINCT}
 * @param fromClause what follows {@code FROM}, with any parentheses that {@code from} leaves out
 */
public record Block(
        Span span,
        Span modifiers,
        List<Term> distinctOn,
        List<SelectItem> items,
        Span fromClause,
        From from,
        @Nullable Term where,
        Grouping grouping,
        Tail tail,
        @Nullable Write write)
        implements QueryNode {
    /**
     * The clauses {@code GROUP BY}, {@code HAVING} and {@code WINDOW}.
     *
     * @param list what follows {@code GROUP BY}
     */
    public record Grouping(
            Span span, Span list, List<Term> keys, @Nullable Term having, List<Window> windows) {
        /** Whether it groups in several ways at once. */
        public boolean hasSets() {
            return Stream.of("rollup", "cube", "grouping").anyMatch(span::mentions);
        }
    }

    /**
     * What a write does with the rows that it finds.
     *
     * @param deleted the tables that MySQL's {@code DELETE} lists
     * @param actions the conditions and the inserts of a {@code MERGE}
     */
    public record Write(
            List<Identifier> deleted, List<Assignment> assignments, List<Term> actions, List<SelectItem> returning) {}

    @Override
    public List<Node> children() {
        return Node.listOf(
                distinctOn,
                items,
                from,
                where,
                afterWhere(),
                write == null ? null : write.assignments,
                write == null ? null : write.actions,
                returning());
    }

    public boolean isWrite() {
        return write != null;
    }

    public List<SelectItem> returning() {
        return write == null ? List.of() : write.returning;
    }

    /** {@code SELECT} with the comments after it, and without its modifiers. */
    public String keyword() {
        String typed = span.tokens().text().substring(span.startOffset(0), span.startOffset(1));
        // A line comment needs its line break.
        return typed.stripTrailing().length() == span.text(0).length() ? span.text(0) : typed;
    }

    public Span selectList() {
        return items.get(0).span().through(items.get(items.size() - 1).span());
    }

    /** Its modifiers and its select list. */
    public Span projection() {
        return modifiers.through(selectList());
    }

    public boolean hasStar() {
        return items.stream().anyMatch(SelectItem::isStar);
    }

    /** Whether its only modifier is {@code DISTINCT}. */
    public boolean isDistinct() {
        return modifiers.size() == 1 && modifiers.is(0, "distinct");
    }

    /** Whether it has no modifier but {@code ALL}. */
    public boolean keepsAllRows() {
        return modifiers.isEmpty() || (modifiers.size() == 1 && modifiers.is(0, "all"));
    }

    /** The count of {@code TOP n}, if that is its only modifier. */
    public @Nullable Term top() {
        Span count = modifiers.is(0, "top") ? modifiers.slice(modifiers.is(1, "(") ? 2 : 1, modifiers.size()) : null;
        if (count == null || count.size() != (modifiers.is(1, "(") ? 2 : 1)) {
            return null;
        }
        return count.is(0, TokenKind.PARAMETER)
                ? new Term.Parameter(count.slice(0, 1), count.parameter(0))
                : new Term.Literal(count.slice(0, 1), Term.Literal.Kind.NUMBER);
    }

    public boolean isGrouped() {
        return !grouping.keys.isEmpty();
    }

    /** All that follows its {@code WHERE} clause, or the place of one. */
    public Span ending() {
        return grouping.span.through(tail.span());
    }

    /** Its {@link #fromClause} with any {@code WHERE} clause. */
    public Span filtered() {
        return new Span(span.tokens(), fromClause.from(), ending().from());
    }

    /** As {@link #filtered}, with the word {@code FROM} by which its tables are found. */
    public Span fromOn() {
        return new Span(span.tokens(), fromClause.from() - 1, ending().from());
    }

    /** The nodes of its {@link #ending}. */
    public List<Node> afterWhere() {
        return Node.listOf(grouping.keys, grouping.having, grouping.windows, tail.nodes());
    }

    /** Its tail, provided that it does no more after {@code WHERE} than {@linkplain Tail#requirePlain sort and limit}. */
    public Tail requirePlainEnding() throws Declined {
        Declined.unless(grouping.span.isEmpty(), "the source must compute " + ending());
        return tail.requirePlain();
    }

    public List<Term> conjuncts() {
        return where == null ? List.of() : where.conjuncts();
    }

    /** Those of its {@code WHERE} clause and of all its joins. */
    public List<Term> conditions() {
        return Stream.concat(conjuncts().stream(), from.joins().stream().flatMap(join -> join.conjuncts().stream()))
                .toList();
    }

    /** Those that hold for each row that it keeps: of its {@code WHERE} clause, and of the inner joins that no outer join is around. */
    public List<Term> holding() {
        Stream<Term> ofJoins = from.neverNullExtended().stream()
                .flatMap(part -> part instanceof From.Join join && join.type() == From.JoinType.INNER
                        ? join.conjuncts().stream()
                        : Stream.empty());
        return Stream.concat(conjuncts().stream(), ofJoins).toList();
    }

    /** Whether it has a condition such as {@code 1 = 0}, by which tools learn a query's columns. */
    public boolean findsNoRows() {
        return conjuncts().stream().anyMatch(conjunct -> {
            List<Long> numbers = conjunct.sidesOf("=", "<>").stream()
                    .flatMap(side -> side.count().stream().boxed())
                    .toList();
            return conjunct.spelling().equals("false")
                    || (numbers.size() == 2 && numbers.get(0).equals(numbers.get(1)) == conjunct.is("<>"));
        });
    }

    /** The item at the position that a key gives, if no star comes before it. */
    public @Nullable SelectItem itemAt(Term key) {
        long position = key.count().orElse(0);
        return position > 0
                        && position <= items.size()
                        && items.stream().limit(position).noneMatch(SelectItem::isStar)
                ? items.get((int) position - 1)
                : null;
    }

    /** The items whose alias a key is. */
    public List<SelectItem> itemsNamed(Term key, Naming naming) {
        Identifier name = key.bareName();
        return items.stream()
                .filter(item -> name != null && item.alias() != null && naming.areSame(item.alias(), name))
                .toList();
    }

    /** By its place alone, so that a map need not walk all its nodes. */
    @Override
    public int hashCode() {
        return span.hashCode();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Block block && span.equals(block.span);
    }
}
