package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.bind.PartBinder;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Reading;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Clauses;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells what a statement takes a value for, on a server that converts it to a text or to a number as each operation wants. */
final class Readings {
    private static final Set<String> TEXT_OPERATORS =
            Set.of("like", "ilike", "regexp", "rlike", "sounds", "collate", "binary", "->", "->>");
    private static final Set<String> TEXT_TYPES =
            Set.of("char", "nchar", "varchar", "binary", "json", "date", "datetime", "time", "inet4", "inet6", "uuid");
    private static final Set<String> NUMBER_TYPES =
            Set.of("signed", "unsigned", "int", "integer", "decimal", "double", "float", "real");
    private static final Set<String> BEFORE_LIST = Set.of("in", "any", "some", "all");

    private final Planning planning;
    private final Set<Span> visiting = new HashSet<>();

    Readings(Planning planning) {
        this.planning = planning;
    }

    /** {@code value} has no parentheses around it that could be left out. */
    Reading of(Span value) throws SQLException {
        Span text = planning.query.statement();
        Usage usage = Usage.of(value);
        int after = text.is(value.to(), "not") ? value.to() + 1 : value.to();
        if (text.isAny(after, TEXT_OPERATORS) || text.isAny(value.from() - 1, TEXT_OPERATORS)) {
            return Reading.TEXT;
        }
        List<Span> others = comparedWith(value);
        if (others != null) {
            return common(others);
        }
        return switch (usage.kind()) {
            case SELECTED, GROUPED, SORTED, TESTED_FOR_NULL -> Reading.AS_IT_IS;
            case ARITHMETIC, CONDITION -> Reading.NUMBER;
            case CAST -> ofType(text, after + 1);
            case COMPARED, COMPARED_BY_ORDER -> Reading.UNKNOWN;
            default ->
                text.is(value.from() - 1, "~") || text.is(value.from() - 1, "!") ? Reading.NUMBER : asArgument(value);
        };
    }

    /** What a value is compared with, or null. A subquery stands for its values. */
    @Nullable
    List<Span> comparedWith(Span value) {
        Span text = planning.query.statement();
        Usage usage = Usage.of(value);
        Span level = Levels.around(value);
        int after = text.is(value.to(), "not") ? value.to() + 1 : value.to();
        int list = text.is(after, "in") ? after + 1 : after + 2;
        if (text.isAny(list - 1, BEFORE_LIST)
                && text.is(list, "(")
                && usage.others() == null
                && usage.kind().compares()) {
            return List.of(text.slice(list, text.skip(list)));
        }
        if (usage.others() != null || usage.kind() == Usage.Kind.ARITHMETIC || usage.kind() == Usage.Kind.CAST) {
            return usage.others();
        }
        if (text.is(level.from() - 1, "case")
                && !level.is(0, "when")
                && !text.is(value.from() - 1, "then")
                && !text.is(value.from() - 1, "else")) {
            List<Span> parts = level.split("when").stream()
                    .map(part -> part.split("then").get(0))
                    .toList();
            return !parts.contains(value)
                    ? null
                    : parts.get(0).equals(value) ? parts.subList(1, parts.size()) : parts.subList(0, 1);
        }
        boolean isListed = text.isAny(level.from() - 2, BEFORE_LIST)
                && !Clauses.followsSetOperator(text, level.from() - 1)
                && (usage.kind() == Usage.Kind.SELECTED || level.split(",").contains(value));
        int operator = usage.kind() == Usage.Kind.COMPARED_BY_ORDER
                ? Levels.lastBefore(value, Set.of("between"))
                : !isListed ? -1 : text.is(level.from() - 2, "in") ? level.from() - 2 : level.from() - 3;
        Span tested =
                operator < 1 ? null : Usage.operandBefore(text, text.is(operator - 1, "not") ? operator - 1 : operator);
        if (tested == null) {
            return usage.kind() == Usage.Kind.IN_ROW && level.from() > 0
                    ? fields(
                            comparedWith(text.slice(level.from() - 1, level.to() + 1)),
                            level.split(",").indexOf(value))
                    : null;
        }
        Block block = planning.scopes.blockOf(value);
        List<Span> items = usage.kind() != Usage.Kind.SELECTED || block == null
                ? List.of()
                : block.items().stream().map(SelectItem::expression).toList();
        return items.size() > 1 ? fields(List.of(tested), items.indexOf(value)) : List.of(tested);
    }

    /** What stands at one place in each of some rows or subqueries; null if that cannot be told. */
    private @Nullable List<Span> fields(@Nullable List<Span> rows, int index) {
        List<Span> fields = new ArrayList<>();
        for (Span row : rows == null ? List.<Span>of() : rows) {
            Span inner = row.is(0, "(") && row.skip(0) == row.size() ? row.slice(1, row.size() - 1) : row.slice(0, 0);
            List<Span> all = !Tree.isQuery(inner)
                    ? inner.split(",")
                    : planning.scopes.blocks().stream()
                            .filter(block -> block.span().equals(inner)
                                    && block.items().stream().noneMatch(SelectItem::isStar))
                            .flatMap(block -> block.items().stream().map(SelectItem::expression))
                            .toList();
            if (index < 0 || all.size() <= Math.max(1, index)) {
                return null;
            }
            fields.add(all.get(index));
        }
        return rows == null ? null : fields;
    }

    /** The lower-case name of the function of which a value is an argument; empty if it is none. */
    String functionAround(Span value) {
        Span text = planning.query.statement();
        Span level = Levels.around(value);
        return text.is(level.from() - 1, "(") && text.isName(level.from() - 2) && !Tree.isQuery(level)
                ? text.lowerText(level.from() - 2)
                : "";
    }

