package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.buffer.Budget;
import io.braid.driver.engine.Execution;
import io.braid.driver.engine.Output;
import io.braid.driver.engine.ReplanningRun;
import io.braid.driver.engine.Router;
import io.braid.driver.engine.Run;
import io.braid.driver.engine.Write;
import io.braid.driver.history.CatalogReads;
import io.braid.driver.spi.CachedAnswers;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Stage;
import io.braid.driver.support.Call;
import io.braid.driver.support.Closer;
import io.braid.driver.support.LostConnections;
import io.braid.driver.support.Resources;
import io.braid.driver.support.Warnings;
import io.braid.rewriter.federation.FederationPrinter;
import io.braid.rewriter.federation.bind.Binder;
import io.braid.rewriter.federation.local.LocalPlan;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.pushdown.PushdownPolicy;
import io.braid.rewriter.plan.Summary;
import io.braid.rewriter.query.JoinAt;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.SavedViews;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a statement that names other catalogs. Each failure that is only of the way it took rules that way out. */
public final class FederatedRun extends ReplanningRun implements Router.CatalogRun {
    private static final Logger LOG = LoggerFactory.getLogger("io.braid.plan");
    // How often the own tables are asked for their keys, and a catalog for one snapshot, while they keep changing.
    private static final int MOST_TRIES = 3;

    private static final int MOST_WAITS = 10;

    private final FederatedStatement statement;

    private final Warnings serverWarnings = new Warnings();
    // The failures from which the stages of earlier tries have learnt.
    private final List<SQLException> deliveryFailures = new ArrayList<>();
    private volatile RunResources resources = new RunResources();

    private @Nullable Stage stage;
    private volatile Step step = Step.PLANNING;
    private JoinAt joinAt;
    private boolean prefersLocal;
    private boolean mayBeWhole = true;
    private int changedKeys;
    private int reloads;
    private int waits;
    private int previews;
    private String way = "Ship";
    private MetadataCache metadataCache = new MetadataCache();
    private final List<String> copies = new ArrayList<>();
    private boolean givesUpCopies;

    private enum Step {
        PLANNING,
        AT_CATALOG,
        /** The own server has the user's text, outside any {@link Execution}. */
        SENT,
        LOCALLY,
        SHIPPING
    }

    private interface Attempt<T> {
        T run(LocalJoin local) throws SQLException;
    }

    FederatedRun(FederatedStatement statement) {
        super(statement.session(), statement.scope());
        this.statement = statement;
        this.joinAt = session.settings().joinAt();
    }

    static void log(Call<List<String>> plan) throws SQLException {
        if (LOG.isDebugEnabled()) {
            LOG.debug("{}", String.join("\n", plan.call()));
        }
    }

    @Override
    public Optional<Output> start() throws SQLException {
        statement.bindings().requireAllSet();
        if (mayRemember()) {
            metadataCache = statement.catalogs().takeMetadata(statement.query());
        }
        return untilStarted(() -> {
            if (givesUpCopies) {
                return Optional.empty();
            }
            Output output = query(begin());
            scope.check();
            way = switch (step) {
                case AT_CATALOG -> "Catalog";
                case SHIPPING -> "Ship";
                default -> "Federate";
            };
            if (resources.atServer() == null || step == Step.AT_CATALOG) {
                session.user().gate().noteRanElsewhere();
            }
            scope.executed();
            session.register(this, false);
            return Optional.of(output);
        });
    }

    @Override
    public <T> T write(Write.Sender<T> sender) throws SQLException {
        try (Closer all = new Closer()) {
            all.add(this::release);
            statement.bindings().requireAllSet();
            Optional<String> refreshed = SavedViews.refreshedBy(statement.query());
            if (refreshed.isPresent()) {
                return untilStarted(() -> refresh(refreshed.get().toLowerCase(Locale.ROOT), sender));
            }
            return untilStarted(() -> {
                HostedStatement hosted = checked(begin());
                step = Step.SHIPPING;
                return hosted.write(hosted.planWrite(changedKeys < MOST_TRIES), (text, watch) -> {
                    step = Step.SENT;
                    return sender.send(text, watch);
                });
            });
        } catch (SQLException e) {
            throw forProgram(e);
        }
    }

