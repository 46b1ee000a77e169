package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.Restriction;
import io.braid.rewriter.federation.pushdown.Restrictions;
import io.braid.rewriter.federation.pushdown.SourceFilter;
import io.braid.rewriter.query.Resolver;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.From.JoinType;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A statement's blocks as far as pushdown must understand them: their joins, the columns that each condition reads, and those that a subquery passes on.
 * It needs no types, so it is there for any statement that parses.
 *
 * <pre>
 * FROM a JOIN b ON a.k = b.k WHERE f(a.x, 1) > b.y      is      a JOIN b ON EQUAL(a.k, b.k) WHERE UNBOUND(a.x, b.y)
 * </pre>
 */
final class Outline {
    private static final int UUID_LENGTH = 36;

    private final Planning planning;
    private final Scopes scopes;
    private final OpenBlocks open;
    private final Map<Block, Rel.Select> selects = new HashMap<>();
    private final Set<Block> begun = new HashSet<>();
    private final IdentityHashMap<Relation, Block> blocks = new IdentityHashMap<>();
    private final Map<Span, Input> inputs = new HashMap<>();
    private final Map<Input, From.Relation> relations = new HashMap<>();
    private final IdentityHashMap<Expr, Condition> conditions = new IdentityHashMap<>();
    private final Restrictions restrictions;
    private final Map<Span, List<Target>> targets = new HashMap<>();

    /** A catalog's table, and a restriction that has come to it. */
    record Target(TableUse use, Restriction restriction) {}

    Outline(Planning planning) throws SQLException {
        this.planning = planning;
        this.scopes = planning.scopes;
        this.open = new OpenBlocks(planning);
        resolveConditions();
        List<Rel.Select> outermost = new ArrayList<>();
        for (Block block : outerFirst()) {
            if (!begun.contains(block)) {
                outermost.add(select(block, List::of));
            }
        }
        this.restrictions = new Restrictions(outermost);
        for (TableUse use : scopes.shipped()) {
            for (Restriction restriction : restrictions.on(use.input)) {
                condition(restriction)
                        .ifPresent(condition -> targets.computeIfAbsent(condition.span(), span -> new ArrayList<>())
                                .add(new Target(use, restriction)));
            }
        }
    }

    Restrictions restrictions() {
        return restrictions;
    }

    /** Each block comes before those within it, and before the {@code WITH} queries that it reads. */
    List<Block> outerFirst() {
        return scopes.blocks().stream()
                .sorted(Comparator.comparing(block -> -block.span().to()))
                .toList();
    }

    Rel.Select select(Block block) {
        return requireNonNull(selects.get(block));
    }

    /** Empty for the stand-in of a relation that no condition enters. */
    Optional<Block> block(Rel.Select select) {
        return Optional.ofNullable(blocks.get(select.from()));
    }

    /** Empty for that of a {@code USING}, which has no text. */
    Optional<Condition> condition(Restriction restriction) {
        return Optional.ofNullable(conditions.get(restriction.conjunct().expression()));
    }

    /** The place of the condition that a filter comes from. */
    Span place(SourceFilter filter) {
        return condition(filter.restriction()).orElseThrow().span();
    }

    /** The stored column whose values a column has. */
    Scopes.@Nullable Origin origin(Expr.Ref column) throws SQLException {
        return scopes.columnsOf(requireNonNull(relations.get(column.input())))
                .get(column.index())
                .origin();
    }

    List<Target> targets(Condition condition) {
        return targets.getOrDefault(condition.span(), List.of());
    }

