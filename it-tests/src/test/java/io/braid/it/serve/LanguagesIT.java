package io.braid.it.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Program;
import io.braid.it.Sql;
import io.braid.testkit.Libpq;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The usual clients of other languages, in the matrix's row {@code serve}. Each script prints the rows of a range join and of a join across databases,
 * with 2 for their parameters, and then the tables of {@code crm} with their columns, found in its library's own way.
 */
@EnabledIfEnvironmentVariable(named = "BRAID_TEST_SUITES_BIN", matches = ".+")
class LanguagesIT {
    private static final String RANGES =
            "SELECT r.k, count(*) AS %s" + TwoShops.JOIN + " WHERE r.k <> $1 GROUP BY r.k ORDER BY r.k";
    private static final String ACROSS =
            "SELECT c.name, c.paid" + TwoShops.ACROSS + " WHERE p.id % 2 = 1 AND p.id <= $1 * 2 ORDER BY p.id";

    private static TwoShops shops;

    @BeforeAll
    static void open() throws Exception {
        shops = TwoShops.open();
    }

    @AfterAll
    static void close() throws SQLException {
        shops.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"psycopg", "psycopg2", "asyncpg", "sqlalchemy", "pyodbc", "pgx", "pg", "rpostgresql"})
    void itJoinsAndLists(String client) throws Exception {
        List<String> command = new ArrayList<>(
                switch (client) {
                    case "pgx" -> List.of(System.getenv("BRAID_TEST_SUITES_BIN") + "/go", "run", script("client.go"));
                    case "pg" -> List.of("node", script("client.js"));
                    case "rpostgresql" -> List.of("Rscript", script("client.R"));
                    default -> List.of("/usr/bin/python3", script("client.py"), client);
                });
        // A shape that was quick for one client would be trusted for the next.
        String label = "of_" + client + "_client";
        List<String> queries = List.of(RANGES.formatted(label), ACROSS);
        command.addAll(queries);
        List<String> expected = new ArrayList<>();
        for (String query : queries) {
            expected.addAll(Sql.rows(shops.direct().stock(), query.replace("$1", "2")));
        }
        expected.add("people|id,name,paid,born");

        Program run = Program.run(command, Libpq.environment(shops.front().url()), "");

        assertThat(run.assertSucceeded().out().lines()).containsExactlyElementsOf(expected);
        assertThat(shops.wayOf(label)).isIn("Rewrite", "Aggregate");
    }

    private static String script(String name) throws URISyntaxException {
        return Path.of(LanguagesIT.class.getResource("/serve/" + name).toURI()).toString();
    }
}
