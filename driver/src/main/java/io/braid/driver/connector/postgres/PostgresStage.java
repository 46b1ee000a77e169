package io.braid.driver.connector.postgres;

import static java.util.Objects.requireNonNull;

import io.braid.driver.spi.Addition;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.SessionState;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.Stage;
import io.braid.driver.spi.Vendor;
import io.braid.driver.support.Resources;
import io.braid.rewriter.Shape;
import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.dialect.postgres.PostgresHostSyntax;
import io.braid.rewriter.dialect.postgres.PostgresMeaning;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.HostSyntax;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.TypeMapping;
import io.braid.rewriter.federation.ship.ShippedTable;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.rule.Tables;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Mentions;
import io.braid.rewriter.sql.syntax.Statements;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL as the server that finishes a statement. What it sets up lives in a transaction of Braid's own, or in a savepoint of the
 * user's. So a failure undoes it, and a pooler keeps the connection for as long.
 */
final class PostgresStage implements Stage {

    private static final String FACTS =
            "SELECT " + PostgresSettings.LOCALE + ", current_setting('extra_float_digits')::int > 0,"
                    + " has_database_privilege(current_database(), 'TEMP') AND current_setting('transaction_read_only') = 'off'"
                    + " AND NOT EXISTS (SELECT FROM pg_catalog.pg_event_trigger WHERE evtenabled <> 'D' AND evtevent <> 'login'),"
                    + " current_setting('max_prepared_transactions') <> '0', " + PostgresSettings.MAJOR_VERSION + ", "
                    + AddedForms.SUMMARY
                    + PostgresSettings.COPIED.stream()
                            .map(name -> ", current_setting('" + name + "')")
                            .collect(Collectors.joining());
    private static final int FIRST_SETTING = 6;
    private static final Pattern SORTS_BY_CODE_POINT = Pattern.compile("(?i)UTF8 (C|POSIX|C\\.utf-?8) (?!\\S+ i ).*");
    private static final Pattern TYPE_ERROR = Pattern.compile("42804|42883|42846|22P02");
    private static final Pattern NULL_ELEMENT = Pattern.compile("[{,;]NULL[,;}]");
    private static final String NEW_KEY = "braid_new_key";
    // A smaller sample than the usual, which would take longer than the load.
    private static final int STATISTICS = 20;
    // In a wider table, statistics on every column would cost more than all the rest.
    private static final int MOST_ANALYZED = 100;
    private static final int LONGEST_INDEXED = 255;
    private static final AtomicLong TABLES = new AtomicLong();

    private final PostgresCatalog access;
    private final Catalog own;
    private final Vendor vendor;
    private final Connection connection;
    private final SessionState marks;
    private final Probe probe;
    private final CancellationScope scope;
    private final PostgresHostTypes types;
    private final boolean isWrite;
    private final Span text;
    private final boolean allowsTables;
    private final List<String> tables = new ArrayList<>();
    private final Map<Set<String>, PostgresFunctions> functions = new HashMap<>();
    private @Nullable List<@Nullable String> facts;
    private Holder holder = Holder.NONE;
    // The setting to restore, if it has been changed.
    private @Nullable String nestedLoops;

    private enum Holder {
        NONE,
        TRANSACTION,
        SAVEPOINT
    }

    PostgresStage(
            PostgresCatalog access,
            Catalog own,
            Source.User user,
            Probe probe,
            CancellationScope scope,
            Query statement,
            boolean allowsTables) {
        this.isWrite = !statement.isRead();
        this.text = statement.statement();
        this.allowsTables = allowsTables;
        this.access = access;
        this.own = own;
        this.vendor = requireNonNull(user.vendor());
        this.connection = user.connection();
        this.marks = user.marks();
        this.probe = probe;
        this.scope = scope;
        this.types = new PostgresHostTypes(access);
    }

