package io.braid.driver.connector.mysql;

import static java.util.Objects.requireNonNull;

import io.braid.driver.spi.Addition;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.JdbcMetadata;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Vendor;
import io.braid.rewriter.dialect.mysql.EarlyEvaluation;
import io.braid.rewriter.spi.Carrier;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Overflow;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.spi.ViewTerms;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.SnapshotMode;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Mentions;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.TableNames;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Facts from the optimizer and the catalog of MySQL or MariaDB. */
final class MySqlMetadata extends JdbcMetadata {
    private static final Pattern ENGINE = Pattern.compile("\n\\) ENGINE=(\\w+)");
    private static final Pattern PRIMARY_KEY =
            Pattern.compile("\n  PRIMARY KEY \\((`(?:[^`]|``)+`|\"(?:[^\"]|\"\")+\"|[\\w$]+)[,)]");
    private static final Pattern VIEW_QUERY = Pattern.compile("(?s) VIEW .*? AS (.*)");

    private static final int NO_SUCH_TABLE = 1146;
    private static final int TABLE_ACCESS_DENIED = 1142;
    private static final int VIEW_NO_EXPLAIN = 1345;
    private static final int DEEPEST_VIEW = 4;
    private static final int QUICK_ROWS = 100;
    private static final double FAR_SECONDS = 0.005;
    // In TABLES, MySQL would give what it found up to a day ago.
    private static final String FRESH_STATISTICS = "PARTITIONS";
    // The scale that marks a FLOAT or DOUBLE with no fixed decimals, and their default widths.
    private static final int FLOATING_SCALE = 31;
    private static final Set<Integer> FLOATING_PRECISIONS = Set.of(12, 22);
    private static final int COMPUTED_PRECISION = 23;

    private final MySqlProbe asking;
    private final MySqlSession session;
    private final LexicalRules rules;
    private final EarlyEvaluation early;
    // By the name as typed: nothing for a table, and no text for a view that the account may not see into.
    private final Map<String, Optional<String>> viewDefinitions = new HashMap<>();
    private final Map<String, Double> rowWidths = new HashMap<>();

    MySqlMetadata(MySqlProbe probe) {
        super(probe);
        this.asking = probe;
        this.session = probe.session();
        this.rules = session.dialect().lexicalRules(session.vendor().backslashEscapes());
        this.early = new EarlyEvaluation(session.dialect(), rules);
    }

    MySqlSession session() {
        return session;
    }

    @Override
    public void requireStreaming() throws SQLException, Declined {
        session.requireKnownEscapes();
    }

    @Override
    public Sql forDescription(Sql query) {
        return early.forDescription(query);
    }

    @Override
    public Optional<Estimate> estimate(Sql query) throws SQLException, Declined {
        Sql whole = withViewsWrittenOut(query, 0);
        Sql careful = early.forEstimate(whole);
        MySqlPlan plan = explain(careful).orElse(null);
        if (plan instanceof MySqlTreePlan tree && tree.rowsReadByConstantSubqueries() < QUICK_ROWS) {
            Sql closer = early.forCloserEstimate(whole);
            plan = closer.equals(careful) ? plan : explain(closer).orElse(plan);
        }
        if (plan == null) {
            return Optional.empty();
        }
        double rows = plan.rows();
        double width = rows < Estimate.UNMEASURED_ROWS
                ? Estimate.TYPICAL_ROW_BYTES
                : Math.max(Estimate.TYPICAL_ROW_BYTES, widestRow(tablesIn(query)));
        return Optional.of(new Estimate(rows, rows * width, plan.joins(), plan.isFullScan(), false, Set.of()));
    }

    @Override
    public List<Long> estimateRows(List<Sql> scans) throws SQLException, Declined {
        return explain(Sql.join(" UNION ALL ", scans))
                .orElseThrow(SourceMetadata::noEstimate)
                .rowsOfBranches(scans.size());
    }

    @Override
    public boolean estimatesByIndex() {
        return true;
    }

