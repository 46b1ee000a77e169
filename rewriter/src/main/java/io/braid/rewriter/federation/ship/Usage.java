package io.braid.rewriter.federation.ship;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Clauses;
import io.braid.rewriter.sql.syntax.Operand;
import io.braid.rewriter.sql.syntax.Tree;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a statement does with a value, by the tokens around it.
 *
 * @param others the operands that it is compared with, or null if they cannot be told
 */
record Usage(Kind kind, @Nullable List<Span> others) {
    private static final Set<String> ORDERS = Set.of("<", "<=", ">", ">=");
    private static final Set<String> EQUALITIES = Set.of("=", "<>", "!=", "<=>");
    private static final Set<String> LISTS =
            Set.of("select", "by", "from", "where", "having", "on", "set", "returning", "limit");
    private static final Set<String> BEFORE_ITEM =
            Set.of(("select by all distinct distinctrow high_priority straight_join sql_small_result "
                            + "sql_big_result sql_buffer_result sql_cache sql_no_cache sql_calc_found_rows")
                    .split(" "));
    private static final Set<String> BEFORE_CONDITION = Set.of("where", "on", "having", "and", "or", "not", "when");
    private static final Set<String> AFTER_OPERAND = Set.of(
            ("and or then when else end as from asc desc nulls rows range groups where group having order limit offset "
                            + "fetch for window union intersect except join inner left right full cross natural on returning into with separator , ) ]")
                    .split(" "));

    enum Kind {
        SELECTED,
        SORTED,
        /** By {@code WITHIN GROUP}, whose function may give the sort key itself. */
        SORTED_FOR_VALUE,
        GROUPED,
        COMPARED_BY_ORDER,
        COMPARED,
        CONDITION,
        TESTED_FOR_NULL,
        CAST,
        /** With others in parentheses, as one value. */
        IN_ROW,
        ARITHMETIC,
        OTHER;

        boolean compares() {
            return this == COMPARED || this == COMPARED_BY_ORDER;
        }
    }

    static Usage of(Span value) {
        Span text = value.tokens().all();
        int before = value.from() - 1;
        int after = text.is(value.to(), "not") ? value.to() + 1 : value.to();
        if (text.is(after, "::") || (text.isSequence(before - 1, "cast", "(") && text.is(after, "as"))) {
            return plain(text.is(after + 1, "boolean") || text.is(after + 1, "bool") ? Kind.CONDITION : Kind.CAST);
        }
        if (isArithmetic(text, before) || isArithmetic(text, after)) {
            return plain(Kind.ARITHMETIC);
        }
        if (text.is(after, "is") && !text.is(after + 1, "distinct") && !text.is(after + 2, "distinct")) {
            return plain(
                    text.is(text.is(after + 1, "not") ? after + 2 : after + 1, "null")
                            ? Kind.TESTED_FOR_NULL
                            : Kind.CONDITION);
        }
        Usage compared = comparison(text, before, after);
        if (compared != null) {
            return compared;
        }
        boolean isWhole = after == text.size() || text.isAny(after, AFTER_OPERAND) || text.is(after, ";");
        if (isWhole
                && text.isAny(before, BEFORE_CONDITION)
                && !text.is(before - 1, "distinct")
                && !isValueOfCase(value, text)) {
            return plain(Kind.CONDITION);
        }
        return plain(
                text.is(before, ",") || text.is(before, "(") || text.isAny(before, BEFORE_ITEM) || text.is(before, ")")
                        ? inList(value, text, isWhole)
                        : Kind.OTHER);
    }

    /** The operand that ends before this token of the whole text, if it can be told. */
    static @Nullable Span operandBefore(Span text, int index) {
        Span level = Levels.around(text.slice(index, index + 1));
        return IntStream.iterate(0, i -> level.from() + i < index, level::skip)
                .filter(i -> level.from() + Operand.end(level, i) == index)
                .mapToObj(i -> level.slice(i, index - level.from()))
                .findFirst()
                .orElse(null);
    }