    @Override
    public @Nullable ResultSetMetaData describe() throws SQLException {
        if (SavedViews.refreshedBy(statement.query()).isPresent()) {
            return null;
        }
        return look(local -> {
                    WholeStatement whole = stage == null ? WholeStatement.of(statement, local.sources()) : null;
                    if (stage == null) {
                        return Optional.of(
                                whole != null
                                        ? whole.describe()
                                        : ResultColumns.of(Binder.bind(statement.query(), local.sources())));
                    }
                    try {
                        return Optional.ofNullable(new HostedStatement(local, stage).check())
                                .map(Stage.Shape::columns);
                    } catch (SQLException e) {
                        return Optional.of(onlyAtCatalog(e, local).describe());
                    }
                })
                .orElse(null);
    }

    @Override
    public Sql standIn() throws SQLException {
        return look(local -> checked(local).standIn());
    }

    @Override
    public @Nullable String withSameParameters() throws SQLException {
        List<Integer> all = IntStream.rangeClosed(1, statement.query().parameterCount())
                .boxed()
                .toList();
        return look(local ->
                        Optional.ofNullable(stage == null ? null : new HostedStatement(local, stage).withoutRows()))
                .filter(text -> text.parameters().equals(all))
                .map(Sql::text)
                .orElse(null);
    }

    @Override
    public Summary summary() {
        Execution last = resources.atServer();
        return new Summary(
                way,
                copies.isEmpty() ? null : "it read " + String.join(" and ", copies),
                last == null ? null : last.summary().secondsAsTyped());
    }

    @Override
    public List<String> warnings() {
        return statement.warnings();
    }

    @Override
    public void finish(long rows) throws SQLException {
        Run run = resources.atServer();
        if (run == null) {
            release();
        } else {
            run.finish(rows);
        }
    }

    @Override
    public void noteFailure(SQLException failure) {
        Run run = resources.atServer();
        if (run != null) {
            run.noteFailure(failure);
        }
    }

    @Override
    public SQLException forProgram(SQLException failure) {
        Execution last = resources.atServer();
        if (step != Step.AT_CATALOG && last != null) {
            return last.forProgram(failure);
        }
        return LostConnections.isLoss(failure) && session.isAlive() ? LostConnections.ofCatalog(failure) : failure;
    }

    @Override
    public CatalogReads catalogReads() {
        return statement.reads();
    }

    @Override
    public boolean endedAtServer() {
        Execution last = resources.atServer();
        return last != null && step != Step.AT_CATALOG && last.endedAtServer();
    }

    @Override
    public OptionalLong rowCount() {
        Execution last = resources.atServer();
        return last != null ? last.rowCount() : resources.computedRows();
    }

    @Override
    public Warnings serverWarnings() {
        Run run = resources.atServer();
        return run == null ? serverWarnings : run.serverWarnings();
    }

    @Override
    public void release() throws SQLException {
        try {
            resources.close();
        } finally {
            session.forget(this);
        }
    }

    /** How a copy of the query's result would hold each of its columns. */
    Map<String, Optional<CopyColumn>> copyColumns() throws SQLException {
        return look(local -> checked(local).copyColumns());
    }

    private <T> T refresh(String view, Write.Sender<T> sender) throws SQLException {
        if (!statement.catalogs().config().caches().containsKey(view)) {
            throw Errors.invalid(
                    "There is no cached view " + view + ". Set " + SavedViews.COPY_PREFIX + view
                            + " to an age, such as 10m.",
                    SqlState.UNDEFINED_TABLE.code());
        }
        CatalogSessions sources = begin().sources();
        try {
            new CopyUses(statement, sources.own(), stage).find(view).refresh(scope);
        } catch (SQLException e) {
            scope.check();
            throw new SQLException("The view " + view + " cannot be copied: " + e.getMessage(), e.getSQLState(), e);
        }
        way = "Refresh";
        return sender.send(RemoteQuery.of(requireNonNull(stage).nothing(), List.of()), scope);
    }

