package io.braid.driver.federation;

import io.braid.driver.buffer.Budget;
import io.braid.driver.scan.Rows;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.Stage;
import io.braid.driver.spi.ValueReader;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.KeyLink;
import io.braid.rewriter.federation.ship.ShippedTable;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table's rows on their way to the connection's own server. The first ones wait, until it is known whether they are all. */
final class Transfer implements AutoCloseable {
    // A character is held as it is gathered, as a string, and as the driver's bytes.
    private static final int BYTES_PER_CHARACTER = 4;
    // Up to a fiftieth of braid.threshold, rows go as parameters even where a table could be made. Parameters have no
    // index and no statistics, so among more rows than that, a table that is probed or has company has a fiftieth of
    // it.
    private static final int SHARE_OF_THRESHOLD = 50;
    private static final int MOST_WAITING_CHARACTERS = 1 << 20;
    private static final int MOST_NEEDLESS_CHARACTERS = 4 << 20;
    // No server takes a parameter of more than a quarter of this.
    private static final long MOST_PARAMETER_BYTES = 1L << 30;
    private static final int LONGEST_KEY = 500;

    private final ShippedTable table;
    private final Host.ShippedColumn[] columns;
    private final Company company;
    private final CancellationScope scope;
    private final Stage stage;
    private final ShippedParameters parameters;
    private final long memoryLimit;
    private final List<KeyColumn> keyColumns = new ArrayList<>();
    private final List<@Nullable String[]> waiting = new ArrayList<>();
    private final int mostWaiting;
    private final int mostWaitingCharacters;
    private Stage.@Nullable Load load;
    private boolean isTable;
    private long waitingCharacters;
    private long rows;

    /** The whole shipment: its tables, its rows as far as they are known, and what its earlier tables hold of the memory. */
    record Company(int tables, double rows, long heldCharacters, Budget.Reservation memory) {}

    private record KeyColumn(KeyLink.FragmentKeys source, int most, Set<String> keys) {}

    /** The rows are more than parameters may hold. */
    static final class TooLarge extends SQLNonTransientException {
        private static final long serialVersionUID = 1;

        /** What it had needed so far, if only other queries kept that from it; otherwise 0. */
        final long wantedBytes;

        TooLarge(String table, long wantedBytes) {
            super(
                    "Only the connection's own server can run this statement, and " + table
                            + " is too large to send to it. Filter it, let the account"
                            + " create temporary tables, or raise braid.memoryLimit.",
                    SqlState.OUT_OF_MEMORY.code());
            this.wantedBytes = wantedBytes;
        }
    }

    /** A value can go only into a temporary table, and none can be made. */
    static final class NeedsTable extends SQLDataException {
        private static final long serialVersionUID = 1;

        NeedsTable(String why) {
            super("No temporary table can be used here, and without one " + why + ".", SqlState.OUT_OF_RANGE.code());
        }
    }

    /** {@code links} are those that take their keys from it. */
    Transfer(
            ShippedTable table,
            List<KeyLink> links,
            Company company,
            FederatedStatement statement,
            Stage stage,
            ShippedParameters parameters)
            throws SQLException {
        Settings settings = statement.session().settings();
        this.table = table;
        this.columns = table.columns().toArray(Host.ShippedColumn[]::new);
        this.company = company;
        this.scope = statement.scope();
        this.stage = stage;
        this.parameters = parameters;
        this.memoryLimit = settings.memoryLimit();
        links.stream()
                .collect(Collectors.toMap(link -> (KeyLink.FragmentKeys) link.source(), KeyLink::most, Math::max))
                .forEach((source, most) -> keyColumns.add(new KeyColumn(source, most, new LinkedHashSet<>())));
        if (stage.tables() == Stage.Tables.IF_NEEDED) {
            this.mostWaiting = settings.threshold();
            this.mostWaitingCharacters =
                    (int) Math.min(MOST_NEEDLESS_CHARACTERS, memoryLimit / BYTES_PER_CHARACTER / 2);
        } else {
            int few = settings.threshold() / SHARE_OF_THRESHOLD;
            boolean needsStatistics = (!table.probedColumns().isEmpty() || company.tables > 1) && company.rows > few;
            this.mostWaiting = needsStatistics ? few / SHARE_OF_THRESHOLD : few;
            this.mostWaitingCharacters = MOST_WAITING_CHARACTERS;
        }
    }

    long addAll(Rows source, ValueReader values) throws SQLException {
        long before = rows;
        for (int batch = source.nextBatch(); batch > 0; batch = source.nextBatch()) {
            for (int i = 0; i < batch; i++, rows++) {
                source.seek(i);
                add(row(source, values));
            }
            scope.check();
            requireRoom();
        }
        return rows - before;
    }

    /** The rows as a subquery, as {@link Stage.Load#finish}. */
    Sql finish(Sql guard) throws SQLException {
        Sql relation = (load != null ? load : open(stage.intoParameters(table, parameters))).finish(guard);
        requireRoom();
        return relation;
    }

    long rows() {
        return rows;
    }

    long heldCharacters() {
        return load == null ? 0 : load.heldCharacters();
    }

    /** Those of each column whose keys have stayed few and short. */
    Map<KeyLink.FragmentKeys, Set<String>> keys() {
        return keyColumns.stream().collect(Collectors.toMap(KeyColumn::source, KeyColumn::keys));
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
                String text = holder == null ? null : text(holder, source.position(i + 1), type, values);
                row[i] = text == null ? null : columns[i].conversion().apply(text);
            } catch (ArithmeticException | DateTimeException | IllegalArgumentException e) {
                throw Errors.lossy(table.name() + "." + columns[i].name(), type, e);
            }
        }
        return row;
    }

    private static @Nullable String text(ResultSet row, int column, Type type, ValueReader values) throws SQLException {
        if (!type.is(Type.Kind.BINARY)) {
            return values.text(row, column, type);
        }
        byte[] bytes = values.bytes(row, column);
        return bytes == null ? null : HexFormat.of().formatHex(bytes);
    }

    private void gatherKeys(@Nullable String[] row) {
        for (int i = keyColumns.size() - 1; i >= 0; i--) {
            KeyColumn column = keyColumns.get(i);
            String key = row[column.source.index()];
            if (key != null
                    && column.keys.add(key)
                    && (column.keys.size() > column.most || key.length() > LONGEST_KEY)) {
                keyColumns.remove(i);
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
            throw new NeedsTable(unfit);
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
        long bytes = (company.heldCharacters + heldCharacters()) * BYTES_PER_CHARACTER;
        boolean isWithinLimit = bytes <= Math.min(memoryLimit, MOST_PARAMETER_BYTES);
        if (!isWithinLimit || !company.memory.tryHold(bytes)) {
            throw new TooLarge(table.name(), isWithinLimit ? bytes : 0);
        }
    }
}
