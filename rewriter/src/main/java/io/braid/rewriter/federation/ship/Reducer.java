package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.bind.Constants;
import io.braid.rewriter.federation.bind.Exactness;
import io.braid.rewriter.federation.bind.Names;
import io.braid.rewriter.federation.bind.PartBinder;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.TypeMapping;
import io.braid.rewriter.federation.ship.Reduction.Work;
import io.braid.rewriter.federation.split.Federation;
import io.braid.rewriter.federation.split.PushdownPolicy;
import io.braid.rewriter.federation.write.SqlWriter;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Clauses;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Predicate;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Tail;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the {@link Reduction} of one block, for a catalog that has all its tables or else for the local engine. */
final class Reducer {
    private static final Pattern IGNORES_REPEATS =
            Pattern.compile("min|max|bool_and|bool_or|every|bit_and|bit_or|any_value|grouping|rollup|cube|sets");

    private final Planning planning;
    private final Block block;
    private final @Nullable Renderer engine;
    private final Exactness exactness;
    private final Relation from;
    private final Names names;
    private final @Nullable Catalog catalog;
    private final List<Expr> where = new ArrayList<>();
    private final List<Span> sent = new ArrayList<>();
    // What the server still computes.
    private final List<Span> rest = new ArrayList<>();
    private final String alias;

    /** {@code engine} is null if a catalog is to do the work. */
    Reducer(Planning planning, Block block, List<Filters.Filter> filters, @Nullable Renderer engine)
            throws SQLException, Declined {
        this.planning = planning;
        this.block = block;
        this.engine = engine;
        this.exactness = new Exactness(planning.meaning, engine != null);
        List<From.Relation> relations = block.from().relations();
        Map<Span, Input> inputs = new HashMap<>();
        for (From.Relation relation : relations) {
            TableUse use = planning.scopes.use(relation);
            if (use != null) {
                inputs.put(relation.span(), use.input);
            }
        }
        PartBinder.Joined joined = PartBinder.attempt(() -> {
            PartBinder.Joined bound = planning.binder.from(block.from(), inputs);
            exactness.require(bound.source());
            return bound;
        });
        this.from = joined.source();
        this.names = joined.names();
        List<Catalog> catalogs = Rel.Select.of(List.of(), from, List.of())
                .tables()
                .map(Input.Table::catalog)
                .distinct()
                .toList();
        this.catalog = engine == null && catalogs.size() == 1 ? catalogs.get(0) : null;
        Declined.unless(
                engine != null || (catalog != null && catalog.name() != null),
                "a join or subquery reads more than one source");
        Identifier only = relations.size() == 1 ? relations.get(0).exposedName() : null;
        this.alias = only != null ? only.text() : "braid_" + block.span().from();
        block.items().forEach(item -> rest.add(item.expression()));
        rest.add(block.tail());
        divideConditions(filters);
        for (Span piece : rest) {
            Traits traits = planning.query.traits(piece);
            traits.requireNoSideEffect();
            traits.requireNotVolatile();
            Declined.unless(
                    !piece.mentions("select")
                            && planning.calls(traits.unknownFunctions()).areScalar()
                            && IntStream.range(0, piece.size()).noneMatch(i -> piece.is(i, TokenKind.VARIABLE)),
                    piece + " needs the rows as they are");
        }
    }

    /** The reduction that leaves fewest rows. */
    Reduction best() throws SQLException, Declined {
        boolean groups = !Clauses.body(block.tail(), "group").isEmpty()
                || !aggregates().isEmpty()
                || (block.modifiers().is(0, "distinct") && rest.stream().noneMatch(piece -> piece.mentions("over")));
        Declined last = null;
        for (Work work :
                groups ? List.of(Work.GROUPS_BY_KEYS, Work.GROUPS, Work.JOINS) : List.of(Work.LIMITS, Work.JOINS)) {
            try {
                return new Attempt().make(work);
            } catch (Declined declined) {
                last = work == Work.JOINS && last != null ? last : declined;
            }
        }
        throw requireNonNull(last);
    }

