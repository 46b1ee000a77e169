package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.engine.Execution;
import io.braid.driver.engine.Output;
import io.braid.driver.engine.PlanText;
import io.braid.driver.engine.Run;
import io.braid.driver.engine.Session;
import io.braid.driver.scan.LiveRows;
import io.braid.driver.scan.Rows;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.support.Resources;
import io.braid.driver.support.Warnings;
import io.braid.rewriter.Planner;
import io.braid.rewriter.federation.CatalogNames;
import io.braid.rewriter.federation.FederationPrinter;
import io.braid.rewriter.federation.bind.Binder;
import io.braid.rewriter.federation.model.ShippingSyntax;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.ship.Shipment;
import io.braid.rewriter.federation.split.Federation;
import io.braid.rewriter.federation.split.RangeLink;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a statement that names other catalogs. */
public final class FederatedRun implements Run {
    private static final Logger LOG = LoggerFactory.getLogger("io.braid.plan");

    private static final LocalEngine.Provider ENGINES = LocalEngine.provider();
    // What Braid's own binder says of SQL that it does not know, or knows wrongly. The server has the last word on it.
    private static final Set<SqlState> FOR_THE_SERVER = EnumSet.of(
            SqlState.FEATURE_NOT_SUPPORTED,
            SqlState.SYNTAX_ERROR,
            SqlState.AMBIGUOUS_COLUMN,
            SqlState.UNDEFINED_COLUMN,
            SqlState.GROUPING_ERROR,
            SqlState.DATATYPE_MISMATCH,
            SqlState.UNDEFINED_FUNCTION,
            SqlState.INVALID_COLUMN_REFERENCE,
            SqlState.INVALID_TEXT,
            SqlState.INVALID_DATETIME);

    private final Session session;
    private final Query query;
    private final Set<String> named;
    private final Request request;
    private final RemoteQuery.Bindings bindings;
    private final CancellationScope scope;
    private final CatalogSessions sources;
    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();
    private final List<String> warnings = new ArrayList<>();
    private final Warnings serverWarnings = new Warnings();
    // The run at the one server that gives the result, if any does.
    private volatile @Nullable Run atServer;
    private volatile boolean closed;

    FederatedRun(
            Session session,
            OtherCatalogs catalogs,
            Query query,
            Request request,
            RemoteQuery.Bindings bindings,
            int timeoutSeconds) {
        this.session = session;
        this.query = query;
        this.named = catalogs.namedIn(query);
        this.request = request;
        this.bindings = bindings.frozen();
        this.scope = new CancellationScope(timeoutSeconds, query.dialect());
        this.sources = new CatalogSessions(session, catalogs, scope);
    }

    @Override
    public Output start() throws SQLException {

        bindings.requireAllSet();
        resources.push(sources);
        try {
            Sql whole = wholeForOneCatalog();
            Output output = whole != null ? sendWhole(whole) : federate();
            scope.check();
            scope.executed();
            session.register(this, false);
            return output;
        } catch (SQLException | RuntimeException e) {
            // A catalog that has gone silent is cut off after the timeout, which is then the cause to report.
            SQLException timeout = scope.remainingNanos() <= 0 ? scope.timeout() : null;
            Resources.closeAfter(e, this);
            if (timeout != null) {
                timeout.initCause(e);
                throw timeout;
            }
            throw e;
        }
    }

    /** The result's columns, with no rows read. */
    public ResultSetMetaData describe() throws SQLException {
        try (sources) {
            Sql whole = wholeForOneCatalog();
            if (whole == null) {
                try {
                    return ResultColumns.of(Binder.bind(query, sources, bindings::value));
                } catch (SQLException refusal) {
                    try (PreparedStatement statement = session.connection()
                            .prepareStatement(shipment(refusal).statement().text())) {
                        return ResultColumns.copyOf(statement.getMetaData());
                    }
                }
            }
            Session catalog = onlySource().session();
            Planner.Candidate candidate = catalog.read(whole.text(), true);
            try (PreparedStatement statement =
                    catalog.connection().prepareStatement(candidate.query().text())) {
                return ResultColumns.copyOf(requireNonNull(catalog.describe(candidate, statement)));
            }
        }
    }

    @Override
    public List<String> warnings() {
        return warnings;
    }

    @Override
    public void cancel() throws SQLException {
        scope.cancel();
    }

    @Override
    public void finish(long rows) throws SQLException {
        Run run = atServer;
        if (run == null) {
            release();
        } else {
            run.finish(rows);
        }
    }

    @Override
    public void noteFailure(SQLException failure) {
        Run run = atServer;
        if (run != null) {
            run.noteFailure(failure);
        }
    }

    @Override
    public Warnings serverWarnings() {
        Run run = atServer;
        return run == null ? serverWarnings : run.serverWarnings();
    }

