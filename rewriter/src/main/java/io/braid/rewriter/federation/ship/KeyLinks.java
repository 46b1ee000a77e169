package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.split.JoinKeys;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Operand;
import io.braid.rewriter.sql.syntax.Predicate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the equalities by which a shipped table can be asked for only the keys that another table has. */
final class KeyLinks {
    private static final int UUID_LENGTH = 36;

    private final Planning planning;
    private final Scopes scopes;
    private final Function<TableUse, @Nullable ShippedTable> holders;
    private final List<Link> links = new ArrayList<>();

    /**
     * {@code target} need only have the rows whose key {@code source} has.
     *
     * @param isWithinJoin whether both are joined in one block, and neither by an outer join
     */
    record Link(Scopes.Origin source, TableUse target, JoinKeys keys, boolean isWithinJoin) {}

    /** A column, perhaps cast to text or to a uuid. */
    private record Key(Scopes.RelationColumn column, Scopes.Origin origin, String cast) {}

    /** Also tells each shipped table how it is searched. */
    static List<Link> find(Planning planning, Function<TableUse, @Nullable ShippedTable> holders) throws SQLException {
        KeyLinks finder = new KeyLinks(planning, holders);
        for (Condition condition : planning.conditions) {
            finder.read(condition);
        }
        for (Block block : planning.scopes.blocks()) {
            for (From.Join join : block.from().joins().stream().toList()) {
                finder.readUsing(block, join);
            }
        }
        return finder.links;
    }

    /** The own columns that an equality joins to a shipped text. */
    static List<Catalog.StoredColumn> ownTextsJoined(Planning planning) throws SQLException {
        Scopes scopes = planning.scopes;
        List<Joins.Pair> pairs = new ArrayList<>();
        for (Condition condition : planning.conditions) {
            for (Comparison test : Comparison.of(condition.predicate())) {
                Scopes.RelationColumn left =
                        test.operator() == Comparison.Operator.EQUAL ? scopes.column(test.left()) : null;
                Scopes.RelationColumn right = left == null ? null : scopes.column(test.right());
                if (left != null && right != null) {
                    pairs.add(new Joins.Pair(left, right));
                }
            }
        }
        for (Block block : scopes.blocks()) {
            for (From.Join join : block.from().joins()) {
                pairs.addAll(scopes.joins().pairs(join));
            }
        }
        List<Catalog.StoredColumn> own = new ArrayList<>();
        for (Joins.Pair pair : pairs) {
            Scopes.Origin left = pair.left().origin();
            Scopes.Origin right = pair.right().origin();
            if (left != null
                    && right != null
                    && left.use().isOwn() != right.use().isOwn()) {
                own.add((left.use().isOwn() ? left : right).column());
            }
        }
        return own.stream().filter(column -> column.type().isText()).toList();
    }

    private KeyLinks(Planning planning, Function<TableUse, @Nullable ShippedTable> holders) {
        this.planning = planning;
        this.scopes = planning.scopes;
        this.holders = holders;
    }

    private void read(Condition condition) throws SQLException {
        Span span = condition.span();
        for (Comparison comparison : Comparison.of(condition.predicate())) {
            boolean isEqual = comparison.operator() == Comparison.Operator.EQUAL;
            noteSearch(condition, comparison.left(), comparison.right(), isEqual);
            noteSearch(condition, comparison.right(), comparison.left(), isEqual);
            if (isEqual) {
                addBothWays(key(comparison.left()), key(comparison.right()), condition.scope(), condition.block());
            }
        }
        int in = condition.predicate() instanceof Predicate.Atom ? Operand.end(span, 0) : -1;
        Block inner = span.isSequence(in, "in", "(") && span.skip(in + 1) == span.size()
                ? blockAt(span.slice(in + 2, span.size() - 1))
                : null;
        if (inner != null && inner.items().size() == 1) {
            Key tested = key(span.slice(0, in));
            Key listed = key(inner.items().get(0).expression());
            add(listed, tested, condition.scope(), false);
            if (scopes.passesRowsOn(inner) && inner.tail().isEmpty()) {
                add(tested, listed, inner.from(), false);
            }
        }
        inner = span.isSequence(0, "exists", "(") && span.skip(1) == span.size()
                ? blockAt(span.slice(2, span.size() - 1))
                : null;
        // With an aggregate, the subquery would have a row whatever it finds.
        if (inner != null
                && inner.tail().isEmpty()
                && planning.query.traits(inner.selectList()).combinesRows() == null
                && planning.query.traits(inner.selectList()).unknownFunctions().isEmpty()) {
            for (Predicate conjunct : inner.conjuncts()) {
                for (Comparison comparison : Comparison.of(conjunct)) {
                    if (comparison.operator() == Comparison.Operator.EQUAL) {
                        addBothWays(key(comparison.left()), key(comparison.right()), condition.scope(), inner);
                    }
                }
            }
        }
    }

    private void readUsing(Block block, From.Join join) throws SQLException {
        Optional<From> scope = Condition.scopeOf(join);
        for (Joins.Pair pair : scopes.joins().pairs(join)) {
            Key left = key(pair.left());
            Key right = key(pair.right());
            for (Key key : Stream.of(left, right).filter(Objects::nonNull).toList()) {
                withHolder(key, ShippedTable::noteJoined);
            }
            if (scope.isPresent()) {
                addBothWays(left, right, scope.get(), block);
            }
        }
    }

    private void addBothWays(@Nullable Key a, @Nullable Key b, From scope, Block block) throws SQLException {
        boolean isWithinJoin = Stream.of(a, b)
                        .allMatch(key -> key != null
                                && block.equals(key.origin.use().block)
                                && !Scopes.isOptional(key.column.relation(), block.from()))
                && scope.relations().size() > 1
                && block.span().contains(scope.span());
        add(a, b, scope, isWithinJoin);
        add(b, a, scope, isWithinJoin);
    }

