package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.JoinKeys;
import io.braid.rewriter.query.Resolver;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.TypeName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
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
            for (From.Join join : block.from().joins()) {
                finder.readUsing(block, join);
            }
        }
        return finder.links;
    }

    /** The own columns that an equality joins to a shipped text. */
    static List<Catalog.StoredColumn> ownTextsJoined(Planning planning) throws SQLException {
        Scopes scopes = planning.scopes;
        List<Resolver.Pair<Scopes.RelationColumn>> pairs = new ArrayList<>();
        for (Condition condition : planning.conditions) {
            List<Term> sides = condition.term().sidesOf("=");
            Scopes.RelationColumn left = sides.isEmpty() ? null : scopes.column(sides.get(0));
            Scopes.RelationColumn right = left == null ? null : scopes.column(sides.get(1));
            if (left != null && right != null) {
                pairs.add(new Resolver.Pair<>(left, right));
            }
        }
        for (Block block : scopes.blocks()) {
            for (From.Join join : block.from().joins()) {
                pairs.addAll(scopes.pairs(join));
            }
        }
        List<Catalog.StoredColumn> own = new ArrayList<>();
        for (Resolver.Pair<Scopes.RelationColumn> pair : pairs) {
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

        for (Comparison comparison : Comparison.of(condition.term())) {
            boolean isEqual = comparison.operator() == Comparison.Operator.EQUAL;
            noteSearch(condition, comparison.left(), comparison.right(), isEqual);
            noteSearch(condition, comparison.right(), comparison.left(), isEqual);
            if (isEqual) {
                addBothWays(key(comparison.left()), key(comparison.right()), condition.scope(), condition.block());
            }
        }
        List<Term> in = condition.term().sidesOf("in");
        Block listing = in.isEmpty() ? null : blockOf(in.get(1));
        if (listing != null && listing.items().size() == 1) {
            Key tested = key(in.get(0));
            Key listed = key(listing.items().get(0).value());
            add(listed, tested, condition.scope(), false);
            if (scopes.passesRowsOn(listing) && listing.ending().isEmpty()) {
                add(tested, listed, listing.from(), false);
            }
        }
        for (Term operand : condition.term().operandsOf("exists")) {
            Block inner = blockOf(operand);
            // With an aggregate, the subquery would have a row whatever it finds.
            if (inner != null
                    && inner.ending().isEmpty()
                    && planning.query.traits(inner.selectList()).isRowByRow()) {
                for (Term conjunct : inner.conjuncts()) {
                    List<Term> sides = conjunct.sidesOf("=");
                    if (!sides.isEmpty()) {
                        addBothWays(key(sides.get(0)), key(sides.get(1)), condition.scope(), inner);
                    }
                }
            }
        }
    }

    private void readUsing(Block block, From.Join join) throws SQLException {
        Optional<From> scope = join.filtered();
        for (Resolver.Pair<Scopes.RelationColumn> pair : scopes.pairs(join)) {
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
                                && !block.from().isOptional(key.column.relation()))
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
    private void noteSearch(Condition condition, Term operand, Term other, boolean isEqual) throws SQLException {
        Key key = key(operand);
        if (key == null || !key.cast.isEmpty() || scopes.columnsIn(other).isEmpty()) {
            return;
        }
        if (isEqual) {
            withHolder(key, ShippedTable::noteJoined);
        }
        boolean isCorrelated = false;
        for (Term.Column name : scopes.columnsIn(other)) {
            Scopes.RelationColumn column = scopes.column(name);
            isCorrelated |=
                    column != null && !condition.block().from().relations().contains(column.relation());
        }
        if (!isCorrelated || !condition.restricts(key.column)) {
            return;
        }
        withHolder(key, ShippedTable::noteProbed);
        Key outer = key(other);

        // The server turns EXISTS into a join by itself.
        if (isEqual
                && outer != null
                && outer.cast.isEmpty()
                && condition.block().equals(key.origin.use().block)
                && !scopes.tree().isTestedForRows(condition.block())
                && haveSameTexts(key.origin.column(), outer.origin.column())) {
            withHolder(
                    key,
                    (table, column) -> table.noteLookup(
                            new ShippedTable.Lookup(column, Sql.of(other.span().text()))));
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

    private @Nullable Key key(Term operand) throws SQLException {
        Term.Cast typed = operand instanceof Term.Cast each ? each : null;
        String cast = typed == null ? "" : castOf(typed.type());
        Scopes.RelationColumn column = cast == null ? null : scopes.column(typed == null ? operand : typed.operand());
        Scopes.Origin origin = column == null ? null : column.origin();
        if (cast == null || column == null || origin == null) {
            return null;
        }
        Type type = origin.column().type();
        // A length could cut a text short.
        boolean isWhole =
                typed == null || typed.type().sizes().isEmpty() || type.is(Type.Kind.UUID) || type.isInteger();
        return isWhole ? new Key(column, origin, cast) : null;
    }

    private static @Nullable Key key(Scopes.RelationColumn column) {
        return column.origin() == null ? null : new Key(column, column.origin(), "");
    }

    private @Nullable String castOf(TypeName type) {
        List<Integer> sizes = type.sizes();
        boolean isLongEnough = sizes.isEmpty()
                ? !type.words().equals("char") || planning.meaning.computesConstants()
                : sizes.get(0) >= UUID_LENGTH;
        return switch (type.words()) {
            case "uuid" -> "uuid";
            case "text", "varchar", "char" -> isLongEnough ? "text" : null;
            default -> null;
        };
    }

    private @Nullable Block blockOf(Term operand) {
        return operand instanceof Term.Subquery subquery
                        && subquery.query() instanceof Block block
                        && scopes.blocks().contains(block)
                ? block
                : null;
    }
}
