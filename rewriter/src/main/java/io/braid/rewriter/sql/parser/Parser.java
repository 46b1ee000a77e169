package io.braid.rewriter.sql.parser;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.parser.Cleaner.Due;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Naming;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Statements;
import io.braid.rewriter.sql.syntax.Tail;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import io.braid.rewriter.sql.syntax.WithClauses;
import io.braid.rewriter.sql.syntax.WithQuery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/**
 * Parses a statement. Each query in it is {@linkplain CleanText cleaned} and given to JSqlParser by itself. Where that fails, the smallest
 * operand around the failure is hidden behind a name, and becomes {@link Term.Opaque}. Whether the statement is valid is for the source to say.
 */
public final class Parser {
    /** Longer statements are not parsed. */
    public static final int MAX_TOKENS = 20_000;

    static final String NOT_UNDERSTOOD = "a clause of the statement is not understood";

    private static final int MAX_LENGTH = 1 << 20;
    // Far more than a statement within the other limits takes, also on a busy machine.
    private static final Duration TIME_LIMIT = Duration.ofSeconds(10);
    private static final int MOST_HIDDEN = 100;
    // Keeps every recursion over nodes shallow.
    private static final int MAX_DEPTH = 700;
    private static final Set<String> RESERVED = Set.of(
            "and as asc between case desc distinct else from group having in is like not on or order then when where"
                    .split(" "));
    private static final Set<String> BEFORE_OTHER_NAME = Set.of("::", "as", "collate", ".");
    private static final Set<String> OPERAND_ENDS = Set.of(")", "]", "}", "asc", "desc");

    private final LongSupplier nanoTime;
    private final long deadline;
    // A failure has the operands around it read again.
    private final Map<Span, QueryNode> queries = new HashMap<>();
    private final Map<Span, Term> opaques = new HashMap<>();

    /** What follows a write's tables. */
    record Ending(@Nullable Term where, Tail tail) {}

    private interface Reading<T> {
        T read(QueryReader reader, Select select) throws Unreadable, Declined;
    }

    Parser(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.deadline = nanoTime.getAsLong() + TIME_LIMIT.toNanos();
    }

    /** Whether a statement is too long or nests too deeply to be parsed. */
    public static boolean isPastLimit(Span statement) {
        return statement.tokens().isTooDeep()
                || statement.size() > MAX_TOKENS
                || statement.tokens().text().length() > MAX_LENGTH;
    }

    public static Tree parse(Span statement, Naming naming) throws Declined {
        return new Parser(System::nanoTime).tree(statement, naming);
    }

    Tree tree(Span statement, Naming naming) throws Declined {
        String opaque = statement.tokens().opaqueReason();
        Declined.unless(opaque == null, "the statement is not parsed, because " + opaque);
        Declined.unless(!statement.isEmpty(), "the statement is empty");
        Declined.unless(
                !isPastLimit(statement),
                "the statement has more than " + MAX_TOKENS + " tokens or " + MAX_LENGTH + " characters");
        Declined.unless(!statement.mentions(";"), NOT_UNDERSTOOD);
        Declined.unless(isShallow(query(statement), MAX_DEPTH), "the statement nests too deeply");
        Tree tree = new Tree(query(statement), naming);
        // No table may be missing from the tree.
        long selects = IntStream.range(0, statement.size())
                .filter(i -> statement.is(i, "select") && !statement.is(i - 1, "as"))
                .count();
        Declined.unless(
                tree.root().all(Block.class).stream()
                                .filter(block -> !block.isWrite())
                                .count()
                        >= selects,
                NOT_UNDERSTOOD);
        return tree;
    }

    /** Reads a query, or a statement of any other kind. */
    QueryNode query(Span text) throws Declined {
        QueryNode query = queries.get(text);
        if (query == null) {
            query = statement(text);
            queries.put(text, query);
        }
        return query;
    }