    @Override
    public Meaning meaning() throws SQLException {
        return new PostgresMeaning(
                own,
                SORTS_BY_CODE_POINT.matcher(fact(0)).matches(),
                fact(1).equals("t") && setting("bytea_output").equals("hex"),
                hasArrayNulls()
                        && setting("transform_null_equals").equals("off")
                        && !setting("IntervalStyle").equals("sql_standard"),
                AddedForms.of(fact(5)).ofBuiltInTypes());
    }

    @Override
    public HostSyntax syntax() {
        return new PostgresHostSyntax();
    }

    @Override
    public ShippedColumn adopt(Catalog.StoredColumn column, @Nullable Catalog source) throws SQLException {
        return types.adopt(column, source);
    }

    @Override
    public Calls calls(Set<String> names) throws SQLException {
        return functions(names).calls();
    }

    @Override
    public void requirePortableCalls(Query query) throws SQLException, Declined {
        Set<String> names = query.traits(query.statement()).unknownFunctions();
        for (PostgresFunctions.Forms forms : names.isEmpty()
                ? List.<PostgresFunctions.Forms>of()
                : functions(names).found()) {
            Declined.unless(
                    forms.arePortable() || PortableNames.describesSystemRows(forms.name(), query.statement()),
                    forms.name() + " may depend on the connection's own session");
        }
    }

    @Override
    public String zone() throws SQLException {
        return setting("TimeZone");
    }

    /** Floats that are printed short make a locale of their own, as no catalog may be read so. */
    @Override
    public Map<String, String> settings() throws SQLException {
        Map<String, String> settings = new HashMap<>(Map.of(
                PostgresSettings.LOCALE_KEY,
                fact(1).equals("t") ? fact(0) : "",
                PostgresSettings.VERSION_KEY,
                fact(4),
                PostgresSettings.FORMS_KEY,
                fact(5)));
        for (String name : PostgresSettings.COPIED) {
            settings.put(name, setting(name));
        }
        return settings;
    }

    @Override
    public Sql withoutRows(List<ShippedColumn> columns) {
        return PostgresArrays.relation(columns, column -> Sql.of("'{}'"), Sql.EMPTY);
    }

    @Override
    public Sql unreadable(List<ShippedColumn> columns) {
        return PostgresArrays.relation(columns, column -> Sql.of("'{}'"), Sql.of(PostgresDialect.NEVER_RUN));
    }

    @Override
    public @Nullable Shape describe(Query statement, RemoteQuery.Bindings bindings) throws SQLException {
        if (Statements.isExplain(statement.statement())) {
            return null;
        }
        Sql sql = Sql.format(
                statement.isRead() ? "SELECT * FROM (%s) braid_described LIMIT 0" : "EXPLAIN %s", statement.sql());
        ResultSetMetaData columns = probe.run(
                Addition.DEFINITION,
                new RemoteQuery(Sql.format("%s%s", sql, Sql.of(access.andFacts())), bindings),
                result -> {
                    ResultSetMetaData described = result.getMetaData();
                    access.confirmAnswers(result.getStatement());
                    return described;
                });
        return !statement.isRead()
                ? null
                : new Shape(columns, vendor instanceof CopyingVendor ? ((Pgjdbc) vendor).format(columns) : null);
    }

    @Override
    public boolean isTypeError(SQLException failure) {
        return TYPE_ERROR.matcher(String.valueOf(failure.getSQLState())).matches();
    }

    @Override
    public boolean isUnknownFunction(SQLException failure) {
        return SqlState.UNDEFINED_FUNCTION.isOf(failure) || SqlState.UNDEFINED_OBJECT.isOf(failure);
    }

    /** Its clock is that of the transaction. */
    @Override
    public void holdClock() throws SQLException {
        if (!vendor.isInTransaction()) {
            begin();
        }
    }

    @Override
    public boolean guardsKeys() {
        return true;
    }

    @Override
    public boolean guardsWrites() throws SQLException {
        return !isInProgramsTransaction() || marks.mayAddSubtransaction();
    }

