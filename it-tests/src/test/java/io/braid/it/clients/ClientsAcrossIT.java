package io.braid.it.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jooq.impl.DSL.count;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.table;

import io.braid.it.Jars;
import io.braid.it.Program;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import liquibase.Liquibase;
import liquibase.database.jvm.JdbcConnection;
import liquibase.resource.DirectoryResourceAccessor;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import schemacrawler.crawl.SchemaCrawler;
import schemacrawler.schema.Catalog;
import schemacrawler.schemacrawler.SchemaCrawlerOptionsBuilder;
import schemacrawler.schemacrawler.SchemaRetrievalOptionsBuilder;
import us.fatehi.utility.datasource.DatabaseConnectionSource;
import us.fatehi.utility.datasource.DatabaseConnectionSources;
import us.fatehi.utility.datasource.MultiUseUserCredentials;

/** Other people's programs on a join across databases. Those that come from Debian run in the matrix's row {@code clients}. */
class ClientsAcrossIT {
    @TempDir
    private Path directory;

    @OnBothServers
    void jooqWritesTheJoin(Target target) throws Exception {
        try (SplitShop shop = SplitShop.on(target, directory);
                Connection braid = shop.connect()) {
            DSLContext jooq = DSL.using(braid);
            Field<String> region = field(name("c", "region"), String.class);
            assertThat(jooq.dialect().family())
                    .isEqualTo(DSL.using(shop.own().stock()).dialect().family());
            assertThat(jooq.select(region, count())
                            .from(table(name("orders")).as("o"))
                            .join(table(name("crm", "customers")).as("c"))
                            .on(field(name("c", "id")).eq(field(name("o", "customer"))))
                            .where(region.likeIgnoreCase("REGION%")
                                    .and(field(name("o", "id"), Integer.class).between(0, 1_000_000)))
                            .groupBy(region)
                            .orderBy(region.asc().nullsLast())
                            .limit(10)
                            .fetch(row -> row.value1() + "|" + row.value2()))
                    .hasSize(3)
                    .isEqualTo(shop.regions());
        }
    }

    @OnBothServers
    void liquibaseMakesATableOfTheJoin(Target target) throws Exception {
        target.assumeStockDriverListsKeywords();
        Files.writeString(directory.resolve("changes.sql"), """
            --liquibase formatted sql
            --changeset braid:1
            --precondition-sql-check expectedResult:3 SELECT count(*) FROM braid.views.regions
            CREATE TABLE report AS %s;
            """.formatted(SplitShop.REGIONS));
        try (SplitShop shop = SplitShop.on(target, directory);
                Liquibase liquibase = new Liquibase(
                        "changes.sql", new DirectoryResourceAccessor(directory), new JdbcConnection(shop.connect()))) {
            liquibase.update();
            liquibase.update();
            assertThat(Sql.rows(shop.own().stock(), "SELECT * FROM report ORDER BY region"))
                    .hasSize(3)
                    .isEqualTo(shop.regions());
        }
    }

    @OnBothServers
    void schemaCrawlerFindsBothDatabasesAndTheSavedView(Target target) throws Exception {
        target.assumeStockDriverListsKeywords();
        try (SplitShop shop = SplitShop.on(target, directory);
                DatabaseConnectionSource source = DatabaseConnectionSources.newDatabaseConnectionSource(
                        shop.url(), new MultiUseUserCredentials());
                Connection braid = shop.connect()) {
            Catalog catalog = new SchemaCrawler(
                            source,
                            SchemaRetrievalOptionsBuilder.builder()
                                    .fromConnnection(braid)
                                    .toOptions(),
                            SchemaCrawlerOptionsBuilder.newSchemaCrawlerOptions())
                    .crawl();
            Map<String, String> names = new HashMap<>();
            catalog.getTables().stream()
                    .filter(table -> !table.getColumns().isEmpty()
                            && !table.getFullName().matches("braid_.*customers"))
                    .forEach(table -> names.put(table.getName(), table.getFullName()));
            assertThat(names).containsKeys("orders", "customers", "regions", "queries");
            assertThat(Sql.rows(braid, "SELECT way FROM " + names.get("queries")))
                    .isNotEmpty();
            assertThat(Sql.rows(braid, SplitShop.REGIONS.replace("crm.customers", names.get("customers"))))
                    .isEqualTo(shop.regions());
            assertThat(Sql.rows(braid, "SELECT * FROM " + names.get("regions")))
                    .containsExactlyInAnyOrderElementsOf(shop.regions());
        }
    }

    @OnBothServers
    @EnabledIfSystemProperty(named = "clients", matches = "true")
    void mondrianJoinsItsFactsToADimension(Target target) throws Exception {
        try (SplitShop shop = SplitShop.on(target, directory)) {
            Path settings = Files.writeString(
                    directory.resolve("mondrian.properties"),
                    "mondrian.foodmart.jdbcURL=%s\nmondrian.jdbcDrivers=io.braid.BraidDriver\nmondrian.catalogURL=%s"
                            .formatted(
                                    shop.url(), resource("sales.mondrian.xml").toUri()));
            String jars = Stream.of(
                            "mondrian",
                            "olap4j",
                            "eigenbase-xom",
                            "eigenbase-resgen",
                            "eigenbase-properties",
                            "commons-vfs",
                            "commons-vfs2",
                            "commons-logging",
                            "commons-dbcp",
                            "commons-pool",
                            "commons-math",
                            "commons-io",
                            "commons-collections3",
                            "log4j-1.2",
                            "cup")
                    .map(name -> "/usr/share/java/" + name + ".jar")
                    .collect(Collectors.joining(":"));
            Program mondrian = Program.run(
                    Map.of(),
                    "",
                    "-cp",
                    jars + ":" + Jars.BRAID_ALL,
                    "mondrian.tui.CmdRunner",
                    "-p",
                    settings.toString(),
                    "SELECT [Measures].[Orders] ON COLUMNS, NON EMPTY [Customer].[Region].Members ON ROWS FROM [Sales]");
            for (int row = 0; row < 3; row++) {
                String[] region = shop.regions().get(row).split("\\|", -1);
                assertThat(mondrian.out())
                        .as(mondrian.err())
                        .contains("[" + region[0] + "]", "Row #" + row + ": " + region[1] + "\n");
            }
        }
    }

    @OnBothServers
    @EnabledIfSystemProperty(named = "clients", matches = "true")
    void pandasReadsTheJoinThroughJpype(Target target) throws Exception {
        try (SplitShop shop = SplitShop.on(target, directory)) {
            Program python = Program.run(
                    List.of(
                            "/usr/bin/python3",
                            resource("regions.py").toString(),
                            Jars.BRAID_ALL + ":/usr/share/java/org.jpype.jar",
                            shop.url(),
                            SplitShop.REGIONS),
                    Map.of("JAVA_HOME", System.getProperty("java.home")),
                    "");
            assertThat(python.assertSucceeded().out()).isEqualTo(String.join("\n", shop.regions()) + "\nint64\n");
        }
    }

    private Path resource(String name) throws URISyntaxException {
        return Path.of(getClass().getResource("/clients/" + name).toURI());
    }
}
