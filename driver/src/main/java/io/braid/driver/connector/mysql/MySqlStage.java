package io.braid.driver.connector.mysql;

import static java.util.Objects.requireNonNull;

import io.braid.driver.connector.ShippedTexts;
import io.braid.driver.spi.Addition;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.FetchLimits;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.RowFormat;
import io.braid.driver.spi.RowStream;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.Stage;
import io.braid.driver.spi.Vendor;
import io.braid.rewriter.Shape;
import io.braid.rewriter.dialect.mysql.MySqlDialect;
import io.braid.rewriter.dialect.mysql.MySqlHostSyntax;
import io.braid.rewriter.dialect.mysql.MySqlMeaning;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Host.Lack;
import io.braid.rewriter.federation.model.HostSyntax;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.ship.ShippedTable;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.rule.Tables;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Mentions;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MySQL or MariaDB as the server that finishes a statement. It runs nothing that would commit the user's transaction. */
final class MySqlStage implements Stage {
    /** Beside the settings, a catalog is told the version and the product under these names. */
    static final String SERIES = "series";

    static final String PRODUCT = "product";

    private static final Pattern COLLATIONS = Pattern.compile("\\((utf8mb4_\\w+),IMPLICIT\\)");
    private static final Set<Integer> MIXED_COLLATIONS = Set.of(1267, 1270);
    private static final Set<Integer> UNKNOWN_FUNCTION = Set.of(1305, 1630, 1370, 1046);
    // The catalog may hold dates that the session would not let in.
    private static final String LOADING_MODE = "sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES'";
    private static final int MOST_INLINED = 256 << 10;
    private static final int MOST_PADDING = 8 << 10;
    private static final int INDEXED_PREFIX = 64;
    private static final AtomicLong TABLES = new AtomicLong();

    private final Vendor vendor;
    private final Connection connection;
    private final MySqlDialect dialect;
    private final MySqlMetadata metadata;
    private final Probe probe;
    private final CancellationScope scope;
    private final MySqlHostTypes types;
    private final Span text;
    private final boolean isWrite;
    private final Set<String> withTimestamps = new HashSet<>();
    private final Deque<String> undo = new ArrayDeque<>();

    private boolean hasWideTexts;
    private @Nullable String otherCollation;
    private long inlined;
    private int pieces;
    private boolean holdsClock;
    private boolean hasStoppedClock;
    private boolean mayCreateTables;

    MySqlStage(
            Source.User user, MySqlMetadata metadata, CancellationScope scope, Query statement, boolean allowsTables) {
        this.text = statement.statement();
        this.isWrite = !statement.isRead();
        this.mayCreateTables = allowsTables;
        this.vendor = requireNonNull(user.vendor());
        this.connection = user.connection();
        this.dialect = (MySqlDialect) user.dialect();
        this.metadata = metadata;
        this.probe = metadata.probe();
        this.scope = scope;
        this.types = new MySqlHostTypes(probe, dialect);
    }

    @Override
    public Meaning meaning() throws SQLException {
        return new MySqlMeaning(
                dialect, variable("sql_mode"), collation(), variables().isUnicode());
    }

    @Override
    public HostSyntax syntax() {
        return new MySqlHostSyntax(dialect.isMariaDb());
    }

    @Override
    public ShippedColumn adopt(Catalog.StoredColumn column, @Nullable Catalog source) throws SQLException {
        return types.adopt(
                column, source, collation(), new SessionZone(variable("time_zone"), variable("system_time_zone")));
    }

    @Override
    public boolean hasNarrowTexts() throws SQLException {
        return !CharacterSets.widened(collation()).equals(collation());
    }

    @Override
    public void noteJoined(Catalog.StoredColumn own) {
        Catalog.Declared declared = own.declared();
        hasWideTexts |= declared != null && String.valueOf(declared.collation()).startsWith("utf8mb4_");
    }

    /** Nothing tells which of its own functions give the same value twice, so only those that Braid lists count. */
    @Override
    public Calls calls(Set<String> functions) throws SQLException {
        try {
            metadata.requireHarmless(functions);
            return new Calls(true, true, functions.stream().allMatch(MySqlPortableFunctions::isScalar));
        } catch (Declined stored) {
            return new Calls(false, false, false);
        }
    }