    /** The planner tests it once, before the first of the rows that it guards. */
    @Override
    public Sql guard(Sql query, List<String> keys, Values parameters) throws SQLException {
        begin();
        return Sql.format(
                "(SELECT CAST(min('" + NEW_KEY
                        + "') AS int) FROM (%s EXCEPT SELECT unnest(CAST(%s AS text[]))) braid_new) IS NULL",
                query,
                parameters.add(PostgresArrays.of(keys)));
    }

    @Override
    public boolean isFailedGuard(SQLException failure) {
        return SqlState.INVALID_TEXT.isOf(failure)
                && String.valueOf(failure.getMessage()).contains(NEW_KEY);
    }

    /** A table sets off event triggers. A transaction that has had one keeps its locks until the end, and can no longer be prepared. */
    @Override
    public Tables tables() throws SQLException {
        if (!allowsTables || !(vendor instanceof CopyingVendor) || !fact(2).equals("t") || connection.isReadOnly()) {
            return Tables.NEVER;
        }
        if (!isInProgramsTransaction()) {
            return Tables.IF_FASTER;
        }
        return fact(3).equals("f") && marks.mayAddSubtransaction() ? Tables.IF_NEEDED : Tables.NEVER;
    }

    @Override
    public @Nullable Load intoTable(ShippedTable table) throws SQLException {
        if (tables() == Tables.NEVER) {
            return null;
        }
        begin();
        String name = "pg_temp.braid_shipped_" + TABLES.incrementAndGet();
        List<ShippedColumn> columns = table.columns();
        Mentions mentions = new Mentions(text);
        List<String> analyzed = IntStream.range(0, columns.size())
                .filter(i ->
                        i < MOST_ANALYZED || mentions.hasName(columns.get(i).name()))
                .mapToObj(i -> "c" + i)
                .toList();
        try {
            probe.run(
                    Addition.TEMPORARY_TABLE,
                    RemoteQuery.of(
                            "CREATE TEMPORARY TABLE " + name
                                    + list(
                                            columns,
                                            i -> "c" + i + " " + columns.get(i).declaration()
                                                    + (columns.get(i).collation() == null
                                                            ? ""
                                                            : " COLLATE "
                                                                    + columns.get(i)
                                                                            .collation()),
                                            " (",
                                            ") ON COMMIT DROP")
                                    + analyzed.stream()
                                            .map(column -> "ALTER " + column + " SET STATISTICS " + STATISTICS)
                                            .collect(Collectors.joining(
                                                    ", ", "; ALTER TABLE " + name + " ", "; SELECT")),
                            List.of()),
                    result -> true);
        } catch (SQLException refused) {
            probe.declineOrThrow(refused);
            return null;
        }
        tables.add(name);
        if (holder == Holder.SAVEPOINT) {
            marks.noteSubtransaction();
        }
        Map<String, String> unfit = unfitForLoading();
        if (!unfit.isEmpty()) {
            execute(Addition.SETTING, "SELECT " + PostgresSettings.setting(PostgresSettings.FOR_LOADING));
        }
        PgjdbcCopyIn.Finisher finisher = guard -> {
            if (!unfit.isEmpty()) {
                execute(Addition.SETTING, "SELECT " + PostgresSettings.setting(unfit));
            }
            execute(
                    Addition.TEMPORARY_TABLE,
                    index(name, table) + "ANALYZE " + name
                            + (analyzed.size() < columns.size() ? " (" + String.join(", ", analyzed) + ")" : ""));
            return PostgresArrays.subquery(columns, i -> "c" + i, Sql.of(name), guard);
        };
        return probe.gate().pass(Addition.TEMPORARY_TABLE, () -> new PgjdbcCopyIn(connection, name, finisher));
    }