    FromReader.Clause from(Span text) throws Declined {
        return read(text, "SELECT 1 FROM", Due.RELATION, (reader, select) -> {
            Declined.unless(reader.clean().headings().isEmpty(), NOT_UNDERSTOOD);
            return new FromReader(reader.clean(), reader.terms(), this).read((PlainSelect) select, text);
        });
    }

    List<SelectItem> items(Span text) throws Declined {
        return read(
                text,
                "SELECT",
                Due.OPERAND,
                (reader, select) -> reader.items(plain(select).getSelectItems()));
    }

    Ending ending(Span text) throws Declined {
        return text.isEmpty()
                ? new Ending(null, Tail.none(text))
                : read(
                        text,
                        "SELECT 1 FROM t",
                        Due.OPERATOR,
                        (reader, select) -> new Ending(
                                reader.terms().optional(plain(select).getWhere()), reader.tail(text, List.of(select))));
    }

    /** An expression, which is opaque if it is none. */
    Term term(Span text) throws Declined {
        if (text.isEmpty()
                || (!text.is(0, "case") && !text.is(0, TokenKind.SYMBOL) && Leaves.end(text, 0) == text.size())) {
            return leaf(text);
        }
        try {
            return read(text, "SELECT 1 FROM t WHERE", Due.OPERAND, (reader, select) -> {
                Declined.unless(reader.clean().headings().isEmpty(), NOT_UNDERSTOOD);
                return reader.terms().read(((PlainSelect) select).getWhere()).term();
            });
        } catch (Declined noExpression) {
            return opaque(text);
        }
    }

    /** What JSqlParser has been shown as one name. */
    Term leaf(Span text) throws Declined {
        if ((text.is(0, "(") || text.is(0, "[")) && text.skip(0) == text.size()) {
            return brackets(text, true);
        }
        if (text.isSequence(0, "array", "[") && text.skip(1) == text.size()) {
            return new Term.Operation(text, "array", terms(text.inside(1), true));
        }
        if (text.size() > 1 && Statements.isQuery(text)) {
            // It is all that a call's parentheses hold, as after EXISTS.
            return new Term.Subquery(text.widenedBy(1), query(text));
        }
        Term term = Leaves.term(text);
        return term != null ? term : opaque(text);
    }

    /** Finds in a text that is not understood whatever may be a column, a constant or a subquery. */
    Term opaque(Span text) throws Declined {
        Term known = opaques.get(text);
        if (known != null) {
            return known;
        }
        List<Node> parts = new ArrayList<>();
        for (int i = 0, end; i < text.size(); i = end) {
            end = text.is(i, "case") ? i + 1 : Leaves.end(text, i);
            Span token = text.slice(i, end);
            if (token.is(0, "(") || token.is(0, "[") || token.is(0, "{")) {
                parts.add(brackets(token, !text.isName(i - 1)));
            } else if (!token.is(0, TokenKind.SYMBOL)
                    && !token.isAny(0, RESERVED)
                    && !text.isAny(i - 1, BEFORE_OTHER_NAME)
                    && !(token.isName(0) && text.is(end, "("))) {
                parts.add(requireNonNull(Leaves.term(token)));
            }
        }
        opaques.put(text, new Term.Opaque(text, List.copyOf(parts)));
        return requireNonNull(opaques.get(text));
    }

    /** The index at which the query or the write at the start of a text ends, and the statement around it goes on. */
    static int endOfBody(Span text) {
        int end = 0;
        while (end < text.size() && !goesOnAt(text, end)) {
            end = text.skip(end);
        }
        return end;
    }

    private static boolean goesOnAt(Span text, int i) {
        boolean followsOperand = text.isAny(i - 1, OPERAND_ENDS)
                || (!text.is(i - 1, TokenKind.SYMBOL) && !text.isAny(i - 1, RESERVED) && !text.is(i - 1, "select"));
        return text.isSequence(i, "on", "duplicate", "key")
                || (text.isSequence(i, "on", "conflict")
                        && (text.is(i + 2, "(") || text.is(i + 2, "do") || text.is(i + 2, "on")))
                || text.isSequence(i, "with", "data")
                || text.isSequence(i, "with", "no", "data")
                || (text.is(i, "returning") && followsOperand && Keywords.startsOperand(text, i + 1));
    }

