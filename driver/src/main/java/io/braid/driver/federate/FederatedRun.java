package io.braid.driver.federate;

import io.braid.driver.exec.Output;
import io.braid.driver.exec.PlanText;
import io.braid.driver.exec.Run;
import io.braid.driver.exec.Session;
import io.braid.driver.read.LiveRows;
import io.braid.driver.result.StreamResultSet;
import io.braid.driver.source.Watch;
import io.braid.driver.support.Resources;
import io.braid.driver.support.Warnings;
import io.braid.driver.vendor.RemoteQuery;
import io.braid.rewriter.Query;
import io.braid.rewriter.Request;
import io.braid.rewriter.dialect.Dialect;
import io.braid.rewriter.explain.FederationPrinter;
import io.braid.rewriter.federate.CatalogNames;
import io.braid.rewriter.federate.bind.Binder;
import io.braid.rewriter.federate.model.Type;
import io.braid.rewriter.federate.split.Federation;
import io.braid.rewriter.federate.split.RangeLink;
import io.braid.rewriter.lex.LexicalRules;
import io.braid.rewriter.sql.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Deque;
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

    private final Session session;
    private final Query query;
    private final Set<String> named;
    private final Request request;
    private final RemoteQuery.Binder binder;
    private final Watch watch;
    private final Attachments sources;
    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();
    private final List<String> warnings = new ArrayList<>();
    private final Warnings serverWarnings = new Warnings();
    private volatile boolean closed;

    public FederatedRun(
            Session session,
            OtherCatalogs catalogs,
            Query query,
            Request request,
            RemoteQuery.Binder binder,
            int timeoutSeconds) {
        this.session = session;
        this.query = query;
        this.named = catalogs.namedIn(query);
        this.request = request;
        this.binder = binder.frozen();
        this.watch = new Watch(timeoutSeconds, query.dialect());
        this.sources = new Attachments(session, catalogs, watch);
    }

    /** The error for a statement that names other catalogs and is not a query. */
    public static SQLException refusedWrite(Set<String> catalogs) {
        return new SQLException(
                "Other catalogs can only be read, by a single query, and this statement names "
                        + String.join(", ", catalogs) + ". Connect to that database to write to it.",
                "25006");
    }

    @Override
    public Output start() throws SQLException {
        if (!query.isRead()) {
            throw refusedWrite(named);
        }
        binder.requireAllSet();
        resources.push(sources);
        try {
            Sql whole = wholeForOneCatalog();
            Output output = whole != null ? sendWhole(whole) : federate();
            watch.check();
            watch.executed();
            session.register(this, false);
            return output;
        } catch (SQLException | RuntimeException e) {
            // A catalog that has gone silent is cut off after the timeout, which is then the cause to report.
            SQLException timeout = watch.remainingNanos() <= 0 ? watch.timeout() : null;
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
                return ResultColumns.of(Binder.bind(query, sources, binder::value));
            }
            try (PreparedStatement statement = onlySource().connection().prepareStatement(whole.text())) {
                return ResultColumns.copyOf(statement.getMetaData());
            }
        }
    }

    @Override
    public List<String> warnings() {
        return warnings;
    }

    @Override
    public void cancel() throws SQLException {
        watch.cancel();
    }

    @Override
    public void finish(long rows) throws SQLException {
        release();
    }

    @Override
    public Warnings serverWarnings() {
        return serverWarnings;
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
        Resources.closeAll(List.<AutoCloseable>of(watch::abandon, this::release));
    }

    private Attachment onlySource() throws SQLException {
        return sources.get(named.iterator().next());
    }

    /** The text to send, if all the tables are in one catalog that speaks the connection's own dialect. */
    private @Nullable Sql wholeForOneCatalog() throws SQLException {
        Sql whole = named.size() == 1 ? CatalogNames.within(named.iterator().next(), query) : null;
        Dialect own = query.dialect();
        Dialect other = whole == null ? null : onlySource().dialect();
        return other != null
                        && other.family() == own.family()
                        && (own.family() != LexicalRules.Family.STANDARD
                                || other.name().equals(own.name()))
                ? whole
                : null;
    }

    private Output sendWhole(Sql whole) throws SQLException {
        String prefix = switch (query.explain()) {
            case NO -> "";
            case PLAN -> "EXPLAIN FORMATTED ";
            case ANALYZE -> "EXPLAIN ANALYZE FORMATTED ";
        };
        Connection connection = onlySource().connection();
        RemoteQuery remote = new RemoteQuery(Sql.format(prefix + "%s", whole), binder);
        Statement statement = remote.open(
                connection, request.scrollable() ? ResultSet.TYPE_SCROLL_INSENSITIVE : ResultSet.TYPE_FORWARD_ONLY);
        resources.push(statement);
        statement.setFetchSize(0);
        statement.setMaxRows((int) Math.min(Integer.MAX_VALUE, request.maxRows()));
        ResultSet result = watch.run(statement, () -> remote.executeQuery(statement));
        if (result instanceof StreamResultSet) {
            // Any other result is whole, and its connection may soon be running another statement's query.
            watch.add(statement::cancel);
        }
        if (onlySource().mustReadAgain()) {
            result = watch.run(statement, () -> remote.executeQuery(statement));
        }
        serverWarnings.add(statement.getWarnings());
        onlySource().shareWhenDrained(result);
        if (prefix.isEmpty()) {
            return new Output.Whole(result, result);
        }
        List<String> lines = new ArrayList<>(List.of("Catalog " + onlySource().name() + ": the whole statement"));
        while (result.next()) {
            lines.add(result.getString(1));
        }
        return PlanText.of(lines);
    }

    private Output federate() throws SQLException {
        DuckDb.requirePresent();
        Binder.Bound bound = Binder.bind(query, sources, binder::value);
        Federation plan = Federation.of(bound.query());
        FederationPrinter printer = new FederationPrinter(plan);
        if (query.explain() == Query.Explain.PLAN) {
            return PlanText.of(printer.lines());
        }
        boolean zoned = plan.sql().contains("TIMESTAMPTZ")
                || plan.fragments().stream()
                        .anyMatch(fragment -> fragment.types().contains(Type.TIMESTAMPTZ));
        DuckDb duck = DuckDb.open(session.settings(), zoned ? sources.zone() : ZoneOffset.UTC, watch);
        resources.push(duck);
        new FragmentReader(plan, duck, watch, printer, warnings)
                .readAll(!bound.query().givesNoRows());
        sources.close();

        for (RangeLink link : plan.rangeLinks()) {
            RangeBuckets.add(link, duck);
        }
        long rows = duck.compute(plan.sql(), request.maxRows());
        printer.noteResult(rows, watch.elapsedNanos());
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
                duck.result(bound.query().types()), bound.query().types(), ResultColumns.of(bound));
        return new Output.Cursor(
                new LiveRows(result, () -> null), result, bound.labels().size());
    }
}
