package io.braid.rewriter.query.ilike;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Operand;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One {@code subject [NOT] ILIKE pattern [ESCAPE escape]} in a statement.
 */
public record Ilike(
        Span subject,
        boolean negated,
        Span pattern,
        @Nullable Span escape) {
    private static final Set<String> DATA_STATEMENTS =
            Set.of("select", "with", "(", "insert", "replace", "update", "delete", "set", "do", "call");
    private static final Set<String> NOT_A_SUBJECT = Set.of(
            "low_priority",
            "high_priority",
            "delayed",
            "quick",
            "distinctrow",
            "sql_cache",
            "sql_no_cache",
            "sql_calc_found_rows",
            "sql_small_result",
            "sql_big_result",
            "sql_buffer_result");

    /** Finds the operators, inner ones first. The word alone is not enough: it can name a column or a table. */
    public static List<Ilike> findAll(Span statement) {
        List<Ilike> found = new ArrayList<>();
        boolean command = statement.is(0, "do") || statement.is(0, "call");
        find(command ? statement.rest(1) : statement, statement.isAny(0, DATA_STATEMENTS), found);
        found.sort(Comparator.comparingInt(ilike -> ilike.span().size()));
        return found;
    }

    public Span span() {
        return subject.through(escape != null ? escape : pattern);
    }

    /** Walks one level of brackets from operand to operand. */
    private static void find(Span level, boolean startsInData, List<Ilike> found) {
        boolean inData = startsInData;
        int operandsFrom = 0;
        for (int i = 0; i < level.size(); i = level.skip(i)) {
            inData |= level.is(i, "select") || level.is(i, "where");
            if (level.skip(i) > i + 1) {
                find(level.slice(i + 1, level.skip(i) - 1), inData, found);
            }
            int end = inData && i >= operandsFrom && !level.isAny(i, NOT_A_SUBJECT) ? Operand.end(level, i) : -1;
            if (end >= 0) {
                operandsFrom = end;
                after(level, i, end).ifPresent(found::add);
            }
        }
    }

    private static Optional<Ilike> after(Span level, int start, int subjectEnd) {
        boolean negated = level.is(subjectEnd, "not");
        int keyword = negated ? subjectEnd + 1 : subjectEnd;
        int patternEnd = level.is(keyword, "ilike") ? Operand.end(level, keyword + 1) : -1;
        if (patternEnd < 0) {
            return Optional.empty();
        }
        int escapeEnd = level.is(patternEnd, "escape") ? Operand.end(level, patternEnd + 1) : -1;
        return Optional.of(new Ilike(
                level.slice(start, subjectEnd),
                negated,
                level.slice(keyword + 1, patternEnd),
                escapeEnd < 0 ? null : level.slice(patternEnd + 1, escapeEnd)));
    }
}
