package io.braid.it.corpus;

import io.braid.it.Database;
import io.braid.it.Split;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** BI queries that we did not write. */
@Timeout(value = 6, unit = TimeUnit.HOURS)
class FoodMartIT {
    private static final int SAMPLE = 47;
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

    /** The fact tables are the connection's own, and all others are in the other database. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void givesTheOwnServersAnswersAcrossDatabases(Target target) throws SQLException {
        Pattern dimension = Pattern.compile(TABLES.stream()
                .filter(table -> !table.contains("_fact_") && !table.equals("salary"))
                .collect(Collectors.joining(
                        "|", "(?i)(\\bfrom\\s+|\\bjoin\\s+|,\\s*(?=\"\\w+\" (?:as )?\"))(\"(?:", ")\")(?!\\.)")));
        Tally tally = new Tally("FoodMart split on " + target);
        Split run = new Split(
                target.choose(postgres, mysql),
                target.choose(mysql, postgres),
                tally,
                target.choose("SELECT 1", FoodMart.STANDARD_QUOTES));
        for (String typed : queries) {
            String query = target.choose(typed, typed.replaceAll(" NULLS (FIRST|LAST)", ""));
            String split =
                    dimension.matcher(query).replaceAll("$1other." + target.choose(mysql.name(), "public") + ".$2");
            if (!split.equals(query)) {
                run.compare(query, split);
            }
        }
        Split.conclude(tally);
    }
}
