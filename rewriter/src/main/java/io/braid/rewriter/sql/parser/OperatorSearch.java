package io.braid.rewriter.sql.parser;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the uses of one operator in a statement of any kind and size. It parses only the operands around each. */
public final class OperatorSearch {
    private static final Set<String> WITH_EXPRESSIONS =
            Set.of("select with ( insert replace update delete set do call".split(" "));
    private static final Set<String> BOUNDS = Set.of(
            (", ; && := and as asc between by delayed desc distinct distinctrow else from having high_priority ignore into join "
                            + "low_priority on or quick recursive return returning select separator set sql_big_result sql_buffer_result sql_cache "
                            + "sql_calc_found_rows sql_no_cache sql_small_result then using when where with xor")
                    .split(" "));

    private final Parser parser = new Parser(System::nanoTime);
    private final String word;
    private final int start;
    private final Map<Span, Term.Operation> found = new LinkedHashMap<>();

    private OperatorSearch(String word, int start) {
        this.word = word;
        this.start = start;
    }

    /** The operations that have this word, or {@code NOT} and this word. In a definition it is a name, up to any query or filter. */
    public static List<Term.Operation> find(String word, Span statement) {
        int start = 0;
        while (!statement.isAny(0, WITH_EXPRESSIONS)
                && start < statement.size()
                && !statement.is(start, "select")
                && !statement.is(start, "where")) {
            start++;
        }
        OperatorSearch search = new OperatorSearch(word, statement.from() + start);
        search.walk(statement.rest(statement.isName(0) ? 1 : 0));
        return List.copyOf(search.found.values());
    }

    private void walk(Span level) {
        int first = 0;
        boolean hasWord = false;
        for (int i = 0; i < level.size(); i = level.skip(i)) {
            walk(level.inside(i));
            boolean endsOperand = hasWord
                    && (Keywords.endOfJoin(level, i) >= 0
                            || (!level.is(i - 1, word) && Keywords.clauseAt(level, i) != null));
            if (level.isAny(i, BOUNDS) || endsOperand) {
                read(level.slice(first, i), hasWord);
                first = i + 1;
                hasWord = false;
            }
            hasWord |= level.is(i, word) && level.from() + i > start;
        }
        read(level.rest(first), hasWord);
    }

    private void read(Span operand, boolean hasWord) {
        try {
            for (SelectItem item : hasWord ? parser.items(operand) : List.<SelectItem>of()) {
                item.all(Term.Operation.class).stream()
                        .filter(operation -> operation.is(word) || operation.is("not " + word))
                        .forEach(operation -> found.put(operation.span(), operation));
            }
        } catch (Declined noExpression) {
            // The source says what is wrong with it.
        }
    }
}
