package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Catalogs;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.parser.Parser;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Mentions;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import io.braid.rewriter.sql.syntax.WithQuery;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the queries of one statement: {@code WITH}, set operations, and the order and limit of each. */
public final class Binder {
    // A WITH query is bound again for each use, so a chain of them could grow without end.
    private static final int MAX_BLOCKS = 1_000;

    final Query statement;
    final Catalogs catalogs;
    final Map<Expr, String> subqueryLabels = new HashMap<>();
    // The WITH queries that the piece being bound has used.
    final Set<WithQuery> definitions = Collections.newSetFromMap(new IdentityHashMap<>());
    final Weights weights = new Weights();
    final Casts casts;
    final Mentions mentions;
    final Comparisons comparisons;
    final Arithmetic arithmetic;
    final Scalars scalars;
    final Aggregates aggregates;
    final Meaning meaning;
    // The tokens of the constants that the server has computed.
    final BitSet evaluated = new BitSet();
    private @Nullable OffsetDateTime now;
    // Whether a column of any table so far has one.
    boolean hasQuirks;
    private int blocks;

    /** A query, and the names of its columns. */
    public record Bound(Rel query, List<String> labels) {}

    Binder(Query statement, Catalogs catalogs) throws SQLException {
        this.statement = statement;
        this.catalogs = catalogs;
        this.meaning = catalogs.meaning();
        this.mentions = new Mentions(statement.statement());
        this.casts = new Casts(catalogs);
        this.comparisons = new Comparisons(casts);
        this.arithmetic = new Arithmetic(casts);
        this.scalars = new Scalars(casts, comparisons, arithmetic);
        this.aggregates = new Aggregates(casts, scalars);
    }

    /** Binds a statement, with its parameters' values in their places. */
    public static Bound bind(Query statement, Catalogs catalogs) throws SQLException {
        Binder binder = new Binder(statement, catalogs);
        QueryNode root = binder.tree().root();
        Bound bound = binder.reading(root, () -> binder.query(root, new Names(binder, Map.of())));
        new Exactness(binder.meaning, true).requireResult(bound.query);
        return bound;
    }

    /** Binds a piece of the statement, provided that the server reads it as the binder has. */
    <T> T reading(Node piece, PartBinder.Step<T> step) throws SQLException {
        blocks = 0;
        definitions.clear();
        T bound = step.run();
        requireSameReading(piece);
        for (WithQuery definition : definitions) {
            requireSameReading(definition);
        }
        return bound;
    }

    private void requireSameReading(Node piece) throws SQLException {
        Span text = piece.span();
        for (int start = evaluated.nextClearBit(text.from()); start < text.to(); ) {
            int next = evaluated.nextSetBit(start);
            int end = next < 0 ? text.to() : Math.min(next, text.to());
            Optional<String> misread = meaning.misread(new Span(text.tokens(), start, end));
            if (misread.isPresent()) {
                throw Errors.unsupported(misread.get());
            }
            start = evaluated.nextClearBit(end);
        }
        for (Term term : piece.all(Term.class)) {
            if (!evaluated.get(term.span().from()) && !meaning.agreesOnTerm(term, tree().parent(term))) {
                throw Errors.unsupported(term.span());
            }
        }
    }

    OffsetDateTime now() throws SQLException {
        if (now == null) {
            now = meaning.isExacting()
                            && catalogs.evaluate(Sql.of("CURRENT_TIMESTAMP"), true)
                                            .value()
                                    instanceof OffsetDateTime servers
                    ? servers
                    : OffsetDateTime.now(catalogs.clock()).truncatedTo(ChronoUnit.MICROS);
        }
        return now;
    }

    /** An enum sorts in the order in which its values were declared. */
    Rel.Sort sort(Expr key, SortItem item) throws SQLException {
        Comparisons.requireEquality(key.type());
        Quirks.require(key, Catalog.Quirk.ORDER);
        Expr ordered = key;
        if (key.type().is(Type.Kind.ENUM)) {
            List<Expr> arguments = Stream.concat(
                            Stream.of(key), key.type().labels().stream().map(Constants::text))
                    .toList();
            ordered = new Expr.Call(Operator.POSITION_IN_LIST, "the order of an enum", "", Type.INTEGER, arguments);
        }
        return new Rel.Sort(
                ordered,
                item.isDescending(),
                item.nullsFirst().orElse(item.isDescending() != meaning.sortsNullsFirst()));
    }

