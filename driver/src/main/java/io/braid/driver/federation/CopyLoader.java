package io.braid.driver.federation;

import io.braid.driver.cache.Copy;
import io.braid.driver.cache.LocalTable;
import io.braid.driver.config.Config;
import io.braid.driver.engine.Execution;
import io.braid.driver.engine.Output;
import io.braid.driver.engine.Session;
import io.braid.driver.pool.ReaderPool;
import io.braid.driver.pool.ReaderPools;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.Likeness;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.ValueReader;
import io.braid.driver.support.Call;
import io.braid.driver.support.Closer;
import io.braid.rewriter.Planner;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.TypeMapping;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.sql.Declined;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads a view whole into the local engine, on a connection of its own that is made like the program's. */
record CopyLoader(Config config, String view, Likeness likeness) implements Call<Copy.Contents> {
    @Override
    public Copy.Contents call() throws SQLException {
        try (Closer all = new Closer()) {
            // The pool's connections are not fit for a whole statement, but this one counts among them.
            ReaderPool pool = ReaderPools.join(config.factory(), config.maxConnections());
            all.add(() -> ReaderPools.leave(pool));
            all.add(pool.reserve(1, 1).stream()
                    .findFirst()
                    .orElseThrow(() -> new Declined("no connection is free to load it (raise braid.maxConnections)")));
            Session session = Session.open(config.factory().connectAsBraid(), config, null);
            all.add(() -> session.close(session.connection()));
            OtherCatalogs catalogs = all.add(new OtherCatalogs(config));
            likeness.imitation().apply(session.connection());
            return session.exclusively(() -> load(session, catalogs));
        } catch (Declined declined) {
            throw CopyUses.unusable(declined.reason());
        }
    }

    private Copy.Contents load(Session session, OtherCatalogs catalogs) throws SQLException {
        Map<String, Optional<CopyColumn>> columns = catalogs.federate(
                        session,
                        catalogs.wholeView(session, view, "*").query(),
                        Request.STREAMED,
                        RemoteQuery.Bindings.NONE,
                        0)
                .copyColumns();
        List<CopyColumn> held =
                columns.values().stream().flatMap(Optional::stream).toList();
        if (held.isEmpty()) {
            throw CopyUses.unusable("no copy can hold the type of any of its columns");
        }
        Planner.Candidate query = catalogs.wholeView(
                session, view, held.stream().map(CopyColumn::reader).collect(Collectors.joining(", ")));
        CancellationScope scope = session.user().scope(0);
        LocalTable table;
        try (Closer reading = new Closer()) {
            Output output;
            if (catalogs.namedIn(query.query()).isEmpty()) {
                output = reading.add(new Execution(session, query, Request.STREAMED, RemoteQuery.Bindings.NONE, 0))
                        .startOrForward();
            } else {
                output = reading.add(catalogs.federate(
                                session, query.query(), Request.STREAMED, RemoteQuery.Bindings.NONE, 0))
                        .start()
                        .orElseThrow();
            }
            table = LocalJoin.ENGINES.keep(
                    view,
                    held.stream().map(column -> column.shipped().name()).toList(),
                    held.stream().map(column -> column.shipped().type()).toList(),
                    output.rows(),
                    ValueReader.TRUSTING,
                    config.settings(),
                    scope);
        }
        List<Catalog.StoredColumn> stored = new ArrayList<>();
        Map<String, Host.ShippedColumn> shipped = new HashMap<>();
        Iterator<Type> types = table.types().iterator();
        columns.forEach((name, column) -> {
            Type type = column.isPresent() ? types.next() : Type.opaque("unheld");
            stored.add(new Catalog.StoredColumn(
                    name,
                    type,
                    TypeMapping.AS_IT_IS,
                    column.map(CopyColumn::declared).orElse(null)));
            column.ifPresent(each -> shipped.put(name, each.shippedAs(type)));
        });
        return new Copy.Contents(table, stored, shipped);
    }
}