    @Override
    public String zone() throws SQLException {
        return variable("time_zone").equals("SYSTEM") ? variable("system_time_zone") : variable("time_zone");
    }

    @Override
    public boolean dividesExactly(int zeros) throws SQLException {
        return Integer.parseInt(variable("div_precision_increment")) >= zeros;
    }

    @Override
    public Map<String, String> settings() throws SQLException {
        Map<String, String> settings = variables().forCatalog();
        settings.put(SERIES, dialect.series());
        settings.put(PRODUCT, dialect.name());
        return settings;
    }

    @Override
    public void requireUsualResults() throws SQLException, Declined {
        metadata.session().requireNoRowLimit();
        Declined.unless(variables().isUnicode(), "the session's character set is not utf8mb4");
        Optional<String> unusual = variables().unusual();
        if (unusual.isPresent()) {
            throw new Declined("the session has set " + unusual.get());
        }
    }

    @Override
    public void requirePortableCalls(Query query) throws SQLException, Declined {
        for (String function : query.traits(query.statement()).unknownFunctions()) {
            Declined.unless(
                    MySqlPortableFunctions.has(function) || lacks(function),
                    function + " may depend on the connection's own session");
        }
    }

    /** Nothing lists the built-in functions, but the server tells a name that it does not know from a call that it cannot take. */
    private boolean lacks(String function) throws SQLException {
        try {
            return probe.run(
                    Addition.DEFINITION,
                    RemoteQuery.of(
                            "SELECT " + (function.matches("\\w+") ? function : MySqlDialect.quoted(function))
                                    + "(NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL) LIMIT 0",
                            List.of()),
                    result -> false);
        } catch (SQLException e) {
            probe.declineOrThrow(e);
            return isUnknownFunction(e);
        }
    }

    @Override
    public Sql withoutRows(List<ShippedColumn> columns) {
        return JsonTable.subquery(columns, List.of(Sql.of("'[]'")));
    }

    @Override
    public @Nullable Shape describe(Query statement, RemoteQuery.Bindings bindings) throws SQLException {
        // Even with no rows, it would call a function that has no column among its arguments.
        if (!statement.isRead() || statement.traits(statement.statement()).sideEffect() != null) {
            return null;
        }
        RemoteQuery query = new RemoteQuery(metadata.forDescription(statement.withoutRows()), bindings);
        if (!(vendor instanceof CopyingVendor copying) || !vendor.preparesLocally()) {
            return new Shape(probe.run(Addition.DEFINITION, query, ResultSet::getMetaData), null);
        }
        return probe.gate().pass(Addition.DEFINITION, () -> {
            try (RowStream stream = copying.stream(query, FetchLimits.NONE)) {
                RowFormat format = requireNonNull(stream.format());
                return new Shape(format.decoder(connection).row().getMetaData(), format);
            }
        });
    }

    @Override
    public boolean isUnknownFunction(SQLException failure) {
        return UNKNOWN_FUNCTION.contains(failure.getErrorCode());
    }

    /** Tables often have another collation than their database, and a shipped text then takes theirs. */
    @Override
    public boolean learnsFrom(SQLException failure) throws SQLException {
        if (failure instanceof SessionZone.RepeatedHour repeated) {
            return withTimestamps.add(repeated.table);
        }
        boolean isMixed = MIXED_COLLATIONS.contains(failure.getErrorCode());
        if ((isMixed || failure.getCause() instanceof CharacterSets.TooNarrow) && hasNarrowTexts()) {
            hasWideTexts = true;
            return true;
        }
        if (otherCollation != null || !isMixed) {
            return false;
        }
        String usual = collation();
        otherCollation = COLLATIONS
                .matcher(String.valueOf(failure.getMessage()))
                .results()
                .map(match -> match.group(1))
                .filter(name -> !name.equals(usual))
                .findFirst()
                .orElse(null);
        return otherCollation != null;
    }

