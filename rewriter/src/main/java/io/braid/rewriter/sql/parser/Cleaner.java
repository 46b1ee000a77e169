package io.braid.rewriter.sql.parser;

import io.braid.rewriter.sql.lexer.LexicalRules.Feature;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.parser.CleanText.Heading;
import io.braid.rewriter.sql.parser.CleanText.Role;
import io.braid.rewriter.sql.parser.Keywords.Clause;
import io.braid.rewriter.sql.syntax.Statements;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes one level of brackets into a {@link CleanText}. */
final class Cleaner {
    private static final Set<String> MODIFIERS =
            Set.of(("all distinct distinctrow high_priority low_priority straight_join sql_small_result "
                            + "sql_big_result sql_buffer_result sql_cache sql_no_cache sql_calc_found_rows")
                    .split(" "));
    private static final Set<String> BEFORE_ARGUMENTS = Set.of("distinct", "all");
    private static final Set<String> TRIMMED_SIDES = Set.of("both", "leading", "trailing");
    private static final Set<String> BETWEEN_ARGUMENTS = Set.of("from", "for", "placing", "using");
    private static final Set<String> FRAMES = Set.of("rows", "range", "groups");
    private static final Set<String> IN_CASE = Set.of("when", "then", "else");
    private static final Set<String> ROW_WORDS = Set.of("row", "rows", "only");

    /** What may come next. */
    enum Due {
        QUERY,
        RELATION,
        OPERAND,
        /** Or whatever else follows an operand. */
        OPERATOR
    }

    private enum Place {
        QUERY,
        ARGUMENTS,
        CASE,
        WINDOW
    }

    private final CleanText clean;
    private final Map<Integer, Span> hidden;
    private final Span text;
    private final Place place;
    private final String function;
    private Due due;
    private boolean isInFrom;
    private @Nullable Clause clause;
    private int openBetweens;
    private int openIntervals;

    private Cleaner(CleanText clean, Map<Integer, Span> hidden, Span text, Place place, String function, Due due) {
        this.clean = clean;
        this.hidden = hidden;
        this.text = text;
        this.place = place;
        this.function = function;
        this.due = due;
        this.isInFrom = due == Due.RELATION;
    }

    /** {@code hidden} has the operands that are to stand as one name, by their first tokens. */
    static CleanText clean(Span text, String prefix, Due due, Map<Integer, Span> hidden) {
        CleanText clean = new CleanText(text, prefix);
        new Cleaner(clean, hidden, text, Place.QUERY, "", due).write(0);
        return clean;
    }

    /** Whether the definition of a window begins with the name of another. */
    static boolean namesWindow(Span definition) {
        return !definition.isEmpty() && !definition.is(1, "by") && !definition.isAny(0, FRAMES);
    }

    private void write(int start) {
        for (int i = start; i < text.size(); ) {
            i = switch (due) {
                case QUERY -> query(i);
                case RELATION -> name(i, Keywords.endOfRelation(text, i));
                case OPERAND -> operand(i);
                case OPERATOR -> afterOperand(i);
            };
        }
    }

    private int query(int i) {
        isInFrom = false;
        clause = null;
        if (text.is(i, "(")) {
            clean.add(Role.BOUNDARY, "( SELECT", text.slice(i, i + 1));
            clean.addName(text.inside(i));
            return keyword(text.skip(i) - 1, text.skip(i), ")", Due.OPERATOR);
        }
        if (!text.is(i, "select")) {
            // The rows of VALUES pass for a select list.
            return keyword(i, i + 1, text.is(i, "values") ? "SELECT" : ",", Due.OPERAND);
        }
        int end = i + 1;
        while (text.isAny(end, MODIFIERS) && Keywords.startsOperand(text, end + 1)) {
            end++;
        }
        if (text.isSequence(end, "distinct", "on", "(")) {
            keyword(i, end + 2, "SELECT DISTINCT ON", Due.OPERAND);
            bracket(end + 2, Place.ARGUMENTS, "");
            return keyword(text.skip(end + 2), text.skip(end + 2), "", Due.OPERAND);
        }
        end = keyword(i, endOfTop(end), "SELECT", Due.OPERAND);
        // PostgreSQL needs no select list, and people leave it out under EXISTS. That counts as one empty item.
        boolean isBare = text.is(end, "from")
                && text.has(Feature.STRICT_GRAMMAR)
                && text.tokens().all().is(text.from() + i - 2, "exists");
        return isBare ? name(end, end) : end;
    }