    private void divideConditions(List<Filters.Filter> filters) throws SQLException, Declined {
        Set<Span> done = new HashSet<>();
        for (Filters.Filter filter : filters) {
            TableUse use = filter.use();
            if (from.inputs().contains(use.input) && !Scopes.isOptional(requireNonNull(use.node), block.from())) {
                boolean isOfJoin =
                        block.fromClause().contains(filter.condition().span());
                if (!isOfJoin) {
                    where.add(filter.expression());
                }
                if (filter.isExact()) {
                    done.add(filter.condition().span());
                }
            }
        }
        for (Predicate conjunct : block.conjuncts()) {
            try {
                if (!done.contains(conjunct.span())) {
                    where.addAll(exact(() -> planning.binder.condition(conjunct.span(), names))
                            .operands(Operator.AND));
                }
                sent.add(conjunct.span());
            } catch (Declined declined) {
                Set<Input> read = new HashSet<>();
                for (Name name : planning.scopes.namesIn(conjunct.span())) {
                    Optional.ofNullable(find(name)).ifPresent(value -> read.addAll(value.inputs()));
                }
                // Without it the join would be a product.
                if (read.size() > 1) {
                    throw declined;
                }
                rest.add(conjunct.span());
            }
        }
    }

    private Expr exact(PartBinder.Step<Expr> binding) throws SQLException, Declined {
        Expr value = PartBinder.attempt(() -> {
            Expr bound = binding.run();
            exactness.require(bound);
            return bound;
        });
        requireSendable(value);
        return value;
    }

    private void requireSendable(Expr value) throws SQLException, Declined {
        if (catalog != null) {
            SqlWriter.forSource(catalog).write(value);
        }
    }

    /** Null if the name is a keyword, a label, or a column of a query around the block. */
    private @Nullable Expr find(Name name) throws SQLException, Declined {
        Identifier qualifier = name.qualifier();
        Names.Column column = PartBinder.attempt(() -> Optional.ofNullable(names.find(qualifier, name.last())))
                .orElse(null);
        Identifier relation = qualifier != null ? qualifier : name.last();
        Declined.unless(
                column != null
                        || block.from().relations().stream().noneMatch(each -> planning.scopes.isNamed(each, relation)),
                name + " is no column");
        return column == null ? null : column.value();
    }

    /** The calls of aggregates, each with any {@code FILTER}. A window function is none, though it may have one as its argument. */
    private List<Span> aggregates() {
        List<Span> calls = new ArrayList<>();
        for (Span piece : rest) {
            for (int i = 0; i < piece.size(); i++) {
                if (piece.isName(i)
                        && piece.is(i + 1, "(")
                        && planning.query.dialect().function(piece.lowerText(i)) == FunctionKind.AGGREGATE) {
                    int end = piece.skip(i + 1);
                    end = piece.isSequence(end, "filter", "(") ? piece.skip(end + 1) : end;
                    if (!piece.is(end, "over")) {
                        calls.add(piece.slice(i, end));
                    }
                }
            }
        }
        return calls;
    }

    /** The expression that a key of {@code GROUP BY} or {@code ORDER BY} stands for. */
    private Span keyExpression(Span key, boolean prefersInputs) throws SQLException, Declined {
        Scopes.Column output = planning.scopes.output(block, key, prefersInputs);
        if (output == null || (output.definitions().isEmpty() && key.isName(0))) {
            Declined.unless(Literals.count(key).isEmpty(), "position " + key + " is not known");
            return key;
        }
        Declined.unless(!output.definitions().isEmpty(), "position " + key + " is within a star");
        return output.definitions().get(0);
    }

    /** One try, with the columns that it ships. */
    private final class Attempt {
        private final List<Expr> items = new ArrayList<>();
        private final List<Host.Column> columns = new ArrayList<>();
        private final Set<Expr> groupBy = new LinkedHashSet<>();
        private final Map<Span, String> edits = new HashMap<>();
        private final List<Span> gone = new ArrayList<>(sent);