    private Output query(LocalJoin local) throws SQLException {
        Stage host = stage;
        WholeStatement whole = mayBeWhole ? WholeStatement.of(statement, local.sources()) : null;
        if (whole != null && (host == null || whole.meansTheSame(host))) {
            requireNothingRecalled();
            step = Step.AT_CATALOG;
            return whole.start(resources);
        }
        if (host == null && statement.query().isRead()) {
            Binder.Bound bound = Binder.bind(statement.query(), local.sources());
            LocalPlan plan = LocalPlan.of(bound.query(), LocalJoin.ENGINES.renderer(), new PushdownPolicy());
            return local.start(bound, joinAt == JoinAt.LOCAL ? plan.withoutKeysForOwnSource() : plan, null);
        }
        HostedStatement hosted;
        try {
            hosted = checked(local);
        } catch (SQLException e) {
            requireNothingRecalled();
            WholeStatement there = onlyAtCatalog(e, local);
            requireNonNull(host).end(true);
            step = Step.AT_CATALOG;
            mayBeWhole = false;
            return there.start(resources);
        }
        if (!statement.query().isRead() && statement.query().explain() == Query.Explain.ANALYZE) {
            throw new SQLFeatureNotSupportedException(
                    "EXPLAIN ANALYZE FORMATTED runs queries only. Use EXPLAIN FORMATTED.",
                    SqlState.FEATURE_NOT_SUPPORTED.code());
        }
        Choice choice = statement.query().isRead()
                ? hosted.choose(joinAt, prefersLocal, changedKeys < MOST_TRIES, previews)
                : new Choice.Shipped(hosted.planWrite(true));
        if (choice.usesLocalEngine()) {
            requireNothingRecalled();
        }
        step = choice.usesLocalEngine() ? Step.LOCALLY : Step.SHIPPING;
        Output output = hosted.start(choice);
        if (mayRemember() && !choice.usesLocalEngine() && hosted.wasSmall()) {
            statement.catalogs().keepMetadata(statement.query(), metadataCache);
        }
        return output;
    }

    private boolean mayRemember() {
        return statement.query().isRead()
                && statement.query().explain() == Query.Explain.NO
                && !hasStreams()
                && statement.copied().isEmpty();
    }

    /** Only a statement that is shipped confirms its cached answers. */
    private void requireNothingRecalled() throws CachedAnswers.Outdated {
        if (metadataCache.isRecalled()) {
            throw new CachedAnswers.Outdated();
        }
    }

    private HostedStatement checked(LocalJoin local) throws SQLException {
        if (stage == null) {
            throw new SQLException(
                    "On this connection, only a query can read " + String.join(", ", statement.named())
                            + ", and other catalogs can only be read.",
                    SqlState.READ_ONLY.code());
        }
        HostedStatement hosted = new HostedStatement(local, stage);
        step = Step.SENT;
        hosted.check();
        step = Step.PLANNING;
        return hosted;
    }

    /** A statement that calls a function which only its one catalog has is for that catalog to run. Throws any other failure. */
    private WholeStatement onlyAtCatalog(SQLException failure, LocalJoin local) throws SQLException {
        boolean isLacking = stage != null
                && (stage.isUnknownFunction(failure) || failure instanceof SQLFeatureNotSupportedException);
        WholeStatement whole = isLacking && mayBeWhole ? WholeStatement.of(statement, local.sources()) : null;
        if (whole == null) {
            throw failure;
        }
        try {
            whole.requireMovable(requireNonNull(stage));
        } catch (Declined declined) {
            throw new SQLFeatureNotSupportedException(
                    "Only catalog " + whole.source().name() + " could run this statement, but " + declined.reason()
                            + ". The connection's own server says: " + failure.getMessage(),
                    failure.getSQLState(),
                    failure.getErrorCode(),
                    failure);
        }
        return whole;
    }

    private <T> T look(Attempt<T> question) throws SQLException {
        try (Closer all = new Closer()) {
            all.add(this::undoStage);
            all.add(this::release);
            return question.run(begin());
        } catch (SQLException e) {
            throw forProgram(e);
        }
    }

