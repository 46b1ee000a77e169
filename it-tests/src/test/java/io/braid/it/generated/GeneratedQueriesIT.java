package io.braid.it.generated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.braid.it.Answer;
import io.braid.it.Database;
import io.braid.it.Split;
import io.braid.it.Sql;
import io.braid.it.Tally;
import io.braid.it.Target;
import io.braid.it.settings.Settings;
import io.braid.testkit.JdbcUrl;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterProperty;

/** Rows, metadata and SQLStates against the stock driver's, with every rule that can fire allowed to. */
@PropertyDefaults(edgeCases = EdgeCasesMode.NONE)
class GeneratedQueriesIT {
    private static final String[] EAGER = {"braid.threshold", "0", "braid.snapshot", "lock"};

    private final Deque<Database> databases = new ArrayDeque<>();
    private Connection stock;
    private Connection braid;
    private Split split;
    private Tally tally;
    private String[] expectedWays;
    private boolean differed;

    @Provide
    Arbitrary<String> queries() {
        return Grammar.queries();
    }

    @Provide
    Arbitrary<String> postgresNames() {
        return Grammar.names(true);
    }

    @Provide
    Arbitrary<String> mysqlNames() {
        return Grammar.names(false);
    }

    @Provide
    Arbitrary<String> postgresTypes() {
        return Grammar.types(Target.POSTGRES);
    }

    @Provide
    Arbitrary<String> mysqlTypes() {
        return Grammar.types(Target.MYSQL);
    }

    @Property(seed = "1")
    void onPostgres(@ForAll("queries") String query) throws SQLException {
        onOneSource(Target.POSTGRES, query, "partitioned", "joined in memory", "rewritten");
    }

    @Property(seed = "2")
    void onMysql(@ForAll("queries") String query) throws SQLException {
        onOneSource(Target.MYSQL, query, "partitioned", "joined in memory", "rewritten", "filtered");
    }

    @Property(seed = "3")
    void withMariadbsDriver(@ForAll("queries") String query) throws SQLException {
        onOneSource(Target.MARIADB, query, "partitioned", "joined in memory", "rewritten", "filtered");
    }

    @Property(seed = "4")
    void acrossDatabasesFromPostgres(@ForAll("queries") String query, @ForAll boolean bothInCatalog)
            throws SQLException {
        acrossDatabases(Target.POSTGRES, Target.MYSQL, query, bothInCatalog);
    }

    @Property(seed = "5")
    void acrossDatabasesFromMysql(@ForAll("queries") String query, @ForAll boolean bothInCatalog) throws SQLException {
        acrossDatabases(Target.MYSQL, Target.POSTGRES, query, bothInCatalog);
    }

    @Property(seed = "6", tries = 60)
    void acrossTwoPostgresDatabases(@ForAll("queries") String query, @ForAll boolean bothInCatalog)
            throws SQLException {
        acrossDatabases(Target.POSTGRES, Target.POSTGRES, query, bothInCatalog);
    }

    @Property(seed = "7", tries = 60)
    void acrossTwoMysqlDatabases(@ForAll("queries") String query, @ForAll boolean bothInCatalog) throws SQLException {
        acrossDatabases(Target.MARIADB, Target.MYSQL, query, bothInCatalog);
    }

    @Property(seed = "11")
    void namesOnPostgres(@ForAll("postgresNames") String query) throws SQLException {
        onOneSource(Target.POSTGRES, query, "rewritten");
    }

    @Property(seed = "12")
    void namesOnMysql(@ForAll("mysqlNames") String query) throws SQLException {
        onOneSource(Target.MYSQL, query, "rewritten");
    }

    @Property(seed = "13")
    void namesAcrossDatabasesFromPostgres(@ForAll("postgresNames") String query, @ForAll boolean bothInCatalog)
            throws SQLException {
        acrossDatabases(Target.POSTGRES, Target.MYSQL, query, bothInCatalog);
    }

    @Property(seed = "14")
    void namesAcrossDatabasesFromMysql(@ForAll("mysqlNames") String query, @ForAll boolean bothInCatalog)
            throws SQLException {
        acrossDatabases(Target.MYSQL, Target.POSTGRES, query, bothInCatalog);
    }

    @Property(seed = "15")
    void typesAcrossPostgresDatabases(@ForAll("postgresTypes") String query) throws SQLException {
        withEveryType(Target.POSTGRES, query);
    }

    @Property(seed = "16")
    void typesAcrossMysqlDatabases(@ForAll("mysqlTypes") String query) throws SQLException {
        withEveryType(Target.MYSQL, query);
    }

    @Property(seed = "17", tries = 25, shrinking = ShrinkingMode.OFF)
    void underRandomSettingsFromPostgres(@ForAll @Size(4) List<@From("queries") String> queries, @ForAll Random random)
            throws SQLException {
        underRandomSettings(Target.POSTGRES, Target.MYSQL, queries, random);
    }

    @Property(seed = "18", tries = 25, shrinking = ShrinkingMode.OFF)
    void underRandomSettingsFromMysql(@ForAll @Size(4) List<@From("queries") String> queries, @ForAll Random random)
            throws SQLException {
        underRandomSettings(Target.MYSQL, Target.POSTGRES, queries, random);
    }

    @Property(seed = "19", tries = 15, shrinking = ShrinkingMode.OFF)
    void underRandomSettingsAcrossPostgresDatabases(
            @ForAll @Size(4) List<@From("queries") String> queries, @ForAll Random random) throws SQLException {
        underRandomSettings(Target.POSTGRES, Target.POSTGRES, queries, random);
    }

    @Property(seed = "20", tries = 15, shrinking = ShrinkingMode.OFF)
    void underRandomSettingsAcrossMysqlDatabases(
            @ForAll @Size(4) List<@From("queries") String> queries, @ForAll Random random) throws SQLException {
        underRandomSettings(Target.MYSQL, Target.MYSQL, queries, random);
    }

