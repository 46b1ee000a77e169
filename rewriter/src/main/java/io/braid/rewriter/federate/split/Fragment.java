package io.braid.rewriter.federate.split;

import io.braid.rewriter.Declined;
import io.braid.rewriter.dialect.Dialect;
import io.braid.rewriter.dialect.warehouse.Warehouse;
import io.braid.rewriter.facts.KeyType;
import io.braid.rewriter.federate.bind.Constants;
import io.braid.rewriter.federate.model.Catalog;
import io.braid.rewriter.federate.model.Engine;
import io.braid.rewriter.federate.model.Errors;
import io.braid.rewriter.federate.model.Expr;
import io.braid.rewriter.federate.model.Form;
import io.braid.rewriter.federate.model.Input;
import io.braid.rewriter.federate.model.Rel;
import io.braid.rewriter.federate.model.Source;
import io.braid.rewriter.federate.model.Type;
import io.braid.rewriter.federate.write.SqlWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A query that one source runs, and whose rows become a table in DuckDB. It selects only the columns that are asked for. */
public final class Fragment {
    private final Catalog catalog;
    private final Source from;
    private final List<Expr> where;
    private final double estimatedRows;
    private final Input loaded = new Input(new Input.Loaded());
    private final List<Expr.Ref> columns = new ArrayList<>();
    private final int number;

    Fragment(int number, Catalog catalog, Source from, List<Expr> where, double estimatedRows) {
        this.number = number;
        this.catalog = catalog;
        this.from = from;
        this.where = where;
        this.estimatedRows = estimatedRows;
    }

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

    /** The remote query, with more conditions; they are left out if the source cannot take them. */
    public String sql(List<Expr> keyFilters) throws SQLException {
        return sql(keyFilters, true);
    }

    /** The remote query as the source itself can read it. */
    public String sqlWithoutHints() throws SQLException {
        return sql(List.of(), false);
    }

    private String sql(List<Expr> keyFilters, boolean hints) throws SQLException {
        Engine engine = Engine.of(catalog.dialect());
        Dialect dialect = catalog.dialect();
        List<Expr> items = items().stream()
                .map(item -> dialect instanceof Warehouse warehouse
                        ? withIsoTimes(item, warehouse)
                        : engine == Engine.MYSQL ? withoutLoss(item) : item)
                .toList();
        Stream<Expr> keys =
                keyFilters.stream().map(filter -> engine == Engine.WAREHOUSE ? Prefilters.loosen(filter) : filter);
        try {
            return SqlWriter.forSource(catalog, hints)
                    .write(Rel.Select.of(
                            items, from, Stream.concat(where.stream(), keys).toList()));
        } catch (Declined declined) {
            if (keyFilters.isEmpty()) {
                throw Errors.unsupported(declined.reason());
            }
            return sql(List.of(), hints);
        }
    }

    Input loaded() {
        return loaded;
    }

    Source from() {
        return from;
    }

    /** The name in DuckDB of a column, which is selected from now on. */
    String column(Expr.Ref ref) {
        if (!columns.contains(ref)) {
            columns.add(ref);
        }
        return table() + ".c" + columns.indexOf(ref);
    }

    private List<Expr> items() {
        return columns.isEmpty() ? List.of(Constants.of(1)) : List.copyOf(columns);
    }

    private static Expr withIsoTimes(Expr item, Warehouse warehouse) {
        KeyType type = switch (item.type().kind()) {
            case DATE -> KeyType.DATE;
            case TIMESTAMP -> KeyType.TIMESTAMP;
            case TIMESTAMPTZ -> KeyType.INSTANT;
            case TIME -> KeyType.OTHER;
            default -> null;
        };
        return type == null
                ? item
                : new Expr.Call(
                        "text",
                        item.type(),
                        Expr.Role.NATIVE,
                        Form.everywhere(warehouse.timeAsText(type)),
                        List.of(item));
    }

    /** The drivers turn a zero date into NULL, and a {@code FLOAT} is sent with six digits only. */
    private static Expr withoutLoss(Expr item) {
        Type type = item.type();
        String form = type.isTime() || type.is(Type.Kind.TIME)
                ? "CAST({0} AS CHAR)"
                : type.is(Type.Kind.REAL) ? "({0} + 0e0)" : "{0}";
        return Expr.call("text", type, Form.everywhere(form), item);
    }
}
