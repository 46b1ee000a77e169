package io.braid.rewriter.federation.split;

import io.braid.rewriter.federation.bind.Constants;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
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

/** A query that one source runs, and whose rows become a table in DuckDB. It selects only the columns that are asked for. */
public final class Fragment implements KeyTarget {
    private final Catalog catalog;
    private final Relation from;
    private final List<Expr> where;
    private final double estimatedRows;
    private final Input loaded = new Input(new Input.Loaded());
    private final List<Expr.Ref> columns = new ArrayList<>();
    private final int number;

    Fragment(int number, Catalog catalog, Relation from, List<Expr> where, double estimatedRows) {
        this.number = number;
        this.catalog = catalog;
        this.from = from;
        this.where = where;
        this.estimatedRows = estimatedRows;
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    /** Its table in DuckDB, whose columns are {@code c0}, {@code c1} and so on. */
    public String table() {
        return "fragment_" + number;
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
    public record Remote(String sql, Map<String, Hints> hints) {
        /** {@code keyFilters} are left out if the source cannot take them. With {@code showsHints} the text is for people to read. */
        public static Remote of(Catalog catalog, Rel.Select query, List<Expr> keyFilters, boolean showsHints)
                throws SQLException {
            Renderer renderer = catalog.renderer();
            List<Expr> conditions = new ArrayList<>(query.where());
            query.where().stream()
                    .flatMap(condition -> condition.operands(Operator.AND).stream())
                    .forEach(condition -> renderer.indexable(condition).ifPresent(conditions::add));
            keyFilters.forEach(keys -> conditions.add(renderer.loosen(keys)));
            SqlWriter writer = showsHints ? SqlWriter.forSource(catalog).showingHints() : SqlWriter.forSource(catalog);
            try {
                return new Remote(writer.writeForReading(query.withFrom(query.from(), conditions)), writer.hints());
            } catch (Declined declined) {
                if (keyFilters.isEmpty()) {
                    throw Errors.unsupported(declined.reason());
                }
                return of(catalog, query, List.of(), showsHints);
            }
        }
    }

    @Override
    public boolean isRowByRow() {
        return from instanceof Input input && input.body() instanceof Input.Table;
    }

    @Override
    public Remote remote(List<Expr> keyFilters, boolean showsHints) throws SQLException {
        return Remote.of(catalog, Rel.Select.of(items(), from, where), keyFilters, showsHints);
    }

    Input loaded() {
        return loaded;
    }

    Relation from() {
        return from;
    }

    /** Adds a column to those that it selects. */
    void select(Expr.Ref ref) {
        if (!columns.contains(ref)) {
            columns.add(ref);
        }
    }

    /** The local name of a column that it selects. */
    String column(Expr.Ref ref) {
        return table() + ".c" + columns.indexOf(ref);
    }

    private List<Expr> items() {
        return columns.isEmpty() ? List.of(Constants.of(1)) : List.copyOf(columns);
    }
}
