package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Expr.Constant;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Gives an expression its type. */
record ExpressionBinder(Names names, Binder binder) {
    private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");
    private static final Set<String> UNITS = Set.of("year", "month", "week", "day", "hour", "minute", "second");

    static Expr bind(Term term, Names names, Binder binder) throws SQLException {
        Expr value = new ExpressionBinder(names, binder).value(term);
        return binder.hasQuirks ? Quirks.checked(value) : value;
    }

    /** If it has no column and the tree cannot compute it exactly, the server does. */
    private Expr value(Term term) throws SQLException {
        // A server may carry more digits of a quotient than it prints.
        if (!binder.meaning.isExacting()
                || !ConstantOperands.isComputed(term, binder.statement)
                || (binder.meaning.computesConstants()
                        && term.all(Term.class).stream().anyMatch(part -> part.is("/")))) {
            return computed(term);
        }
        if (!binder.meaning.computesConstants()) {
            try {
                Expr value = computed(term);
                new Exactness(binder.meaning, false).require(value);
                return value;
            } catch (SQLException refusal) {
                Errors.decline(refusal);
            }
        }
        binder.evaluated.set(term.span().from(), term.span().to());
        return binder.catalogs.evaluate(
                binder.statement.splice().render(term.span()),
                binder.statement.traits(term).readsClock());
    }

    /** Each question to the server is a round trip, so within arithmetic it is asked only for what stands in parentheses. */
    private Expr operand(Term operand, Term whole) throws SQLException {
        return isBare(operand, whole) ? computed(operand) : value(operand);
    }

    private Expr computed(Term term) throws SQLException {
        if (term instanceof Term.Operation operation) {
            return binder.weights.checked(operation(operation));
        }
        if (term instanceof Term.Call call) {
            return binder.weights.checked(new CallBinder(names, binder).bind(call));
        }
        if (term instanceof Term.Cast cast) {
            return binder.weights.checked(binder.casts.cast(operand(cast.operand(), cast), cast));
        }
        if (term instanceof Term.Case choice) {
            return binder.weights.checked(caseWhen(choice));
        }
        if (term instanceof Term.Opaque opaque) {
            throw Weights.refusal(opaque);
        }
        return term instanceof Term.Subquery subquery ? scalarSubquery(subquery) : leaf(term);
    }

    private Expr leaf(Term term) throws SQLException {
        if (term instanceof Term.Column column) {
            return column.mayBeString() && !binder.meaning.quotesNames()
                    ? new Constant(Type.UNKNOWN, column.name().last().value())
                    : names.value(column);
        }
        if (term instanceof Term.Parameter parameter) {
            return binder.catalogs.parameter(parameter.number());
        }
        if (term.is(Term.Literal.Kind.NUMBER)) {
            return Constants.number(term.span().text());
        }
        if (term.is(Term.Literal.Kind.STRING)) {
            return new Constant(Type.UNKNOWN, string(term));
        }
        return switch (term.spelling()) {
            case "null" -> new Constant(Type.UNKNOWN, null);
            case "true", "false" -> new Constant(Type.BOOLEAN, term.spelling().equals("true"));
            case "current_timestamp" -> new Constant(Type.TIMESTAMPTZ, binder.now());
            case "localtimestamp" -> new Constant(Type.TIMESTAMP, binder.casts.local(binder.now()));
            case "current_date" ->
                new Constant(Type.DATE, binder.casts.local(binder.now()).toLocalDate());
            default -> throw Errors.unsupported(term.span());
        };
    }

    private Expr operation(Term.Operation operation) throws SQLException {
        String operator = operation.operator();
        List<Term> operands = operation.operands();
        return switch (operator) {
            case "and", "or" -> junction(operation);
            case "not" -> not(condition(operands.get(0)));
            case "+", "-", "*", "/", "%" -> arithmetic(operation);
            case "||" -> binder.scalars.concat("||", joined(operation), true);
            case "fn" -> value(operands.get(0));
            case "interval" -> interval(operation);
            case "exists" -> exists(operation);
            default -> {
                String affirmed = operator.replace("not ", "");
                Expr test = test(affirmed, operation);
                yield affirmed.equals(operator) ? test : not(test);
            }
        };
    }

