package io.braid.driver.connector.postgres;

import static java.util.Objects.requireNonNull;

import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.JdbcMetadata;
import io.braid.rewriter.spi.Carrier;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Overflow;
import io.braid.rewriter.spi.Overloads;
import io.braid.rewriter.spi.Questions;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.spi.ViewTerms;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.SnapshotMode;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Name;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Facts from PostgreSQL's planner and catalog. */
final class PostgresMetadata extends JdbcMetadata {
    private static final Set<String> FULL_SCAN_NODES = Set.of("Seq Scan", "Append", "Gather", "Result");

    private final PostgresProbe batches;
    private final PostgresSession session;
    private final PostgresRelations relations;
    private final Map<Set<String>, PostgresFunctions> functions = new HashMap<>();

    PostgresMetadata(PostgresProbe probe, PostgresSession session) {
        super(probe);
        this.batches = probe;
        this.session = session;
        this.relations = new PostgresRelations(probe);
    }

    PostgresSession session() {
        return session;
    }

    @Override
    public void foresee(Questions questions) throws SQLException {
        List<Sql> batch = new ArrayList<>();
        if (!questions.mayBeViews().isEmpty()) {
            batch.add(PostgresViews.question(questions.mayBeViews()));
        }
        if (!questions.functions().isEmpty()) {
            batch.add(Sql.of(PostgresFunctions.question(questions.functions())));
        }
        Optional<Sql> aboutRelations = relations.question(questions.relations());
        aboutRelations.ifPresent(batch::add);
        session.question().filter(unused -> questions.session()).ifPresent(batch::add);
        questions.tables().forEach(name -> batch.add(Sql.of(SystemCatalog.query(name.toString()))));
        Optional.ofNullable(questions.estimate()).map(PostgresPlan::question).ifPresent(batch::add);
        batches.foresee(batch);
        try {
            if (aboutRelations.filter(batches::hasForeseen).isPresent()) {
                relations.lookUp(questions.relations());
            }
        } catch (Declined declined) {
            throw new AssertionError("The answer was in hand", declined);
        }
    }

    @Override
    public Overflow overflow() {
        return session.vendor().overflow();
    }

    @Override
    public List<Name> withoutTables(List<Name> names) throws SQLException, Declined {
        return relations.withText(names);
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
        PostgresPlan plan = PostgresPlan.parse(probe.rows(PostgresPlan.question(query)));
        List<String> nodes = plan.all("Node Type");
        Set<String> stored = Set.copyOf(plan.all("Relation Name"));
        double rows = plan.number("Plan Rows");
        // Groups seldom carry large values, and are not worth a question about them.
        boolean isNarrow =
                rows < Estimate.UNMEASURED_ROWS || (nodes.contains("Aggregate") && !relations.knowsAll(stored));
        double width = plan.number("Plan Width") + (isNarrow ? 0 : relations.outOfLineBytes(stored));
        return Optional.of(new Estimate(
                rows,
                rows * width,
                plan.joins(),
                !stored.isEmpty() && FULL_SCAN_NODES.containsAll(nodes),
                nodes.contains("Gather") || nodes.contains("Gather Merge"),
                stored));
    }

    @Override
    public @Nullable TableMetadata table(Name name) throws SQLException, Declined {
        return entry(name).map(SystemCatalog.Entry::metadata).orElse(null);
    }

    @Override
    public Map<Name, List<String>> views(List<Name> names) throws SQLException, Declined {
        return new PostgresViews(probe).among(names);
    }

    @Override
    public ViewTerms viewTerms(Name name, TableMetadata view) throws SQLException, Declined {
        return new PostgresViews(probe).terms(view);
    }

    @Override
    public boolean compilesQueries() throws SQLException, Declined {
        return session.compilesQueries();
    }

    @Override
    public Optional<Carrier> carrier() {
        return session.vendor() instanceof CopyingVendor
                ? Optional.of(new PostgresCarrier(probe, session))
                : Optional.empty();
    }

    @Override
    public boolean rechecksChangedRows() throws SQLException, Declined {
        return !session.isolatesTransactions();
    }

    @Override
    public long size(Name name) throws SQLException, Declined {
        return entry(name).map(SystemCatalog.Entry::bytes).orElse(0L);
    }

    @Override
    public void requireHarmless(Set<String> names) throws SQLException, Declined {
        Optional<String> found = functions(names).firstVolatile();
        if (found.isPresent()) {
            throw new Declined(
                    found.get() + " is volatile, and may have side effects",
                    "declare it IMMUTABLE or STABLE, if it is");
        }
    }

    @Override
    public boolean mayReadAccessMode(Set<String> names) throws SQLException, Declined {
        return !functions(names).found().stream().allMatch(PostgresFunctions.Forms::arePortable);
    }

    @Override
    public void requirePlainConditions(Span statement) throws SQLException, Declined {
        session.requireBuiltInComparisons();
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
        return SystemCatalog.read(name.toString(), probe.rows(SystemCatalog.query(name.toString())));
    }

    private PostgresFunctions functions(Set<String> names) throws SQLException, Declined {
        if (!functions.containsKey(names)) {
            functions.put(names, PostgresFunctions.of(names, probe.rows(PostgresFunctions.question(names))));
        }
        return requireNonNull(functions.get(names));
    }
}
