package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.buffer.Page;
import io.braid.driver.buffer.PageBuilder;
import io.braid.driver.engine.Description;
import io.braid.driver.engine.Output;
import io.braid.driver.engine.PlanText;
import io.braid.driver.scan.LiveRows;
import io.braid.driver.scan.PagedRows;
import io.braid.driver.scan.ScrollingRows;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.RowFormat;
import io.braid.driver.spi.Stage;
import io.braid.driver.spi.ValueReader;
import io.braid.driver.support.Resources;
import io.braid.rewriter.federation.FederationPrinter;
import io.braid.rewriter.federation.bind.Binder;
import io.braid.rewriter.federation.local.LocalPlan;
import io.braid.rewriter.federation.local.RangeLink;
import io.braid.rewriter.federation.model.Catalogs;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.pushdown.KeyLink;
import io.braid.rewriter.federation.pushdown.Reads;
import io.braid.rewriter.query.Query;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Has the local engine compute a plan, from what the sources send it. */
record LocalJoin(
        FederatedStatement statement, CatalogSessions sources, RunResources resources, FederationPrinter printer) {
    static final LocalEngine.Provider ENGINES = LocalEngine.provider();

    // A jump in a scrollable result costs a page of so many rows.
    private static final int ROWS_PER_JUMP = 64;

    /** The engine, which holds a result of so many rows. */
    private record Computed(LocalEngine engine, long rows) {}

    private record Tables(LocalEngine engine) implements FragmentReader.Sink {
        @Override
        public long[] load(List<Fragment> fragments, FragmentReader.Feed feed) throws SQLException {
            long[] counts = new long[fragments.size()];
            feed.into((rows, values) -> {
                long[] added = engine.load(rows, fragments, values);
                Arrays.setAll(counts, i -> counts[i] + added[i]);
                return LongStream.of(added).sum();
            });
            return counts;
        }

        @Override
        public boolean takesUnions() {
            return true;
        }

        @Override
        public Optional<List<String>> keys(KeyLink link) throws SQLException {
            return engine.keys((KeyLink.FragmentKeys) link.source(), link.most());
        }

        @Override
        public Meaning meaning() {
            return Meaning.OF_THE_TREE;
        }
    }

    /** Throws if the engine cannot read times as the session does. */
    static ZoneId zone(LocalPlan plan, Catalogs sources) throws SQLException {
        boolean isZoned = plan.sql().contains("TIMESTAMPTZ")
                || plan.reads().fragments().stream()
                        .anyMatch(fragment -> fragment.types().contains(Type.TIMESTAMPTZ));
        return isZoned ? sources.zone() : ZoneOffset.UTC;
    }

    /** Computes a plan whose rows, of these types, are to be shipped. */
    void feed(LocalPlan plan, List<Type> types, FragmentReader.Loader loader) throws SQLException {
        try (LocalEngine engine = compute(plan, true, 0, () -> {}).engine()) {
            ResultSet result = engine.result(types, 0, true);
            loader.add(
                    new LiveRows(new FederatedRow(result, types, result.getMetaData(), true), () -> null),
                    ValueReader.TRUSTING);
        }
    }

    /** {@code afterReading} runs once the sources have sent their rows. Without {@code hasRows}, they are not asked for any. */
    private Computed compute(LocalPlan plan, boolean hasRows, long maxRows, AutoCloseable afterReading)
            throws SQLException {
        ENGINES.requirePresent();
        CancellationScope scope = statement.scope();
        LocalEngine engine = resources.add(ENGINES.open(statement.session().settings(), zone(plan, sources), scope));
        for (Fragment fragment : plan.reads().fragments()) {
            engine.createTable(fragment);
        }
        new FragmentReader(hasRows ? plan.reads() : Reads.NONE, new Tables(engine), statement, printer).readAll();
        Resources.closeAll(List.of(afterReading));
        for (RangeLink link : plan.rangeLinks()) {
            engine.addBuckets(link);
        }
        long rows = engine.compute(plan.sql(), maxRows);
        printer.noteRows(plan, List.of(), rows, scope.elapsedNanos());
        return new Computed(engine, rows);
    }

    /** Runs or explains a whole statement. {@code shape} is the own server's description of it, if that has the last word. */
    Output start(Binder.Bound bound, LocalPlan plan, Stage.@Nullable Shape shape) throws SQLException {
        Query.Explain explain = statement.query().explain();
        if (explain == Query.Explain.PLAN) {
            ENGINES.requirePresent();
            return PlanText.of(printer.lines(plan, FederationPrinter.Values.SHOWN));
        }
        Computed computed =
                compute(plan, !bound.query().givesNoRows(), statement.request().maxRows(), sources);
        FederatedRun.log(() -> printer.lines(plan, FederationPrinter.Values.MASKED));
        if (explain == Query.Explain.ANALYZE) {
            resources.close();
            return PlanText.of(printer.lines(plan, FederationPrinter.Values.SHOWN));
        }
        resources.noteComputed(computed.rows);
        List<Type> types = bound.query().types();
        ResultSetMetaData columns = shape == null ? ResultColumns.of(bound) : shape.columns();
        RowFormat format = shape == null ? null : shape.format();
        Connection user = statement.session().connection();
        ScrollingRows.Opener opener = first -> {
            ResultSet result = new FederatedRow(
                    computed.engine.result(types, first, format != null), types, columns, format != null);
            return format == null
                    ? new LiveRows(result, () -> null)
                    : new PagedRows(() -> page(result, types, columns, format), format, user);
        };
        Description description = format == null
                ? Description.of(columns)
                : Description.of(format.decoder(user).row());
        return new Output.Cursor(
                statement.request().scrollable() ? new ScrollingRows(opener, computed.rows) : opener.from(0),
                description,
                types.size());
    }

    /** The next rows as the server would have sent them, so that every getter is the vendor's own. */
    private @Nullable Page page(ResultSet result, List<Type> types, ResultSetMetaData columns, RowFormat format)
            throws SQLException {
        Stage stage = requireNonNull(sources.stage());
        PageBuilder page = new PageBuilder();
        while (!page.isFull()
                && !(statement.request().scrollable() && page.rows() == ROWS_PER_JUMP)
                && !result.isClosed()) {
            if (!result.next()) {
                result.close();
                break;
            }
            List<byte @Nullable []> cells = new ArrayList<>(types.size());
            for (int i = 1; i <= types.size(); i++) {
                String text = result.getString(i);
                cells.add(
                        text == null
                                ? null
                                : stage.print(text, types.get(i - 1), columns, i)
                                        .getBytes(StandardCharsets.UTF_8));
            }
            format.addRow(page, cells);
        }
        return page.rows() == 0 ? null : page.build();
    }
}
