package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.engine.Description;
import io.braid.driver.engine.Execution;
import io.braid.driver.engine.Output;
import io.braid.driver.engine.PlanText;
import io.braid.driver.engine.RewrittenDescription;
import io.braid.driver.engine.Write;
import io.braid.driver.spi.Addition;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.RowFormat;
import io.braid.driver.spi.Stage;
import io.braid.driver.support.Call;
import io.braid.driver.support.Closer;
import io.braid.driver.support.Resources;
import io.braid.rewriter.Planner;
import io.braid.rewriter.federation.FederationPrinter;
import io.braid.rewriter.federation.bind.Binder;
import io.braid.rewriter.federation.bind.PartBinder;
import io.braid.rewriter.federation.local.LocalPlan;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.pushdown.PushdownPolicy;
import io.braid.rewriter.federation.ship.Lineage;
import io.braid.rewriter.federation.ship.Preview;
import io.braid.rewriter.federation.ship.Shipment;
import io.braid.rewriter.federation.ship.ShipmentPlanner;
import io.braid.rewriter.federation.ship.ShippedTable;
import io.braid.rewriter.query.Feature;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.query.JoinAt;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Statements;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTransientException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A statement on a connection whose own server has the last word. That server checks it first, and then finishes it unless the local engine may. */
final class HostedStatement {
    // No fewer shipped rows are worth planning another way for.
    private static final double SMALL_SHIPMENT_ROWS = 1_000;
    // A try that may be in vain must cost only a small share of the whole.
    private static final int ROWS_PER_PREVIEWED = 3;

    // From so many shipped rows on, a poor plan for joining them costs more than a look at it.
    private static final int LOOPED_ROWS = 100;

    private final FederatedStatement statement;
    private final CatalogSessions sources;
    private final Stage stage;
    private final LocalJoin local;
    private final PushdownPolicy pushdown = new PushdownPolicy();
    private final ShipmentPlanner planner;
    private final ShippedParameters parameters;
    private Stage.@Nullable Shape shape;
    private boolean hasOtherTypes;
    private @Nullable String whyNotLocal;
    private boolean wasSmall;
    private double boundedRows = Double.POSITIVE_INFINITY;

    /** A {@link Preview} has not found the rows that are wanted. The program never sees this. */
    static final class TooFewRows extends SQLTransientException {
        private static final long serialVersionUID = 1;

        TooFewRows() {
            super("The first rows of a table gave too few rows.", SqlState.SERIALIZATION_FAILURE.code());
        }
    }

    HostedStatement(LocalJoin local, Stage stage) throws SQLException {
        this.statement = local.statement();
        this.sources = local.sources();
        this.stage = stage;
        this.local = local;
        this.planner = new ShipmentPlanner(
                statement.query(),
                statement.bindings().isPrepared(),
                statement.session().settings().threshold(),
                statement.named(),
                sources,
                stage,
                pushdown);
        statement.query().requireExactTranslation(statement.bindings()::value);
        this.parameters = new ShippedParameters(statement, stage);
    }

    /** The statement with no rows shipped. Its parameters are the user's. */
    Sql withoutRows() throws SQLException {
        return planner.withoutRows().statement(table -> stage.withoutRows(table.columns()));
    }

    /** For after the {@link #check}. */
    Sql standIn() throws SQLException {
        return planner.withoutRows().statement(table -> stage.unreadable(table.columns()));
    }

    /** Has the server check the statement, before any row is read. A flag is tried as a number and then as a boolean, and an empty column as each type. */
    Stage.@Nullable Shape check() throws SQLException {
        SQLException first = null;
        while (true) {
            Sql text = withoutRows();
            try {
                shape = stage.describe(
                        statement.session().read(text.text(), true).query(), parameters.forDescribing(text));
                return shape;
            } catch (SQLException e) {
                first = first == null ? e : first;
                if (stage.learnsFrom(e)) {
                    planner.adoptAgain();
                } else if (stage.isTypeError(e) && planner.tryOtherTypes()) {
                    hasOtherTypes = true;
                } else {
                    throw first;
                }
            }
        }
    }

