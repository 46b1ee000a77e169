package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.engine.Answer;
import io.braid.driver.engine.Execution;
import io.braid.driver.engine.Output;
import io.braid.driver.engine.Session;
import io.braid.driver.history.CatalogReads;
import io.braid.driver.pool.Lease;
import io.braid.driver.scan.LiveRows;
import io.braid.driver.spi.Addition;
import io.braid.driver.spi.CachedAnswers;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CatalogAccess;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.Stage;
import io.braid.driver.spi.ValueReader;
import io.braid.driver.support.Threads;
import io.braid.rewriter.Planner;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Name;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One source, for the length of one federated statement. */
final class CatalogSession implements FragmentSource, AutoCloseable {
    private final @Nullable String name;
    private final Session session;
    private final CancellationScope scope;
    private final Source source;
    private final CatalogAccess access;
    private final @Nullable CatalogLease lease;
    private final BoundTables tables;
    private final CatalogReads reads;
    private final MetadataCache.OfSource metadataCache;
    private volatile @Nullable Ahead ahead;
    private boolean measuresScales = true;
    private boolean isAlike;
    private List<String> warnings = new ArrayList<>();

    /** The connection's own source has no name and no lease. Only it is asked questions that have the statement's parameters. */
    CatalogSession(
            @Nullable String name,
            Session session,
            CancellationScope scope,
            @Nullable Lease lease,
            RemoteQuery.Bindings bindings,
            MetadataCache.OfSource metadataCache,
            CatalogReads reads) {
        this.name = name;
        this.reads = reads;
        this.metadataCache = metadataCache;
        this.session = session;
        this.scope = scope;
        this.source = session.user().open(bindings, scope);
        this.access = session.user().connector().catalog(session.user(), source);
        access.remember(metadataCache.answers());
        this.lease = lease == null ? null : new CatalogLease(lease, session, access);
        this.tables = new BoundTables(
                (table, mentioned) -> access.columns(table, measuresScales ? mentioned : column -> false));
    }

    Session session() {
        return session;
    }

    /** Has what its tables warn of added here. */
    void warnIn(List<String> ofStatement) {
        warnings = ofStatement;
    }

    CatalogAccess access() {
        return access;
    }

    /** A run of one of the statement's queries, which streams and splits as any other does. The statement's timeout and cancel reach it. */
    Execution execution(Planner.Candidate candidate, Request request, RemoteQuery.Bindings bindings)
            throws SQLException {
        access.ready();
        Execution execution = new Execution(session, candidate, request, bindings, scope.remainingSeconds());
        String catalog = name;
        if (catalog != null) {
            execution.tallyIn(volume -> reads.add(catalog, volume.rows(), volume.bytes()));
        }
        scope.add(execution::cancel);
        scope.check();
        return execution;
    }

    /** A query that was started before its turn. */
    private record Ahead(Fragment.Remote query, Execution execution, CompletableFuture<Output> output)
            implements AutoCloseable {
        @Override
        public void close() throws SQLException {
            // Closing stops a start that is under way, which may then still get hold of something.
            try (execution) {
                execution.close();
                output.exceptionally(stopped -> null).join();
            }
        }
    }

    @Override
    public void startAhead(Fragment.Remote query) throws SQLException {
        if (ahead == null && name != null && session.user().copiesRows() && !access.hasRecalled()) {
            Execution execution = execution(session.read(query), Request.STREAMED, RemoteQuery.Bindings.NONE);
            ahead = new Ahead(
                    query, execution, Threads.async(Threads.executor("braid-ahead"), execution::startOrForward));
        }
    }

    @Override
    public boolean isAhead() {
        return ahead != null;
    }

    @Override
    public void stopAhead() throws SQLException {
        Ahead started = ahead;
        ahead = null;
        if (started != null) {
            started.close();
        }
    }

    @Override
    public void read(Fragment.Remote query, Consumer consumer) throws SQLException {
        Ahead started = ahead;
        if (started == null || !started.query.equals(query)) {
            stopAhead();
            started = null;
        }
        ahead = null;
        try (Execution execution = started != null
                ? started.execution
                : execution(session.read(query), Request.STREAMED, RemoteQuery.Bindings.NONE)) {
            try {
                Output output = started != null ? Threads.join(started.output) : execution.startOrForward();
                execution.finish(consumer.accept(output.rows(), execution.warnings()));
            } catch (SQLException e) {
                execution.noteFailure(e);
                throw access.standardise(e);
            }
        }
    }