    private int endOfTop(int i) {
        boolean isFunction = text.has(Feature.STRICT_GRAMMAR) || text.has(Feature.SYMBOLIC_LOGIC);
        if (!text.is(i, "top") || isFunction || !(text.is(i + 1, TokenKind.NUMBER) || text.is(i + 1, "("))) {
            return i;
        }
        int end = text.skip(i + 1) + (text.is(text.skip(i + 1), "percent") ? 1 : 0);
        return text.isSequence(end, "with", "ties") ? end + 2 : end;
    }

    private int operand(int i) {
        Span opaque = hidden.get(text.from() + i);
        if (opaque != null) {
            return name(i, i + opaque.size());
        }
        if (!Keywords.startsOperand(text, i)) {
            return afterOperand(i);
        }
        Operator prefix = Operator.before(text, i);
        if (prefix != null) {
            openIntervals += prefix.level() == Operator.Level.UNIT ? 1 : 0;
            clean.add(prefix, Role.OPERATOR);
            return i + 1;
        }
        if (text.is(i, "case")) {
            clean.add(Role.OPEN, "CASE", text.slice(i, text.skip(i)));
            inner(text.inside(i), Place.CASE, "").write(0);
            return close(text.skip(i), "END");
        }
        if (text.is(i, "(") && (Statements.isQuery(text.inside(i)) || Leaves.areConstants(text.inside(i)))) {
            return name(i, text.skip(i));
        }
        if (text.isSequence(i, "array", "[") && Leaves.areConstants(text.inside(i + 1))) {
            return name(i, text.skip(i + 1));
        }
        if (text.is(i, "(") || text.is(i, "[") || text.isSequence(i, "{", "fn")) {
            clean.addName(text.slice(i, text.skip(i)));
            return bracket(i, Place.ARGUMENTS, "");
        }
        int end = text.isSequence(i, "grouping", "sets", "(") ? i + 2 : Leaves.end(text, i);
        boolean isCall = text.isName(i)
                && text.isName(end - 1)
                && (text.is(end, "(") || (text.is(i, "array") && text.is(end, "[")));
        return isCall ? call(i, end) : name(i, end);
    }

    private int call(int start, int open) {
        int withinGroup = text.skip(open);
        int filter = text.isSequence(withinGroup, "within", "group", "(") ? text.skip(withinGroup + 2) : withinGroup;
        int over = text.isSequence(filter, "filter", "(", "where") ? text.skip(filter + 1) : filter;
        int end = text.is(over, "over") && Keywords.continuesWithOperand(text, over + 1) ? text.skip(over + 1) : over;
        clean.addName(text.slice(start, end));
        bracket(open, Place.ARGUMENTS, text.lowerText(open - 1));
        if (filter > withinGroup) {
            clean.add(Role.OPERATOR, "WITHIN GROUP", text.slice(withinGroup, withinGroup + 2));
            bracket(withinGroup + 2, Place.WINDOW, "");
        }
        if (over > filter) {
            clean.add(Role.OPEN, "FILTER ( WHERE", text.slice(filter, filter + 3));
            inner(text.inside(filter + 1), Place.ARGUMENTS, "").write(1);
            close(over, ")");
        }
        if (end > over) {
            clean.add(Role.OPERATOR, text.is(over + 1, "(") ? "OVER" : "OVER w", text.slice(over, over + 1));
            return text.is(over + 1, "(") ? bracket(over + 1, Place.WINDOW, "") : end;
        }
        return end;
    }

