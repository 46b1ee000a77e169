package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.buffer.Budget;
import io.braid.driver.spi.Addition;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Stage;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.pushdown.KeyLink;
import io.braid.rewriter.federation.pushdown.OwnKeys;
import io.braid.rewriter.federation.ship.Shipment;
import io.braid.rewriter.federation.ship.ShippedTable;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Hands a {@link Shipment}'s rows to the connection's own server. */
final class Delivery implements FragmentReader.Sink, AutoCloseable {
    private final Shipment shipment;
    private final LocalJoin local;
    private final Stage stage;
    private final ShippedParameters parameters;
    private final Budget.Reservation memory;
    private final Map<KeyLink.Source, Set<String>> keys = new HashMap<>();
    private final Map<Fragment, List<Sql>> guards = new HashMap<>();
    private final Map<ShippedTable, Sql> relations = new HashMap<>();
    private boolean isCutShort;
    private long heldCharacters;
    private long rows;

    Delivery(Shipment shipment, LocalJoin local, Stage stage, ShippedParameters parameters) {
        this.shipment = shipment;
        this.local = local;
        this.stage = stage;
        this.parameters = parameters;
        this.memory = Budget.memory(local.statement().session().settings().memoryLimit());
    }

    /** With {@code usesOwnKeys}, the own tables' keys are first asked for. */
    void run(boolean usesOwnKeys) throws SQLException {
        for (OwnKeys own : shipment.ownKeys()) {
            if (usesOwnKeys || own.restriction() != null) {
                ask(own);
            }
        }
        for (ShippedTable table : shipment.tables()) {
            if (table.reader() instanceof ShippedTable.Nobody) {
                relations.put(table, stage.withoutRows(table.columns()));
            } else if (table.reader() instanceof ShippedTable.Locally reader) {
                deliver(
                        table,
                        loader -> local.feed(
                                reader.plan(),
                                table.columns().stream()
                                        .map(Host.ShippedColumn::type)
                                        .toList(),
                                loader));
            }
        }
        new FragmentReader(shipment.reads(), this, local.statement(), local.printer()).readAll();
    }

    /** A table's rows as a subquery. */
    Sql relation(ShippedTable table) {
        return requireNonNull(relations.get(table));
    }

    long rows() {
        return rows;
    }

    /** Whether rows have been left out that might have given more of the result. */
    boolean isCutShort() {
        return isCutShort;
    }

    @Override
    public long[] load(List<Fragment> fragments, FragmentReader.Feed feed) throws SQLException {
        return new long[] {deliver(shipment.table(fragments.get(0)), feed)};
    }

    @Override
    public boolean takesUnions() {
        return false;
    }

    @Override
    public Optional<List<String>> keys(KeyLink link) {
        return Optional.ofNullable(keys.get(link.source()))
                .filter(found -> found.size() <= link.most())
                .map(List::copyOf);
    }

    @Override
    public Meaning meaning() throws SQLException {
        return stage.meaning();
    }

    @Override
    public void noteSent(KeyLink link, List<String> sent) throws SQLException {
        if (link.source() instanceof OwnKeys own && own.restriction() != null) {
            shipment.restrict(own.restriction(), sent);
            isCutShort = true;
        } else if (link.source() instanceof OwnKeys own && stage.guardsKeys()) {
            guards.computeIfAbsent(link.target(), unused -> new ArrayList<>())
                    .add(stage.guard(own.guarded(), sent, parameters));
        }
    }

    @Override
    public void close() {
        memory.close();
    }

    private void ask(OwnKeys own) throws SQLException {
        try {
            if (own.readsClock()) {
                stage.holdClock();
            }
            RemoteQuery query = new RemoteQuery(own.query(), local.statement().bindings());
            keys.put(
                    own,
                    local.sources().own().probe().ask(Addition.EXACT_READ, query, Probe::text).stream()
                            .map(row -> String.valueOf(row.get(0)))
                            .collect(Collectors.toCollection(LinkedHashSet::new)));
        } catch (Declined declined) {
            // The table is read whole.
        }
    }

    private long deliver(ShippedTable table, FragmentReader.Feed feed) throws SQLException {
        List<KeyLink> links = shipment.reads().links().stream()
                .filter(link -> table.fragment().filter(link::comesFrom).isPresent())
                .toList();
        Transfer.Company company = new Transfer.Company(
                shipment.tables().size(),
                Math.max((double) rows, shipment.reads().rows()),
                heldCharacters,
                memory);
        try (Transfer transfer = new Transfer(table, links, company, local.statement(), stage, parameters)) {
            feed.into(transfer::addAll);
            relations.put(
                    table,
                    transfer.finish(
                            Sql.join(" AND ", table.fragment().map(guards::get).orElse(List.of()))));
            keys.putAll(transfer.keys());
            isCutShort |= table.cutAt() > 0 && transfer.rows() == table.cutAt();
            heldCharacters += transfer.heldCharacters();
            rows += transfer.rows();
            return transfer.rows();
        }
    }
}
