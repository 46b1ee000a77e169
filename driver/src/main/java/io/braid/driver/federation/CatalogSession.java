package io.braid.driver.federation;

import io.braid.driver.engine.Execution;
import io.braid.driver.engine.Output;
import io.braid.driver.engine.Session;
import io.braid.driver.pool.Lease;
import io.braid.driver.scan.Rows;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CatalogAccess;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.Stage;
import io.braid.rewriter.Planner;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.split.Fragment;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.SourceMetadata;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One source, for the length of one federated statement. */
final class CatalogSession implements Catalog, AutoCloseable {
    private static final Request STREAMED = new Request(0, false, Fetch.ANY, null, true);

    private final @Nullable String name;
    private final Session session;
    private final CancellationScope scope;
    private final Source source;
    private final CatalogAccess access;
    private final @Nullable CatalogLease lease;
    private final BoundTables tables;
    private boolean measuresScales = true;
    private boolean isAlike;

    /** The connection's own source has no name and no lease. Only it is asked questions that have the statement's parameters. */
    CatalogSession(
            @Nullable String name,
            Session session,
            CancellationScope scope,
            @Nullable Lease lease,
            RemoteQuery.Bindings bindings) {
        this.name = name;
        this.session = session;
        this.scope = scope;
        this.source = session.user().open(bindings, scope);
        this.access = session.user().connector().catalog(session.user(), source);
        this.lease = lease == null ? null : new CatalogLease(lease, session, access);
        this.tables = new BoundTables(
                (table, mentioned) -> access.columns(table, measuresScales ? mentioned : column -> false));
    }

    Session session() {
        return session;
    }

    CatalogAccess access() {
        return access;
    }

    /** A run of one of the statement's queries, which streams and splits as any other does. The statement's timeout and cancel reach it. */
    Execution execution(Planner.Candidate candidate, Request request, RemoteQuery.Bindings bindings)
            throws SQLException {
        Execution execution = new Execution(session, candidate, request, bindings, scope.remainingSeconds());
        scope.add(execution::cancel);
        scope.check();
        return execution;
    }

    /** Takes a query's rows, and counts them. */
    interface Consumer {
        long accept(Rows rows, List<String> warnings) throws SQLException;
    }

    /** Streams a query that Braid has written. */
    void read(Fragment.Remote query, Consumer consumer) throws SQLException {
        try (Execution execution = execution(session.read(query), STREAMED, RemoteQuery.Bindings.NONE)) {
            try {
                execution.finish(consumer.accept(execution.startOrForward().rows(), execution.warnings()));
            } catch (SQLException e) {
                execution.noteFailure(e);
                throw access.standardise(e);
            }
        }
    }

    /** Lets other statements have the connection as soon as its one open result no longer reads from it. */
    void shareWhenDrained(Output output) throws SQLException {
        access.detach(output.description().getMetaData(), session::claim);
        if (lease != null && session.user().vendor() != null) {
            session.whenDrained(lease::share);
        }
    }

    /** For after the rows have been read. */
    void requireSameTypes() throws SQLException {
        if (access.rechecksTypes()) {
            tables.requireSameTypes();
        }
    }

    /** Readies it for a statement that a server has the last word on. */
    void follow(Stage stage, Dialect own) throws SQLException {
        measuresScales = !stage.meaning().keepsScales();
        isAlike = name != null && dialect().name().equals(own.name()) && access.imitate(stage.settings());
    }

    Probe probe() {
        return source.metadata().probe();
    }

    @Override
    public boolean isAlike() {
        return isAlike;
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
    public SourceMetadata metadata() {
        return source.metadata();
    }

    @Override
    public List<Column> columns(String table, Predicate<String> mentioned) throws SQLException {
        return tables.columns(table, mentioned);
    }

    @Override
    public boolean hasUnicodeCase() throws SQLException {
        return access.hasUnicodeCase();
    }

    @Override
    public void close() throws SQLException {
        if (lease != null) {
            lease.close();
        }
    }
}