    /** For after the {@link #check} of a query that only selects from a subquery. A column that no copy can hold is empty. */
    Map<String, Optional<CopyColumn>> copyColumns() throws SQLException {
        ResultSetMetaData result = requireNonNull(shape).columns();
        Dialect dialect = statement.query().dialect();
        List<String> names = new ArrayList<>();
        for (int column = 1; column <= result.getColumnCount(); column++) {
            names.add(result.getColumnLabel(column));
        }
        try {
            Declined.unless(!hasOtherTypes, "a column is read as another type than its own");
            List<Lineage> lineage = planner.lineage(names.size());
            Sql question = stage.collationsOf(names.stream().map(dialect::quote).toList(), withoutRows());
            List<@Nullable String> collations = sources.own()
                    .probe()
                    .ask(Addition.DEFINITION, remote(question), Probe::text)
                    .get(0);
            Map<String, Optional<CopyColumn>> columns = new LinkedHashMap<>();
            for (int i = 0; i < names.size(); i++) {
                columns.put(
                        names.get(i),
                        CopyColumn.of(
                                names.get(i),
                                lineage.get(i),
                                stage.computed(result, i + 1, collations.get(i)),
                                stage,
                                dialect));
            }
            return columns;
        } catch (Declined declined) {
            throw CopyUses.unusable(declined.reason());
        }
    }

    /** The plan for a query: a {@link Shipment}, or one that the local engine runs whole. */
    Choice choose(JoinAt joinAt, boolean prefersLocal, boolean usesOwnKeys, int previews) throws SQLException {
        if (joinAt == JoinAt.LOCAL) {
            return onlyLocally();
        }
        if (joinAt == JoinAt.AUTO) {
            LocalJoin.ENGINES.preload();
        }
        Shipment shipment;
        try {
            shipment = planner.pushedDown(usesOwnKeys);
        } catch (SQLFeatureNotSupportedException lacking) {
            return Optional.ofNullable(joinAt == JoinAt.AUTO ? cheaperLocally(Double.MAX_VALUE) : null)
                    .orElseThrow(() -> lacking);
        }
        Preview preview = prefersLocal || statement.request().whyVendorStatement() != null
                ? null
                : planner.preview(previews, statement.request().maxRows(), statement.bindings()::value)
                        .orElse(null);
        boolean isLarge = preview != null && shipment.reads().rows() > ROWS_PER_PREVIEWED * preview.first();
        // A few keys may match any number of rows. The first of those in order cost no more to find than all.
        if (preview != null && (isLarge || (preview.isSorted() && shipment.hasAllOwnKeys()))) {
            Optional<Shipment> part = planner.cutShort(preview, usesOwnKeys);
            if (part.isPresent()
                    && (isLarge
                            || part.get().ownKeys().size() == shipment.ownKeys().size())) {
                return new Choice.Shipped(part.get(), preview);
            }
        }
        boundedRows = shipment.hasBounds() ? shipment.reads().rows() : Double.POSITIVE_INFINITY;
        double cost = prefersLocal
                ? Double.MAX_VALUE
                : JoinCosts.ofShipping(shipment, stage, statement.session().settings());
        Choice other =
                joinAt == JoinAt.AUTO && (prefersLocal || shipment.reads().rows() > SMALL_SHIPMENT_ROWS)
                        ? cheaperLocally(cost)
                        : null;
        if (other != null) {
            return other;
        }
        sources.requireCopiesPay(shipment);
        return new Choice.Shipped(shipment);
    }

    Shipment planWrite(boolean usesOwnKeys) throws SQLException {
        Span text = statement.query().statement();
        boolean isOnlyPlanned = Statements.isOnlyPlanned(text);
        if (!isOnlyPlanned && statement.session().settings().joinAt() == JoinAt.LOCAL) {
            throw new SQLFeatureNotSupportedException(
                    "This statement would send rows of " + String.join(", ", statement.named())
                            + " to the connection's own server, which braid.joinAt=local forbids.",
                    SqlState.FEATURE_NOT_SUPPORTED.code());
        }
        // A write whose guard fails is run again, so it must meet its guards before it has written a row.
        return isOnlyPlanned
                ? planner.withoutRows()
                : planner.pushedDown(usesOwnKeys
                        && stage.guardsWrites()
                        && !Statements.hasWrite(text)
                        && (Statements.isFlat(text) || planner.readsAllAtTop()));
    }

