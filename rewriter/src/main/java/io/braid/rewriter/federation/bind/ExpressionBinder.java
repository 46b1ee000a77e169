package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Expr.Constant;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Operand;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one expression from its tokens, with PostgreSQL's precedence, and gives it its type. */
final class ExpressionBinder {
    private static final Set<String> COMPARISONS = Set.of("=", "<>", "!=", "<", "<=", ">", ">=");
    private static final Set<String> QUANTIFIERS = Set.of("any", "some", "all");
    private static final Set<String> TYPED_LITERALS =
            Set.of("date", "time", "timestamp", "timestamptz", "interval", "uuid", "decimal", "numeric");
    static final Set<String> TYPE_WORDS = Set.of("precision", "varying", "with", "without", "time", "zone");
    private static final Set<String> UNITS = Set.of("year", "month", "week", "day", "hour", "minute", "second");

    private final Span text;
    private final Names names;
    private final Binder binder;
    private int position;

    private ExpressionBinder(Span text, Names names, Binder binder) {
        this.text = text;
        this.names = names;
        this.binder = binder;
    }

    static Expr bind(Span text, Names names, Binder binder) throws SQLException {
        ExpressionBinder reader = new ExpressionBinder(text, names, binder);
        Expr expression = reader.junction(Operator.OR);
        if (reader.position < text.size()) {
            throw reader.text.is(reader.position, TokenKind.SYMBOL) || reader.text.is(reader.position, TokenKind.WORD)
                    ? Errors.unsupported("the operator " + text.text(reader.position) + " in \"" + text + "\"")
                    : Errors.syntax(text.rest(reader.position));
        }
        Expr checked = binder.weights.checked(expression);
        return binder.hasQuirks ? Quirks.checked(checked) : checked;
    }

    static Expr not(Expr condition) {
        return Expr.call(Operator.NOT, "NOT", Type.BOOLEAN, condition);
    }

    private Expr junction(Operator operator) throws SQLException {
        List<Expr> operands = new ArrayList<>();
        do {
            operands.add(operator == Operator.OR ? junction(Operator.AND) : negation());
        } while (take(operator == Operator.OR ? "or" : "and"));
        for (int i = 0; i < operands.size() && operands.size() > 1; i++) {
            operands.set(i, binder.casts.condition(operands.get(i)));
        }
        return operands.size() == 1 ? operands.get(0) : Expr.junction(operator, operands);
    }

    private Expr negation() throws SQLException {
        int nots = 0;
        while (take("not")) {
            nots++;
        }
        Expr value = test();
        for (; nots > 0; nots--) {
            value = binder.weights.checked(not(binder.casts.condition(value)));
        }
        return value;
    }

    private Expr test() throws SQLException {
        Expr value = comparison();
        while (take("is")) {
            boolean negated = take("not");
            Expr test;
            if (take("distinct") && take("from")) {
                test = binder.comparisons.distinct(value, comparison());
            } else if (take("null") || take("unknown")) {
                test = Expr.call(Operator.IS_NULL, "IS NULL", Type.BOOLEAN, binder.casts.resolve(value, Type.TEXT));
            } else if (text.is(position, "true") || text.is(position, "false")) {
                test = new Expr.Call(
                        Operator.IS_TRUTH,
                        "IS",
                        text.lowerText(position++),
                        Type.BOOLEAN,
                        List.of(binder.casts.condition(value)));
            } else {
                throw Errors.syntax(text.rest(position));
            }
            value = binder.weights.checked(negated ? not(test) : test);
        }
        return value;
    }

    private Expr comparison() throws SQLException {
        Expr left = membership();
        if (!text.isAny(position, COMPARISONS)) {
            return left;
        }
        String operator = text.text(position++).replace("!=", "<>");
        if (text.isAny(position, QUANTIFIERS) && text.is(position + 1, "(")) {
            String quantifier = text.is(position++, "all") ? "ALL" : "ANY";
            Span inner = group();
            if (!Tree.isQuery(inner)) {
                return inArray(left, operator + " " + quantifier, inner);
            }
            return binder.comparisons.quantified(
                    operator, quantifier, left, binder.query(inner, names).query());
        }
        return binder.comparisons.compare(operator, left, membership());
    }