    /** {@code SHOW CREATE TABLE} is the one statement that sees a temporary table in front of a stored one. */
    @Override
    public @Nullable TableMetadata table(Name name) throws SQLException, Declined {
        session.requireNoRowLimit();
        String definition;
        try {
            definition = definition(name.toString());
        } catch (SQLException e) {
            if (e.getErrorCode() == NO_SUCH_TABLE) {
                return null;
            }
            if (e.getErrorCode() == TABLE_ACCESS_DENIED) {
                return TableMetadata.hidden(name.toString());
            }
            throw probe.declineOrThrow(e);
        }
        boolean isTable = definition.startsWith("CREATE TABLE") || definition.startsWith("CREATE TEMPORARY");
        String view = isTable ? null : group(VIEW_QUERY, definition);
        String whyPrivate;
        if (definition.startsWith("CREATE TEMPORARY")) {
            whyPrivate = "is temporary";
        } else {
            whyPrivate = isTable || view != null ? null : "is not a table";
        }
        String key = group(PRIMARY_KEY, definition);
        return new TableMetadata(
                name.toString(),
                name.toString(),
                view,
                List.of(),
                whyPrivate,
                view != null || "InnoDB".equals(group(ENGINE, definition)),
                key == null ? null : new Identifier(key).value(),
                List.of(),
                List.of(),
                "",
                isTable ? MySqlLayout.of(definition) : TableMetadata.Layout.NONE);
    }

    boolean isTemporary(String table) throws SQLException {
        try {
            return definition(table).startsWith("CREATE TEMPORARY");
        } catch (SQLException e) {
            if (e.getErrorCode() == TABLE_ACCESS_DENIED) {
                return false;
            }
            throw e;
        }
    }

    private String definition(String table) throws SQLException {
        return String.valueOf(
                probe.run(Addition.DEFINITION, RemoteQuery.of("SHOW CREATE TABLE " + table, List.of()), Probe::text)
                        .get(0)
                        .get(1));
    }

    @Override
    public Map<Name, List<String>> views(List<Name> names) throws SQLException, Declined {
        // A definition does not show which of its tables are views.
        return viewsAmong(names).stream().collect(Collectors.toMap(name -> name, name -> List.of()));
    }

    @Override
    public List<Name> withoutTables(List<Name> names) throws SQLException, Declined {
        session.requireNoRowLimit();
        return viewsAmong(names);
    }

    @Override
    public Overflow overflow() {
        return session.vendor().overflow();
    }

    @Override
    public boolean showsQuestions() {
        return asking.programsGate() != null;
    }

    @Override
    public boolean mayHaveReaders(SnapshotMode mode) {
        MySqlGate gate = asking.programsGate();
        return (gate == null || !gate.isInTransaction()) && (mode != SnapshotMode.AUTO || checksParts());
    }

    @Override
    public <T> T askReader(ReaderInquiry<T> inquiry) throws SQLException, Declined {
        return asking.askReader(inquiry);
    }

    @Override
    public boolean mayPause() throws SQLException, Declined {
        return session.mayPause(true);
    }

    @Override
    public ViewTerms viewTerms(Name name, TableMetadata view) throws SQLException, Declined {
        return new MySqlViews(probe, session, this).terms(name, String.valueOf(view.viewDefinition()));
    }

    /** In a strict mode, what gives a query a warning gives a write an error. */
    @Override
    public void rehearse(Sql query) throws SQLException, Declined {
        Declined.unless(
                !session.settings().get("max_error_count").equals("0"),
                "the session keeps no warnings (raise max_error_count)");
        MySqlGate gate = asking.programsGate();
        // A write reads the latest rows, as a reader does.
        Addition kind =
                gate != null && gate.hasOnlyCommittedValues(tablesIn(query)) ? Addition.READ : Addition.EXACT_READ;
        Declined.unless(
                probe.ask(
                        kind,
                        new RemoteQuery(query, probe.bindings()),
                        result -> result.getStatement().getWarnings() == null),
                "rewritten, it would meet a value that the statement as typed may spare");
    }