    /** The clock must start again at once, and after a write nothing could then bring back its {@code ROW_COUNT()}. */
    @Override
    public void holdClock() throws SQLException, Declined {
        Declined.unless(!isWrite, "a write's own clock cannot be known beforehand");
        // A clock that is not near the system's is one that the user has stopped.
        if (!holdsClock
                && "1"
                        .equals(probe.settings("SELECT ABS(@@timestamp - UNIX_TIMESTAMP(SYSDATE(6))) < 0.5 LIMIT 1")
                                .get(0))) {
            probe.prepare(Addition.SETTING, "SET timestamp = UNIX_TIMESTAMP(NOW(6))");
            hasStoppedClock = true;
        }
        holdsClock = true;
    }

    @Override
    public double relativeCost() {
        return 3;
    }

    /** Only a binary log of rows leaves temporary tables out. In a transaction, one gives the rollback a warning. */
    @Override
    public Tables tables() throws SQLException {
        if (!mayCreateTables
                || (logsWrites() && !variable("binlog_format").equals("ROW"))
                || (variable("transaction_read_only") + variable("tx_read_only")).contains("ON")) {
            return Tables.NEVER;
        }
        return probe.gate() instanceof MySqlGate gate && gate.isInTransaction() ? Tables.IF_NEEDED : Tables.IF_FASTER;
    }

    @Override
    public @Nullable Load intoTable(ShippedTable table) throws SQLException {
        // MySQL opens a temporary table only once in a statement.
        if (tables() == Tables.NEVER || (table.mayBeReadTwice() && !dialect.isMariaDb())) {
            return null;
        }
        String name = "braid_shipped_" + TABLES.incrementAndGet();
        List<ShippedColumn> columns = table.columns();
        boolean hasTimestamps = hasTimestamps(table);
        // Through a subquery, MySQL takes an instant for its local time.
        boolean isReadDirectly = hasTimestamps && !dialect.isMariaDb();
        String names = columns.stream()
                .map(column -> MySqlDialect.quoted(column.name()))
                .collect(Collectors.joining(", "));
        StringJoiner definition = new StringJoiner(", ", "CREATE TEMPORARY TABLE " + name + " (", ") ENGINE = InnoDB");
        // With no key of its own, the server might add one that counts, and so change LAST_INSERT_ID().
        definition.add("braid_row BIGINT PRIMARY KEY" + (isReadDirectly ? " INVISIBLE" : ""));
        for (ShippedColumn column : columns) {
            definition.add(MySqlDialect.quoted(column.name()) + " " + storedType(column, hasTimestamps));
        }
        Stream.concat(table.joinedColumns().stream(), table.probedColumns().stream())
                .distinct()
                .map(columns::get)
                .filter(column -> !column.declaration().equals("JSON"))
                .forEach(column -> definition.add("KEY (" + keyPart(column) + ")"));
        try {
            probe.prepare(Addition.TEMPORARY_TABLE, definition.toString());
        } catch (Declined refused) {
            mayCreateTables = false;
            return null;
        }
        undo.push("DROP TEMPORARY TABLE IF EXISTS " + name);
        List<String> settings = hasTimestamps ? List.of(LOADING_MODE, "time_zone = '+00:00'") : List.of(LOADING_MODE);
        String insert = dialect.isMariaDb()
                ? "SET STATEMENT " + String.join(", ", settings) + " FOR INSERT"
                : "INSERT /*+ SET_VAR(" + String.join(") SET_VAR(", settings) + ") */";
        // MySQL's JSON_TABLE cannot read a temporary table through a subquery that it has merged.
        String limit = !dialect.isMariaDb() && new Mentions(text).hasName("json_table") ? JsonTable.NO_LIMIT : "";
        Load load = new JsonTable(
                table,
                new JsonTable.Sink() {
                    private long firstRow;

                    @Override
                    public boolean add(String json, boolean isOnlyPiece) throws SQLException {
                        execute(
                                Addition.TEMPORARY_TABLE,
                                insert + " INTO " + name + " (braid_row, " + names + ") "
                                        + JsonTable.numbered(firstRow, columns, Sql.of("?")),
                                json);
                        firstRow += json.length();
                        return false;
                    }

                    @Override
                    public Sql finish(List<ShippedColumn> narrowed) {
                        return Sql.of(isReadDirectly ? name : "(SELECT " + names + " FROM " + name + limit + ")");
                    }
                },
                packet());
        return SessionZone.watching(load, table, hasTimestamps, probe);
    }

