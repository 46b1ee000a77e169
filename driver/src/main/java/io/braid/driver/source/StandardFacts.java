package io.braid.driver.source;

import io.braid.rewriter.Declined;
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
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source of which we know only what JDBC tells. It may bill for every query, so nothing is estimated. */
final class StandardFacts extends SourceFacts {
    private static final String UNKNOWN_SOURCE =
            "Braid does this by itself only on PostgreSQL and MySQL, with their own drivers";

    StandardFacts(Probe probe) {
        super(probe);
    }

    @Override
    public boolean hasEstimates() {
        return false;
    }

    @Override
    public Estimate estimate(Sql query) throws Declined {
        throw new Declined(UNKNOWN_SOURCE);
    }

    @Override
    public void requireStreaming() throws Declined {
        throw new Declined(UNKNOWN_SOURCE);
    }

    @Override
    public @Nullable TableFacts table(Name name) throws SQLException {
        DatabaseMetaData metaData = probe.connection().getMetaData();
        Identifier qualifier = name.qualifier();
        String schema = qualifier == null ? probe.connection().getSchema() : stored(qualifier, metaData);
        String table = stored(name.last(), metaData);
        String type = null;
        try (ResultSet tables = metaData.getTables(null, schema, table, null)) {
            while (tables.next()) {
                type = table.equals(tables.getString("TABLE_NAME"))
                        ? String.valueOf(tables.getString("TABLE_TYPE"))
                        : type;
            }
        }
        String key = null;
        try (ResultSet keys = metaData.getPrimaryKeys(null, schema, table)) {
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
                "");
    }

    @Override
    public long size(Name name) throws Declined {
        throw new Declined("the size of " + name + " is not known (give numPartitions)");
    }

    @Override
    public void requireHarmless(Set<String> functions) throws Declined {
        throw new Declined("nothing is known of the functions " + functions);
    }

    @Override
    public void requireComparable(KeyType type) {
        // keyType allows only types that compare alike everywhere.
    }

    @Override
    public boolean canHoldSnapshot() {
        return false;
    }

    @Override
    void requireShareableSession(SnapshotMode mode, boolean hinted) throws SQLException, Declined {
        Declined.unless(
                mode == SnapshotMode.NONE,
                "readers cannot share a snapshot on this source (set braid.snapshot=none if the data does not change while it is read)");
        Declined.unless(
                probe.connection().getAutoCommit(), "readers would not see this transaction's writes (use autocommit)");
    }

    @Override
    KeyType keyType(ResultSetMetaData metaData, int column) throws SQLException {
        return switch (metaData.getColumnType(column)) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> KeyType.INTEGER;
            case Types.BIGINT -> metaData.isSigned(column) ? KeyType.INTEGER : KeyType.DECIMAL;
            case Types.NUMERIC, Types.DECIMAL -> KeyType.DECIMAL;
            case Types.DOUBLE -> KeyType.FLOAT;
            case Types.DATE -> KeyType.DATE;
            // The driver orders times to the microsecond, and some drivers call a zoned time a TIMESTAMP.
            case Types.TIMESTAMP ->
                metaData.getScale(column) <= 6
                                && metaData.getColumnTypeName(column).equalsIgnoreCase("timestamp")
                        ? KeyType.TIMESTAMP
                        : KeyType.OTHER;
            default -> KeyType.OTHER;
        };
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