    List<Expr> list(List<Term> terms, Names names) throws SQLException {
        List<Expr> values = new ArrayList<>();
        for (Term value : terms) {
            values.add(ExpressionBinder.bind(value, names, this));
        }
        return values;
    }

    List<Expr> conjuncts(@Nullable Term condition, Names names) throws SQLException {
        return condition == null
                ? List.of()
                : casts.condition(ExpressionBinder.bind(condition, names, this)).operands(Operator.AND);
    }

    Tree tree() throws SQLException {
        try {
            return statement.tree();
        } catch (Declined declined) {
            throw Parser.isPastLimit(statement.statement())
                    ? Errors.tooLarge(declined.reason())
                    : Errors.invalid(
                            "Braid cannot run this across databases: " + declined.reason() + ".",
                            SqlState.SYNTAX_ERROR.code());
        }
    }

    /** Binds a query. Literals that are still untyped become text. */
    Bound query(QueryNode query, Names names) throws SQLException {
        Bound bound = unresolved(query, names);
        return new Bound(
                withTypes(
                        bound.query,
                        bound.query.types().stream()
                                .map(type -> type.is(Type.Kind.UNKNOWN) ? Type.TEXT : type)
                                .toList()),
                bound.labels);
    }

    private Bound unresolved(QueryNode query, Names names) throws SQLException {
        if (++blocks > MAX_BLOCKS) {
            throw Errors.tooLarge("it has more than " + MAX_BLOCKS + " queries, counting each use of a WITH query");
        }
        QueryNode body = query.body();
        if (body instanceof Block block && !block.isWrite()) {
            return new SelectBinder(this, names).bind(block);
        }
        if (body instanceof QueryNode.Sorted sorted) {
            return new SelectBinder(this, names).sorted(unresolved(sorted.query(), names), sorted);
        }
        if (body instanceof QueryNode.SetOperation operation
                && !operation.operator().startsWith("MINUS")) {
            return combine(operation, names);
        }
        throw Errors.syntax(body.span());
    }

    private Bound combine(QueryNode.SetOperation operation, Names names) throws SQLException {
        String operator = operation.operator();
        Bound left = unresolved(operation.left(), names);
        Bound right = unresolved(operation.right(), names);
        if (left.labels.size() != right.labels.size()) {
            throw Errors.invalid(
                    "Both sides of " + operator + " must have the same number of columns.",
                    SqlState.SYNTAX_ERROR.code());
        }
        List<Type> types = new ArrayList<>();
        for (int i = 0; i < left.labels.size(); i++) {
            types.add(casts.alternatives(operator, List.of(column(left.query, i), column(right.query, i)))
                    .get(0)
                    .type());
            if (!operator.equals("UNION ALL")) {
                Comparisons.requireEquality(types.get(i));
            }
        }
        return new Bound(
                new Rel.SetOperation(operator, withTypes(left.query, types), withTypes(right.query, types)),
                left.labels);
    }

    private static Expr column(Rel query, int index) {
        return query instanceof Rel.Select select
                ? select.items().get(index)
                : new Input(new Input.Derived(query)).columns().get(index);
    }

    private Rel withTypes(Rel query, List<Type> types) throws SQLException {
        if (query.types().equals(types)) {
            return query;
        }
        Input input = new Input(new Input.Derived(query));
        List<Expr> items = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            Expr item = column(query, i) instanceof Expr.Constant constant
                    ? constant
                    : input.columns().get(i);
            items.add(casts.widen(casts.resolve(item, types.get(i)), types.get(i)));
        }
        if (query instanceof Rel.Select select
                && IntStream.range(0, types.size())
                        .allMatch(i -> items.get(i) instanceof Expr.Constant || items.get(i) instanceof Expr.Ref)) {
            // Only literals change, so the query keeps its own order.
            List<Expr> own = IntStream.range(0, types.size())
                    .mapToObj(i -> items.get(i) instanceof Expr.Constant
                            ? items.get(i)
                            : select.items().get(i))
                    .toList();
            return select.withItems(own);
        }
        return Rel.Select.of(items, input, List.of());
    }
}
