package io.braid.it.twin;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/** Random programs on the stock driver and on Braid with default settings, compared after each step. {@code -Dtwin.first=N} runs others. */
class TwinIT {
    private static final int SEEDS = 2;
    private static final int DRAWS = 50;
    private static final String COUNTERS = "SELECT %s, ROW_COUNT(), @@warning_count, LAST_INSERT_ID(), @calls";
    private static final String MYSQL_SETTINGS =
            "SELECT @@tmp_table_size, @@max_heap_table_size, @@join_buffer_size, @@lock_wait_timeout, @@net_write_timeout, ABS(@@timestamp - UNIX_TIMESTAMP(SYSDATE(6))) < 0.5";
    private static final String POSTGRES_SETTINGS =
            "SELECT current_setting('jit'), current_setting('enable_nestloop'), current_setting('transaction_read_only'), current_setting('transaction_isolation'), (SELECT count(*) FROM pg_class WHERE relnamespace = pg_my_temp_schema())";

    @OnServers
    void nothingTellsThemApart(Target target) throws Exception {
        compare(target, Twin.Route.DRIVER);
    }

    @Test
    void nothingTellsTheFrontFromTheServer() throws Exception {
        compare(Target.POSTGRES, Twin.Route.FRONT);
    }

    private static void compare(Target target, Twin.Route route) throws Exception {
        try (Database catalog = target.choose(Target.MYSQL, Target.POSTGRES).database(Twin.people());
                Twin stock = new Twin(target, catalog, Twin.Route.STOCK);
                Twin braid = new Twin(target, catalog, route)) {
            List<String> done = new ArrayList<>();
            int first = Integer.getInteger("twin.first", 1);
            for (int seed = first; seed < first + SEEDS; seed++) {
                Random random = new Random(seed * 31L + target.name().hashCode());
                Steps steps = new Steps(target, random, seed * 1_000);
                for (int draw = 0; draw < DRAWS; draw++) {
                    for (Steps.Step step : steps.next()) {
                        boolean looksInside = random.nextInt(3) > 0;
                        done.add(step.name());
                        List<Object> expected = run(step, stock, looksInside);
                        assertThat(run(step, braid, looksInside))
                                .as(
                                        "seed %d, autocommit %s, after:%n%s%n",
                                        seed,
                                        stock.connection.getAutoCommit(),
                                        String.join("\n", done.subList(Math.max(0, done.size() - 8), done.size())))
                                .isEqualTo(expected);
                    }
                }
            }
            List<String> ways = List.copyOf(braid.ways(catalog));
            assertThat(ways).contains("Forward", "Rewrite", "Ship");
            // The front relays a scan that it cannot split.
            if (route == Twin.Route.DRIVER || target.splitsUnasked()) {
                assertThat(ways).containsAnyOf("Scan", "Partitions");
            }
        }
    }

    private static List<Object> run(Steps.Step step, Twin twin, boolean looksInside) throws Exception {
        long logged = twin.loggedTransactions();
        List<Object> seen = new ArrayList<>();
        boolean succeeded = note(seen, () -> step.action().on(twin));
        if (looksInside && succeeded && twin.target != Target.POSTGRES) {
            note(seen, () -> Sql.rows(twin.connection, COUNTERS.formatted(step.isQuery() ? "FOUND_ROWS()" : "0")));
        }
        if (looksInside) {
            note(seen, () -> Sql.rows(twin.connection, twin.target.choose(POSTGRES_SETTINGS, MYSQL_SETTINGS)));
        }
        seen.add(twin.fromOutside());
        seen.add(twin.loggedTransactions() - logged);
        return seen;
    }

    private static boolean note(List<Object> seen, Callable<Object> action) throws Exception {
        try {
            seen.add(action.call());
            return true;
        } catch (SQLException e) {
            seen.add(e.getClass().getName() + " " + e.getSQLState());
            return false;
        }
    }
}