    @Override
    public Optional<Carrier> carrier() {
        return session.vendor() instanceof CopyingVendor && session.dialect().hasJsonTable()
                ? Optional.of(new MySqlCarrier(this))
                : Optional.empty();
    }

    @Override
    public long size(Name name) throws SQLException, Declined {
        return (long) Double.parseDouble(
                lookUp(FRESH_STATISTICS, "SUM(DATA_LENGTH)", List.of(name)).getOrDefault(name, "0"));
    }

    @Override
    public void requireHarmless(Set<String> functions) throws SQLException, Declined {
        new MySqlRoutines(probe, session.dialect(), rules).requireHarmless(functions);
    }

    @Override
    public void requirePlainConditions(Span statement) throws SQLException, Declined {
        Declined.unless(
                !new Mentions(statement).hasAny(Set.of("null", "isnull"))
                        || !session.settings().get("sql_auto_is_null").equals("ON"),
                "IS NULL may find the last row inserted",
                "turn sql_auto_is_null off");
    }

    @Override
    public void requireComparable(KeyType type) throws SQLException, Declined {
        Declined.unless(
                type != KeyType.INSTANT || session.hasFixedOffset(),
                "TIMESTAMP values repeat when the session's clocks go back (set time_zone to an offset)");
    }

    /** A checksum costs the server nearly as much as sending the rows, so it pays only where the link is the limit. */
    @Override
    public boolean checksParts() {
        Vendor vendor = session.vendor();
        boolean hasTextRows = vendor.preparesLocally() || !probe.bindings().isPrepared();
        return link().delaySeconds() >= FAR_SECONDS && vendor instanceof CopyingVendor && hasTextRows;
    }

    @Override
    public int spareConnections() throws SQLException, Declined {
        return session.spareConnections();
    }

    @Override
    public boolean canHoldSnapshot() throws SQLException, Declined {
        return session.canHoldSnapshot();
    }

    @Override
    protected void requireShareableSession(SnapshotMode mode, boolean hinted) throws SQLException, Declined {
        session.requireShareable(mode, hinted);
    }

    @Override
    protected KeyType keyType(ResultSetMetaData metaData, int column) throws SQLException {
        String name = metaData.getColumnTypeName(column).toUpperCase(Locale.ROOT);
        int scale = metaData.getScale(column);
        return switch (name.replace(" UNSIGNED", "")) {
            // The drivers turn TINYINT(1) into a boolean.
            case "TINYINT" ->
                metaData.getColumnType(column) == Types.BIT || metaData.getColumnType(column) == Types.BOOLEAN
                        ? KeyType.OTHER
                        : KeyType.INTEGER;
            case "SMALLINT", "MEDIUMINT", "INT", "INTEGER" -> KeyType.INTEGER;
            case "BIGINT" -> name.endsWith("UNSIGNED") ? KeyType.DECIMAL : KeyType.INTEGER;
            case "DECIMAL" -> KeyType.DECIMAL;
            // With fixed decimals, the server compares floats only to that many.
            case "FLOAT", "DOUBLE" ->
                scale == FLOATING_SCALE
                                || (scale == 0 && FLOATING_PRECISIONS.contains(metaData.getPrecision(column)))
                                || (scale == 0
                                        && metaData.getPrecision(column) == COMPUTED_PRECISION
                                        && metaData.getTableName(column).isEmpty())
                        ? KeyType.FLOAT
                        : KeyType.OTHER;
            case "DATE" -> KeyType.DATE;
            case "DATETIME" -> KeyType.TIMESTAMP;
            case "TIMESTAMP" -> KeyType.INSTANT;
            default -> KeyType.OTHER;
        };
    }

