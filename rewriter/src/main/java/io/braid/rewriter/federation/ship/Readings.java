package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.bind.PartBinder;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Reading;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells what a statement takes a value for, on a server that converts it to a text or to a number as each operation wants. */
final class Readings {
    private static final Set<String> TEXT_OPERATORS =
            Set.of("like", "ilike", "regexp", "rlike", "sounds like", "collate", "binary", "->", "->>");
    private static final Set<String> TEXT_TYPES =
            Set.of("char", "nchar", "varchar", "binary", "json", "date", "datetime", "time", "inet4", "inet6", "uuid");
    private static final Set<String> NUMBER_TYPES =
            Set.of("signed", "unsigned", "int", "integer", "decimal", "double", "float", "real");

    private final Planning planning;
    private final Tree tree;
    private final Set<Span> visiting = new HashSet<>();

    Readings(Planning planning) {
        this.planning = planning;
        this.tree = planning.scopes.tree();
    }

    /** What the operation around a value takes it for. */
    Reading of(Term value) throws SQLException {
        Node parent = tree.parent(value);
        if (parent instanceof Term.Operation operation && TEXT_OPERATORS.contains(Usage.affirmed(operation))) {
            return Reading.TEXT;
        }
        if (parent instanceof Term.Call call
                && call.arguments().contains(value)
                && !call.function().matches("rollup|cube|sets")) {
            return asArgument(value, call);
        }
        List<Term> others = comparedWith(value);
        if (others != null) {
            return common(others);
        }
        return switch (Usage.of(value, tree).kind()) {
            case SELECTED, GROUPED, SORTED, TESTED_FOR_NULL -> Reading.AS_IT_IS;
            case ARITHMETIC, CONDITION -> Reading.NUMBER;
            case CAST -> ofType(((Term.Cast) requireNonNull(parent)).type().firstWord());
            default -> parent instanceof Term term && (term.is("~") || term.is("!")) ? Reading.NUMBER : Reading.UNKNOWN;
        };
    }

    /** What a value is compared with, or null. A subquery stands for its values. */
    @Nullable
    List<Term> comparedWith(Term value) {
        Usage usage = Usage.of(value, tree);
        Node parent = tree.parent(value);
        if (usage.others() != null) {
            return usage.others();
        }
        if (parent instanceof Term.Case choice && choice.subject() != null) {
            if (value.equals(choice.subject())) {
                return choice.tests();
            }
            return choice.tests().contains(value) ? List.of(choice.subject()) : null;
        }
        if (parent instanceof Term.Operation row && row.is("row")) {
            return fields(comparedWith(row), row.operands().indexOf(value));
        }
        if (parent instanceof Term.Operation test
                && (testsSet(test) || Usage.affirmed(test).startsWith("between"))) {
            List<Term> operands = test.operands();
            return operands.get(0).equals(value) ? operands.subList(1, operands.size()) : operands.subList(0, 1);
        }
        return parent instanceof SelectItem item && tree.parent(item) instanceof Block block
                ? testedAgainst(item, block)
                : null;
    }

    /** What is looked for among the values of an item, if its block gives those of {@code IN} or the like. */
    private @Nullable List<Term> testedAgainst(SelectItem item, Block block) {
        Term.Subquery set = tree.around(block, Term.Subquery.class);
        if (set == null
                || !set.query().branches().contains(block)
                || !(tree.parent(set) instanceof Term.Operation test)
                || !testsSet(test)
                || test.operands().get(0).equals(set)) {
            return null;
        }
        List<Term> tested = test.operands().subList(0, 1);
        return block.items().size() > 1 ? fields(tested, block.items().indexOf(item)) : tested;
    }

    static boolean testsSet(Term.Operation operation) {
        return operation.operator().matches("(not )?in|[<=>]+ (any|all)");
    }

    /** What stands at one place in each of some rows or subqueries; null if that cannot be told. */
    private static @Nullable List<Term> fields(@Nullable List<Term> rows, int index) {
        List<Term> fields = new ArrayList<>();
        for (Term row : rows == null ? List.<Term>of() : rows) {
            List<Term> all =
                    row instanceof Term.Subquery subquery && subquery.query() instanceof Block block && !block.hasStar()
                            ? block.items().stream().map(SelectItem::value).toList()
                            : row.operandsOf("row");
            if (index < 0 || all.size() <= Math.max(1, index)) {
                return null;
            }
            fields.add(all.get(index));
        }
        return rows == null ? null : fields;
    }

