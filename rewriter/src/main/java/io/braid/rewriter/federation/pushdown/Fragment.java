package io.braid.rewriter.federation.pushdown;

import io.braid.rewriter.federation.bind.Constants;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.write.SqlWriter;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.hint.Hints;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A query that one source runs for a statement across databases. Two are never equal. */
public final class Fragment {
    private static final int MANY_GROUPS = 20_000;

    private final String name;
    private final Catalog catalog;
    private Rel.Select query;
    private double estimatedRows;
    private final boolean hasManyGroups;

    public Fragment(String name, PushdownPolicy.Offer offer, Rel.Select query) {
        this.name = name;
        this.catalog = offer.catalog();
        this.query = query;
        this.estimatedRows = offer.rows();
        this.hasManyGroups = offer.areSampledGroups() && offer.rows() >= MANY_GROUPS;
    }

    public String name() {
        return name;
    }

    public Catalog catalog() {
        return catalog;
    }

    public double estimatedRows() {
        return estimatedRows;
    }

    /** At least one, as a table must have a column. */
    public List<Type> types() {
        return items().stream().map(Expr::type).toList();
    }

    /** What to call a column in a message. */
    public String describe(int column) {
        Expr item = items().get(column);
        while (item instanceof Expr.Ref ref
                && ref.input().body() instanceof Input.Derived derived
                && derived.query() instanceof Rel.Select select) {
            item = select.items().get(ref.index()).unwidened();
        }
        return item.parts()
                .flatMap(part -> part instanceof Expr.Ref ref && ref.input().body() instanceof Input.Table table
                        ? Stream.of(table.name() + "."
                                + table.columns().get(ref.index()).name())
                        : Stream.empty())
                .findFirst()
                .orElse("a computed column");
    }

    /** A query for a source, and the hints of its tables by their aliases. */
    public record Remote(String sql, Map<String, Hints> hints) {}

    /** {@code keyFilters} are left out if the source cannot take them. With {@code showsHints} the text is for people to read. */
    public Remote remote(List<Expr> keyFilters, boolean showsHints) throws SQLException {
        Renderer renderer = catalog.renderer();
        List<Expr> conditions = new ArrayList<>(query.where());
        query.where().stream()
                .flatMap(condition -> condition.operands(Operator.AND).stream())
                .forEach(condition -> renderer.indexable(condition).ifPresent(conditions::add));
        keyFilters.forEach(keys -> conditions.add(renderer.loosen(keys)));
        SqlWriter writer = showsHints ? SqlWriter.forSource(catalog).showingHints() : SqlWriter.forSource(catalog);
        try {
            return new Remote(
                    writer.expectingManyGroups(hasManyGroups)
                            .writeForReading(query.withItems(items()).withFrom(query.from(), conditions)),
                    writer.hints());
        } catch (Declined declined) {
            if (keyFilters.isEmpty()) {
                throw Errors.unsupported(declined.reason());
            }
            return remote(List.of(), showsHints);
        }
    }

    /** The place of a column among its items, to which it is added if need be. */
    public int select(Expr.Ref column) {
        if (!query.items().contains(column)) {
            query = query.withItems(
                    Stream.concat(query.items().stream(), Stream.of(column)).toList());
        }
        return query.items().indexOf(column);
    }

    /** Has it give only its first rows, in this order if one is given. */
    public void cutAt(int rows, List<Rel.Sort> order) {
        query = query.sortedBy(order).limitedTo(rows);
        estimatedRows = rows;
    }

    /** Whether each of its rows is a row of one table, so that several runs with different keys add up to one with them all. */
    boolean isRowByRow() {
        return query.from() instanceof Input input
                && input.body() instanceof Input.Table
                && query.equals(Rel.Select.of(query.items(), input, query.where()));
    }

    private List<Expr> items() {
        return query.items().isEmpty() ? List.of(Constants.of(1)) : query.items();
    }
}
