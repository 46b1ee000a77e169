package io.braid.rewriter.sql.parser;

import io.braid.rewriter.sql.lexer.Span;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The text that JSqlParser is given for one query, and the way back from it to the user's tokens.
 *
 * <pre>
 * SELECT -a.x, (b, 2) &lt;@ c FROM t a LEFT JOIN (SELECT …) s ON a.j-&gt;&gt;'k' IS NULL
 * SELECT n2 , n4 ( n6 , n8 ) + n11 FROM n13 JOIN n15 ON n17 + n19
 * </pre>
 *
 * JSqlParser reserves words that the servers do not, lacks half of PostgreSQL's operators and groups some others wrongly. So each name,
 * constant, relation and subquery is a name that gives its own place, each operator between operands is {@code +}, and each bracket is a
 * call. The other operators are left out until {@link OperatorRun} groups them all.
 */
final class CleanText {
    enum Role {
        NAME,
        OPERATOR,
        /** It ends the operand before it: a comma, a keyword or a logical operator. */
        BOUNDARY,
        OPEN,
        CLOSE
    }

    /** {@code text} is empty for tokens that JSqlParser is not shown. */
    record Piece(Role role, String text, Span span) {}

    /** The keywords of a clause, or the whole of an {@link Keywords.Clause#OTHER other} one. */
    record Heading(Keywords.Clause clause, Span span) {}

    private final Span source;
    private final StringBuilder text;
    private final List<Piece> pieces = new ArrayList<>();
    private final List<Integer> offsets = new ArrayList<>();
    private final List<Heading> headings = new ArrayList<>();
    private final Map<Integer, Operator> operators = new HashMap<>();
    private final BitSet unread = new BitSet();

    CleanText(Span source, String prefix) {
        this.source = source;
        this.text = new StringBuilder(prefix);
    }

    Span source() {
        return source;
    }

    void add(Role role, String words, Span span) {
        offsets.add(text.append(' ').length());
        text.append(words);
        pieces.add(new Piece(role, words, span));
    }

    void addName(Span span) {
        unread.set(pieces.size());
        add(Role.NAME, "n" + pieces.size(), span);
    }

    void add(Operator operator, Role role) {
        operators.put(operator.span().from(), operator);
        add(role, operator.form() == Operator.Form.INFIX ? "+" : "", operator.span());
    }

    void add(Heading heading, String words) {
        headings.add(heading);
        add(Role.BOUNDARY, words, heading.span());
    }

    List<Heading> headings() {
        return headings;
    }

    @Nullable
    Operator operatorAt(int token) {
        return operators.get(token);
    }

    /** The tokens that one of its names stands for, which now count as read. */
    Span take(String name) {
        int index = Integer.parseInt(name.substring(1));
        unread.clear(index);
        return pieces.get(index).span;
    }

    /** The tokens of the piece before one of its names. */
    Span before(String name) {
        int index = Integer.parseInt(name.substring(1));
        return index == 0 ? source.slice(0, 0) : pieces.get(index - 1).span;
    }

    /** The tokens of the piece at a character of the text. */
    Span at(int offset) {
        int found = Collections.binarySearch(offsets, offset);
        return pieces.isEmpty() ? source : pieces.get(Math.max(0, found >= 0 ? found : -found - 2)).span;
    }

    /** JSqlParser accepts more than the tree has room for, and none of that may be lost. */
    void requireAllRead() throws Unreadable {
        if (!unread.isEmpty()) {
            throw new Unreadable(pieces.get(unread.nextSetBit(0)).span);
        }
    }

    /** The smallest operand at or before a token that is not yet hidden, or null if there is none. */
    @Nullable
    Span operandAround(Span token, Collection<Span> hidden) {
        int index = pieces.size() - 1;
        while (index > 0 && pieces.get(index).span.from() > token.from()) {
            index--;
        }
        while (index >= 0) {
            Role role = pieces.get(index).role;
            int first = edge(role == Role.BOUNDARY || role == Role.CLOSE ? index - 1 : index, -1) + 1;
            int last = edge(first, 1) - 1;
            if (first <= last) {
                int end = pieces.subList(first, last + 1).stream()
                        .mapToInt(piece -> piece.span.to())
                        .max()
                        .orElseThrow();
                Span operand = new Span(source.tokens(), pieces.get(first).span.from(), end);
                if (!operand.isEmpty() && !hidden.contains(operand)) {
                    return operand;
                }
            }
            index = opening(first - 1);
        }
        return null;
    }

    /** The first piece from this one on, in a direction, that bounds an operand at this one's depth. */
    private int edge(int start, int step) {
        Role deeper = step > 0 ? Role.OPEN : Role.CLOSE;
        int depth = 0;
        int index = start;
        for (; index >= 0 && index < pieces.size(); index += step) {
            Role role = pieces.get(index).role;
            if (role == deeper) {
                depth++;
            } else if (role == Role.OPEN || role == Role.CLOSE) {
                boolean isOwn = step < 0 && index == start;
                if (depth == 0 && !isOwn) {
                    break;
                }
                depth = Math.max(0, depth - 1);
            } else if (role == Role.BOUNDARY && depth == 0) {
                break;
            }
        }
        return index;
    }

    /** The piece that opens the bracket which this one is in, or -1. */
    private int opening(int start) {
        int index = start;
        for (int depth = 0; index >= 0 && (depth > 0 || pieces.get(index).role != Role.OPEN); index--) {
            depth += pieces.get(index).role == Role.CLOSE ? 1 : 0;
            depth -= pieces.get(index).role == Role.OPEN ? 1 : 0;
        }
        return index;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
