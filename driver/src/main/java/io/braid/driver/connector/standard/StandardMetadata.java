package io.braid.driver.connector.standard;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.JdbcMetadata;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.driver.support.Unsupported;
import io.braid.rewriter.spi.Cuts;
import io.braid.rewriter.spi.DescribedColumn;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A source of which we know only what JDBC tells. It may bill for every query, so nothing is estimated. */
public class StandardMetadata extends JdbcMetadata {
    private static final String UNKNOWN_SOURCE =
            "Braid does this by itself only on PostgreSQL and MySQL, with their own drivers";

    // Some drivers call a zoned time a TIMESTAMP too. Oracle's DATE has a time of day.
    private static final Pattern LOCAL_TIMESTAMP = Pattern.compile("(?i)timestamp(_?ntz)?|(small)?datetime2?|date");
    private static final Pattern ZONED_TIMESTAMP = Pattern.compile("(?i)timestamp(tz| with (local )?time zone)");
    // Oracle's and SQL Server's zoned times have codes of their own, which count down from here.
    private static final int FIRST_VENDORS_TYPE = -100;
    private static final Pattern SIZE = Pattern.compile(" ?\\((\\d+)\\)");
    private static final Set<String> STORED = Set.of("TABLE", "BASE TABLE");
    private static final Logger LOG = LoggerFactory.getLogger(StandardMetadata.class);

    protected final Source.User user;

    public StandardMetadata(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        super(new StandardProbe(user, bindings, scope));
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
        String schema = schema(name, metaData);
        // With no catalog, some drivers search them all.
        String catalog;
        if (name.parts().size() == 3) {
            catalog = stored(name.parts().get(0), metaData);
        } else {
            catalog = metaData.supportsSchemasInDataManipulation()
                    ? Unsupported.name(probe.connection()::getCatalog)
                    : null;
        }
        String table = stored(name.last(), metaData);
        List<String> types = new ArrayList<>();
        try (ResultSet tables = metaData.getTables(catalog, schema, table, null)) {
            while (tables.next()) {
                if (table.equalsIgnoreCase(tables.getString("TABLE_NAME"))) {
                    types.add(String.valueOf(tables.getString("TABLE_TYPE")));
                }
            }
        }
        boolean stored = !types.isEmpty() && STORED.containsAll(types);
        String key = firstOfPrimaryKey(catalog, schema, table, metaData);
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
    protected DescribedColumn column(ResultSetMetaData metaData, int column) throws SQLException {
        DescribedColumn found = super.column(metaData, column);
        KeyType type = found.type();
        if (!found.cuts().exist()) {
            return found;
        }
        // Trino tells the decimals of a time only in the name of its type.
        Matcher size = SIZE.matcher(found.typeName());
        int scale = Math.max(
                metaData.getScale(column),
                type.isTime() && size.find() ? Integer.parseInt(size.group(1)) : Integer.MIN_VALUE);
        return found.as(
                !type.isTime() || user.dialect().givesTimeKeys(type, scale) ? type : KeyType.OTHER,
                Cuts.of(type, metaData.getPrecision(column), scale));
    }

    @Override
    protected KeyType keyType(ResultSetMetaData metaData, int column) throws SQLException {
        int type = metaData.getColumnType(column);
        return switch (type) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> KeyType.INTEGER;
            case Types.BIGINT ->
                Unsupported.ask(() -> metaData.isSigned(column)).orElse(false) ? KeyType.INTEGER : KeyType.DECIMAL;
            case Types.NUMERIC, Types.DECIMAL -> KeyType.DECIMAL;
            case Types.DOUBLE -> KeyType.FLOAT;
            case Types.DATE -> KeyType.DATE;
            case Types.TIMESTAMP_WITH_TIMEZONE -> KeyType.INSTANT;
            default ->
                type == Types.TIMESTAMP || type == Types.OTHER || type <= FIRST_VENDORS_TYPE
                        ? timestampType(SIZE.matcher(String.valueOf(metaData.getColumnTypeName(column)))
                                .replaceFirst(""))
                        : KeyType.OTHER;
        };
    }

    /** By the name of a type, without its size. */
    protected KeyType timestampType(String name) {
        if (ZONED_TIMESTAMP.matcher(name).matches()) {
            return KeyType.INSTANT;
        }
        return LOCAL_TIMESTAMP.matcher(name).matches() ? KeyType.TIMESTAMP : KeyType.OTHER;
    }

    protected @Nullable String schema(Name name, DatabaseMetaData metaData) throws SQLException {
        Identifier qualifier = name.qualifier();
        return qualifier == null ? Unsupported.name(probe.connection()::getSchema) : stored(qualifier, metaData);
    }

    protected static String stored(Identifier name, DatabaseMetaData metaData) throws SQLException {
        if (name.isQuoted()) {
            return name.value();
        }
        if (Unsupported.ask(metaData::storesUpperCaseIdentifiers).orElse(false)) {
            return name.value().toUpperCase(Locale.ROOT);
        }
        return Unsupported.ask(metaData::storesLowerCaseIdentifiers).orElse(false)
                ? name.value().toLowerCase(Locale.ROOT)
                : name.value();
    }

    private static @Nullable String firstOfPrimaryKey(
            @Nullable String catalog, @Nullable String schema, String table, DatabaseMetaData metaData) {
        String key = null;
        try (ResultSet keys = metaData.getPrimaryKeys(catalog, schema, table)) {
            while (keys.next()) {
                key = keys.getInt("KEY_SEQ") == 1 ? keys.getString("COLUMN_NAME") : key;
            }
        } catch (SQLException e) {
            // It is only the default for a hint, and a source that has no keys may refuse the question.
            LOG.debug("Could not look up a primary key", e);
        }
        return key;
    }
}
