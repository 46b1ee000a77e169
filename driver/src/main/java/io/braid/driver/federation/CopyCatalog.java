package io.braid.driver.federation;

import io.braid.driver.cache.Copy;
import io.braid.driver.scan.LiveRows;
import io.braid.driver.spi.Probe;
import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.query.SavedViews;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.Product;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Name;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A view's copy as a catalog with one table, for the length of one statement. */
final class CopyCatalog implements FragmentSource, AutoCloseable {
    private final Dialect dialect = Dialect.of(new Product("DuckDB", "", ""));
    private final String view;
    private final Copy copy;
    private final Duration age;
    private final FederatedStatement statement;
    private final AtomicBoolean isOpen = new AtomicBoolean(true);

    CopyCatalog(String view, Copy copy, FederatedStatement statement) {
        this.view = view;
        this.copy = copy;
        this.age = copy.age(System.nanoTime());
        this.statement = statement;
    }

    double loadSeconds() {
        return copy.loadTime().toMillis() / 1000.0;
    }

    @Override
    public String name() {
        return SavedViews.COPY_PREFIX + view;
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public Renderer renderer() {
        return LocalJoin.ENGINES.tableRenderer();
    }

    @Override
    public Optional<String> asCopy() {
        return Optional.of("a copy of " + view + " that is " + Costs.format(age.toMillis() / 1000.0) + " old");
    }

    @Override
    public String impliedSchema() {
        return SavedViews.SCHEMA;
    }

    @Override
    public List<StoredColumn> columns(String table, Predicate<String> mentioned) {
        return copy.contents().columns();
    }

    @Override
    public Optional<Host.ShippedColumn> asShipped(StoredColumn column) throws SQLException {
        Host.ShippedColumn shipped = copy.contents().shipped().get(column.name());
        if (shipped == null) {
            throw CopyUses.unusable("no copy can hold the type of " + view + "." + column.name());
        }
        return Optional.of(shipped);
    }

    @Override
    public Optional<Estimate> estimate(Sql query) {
        double rows = (double) copy.contents().table().rows();
        return Optional.of(Estimate.ofScan(rows, rows * Estimate.TYPICAL_ROW_BYTES));
    }

    @Override
    public Answer ask(Sql query) throws SQLException {
        List<List<@Nullable String>> rows = new ArrayList<>();
        copy.contents().table().query(query.text(), statement.scope(), result -> {
            rows.addAll(Probe.text(result));
            return rows.size();
        });
        return new Answer(List.of(), rows);
    }

    @Override
    public @Nullable TableMetadata table(Name name) {
        return null;
    }

    @Override
    public boolean hasUnicodeCase() {
        return false;
    }

    @Override
    public void read(Fragment.Remote query, Consumer consumer) throws SQLException {
        long rows = copy.contents()
                .table()
                .query(
                        query.sql(),
                        statement.scope(),
                        result -> consumer.accept(new LiveRows(result, () -> null), List.of()));
        statement.reads().add(name(), rows, 0);
    }

    @Override
    public void close() throws SQLException {
        if (isOpen.getAndSet(false)) {
            copy.close();
        }
    }
}