    @Override
    public boolean readAtOnce(Fragment.Remote query, Consumer consumer) throws SQLException {
        Planner.Candidate candidate = session.read(query);
        Caps caps = session.planner().knownCaps(candidate).orElse(null);
        Sql limited;
        if (!access.hasRecalled() || caps == null || caps.seconds() > 0) {
            limited = null;
        } else {
            limited = caps.rows() == 0
                    ? candidate.query().sql()
                    : candidate.query().limitedTo(caps.rows()).orElse(null);
        }
        ResultSet rows = limited == null ? null : access.readAndEnd(limited, scope);
        if (rows == null) {
            return false;
        }
        try (Statement statement = rows.getStatement()) {
            if (requireNonNull(caps).rows() > 0 && rows.absolute(caps.rows())) {
                session.planner().observeLarge(candidate);
                throw new CachedAnswers.Outdated();
            }
            long bytes = 0;
            for (rows.beforeFirst(); rows.next(); ) {
                for (int column = rows.getMetaData().getColumnCount(); column > 0; column--) {
                    bytes += Integer.BYTES
                            + Objects.requireNonNullElse(rows.getString(column), "")
                                    .length();
                }
            }
            rows.beforeFirst();
            reads.add(requireNonNull(name), consumer.accept(new LiveRows(rows, () -> null), List.of()), bytes);
        }
        return true;
    }

    /** Lets other statements have the connection as soon as its one open result no longer reads from it. */
    void shareWhenDrained(Output output) throws SQLException {
        access.detach(output.description().metaData(), session::claim);
        if (lease != null && session.user().vendor() != null) {
            session.whenDrained(lease::share);
        }
    }

    @Override
    public void requireSameTypes() throws SQLException {
        if (access.hasRecalled()) {
            access.confirmAnswers();
        } else if (access.rechecksTypes()) {
            tables.requireSameTypes();
        }
    }

    @Override
    public ValueReader values() {
        return access.values();
    }

    @Override
    public @Nullable AutoCloseable holdSnapshot(List<Sql> queries) throws SQLException {
        return access.holdSnapshot(queries);
    }

    @Override
    public boolean hasRecalled() {
        return access.hasRecalled();
    }

    /** Readies it for a statement that a server has the last word on. */
    void follow(Stage stage, Dialect own) throws SQLException {
        measuresScales = !stage.meaning().keepsScales();
        isAlike = name != null && dialect().language().equals(own.language()) && access.imitate(stage.settings());
    }

    SourceMetadata metadata() {
        return source.metadata();
    }

    Probe probe() {
        return source.metadata().probe();
    }

    @Override
    public boolean isAlike() {
        return isAlike;
    }

    @Override
    public void requireSameReading(Span text, Set<String> types) throws Declined {
        Declined.unless(isAlike, "it is not like the connection's own server");
        access.requireSameReading(text, types);
    }

    @Override
    public @Nullable String name() {
        return name;
    }

    @Override
    public Dialect dialect() {
        return session.user().dialect();
    }

    @Override
    public Optional<Estimate> estimate(Sql query) throws SQLException, Declined {
        long shape = session.read(query.text(), true).fingerprint();
        if (!metadataCache.answers().isRecalled() || !metadataCache.estimates().containsKey(shape)) {
            access.ready();
            metadataCache
                    .estimates()
                    .put(
                            shape,
                            source.metadata().hasEstimates() ? source.metadata().estimate(query) : Optional.empty());
        }
        return requireNonNull(metadataCache.estimates().get(shape));
    }

    @Override
    public Answer ask(Sql query) throws SQLException, Declined {
        RemoteQuery.Bindings bindings = probe().bindings();
        Declined.unless(
                query.parameters().stream().map(bindings::value).noneMatch(ShippedParameters::isReadOnce),
                "a parameter is a stream");
        access.ready();
        return probe().ask(Addition.EXACT_READ, new RemoteQuery(query, bindings), rows -> {
            List<Integer> types = new ArrayList<>();
            for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                types.add(rows.getMetaData().getColumnType(column));
            }
            return new Answer(types, Probe.text(rows));
        });
    }

    @Override
    public @Nullable TableMetadata table(Name table) throws SQLException, Declined {
        if (!metadataCache.tables().containsKey(table.toString())) {
            access.ready();
            metadataCache
                    .tables()
                    .put(table.toString(), Optional.ofNullable(source.metadata().table(table)));
        }
        return requireNonNull(metadataCache.tables().get(table.toString())).orElse(null);
    }

    @Override
    public List<StoredColumn> columns(String table, Predicate<String> mentioned) throws SQLException {
        List<StoredColumn> columns = tables.columns(table, mentioned);
        access.warnings().stream()
                .filter(warning -> !warnings.contains(warning))
                .forEach(warnings::add);
        return columns;
    }

    @Override
    public @Nullable String impliedSchema() throws SQLException {
        return access.impliedSchema();
    }

    @Override
    public boolean hasUnicodeCase() throws SQLException {
        return access.hasUnicodeCase();
    }

    @Override
    public void close() throws SQLException {
        try (lease) {
            stopAhead();
        }
    }
}