    /** Whether the rows of a catalog's table that fail a condition in this column need not be read. */
    boolean restricts(Condition condition, Scopes.RelationColumn column) throws SQLException {
        for (Target target : targets(condition)) {
            if (isOf(target, column)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a column that a condition reads has become one of the target's own on the way there. */
    boolean isOf(Target target, Scopes.RelationColumn column) throws SQLException {
        Scopes.Origin origin = column.origin();
        return origin != null
                && origin.use().equals(target.use)
                && target.restriction.valueOf(value(column)).equals(origin.ref());
    }

    /** A column, perhaps cast to text or to a uuid; or else what reads its columns. */
    private Expr operand(Term term) throws SQLException {
        Term.Cast cast = term instanceof Term.Cast each ? each : null;
        Scopes.RelationColumn column = scopes.column(cast == null ? term : cast.operand());
        if (column == null || column.origin() == null) {
            return unbound(term);
        }
        Expr value = value(column);
        if (cast == null) {
            return value;
        }
        Type type = column.origin().column().type();
        List<Integer> sizes = cast.type().sizes();
        String words = cast.type().words();
        // A length could cut a text short.
        boolean isWhole = sizes.isEmpty()
                ? !words.equals("char") || planning.meaning.computesConstants()
                : sizes.get(0) >= UUID_LENGTH && (type.is(Type.Kind.UUID) || type.isInteger());
        if (isWhole && words.equals("uuid")) {
            return Expr.call(Operator.CONVERT, words, Type.of(Type.Kind.UUID), value);
        }
        return isWhole && words.matches("text|varchar|char")
                ? Expr.call(Operator.TO_TEXT, words, Type.TEXT, value)
                : unbound(term);
    }

    /** Looking up an own table takes a round trip, so only the relations that a condition reads get their columns. */
    private void resolveConditions() throws SQLException {
        for (Condition condition : planning.conditions) {
            for (Term.Column name : scopes.columnsIn(condition.term())) {
                scopes.column(name);
            }
        }
        scopes.merged();
    }

    /** {@code items} are asked for once the block's relations are known. */
    private Rel.Select select(Block block, Items items) throws SQLException {
        begun.add(block);
        for (From.Relation relation : block.from().relations()) {
            Input input = input(relation);
            inputs.put(relation.span(), input);
            relations.put(input, relation);
        }
        Relation from = from(block, block.from());
        Rel.Select select = Rel.Select.of(items.get(), from, tests(block, block.conjuncts(), block.from()));
        selects.put(block, select);
        blocks.put(from, block);
        return select;
    }

    private interface Items {
        List<Expr> get() throws SQLException;
    }

    private Relation from(Block block, From from) throws SQLException {
        if (!(from instanceof From.Join join)) {
            return requireNonNull(inputs.get(from.span()));
        }
        Relation left = from(block, join.left());
        Relation right = from(block, join.right());
        Optional<From> filtered = join.filtered();
        if (filtered.isEmpty()) {
            return new Relation.Join(JoinType.FULL, left, right, List.of());
        }
        List<Expr> on = tests(block, join.conjuncts(), filtered.get());
        for (Resolver.Pair<Scopes.RelationColumn> pair : scopes.pairs(join)) {
            on.add(Expr.equal(value(pair.left()), value(pair.right())));
        }
        return new Relation.Join(join.sides(), left, right, on);
    }

    private Input input(From.Relation relation) throws SQLException {
        Optional<TableUse> use = scopes.foundUse(relation);
        if (use.isPresent()) {
            return use.get().input;
        }
        List<Scopes.RelationColumn> columns = scopes.foundColumns(relation);
        Block block = open.behind(relation).filter(this::isWaiting).orElse(null);
        Items items = () -> {
            List<Expr> values = new ArrayList<>();
            for (Scopes.RelationColumn column : columns) {
                Scopes.RelationColumn inner = block == null ? null : open.passedOn(column, block);
                values.add(inner != null ? value(inner) : unknown(column));
            }
            return values;
        };
        return new Input(
                new Input.Derived(block != null ? select(block, items) : Rel.Select.of(items.get(), null, List.of())));
    }

    /** A recursive query meets a block that has been begun. */
    private boolean isWaiting(Block block) {
        return !(block.from() instanceof From.None) && !begun.contains(block);
    }

    private List<Expr> tests(Block block, List<Term> conjuncts, From scope) throws SQLException {
        List<Expr> tests = new ArrayList<>();
        for (Term conjunct : conjuncts) {
            Expr test = test(conjunct);
            conditions.put(test, new Condition(block, conjunct, scope));
            tests.add(test);
        }
        return tests;
    }

    /** Join keys come from equalities, {@code IN} and {@code EXISTS}, so only those keep their form. */
    private Expr test(Term term) throws SQLException {
        List<Term> sides = term.sidesOf("=");
        if (!sides.isEmpty()) {
            return Expr.equal(operand(sides.get(0)), operand(sides.get(1)));
        }
        List<Term> in = term.sidesOf("in");
        Block list = in.isEmpty() ? null : blockOf(in.get(1));
        if (list != null && list.items().size() == 1) {
            return Expr.call(
                    Operator.IN_QUERY, "IN", Type.BOOLEAN, operand(in.get(0)), new Expr.Subquery(listing(list)));
        }
        List<Term> exists = term.operandsOf("exists");
        Block tested = exists.isEmpty() ? null : blockOf(exists.get(0));
        return tested != null
                        && tested.ending().isEmpty()
                        && planning.query.traits(tested.selectList()).isRowByRow()
                ? Expr.call(Operator.EXISTS, "EXISTS", Type.BOOLEAN, new Expr.Subquery(select(tested, List::of)))
                : unbound(term);
    }

    /** One that the tested value may not enter is given a limit, which no condition passes. */
    private Rel.Select listing(Block list) throws SQLException {
        boolean isOpen = open.of(list).isPresent() && list.ending().isEmpty();
        Rel.Select select =
                select(list, () -> List.of(operand(list.items().get(0).value())));
        if (!isOpen) {
            selects.put(list, select.limitedTo(Long.MAX_VALUE));
        }
        return select(list);
    }

    private @Nullable Block blockOf(Term operand) {
        return operand instanceof Term.Subquery subquery && subquery.query() instanceof Block block && isWaiting(block)
                ? block
                : null;
    }

    private Expr unbound(Term term) throws SQLException {
        Set<Expr> read = new LinkedHashSet<>();
        for (Term.Column name : scopes.columnsIn(term)) {
            Scopes.RelationColumn column = scopes.column(name);
            if (column != null && !term.contains(column.relation())) {
                read.add(value(column));
            }
        }
        return Expr.call(Operator.UNBOUND, "", Type.UNKNOWN, read.toArray(Expr[]::new));
    }

    private Expr value(Scopes.RelationColumn column) throws SQLException {
        Input input = column.relation() instanceof From.Other
                ? null
                : inputs.get(column.relation().span());
        int index = input == null ? -1 : scopes.columnsOf(column.relation()).indexOf(column);
        return input != null && index >= 0 && index < input.types().size()
                ? new Expr.Ref(input, index)
                : unknown(column);
    }

    private static Expr unknown(Scopes.RelationColumn column) {
        return Expr.call(
                Operator.UNBOUND,
                "",
                column.origin() == null
                        ? Type.UNKNOWN
                        : column.origin().column().type());
    }
}