        Reduction make(Work work) throws SQLException, Declined {
            boolean groups = work == Work.GROUPS || work == Work.GROUPS_BY_KEYS;
            Declined.unless(groups || engine == null, "it has no aggregate to compute first");
            List<PartialAggregate> partials = groups ? partials() : List.of();
            partials.forEach(partial -> gone.add(partial.call()));
            addColumns(work);
            for (PartialAggregate partial : partials) {
                List<String> parts = new ArrayList<>();
                for (Expr part : partial.parts()) {
                    parts.add(add(part, part, "braid_part_" + items.size(), true));
                }
                edits.put(partial.call(), partial.finish().apply(parts));
            }

            Declined.unless(
                    !groups
                            || !groupBy.isEmpty()
                            || (!partials.isEmpty()
                                    && Clauses.body(block.tail(), "group").isEmpty()),
                    "it groups by no column");
            if (items.isEmpty()) {
                add(Constants.of(1), Constants.of(1), "braid_row", true);
            }
            Rel.Select core = work == Work.LIMITS
                    ? limited()
                    : new Rel.Select(
                            false,
                            items,
                            from,
                            where,
                            groups ? List.copyOf(groupBy) : null,
                            List.of(),
                            List.of(),
                            -1,
                            0);
            gone.add(block.fromClause());
            String name = core.tables().map(Input.Table::name).distinct().collect(Collectors.joining(" with "));
            return new Reduction(
                    block, new ShippedTable(name, core, columns, reader(core, work)), alias, edits, sent, gone);
        }

        private ShippedTable.Reader reader(Rel.Select core, Work work) throws SQLException, Declined {
            if (engine != null) {
                return new ShippedTable.Locally(
                        PartBinder.attempt(() -> Federation.of(core, engine, planning.pushdown)));
            }
            List<Input.Table> tables = core.tables().toList();
            Declined.unless(work != Work.JOINS || tables.size() > 1, "its table is read as it is");
            PushdownPolicy.Offer offer =
                    planning.pushdown.make(core).orElseThrow(() -> new Declined("its source cannot compute it"));
            double separately = 0;
            for (Input.Table table :
                    work == Work.JOINS && offer.rows() > Settings.DEFAULT_THRESHOLD ? tables : List.<Input.Table>of()) {
                separately += planning.pushdown.wholeRows(table);
            }
            Declined.unless(
                    separately == 0 || offer.rows() <= 2 * separately,
                    "a join at its source would send more rows than its inputs");
            return new ShippedTable.AtCatalog(offer.catalog());
        }

        private List<PartialAggregate> partials() throws SQLException, Declined {
            List<PartialAggregate> partials = new ArrayList<>();
            for (Span call : aggregates()) {
                try {
                    Declined.unless(
                            !planning.query.statement().is(call.from() - 1, "."), call + " is named with its schema");
                    PartialAggregate partial = PartialAggregate.of(call, names, planning, exactness);
                    for (Expr part : partial.parts()) {
                        requireSendable(part);
                        // Its result would have lost the column's collation or labels.
                        Declined.unless(!part.type().isCollated(), call + " is of a text");
                    }
                    partials.add(partial);
                } catch (Declined declined) {
                    if (!call.is(2, "distinct")
                            && !IGNORES_REPEATS.matcher(call.lowerText(0)).matches()) {
                        throw declined;
                    }
                }
            }
            return partials;
        }

        private void addColumns(Work work) throws SQLException, Declined {
            if (block.items().stream().anyMatch(SelectItem::isStar)) {
                Declined.unless(
                        from instanceof Input && (work == Work.LIMITS || work == Work.JOINS),
                        "it selects every column");
                Map<Expr.Ref, String> labels = Optional.ofNullable(
                                planning.scopes.use(block.from().relations().get(0)))
                        .map(new NeededColumns(planning, gone)::of)
                        .orElse(Map.of());
                for (Names.Column column : names.star(null)) {
                    add(column.value(), column.value(), labels.getOrDefault(column.value(), column.name()), false);
                }
            }
            Map<Name, Expr> mentions = mentions();
            Map<Expr, List<Expr>> keys = work == Work.GROUPS_BY_KEYS ? representedColumns(mentions) : Map.of();
            Declined.unless(
                    work != Work.GROUPS_BY_KEYS || !keys.isEmpty(), "it groups by no expression that can be sent");
            for (Map.Entry<Name, Expr> mention : mentions.entrySet()) {
                Name name = mention.getKey();
                Expr value = mention.getValue();
                Expr item = keys.containsKey(value) ? Expr.call(Operator.AGGREGATE, "min", value.type(), value) : value;
                String column = add(item, value, planning.query.dialect().label(name.last()), name.qualifier() != null);
                if (name.qualifier() != null) {
                    edits.put(name.span(), column);
                }
                if (work == Work.GROUPS || work == Work.GROUPS_BY_KEYS) {
                    requireExactValue(value);
                    groupBy.addAll(keys.getOrDefault(value, List.of(value)));
                }
            }
        }