    /** Empty for a view that the account may read but not see into, and for a plan in an unknown form. */
    private Optional<MySqlPlan> explain(Sql query) throws SQLException, Declined {
        boolean asTree = session.dialect().explainsAsTree();
        try {
            return probe.run(
                    Addition.READ,
                    new RemoteQuery(
                            Sql.format(asTree ? "EXPLAIN FORMAT=TREE %s" : "EXPLAIN %s", query), probe.bindings()),
                    asTree
                            ? result -> MySqlTreePlan.parse(
                                    String.valueOf(Probe.text(result).get(0).get(0)))
                            : MySqlTablePlan::read);
        } catch (SQLException e) {
            if (e.getErrorCode() == VIEW_NO_EXPLAIN || e.getErrorCode() == TABLE_ACCESS_DENIED) {
                return Optional.empty();
            }
            throw probe.declineOrThrow(e);
        }
    }

    /** A view can have a part that {@code EXPLAIN} would run. MariaDB runs next to none, so it is spared the question. */
    private Sql withViewsWrittenOut(Sql query, int depth) throws SQLException, Declined {
        if (session.dialect().isMariaDb() || depth == DEEPEST_VIEW) {
            return query;
        }
        Map<String, String> affected = new HashMap<>();
        for (Name name : viewsAmong(tablesIn(query))) {
            String definition =
                    requireNonNull(viewDefinitions.get(name.toString())).orElseThrow();
            String whole = definition.isEmpty()
                    ? ""
                    : withViewsWrittenOut(Sql.of(definition), depth + 1).text();
            if (!whole.isEmpty() && early.affects(whole)) {
                affected.put(name.toString(), whole);
            }
        }
        return affected.isEmpty() ? query : early.withViews(query, affected);
    }

    private List<Name> viewsAmong(List<Name> names) throws SQLException, Declined {
        List<Name> unknown = names.stream()
                .filter(name -> !viewDefinitions.containsKey(name.toString()))
                .toList();
        Map<Name, String> found = lookUp("VIEWS", "MAX(CONCAT_WS('', ' ', VIEW_DEFINITION))", unknown);
        unknown.forEach(name -> viewDefinitions.put(
                name.toString(), Optional.ofNullable(found.get(name)).map(String::strip)));
        return names.stream()
                .filter(name ->
                        requireNonNull(viewDefinitions.get(name.toString())).isPresent())
                .distinct()
                .toList();
    }

    private List<Name> tablesIn(Sql query) {
        return TableNames.in(Lexer.lex(query.text(), rules, true).all());
    }

    private double widestRow(List<Name> tables) throws SQLException, Declined {
        List<Name> unknown = tables.stream()
                .filter(name -> rowWidths.putIfAbsent(name.toString(), 0.0) == null)
                .toList();
        lookUp(FRESH_STATISTICS, "MAX(AVG_ROW_LENGTH)", unknown)
                .forEach((name, width) -> rowWidths.put(name.toString(), Double.valueOf(width)));
        return tables.stream()
                .mapToDouble(name -> rowWidths.getOrDefault(name.toString(), 0.0))
                .max()
                .orElse(0);
    }

    /** One value for each table that has any. The server looks a table up quickly only by its whole name. */
    private Map<Name, String> lookUp(String view, String aggregate, List<Name> tables) throws SQLException, Declined {
        if (tables.isEmpty()) {
            return Map.of();
        }
        List<String> lookups = new ArrayList<>();
        List<String> values = new ArrayList<>();
        for (Name table : tables) {
            Identifier schema = table.qualifier();
            lookups.add("SELECT " + lookups.size() + ", " + aggregate + " FROM information_schema." + view
                    + " WHERE TABLE_NAME = ? AND TABLE_SCHEMA = " + (schema == null ? "DATABASE()" : "?"));
            values.add(table.last().value());
            if (schema != null) {
                values.add(schema.value());
            }
        }
        Map<Name, String> found = new HashMap<>();
        Probe.pairs(probe.rows(String.join(" UNION ALL ", lookups), values.toArray(String[]::new)))
                .forEach((index, value) -> found.put(tables.get(Integer.parseInt(index)), value));
        found.values().removeIf(String::isEmpty);
        return found;
    }

    private static @Nullable String group(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        return matcher.find() ? matcher.group(1) : null;
    }
}