    /** The rows go ahead of the statement, in the session's variables. A few go in its text, which saves three round trips, if they can stand past what the server keeps of that. */
    @Override
    public Load intoParameters(ShippedTable table, Values parameters) throws SQLException {
        if (hasTimestamps(table)) {
            return Optional.ofNullable(intoTable(table)).orElseThrow(() -> new SessionZone.RepeatedHour(table));
        }
        List<Sql> sent = new ArrayList<>();
        Load load = new JsonTable(
                table,
                new JsonTable.Sink() {
                    @Override
                    public boolean add(String json, boolean isOnlyPiece) throws SQLException {
                        if (isOnlyPiece
                                && !keepsWholeTexts()
                                && !mayHideMarks()
                                && inlined + json.length() < Math.min(MOST_INLINED, packet() / 4)) {
                            inlined += json.length();
                            sent.add(parameters.add(" ".repeat(keptCharacters()) + json));
                        } else {
                            String variable = "@braid_piece_" + ++pieces;
                            undo.push("SET " + variable + " = NULL");
                            execute(Addition.SETTING, "SET " + variable + " = ?", json);
                            sent.add(Sql.of(variable));
                        }
                        return true;
                    }

                    @Override
                    public Sql finish(List<ShippedColumn> narrowed) {
                        return JsonTable.subquery(narrowed, sent);
                    }
                },
                packet());
        return SessionZone.watching(load, table, false, probe);
    }

    /** Parameters are read under the session's own mode, and MySQL's {@code JSON_TABLE} ignores {@code ZEROFILL}. */
    @Override
    public @Nullable String whyNoParameter(ShippedColumn column, String text) throws SQLException {
        if ((text.startsWith("-00", "2025".length()) || text.startsWith("-00", "2025-05".length()))
                && column.declaration().matches("(?i)date.*")
                && variable("sql_mode").contains("NO_ZERO_")) {
            return "has a date whose month or day is zero. Filter it out, or take NO_ZERO_DATE and NO_ZERO_IN_DATE out of sql_mode";
        }
        if (dialect.isMariaDb() && column.declaration().equals("JSON") && !text.equals(text.strip())) {
            return "would lose the white space around a document. Trim it in a view at its source";
        }
        return !dialect.isMariaDb() && column.declaration().endsWith("zerofill")
                ? "would lose its leading zeros. Make it a plain number or a text in a view at its source"
                : null;
    }

    /** Connector/J escapes a string by the mode that the session had at login, but writes bytes in hex. */
    @Override
    public void bind(PreparedStatement statement, int index, String text) throws SQLException {
        if (text.indexOf('\\') < 0 && text.indexOf('\'') < 0) {
            statement.setString(index, text);
        } else {
            statement.setBytes(index, text.getBytes(StandardCharsets.UTF_8));
        }
    }

    @Override
    public String print(String text, Type type, ResultSetMetaData result, int column) throws SQLException {
        if (type.is(Type.Kind.TIMESTAMP)) {
            int width = result.getColumnDisplaySize(column);
            String zeros = text.length() == Times.SECONDS_LENGTH ? ".000000" : "000000";
            return width <= text.length() || width > Times.SECONDS_LENGTH + 7
                    ? text
                    : (text + zeros).substring(0, width);
        }
        if (type.is(Type.Kind.NUMERIC)
                && type.scale() < result.getScale(column)
                && result.getColumnType(column) == Types.DECIMAL) {
            return new BigDecimal(text).setScale(result.getScale(column)).toPlainString();
        }
        if (type.is(Type.Kind.BOOLEAN)) {
            return ShippedTexts.truth(text);
        }
        return type.is(Type.Kind.CHAR) ? Type.withoutPadding(text) : text;
    }

    @Override
    public Sql collationsOf(List<String> quotedColumns, Sql subquery) {
        return Sql.format(
                "SELECT %s FROM (SELECT 1) one LEFT JOIN (%s LIMIT 0) v ON TRUE",
                Sql.of(quotedColumns.stream()
                        .map(column -> "COLLATION(v." + column + ")")
                        .collect(Collectors.joining(", "))),
                subquery);
    }