    @Override
    public Load intoParameters(ShippedTable table, Values parameters) throws SQLException {
        ShippedTable.Lookup lookup = table.lookup();
        return lookup == null
                ? new PostgresArrays(table.columns(), parameters, hasArrayNulls())
                : new PostgresLookup(table.columns(), lookup, parameters);
    }

    /** A parameter is read under the session's own settings. */
    @Override
    public @Nullable String whyNoParameter(ShippedColumn column, String text) throws SQLException {
        if (!column.type().is(Type.Kind.OPAQUE)) {
            return null;
        }
        if (!hasArrayNulls()
                && !column.declaration().startsWith("json")
                && NULL_ELEMENT.matcher(text).find()) {
            return "has a NULL in an array. Turn array_nulls on";
        }
        return column.declaration().startsWith("xml") && !setting("xmloption").equals("content")
                ? "may hold XML that is no document. Set xmloption to content"
                : null;
    }

    /** With no type of its own it is read once, as a constant whose length the planner sees. */
    @Override
    public void bind(PreparedStatement statement, int index, String text) throws SQLException {
        statement.setObject(index, text, Types.OTHER);
    }

    @Override
    public void configure(PreparedStatement statement) throws SQLException {
        if (vendor instanceof CopyingVendor) {
            Pgjdbc.neverPrepareAtServer(statement);
        }
    }

    @Override
    public void avoidRescans(RemoteQuery statement) throws SQLException {
        try {
            PostgresPlan looped = plan(statement);
            if (looped.rescans()) {
                begin();
                nestedLoops = access.value("SELECT current_setting('enable_nestloop')");
                execute(Addition.SETTING, "SET LOCAL enable_nestloop = off");
                if (!plan(statement).costsLittleMoreThan(looped)) {
                    execute(Addition.SETTING, "SET LOCAL enable_nestloop = " + nestedLoops);
                }
            }
        } catch (Declined unknown) {
            // The statement itself is about to show what is wrong with it.
        }
    }

    private PostgresPlan plan(RemoteQuery statement) throws SQLException, Declined {
        return PostgresPlan.parse(probe.ask(
                Addition.READ,
                new RemoteQuery(PostgresPlan.question(statement.sql()), statement.bindings()),
                Probe::text));
    }

    @Override
    public Sql collationsOf(List<String> quotedColumns, Sql subquery) {
        return collations(quotedColumns, subquery);
    }

    static Sql collations(List<String> quotedColumns, Sql subquery) {
        return Sql.format(
                "SELECT %s FROM (SELECT) one LEFT JOIN (%s LIMIT 0) v ON true",
                Sql.of(quotedColumns.stream()
                        .map(column -> "pg_collation_for(v." + column + "::text)")
                        .collect(Collectors.joining(", "))),
                subquery);
    }

    @Override
    public @Nullable ShippedColumn computed(ResultSetMetaData result, int column, @Nullable String collation)
            throws SQLException {
        return "\"default\"".equals(collation) ? PostgresHostTypes.computed(result, column) : null;
    }

    @Override
    public @Nullable String wholeText(ShippedColumn column) throws SQLException {
        return fact(1).equals("t") || !(column.type().isFloat() || column.type().is(Type.Kind.OPAQUE))
                ? TypeMapping.AS_IT_IS
                : null;
    }

    @Override
    public String nothing() {
        return "DO 'BEGIN END'";
    }

    @Override
    public boolean isSetUp() {
        return holder != Holder.NONE;
    }

    @Override
    public void end(boolean succeeded) throws SQLException {
        Holder ended = holder;
        holder = Holder.NONE;
        if (ended == Holder.TRANSACTION) {
            Resources.closeAll(List.<AutoCloseable>of(
                    // The driver's own commit is a named statement, which a pooler may hand to another client.
                    () -> probe.gate().undo(succeeded ? "COMMIT" : "ROLLBACK"),
                    () -> connection.setAutoCommit(true),
                    () -> marks.noteAutoCommitSuspended(false)));
        } else if (ended == Holder.SAVEPOINT) {
            String undo;
            if (!succeeded) {
                undo = "ROLLBACK TO braid_stage; ";
            } else {
                undo = tables.isEmpty() ? "" : "DROP TABLE " + String.join(", ", tables) + "; ";
            }
            probe.gate()
                    .undo(undo + "RELEASE braid_stage"
                            + (nestedLoops == null ? "" : "; SET LOCAL enable_nestloop = " + nestedLoops));
        }
        tables.clear();
    }