    private Expr test(String operator, Term.Operation operation) throws SQLException {
        List<Term> operands = operation.operands();
        String comparison = operator.replaceFirst(" (any|all)$", "");
        if (COMPARISONS.contains(comparison)) {
            return comparison.equals(operator)
                    ? binder.comparisons.compare(operator, value(operands.get(0)), value(operands.get(1)))
                    : quantified(
                            comparison,
                            operator.endsWith("all") ? "ALL" : "ANY",
                            value(operands.get(0)),
                            operands.get(1));
        }
        return switch (operator) {
            case "is null", "is unknown" ->
                Expr.call(
                        Operator.IS_NULL,
                        "IS NULL",
                        Type.BOOLEAN,
                        binder.casts.resolve(value(operands.get(0)), Type.TEXT));
            case "is true", "is false" ->
                new Expr.Call(
                        Operator.IS_TRUTH,
                        "IS",
                        operator.replace("is ", ""),
                        Type.BOOLEAN,
                        List.of(condition(operands.get(0))));
            case "is distinct from" -> binder.comparisons.distinct(value(operands.get(0)), value(operands.get(1)));
            case "between" ->
                binder.comparisons.between(
                        value(operands.get(0)),
                        value(operands.get(1)),
                        value(operands.get(2)),
                        binder.meaning.comparesBoundsAlike());
            case "in" ->
                operands.size() == 2 && operands.get(1) instanceof Term.Subquery
                        ? quantified("=", "ANY", value(operands.get(0)), operands.get(1))
                        : binder.comparisons.in(
                                value(operands.get(0)), binder.list(operands.subList(1, operands.size()), names));
            case "like", "ilike" ->
                binder.comparisons.like(
                        value(operands.get(0)),
                        value(operands.get(1)),
                        operands.size() > 2 ? value(operands.get(2)) : null,
                        operator.equals("ilike"));
            default ->
                throw Errors.unsupported("the operator " + operation.operator() + " in \"" + operation.span() + "\"");
        };
    }

    private Expr junction(Term.Operation operation) throws SQLException {
        List<Expr> conditions = new ArrayList<>();
        for (Term operand : operation.operands()) {
            conditions.add(condition(operand));
        }
        return Expr.junction(operation.is("or") ? Operator.OR : Operator.AND, conditions);
    }

    private Expr arithmetic(Term.Operation operation) throws SQLException {
        Expr first = operand(operation.operands().get(0), operation);
        if (operation.operands().size() == 1) {
            return operation.is("-") ? binder.arithmetic.negate(first) : first;
        }
        return binder.arithmetic.apply(
                operation.operator(), first, operand(operation.operands().get(1), operation));
    }

    /** The operands of a chain of {@code ||}. */
    private List<Expr> joined(Term.Operation chain) throws SQLException {
        List<Expr> texts = new ArrayList<>();
        for (Term operand : chain.operands()) {
            texts.addAll(
                    operand instanceof Term.Operation more && more.is("||") && isBare(more, chain)
                            ? joined(more)
                            : List.of(operand(operand, chain)));
        }
        return texts;
    }

