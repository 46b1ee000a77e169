package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.buffer.Budget;
import io.braid.driver.scan.LiveRows;
import io.braid.driver.scan.Rows;
import io.braid.driver.spi.Addition;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Stage;
import io.braid.driver.spi.ValueReader;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.ship.OwnKeys;
import io.braid.rewriter.federation.ship.Shipment;
import io.braid.rewriter.federation.ship.ShippedTable;
import io.braid.rewriter.federation.split.Fragment;
import io.braid.rewriter.federation.split.KeyFilters;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.sql.SQLTransientException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a {@link Shipment}'s tables, and hands their rows to the connection's own server. */
final class Delivery implements AutoCloseable {
    // A character is held as it is gathered, as a string, and as the driver's bytes.
    private static final int BYTES_PER_CHARACTER = 4;
    // Up to a fiftieth of braid.threshold, rows go as parameters even where a table could be made. Parameters have
    // no index and no statistics, so among more rows than that, a table that is probed or has company has a fiftieth of
    // it.
    private static final int SHARE_OF_THRESHOLD = 50;
    private static final int MOST_WAITING_CHARACTERS = 1 << 20;
    private static final int MOST_NEEDLESS_CHARACTERS = 4 << 20;

    // No server takes a parameter of more than a quarter of this.
    private static final long MOST_PARAMETER_BYTES = 1L << 30;
    private static final int LONGEST_KEY = 500;

    private final Shipment shipment;
    private final LocalJoin local;
    private final FederatedStatement statement;
    private final Stage stage;
    private final ShippedParameters parameters;
    private final long limit;
    private final Budget.Reservation memory;
    private final Map<Shipment.Keys, Set<String>> keys = new HashMap<>();
    private final Map<ShippedTable, Sql> relations = new HashMap<>();
    private final Snapshots snapshots = new Snapshots();
    // The catalogs with one table, which was small when the statement last ran.
    private final Set<FragmentSource> readOnce = new HashSet<>();
    private boolean isCutShort;
    private long heldCharacters;
    private long rows;

    /** The rows are more than parameters may hold. */
    static final class TooLarge extends SQLNonTransientException {
        private static final long serialVersionUID = 1;

        TooLarge(String table) {
            super(
                    "Only the connection's own server can run this statement, and " + table
                            + " is too large to send to it. Filter it, let the account"
                            + " create temporary tables, or raise braid.memoryLimit.",
                    SqlState.OUT_OF_MEMORY.code());
        }
    }

    /** A catalog's table was replaced just as it was to be read with others. */
    static final class Reloaded extends SQLTransientException {
        private static final long serialVersionUID = 1;

        Reloaded(String catalog) {
            super(
                    "The tables of " + catalog
                            + " cannot be read as of one moment, as one of them was being replaced. Run the statement again.",
                    SqlState.SERIALIZATION_FAILURE.code());
        }
    }

    Delivery(Shipment shipment, LocalJoin local, Stage stage, ShippedParameters parameters) {
        this.shipment = shipment;
        this.local = local;
        this.statement = local.statement();
        this.stage = stage;
        this.parameters = parameters;
        this.limit = statement.session().settings().memoryLimit();
        this.memory = Budget.memory(limit);
    }

