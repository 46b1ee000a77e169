package io.braid.rewriter.federation.model;

import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.syntax.TableForm;
import java.util.List;
import java.util.stream.IntStream;

/** One use of a table or a subquery in a {@code FROM} clause. Two are never equal. */
public final class Input implements Relation {
    private final Body body;
    private final List<Type> types;

    /** What an input reads. */
    public sealed interface Body {}

    /** {@code name} is quoted for its source. */
    public record Table(Catalog catalog, String name, List<Catalog.StoredColumn> columns, Hints hints, TableForm form)
            implements Body {
        public boolean hasNoColumns() {
            return columns.equals(List.of(Catalog.StoredColumn.NONE));
        }
    }

    public record Derived(Rel query) implements Body {}

    /** Stands in DuckDB for inputs that a source has joined and filtered. */
    public record Loaded() implements Body {}

    public Input(Body body) {
        this.body = body;
        if (body instanceof Table table) {
            this.types = table.columns.stream().map(Catalog.StoredColumn::type).toList();
        } else {
            this.types = body instanceof Derived derived ? derived.query.types() : List.of();
        }
    }

    public Body body() {
        return body;
    }

    public List<Type> types() {
        return types;
    }

    public List<Expr> columns() {
        return IntStream.range(0, types.size())
                .<Expr>mapToObj(index -> new Expr.Ref(this, index))
                .toList();
    }
}
