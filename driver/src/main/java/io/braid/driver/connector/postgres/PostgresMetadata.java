package io.braid.driver.connector.postgres;

import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.JdbcMetadata;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Overloads;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.spi.ViewTerms;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.SnapshotMode;
import io.braid.rewriter.sql.syntax.Name;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Facts from PostgreSQL's planner and catalog. */
final class PostgresMetadata extends JdbcMetadata {

    private static final Set<String> FULL_SCAN_NODES = Set.of("Seq Scan", "Append", "Gather", "Result");

    private static final int FEW_ROWS = 16;
    // Large values are stored compressed. Guessing too high costs a stream; too low, the heap.
    private static final int COMPRESSION = 8;

    private final PostgresSession session;

    PostgresMetadata(Probe probe, PostgresSession session) {
        super(probe);
        this.session = session;
    }

    @Override
    public Overloads overloads() throws SQLException, Declined {
        return session.overloads();
    }

    @Override
    public Overloads volatileOverloads() throws SQLException, Declined {
        return session.volatileOverloads();
    }

    @Override
    public Optional<Estimate> estimate(Sql query) throws SQLException, Declined {
        PostgresPlan plan = PostgresPlan.parse(String.valueOf(
                probe.rows(Sql.format("EXPLAIN (FORMAT JSON) %s", query)).get(0).get(0)));
        List<String> nodes = plan.all("Node Type");
        Set<String> relations = Set.copyOf(plan.all("Relation Name"));
        double rows = plan.number("Plan Rows");
        double width = plan.number("Plan Width") + (rows < FEW_ROWS ? 0 : outOfLineBytesPerRow(relations));
        return Optional.of(new Estimate(
                rows,
                rows * width,
                plan.joins(),
                !relations.isEmpty() && FULL_SCAN_NODES.containsAll(nodes),
                nodes.contains("Gather") || nodes.contains("Gather Merge"),
                relations));
    }

    @Override
    public @Nullable TableMetadata table(Name name) throws SQLException, Declined {
        return entry(name).map(SystemCatalog.Entry::metadata).orElse(null);
    }

    @Override
    public List<Name> views(List<Name> names) throws SQLException, Declined {
        return new PostgresViews(probe).among(names);
    }

    @Override
    public ViewTerms viewTerms(Name name, TableMetadata view) throws SQLException, Declined {
        return new PostgresViews(probe).terms(view);
    }

    @Override
    public boolean canTry() {
        return session.vendor() instanceof CopyingVendor;
    }

    @Override
    public long size(Name name) throws SQLException, Declined {
        return entry(name).map(SystemCatalog.Entry::bytes).orElse(0L);
    }

    @Override
    public void requireHarmless(Set<String> functions) throws SQLException, Declined {
        List<List<@Nullable String>> found =
                probe.rows("SELECT proname FROM pg_catalog.pg_proc WHERE provolatile = 'v' AND proname IN ("
                        + literals(functions) + ")");
        if (!found.isEmpty()) {
            throw new Declined(
                    found.get(0).get(0) + " is volatile, and may have side effects",
                    "declare it IMMUTABLE or STABLE, if it is");
        }
    }

    @Override
    public void requireComparable(KeyType type) throws SQLException, Declined {
        Declined.unless(
                type != KeyType.TEXT
                        || probe.rows("SELECT 1 FROM pg_catalog.pg_collation WHERE NOT collisdeterministic")
                                .isEmpty(),
                "the database has collations under which different texts are equal");
        Declined.unless(
                type != KeyType.FLOAT
                        || !probe.rows("SELECT 1 WHERE current_setting('extra_float_digits')::int > 0")
                                .isEmpty(),
                "extra_float_digits makes the server round floats");
    }

    @Override
    public int spareConnections() throws SQLException, Declined {
        return session.spareConnections();
    }

    @Override
    public boolean canHoldSnapshot() throws SQLException, Declined {
        return !session.inTransaction() || session.hasSnapshot();
    }

    @Override
    protected void requireShareableSession(SnapshotMode mode, boolean hinted) throws SQLException, Declined {
        session.requireShareable(mode, hinted);
    }

    @Override
    protected KeyType keyType(ResultSetMetaData metaData, int column) throws SQLException {
        return switch (metaData.getColumnTypeName(column)) {
            case "int2", "int4", "int8", "smallserial", "serial", "bigserial" -> KeyType.INTEGER;
            case "numeric" -> KeyType.DECIMAL;
            case "float4", "float8" -> KeyType.FLOAT;
            case "date" -> KeyType.DATE;
            case "timestamp" -> KeyType.TIMESTAMP;
            case "timestamptz" -> KeyType.INSTANT;
            case "text", "varchar", "uuid", "bool" -> KeyType.TEXT;
            case "inet", "cidr" -> KeyType.ADDRESS;
            default -> KeyType.OTHER;
        };
    }

    private Optional<SystemCatalog.Entry> entry(Name name) throws SQLException, Declined {
        return probe.ask(
                RemoteQuery.of(SystemCatalog.query(name.toString()), List.of()),
                result -> SystemCatalog.read(name.toString(), result));
    }

    /** The planner counts a large value as the pointer to it. */
    private double outOfLineBytesPerRow(Set<String> relations) throws SQLException, Declined {
        if (relations.isEmpty()) {
            return 0;
        }
        String bytes = probe.rows("""
                SELECT max(pg_relation_size(reltoastrelid) / greatest(reltuples, pg_relation_size(oid) / 100, 1))
                FROM pg_catalog.pg_class WHERE reltoastrelid <> 0 AND relname IN (%s)""".formatted(literals(relations))).get(0).get(0);
        return bytes == null ? 0 : Double.parseDouble(bytes) * COMPRESSION;
    }

    private static String literals(Set<String> names) {
        return names.stream().map(PostgresDialect::string).collect(Collectors.joining(", "));
    }
}