    private int bracket(int open, Place kind, String name) {
        Span inside = text.inside(open);
        clean.add(Role.OPEN, "(", text.slice(open, open + 1));
        if (Statements.isQuery(inside) && text.is(open, "(")) {
            clean.addName(inside);
        } else {
            Cleaner cleaner = inner(inside, kind, name);
            cleaner.write(cleaner.keyword(
                    0, cleaner.endOfOpeningWords(), "", kind == Place.WINDOW ? Due.OPERATOR : Due.OPERAND));
        }
        return close(text.skip(open), ")");
    }

    private int endOfOpeningWords() {
        if (place == Place.WINDOW) {
            return namesWindow(text) ? 1 : 0;
        }
        int end = function.equals("trim") && text.isAny(0, TRIMMED_SIDES) ? 1 : 0;
        boolean hasWord = text.is(end, "from")
                || text.isAny(end, BEFORE_ARGUMENTS)
                || text.tokens().all().isSequence(text.from() - 1, "{", "fn");
        return hasWord ? end + 1 : end;
    }

    private int afterOperand(int i) {
        if (openIntervals > 0 && Leaves.isUnit(text, i)) {
            openIntervals--;
            clean.add(Operator.suffix(text.slice(i, i + 1), "", Operator.Level.UNIT), Role.OPERATOR);
            return i + 1;
        }
        int end = switch (place) {
            case QUERY -> inQuery(i);
            case ARGUMENTS -> inArguments(i);
            case CASE -> text.isAny(i, IN_CASE) ? keyword(i, i + 1, text.lowerText(i), Due.OPERAND) : i;
            case WINDOW -> inWindow(i);
        };
        if (end > i) {
            return end;
        }
        Operator operator = Operator.after(text, i);
        if (operator != null) {
            return operator(operator);
        }
        if (text.is(i, ",")) {
            return keyword(i, i + 1, ",", isInFrom ? Due.RELATION : Due.OPERAND);
        }
        if (text.isSequence(i, "order", "by")) {
            return keyword(i, i + 2, "ORDER BY", Due.OPERAND);
        }
        boolean placesNulls = text.isSequence(i, "nulls", "first") || text.isSequence(i, "nulls", "last");
        if (placesNulls || ((text.is(i, "asc") || text.is(i, "desc")) && (place != Place.QUERY || clause != null))) {
            Span words = text.slice(i, placesNulls ? i + 2 : i + 1);
            clean.add(Role.OPERATOR, Keywords.spelling(words), words);
            return i + words.size();
        }
        // It is an alias, or else JSqlParser will fail on it.
        return name(i, text.skip(i));
    }

    private int operator(Operator operator) {
        boolean endsBetween = operator.level() == Operator.Level.AND && openBetweens > 0;
        openBetweens += operator.name().contains("between") ? 1 : 0;
        openBetweens -= endsBetween ? 1 : 0;
        boolean isLogical =
                (operator.level().compareTo(Operator.Level.AND) <= 0 && !endsBetween) || operator.isUnsure();
        clean.add(operator, isLogical ? Role.BOUNDARY : Role.OPERATOR);
        due = operator.form() == Operator.Form.INFIX ? Due.OPERAND : Due.OPERATOR;
        return operator.span().to() - text.from();
    }

    private int inArguments(int i) {
        if (text.isAny(i, BETWEEN_ARGUMENTS) && !text.is(i + 1, TokenKind.SYMBOL)) {
            return keyword(i, i + 1, ",", Due.OPERAND);
        }
        if (text.is(i, "from")
                || text.is(i, "for")
                || text.is(i, ":")
                || (text.is(i, "in") && function.equals("position"))) {
            return keyword(i, i + 1, ",", Due.OPERAND);
        }
        boolean isType = text.is(i, "as") && function.endsWith("cast");
        boolean isSeparator = text.is(i, "separator") && i + 2 == text.size();
        return isType || isSeparator ? keyword(i, text.size(), "", Due.OPERATOR) : i;
    }

    private int inWindow(int i) {
        if (text.isSequence(i, "partition", "by")) {
            return keyword(i, i + 2, "PARTITION BY", Due.OPERAND);
        }
        return text.isAny(i, FRAMES) ? keyword(i, text.size(), "", Due.OPERATOR) : i;
    }