    private static Usage plain(Kind kind) {
        return new Usage(kind, null);
    }

    static boolean isArithmetic(Span text, int index) {
        return text.isAny(index, Set.of("+", "-", "*", "/", "%", "div", "mod", "&", "|", "^", "<<", ">>"));
    }

    private static boolean isValueOfCase(Span value, Span text) {
        Span level = Levels.around(value);
        return text.is(value.from() - 1, "when") && text.is(level.from() - 1, "case") && !level.is(0, "when");
    }

    private static @Nullable Usage comparison(Span text, int before, int after) {
        if (text.isAny(after, ORDERS) || text.isAny(after, EQUALITIES)) {
            int end = Operand.end(text, after + 1);
            return new Usage(
                    text.isAny(after, ORDERS) ? Kind.COMPARED_BY_ORDER : Kind.COMPARED,
                    end < 0 ? null : List.of(text.slice(after + 1, end)));
        }
        if (text.is(after, "between")) {
            int and = Operand.end(text, after + 1);
            int end = text.is(and, "and") ? Operand.end(text, and + 1) : -1;
            return new Usage(
                    Kind.COMPARED_BY_ORDER,
                    end < 0 ? null : List.of(text.slice(after + 1, and), text.slice(and + 1, end)));
        }
        if (text.isSequence(after, "in", "(")) {
            Span list = text.slice(after + 2, text.skip(after + 1) - 1);
            return new Usage(Kind.COMPARED, Tree.isQuery(list) ? null : list.split(","));
        }
        if (text.isAny(before, ORDERS) || text.isAny(before, EQUALITIES)) {
            Span other = operandBefore(text, before);
            return new Usage(
                    text.isAny(before, ORDERS) ? Kind.COMPARED_BY_ORDER : Kind.COMPARED,
                    other == null ? null : List.of(other));
        }
        int and = text.is(before, "and")
                ? Levels.lastBefore(text.slice(before, before + 1), Set.of("and", "between"))
                : -1;
        return text.is(before, "between") || text.is(and, "between") ? plain(Kind.COMPARED_BY_ORDER) : null;
    }

    private static Kind inList(Span value, Span text, boolean isWhole) {
        int keyword = Levels.lastBefore(value, LISTS);
        Span level = Levels.around(value);
        if (text.is(keyword, "select")
                || text.is(keyword, "returning")
                || (text.is(keyword, "on") && text.is(keyword - 1, "distinct"))) {
            // Its alias may follow with no AS.
            return isWhole || (text.isName(value.to()) && text.isAny(value.to() + 1, AFTER_OPERAND))
                    ? Kind.SELECTED
                    : Kind.OTHER;
        }
        if (!isWhole) {
            return Kind.OTHER;
        }
        if (text.is(keyword, "by")) {
            return !text.is(keyword - 1, "order")
                    ? Kind.GROUPED
                    : text.isSequence(level.from() - 3, "within", "group") ? Kind.SORTED_FOR_VALUE : Kind.SORTED;
        }
        if (text.isSequence(level.from() - 3, "distinct", "on")) {
            return Kind.SORTED;
        }
        int opener = level.from() - 2;
        if (text.isAny(opener, Set.of("any", "some", "all")) && text.isAny(opener - 1, EQUALITIES)) {
            return Kind.COMPARED;
        }
        if (text.isAny(opener, Set.of("bool_and", "bool_or", "every"))) {
            return Kind.CONDITION;
        }
        boolean isCall = text.isName(opener) && Clauses.endsOperand(text, opener) && !text.is(opener, "row");
        return level.is(0, "distinct") || text.isAny(opener, Set.of("rollup", "cube", "sets"))
                ? Kind.GROUPED
                : isCall ? Kind.OTHER : Kind.IN_ROW;
    }
}
