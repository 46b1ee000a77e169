package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.config.Config;
import io.braid.driver.engine.Router;
import io.braid.driver.engine.Session;
import io.braid.driver.history.CatalogReads;
import io.braid.driver.pool.Lease;
import io.braid.driver.pool.ReaderPool;
import io.braid.driver.pool.ReaderPools;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.support.LostConnections;
import io.braid.driver.support.Resources;
import io.braid.rewriter.Planner;
import io.braid.rewriter.ShapeCache;
import io.braid.rewriter.federation.model.CatalogNames;
import io.braid.rewriter.federation.model.TableQueries;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.query.SavedViews;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalogs that one connection was given. None is connected to until a statement names it. */
public final class OtherCatalogs implements Router.Catalogs, AutoCloseable {
    private static final long WAIT_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    // After a timeout, the time that a server gets to confirm the cancel.
    private static final long CANCEL_MILLIS = 2_000;

    private final Map<String, Config> configs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> lowerCaseNames;
    private final SavedViews views;
    private final Config config;
    private final Set<String> withCopies;
    private final ShortNames shortNames = new ShortNames(this);
    // Of the statements that have lately been small.
    private final ShapeCache<MetadataCache> metadata;

    @GuardedBy("this")
    private final Map<Config, ReaderPool> pools = new HashMap<>();

    @GuardedBy("this")
    private boolean closed;

