package io.braid.rewriter.sql.parser;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.LexicalRules.Feature;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.From.JoinType;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Term;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.PlainSelect;
import org.jspecify.annotations.Nullable;

/** Nests the joins that JSqlParser lists. In {@code a LEFT JOIN b JOIN c ON x ON y}, each condition closes the latest join that needs one. */
final class FromReader {
    private static final Pattern PLAIN_JOIN = Pattern.compile("((inner|cross|(left|right|full)( outer)?) )?join");

    private final CleanText clean;
    private final TermReader terms;
    private final Parser parser;
    private final Deque<Open> open = new ArrayDeque<>();
    // All before the latest comma, which binds more loosely than JOIN.
    private @Nullable Clause listed;
    private @Nullable Clause current;

    /** A part of a {@code FROM} clause, and its place with any parentheses. */
    record Clause(Span span, From from) {}

    /** A join that still lacks its condition. */
    private record Open(Clause left, Span words) {}

    FromReader(CleanText clean, TermReader terms, Parser parser) {
        this.clean = clean;
        this.terms = terms;
        this.parser = parser;
    }

    /** {@code head} is the query up to its {@code WHERE} clause. */
    Clause read(PlainSelect select, Span head) throws Unreadable, Declined {
        if (select.getFromItem() == null) {
            Span nowhere = head.rest(head.size());
            return new Clause(nowhere, new From.None(nowhere));
        }
        add(select.getFromItem(), select.getJoins());
        return endItem();
    }

    static Clause crossed(Clause left, Clause right) {
        Span span = left.span.through(right.span);
        return new Clause(
                span,
                new From.Join(
                        span,
                        left.span.gapTo(right.span),
                        JoinType.INNER,
                        JoinType.INNER,
                        left.from,
                        right.from,
                        null,
                        List.of()));
    }

    private void add(FromItem first, @Nullable List<Join> joins) throws Unreadable, Declined {
        if (first instanceof ParenthesedFromItem nested) {
            add(nested.getFromItem(), nested.getJoins());
        } else {
            addRelation(((Table) first).getName());
        }
        for (Join join : joins == null ? List.<Join>of() : joins) {
            add(join.getFromItem(), null);
            for (Expression condition : join.getOnExpressions()) {
                addCondition(condition);
            }
        }
    }

    private void addRelation(String name) throws Declined {
        Span words = clean.before(name);
        if (current != null && words.is(0, ",")) {
            listed = endItem();
        } else if (current != null) {
            closeIfComplete();
            open.push(new Open(current, words));
        }
        Span span = clean.take(name);
        current = new Clause(span, Relations.read(span, parser));
    }

    private void addCondition(Expression condition) throws Unreadable, Declined {
        Declined.unless(!open.isEmpty(), Parser.NOT_UNDERSTOOD);
        if (condition instanceof Column name
                && clean.before(name.getColumnName()).isEmpty()) {
            Span using = clean.take(name.getColumnName());
            close(using, null, Relations.names(using, 1));
        } else {
            Placed on = terms.read(condition);
            close(on.span(), on.term(), List.of());
        }
    }

    private Clause endItem() throws Declined {
        closeIfComplete();
        Declined.unless(open.isEmpty(), Parser.NOT_UNDERSTOOD);
        return listed == null ? requireNonNull(current) : crossed(listed, requireNonNull(current));
    }

    private void closeIfComplete() {
        Open latest = open.peek();
        if (latest != null && !needsCondition(latest.words)) {
            close(requireNonNull(current).span, null, List.of());
        }
    }

    private void close(Span last, @Nullable Term on, List<Identifier> using) {
        Open join = open.pop();
        Span span = join.left.span.through(last);
        JoinType sides = sides(join.words);
        JoinType type = using.isEmpty() && isPlain(join.words) ? sides : JoinType.OTHER;
        current = new Clause(
                span,
                new From.Join(span, join.words, type, sides, join.left.from, requireNonNull(current).from, on, using));
    }

    private static boolean needsCondition(Span words) {
        return isPlain(words)
                && (sides(words) != JoinType.INNER || (!words.is(0, "cross") && words.has(Feature.STRICT_GRAMMAR)));
    }

    private static boolean isPlain(Span words) {
        return PLAIN_JOIN.matcher(Keywords.spelling(words)).matches();
    }

    private static JoinType sides(Span words) {
        return Stream.of(JoinType.LEFT, JoinType.RIGHT, JoinType.FULL)
                .filter(side -> words.mentions(side.name().toLowerCase(Locale.ROOT)))
                .findFirst()
                .orElse(JoinType.INNER);
    }
}