        /** The columns that the server will read, with those that have no qualifier first, as they cannot be renamed. */
        private Map<Name, Expr> mentions() throws SQLException, Declined {
            Set<Span> labels = new HashSet<>();
            for (Tail.SortItem key : new Tail(Clauses.body(block.tail(), "order"), null, null).sortItems()) {
                Scopes.Column output = planning.scopes.output(block, key.expression(), false);
                if (output != null && !output.definitions().isEmpty()) {
                    labels.add(key.expression());
                }
            }
            Map<Name, Expr> mentions = new LinkedHashMap<>();
            for (Name name : rest.stream()
                    .flatMap(piece -> planning.scopes.namesIn(piece).stream())
                    .filter(name -> !labels.contains(name.span())
                            && gone.stream().noneMatch(span -> span.contains(name.span())))
                    .sorted(Comparator.comparing(name -> name.qualifier() != null))
                    .toList()) {
                Optional.ofNullable(find(name)).ifPresent(value -> mentions.put(name, value));
            }
            return mentions;
        }

        /** The columns that are read only within keys of {@code GROUP BY}, each with those keys. Any one value of a group stands for all. */
        private Map<Expr, List<Expr>> representedColumns(Map<Name, Expr> mentions) throws SQLException, Declined {
            Map<Expr, List<Expr>> keys = new HashMap<>();
            List<Span> places = new ArrayList<>();
            Span grouping = Clauses.body(block.tail(), "group");
            for (Span typed : grouping.isEmpty() ? List.<Span>of() : grouping.split(",")) {
                Span key = keyExpression(typed, true);
                Expr value = representable(key);
                if (value != null) {
                    keys.computeIfAbsent(
                                    value.parts()
                                            .filter(Expr.Ref.class::isInstance)
                                            .findFirst()
                                            .orElseThrow(),
                                    column -> new ArrayList<>())
                            .add(value);
                    rest.forEach(piece -> places.addAll(occurrences(key, piece)));
                }
            }
            mentions.forEach((name, value) -> {
                if (places.stream().noneMatch(place -> place.contains(name.span()))) {
                    keys.remove(value);
                }
            });
            return keys;
        }

        /** A key that is exact, reads one number or time, and is the same operand wherever its tokens stand. */
        private @Nullable Expr representable(Span key) throws SQLException {
            boolean isClosed = (key.is(0, "case") || key.is(0, "("))
                    ? key.skip(0) == key.size()
                    : key.is(1, "(")
                            ? key.skip(1) == key.size()
                            : Name.end(key, 0) == key.size() - 2 && key.isSequence(key.size() - 2, "::", "date");
            if (!isClosed || IntStream.range(0, key.size()).anyMatch(i -> key.is(i, TokenKind.PARAMETER))) {
                return null;
            }
            try {
                Expr value = exact(() -> planning.binder.value(key, names));
                List<Expr> read = value.parts()
                        .filter(Expr.Ref.class::isInstance)
                        .distinct()
                        .toList();
                Declined.unless(
                        read.size() == 1
                                && (read.get(0).type().isTime()
                                        || read.get(0).type().isInteger()),
                        "");
                return value;
            } catch (Declined groupedByItsColumn) {
                return null;
            }
        }

