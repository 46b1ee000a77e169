package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.local.LocalPlan;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.TypeMapping;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.pushdown.KeyLink;
import io.braid.rewriter.federation.pushdown.PushdownPolicy;
import io.braid.rewriter.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows that go to the connection's own server: some columns of a catalog's table, or what a {@link Reduction} makes of a block's tables. */
public final class ShippedTable {
    private final String name;
    private final Rel.Select query;
    private final List<Host.ShippedColumn> columns;
    private final Reader reader;
    private final Set<Integer> joined = new TreeSet<>();
    private final Set<Integer> probed = new LinkedHashSet<>();
    private final Set<Integer> instants = new TreeSet<>();
    private @Nullable Lookup lookup;
    private boolean mayBeReadTwice;
    private int cutAt;

    /** Who gives the rows. */
    public sealed interface Reader {}

    public record AtCatalog(Fragment fragment) implements Reader {}

    public record Locally(LocalPlan plan) implements Reader {}

    /** The statement needs none of its rows. */
    public record Nobody() implements Reader {}

    /** A subquery that wants only the rows in which a column equals a value of the query around it. */
    public record Lookup(int column, Sql value) {}

    ShippedTable(String name, Rel.Select query, List<Host.ShippedColumn> columns, Reader reader) {
        this.name = name;
        this.query = query;
        this.columns = new ArrayList<>(columns);
        this.reader = reader;
    }

    /** One that its source has offered to give. */
    static ShippedTable atCatalog(
            String name, Rel.Select query, List<Host.ShippedColumn> columns, PushdownPolicy.Offer offer) {
        List<Expr> items = IntStream.range(0, columns.size())
                .mapToObj(i -> item(query.items().get(i), columns.get(i).reader()))
                .toList();
        return new ShippedTable(name, query, columns, new AtCatalog(new Fragment(name, offer, query.withItems(items))));
    }

    /** What to call it in a message. */
    public String name() {
        return name;
    }

    public List<Host.ShippedColumn> columns() {
        return columns;
    }

    public Reader reader() {
        return reader;
    }

    /** The columns on which it is joined by equality. */
    public Set<Integer> joinedColumns() {
        return joined;
    }

    /** The columns by which a correlated subquery searches it, again and again. */
    public List<Integer> probedColumns() {
        return List.copyOf(probed);
    }

    /** The columns in which two instants must not arrive as one local time. */
    public Set<Integer> instantColumns() {
        return instants;
    }

    public @Nullable Lookup lookup() {
        return lookup;
    }

    /** Whether it stands in a {@code WITH} query, which the statement may use more than once. */
    public boolean mayBeReadTwice() {
        return mayBeReadTwice;
    }

    /** The most rows that are read of it, if some of them may be enough; otherwise 0. */
    public int cutAt() {
        return cutAt;
    }

    public Optional<Fragment> fragment() {
        return reader instanceof AtCatalog source ? Optional.of(source.fragment) : Optional.empty();
    }

    /** Its values of a stored column, as join keys for a later table. */
    Optional<KeyLink.Source> keys(Expr.Ref stored) {
        int column = query.items().indexOf(stored);
        return fragment().filter(fragment -> column >= 0).map(fragment -> new KeyLink.FragmentKeys(fragment, column));
    }

    Rel.Select query() {
        return query;
    }

    /** Whether a condition on a table's stored columns can be added to its query. */
    boolean takesKeys(TableUse use) {
        return reader instanceof AtCatalog
                && !query.isLimited()
                && query.from() != null
                && query.from().inputs().contains(use.input)
                && (use.node == null
                        || use.block == null
                        || query.from() instanceof Input
                        || !use.block.from().isOptional(use.node));
    }

    /** The statement could see a stand-in in these stored columns. In any other, the zero date is to arrive as the text given. */
    void noteSeen(Set<Expr.Ref> seen, String zero) {
        for (int i = 0; i < columns.size(); i++) {
            Host.ShippedColumn column = columns.get(i);
            Expr item = query.items().get(i);
            Expr.Ref stored = item instanceof Expr.Ref ref ? ref.stored() : null;
            boolean isSeen = stored == null || seen.contains(stored);
            if (column.lack() == Host.Lack.INSTANT && isSeen) {
                instants.add(i);
            } else if (column.lack() == Host.Lack.ZERO_DATE && !isSeen) {
                columns.set(
                        i,
                        column.converting(text -> text.startsWith("0000-00-00")
                                ? zero
                                : column.conversion().apply(text)));
            }
        }
    }

    void cutAt(int rows, List<Rel.Sort> order) {
        cutAt = rows;
        fragment().orElseThrow().cutAt(rows, order);
    }

    void noteReadTwice() {
        mayBeReadTwice = true;
    }

    void noteJoined(int column) {
        joined.add(column);
    }

    void noteProbed(int column) {
        probed.add(column);
    }

    void noteLookup(Lookup found) {
        lookup = found;
    }

    private static Expr item(Expr value, @Nullable String reader) {
        int column = reader == null ? -1 : reader.indexOf(TypeMapping.AS_IT_IS);
        return reader == null || !(value instanceof Expr.Ref)
                ? value
                : Expr.verbatim(
                        Type.TEXT,
                        List.of(
                                Expr.verbatim(reader.substring(0, column)),
                                value,
                                Expr.verbatim(reader.substring(column + TypeMapping.AS_IT_IS.length()))));
    }
}