    @AfterProperty
    void conclude() throws SQLException {
        for (Database database : databases) {
            database.close();
        }
        if (!differed) {
            tally.conclude(expectedWays);
        }
    }

    private void onOneSource(Target target, String query, String... ways) throws SQLException {
        if (tally == null) {
            databases.add(HostileTables.on(target, false));
            start("on " + target, ways);
            braid = databases.getFirst().braid(EAGER);
            if (stock.getMetaData().getDatabaseProductVersion().contains("MariaDB")) {
                // With it, the server's own answer depends on the order in which it meets 'a' and 'A'.
                Sql.execute(stock, "SET optimizer_switch = 'subquery_cache=off'");
                Sql.execute(braid, "SET optimizer_switch = 'subquery_cache=off'");
            }
        }
        Answer expected = Answer.of(stock, forStock(query, target));
        Answer actual = Answer.of(braid, forBraid(query));
        record(forBraid(query), actual, actual.differenceFrom(expected, query.contains("ORDER BY")));
    }

    /** {@code a} is in the catalog, and {@code b} in either. */
    private void acrossDatabases(Target own, Target other, String query, boolean bothInCatalog) throws SQLException {
        if (tally == null) {
            startAcross(own, other, "", "auto: shipped", "server: shipped", "local: federated");
            split = new Split(databases.getFirst(), databases.getLast(), tally, withoutFaultyFeature(own));
        }
        compareAcross(own, other, query, bothInCatalog);
    }

    /** The own session and the catalog's login each have settings of their own. */
    private void underRandomSettings(Target own, Target other, List<String> queries, Random random)
            throws SQLException {
        if (tally == null) {
            startAcross(own, other, " under random settings", "auto: shipped", "server: shipped");
        }
        Database here = databases.getFirst();
        Database there = databases.getLast();
        List<String> session = new ArrayList<>(List.of(withoutFaultyFeature(own)));
        Settings.of(own).draw(random, here).forEach(value -> session.add("SET " + value.assignment()));
        List<Settings.Value> login = Settings.of(other).draw(random, there);
        JdbcUrl catalog = Settings.atLogin(other, there, login);
        Assume.that(!login.isEmpty() && Settings.letsStockDriverIn(catalog));
        try (Database connections = here.at(JdbcUrl.parse(here.url()))) {
            split = new Split(connections, there.at(catalog), tally, session.toArray(String[]::new));
            for (String query : queries) {
                boolean bothInCatalog = random.nextBoolean();
                assertThatCode(() -> compareAcross(own, other, query, bothInCatalog))
                        .as("after %s, and with the catalog's %s", session, login)
                        .doesNotThrowAnyException();
            }
        }
    }

    /** Between two servers of a kind, the values need not be portable. */
    private void startAcross(Target own, Target other, String how, String... ways) throws SQLException {
        databases.add(HostileTables.on(own, own.engine() != other.engine()));
        databases.add(HostileTables.on(other, own.engine() != other.engine()));
        start("from " + own + " to " + other + how, ways);
    }

    /** MySQL's hash join takes a BIGINT that is too large for a DECIMAL to equal its largest value. */
    private String withoutFaultyFeature(Target own) throws SQLException {
        String feature = stock.getMetaData().getDatabaseProductVersion().contains("MariaDB")
                ? "subquery_cache"
                : "block_nested_loop";
        return own.choose("SELECT 1", "SET optimizer_switch = '" + feature + "=off'");
    }

    private void compareAcross(Target own, Target other, String query, boolean bothInCatalog) {
        String schema = other.choose("public", databases.getLast().name());
        String sql = forBraid(query)
                .replaceAll(
                        bothInCatalog ? " (v?a x|awkward x|v?b y)" : " (v?a x|awkward x)", " other." + schema + ".$1");
        Optional<String> difference = split.compare(forStock(query, own), sql);
        differed |= difference.isPresent();
        assertThat(difference.orElse("")).as(sql).isEmpty();
    }

    /** A use of a type that cannot cross with its meaning may be refused by name. */
    private void withEveryType(Target target, String query) throws SQLException {
        if (tally == null) {
            for (int i = 0; i < 2; i++) {
                databases.add(target.database());
                ColumnTypes.addTo(databases.getLast(), target);
            }
            start("of every type on " + target, "auto: shipped", "server: shipped");
            split = new Split(databases.getFirst(), databases.getLast(), tally).allowingRefusalsOf("bit_");
        }
        String sql = query.replace(
                " typed x",
                " other." + target.choose("public", databases.getLast().name()) + ".typed x");
        Optional<String> difference = split.compare(query, sql);
        differed |= difference.isPresent();
        assertThat(difference.orElse("")).as(sql).isEmpty();
    }

    private void record(String sql, Answer actual, Optional<String> difference) {
        differed |= difference.isPresent();
        assertThat(difference.orElse("")).as("%s%n%s%n", actual.plan(), sql).isEmpty();
        tally.count(actual.failed() ? "the same error" : actual.way());
    }

    private void start(String title, String... ways) throws SQLException {
        tally = new Tally("Generated " + title);
        expectedWays = ways;
        stock = databases.getFirst().stock();
    }

    private static String forBraid(String query) {
        return query.replaceAll("[«»‹›]", "");
    }

    private static String forStock(String query, Target target) {
        return forBraid(query.replaceAll("«[^»]*»", "")
                .replaceAll(
                        "‹(\\S+) (NOT )?ILIKE ([^›]*)›",
                        target.choose("$0", "LOWER($1) COLLATE utf8mb4_bin $2LIKE LOWER($3)")));
    }
}