    private Expr quantified(String operator, String quantifier, Expr value, Term set) throws SQLException {
        if (set instanceof Term.Subquery subquery) {
            return binder.comparisons.quantified(
                    operator,
                    quantifier,
                    value,
                    binder.query(subquery.query(), names).query());
        }
        String test = operator + " " + quantifier;
        List<Expr> elements =
                set instanceof Term.Parameter parameter ? binder.catalogs.elements(parameter.number()) : null;
        if (set.is("array") && !set.hasSubquery()) {
            elements = binder.list(set.operandsOf("array"), names);
        }
        // An array has a type of its own, which only these share with a list.
        if (elements == null
                || !(test.equals("= ANY") || test.equals("<> ALL"))
                || !(value.type().isExact()
                        || value.type().is(Type.Kind.VARCHAR)
                        || value.type().is(Type.Kind.TEXT))) {
            throw Errors.unsupported(test + " over an array");
        }
        Expr found = elements.isEmpty() ? new Constant(Type.BOOLEAN, false) : binder.comparisons.in(value, elements);
        return test.equals("= ANY") ? found : not(found);
    }

    private Expr interval(Term.Operation interval) throws SQLException {
        Term amount = interval.operands().get(0);
        String unit =
                interval.operands().size() > 1 ? interval.operands().get(1).spelling() : "";
        if (!(amount instanceof Term.Literal) || !(unit.isEmpty() || UNITS.contains(unit))) {
            throw Errors.unsupported(interval.span());
        }
        String text = amount.is(Term.Literal.Kind.NUMBER) ? amount.spelling() : string(amount);
        return binder.casts.resolve(
                new Constant(Type.UNKNOWN, unit.isEmpty() ? text : text + " " + unit), Type.of(Type.Kind.INTERVAL));
    }

    private Expr caseWhen(Term.Case choice) throws SQLException {
        Expr subject = choice.subject() == null ? null : value(choice.subject());
        List<Expr> conditions = new ArrayList<>();
        List<Expr> results = new ArrayList<>();
        for (int i = 0; i < choice.tests().size(); i++) {
            Expr test = value(choice.tests().get(i));
            conditions.add(subject == null ? test : binder.comparisons.compare("=", subject, test));
            results.add(value(choice.results().get(i)));
        }
        results.add(choice.otherwise() == null ? new Constant(Type.UNKNOWN, null) : value(choice.otherwise()));
        return binder.scalars.caseWhen(conditions, results);
    }

    private Expr scalarSubquery(Term.Subquery term) throws SQLException {
        Binder.Bound bound = binder.query(term.query(), names);
        if (bound.labels().size() != 1) {
            throw Errors.invalid(
                    "A subquery that is used as a value must have one column.", SqlState.SYNTAX_ERROR.code());
        }
        Expr subquery = new Expr.Subquery(bound.query());
        binder.subqueryLabels.put(subquery, bound.labels().get(0));
        return subquery;
    }

    private Expr exists(Term.Operation test) throws SQLException {
        if (test.operands().size() != 1 || !(test.operands().get(0) instanceof Term.Subquery subquery)) {
            throw Errors.syntax(test.span());
        }
        Rel query = binder.query(subquery.query(), names).query();
        // EXISTS (SELECT * ...) need fetch nothing for its list.
        if (query instanceof Rel.Select select && select.groupBy() == null && !select.distinct()) {
            query = new Rel.Select(
                    false,
                    List.of(Constants.of(1)),
                    select.from(),
                    select.where(),
                    null,
                    List.of(),
                    List.of(),
                    select.limit(),
                    select.offset());
        }
        return Expr.call(Operator.EXISTS, "EXISTS", Type.BOOLEAN, new Expr.Subquery(query));
    }

    private Expr condition(Term term) throws SQLException {
        return binder.casts.condition(value(term));
    }

    private static Expr not(Expr condition) {
        return Expr.call(Operator.NOT, "NOT", Type.BOOLEAN, condition);
    }

    private static boolean isBare(Term operand, Term whole) {
        return operand.span().withParenthesesIn(whole.span()).equals(operand.span())
                && (operand.span().from() == whole.span().from()
                        || !(whole instanceof Term.Cast cast)
                        || cast.isLiteral());
    }

    private static String string(Term literal) throws SQLException {
        String value = literal.string();
        if (value == null) {
            throw Errors.unsupported("the string form " + literal.span());
        }
        return value;
    }
}
