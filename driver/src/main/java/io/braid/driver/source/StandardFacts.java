package io.braid.driver.source;

import io.braid.rewriter.Declined;
import io.braid.rewriter.dialect.Dialect;
import io.braid.rewriter.dialect.warehouse.Warehouse;
import io.braid.rewriter.facts.Column;
import io.braid.rewriter.facts.Estimate;
import io.braid.rewriter.facts.KeyType;
import io.braid.rewriter.facts.TableFacts;
import io.braid.rewriter.hint.SnapshotMode;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.syntax.Identifier;
import io.braid.rewriter.syntax.Name;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A source of which we know only what JDBC tells. It may bill for every query, so nothing is estimated. */
final class StandardFacts extends SourceFacts {
    private static final String UNKNOWN_SOURCE =
            "Braid does this by itself only on PostgreSQL and MySQL, with their own drivers";

    // Some drivers call a zoned time a TIMESTAMP too. Oracle's DATE has a time of day.
    private static final Pattern LOCAL_TIMESTAMP = Pattern.compile("(?i)timestamp(_?ntz)?|(small)?datetime2?|date");
    private static final int MICROSECOND_DIGITS = 6;

    private final @Nullable Warehouse warehouse;
    private final SessionMarks marks;

    StandardFacts(Probe probe, Dialect dialect, SessionMarks marks) {
        super(probe);
        this.warehouse = dialect instanceof Warehouse known ? known : null;
        this.marks = marks;
    }

    @Override
    public boolean hasEstimates() {
        return false;
    }

    @Override
    public Optional<Estimate> estimate(Sql query) throws Declined {
        throw new Declined(UNKNOWN_SOURCE);
    }

    @Override
    public void requireStreaming() throws Declined {
        throw new Declined(UNKNOWN_SOURCE);
    }

    @Override
    public @Nullable TableFacts table(Name name) throws SQLException, Declined {
        try {
            return lookUp(name);
        } catch (SQLException e) {
            throw declineOrThrow(e);
        }
    }

    private TableFacts lookUp(Name name) throws SQLException {
        DatabaseMetaData metaData = probe.connection().getMetaData();
        String catalog = name.parts().size() == 3 ? stored(name.parts().get(0), metaData) : null;
        String schema = schema(name, metaData);
        String table = stored(name.last(), metaData);
        String type = null;
        try (ResultSet tables = metaData.getTables(catalog, schema, table, null)) {
            while (tables.next()) {
                type = table.equalsIgnoreCase(tables.getString("TABLE_NAME"))
                        ? String.valueOf(tables.getString("TABLE_TYPE"))
                        : type;
            }
        }
        String key = null;
        try (ResultSet keys = metaData.getPrimaryKeys(catalog, schema, table)) {
            while (keys.next()) {
                key = keys.getInt("KEY_SEQ") == 1 ? keys.getString("COLUMN_NAME") : key;
            }
        }
        boolean stored = "TABLE".equals(type) || "BASE TABLE".equals(type);
        return new TableFacts(
                name.toString(),
                name.toString(),
                null,
                stored ? null : "is not known to be a stored table",
                true,
                key,
                List.of(),
                List.of(),
                "");
    }

    @Override
    public long size(Name name) throws SQLException, Declined {
        String query = warehouse == null ? null : warehouse.sizeQuery().orElse(null);
        DatabaseMetaData metaData = probe.connection().getMetaData();
        List<List<@Nullable String>> rows = query == null
                ? List.of()
                : probe.rows(query, String.valueOf(schema(name, metaData)), stored(name.last(), metaData));
        String bytes = rows.isEmpty() ? null : rows.get(0).get(0);
        if (bytes == null) {
            throw new Declined("the size of " + name + " is not known (give numPartitions)");
        }
        return (long) Double.parseDouble(bytes);
    }

    @Override
    public void requireHarmless(Set<String> functions) throws Declined {
        throw new Declined("nothing is known of the functions " + functions);
    }

    @Override
    public void requireComparable(KeyType type) throws Declined {
        // On BigQuery, for one, NaN is neither below a cut nor above it.
        Declined.unless(warehouse == null || type != KeyType.FLOAT, "warehouses disagree on how NaN compares");
    }

    @Override
    public boolean canHoldSnapshot() {
        return false;
    }

    @Override
    void requireShareableSession(SnapshotMode mode, boolean hinted) throws SQLException, Declined {
        Declined.unless(
                mode == SnapshotMode.NONE
                        || (warehouse != null && warehouse.timeTravel().isPresent()),
                "readers cannot share a snapshot on this source (set braid.snapshot=none if the data does not change while it is read)");
        marks.requireNothingToCopy((warehouse == null || warehouse.hasTransactions())
                && !probe.connection().getAutoCommit());
    }

    @Override
    public List<Column> describe(Sql query) throws SQLException, Declined {
        List<Column> columns = new ArrayList<>();
        for (Column column : super.describe(query)) {
            boolean isLocal = column.type() == KeyType.INSTANT && !isTrulyInstant(column.name(), query);
            columns.add(isLocal ? new Column(column.name(), KeyType.TIMESTAMP, column.nullable(), false) : column);
        }
        return columns;
    }

    private boolean isTrulyInstant(String column, Sql query) throws SQLException, Declined {
        if (warehouse == null) {
            return true;
        }
        Optional<Sql> typeQuery = warehouse.timestampTypeQuery(column, query);
        return typeQuery.isEmpty()
                || warehouse.isInstant(
                        String.valueOf(probe.rows(typeQuery.get()).get(0).get(0)));
    }

    @Override
    KeyType keyType(ResultSetMetaData metaData, int column) throws SQLException {
        return switch (metaData.getColumnType(column)) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> KeyType.INTEGER;
            case Types.BIGINT -> metaData.isSigned(column) ? KeyType.INTEGER : KeyType.DECIMAL;
            case Types.NUMERIC, Types.DECIMAL -> KeyType.DECIMAL;
            case Types.DOUBLE -> KeyType.FLOAT;
            case Types.DATE -> KeyType.DATE;
            case Types.TIMESTAMP -> timestampType(metaData.getColumnTypeName(column), metaData.getScale(column));
            default -> KeyType.OTHER;
        };
    }

    /** The driver orders times to the microsecond. */
    private KeyType timestampType(String name, int scale) {
        if (scale > MICROSECOND_DIGITS) {
            return KeyType.OTHER;
        }
        if (warehouse != null && warehouse.isInstant(name)) {
            return KeyType.INSTANT;
        }
        return LOCAL_TIMESTAMP.matcher(name).matches() ? KeyType.TIMESTAMP : KeyType.OTHER;
    }

    private @Nullable String schema(Name name, DatabaseMetaData metaData) throws SQLException {
        Identifier qualifier = name.qualifier();
        return qualifier == null ? probe.connection().getSchema() : stored(qualifier, metaData);
    }

    private static String stored(Identifier name, DatabaseMetaData metaData) throws SQLException {
        if (!name.isQuoted() && metaData.storesUpperCaseIdentifiers()) {
            return name.value().toUpperCase(Locale.ROOT);
        }
        return !name.isQuoted() && metaData.storesLowerCaseIdentifiers()
                ? name.value().toLowerCase(Locale.ROOT)
                : name.value();
    }
}