    private int inQuery(int i) {
        Clause next = Keywords.clauseAt(text, i);
        if (next != null) {
            return clause(i, next);
        }
        if (isInFrom) {
            return inFrom(i);
        }
        if (text.is(i, "from") && clause == null) {
            isInFrom = true;
            return keyword(i, i + 1, "FROM", Due.RELATION);
        }
        if (text.is(i, "as") && i + 1 < text.size()) {
            return name(keyword(i, i + 1, "AS", Due.OPERAND), i + 2);
        }
        if (clause == Clause.GROUP_BY && (text.isSequence(i, "with", "rollup") || text.isSequence(i, "with", "cube"))) {
            return keyword(i, i + 2, "", Due.OPERATOR);
        }
        if (clause == Clause.FETCH && text.is(i, "percent")) {
            return clause(i, Clause.OTHER);
        }
        boolean countsRows = clause == Clause.FETCH || clause == Clause.OFFSET;
        return countsRows && text.isAny(i, ROW_WORDS) ? keyword(i, i + 1, "", Due.OPERATOR) : i;
    }

    private int inFrom(int i) {
        int join = Keywords.endOfJoin(text, i);
        if (join >= 0) {
            return keyword(i, join, "JOIN", Due.RELATION);
        }
        if (text.isSequence(i, "using", "(")) {
            int end = text.skip(i + 1);
            return name(keyword(i, i, "ON", Due.OPERAND), text.is(end, "as") ? Math.min(end + 2, text.size()) : end);
        }
        return text.is(i, "on") ? keyword(i, i + 1, "ON", Due.OPERAND) : i;
    }

    private int clause(int i, Clause next) {
        int end = switch (next) {
            case GROUP_BY, ORDER_BY, FETCH -> i + 2;
            case SET_OPERATOR -> text.isAny(i + 1, BEFORE_ARGUMENTS) ? i + 2 : i + 1;
            case OTHER -> endOfOtherClause(i);
            default -> i + 1;
        };
        if (next == Clause.OTHER && text.is(end, "from")) {
            return keyword(i, end, "", Due.OPERATOR);
        }
        clean.add(
                new Heading(next, text.slice(i, end)),
                switch (next) {
                    case FETCH -> "LIMIT";
                    case SET_OPERATOR -> "UNION";
                    case OTHER -> "";
                    default -> next.name().replace('_', ' ');
                });
        clause = next;
        isInFrom = false;
        due = switch (next) {
            case SET_OPERATOR -> Due.QUERY;
            case OTHER -> Due.OPERATOR;
            default -> Due.OPERAND;
        };
        return next == Clause.WINDOW ? windows(end) : end;
    }

    private int windows(int start) {
        int end = bracket(keyword(name(start, start + 1), start + 2, "AS", Due.OPERAND), Place.WINDOW, "");
        return text.is(end, ",") && text.isSequence(end + 2, "as", "(")
                ? windows(keyword(end, end + 1, ",", Due.OPERAND))
                : end;
    }

    /** {@code INTO} may come before {@code FROM}, and a lock before a limit. */
    private int endOfOtherClause(int start) {
        Set<Clause> later = EnumSet.of(Clause.LIMIT, Clause.OFFSET, Clause.FETCH, Clause.SET_OPERATOR);
        boolean mayHaveFrom = text.is(start, "into") && clause == null && !isInFrom;
        int end = start + 1;
        while (end < text.size()
                && !later.contains(Keywords.clauseAt(text, end))
                && !(mayHaveFrom && text.is(end, "from"))) {
            end = text.skip(end);
        }
        return end;
    }

    private Cleaner inner(Span inside, Place kind, String name) {
        return new Cleaner(clean, hidden, inside, kind, name, Due.OPERAND);
    }

    private int name(int start, int end) {
        clean.addName(text.slice(start, end));
        due = Due.OPERATOR;
        return end;
    }

    private int keyword(int start, int end, String words, Due next) {
        clean.add(Role.BOUNDARY, words, text.slice(start, end));
        due = next;
        return end;
    }

    private int close(int end, String words) {
        clean.add(Role.CLOSE, words, text.slice(end - 1, end));
        due = Due.OPERATOR;
        return end;
    }
}
