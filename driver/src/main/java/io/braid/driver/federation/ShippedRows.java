package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.buffer.Budget;
import io.braid.driver.scan.Rows;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.ValueReader;
import io.braid.driver.support.Resources;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.ship.Shipment;
import io.braid.rewriter.federation.ship.ShippedTable;
import io.braid.rewriter.federation.split.Fragment;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a {@link Shipment}'s tables, as the parameters of its statement. */
final class ShippedRows implements RemoteQuery.Bindings, AutoCloseable {
    // A character is held as it is gathered, as a string, and as the driver's bytes.
    private static final int BYTES_PER_CHARACTER = 4;

    private final Shipment shipment;
    private final RemoteQuery.Bindings users;
    private final int usersCount;
    private final long limit;
    private final Budget.Reservation memory;
    private final List<String> columns = new ArrayList<>();
    private long characters;

    ShippedRows(Shipment shipment, RemoteQuery.Bindings users, int usersCount, Settings settings) {
        this.shipment = shipment;
        this.users = users;
        this.usersCount = usersCount;
        this.limit = settings.memoryLimit();
        this.memory = Budget.memory(limit);
    }

    /** Reads each catalog as of one moment. */
    void read() throws SQLException {
        List<CatalogSession> sources = shipment.tables().stream()
                .map(table -> (CatalogSession) table.catalog())
                .distinct()
                .toList();
        List<AutoCloseable> snapshots = new ArrayList<>();
        try {
            for (CatalogSession source : sources) {
                List<Sql> queries = shipment.tables().stream()
                        .filter(table -> table.catalog().equals(source))
                        .map(table -> Sql.of(table.query()))
                        .toList();
                AutoCloseable snapshot = source.access().holdSnapshot(queries);
                if (snapshot == null && queries.size() > 1) {
                    throw Errors.unsupported(
                            "from several tables of " + source.name() + ", which cannot now be read as of one moment,");
                }
                snapshots.add(snapshot != null ? snapshot : () -> {});
            }
            for (ShippedTable table : shipment.tables()) {
                read(table);
            }
            for (CatalogSession source : sources) {
                source.requireSameDeclarations();
            }
        } catch (SQLException | RuntimeException e) {
            snapshots.forEach(snapshot -> Resources.closeAfter(e, snapshot));
            throw e;
        }
        Resources.closeAll(snapshots);
    }

    @Override
    public boolean isPrepared() {
        return true;
    }

    @Override
    public void bind(int number, PreparedStatement target, int index) throws SQLException {
        int original = shipment.statement().parameters().get(number - 1);
        if (original <= usersCount) {
            users.bind(original, target, index);
        } else {
            target.setString(index, (String) value(number));
        }
    }

    @Override
    public @Nullable Object value(int number) {
        int original = shipment.statement().parameters().get(number - 1);
        return original <= usersCount ? users.value(original) : columns.get(original - usersCount - 1);
    }

    @Override
    public void close() {
        columns.clear();
        memory.close();
    }

    private void read(ShippedTable table) throws SQLException {
        CatalogSession source = (CatalogSession) table.catalog();
        ValueReader values = source.access().values();
        List<StringBuilder> parameters = Stream.generate(StringBuilder::new)
                .limit(table.columns().size())
                .toList();
        source.read(new Fragment.Remote(table.query(), Map.of()), (rows, warnings) -> {
            long count = 0;
            for (int batch = rows.nextBatch(); batch > 0; batch = rows.nextBatch()) {
                for (int row = 0; row < batch; row++, count++) {
                    rows.seek(row);
                    for (int i = 0; i < parameters.size(); i++) {
                        characters -= parameters.get(i).length();
                        shipment.syntax().append(parameters.get(i), text(rows, i, table, values));
                        characters += parameters.get(i).length();
                    }
                }
                if (characters * BYTES_PER_CHARACTER > limit || !memory.tryHold(characters * BYTES_PER_CHARACTER)) {
                    throw new SQLNonTransientException(
                            "Only the connection's own server can run this statement, and " + source.name() + "."
                                    + table.name()
                                    + " is too large to send to it. Filter it in a view at its source, or raise braid.memoryLimit.",
                            SqlState.OUT_OF_MEMORY.code());
                }
            }
            return count;
        });
        parameters.forEach(parameter -> columns.add(shipment.syntax().finish(parameter)));
    }

    private static @Nullable String text(Rows rows, int index, ShippedTable table, ValueReader values)
            throws SQLException {
        ResultSet row = requireNonNull(rows.holder(index + 1));
        int column = rows.position(index + 1);
        Type type = table.types().get(index);
        try {
            if (type.is(Type.Kind.BINARY)) {
                byte[] bytes = row.getBytes(column);
                return bytes == null ? null : "\\x" + HexFormat.of().formatHex(bytes);
            }
            String text = values.text(row, column, type);
            if (text == null || !type.isTime() || text.endsWith("infinity")) {
                return text;
            }
            // A time with no offset is in UTC if it is an instant at all.
            return type.is(Type.Kind.DATE)
                    ? Times.text(Times.date(text), "", " BC")
                    : Times.text(Times.instant(text, ZoneOffset.UTC).withOffsetSameInstant(ZoneOffset.UTC), "", " BC");
        } catch (ArithmeticException | DateTimeException | IllegalArgumentException e) {
            throw Errors.lossy(table.name() + "." + table.columns().get(index).name(), type, e);
        }
    }
}