    Output start(Choice choice) throws SQLException {
        if (choice instanceof Choice.Local whole) {
            stage.end(true);
            return local.start(whole.bound(), whole.plan(), shape);
        }
        Shipment shipment = ((Choice.Shipped) choice).shipment();
        Preview preview = ((Choice.Shipped) choice).preview();
        if (statement.query().explain() == Query.Explain.PLAN) {
            stage.end(true);
            return PlanText.of(lines(shipment, FederationPrinter.Values.SHOWN));
        }
        boolean needsSnapshot = !stage.guardsKeys() && shipment.hasAllOwnKeys();
        RunResources resources = local.resources();
        AutoCloseable snapshot = needsSnapshot ? holdOwnTables() : null;
        Delivery delivery = deliver(shipment, !needsSnapshot || snapshot != null);
        Sql text = statement.query().comments().addTo(shipment.hintedStatement(delivery::relation));
        boolean isNarrowed = delivery.rows() > 1
                && shipment.hasAllOwnKeys()
                && TokenHeuristics.hasSubquery(statement.query().statement());
        if (isNarrowed || (delivery.rows() >= LOOPED_ROWS && shipment.tables().size() > 1)) {
            stage.avoidRescans(remote(shipment.statement(delivery::relation)));
        }
        Request asked = statement.request();
        // A cursor would cost the server its parallel plan, which only a result that may be large is worth.
        boolean mayBeLarge = delivery.rows() >= statement.session().settings().threshold()
                && !TokenHeuristics.hasGroupBy(statement.query().statement());
        Request request = new Request(
                asked.maxRows(),
                asked.scrollable() || preview != null,
                Fetch.ANY,
                asked.whyVendorStatement(),
                mayBeLarge);
        Output output = resources.start(
                sources.own(),
                statement.session().read((preview == null ? statement.explainPrefix() : "") + text.text(), true),
                request,
                parameters.of(text));
        Execution execution = requireNonNull(resources.atServer());
        statement.warnings().addAll(execution.warnings());
        if (stage.isSetUp() || snapshot != null) {
            execution.complete();
            Resources.closeAll(Stream.<AutoCloseable>of(() -> stage.end(true), snapshot)
                    .filter(Objects::nonNull)
                    .toList());
            delivery.close();
        }
        if (preview != null) {
            output = enough(((Output.Whole) output), delivery.isCutShort() ? preview.wanted() : 0);
        }
        wasSmall = delivery.rows() <= SMALL_SHIPMENT_ROWS;
        FederatedRun.log(() -> lines(shipment, FederationPrinter.Values.MASKED));
        if (statement.query().explain() == Query.Explain.ANALYZE && preview != null) {
            return PlanText.of(lines(shipment, FederationPrinter.Values.SHOWN));
        }
        if (statement.query().explain() == Query.Explain.ANALYZE) {
            List<String> own = PlanText.lines(output);
            return PlanText.of(Stream.of(
                            lines(shipment, FederationPrinter.Values.SHOWN),
                            List.of("== At the server =="),
                            own.stream()
                                    .skip(1)
                                    .filter(line -> !line.contains("Remote:"))
                                    .toList())
                    .flatMap(List::stream)
                    .toList());
        }
        return described(output);
    }

    /** Whether it has started, and few rows were shipped for it. */
    boolean wasSmall() {
        return wasSmall;
    }

    <T> T write(Shipment shipment, Write.Sender<T> sender) throws SQLException {
        try (Delivery delivery = deliver(shipment, true)) {
            Sql text = statement.query().comments().addTo(shipment.statement(delivery::relation));
            RemoteQuery query = remote(text);
            Planner.Candidate candidate = statement.session().read(text.text(), true);
            Call<T> asShipped = () -> sender.send(query, statement.scope());
            T result = statement.session().planner().forwards(candidate)
                    ? asShipped.call()
                    : new Write(statement.session(), candidate, query.bindings(), statement.scope())
                            .run(statement.request(), sender, asShipped);
            stage.end(true);
            FederatedRun.log(() -> lines(shipment, FederationPrinter.Values.MASKED));
            return result;
        }
    }

    /** A preview's rows, which scroll so that they can be counted first. */
    private Output enough(Output.Whole output, long wanted) throws SQLException {
        if (wanted > 0 && !output.result().absolute((int) wanted)) {
            local.resources().closeAtServer();
            throw new TooFewRows();
        }
        output.result().beforeFirst();
        return statement.request().scrollable() ? output : output.asCursor();
    }

    private RemoteQuery remote(Sql text) {
        return new RemoteQuery(
                new Sql(
                        text.text(),
                        IntStream.rangeClosed(1, text.parameters().size())
                                .boxed()
                                .toList()),
                parameters.of(text));
    }

    private Delivery deliver(Shipment shipment, boolean usesOwnKeys) throws SQLException {
        Delivery delivery = local.resources().add(new Delivery(shipment, local, stage, parameters));
        delivery.run(usesOwnKeys);
        sources.confirmAnswers();
        sources.close();
        return delivery;
    }

