package io.braid.it.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Program;
import io.braid.it.Sql;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Libpq;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A tool's tree has the catalogs and the saved views as schemas. */
class BrowsingIT {
    private static TwoShops shops;

    @BeforeAll
    static void open() throws Exception {
        shops = TwoShops.open(
                "-Dbraid.view.names=SELECT name, paid * 2 AS twice FROM crm.people",
                "-Dbraid.catalog.down.url=file:/no/such/folder/",
                "-Dbraid.catalog.public.url=file:/no/such/folder/");
    }

    @AfterAll
    static void close() throws SQLException {
        shops.close();
    }

    @Test
    void psqlListsAndDescribesThem() throws Exception {
        Program psql =
                Fronts.psql(shops.front().url(), "\\dn\n\\dt crm.*\n\\dv braid.*\n\\d crm.people\n\\d+ braid.names\n");

        assertThat(psql.err()).isEmpty();
        assertThat(psql.out().lines())
                .contains("braid|braid", "crm|braid", "down|braid", "crm|people|table|braid", "braid|names|view|braid")
                .contains("id|integer|||", "name|character varying(20)|||", "paid|numeric(8,2)|||", "born|date|||")
                .anyMatch(line -> line.startsWith("twice|numeric|"))
                .filteredOn(line -> line.startsWith("public|"))
                .hasSize(1);
    }

    @Test
    void theOwnTablesAreListedAsEver() throws Exception {
        String script = "\\d\n\\d+ points\n\\di\n\\df\n\\dp\n";

        assertThat(Fronts.psql(shops.front().url(), script))
                .isEqualTo(Fronts.psql(JdbcUrl.parse(shops.served().url()), script));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = ?",
                "SELECT SCHEMA_NAME FROM INFORMATION_SCHEMA.SCHEMATA WHERE SCHEMA_NAME = ?",
                "SELECT pg_catalog.pg_tables.tablename FROM pg_catalog.pg_tables WHERE schemaname = ?",
                "SELECT column_name, ordinal_position, data_type, udt_name, character_maximum_length, numeric_precision, numeric_scale"
                        + " FROM \"information_schema\".\"columns\" WHERE table_schema = ? ORDER BY 2",
                "WITH t AS (SELECT c.oid FROM pg_class c, pg_namespace n WHERE n.oid = relnamespace AND nspname = ? AND relkind = 'r')"
                        + " SELECT attname, format_type(atttypid, atttypmod) FROM t JOIN pg_attribute ON attrelid = t.oid AND attnum > 0 ORDER BY 1"
            })
    void aCatalogLooksLikeASchema(String sql) throws Exception {
        try (Connection front = shops.throughFront("prepareThreshold", "-1", "defaultRowFetchSize", "1")) {
            front.setAutoCommit(false);

            assertThat(Sql.rows(front, sql, "crm"))
                    .isNotEmpty()
                    .isEqualTo(Sql.rows(shops.direct().stock(), sql, "crm"));
        }
    }

    @Test
    void aListingThatFailsOnTheAddedRowsIsAnsweredWithoutThem() throws Exception {
        String sql =
                "SELECT (schemaname || '.' || tablename)::regclass FROM pg_tables WHERE tablename IN ('people', 'points')";
        try (Connection front = shops.throughFront()) {
            front.setAutoCommit(false);

            assertThat(Sql.rows(front, sql)).containsExactly("points");
        }
    }

    @Test
    void aQueryThatDoesMoreThanToListRunsAsTyped() throws Exception {
        shops.served()
                .execute(
                        "CREATE FUNCTION noted(text) RETURNS text LANGUAGE sql AS $$SELECT set_config('my.last', $1, false)$$");

        assertThat(Fronts.psql(shops.front().url(), """
                        SELECT noted(tablename) FROM pg_tables WHERE tablename IN ('people', 'points');
                        SELECT current_setting('my.last'), current_setting('transaction_read_only') FROM pg_class LIMIT 1;
                        """).out()).isEqualTo("points\npoints|off\n");
    }

    @Test
    void pgDumpSeesOnlyTheRealDatabase() throws Exception {
        List<String> dumps = new ArrayList<>();
        for (JdbcUrl url :
                List.of(JdbcUrl.parse(shops.served().url()), shops.front().url())) {
            dumps.add(Program.run(Libpq.command("pg_dump"), Libpq.environment(url), "")
                    .assertSucceeded()
                    .out()
                    .replaceAll("restrict \\w+", ""));
        }

        assertThat(dumps.get(1)).contains("COPY public.points").isEqualTo(dumps.get(0));
    }
}
