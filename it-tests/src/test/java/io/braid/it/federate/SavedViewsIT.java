package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Queries saved in the connection's properties. */
class SavedViewsIT {
    private static final String BUYERS =
            "SELECT o.id, p.name, p.born FROM orders o JOIN crm.people p ON p.id = o.person -- who bought\n;";

    @TempDir
    private Path directory;

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL", "MARIADB"})
    void aJoinAcrossDatabasesIsOneTableAndFiltersReachItsSources(Target target) throws SQLException {
        try (TwoDatabases two = TwoDatabases.create(target)) {
            Connection braid = two.braid(
                    "braid.view.buyers",
                    BUYERS,
                    "braid.view.Young",
                    "select id from braid.views.buyers where born > DATE '2001-01-01'");
            String sql = "SELECT buyers.id, name FROM braid.views.buyers WHERE born > DATE '2001-01-01'";
            assertThat(Sql.rows(braid, sql)).containsExactly("7|secret 7");
            assertThat(Sql.explain(braid, sql)).containsPattern("Remote: .*people.* WHERE .*born");
            assertThat(Sql.rows(braid, "select b.name from BRAID.Views.BUYERS as b where b.id = ?", 9))
                    .containsExactly("secret 9");
            String quote = braid.getMetaData().getIdentifierQuoteString();
            assertThat(Sql.rows(
                            braid,
                            "SELECT 'braid'.'views'.'Young'.'id' FROM 'braid'.'views'.'Young'".replace("'", quote)))
                    .containsExactly("7");
            assertThat(
                            Sql.rows(
                                    braid,
                                    "SELECT count(*) FROM orders o, braid.views.young y WHERE o.id < y.id AND o.id IN (SELECT id FROM braid.views.buyers)"))
                    .containsExactly("6");
            assertThat(Sql.rows(braid, "TABLE braid.views.young LIMIT 5")).containsExactly("7");
            Sql.execute(braid, "CREATE TABLE kept AS SELECT * FROM braid.views.young");
            assertThat(Sql.rows(two.own().stock(), "SELECT * FROM kept")).containsExactly("7");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL", "MARIADB"})
    void isListedAsAViewWithItsColumns(Target target) throws SQLException {
        try (TwoDatabases two = TwoDatabases.create(target)) {
            DatabaseMetaData metaData = two.braid(
                            "braid.view.buyers", BUYERS, "braid.view.broken", "SELECT * FROM nowhere")
                    .getMetaData();
            assertThat(Sql.rows(metaData.getCatalogs())).contains("braid");
            assertThat(FoldersIT.column(metaData.getSchemas("braid", null), "TABLE_SCHEM"))
                    .containsExactly("runtime", "views");
            assertThat(Sql.rows(metaData.getTables(null, null, "buy%", new String[] {"VIEW"})))
                    .singleElement()
                    .asString()
                    .startsWith("braid|views|buyers|VIEW");
            assertThat(FoldersIT.column(metaData.getColumns("braid", "views", "%", "%"), "COLUMN_NAME"))
                    .containsExactly("id", "name", "born");
            assertThat(FoldersIT.column(metaData.getColumns("braid", "views", "buyers", null), "DATA_TYPE"))
                    .containsExactly("" + Types.INTEGER, "" + Types.VARCHAR, "" + Types.DATE);
            assertThat(Sql.rows(metaData.getPrimaryKeys("braid", "views", "buyers")))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB"})
    void itsRangeJoinIsSpedUp(Target target) throws SQLException {
        try (TwoDatabases two = TwoDatabases.create(target)) {
            two.own().execute("CREATE TABLE bands AS SELECT id * 3 AS lo, id * 3 + 1 AS hi FROM orders");
            String join = "SELECT o.id, b.lo FROM orders o JOIN bands b ON o.person BETWEEN b.lo AND b.hi";
            Connection braid = two.own().braid("braid.view.banded", join, "braid.threshold", "0");
            String sql = "SELECT count(*), sum(lo) FROM %s b WHERE id > 10";
            assertThat(Sql.rows(braid, sql.formatted("braid.views.banded")))
                    .isEqualTo(Sql.rows(two.own().stock(), sql.formatted("(" + join + ")")));
            assertThat(Sql.explain(braid, sql.formatted("braid.views.banded"))).contains("\nRewrite");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        SELECT 1 AS id                  | SELECT * FROM braid.views.other                           | There is no saved view other
        SELECT * FROM braid.views.v     | SELECT * FROM braid.views.v                               | reads itself
        DELETE FROM orders              | SELECT * FROM braid.views.v                               | one whole query
        SELECT 1; DELETE FROM orders    | SELECT * FROM braid.views.v                               | one whole query
        SELECT * FROM orders            | DELETE FROM braid.views.v                                 | can only be read
        SELECT * FROM orders            | WITH orders AS (SELECT 1) SELECT * FROM braid.views.v     | hides
        """)
    void misuseNamesTheCause(String definition, String sql, String cause) throws SQLException {
        try (Database own = Target.POSTGRES.database("CREATE TABLE orders AS SELECT 1 AS id")) {
            assertThatThrownBy(() -> Sql.execute(own.braid("braid.view.v", definition), sql))
                    .hasMessageContaining(cause);
            assertThat(Sql.rows(own.stock(), "SELECT * FROM orders")).containsExactly("1");
        }
    }

    @Test
    void propertiesComeFromAFileThatTheUrlNames() throws Exception {
        try (TwoDatabases two = TwoDatabases.create(Target.POSTGRES)) {
            Path file = Files.writeString(directory.resolve("our team.properties"), """
                \uFEFF# Shared by all
                braid.catalog.crm.url = %s
                password = %s\r
                braid.view.first = SELECT 'Zoë' AS label, name \\
                    FROM crm.people WHERE id = 1
                braid.view.mine = SELECT 1
                """.formatted(
                            two.other().url(), JdbcUrl.parse(two.own().url()).parameter("password")));
            String url = two.own().braidUrl().replaceFirst("&password=[^&]*", "") + "&braid.properties=";
            Properties own = new Properties();
            own.setProperty("braid.view.mine", "SELECT 2");
            try (Connection braid =
                    DriverManager.getConnection(url + file.toString().replace(" ", "%20"), own)) {
                assertThat(Sql.rows(braid, "SELECT * FROM braid.views.first")).containsExactly("Zoë|secret 1");
                assertThat(Sql.rows(braid, "SELECT * FROM braid.views.mine")).containsExactly("2");
            }
            assertThatThrownBy(() -> DriverManager.getConnection(url + directory.resolve("gone")))
                    .hasMessageContaining("gone: there is no such file");
        }
    }

    @OnServers
    void theUrlWinsOverTheFile(Target target) throws Exception {
        try (Database database = target.database()) {
            Path file = Files.writeString(directory.resolve("other.properties"), "password=another");
            assertThat(Sql.rows(database.braid("braid.properties", file.toString()), "SELECT 1"))
                    .containsExactly("1");
        }
    }
}