    public OtherCatalogs(Config config) {
        this.config = config;
        this.metadata = new ShapeCache<>(1 << 10, config.clock()::nanoTime);
        this.views = new SavedViews(config.views());
        this.configs.putAll(config.catalogs());
        this.lowerCaseNames = configs.keySet().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toUnmodifiableSet());
        this.withCopies = Stream.concat(
                        lowerCaseNames.stream(),
                        config.caches().keySet().stream().map(SavedViews.COPY_PREFIX::concat))
                .collect(Collectors.toUnmodifiableSet());
    }

    /** As the user spelt them. */
    public Set<String> names() {
        return configs.keySet();
    }

    @Override
    public Set<String> lowerCaseNames() {
        return lowerCaseNames;
    }

    public SavedViews views() {
        return views;
    }

    public boolean hasCaches() {
        return !config.caches().isEmpty();
    }

    /** The tables of {@code braid.runtime}. */
    public List<String> runtimeTables() {
        return hasCaches() ? List.of(SavedViews.CACHES, SavedViews.HISTORY) : List.of(SavedViews.HISTORY);
    }

    Config config() {
        return config;
    }

    String login(String catalog) {
        return requireNonNull(configs.get(catalog)).factory().identity();
    }

    /** Whether the metadata lists Braid's own catalog, and this is its name. */
    public boolean isBraids(@Nullable String name) {
        return !views.names().isEmpty() && SavedViews.CATALOG.equalsIgnoreCase(name) && !contains(name);
    }

    public boolean contains(@Nullable String name) {
        return name != null && configs.containsKey(name);
    }

    @Override
    public Set<String> namedIn(Query query) {
        if (!views.names().isEmpty() && SavedViews.refreshedBy(query).isPresent()) {
            return Set.of(SavedViews.CATALOG);
        }
        if (RuntimeCatalog.isNamedIn(query) && !contains(SavedViews.CATALOG)) {
            return CatalogNames.in(
                    query,
                    Stream.concat(withCopies.stream(), Stream.of(SavedViews.CATALOG))
                            .collect(Collectors.toSet()));
        }
        return withCopies.isEmpty() ? Set.of() : CatalogNames.in(query, withCopies);
    }

    @Override
    public FederatedRun federate(
            Session session, Query query, Request request, RemoteQuery.Bindings bindings, int timeoutSeconds) {
        return new FederatedRun(new FederatedStatement(
                session,
                this,
                query,
                namedIn(query),
                request,
                bindings.frozen(),
                session.user().scope(timeoutSeconds),
                new ArrayList<>(),
                new CatalogReads()));
    }

    @Override
    public Planner.Candidate read(Session session, String sql, boolean prepared) throws SQLException {
        return read(session, sql, prepared, Set.of());
    }

    @Override
    public boolean mayHaveCopies(Planner.Candidate candidate) {
        return hasCaches()
                && candidate.read()
                && !candidate
                        .typed()
                        .equals(candidate.query().statement().tokens().text());
    }

    @Override
    public Optional<Query> overCopies(Session session, Planner.Candidate candidate, boolean prepared)
            throws SQLException {
        Query live = candidate.query();
        if (!hasCaches() || !candidate.read()) {
            return Optional.empty();
        }
        Traits traits = live.traits(live.statement());
        session.user().gate().noteCalls(traits.unknownFunctions());
        if (traits.sideEffect() != null || !mayHaveCopies(candidate)) {
            return Optional.empty();
        }
        return Optional.of(read(
                                session,
                                candidate.typed(),
                                prepared,
                                config.caches().keySet())
                        .query())
                .filter(query -> namedIn(query).stream().anyMatch(name -> name.startsWith(SavedViews.COPY_PREFIX)));
    }

    /** A live query for a select list over a view. */
    Planner.Candidate wholeView(Session session, String view, String items) throws SQLException {
        return read(
                session,
                "SELECT " + items + " FROM " + SavedViews.CATALOG + "." + SavedViews.SCHEMA + "."
                        + session.user().dialect().quote(view),
                false);
    }

    private Planner.Candidate read(Session session, String sql, boolean prepared, Set<String> copied)
            throws SQLException {
        Planner.Candidate typed = session.read(sql, prepared);
        String named = withViewsInFull(session, sql, typed.query(), prepared);
        Planner.Candidate inFull =
                named.equals(sql) ? typed : session.read(named, prepared).typedAs(sql);
        if (SavedViews.refreshedBy(inFull.query()).isPresent()) {
            return inFull;
        }
        String expanded = views.expand(named, inFull.query(), prepared, copied);
        Planner.Candidate whole =
                expanded.equals(sql) ? typed : session.read(expanded, prepared).typedAs(sql);
        String full = configs.isEmpty() ? null : shortNames.spellOut(expanded, whole.query(), session, prepared);
        Planner.Candidate spelt =
                full == null ? whole : session.read(full, prepared).typedAs(sql);
        String text = full == null ? expanded : full;
        String selecting =
                configs.isEmpty() ? text : TableQueries.spellOut(text, spelt.query(), lowerCaseNames, prepared);
        return selecting.equals(text)
                ? spelt
                : session.read(selecting, prepared).typedAs(sql);
    }

    /** Where the own source has a schema or a database that is itself called braid, a short name is a table's. */
    private String withViewsInFull(Session session, String sql, Query query, boolean prepared) throws SQLException {
        if (!isBraids(SavedViews.CATALOG) || !sql.toLowerCase(Locale.ROOT).contains(SavedViews.CATALOG)) {
            return sql;
        }
        String inFull = views.withSchemas(sql, query, prepared);
        if (inFull.equals(sql)) {
            return sql;
        }
        boolean isOwn = session.connection().getMetaData().supportsSchemasInTableDefinitions()
                ? shortNames.isOwnSchema(SavedViews.CATALOG, session)
                : SavedViews.CATALOG.equalsIgnoreCase(session.connection().getCatalog());
        return isOwn ? sql : inFull;
    }

    /** Takes out, for one run, what a statement has last learnt of its sources. */
    synchronized MetadataCache takeMetadata(Query query) {
        long shape = TokenHeuristics.fingerprint(query.statement());
        MetadataCache kept = metadata.get(shape, new MetadataCache());
        metadata.put(shape, new MetadataCache());
        return kept;
    }

    synchronized void keepMetadata(Query query, MetadataCache learnt) {
        metadata.put(TokenHeuristics.fingerprint(query.statement()), learnt.recall());
    }

    /** Borrows a connection to one catalog, for a question that is no part of a statement. */
    CatalogSession attach(String name, CancellationScope scope) throws SQLException {
        return attach(
                name,
                requireNonNull(lease(List.of(name), scope).get(name)),
                scope,
                MetadataCache.OfSource.blank(),
                new CatalogReads());
    }

    /** Takes over a lease, and makes its connection read-only. */
    CatalogSession attach(
            String name, Lease lease, CancellationScope scope, MetadataCache.OfSource metadataCache, CatalogReads reads)
            throws SQLException {
        Config config = requireNonNull(configs.get(name));
        try {
            Connection connection = lease.connection();
            scope.check();
            Session session = Session.open(connection, config, lease);
            CatalogSession opened =
                    new CatalogSession(name, session, scope, lease, RemoteQuery.Bindings.NONE, metadataCache, reads);
            try {
                if (scope.hasTimeout() && session.user().copiesRows()) {
                    lease.limitSilence(TimeUnit.NANOSECONDS.toMillis(scope.remainingNanos()) + CANCEL_MILLIS);
                }
                opened.access().beginReadOnly();
            } catch (SQLException | RuntimeException e) {
                Resources.closeAfter(e, opened);
                throw e;
            }
            return opened;
        } catch (SQLException e) {
            lease.close();
            throw LostConnections.ofCatalog(
                    new SQLException("Catalog " + name + ": " + e.getMessage(), e.getSQLState(), e.getErrorCode(), e));
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        pools.values().forEach(ReaderPools::leave);
        pools.clear();
    }

    private synchronized ReaderPool pool(Config config) throws SQLException {
        if (closed) {
            throw new SQLNonTransientConnectionException(
                    "The connection is closed.", SqlState.CONNECTION_CLOSED.code());
        }
        return pools.computeIfAbsent(config, unused -> ReaderPools.join(config.factory(), config.maxConnections()));
    }

    /** A lease for each of these catalogs. Unlike readers, they cannot be done without, so they are waited for. */
    Map<String, Lease> lease(List<String> names, CancellationScope scope) throws SQLException {
        List<ReaderPool> wanted = new ArrayList<>();
        for (String name : names) {
            wanted.add(pool(requireNonNull(configs.get(name))));
        }
        long start = System.nanoTime();
        while (System.nanoTime() - start < WAIT_NANOS) {
            List<Lease> leases = ReaderPools.reserveTogether(wanted).orElse(null);
            if (leases != null) {
                return IntStream.range(0, names.size()).boxed().collect(Collectors.toMap(names::get, leases::get));
            }
            scope.check();
            LockSupport.parkNanos(RETRY_NANOS);
        }
        throw new SQLTransientConnectionException(
                "No connection to catalog " + String.join(", ", names)
                        + " came free. Close results that you have finished with, or raise braid.maxConnections.",
                SqlState.TOO_MANY_CONNECTIONS.code());
    }
}