    /** Whether a column holds texts or numbers. */
    Reading kindOf(Scopes.RelationColumn column) throws SQLException {
        Scopes.Origin origin = column.origin();
        if (origin != null) {
            Type type = origin.column().type();
            boolean isBits =
                    !origin.use().isOwn() && planning.adopt(origin.ref()).lack() == Host.Lack.BYTES;
            return isBits || type.isNumber() || type.is(Type.Kind.BOOLEAN) ? Reading.NUMBER : Reading.TEXT;
        }
        Set<Reading> kinds = EnumSet.noneOf(Reading.class);
        for (Span definition : column.definitions()) {
            kinds.add(kindOf(definition));
        }
        for (Scopes.RelationColumn source : column.passedOn()) {
            kinds.add(kindOf(source));
        }
        return only(kinds);
    }

    private Reading asArgument(Span value) {
        Span text = planning.query.statement();
        Span level = Levels.around(value);
        String function = functionAround(value);
        List<Span> arguments = level.split(",");
        int index = IntStream.range(0, arguments.size())
                .filter(i -> arguments.get(i).contains(value))
                .findFirst()
                .orElse(0);
        return switch (function) {
            case "count", "isnull" -> Reading.AS_IT_IS;
            case "if" -> index == 0 ? Reading.NUMBER : Reading.UNKNOWN;
            case "convert" -> text.is(value.to(), "using") ? Reading.TEXT : ofType(text, value.to() + 1);
            // It reads them all as numbers unless they are all texts.
            case "field" ->
                arguments.stream().allMatch(other -> other.equals(value) || Literals.string(other) != null)
                        ? Reading.TEXT
                        : Reading.UNKNOWN;
            default -> planning.host.syntax().argument(function, index);
        };
    }

    private Reading common(List<Span> operands) throws SQLException {
        Set<Reading> kinds = EnumSet.noneOf(Reading.class);
        for (Span operand : operands) {
            kinds.add(kindOf(operand));
        }
        return only(kinds);
    }

    private Reading kindOf(Span expression) throws SQLException {
        // A recursive query's column may be made from itself.
        if (!visiting.add(expression)) {
            return Reading.AS_IT_IS;
        }
        try {
            return kindOfNew(expression.unwrap());
        } finally {
            visiting.remove(expression);
        }
    }

    private Reading kindOfNew(Span span) throws SQLException {
        Scopes.RelationColumn column = planning.scopes.column(span);
        if (column != null) {
            return kindOf(column);
        }
        if (span.is(0, "(") && span.skip(0) == span.size() && Tree.isQuery(span)) {
            List<Scopes.RelationColumn> outputs =
                    planning.scopes.outputs(span.slice(1, span.size() - 1), new From.Other(span, null), false);
            return outputs.size() == 1 ? kindOf(outputs.get(0)) : Reading.UNKNOWN;
        }
        List<Span> choices = LackingValues.choices(span);
        if (!choices.isEmpty()) {
            return common(choices);
        }
        if (span.isName(0) && span.is(1, "(") && LackingValues.endOfCall(span, 1) == span.size()) {
            Span inner = span.slice(2, span.skip(1) - 1);
            return span.is(0, "cast")
                    ? ofType(inner, inner.find("as") + 1)
                    : planning.host.syntax().result(span.lowerText(0));
        }
        if (IntStream.iterate(0, i -> i < span.size(), span::skip).anyMatch(i -> Usage.isArithmetic(span, i))) {
            return span.mentions("interval") ? Reading.UNKNOWN : Reading.NUMBER;
        }
        return span.find("collate") > 0 || span.is(0, "binary") ? Reading.TEXT : kindOfConstant(span);
    }

    private Reading kindOfConstant(Span span) throws SQLException {
        if (span.size() == 2 && span.is(1, TokenKind.STRING)) {
            return span.is(0, "b") || span.is(0, "x") ? Reading.AS_IT_IS : Reading.TEXT;
        }
        if (span.size() != 1) {
            return Reading.UNKNOWN;
        }
        if (span.is(0, TokenKind.PARAMETER)) {
            try {
                Type type = PartBinder.attempt(() -> planning.binder.value(span, planning.binder.names(List.of())))
                        .type();
                return type.isNumber() || type.is(Type.Kind.BOOLEAN) ? Reading.NUMBER : Reading.AS_IT_IS;
            } catch (Declined notSetYet) {
                return Reading.AS_IT_IS;
            }
        }
        // A constant in bits or in hex is a number beside a number, and a text beside a text.
        if (span.is(0, "null") || span.lowerText(0).matches("0[bx]\\w+|[bx]'.*")) {
            return Reading.AS_IT_IS;
        }
        return span.is(0, TokenKind.NUMBER) || span.is(0, "true") || span.is(0, "false")
                ? Reading.NUMBER
                : span.is(0, TokenKind.STRING) || span.is(0, TokenKind.NAME_OR_STRING) ? Reading.TEXT : Reading.UNKNOWN;
    }

    private static Reading ofType(Span text, int index) {
        return text.isAny(index, TEXT_TYPES)
                ? Reading.TEXT
                : text.isAny(index, NUMBER_TYPES) ? Reading.NUMBER : Reading.UNKNOWN;
    }

    private static Reading only(Set<Reading> kinds) {
        if (kinds.size() > 1) {
            kinds.remove(Reading.AS_IT_IS);
        }
        return kinds.size() == 1 ? kinds.iterator().next() : Reading.UNKNOWN;
    }
}