    private void begin() throws SQLException {
        if (holder == Holder.NONE && vendor.isInTransaction()) {
            probe.gate().execute(Addition.BEGINNING, "SAVEPOINT braid_stage");
            holder = Holder.SAVEPOINT;
            if (isWrite) {
                marks.noteSubtransaction();
            }
        } else if (holder == Holder.NONE) {
            // The connection waits here while the catalogs are read. What it knows of their rows would have it compile
            // for nothing.
            probe.gate()
                    .execute(
                            Addition.BEGINNING,
                            "BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL jit = off");
            holder = Holder.TRANSACTION;
            marks.noteAutoCommitSuspended(true);
            connection.setAutoCommit(false);
        }
    }

    private boolean isInProgramsTransaction() throws SQLException {
        return holder != Holder.TRANSACTION && !marks.isAutoCommitSuspended() && vendor.isInTransaction();
    }

    /** For a correlated subquery. An entry of a B-tree must fit a third of a page, so a text of any length gets a hash index. */
    private static String index(String name, ShippedTable table) {
        List<Integer> probed = table.probedColumns().stream()
                .filter(i -> !table.columns().get(i).type().is(Type.Kind.OPAQUE))
                .sorted(Comparator.comparing(i -> !table.joinedColumns().contains(i)))
                .toList();
        String brief = probed.stream()
                .filter(i -> {
                    Type type = table.columns().get(i).type();
                    return !type.is(Type.Kind.BINARY)
                            && (!type.isText() || (type.precision() > 0 && type.precision() <= LONGEST_INDEXED));
                })
                .limit(2)
                .map(i -> "c" + i)
                .collect(Collectors.joining(", "));
        if (probed.isEmpty()) {
            return "";
        }
        return "CREATE INDEX ON " + name + (brief.isEmpty() ? " USING hash (c" + probed.get(0) : " (" + brief) + "); ";
    }

    private void execute(Addition kind, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            probe.gate().pass(kind, () -> scope.run(statement, () -> statement.execute(sql)));
        }
    }

    private static String list(List<ShippedColumn> columns, IntFunction<String> item, String before, String after) {
        return IntStream.range(0, columns.size()).mapToObj(item).collect(Collectors.joining(", ", before, after));
    }

    private PostgresFunctions functions(Set<String> names) throws SQLException {
        if (!functions.containsKey(names)) {
            functions.put(names, PostgresFunctions.of(names, access.rows(PostgresFunctions.question(names))));
        }
        return requireNonNull(functions.get(names));
    }

    private boolean hasArrayNulls() throws SQLException {
        return setting("array_nulls").equals("on");
    }

    /** The session's values of those settings that must be changed while rows are loaded. */
    private Map<String, String> unfitForLoading() throws SQLException {
        Map<String, String> unfit = new HashMap<>(settings());
        unfit.entrySet()
                .removeIf(setting -> PostgresSettings.FOR_LOADING
                        .getOrDefault(setting.getKey(), setting.getValue())
                        .equals(setting.getValue()));
        return unfit;
    }

    private String setting(String name) throws SQLException {
        return fact(FIRST_SETTING + PostgresSettings.COPIED.indexOf(name));
    }

    private String fact(int index) throws SQLException {
        if (facts == null) {
            facts = access.answer(
                            FACTS, () -> probe.run(Addition.CATALOG, RemoteQuery.of(FACTS, List.of()), Probe::text))
                    .get(0);
        }
        return String.valueOf(facts.get(index));
    }
}