    private LocalJoin begin() throws SQLException {
        resources = new RunResources();
        step = Step.PLANNING;
        statement.warnings().clear();
        CatalogSessions sources = resources.add(new CatalogSessions(statement, metadataCache));
        stage = sources.stage();
        for (SQLException failure : deliveryFailures) {
            requireNonNull(stage).learnsFrom(failure);
        }
        copies.clear();
        for (String view : statement.copied()) {
            resources.add(sources.openCopy(view, statement)).asCopy().ifPresent(copies::add);
        }
        return new LocalJoin(statement, sources, resources, new FederationPrinter());
    }

    @Override
    protected boolean recoversFrom(SQLException failure) throws SQLException {
        // A catalog that has gone silent is cut off after the timeout, which is then the cause to report.
        Optional<SQLException> stop = scope.stop();
        boolean mayBeOutdated = metadataCache.isRecalled() && resources.atServer() == null;
        metadataCache = new MetadataCache();
        boolean hasRun = resources.atServer() != null;
        boolean isServers = step == Step.SENT || (step != Step.AT_CATALOG && resources.atServer() != null);
        noteFailure(failure);
        Resources.closeAfter(failure, resources);
        boolean hadFailed = session.isTransactionFailed();
        Resources.closeAfter(failure, this::undoStage);
        if (stop.isEmpty()
                && !isClosed()
                && !session.isTransactionFailed()
                && (mayBeOutdated || ruleOut(failure, isServers) || (!hasRun && ruleOutCopies(failure)))) {
            return true;
        }
        if (isServers || hadFailed || stop.isPresent()) {
            Resources.closeAfter(failure, () -> session.failTransaction(stop.orElse(failure)));
        }
        if (stop.isPresent()) {
            stop.get().addSuppressed(failure);
            throw stop.get();
        }
        return false;
    }

    /** Whether another way is left. */
    private boolean ruleOut(SQLException failure, boolean isServers) throws SQLException {
        if (stage == null || hasStreams()) {
            return false;
        }
        String state = String.valueOf(failure.getSQLState());
        if (step == Step.AT_CATALOG && mayBeWhole && state.startsWith("42")) {
            mayBeWhole = false;
        } else if (stage.isFailedGuard(failure) && changedKeys < MOST_TRIES) {
            changedKeys++;
        } else if (failure instanceof Transfer.NeedsTable && changedKeys < MOST_TRIES) {
            // It may be the snapshot for the own tables' keys that rules a table out.
            changedKeys = MOST_TRIES;
        } else if (failure instanceof HostedStatement.TooFewRows) {
            previews++;
        } else if (failure instanceof FragmentReader.Reloaded && reloads < MOST_TRIES) {
            reloads++;
        } else if (failure instanceof Transfer.TooLarge
                && joinAt == JoinAt.AUTO
                && !prefersLocal
                && statement.query().isRead()) {
            prefersLocal = true;
        } else if (failure instanceof Transfer.TooLarge crowded
                && crowded.wantedBytes > 0
                && waits < MOST_WAITS
                && Budget.awaitMemory(
                        2 * crowded.wantedBytes, session.settings().memoryLimit(), scope::check)) {
            waits++;
        } else if (step == Step.LOCALLY
                && !isServers
                && joinAt == JoinAt.AUTO
                && state.matches("2[12].*|42000|XX000")) {
            // The engine has met a value that it cannot hold, or an error that is the server's to give.
            joinAt = JoinAt.SERVER;
        } else if (step == Step.SHIPPING && !isServers && stage.learnsFrom(failure)) {
            deliveryFailures.add(failure);
        } else {
            return false;
        }
        return true;
    }

    /** A fault of the statement's own will show again when it reads the views live. */
    private boolean ruleOutCopies(SQLException failure) {
        givesUpCopies = !statement.copied().isEmpty();
        if (givesUpCopies) {
            copies.clear();
            statement.warnings().clear();
            statement
                    .warnings()
                    .add("No copy of " + String.join(", ", statement.copied()) + " was used: " + failure.getMessage());
        }
        return givesUpCopies;
    }

    private boolean hasStreams() {
        return IntStream.rangeClosed(1, statement.query().parameterCount())
                .mapToObj(statement.bindings()::value)
                .anyMatch(ShippedParameters::isReadOnce);
    }

    private void undoStage() throws SQLException {
        if (stage != null && stage.isSetUp()) {
            session.claim();
            stage.end(false);
        }
    }
}