    @Override
    public @Nullable ShippedColumn computed(ResultSetMetaData result, int column, @Nullable String collation)
            throws SQLException {
        return MySqlHostTypes.computed(
                result, column, collation, new SessionZone(variable("time_zone"), variable("system_time_zone")));
    }

    @Override
    public @Nullable String wholeText(ShippedColumn column) {
        return types.wholeText(column);
    }

    @Override
    public String nothing() {
        return "DO 0";
    }

    @Override
    public boolean isSetUp() {
        return hasStoppedClock || !undo.isEmpty();
    }

    @Override
    public void end(boolean succeeded) throws SQLException {
        holdsClock = false;
        for (String step = undo.pollLast(); step != null; step = undo.pollLast()) {
            probe.gate().undo(step);
        }
        if (hasStoppedClock) {
            hasStoppedClock = false;
            probe.gate().execute(Addition.ENDING, "SET timestamp = DEFAULT");
        }
    }

    /** Connector/J looks for parameters by the escapes that held at login, and so may misread where a string ends. */
    private boolean mayHideMarks() {
        return !vendor.backslashEscapes() && text.text().contains("\\");
    }

    private boolean hasTimestamps(ShippedTable table) {
        return withTimestamps.contains(table.name()) && !table.instantColumns().isEmpty();
    }

    private boolean logsWrites() throws SQLException {
        return variable("log_bin").equals("ON") && variable("sql_log_bin").equals("ON");
    }

    /** The general log has every parameter too, so it makes no difference. */
    private boolean keepsWholeTexts() throws SQLException {
        return keptCharacters() > MOST_PADDING || variable("slow_query_log").equals("ON") || (isWrite && logsWrites());
    }

    /** How much of each statement stays in {@code performance_schema}. */
    private int keptCharacters() throws SQLException {
        String length = variable("performance_schema_max_sql_text_length");
        if (!variable("performance_schema").equals("ON")) {
            return 0;
        }
        return length.isEmpty() ? Integer.MAX_VALUE : Integer.parseInt(length);
    }

    private String storedType(ShippedColumn column, boolean hasTimestamps) throws SQLException {
        if (hasTimestamps && column.lack() == Lack.INSTANT) {
            return column.declaration().replaceFirst("(?i)datetime", "TIMESTAMP") + " NULL";
        }
        // In that mode of MariaDB's, a table's plain DATE is a DATETIME. JSON_TABLE's is not, and takes no other name.
        return column.declaration().equalsIgnoreCase("date")
                        && variable("sql_mode").contains("ORACLE")
                ? "mariadb_schema.date"
                : JsonTable.declaration(column);
    }

    private static String keyPart(ShippedColumn column) {
        boolean isLong = column.declaration().matches("(?i).*(text|blob)")
                || ((column.collation() != null || column.type().is(Type.Kind.BINARY))
                        && column.declaration().matches("(?i)var\\w+\\(([2-9]\\d\\d|\\d{4,})\\)"));
        int prefix = column.declaration().matches("(?i)tiny.*") ? INDEXED_PREFIX / 2 : INDEXED_PREFIX;
        return MySqlDialect.quoted(column.name()) + (isLong ? "(" + prefix + ")" : "");
    }

    private void execute(Addition kind, String sql, String json) throws SQLException {
        probe.gate().pass(kind, () -> {
            try (PreparedStatement statement = vendor instanceof MySqlProtocol known
                    ? known.prepareAtServer(sql)
                    : connection.prepareStatement(sql)) {
                bind(statement, 1, json);
                return scope.run(statement, statement::execute);
            }
        });
    }

    private long packet() throws SQLException {
        return Long.parseLong(variable("max_allowed_packet"));
    }

    /** The database's, as a table that was created there would have; but one that holds every character, once that is needed. */
    private String collation() throws SQLException {
        String own = variable("collation_database");
        hasWideTexts = hasWideTexts || own.equals("binary") || !CharacterSets.holds(own, text.text());
        if (otherCollation != null) {
            return otherCollation;
        }
        return hasWideTexts ? CharacterSets.widened(own) : own;
    }

    private String variable(String name) throws SQLException {
        return variables().get(name);
    }

    private MySqlSettings variables() throws SQLException {
        return metadata.session().requiredSettings();
    }
}