    /** Has the query for the keys and the statement see the same rows; null if they cannot. It is closed once, at the latest with the run. */
    private @Nullable AutoCloseable holdOwnTables() throws SQLException {
        Traits traits = statement.query().traits(statement.query().statement());
        if (traits.sideEffect() != null
                || (!traits.unknownFunctions().isEmpty()
                        && !stage.calls(traits.unknownFunctions()).areBuiltIn())) {
            return null;
        }
        List<Sql> tables = planner.ownTables();
        AutoCloseable snapshot = sources.own()
                .access()
                .holdSnapshot(
                        Stream.concat(tables.stream(), tables.stream().limit(1)).toList());
        if (snapshot == null) {
            return null;
        }
        Closer once = local.resources().add(new Closer());
        once.add(snapshot);
        return once;
    }

    /** Where its columns come from is told by the statement as typed, whatever was pushed down. */
    private Output described(Output output) throws SQLException {
        RowFormat format = shape == null ? null : shape.format();
        if (format == null) {
            return output;
        }
        Description typed =
                Description.of(format.decoder(statement.session().connection()).row());
        return output.describedAs(new RewrittenDescription(typed, output.description()));
    }

    private @Nullable Choice cheaperLocally(double shipping) throws SQLException {
        if (!LocalJoin.ENGINES.isPresent()) {
            return null;
        }
        try {
            Declined.unless(
                    !statement.request().scrollable() && shape != null && shape.format() != null,
                    "the result is to be the vendor's own");
            stage.requireUsualResults();
            Choice.Local whole = PartBinder.attempt(this::bindWhole);
            return isCheaper(whole.plan(), shipping) ? whole : null;
        } catch (Declined inexact) {
            whyNotLocal = inexact.reason();
        }
        try {
            Declined.unless(!hasOtherTypes, "a column is read as another type than its own");
            stage.requireUsualResults();
            Shipment groups = planner.reducedLocally(LocalJoin.ENGINES.renderer());
            for (ShippedTable table : groups.tables()) {
                if (table.reader() instanceof ShippedTable.Locally reader) {
                    PartBinder.attempt(() -> LocalJoin.zone(reader.plan(), sources));
                    return isCheaper(reader.plan(), shipping) ? new Choice.Shipped(groups) : null;
                }
            }
        } catch (Declined | SQLFeatureNotSupportedException inexact) {
            // The first reason stands.
        }
        return null;
    }

    private boolean isCheaper(LocalPlan plan, double shipping) {
        if (!plan.rangeLinks().isEmpty() && !statement.session().settings().allows(Feature.RANGE_JOIN)) {
            whyNotLocal = "braid.disable has " + Feature.RANGE_JOIN;
            return false;
        }
        boolean isCheaper = JoinCosts.isCheaperLocally(
                plan, shipping, boundedRows, sources.own().probe().delay().isNear());
        whyNotLocal = isCheaper
                ? whyNotLocal
                : "the server is expected to be faster than " + plan.engine() + ", which would have to read its tables";
        return isCheaper;
    }

    private Choice.Local onlyLocally() throws SQLException {
        try {
            stage.requireUsualResults();
            Choice.Local whole = bindWhole();
            return new Choice.Local(whole.bound(), whole.plan().withoutKeysForOwnSource());
        } catch (Declined declined) {
            throw notLocally("The statement cannot be joined locally, as " + declined.reason());
        } catch (SQLException e) {
            throw SqlState.PROGRAM_LIMIT_EXCEEDED.isOf(e)
                    ? e
                    : notLocally(Errors.decline(e).reason());
        }
    }

    private static SQLException notLocally(String reason) {
        return new SQLFeatureNotSupportedException(
                reason + ". With braid.joinAt=auto, the connection's own server would compute it.",
                SqlState.FEATURE_NOT_SUPPORTED.code());
    }

    private Choice.Local bindWhole() throws SQLException {
        if (hasOtherTypes) {
            throw Errors.unsupported("a flag or an empty column that is meant as another type than its own");
        }
        Binder.Bound bound = Binder.bind(statement.query(), sources);
        LocalPlan plan = LocalPlan.of(bound.query(), LocalJoin.ENGINES.renderer(), pushdown.withOwnReasons());
        LocalJoin.zone(plan, sources);
        return new Choice.Local(bound, plan);
    }

    private List<String> lines(Shipment shipment, FederationPrinter.Values values) throws SQLException {
        return local.printer().lines(shipment, statement.query().dialect(), whyNotLocal, values);
    }
}
