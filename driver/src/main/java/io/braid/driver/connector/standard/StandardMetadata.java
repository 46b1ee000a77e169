package io.braid.driver.connector.standard;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.JdbcMetadata;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.SnapshotMode;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A source of which we know only what JDBC tells. It may bill for every query, so nothing is estimated. */
public class StandardMetadata extends JdbcMetadata {
    private static final String UNKNOWN_SOURCE =
            "Braid does this by itself only on PostgreSQL and MySQL, with their own drivers";

    // Some drivers call a zoned time a TIMESTAMP too. Oracle's DATE has a time of day.
    private static final Pattern LOCAL_TIMESTAMP = Pattern.compile("(?i)timestamp(_?ntz)?|(small)?datetime2?|date");
    private static final int MICROSECOND_DIGITS = 6;

    protected final Source.User user;

    public StandardMetadata(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        super(new Probe(user, bindings, scope));
        this.user = user;
    }

    @Override
    public boolean hasEstimates() {
        return false;
    }

    @Override
    public Optional<Estimate> estimate(Sql query) throws SQLException, Declined {
        throw new Declined(UNKNOWN_SOURCE);
    }

    @Override
    public void requireStreaming() throws Declined {
        throw new Declined(UNKNOWN_SOURCE);
    }

    @Override
    public @Nullable TableMetadata table(Name name) throws SQLException, Declined {
        try {
            return lookUp(name);
        } catch (SQLException e) {
            throw declineOrThrow(e);
        }
    }

    private TableMetadata lookUp(Name name) throws SQLException {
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
        return new TableMetadata(
                name.toString(),
                name.toString(),
                null,
                List.of(),
                stored ? null : "is not known to be a stored table",
                true,
                key,
                List.of(),
                List.of(),
                "");
    }

    @Override
    public long size(Name name) throws SQLException, Declined {
        throw new Declined("the size of " + name + " is not known (give numPartitions)");
    }

    @Override
    public void requireHarmless(Set<String> functions) throws Declined {
        throw new Declined("nothing is known of the functions " + functions);
    }

    @Override
    public void requireComparable(KeyType type) throws Declined {}

    @Override
    public boolean canHoldSnapshot() {
        return false;
    }

    @Override
    protected void requireShareableSession(SnapshotMode mode, boolean hinted) throws SQLException, Declined {
        Declined.unless(
                mode == SnapshotMode.NONE || user.dialect().timeTravel().isPresent(),
                "readers cannot share a snapshot on this source (set braid.snapshot=none if the data does not change while it is read)");
        user.marks().requireNothingToCopy(isInTransaction());
    }

    protected boolean isInTransaction() throws SQLException {
        return !user.connection().getAutoCommit();
    }

    @Override
    protected KeyType keyType(ResultSetMetaData metaData, int column) throws SQLException {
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
        return timestampType(name);
    }

    protected KeyType timestampType(String name) {
        return LOCAL_TIMESTAMP.matcher(name).matches() ? KeyType.TIMESTAMP : KeyType.OTHER;
    }

    protected @Nullable String schema(Name name, DatabaseMetaData metaData) throws SQLException {
        Identifier qualifier = name.qualifier();
        return qualifier == null ? probe.connection().getSchema() : stored(qualifier, metaData);
    }

    protected static String stored(Identifier name, DatabaseMetaData metaData) throws SQLException {
        if (!name.isQuoted() && metaData.storesUpperCaseIdentifiers()) {
            return name.value().toUpperCase(Locale.ROOT);
        }
        return !name.isQuoted() && metaData.storesLowerCaseIdentifiers()
                ? name.value().toLowerCase(Locale.ROOT)
                : name.value();
    }
}