    private void add(@Nullable Key source, @Nullable Key target, From scope, boolean isWithinJoin) throws SQLException {
        if (source == null
                || target == null
                || !Condition.restricts(scope, target.column)
                || source.origin.use().equals(target.origin.use())) {
            return;
        }
        Catalog.StoredColumn from = source.origin.column();
        Catalog.StoredColumn to = target.origin.column();
        boolean takesKeys = !target.cast.equals("uuid") || to.type().is(Type.Kind.UUID);
        // Where a server has uuids and compares them with texts, it takes more spellings than their own.
        takesKeys &= !(from.type().is(Type.Kind.UUID)
                && to.type().isCollated()
                && source.cast.isEmpty()
                && source.origin
                        .use()
                        .table
                        .catalog()
                        .dialect()
                        .name()
                        .equals(planning.query.dialect().name()));
        boolean asTexts = source.cast.equals("text") || target.cast.equals("text");
        if (takesKeys
                && from.quirk() != Catalog.Quirk.EQUALITY
                && to.quirk() != Catalog.Quirk.EQUALITY
                && (!asTexts || (isText(source) && isText(target)))
                && JoinKeys.suit(from.type(), to.type(), asTexts)) {
            links.add(new Link(
                    source.origin,
                    target.origin.use(),
                    new JoinKeys(from.type(), source.cast.isEmpty() ? from : null, target.origin.ref()),
                    isWithinJoin));
        }
    }

    private static boolean isText(Key key) {
        return key.cast.equals("text")
                || (key.cast.isEmpty() && key.origin.column().type().isCollated());
    }

    /** Notes a comparison of a shipped column with another relation's. */
    private void noteSearch(Condition condition, Span operand, Span other, boolean isEqual) throws SQLException {
        Key key = key(operand);
        if (key == null || !key.cast.isEmpty() || scopes.namesIn(other).isEmpty()) {
            return;
        }
        if (isEqual) {
            withHolder(key, ShippedTable::noteJoined);
        }
        boolean isCorrelated = false;
        for (Name name : scopes.namesIn(other)) {
            Scopes.RelationColumn column = scopes.resolve(name);
            isCorrelated |=
                    column != null && !condition.block().from().relations().contains(column.relation());
        }
        if (!isCorrelated || !condition.restricts(key.column)) {
            return;
        }
        withHolder(key, ShippedTable::noteProbed);
        Key outer = key(other);
        Span level = Levels.around(condition.block().span());
        // The server turns EXISTS into a join by itself.
        if (isEqual
                && outer != null
                && outer.cast.isEmpty()
                && condition.block().equals(key.origin.use().block)
                && !planning.query.statement().is(level.from() - 2, "exists")
                && haveSameTexts(key.origin.column(), outer.origin.column())) {
            withHolder(key, (table, column) -> table.noteLookup(new ShippedTable.Lookup(column, Sql.of(other.text()))));
        }
    }

    /** Whether equal values have equal texts. */
    private static boolean haveSameTexts(Catalog.StoredColumn a, Catalog.StoredColumn b) {
        return Stream.of(a, b)
                        .allMatch(column -> column.type().isExact()
                                && column.type().scale() == 0
                                && !column.type().floats())
                || Stream.of(a, b).allMatch(column -> column.type().is(Type.Kind.UUID))
                || Stream.of(a, b)
                        .allMatch(column -> (column.type().is(Type.Kind.TEXT)
                                        || column.type().is(Type.Kind.VARCHAR))
                                && column.quirk() != Catalog.Quirk.EQUALITY);
    }

    private void withHolder(Key key, ObjIntConsumer<ShippedTable> note) {
        ShippedTable table = holders.apply(key.origin.use());
        int column = table == null ? -1 : table.query().items().indexOf(key.origin.ref());
        if (table != null && column >= 0) {
            note.accept(table, column);
        }
    }

    private @Nullable Key key(Span operand) throws SQLException {
        Span span = operand.unwrap();
        List<Span> halves = span.isSequence(0, "cast", "(") && span.skip(1) == span.size()
                ? span.slice(2, span.size() - 1).split("as")
                : span.split("::");
        String cast = halves.size() == 1 ? "" : halves.size() == 2 ? castOf(halves.get(1)) : null;
        Scopes.RelationColumn column = cast == null ? null : scopes.column(halves.get(0));
        Scopes.Origin origin = column == null ? null : column.origin();
        if (cast == null || column == null || origin == null) {
            return null;
        }
        Type type = origin.column().type();
        // A length could cut a text short.
        boolean isWhole = halves.get(halves.size() - 1).size() == 1
                || cast.isEmpty()
                || type.is(Type.Kind.UUID)
                || type.isInteger();
        return isWhole ? new Key(column, origin, cast) : null;
    }

    private static @Nullable Key key(Scopes.RelationColumn column) {
        return column.origin() == null ? null : new Key(column, column.origin(), "");
    }

    private @Nullable String castOf(Span type) {
        boolean isLongEnough = type.size() == 1
                ? !type.is(0, "char") || planning.meaning.computesConstants()
                : type.size() == 4 && Literals.count(type.slice(2, 3)).orElse(0) >= UUID_LENGTH;
        return type.size() == 1 && type.is(0, "uuid")
                ? "uuid"
                : type.isAny(0, Set.of("text", "varchar", "char")) && isLongEnough ? "text" : null;
    }

    private @Nullable Block blockAt(Span query) {
        return scopes.blocks().stream()
                .filter(block -> block.span().equals(query))
                .findFirst()
                .orElse(null);
    }
}
