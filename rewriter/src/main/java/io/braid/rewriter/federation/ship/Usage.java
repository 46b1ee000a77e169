package io.braid.rewriter.federation.ship;

import io.braid.rewriter.sql.syntax.Assignment;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import io.braid.rewriter.sql.syntax.Window;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a statement does with a value.
 *
 * @param others the operands that it is compared with, or null if they are not simply listed beside it
 */
record Usage(Kind kind, @Nullable List<Term> others) {
    private static final Set<String> ORDERS = Set.of("<", "<=", ">", ">=");
    private static final Set<String> EQUALITIES = Set.of("=", "<>", "<=>", "is distinct from");
    private static final Set<String> ARITHMETIC =
            Set.of("+", "-", "*", "/", "%", "div", "mod", "&", "|", "^", "<<", ">>");
    private static final Set<String> LOGIC = Set.of("and", "or", "not", "is true", "is false", "is unknown");

    enum Kind {
        SELECTED,
        SORTED,
        /** By {@code WITHIN GROUP}, whose function may give the sort key itself, or in a way that is not understood. */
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
        OTHER
    }

    static Usage of(Term value, Tree tree) {
        Node parent = tree.parent(value);
        if (parent instanceof Term.Operation operation) {
            return asOperand(value, operation);
        }
        if (parent instanceof Assignment assignment) {
            return new Usage(
                    Kind.COMPARED,
                    List.of(value.equals(assignment.target()) ? assignment.value() : assignment.target()));
        }
        return new Usage(parent instanceof Term term ? inTerm(value, term, tree) : inClause(value, parent, tree), null);
    }

    /** An operator without its {@code NOT}. */
    static String affirmed(Term.Operation operation) {
        return operation.operator().replace("not ", "");
    }

    static boolean isArithmetic(Term term) {
        return term instanceof Term.Operation operation && ARITHMETIC.contains(operation.operator());
    }

    private static Usage asOperand(Term value, Term.Operation operation) {
        String operator = affirmed(operation);
        List<Term> operands = operation.operands();
        boolean isFirst = operands.get(0).equals(value);
        List<Term> rest = operands.subList(1, operands.size());
        String comparison = operator.replaceFirst(" (any|all)$", "");
        if (ORDERS.contains(comparison) || EQUALITIES.contains(comparison)) {
            List<Term> other = isFirst ? rest : operands.subList(0, 1);
            return new Usage(
                    ORDERS.contains(comparison) ? Kind.COMPARED_BY_ORDER : Kind.COMPARED,
                    comparison.equals(operator) ? other : null);
        }
        if (operator.startsWith("between")) {
            return new Usage(Kind.COMPARED_BY_ORDER, isFirst ? rest : null);
        }
        if (operator.equals("in") && isFirst) {
            return new Usage(Kind.COMPARED, rest.size() == 1 && rest.get(0) instanceof Term.Subquery ? null : rest);
        }
        if (isArithmetic(operation) || LOGIC.contains(operator)) {
            return new Usage(isArithmetic(operation) ? Kind.ARITHMETIC : Kind.CONDITION, null);
        }
        return new Usage(
                switch (operator) {
                    case "is null" -> Kind.TESTED_FOR_NULL;
                    case "in", "row" -> Kind.IN_ROW;
                    default -> Kind.OTHER;
                },
                null);
    }

    private static Kind inTerm(Term value, Term parent, Tree tree) {
        if (parent instanceof Term.Cast cast) {
            return cast.type().words().matches("bool(ean)?") ? Kind.CONDITION : Kind.CAST;
        }
        if (parent instanceof Term.Case choice) {
            return choice.subject() == null && choice.tests().contains(value) ? Kind.CONDITION : Kind.OTHER;
        }
        if (!(parent instanceof Term.Call call)) {
            return tree.parent(parent) instanceof SortItem ? Kind.SORTED_FOR_VALUE : Kind.OTHER;
        }
        if (value.equals(call.filter()) || call.function().matches("bool_and|bool_or|every")) {
            return Kind.CONDITION;
        }
        return call.isDistinct() || call.function().matches("rollup|cube|sets") ? Kind.GROUPED : Kind.OTHER;
    }

    private static Kind inClause(Term value, @Nullable Node parent, Tree tree) {
        if (parent instanceof SelectItem) {
            return Kind.SELECTED;
        }
        if (parent instanceof SortItem) {
            return tree.parent(parent) instanceof Term.Call call && call.isWithinGroup()
                    ? Kind.SORTED_FOR_VALUE
                    : Kind.SORTED;
        }
        if (parent instanceof Window
                || (parent instanceof Block block && block.grouping().keys().contains(value))) {
            return Kind.GROUPED;
        }
        if (parent instanceof Block block) {
            return block.distinctOn().contains(value) ? Kind.SORTED : Kind.CONDITION;
        }
        if (parent instanceof From.Join) {
            return Kind.CONDITION;
        }
        return parent instanceof QueryNode.Values ? Kind.IN_ROW : Kind.OTHER;
    }
}