    @Override
    public void release() throws SQLException {
        try {
            Resources.closeAll(
                    Stream.generate(resources::poll).takeWhile(Objects::nonNull).toList());
        } finally {
            session.forget(this);
        }
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public void close() throws SQLException {
        closed = true;
        Resources.closeAll(List.<AutoCloseable>of(scope::abandon, this::release));
    }

    private CatalogSession onlySource() throws SQLException {
        return sources.get(named.iterator().next());
    }

    /** The text to send, if all the tables are in one catalog that speaks the connection's own dialect. */
    private @Nullable Sql wholeForOneCatalog() throws SQLException {
        Sql whole = named.size() == 1 ? CatalogNames.within(named.iterator().next(), query) : null;
        return whole != null
                        && onlySource()
                                .dialect()
                                .language()
                                .equals(query.dialect().language())
                ? whole
                : null;
    }

    private Output sendWhole(Sql whole) throws SQLException {
        String prefix = switch (query.explain()) {
            case NO -> "";
            case PLAN -> "EXPLAIN FORMATTED ";
            case ANALYZE -> "EXPLAIN ANALYZE FORMATTED ";
        };
        CatalogSession source = onlySource();
        Planner.Candidate candidate = source.session().read(prefix + whole.text(), bindings.isPrepared());
        Output output = startAt(source, candidate, bindings);
        if (source.access().mustReadAgain(source.session()::claim)) {
            Resources.closeAll(List.of(resources.pop()));
            output = startAt(source, candidate, bindings);
        }
        warnings.addAll(requireNonNull(atServer).warnings());
        source.shareWhenDrained(output);
        if (prefix.isEmpty()) {
            return output;
        }
        List<String> lines = new ArrayList<>(List.of("Catalog " + source.name() + ": the whole statement"));
        for (ResultSet plan = output.description(); plan.next(); ) {
            lines.add(plan.getString(1));
        }
        return PlanText.of(lines);
    }

    private Output startAt(CatalogSession source, Planner.Candidate candidate, RemoteQuery.Bindings values)
            throws SQLException {
        Execution execution = source.execution(
                candidate,
                new Request(request.maxRows(), request.scrollable(), Fetch.ANY, request.whyVendorStatement(), true),
                values);
        resources.push(execution);
        atServer = execution;
        return execution.startOrForward();
    }

    private Output federate() throws SQLException {

        Binder.Bound bound;
        Federation plan;
        ZoneId zone;
        try {
            bound = Binder.bind(query, sources, bindings::value);
            plan = Federation.of(bound.query(), ENGINES.renderer());
            boolean zoned = plan.sql().contains("TIMESTAMPTZ")
                    || plan.fragments().stream()
                            .anyMatch(fragment -> fragment.types().contains(Type.TIMESTAMPTZ));
            zone = zoned ? sources.zone() : ZoneOffset.UTC;
        } catch (SQLException refusal) {
            return ship(refusal);
        }
        ENGINES.requirePresent();
        FederationPrinter printer = new FederationPrinter(plan);
        if (query.explain() == Query.Explain.PLAN) {
            return PlanText.of(printer.lines());
        }
        LocalEngine engine = ENGINES.open(session.settings(), zone, scope);
        resources.push(engine);
        new FragmentReader(plan, engine, scope, printer, warnings)
                .readAll(!bound.query().givesNoRows());
        sources.close();

        for (RangeLink link : plan.rangeLinks()) {
            engine.addBuckets(link);
        }
        long rows = engine.compute(plan.sql(), request.maxRows());
        printer.noteResult(rows, scope.elapsedNanos());
        if (LOG.isDebugEnabled()) {
            LOG.debug("{}", String.join("\n", printer.linesWithoutValues()));
        }
        if (query.explain() == Query.Explain.ANALYZE) {
            release();
            return PlanText.of(printer.lines());
        }
        if (request.scrollable()) {
            warnings.add("The result of a statement across databases is forward-only.");
        }
        ResultSet result = new FederatedRow(
                engine.result(bound.query().types()), bound.query().types(), ResultColumns.of(bound));
        return new Output.Cursor(
                new LiveRows(result, () -> null), result, bound.labels().size());
    }

    /** The plan for a statement that cannot be computed locally. Throws the refusal if the own server cannot finish it either. */
    private Shipment shipment(SQLException refusal) throws SQLException {
        if (!(query.dialect() instanceof ShippingSyntax.Provider server)
                || FOR_THE_SERVER.stream().noneMatch(state -> state.isOf(refusal))) {
            throw refusal;
        }
        return Shipment.of(query, bindings.isPrepared(), named, sources, server.shippingSyntax());
    }

    private Output ship(SQLException refusal) throws SQLException {
        Shipment shipment = shipment(refusal);
        List<String> lines = shipment.lines(query.dialect(), String.valueOf(refusal.getMessage()));
        if (query.explain() == Query.Explain.PLAN) {
            return PlanText.of(lines);
        }
        ShippedRows rows = new ShippedRows(shipment, bindings, query.parameterCount(), session.settings());
        resources.push(rows);
        rows.read();
        sources.close();
        if (!query.hints().isEmpty()) {
            warnings.add("The hints are not followed, because the connection's own server finishes the statement.");
        }
        Output output = startAt(sources.own(), session.read(shipment.statement().text(), true), rows);
        if (query.explain() == Query.Explain.NO) {
            return output;
        }
        for (Rows result = output.rows(); result.nextBatch() > 0; ) {
            scope.check();
        }
        finish(0);
        release();
        atServer = null;
        return PlanText.of(lines);
    }
}