    /** Reads each catalog as of one moment. With {@code usesOwnKeys}, the own tables' keys are first asked for. */
    void run(boolean usesOwnKeys) throws SQLException {
        Map<FragmentSource, List<Fragment.Remote>> bySource = new LinkedHashMap<>();
        for (ShippedTable table : shipment.tables()) {
            if (table.reader() instanceof ShippedTable.AtCatalog source) {
                bySource.computeIfAbsent((FragmentSource) source.catalog(), unused -> new ArrayList<>())
                        .add(table.remote(List.of(), false));
            }
        }
        for (Shipment.Keys link : shipment.keys()) {
            if (link.own() != null && (usesOwnKeys || link.own().restriction() != null)) {
                askOwnTables(link, link.own());
            }
        }
        try (snapshots) {
            for (Map.Entry<FragmentSource, List<Fragment.Remote>> source : bySource.entrySet()) {
                if (source.getValue().size() == 1 && source.getKey().hasRecalled()) {
                    readOnce.add(source.getKey());
                } else if (!snapshots.hold(source.getKey(), source.getValue())
                        && source.getValue().size() > 1) {
                    throw new Reloaded(String.valueOf(source.getKey().name()));
                }
            }
            for (ShippedTable table : shipment.tables()) {
                startOthers(table);
                relations.put(table, deliver(table));
            }
            for (FragmentSource source : bySource.keySet()) {
                source.requireSameTypes();
            }
        }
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
    public void close() {
        memory.close();
    }

    private void askOwnTables(Shipment.Keys link, OwnKeys own) throws SQLException {
        try {
            if (own.readsClock()) {
                stage.holdClock();
            }
            keys.put(
                    link,
                    local
                            .sources()
                            .own()
                            .probe()
                            .ask(Addition.EXACT_READ, new RemoteQuery(own.query(), statement.bindings()), Probe::text)
                            .stream()
                            .map(row -> String.valueOf(row.get(0)))
                            .collect(Collectors.toCollection(LinkedHashSet::new)));
        } catch (Declined declined) {
            keys.remove(link);
        }
    }

    /** Starts the next table of each other catalog, if that waits for no keys. */
    private void startOthers(ShippedTable present) throws SQLException {
        Set<Catalog> seen = new HashSet<>();
        for (ShippedTable table : shipment.tables()) {
            if (!relations.containsKey(table)
                    && table.reader() instanceof ShippedTable.AtCatalog
                    && seen.add(table.catalog())
                    && !table.equals(present)
                    && shipment.keys().stream().noneMatch(link -> link.target().equals(table))) {
                ((FragmentSource) table.catalog()).startAhead(table.remote(List.of(), false));
            }
        }
    }

    private Sql deliver(ShippedTable table) throws SQLException {
        if (table.reader() instanceof ShippedTable.Nobody) {
            return stage.withoutRows(table.columns());
        }
        KeyFilters filters = new KeyFilters(table);
        List<Sql> guards = new ArrayList<>();
        for (Shipment.Keys link : shipment.keys()) {
            List<String> found =
                    link.target().equals(table) && keys.containsKey(link) ? List.copyOf(keys.remove(link)) : null;
            OwnKeys own = link.own();
            if (found != null
                    && found.size() <= link.most()
                    && filters.add(link.keys(), found, stage.meaning())
                    && own != null) {
                if (own.restriction() != null) {
                    shipment.restrict(own.restriction(), found);
                    isCutShort = true;
                } else if (stage.guardsKeys()) {
                    guards.add(stage.guard(own.guarded(), found, parameters));
                }
            }
        }
        try (Transfer transfer = new Transfer(table)) {
            if (table.reader() instanceof ShippedTable.Locally reader) {
                try (LocalEngine engine =
                        local.compute(reader.plan(), true, 0, () -> {}).engine()) {
                    List<Type> types = table.columns().stream()
                            .map(Host.ShippedColumn::type)
                            .toList();
                    ResultSet result = engine.result(types, 0);
                    transfer.addAll(
                            new LiveRows(new FederatedRow(result, types, result.getMetaData()), () -> null),
                            ValueReader.TRUSTING);
                }
            } else {
                read(table, filters, transfer);
            }
            isCutShort |= table.cutAt() > 0 && transfer.count == table.cutAt();
            local.printer()
                    .noteRows(
                            table,
                            filters.shown(),
                            transfer.count,
                            statement.scope().elapsedNanos());
            return transfer.finish(Sql.join(" AND ", guards));
        }
    }

    private void read(ShippedTable table, KeyFilters filters, Transfer transfer) throws SQLException {
        FragmentSource source = (FragmentSource) table.catalog();
        FragmentSource.Consumer consumer = (rows, warnings) -> {
            statement.warnings().addAll(warnings);
            return transfer.addAll(rows, source.values());
        };
        List<Fragment.Remote> queries = snapshots.queries(table, filters);
        if (readOnce.contains(source) && queries.size() == 1) {
            if (source.readAtOnce(queries.get(0), consumer)) {
                return;
            }
            snapshots.hold(source, queries);
        }
        for (Fragment.Remote query : queries) {
            source.read(query, consumer);
        }
    }

    /** One table's rows. The first ones wait, until it is known whether they are all. */
    private final class Transfer implements AutoCloseable {
        private final ShippedTable table;
        private final Host.ShippedColumn[] columns;
        private final List<Shipment.Keys> links;
        private final List<@Nullable String[]> waiting = new ArrayList<>();
        private final int mostWaiting;
        private final int mostWaitingCharacters;
        private Stage.@Nullable Load load;
        private boolean isTable;
        private long waitingCharacters;
        private long count;

        Transfer(ShippedTable table) throws SQLException {
            this.table = table;
            this.columns = table.columns().toArray(Host.ShippedColumn[]::new);
            this.links = new ArrayList<>(shipment.keys().stream()
                    .filter(link -> table.equals(link.holder()))
                    .toList());
            int threshold = statement.session().settings().threshold();
            int few = threshold / SHARE_OF_THRESHOLD;
            boolean needsStatistics =
                    (!table.probedColumns().isEmpty() || shipment.tables().size() > 1)
                            && (rows > few || shipment.rows() > few);
            boolean isSparing = stage.tables() == Stage.Tables.IF_NEEDED;
            if (isSparing) {
                this.mostWaiting = threshold;
            } else {
                this.mostWaiting = needsStatistics ? few / SHARE_OF_THRESHOLD : few;
            }
            this.mostWaitingCharacters = isSparing
                    ? (int) Math.min(MOST_NEEDLESS_CHARACTERS, limit / BYTES_PER_CHARACTER / 2)
                    : MOST_WAITING_CHARACTERS;
            links.forEach(link -> keys.put(link, new LinkedHashSet<>()));
        }

        long addAll(Rows source, ValueReader values) throws SQLException {
            for (int batch = source.nextBatch(); batch > 0; batch = source.nextBatch()) {
                for (int i = 0; i < batch; i++, count++) {
                    source.seek(i);
                    add(row(source, values));
                }
                statement.scope().check();
                requireRoom();
            }
            return count;
        }

        Sql finish(Sql guard) throws SQLException {
            Stage.Load last = load != null ? load : open(stage.intoParameters(table, parameters));
            Sql relation = last.finish(guard);
            requireRoom();
            heldCharacters += last.heldCharacters();
            rows += count;
            return relation;
        }

        @Override
        public void close() throws SQLException {
            if (load != null) {
                load.close();
            }
        }

        private @Nullable String[] row(Rows source, ValueReader values) throws SQLException {
            @Nullable String[] row = new String[columns.length];
            for (int i = 0; i < row.length; i++) {
                ResultSet holder = source.holder(i + 1);
                Type type = columns[i].type();
                try {
                    String text;
                    if (holder == null) {
                        text = null;
                    } else {
                        text = type.is(Type.Kind.BINARY)
                                ? hex(values.bytes(holder, source.position(i + 1)))
                                : values.text(holder, source.position(i + 1), type);
                    }
                    row[i] = text == null ? null : columns[i].conversion().apply(text);
                } catch (ArithmeticException | DateTimeException | IllegalArgumentException e) {
                    throw Errors.lossy(table.name() + "." + columns[i].name(), type, e);
                }
            }
            return row;
        }

        private static @Nullable String hex(byte @Nullable [] bytes) {
            return bytes == null ? null : HexFormat.of().formatHex(bytes);
        }

        private void gatherKeys(@Nullable String[] row) {
            for (int i = links.size() - 1; i >= 0; i--) {
                Set<String> found = requireNonNull(keys.get(links.get(i)));
                String key = row[links.get(i).column()];
                if (key != null
                        && found.add(key)
                        && (found.size() > links.get(i).most() || key.length() > LONGEST_KEY)) {
                    keys.remove(links.remove(i));
                }
            }
        }

        private void add(@Nullable String[] row) throws SQLException {
            gatherKeys(row);
            String unfit = isTable ? null : whyNoParameters(row);
            if (load == null) {
                waitingCharacters += Stream.of(row)
                        .filter(Objects::nonNull)
                        .mapToLong(String::length)
                        .sum();
            }
            if (load == null
                    && (unfit != null || waiting.size() >= mostWaiting || waitingCharacters > mostWaitingCharacters)) {
                Stage.Load intoTable = stage.intoTable(table);
                isTable = intoTable != null;
                open(intoTable != null ? intoTable : stage.intoParameters(table, parameters));
            }
            if (unfit != null && !isTable) {
                throw new SQLDataException(
                        "No temporary table can be used here, and without one " + unfit + ".",
                        SqlState.OUT_OF_RANGE.code());
            }
            if (load != null) {
                load.add(row);
            } else {
                waiting.add(row);
            }
        }

        private @Nullable String whyNoParameters(@Nullable String[] row) throws SQLException {
            for (int i = 0; i < row.length; i++) {
                String text = row[i];
                String why = text == null ? null : stage.whyNoParameter(columns[i], text);
                if (why != null) {
                    return table.name() + "." + columns[i].name() + " " + why;
                }
            }
            return null;
        }

        private Stage.Load open(Stage.Load chosen) throws SQLException {
            load = chosen;
            for (@Nullable String[] row : waiting) {
                chosen.add(row);
            }
            waiting.clear();
            return chosen;
        }

        private void requireRoom() throws SQLException {
            long bytes = (heldCharacters + (load == null ? 0 : load.heldCharacters())) * BYTES_PER_CHARACTER;
            if (bytes > Math.min(limit, MOST_PARAMETER_BYTES) || !memory.tryHold(bytes)) {
                throw new TooLarge(table.name());
            }
        }
    }
}
