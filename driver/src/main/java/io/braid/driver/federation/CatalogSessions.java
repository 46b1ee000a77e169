package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.history.CatalogReads;
import io.braid.driver.pool.Lease;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.Stage;
import io.braid.driver.support.Resources;
import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Catalogs;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.ship.Shipment;
import io.braid.rewriter.query.SavedViews;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.syntax.Identifier;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The sources that one statement has named so far. */
final class CatalogSessions implements Catalogs, AutoCloseable {
    private final OtherCatalogs others;
    private final CancellationScope scope;
    private final MetadataCache metadataCache;
    private final List<String> named;
    private final CatalogReads reads;
    private final List<String> warnings;
    // Taken together, when the first is needed.
    private final Map<String, Lease> unattached = new ConcurrentHashMap<>();
    private final @Nullable RuntimeCatalog runtime;
    private final Map<String, CopyCatalog> copies = new TreeMap<>();
    private final CatalogSession own;
    private final Map<String, CatalogSession> attached = new ConcurrentHashMap<>();
    private final @Nullable Stage stage;
    private final ServerValues values;
    private @Nullable ZoneId zone;

    CatalogSessions(FederatedStatement statement, MetadataCache metadataCache) throws SQLException {
        this.metadataCache = metadataCache;
        this.others = statement.catalogs();
        this.scope = statement.scope();
        this.reads = statement.reads();
        this.warnings = statement.warnings();
        this.named = statement.named().stream().filter(others::contains).toList();
        this.runtime = statement.named().contains(SavedViews.CATALOG) && !others.contains(SavedViews.CATALOG)
                ? new RuntimeCatalog(others.config().factory().identity())
                : null;
        this.own = new CatalogSession(
                null, statement.session(), scope, null, statement.bindings(), metadataCache.of(null), reads);
        this.stage =
                own.access().stage(own, statement.query(), statement.session().settings(), scope);
        this.values = new ServerValues(own.probe(), stage);
        follow(own);
    }

    /** Null if the connection's own source cannot finish a statement. */
    @Nullable
    Stage stage() {
        return stage;
    }

    @Override
    public Meaning meaning() throws SQLException {
        return stage == null ? Meaning.OF_THE_TREE : stage.meaning();
    }

    @Override
    public Expr.Constant parameter(int number) throws SQLException {
        return values.parameter(number);
    }

    @Override
    public @Nullable List<Expr> elements(int number) throws SQLException {
        return values.elements(number);
    }

    @Override
    public Expr.Constant evaluate(Sql expression, boolean readsClock) throws SQLException {
        return values.evaluate(expression, readsClock);
    }

    @Override
    public Catalog get(@Nullable Identifier name) throws SQLException {
        if (name != null && runtime != null && name.value().equalsIgnoreCase(runtime.name())) {
            return runtime;
        }
        if (name != null && copies.containsKey(name.value())) {
            return requireNonNull(copies.get(name.value()));
        }
        if (name != null && others.contains(name.value())) {
            return get(name.value().toLowerCase(Locale.ROOT));
        }
        if (name != null
                && !name.value().equalsIgnoreCase(own.session().connection().getCatalog())) {
            throw new SQLSyntaxErrorException(
                    "There is no catalog " + name + ". The catalogs are " + String.join(", ", others.names())
                            + "; add one with braid.catalog." + name.value() + ".url.",
                    SqlState.INVALID_CATALOG.code());
        }
        return own;
    }

    /** Takes hold of a view's copy, and returns it for the caller to close. */
    CopyCatalog openCopy(String view, FederatedStatement statement) throws SQLException {
        CopyCatalog copy = new CopyCatalog(
                view, new CopyUses(statement, own, stage).find(view).open(scope), statement);
        copies.put(copy.name(), copy);
        return copy;
    }

    /** Gives the copies up if shipping their rows would take longer than loading them did, which a live read can only beat. */
    void requireCopiesPay(Shipment shipment) throws SQLException {
        for (CopyCatalog copy : copies.values()) {
            double rows = shipment.reads().expectedRows().entrySet().stream()
                    .filter(read -> read.getKey().catalog().equals(copy))
                    .mapToDouble(Map.Entry::getValue)
                    .sum();
            if (rows >= Settings.DEFAULT_THRESHOLD
                    && Costs.shipping(rows, 1, true, requireNonNull(stage).relativeCost()) > copy.loadSeconds()) {
                throw CopyUses.unusable("the server needs its rows, and reading them live is faster than sending them");
            }
        }
    }

    /** For those catalogs that no read has done it for. */
    void confirmAnswers() throws SQLException {
        for (CatalogSession source : attached.values()) {
            source.access().confirmAnswers();
        }
    }

    CatalogSession own() {
        return own;
    }

    CatalogSession get(String lowerCaseName) throws SQLException {
        CatalogSession opened = attached.get(lowerCaseName);
        if (opened == null) {
            if (!unattached.containsKey(lowerCaseName)) {
                unattached.putAll(others.lease(
                        attached.isEmpty() && unattached.isEmpty() && named.contains(lowerCaseName)
                                ? named
                                : List.of(lowerCaseName),
                        scope));
            }
            opened = others.attach(
                    lowerCaseName,
                    requireNonNull(unattached.remove(lowerCaseName)),
                    scope,
                    metadataCache.of(lowerCaseName),
                    reads);
            attached.put(lowerCaseName, opened);
            opened.warnIn(warnings);
            follow(opened);
        }
        return opened;
    }

    @Override
    public ZoneId zone() throws SQLException {
        // Such a server converts instants itself, so a condition on one is only ever loosened.
        if (meaning().computesConstants()) {
            return ZoneOffset.UTC;
        }
        if (zone == null) {
            String name = own.access().zone();
            // A server may read an offset in a zone's name with the opposite sign to Java.
            if (!ZoneId.getAvailableZoneIds().contains(name)) {
                throw Errors.unsupported("times in the zone " + name + " (set one by its name, such as Europe/Berlin)");
            }
            zone = ZoneId.of(name);
        }
        return zone;
    }

    @Override
    public void close() throws SQLException {
        List.copyOf(unattached.keySet()).stream()
                .map(unattached::remove)
                .filter(Objects::nonNull)
                .forEach(Lease::close);
        Resources.closeAll(List.copyOf(attached.keySet()).stream()
                .map(attached::remove)
                .filter(Objects::nonNull)
                .toList());
    }

    private void follow(CatalogSession source) throws SQLException {
        if (stage != null) {
            source.follow(stage, own.dialect());
        }
    }
}