    /** The lower-case name of the function of which a value is an argument; empty if it is none. */
    String functionAround(Term value) {
        return tree.parent(value) instanceof Term.Call call ? call.function() : "";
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
        for (Term definition : column.definitions()) {
            kinds.add(kindOf(definition));
        }
        for (Scopes.RelationColumn source : column.passedOn()) {
            kinds.add(kindOf(source));
        }
        return only(kinds);
    }

    private Reading asArgument(Term value, Term.Call call) {
        List<Term> arguments = call.arguments();
        int index = arguments.indexOf(value);
        return switch (call.function()) {
            case "count", "isnull" -> Reading.AS_IT_IS;
            case "if" -> index == 0 ? Reading.NUMBER : Reading.UNKNOWN;
            case "convert" -> {
                Term type = arguments.get(arguments.size() - 1);
                yield call.keywords().equals("using")
                        ? Reading.TEXT
                        : ofType(type.span().toString().toLowerCase(Locale.ROOT).split("\\W", 2)[0]);
            }
            // It reads them all as numbers unless they are all texts.
            case "field" ->
                arguments.stream().allMatch(other -> other.equals(value) || other.string() != null)
                        ? Reading.TEXT
                        : Reading.UNKNOWN;
            default -> planning.host.syntax().argument(call.function(), index);
        };
    }

    private Reading common(List<Term> operands) throws SQLException {
        Set<Reading> kinds = EnumSet.noneOf(Reading.class);
        for (Term operand : operands) {
            kinds.add(kindOf(operand));
        }
        return only(kinds);
    }

    private Reading kindOf(Term expression) throws SQLException {
        // A recursive query's column may be made from itself.
        if (!visiting.add(expression.span())) {
            return Reading.AS_IT_IS;
        }
        try {
            return kindOfNew(expression);
        } finally {
            visiting.remove(expression.span());
        }
    }

    private Reading kindOfNew(Term term) throws SQLException {
        Scopes.RelationColumn column = planning.scopes.column(term);
        if (column != null) {
            return kindOf(column);
        }
        if (term instanceof Term.Subquery subquery) {
            List<Scopes.RelationColumn> outputs = planning.scopes.outputs(subquery.query());
            return outputs.size() == 1 ? kindOf(outputs.get(0)) : Reading.UNKNOWN;
        }
        if (!LackingValues.choices(term).isEmpty()) {
            return common(LackingValues.choices(term));
        }
        if (term instanceof Term.Cast cast) {
            return cast.isLiteral() ? Reading.TEXT : ofType(cast.type().firstWord());
        }
        if (term instanceof Term.Call call) {
            return planning.host.syntax().result(call.function());
        }
        if (Usage.isArithmetic(term)) {
            return term.all(Term.class).stream().anyMatch(part -> part.is("interval"))
                    ? Reading.UNKNOWN
                    : Reading.NUMBER;
        }
        return term.is("collate") || term.is("binary") ? Reading.TEXT : kindOfConstant(term);
    }

    private Reading kindOfConstant(Term term) throws SQLException {
        if (term instanceof Term.Parameter) {
            try {
                Type type = PartBinder.attempt(() -> planning.binder.value(term, planning.binder.names(Map.of())))
                        .type();
                return type.isNumber() || type.is(Type.Kind.BOOLEAN) ? Reading.NUMBER : Reading.AS_IT_IS;
            } catch (Declined notSetYet) {
                return Reading.AS_IT_IS;
            }
        }
        if (!(term instanceof Term.Literal literal)) {
            return term instanceof Term.Column name && name.mayBeString() ? Reading.TEXT : Reading.UNKNOWN;
        }
        return switch (literal.kind()) {
            // Bytes are a number beside a number, and a text beside a text.
            case NULL, BYTES -> Reading.AS_IT_IS;
            case NUMBER, BOOLEAN -> Reading.NUMBER;
            case STRING -> Reading.TEXT;
        };
    }

    private static Reading ofType(String word) {
        if (TEXT_TYPES.contains(word)) {
            return Reading.TEXT;
        }
        return NUMBER_TYPES.contains(word) ? Reading.NUMBER : Reading.UNKNOWN;
    }

    private static Reading only(Set<Reading> kinds) {
        if (kinds.size() > 1) {
            kinds.remove(Reading.AS_IT_IS);
        }
        return kinds.size() == 1 ? kinds.iterator().next() : Reading.UNKNOWN;
    }
}
