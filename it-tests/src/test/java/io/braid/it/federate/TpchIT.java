package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.Engine;
import io.braid.testkit.Tpch;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 22 queries of TPC-H give PostgreSQL's rows, wherever the tables are. */
class TpchIT {
    private static final Set<Integer> WITH_QUOTIENTS = Set.of(1, 8, 14, 17, 22);
    private static final Set<Integer> WITH_YEARS = Set.of(7, 9);

    private static Database postgres;
    private static Database mysql;
    private static Connection stock;
    private static final Map<String, Connection> BRAIDS = new LinkedHashMap<>();

    @BeforeAll
    static void load() throws Exception {
        postgres = Target.POSTGRES.database();
        mysql = Target.MYSQL.database();
        stock = postgres.stock();
        Tpch.load(Engine.POSTGRES, stock, Tpch.TABLES, 0.01);
        Tpch.load(Engine.MYSQL, mysql.stock(), Tpch.TABLES, 0.01);
        for (String joinAt : List.of("auto", "server", "local")) {
            BRAIDS.put(joinAt, postgres.braid("braid.catalog.my.url", mysql.url(), "braid.joinAt", joinAt));
        }
    }

    @AfterAll
    static void drop() throws SQLException {
        postgres.close();
        mysql.close();
    }

    @ParameterizedTest
    @MethodSource("numbers")
    void givesPostgresRows(int number) throws Exception {
        List<String> expected = rows(stock, Tpch.query(number, table -> table));
        assertThat(expected).isNotEmpty();
        // Before version 14, extract gives a float.
        boolean needsServer =
                WITH_QUOTIENTS.contains(number) || (WITH_YEARS.contains(number) && Target.postgresVersion() < 14);
        for (Tpch.Split split : Tpch.Split.values()) {
            for (boolean swapped : List.of(false, true)) {
                String sql = Tpch.query(
                        number,
                        table -> split.inMysql().contains(table) != swapped
                                ? "my." + mysql.name() + "." + table
                                : table);
                for (String joinAt : List.of("auto", swapped || needsServer ? "server" : "local")) {
                    String plan = Sql.explain(BRAIDS.get(joinAt), sql);
                    assertThat(rows(BRAIDS.get(joinAt), sql)).as(() -> plan).isEqualTo(expected);
                    assertThat(plan.contains(joinAt.equals("local") ? "Federate duckdb" : "+- Scan m"))
                            .as(() -> plan)
                            .isEqualTo(sql.contains(mysql.name()));
                }
            }
        }
    }

    static IntStream numbers() {
        return IntStream.rangeClosed(1, Tpch.QUERIES);
    }

    private static List<String> rows(Connection connection, String sql) throws SQLException {
        return Sql.query(connection, sql, result -> {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(Tpch.row(result));
            }
            return rows;
        });
    }
}