    private Expr inArray(Expr value, String test, Span array) throws SQLException {
        List<Expr> elements = array.size() == 1 && array.is(0, TokenKind.PARAMETER)
                ? binder.catalogs.elements(array.parameter(0))
                : array.isSequence(0, "array", "[") && array.skip(1) == array.size()
                        ? binder.list(array.slice(2, array.size() - 1), names)
                        : null;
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

    private Expr membership() throws SQLException {
        Expr value = concatenation();
        boolean negated = text.is(position, "not");
        position += negated ? 1 : 0;
        Expr test;
        if (take("between")) {
            Expr low = concatenation();
            expect("and");
            test = binder.comparisons.between(value, low, concatenation(), binder.meaning.comparesBoundsAlike());
        } else if (take("in")) {
            Span inner = group();
            test = Tree.isQuery(inner)
                    ? binder.comparisons.quantified(
                            "=", "ANY", value, binder.query(inner, names).query())
                    : binder.comparisons.in(value, binder.list(inner, names));
        } else if (text.is(position, "like") || text.is(position, "ilike")) {
            boolean ignoresCase = text.is(position++, "ilike");
            Expr pattern = concatenation();
            test = binder.comparisons.like(value, pattern, take("escape") ? concatenation() : null, ignoresCase);
        } else {
            return value;
        }
        return negated ? not(test) : test;
    }

    /** An operand of a comparison. If it has no column and the tree cannot compute it exactly, the server does. */
    private Expr concatenation() throws SQLException {
        int start = position;
        int end = binder.meaning.isExacting() ? Operand.end(text, start) : -1;
        Span operand = text.slice(start, Math.max(start, end));
        // A server may carry more digits of a quotient than it prints.
        if (!ConstantOperands.isComputed(operand, binder.statement)
                || (binder.meaning.computesConstants() && operand.mentions("/"))) {
            return operand();
        }
        if (!binder.meaning.computesConstants()) {
            try {
                Expr value = operand();
                new Exactness(binder.meaning, false).require(value);
                return value;
            } catch (SQLException refusal) {
                Errors.decline(refusal);
            }
        }
        position = end;
        binder.evaluated.set(operand.from(), operand.to());
        return binder.catalogs.evaluate(
                binder.statement.splice().render(operand), ConstantOperands.readsClock(operand));
    }

    private Expr operand() throws SQLException {
        List<Expr> operands = new ArrayList<>();
        do {
            operands.add(sum());
        } while (take("||"));
        return operands.size() == 1 ? operands.get(0) : binder.scalars.concat("||", operands, true);
    }

    private Expr sum() throws SQLException {
        Expr value = product();
        while (text.is(position, "+") || text.is(position, "-")) {
            value = binder.weights.checked(binder.arithmetic.apply(text.text(position++), value, product()));
        }
        return value;
    }

    private Expr product() throws SQLException {
        Expr value = signed();
        while (text.is(position, "*") || text.is(position, "/") || text.is(position, "%")) {
            value = binder.weights.checked(binder.arithmetic.apply(text.text(position++), value, signed()));
        }
        return value;
    }

    private Expr signed() throws SQLException {
        int minuses = 0;
        while (text.is(position, "-") || text.is(position, "+")) {
            minuses += text.is(position++, "-") ? 1 : 0;
        }
        Expr value = primary();
        while (take("::")) {
            int start = position++;
            while (text.isAny(position, TYPE_WORDS) || text.is(position, "(") || text.is(position, "[")) {
                position = text.skip(position);
            }
            value = binder.weights.checked(
                    binder.casts.cast(value, text.slice(start, Math.min(position, text.size()))));
        }
        for (; minuses > 0; minuses--) {
            value = binder.weights.checked(binder.arithmetic.negate(value));
        }
        return value;
    }

    private Expr primary() throws SQLException {
        if (position >= text.size()) {
            throw Errors.syntax(text.slice(0, 0));
        }
        if (text.is(position, "(")) {
            Span inner = group();
            return Tree.isQuery(inner) ? scalarSubquery(inner) : bind(inner, names, binder);
        }
        if (text.is(position, "case")) {
            return caseWhen(group());
        }
        if (text.is(position, "{")) {
            return escape(group());
        }
        if (text.isSequence(position, "exists", "(")) {
            position++;
            return Expr.call(
                    Operator.EXISTS,
                    "EXISTS",
                    Type.BOOLEAN,
                    new Expr.Subquery(
                            withoutColumns(binder.query(group(), names).query())));
        }
        Expr constant = constant();
        if (constant != null) {
            return constant;
        }
        if (!text.isName(position)) {
            throw text.is(position, TokenKind.SYMBOL)
                    ? Errors.syntax(text.rest(position))
                    : Errors.unsupported(text.text(position));
        }
        Span name = text.slice(position, Name.end(text, position));
        position += name.size();
        if (!text.is(position, "(")) {
            return names.resolve(new Name(name)).value();
        }
        Span arguments = group();
        Span filter = text.isSequence(position, "filter", "(") && take("filter") ? group().rest(1) : null;
        if (text.is(position, "over") && !text.is(position + 1, "(")) {
            throw Errors.unsupported("a named window");
        }
        return new CallBinder(names, binder).bind(name, arguments, filter, take("over") ? group() : null);
    }

    private @Nullable Expr constant() throws SQLException {
        Span token = text.slice(position, position + 1);
        int literal = position + 1;
        while (text.isAny(position, TYPED_LITERALS) && text.isAny(literal, TYPE_WORDS)) {
            literal++;
        }
        if (text.isAny(position, TYPED_LITERALS)
                && (text.is(literal, TokenKind.STRING)
                        || (token.is(0, "interval") && text.is(literal, TokenKind.NUMBER)))) {
            Span type = text.slice(position, literal);
            position = literal + 1;
            String unit = token.is(0, "interval") && text.isAny(position, UNITS) ? " " + text.text(position++) : "";
            return binder.casts.cast(
                    new Constant(
                            Type.UNKNOWN,
                            (text.is(literal, TokenKind.NUMBER)
                                            ? text.text(literal)
                                            : string(text.slice(literal, literal + 1)))
                                    + unit),
                    type);
        }
        Expr constant = switch (token.kind(0)) {
            case NUMBER -> Constants.number(token.text(0));
            case STRING -> new Constant(Type.UNKNOWN, string(token));
            case NAME_OR_STRING ->
                text.is(position + 1, ".") || binder.meaning.quotesNames()
                        ? null
                        : new Constant(Type.UNKNOWN, Identifier.at(token, 0).value());
            case PARAMETER -> binder.catalogs.parameter(token.parameter(0));
            case WORD -> keyword(token.lowerText(0));
            default -> null;
        };
        position += constant == null ? 0 : 1;
        return constant;
    }

    private @Nullable Expr keyword(String word) throws SQLException {
        return switch (word) {
            case "null" -> new Constant(Type.UNKNOWN, null);
            case "true", "false" -> new Constant(Type.BOOLEAN, word.equals("true"));
            case "current_timestamp" -> new Constant(Type.TIMESTAMPTZ, binder.now());
            case "localtimestamp" -> new Constant(Type.TIMESTAMP, binder.casts.local(binder.now()));
            case "current_date" ->
                new Constant(Type.DATE, binder.casts.local(binder.now()).toLocalDate());
            default -> null;
        };
    }

    private Expr caseWhen(Span body) throws SQLException {
        int otherwise = body.find("else");
        List<Span> branches =
                body.slice(0, otherwise < 0 ? body.size() : otherwise).split("when");
        Expr subject = branches.get(0).isEmpty() ? null : bind(branches.get(0), names, binder);
        List<Expr> conditions = new ArrayList<>();
        List<Expr> results = new ArrayList<>();
        for (Span branch : branches.subList(1, branches.size())) {
            List<Span> halves = branch.split("then");
            if (halves.size() != 2) {
                throw Errors.syntax(branch);
            }
            Expr test = bind(halves.get(0), names, binder);
            conditions.add(subject == null ? test : binder.comparisons.compare("=", subject, test));
            results.add(bind(halves.get(1), names, binder));
        }
        results.add(otherwise < 0 ? new Constant(Type.UNKNOWN, null) : bind(body.rest(otherwise + 1), names, binder));
        return binder.scalars.caseWhen(conditions, results);
    }

    /** JDBC's <code>{d '...'}</code>, <code>{t '...'}</code>, <code>{ts '...'}</code> and <code>{fn ...}</code>. */
    private Expr escape(Span body) throws SQLException {
        if (body.is(0, "fn")) {
            return bind(body.rest(1), names, binder);
        }
        Type type = body.is(0, "d") ? Type.DATE : body.is(0, "ts") ? Type.TIMESTAMP : Type.of(Type.Kind.TIME);
        if (body.size() != 2) {
            throw Errors.syntax(body);
        }
        return binder.casts.resolve(new Constant(Type.UNKNOWN, string(body.rest(1))), type);
    }

    private Expr scalarSubquery(Span inner) throws SQLException {
        Binder.Bound bound = binder.query(inner, names);
        if (bound.labels().size() != 1) {
            throw Errors.invalid(
                    "A subquery that is used as a value must have one column.", SqlState.SYNTAX_ERROR.code());
        }
        Expr subquery = new Expr.Subquery(bound.query());
        binder.subqueryLabels.put(subquery, bound.labels().get(0));
        return subquery;
    }

    /** So that {@code EXISTS (SELECT * ...)} fetches nothing for its list. */
    private static Rel withoutColumns(Rel query) {
        return query instanceof Rel.Select select && select.groupBy() == null && !select.distinct()
                ? new Rel.Select(
                        false,
                        List.of(Constants.of(1)),
                        select.from(),
                        select.where(),
                        null,
                        List.of(),
                        List.of(),
                        select.limit(),
                        select.offset())
                : query;
    }

    private static String string(Span token) throws SQLException {
        String value = Literals.string(token);
        if (value == null) {
            throw Errors.unsupported("the string form " + token);
        }
        return value;
    }

    /** What the bracket or {@code CASE} at the position holds. */
    private Span group() throws SQLException {
        if (position >= text.size() || text.skip(position) == position + 1) {
            throw Errors.syntax(text.rest(Math.min(position, text.size())));
        }
        int start = position + 1;
        position = text.skip(position);
        return text.slice(start, position - 1);
    }

    private void expect(String word) throws SQLException {
        if (!take(word)) {
            throw Errors.syntax(text.rest(position));
        }
    }

    private boolean take(String word) {
        boolean found = text.is(position, word);
        position += found ? 1 : 0;
        return found;
    }
}