        private static List<Span> occurrences(Span key, Span piece) {
            return IntStream.rangeClosed(0, piece.size() - key.size())
                    .filter(start -> !piece.is(start - 1, ".")
                            && !(key.is(0, "(") && piece.isName(start - 1) && Clauses.endsOperand(piece, start - 1))
                            && IntStream.range(0, key.size())
                                    .allMatch(i -> piece.text(start + i).equals(key.text(i))))
                    .mapToObj(start -> piece.slice(start, start + key.size()))
                    .toList();
        }

        /** Values that its source finds equal must be the same value, as only one of them is sent. */
        private void requireExactValue(Expr value) throws SQLException, Declined {
            Type type = value.type();
            Expr.Ref stored = value instanceof Expr.Ref ref ? ref.stored() : null;
            Catalog.Column column = stored == null ? null : stored.column();
            Declined.unless(
                    !type.floats()
                            && !type.isFloat()
                            && !type.is(Type.Kind.OPAQUE)
                            && (column == null || column.quirk() != Catalog.Quirk.EQUALITY),
                    "equal values of type " + type + " may differ");
        }

        /** Ships {@code item}, which stands for {@code value}, and returns the server's name for it. */
        private String add(Expr item, Expr value, String label, boolean mayRename) throws SQLException, Declined {
            Dialect dialect = planning.query.dialect();
            Identifier wanted = new Identifier(dialect.quote(label));
            int taken = IntStream.range(0, columns.size())
                    .filter(i -> dialect.refersTo(wanted, columns.get(i).name()))
                    .findFirst()
                    .orElse(-1);
            int elsewhere = mayRename ? items.indexOf(item) : -1;
            int index = taken >= 0 && items.get(taken).equals(item) ? taken : elsewhere;
            if (index < 0) {
                Declined.unless(taken < 0 || mayRename, "two of its columns are named " + label);
                index = items.size();
                columns.add(adopt(value).named(taken < 0 ? label : "braid_column_" + index));
                items.add(item);
            }
            return alias + "." + dialect.quote(columns.get(index).name());
        }

        private Host.Column adopt(Expr value) throws SQLException, Declined {
            Expr.Ref stored = value instanceof Expr.Ref ref ? ref.stored() : null;
            if (!value.isAggregate() && (stored == null || engine != null)) {
                exact(() -> value);
            }
            if (stored == null) {
                Declined.unless(
                        planning.meaning.agreesOnEquality(value.type())
                                && !value.type().is(Type.Kind.ENUM)
                                && !value.type().is(Type.Kind.OPAQUE),
                        "a computed " + value.type() + " cannot be shipped as it is");
                return planning.host.adopt(new Catalog.Column("", value.type(), TypeMapping.AS_IT_IS), null);
            }
            Host.Column column = planning.adopt(stored);
            Declined.unless(
                    column.reader() == null || (stored.equals(value) && engine == null),
                    column.name() + " must be read from its table");
            return column;
        }

        private Rel.Select limited() throws SQLException, Declined {
            Tail tail = Tail.read(block.tail());
            Span limit = tail.limit();
            Declined.unless(
                    limit != null
                            && block.modifiers().isEmpty()
                            && rest.size() == block.items().size() + 1
                            && !block.selectList().mentions("over")
                            && !tail.orderBy().mentions("over")
                            && !Clauses.followsSetOperator(
                                    planning.query.statement(), block.span().from()),
                    "it needs all the rows");
            List<Rel.Sort> orderBy = new ArrayList<>();
            for (Tail.SortItem item : tail.sortItems()) {
                Span key = keyExpression(item.expression(), false);
                orderBy.add(PartBinder.attempt(() -> {
                    Rel.Sort sort = planning.binder.sort(planning.binder.value(key, names), item);
                    exactness.require(sort);
                    return sort;
                }));
            }
            long rows = count(limit) + count(tail.offset());
            Declined.unless(rows >= 0, "its limit is too large");
            return new Rel.Select(false, items, from, where, null, List.of(), orderBy, rows, 0);
        }

        private long count(@Nullable Span token) throws SQLException, Declined {
            if (token == null) {
                return 0;
            }
            if (exact(() -> planning.binder.value(token, names)) instanceof Expr.Constant constant
                    && constant.value() instanceof Long rows
                    && rows >= 0) {
                return rows;
            }
            throw new Declined("its limit is no number");
        }
    }
}
