package io.braid.rewriter.golden;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Name;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A source whose tables have a column of each type. One called {@code odd} has the rarer types, and {@code one} a single column. */
record FakeCatalog(String name, Dialect dialect) implements Catalog {
    private static final List<StoredColumn> COLUMNS = List.of(
            column("id", Type.INTEGER),
            column("i", Type.INTEGER),
            column("j", Type.of(Type.Kind.SMALLINT)),
            column("b", Type.BIGINT),
            column("n", Type.numeric(8, 2)),
            column("f", Type.DOUBLE),
            column("s", Type.of(Type.Kind.VARCHAR, 20)),
            column("c", Type.of(Type.Kind.CHAR, 4)),
            column("d", Type.DATE),
            column("ts", Type.TIMESTAMP),
            column("yes", Type.BOOLEAN));
    private static final List<StoredColumn> ODD_COLUMNS = List.of(
            column("id", Type.INTEGER),
            column("r", Type.of(Type.Kind.REAL)),
            column("z", Type.TIMESTAMPTZ),
            column("clock", Type.of(Type.Kind.TIME)),
            column("u", Type.of(Type.Kind.UUID)),
            column("raw", Type.of(Type.Kind.BINARY)),
            column("mood", Type.enumeration("mood", List.of("sad", "glad"))),
            column("doc", Type.opaque("json")),
            column("body", Type.TEXT));

    @Override
    public Optional<Estimate> estimate(Sql query) throws Declined {
        FakeMetadata source = new FakeMetadata(dialect, List.of());
        return source.hasEstimates() ? source.estimate(query) : Optional.empty();
    }

    @Override
    public TableMetadata table(Name name) {
        return new FakeMetadata(dialect, List.of()).table(name);
    }

    @Override
    public List<StoredColumn> columns(String table, Predicate<String> mentioned) {
        return table.contains("one")
                ? List.of(column("zero", Type.INTEGER))
                : table.contains("odd") ? ODD_COLUMNS : COLUMNS;
    }

    @Override
    public boolean hasUnicodeCase() {
        return true;
    }

    private static StoredColumn column(String name, Type type) {
        return new StoredColumn(name, type, "{0}");
    }
}