    private QueryNode statement(Span text) throws Declined {
        List<Span> definitions = WithClauses.queries(text);
        if (!definitions.isEmpty()) {
            List<WithQuery> all = new ArrayList<>();
            for (Span definition : definitions) {
                Span rest = definition.rest(definition.is(1, "(") ? definition.skip(1) : 1);
                all.add(new WithQuery(
                        definition,
                        Identifier.at(definition, 0),
                        Relations.names(definition, 1),
                        WithClauses.isRecursive(text),
                        query(rest.inside(rest.find("(")))));
            }
            return new QueryNode.With(
                    text,
                    List.copyOf(all),
                    query(text.rest(definitions.get(definitions.size() - 1).to() - text.from())));
        }
        if (text.is(0, "(") && text.skip(0) == text.size()) {
            return query(text.inside(0));
        }
        if (Writes.isWrite(text)) {
            return new Writes(this).read(text);
        }
        if (Statements.isQuery(text)) {
            return read(text, "", Due.QUERY, QueryReader::query);
        }
        int start = Statements.queryAfter(text, 1);
        Span body = text.rest(Math.max(0, start));
        body = body.slice(0, endOfBody(body));
        Declined.unless(text.isName(0) && !readsWholeTable(text), NOT_UNDERSTOOD);
        return new QueryNode.Command(
                text,
                start > 0 && Statements.isQuery(body)
                        ? List.of(query(body), opaque(text.rest(body.to() - text.from())))
                        : List.of(opaque(text)));
    }

    /** {@code TABLE t} is a query with no block. */
    private static boolean readsWholeTable(Span text) {
        return IntStream.iterate(1, i -> i < text.size(), text::skip)
                .anyMatch(i -> text.is(i, "table") && (text.is(i - 1, "as") || Statements.followsSetOperator(text, i)));
    }

    /** After a word that is not understood, brackets may hold anything, such as the columns of {@code JSON_TABLE}. */
    private Term brackets(Span text, boolean holdsTerms) throws Declined {
        Span inside = text.inside(0);
        if (Statements.isQuery(inside)) {
            return new Term.Subquery(text, query(inside));
        }
        return new Term.Operation(text, "row", terms(inside, holdsTerms));
    }

    private List<Term> terms(Span list, boolean areUnderstood) throws Declined {
        List<Term> parts = new ArrayList<>();
        for (Span part : list.isEmpty() ? List.<Span>of() : list.split(",")) {
            parts.add(areUnderstood ? term(part) : opaque(part));
        }
        return List.copyOf(parts);
    }

    private static PlainSelect plain(Select select) throws Declined {
        Declined.unless(select instanceof PlainSelect, NOT_UNDERSTOOD);
        return (PlainSelect) select;
    }

    private <T> T read(Span text, String prefix, Due due, Reading<T> reading) throws Declined {
        Map<Integer, Span> hidden = new HashMap<>();
        for (int failures = 0; ; failures++) {
            CleanText clean = Cleaner.clean(text, prefix, due, hidden);
            try {
                Select select = Grammar.parse(clean, () -> nanoTime.getAsLong() - deadline > 0);
                T result = reading.read(
                        new QueryReader(clean, new TermReader(clean, hidden.values(), this), this), select);
                clean.requireAllRead();
                return result;
            } catch (Unreadable failure) {
                Span operand = failures < MOST_HIDDEN ? clean.operandAround(failure.place(), hidden.values()) : null;
                if (operand == null) {
                    throw new Declined(NOT_UNDERSTOOD);
                }
                hidden.put(operand.from(), operand);
            }
        }
    }

    private static boolean isShallow(Node node, int levels) {
        for (Node child : node.children()) {
            if (levels == 0 || !isShallow(child, levels - 1)) {
                return false;
            }
        }
        return true;
    }
}
