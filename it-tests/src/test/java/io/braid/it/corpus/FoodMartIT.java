package io.braid.it.corpus;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Tally;
import io.braid.it.Target;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** BI queries that we did not write. */
@Timeout(value = 6, unit = TimeUnit.HOURS)
class FoodMartIT {
    private static final int SAMPLE = 47;
    private static final double LEAST_ANSWERED = 0.95;
    private static final Set<String> TABLES = new HashSet<>();

    private static List<String> queries;
    private static Database postgres;
    private static Database mysql;

    @BeforeAll
    static void load() throws Exception {
        queries = FoodMart.queries(SideBySide.stride(SAMPLE));
        postgres = FoodMart.load(Target.POSTGRES, queries, TABLES);
        mysql = FoodMart.load(Target.MYSQL, queries, TABLES);
    }

    @AfterAll
    static void drop() throws SQLException {
        postgres.close();
        mysql.close();
    }

    @Test
    void givesTheStockDriversAnswersOnPostgres() throws SQLException {
        SideBySide run = SideBySide.onOneSource("FoodMart", Target.POSTGRES, postgres);
        queries.forEach(run::compare);
        run.tally().conclude("streamed");
    }

    @Test
    void givesTheStockDriversAnswersOnMysql() throws SQLException {
        SideBySide run = SideBySide.onOneSource("FoodMart", Target.MYSQL, mysql);
        FoodMart.useStandardQuotes(Target.MYSQL, run.stock());
        FoodMart.useStandardQuotes(Target.MYSQL, run.braid());
        // MySQL has no such clause, and would reject most of the queries.
        queries.forEach(query -> run.compare(query.replaceAll(" NULLS (FIRST|LAST)", "")));
        run.tally().conclude("streamed");
    }

    /** The fact tables stay in PostgreSQL, and all others are in MySQL. */
    @Test
    void givesPostgresAnswersAcrossDatabases() throws SQLException {
        Pattern dimension = Pattern.compile(TABLES.stream()
                .filter(table -> !table.contains("_fact_") && !table.equals("salary"))
                .collect(Collectors.joining(
                        "|", "(?i)(\\bfrom\\s+|\\bjoin\\s+|,\\s*(?=\"\\w+\" (?:as )?\"))(\"(?:", ")\")(?!\\.)")));
        SideBySide run = SideBySide.split("FoodMart", postgres, mysql);
        for (String query : queries) {
            run.compareAcross(query, dimension.matcher(query).replaceAll("$1my." + mysql.name() + ".$2"));
        }
        Tally tally = run.tally();
        tally.conclude("federated");
        int accepted = tally.total() - tally.get(SideBySide.REJECTED);
        assertThat(tally.get("federated")).isGreaterThanOrEqualTo((int) (accepted * LEAST_ANSWERED));
    }
}
