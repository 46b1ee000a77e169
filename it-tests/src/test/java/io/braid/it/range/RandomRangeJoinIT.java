package io.braid.it.range;

import static io.braid.it.Outcome.sameAs;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.OnAllTargets;
import io.braid.it.OnServers;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Tally;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Each way of running a range join against the source's own nested loop, on random types, bounds and join kinds. */
class RandomRangeJoinIT {
    private static final int JOINS_PER_KEY = 15;

    // PostgreSQL's last dates are no timestamps, and the statement then runs as typed.
    private static final String FAILING_IMAGE = "RangeJoin rewritten: .*(SQLState 22008|date out of range)";

    private final Random random = new Random(1);

    @OnAllTargets
    void inMemory(Target target) throws SQLException {
        check(target, KeyColumns.inMemory(target), "0", () -> new RandomJoin(random).next(), "RangeJoin (inner|outer)");
    }

    @OnServers
    void rewritten(Target target) throws SQLException {
        check(
                target,
                KeyColumns.atSource(target),
                "0",
                () -> new RandomJoin(random).nested(),
                "Rewrite (postgresql|mysql)|" + FAILING_IMAGE);
    }

    @OnServers
    void asTyped(Target target) throws SQLException {
        check(
                target,
                KeyColumns.inMemory(target).subList(0, 2),
                "",
                () -> new RandomJoin(random).nested(),
                "RangeJoin: (as typed|the source is fast enough)");
    }

    /** Whichever way Braid takes, the answer is the same. {@code -Djoins.seed=N} gives other joins. */
    @OnServers
    void everyTypeUnderAnyNameAndSetting(Target target) throws SQLException {
        Random seeded =
                new Random(Long.getLong("joins.seed", 1) * 31 + target.name().hashCode());
        RandomJoin joins = new RandomJoin(seeded);
        Tally tally = new Tally(target + " every type");
        try (Database database = target.database()) {
            Connection owner = database.stock();
            Sql.execute(owner, target.choose(KeyColumns.ADDED_TYPES, "SET sql_mode = ''"));
            for (KeyColumns key : KeyColumns.ofEveryType(target)) {
                key.fill(owner, seeded);
                try (Disguise disguise = new Disguise(target, database, seeded)) {
                    for (String sql : List.of(
                            joins.next(),
                            joins.nested(),
                            joins.merged(),
                            joins.carrying(),
                            joins.lookup(),
                            joins.lookup())) {
                        disguise.check(sql + " /* " + key + " */", tally);
                    }
                }
            }
        }
        tally.conclude("rewritten", "written out", "joined in memory");
    }

    /** Enough rows that there are many buckets, and intervals that span from none of them to all. */
    @OnServers
    void rewrittenOverIntervalsOfEveryLength(Target target) throws SQLException {
        try (Database database = target.database(
                "CREATE TABLE points (id INT PRIMARY KEY, k INT, x INT, y INT)",
                "CREATE TABLE ranges (id INT PRIMARY KEY, k INT, lo INT, hi INT)",
                intervals("points", 600),
                intervals("ranges", 400),
                target.choose("ANALYZE", "ANALYZE TABLE points, ranges"))) {
            Connection stock = database.stock();
            Connection braid = database.braid("braid.threshold", "0");
            for (int run = 0; run < 4 * JOINS_PER_KEY; run++) {
                compare(stock, braid, new RandomJoin(random).nested()).assertRan("Rewrite ");
            }
        }
    }

    /** For a subquery's column, MariaDB names the table or the alias, and MySQL the database or none, according to whether the plan uses a temporary table. */
    private static Outcome compare(Connection stock, Connection braid, String sql) throws SQLException {
        if (!sql.contains(" BY ") || !sql.contains("(SELECT")) {
            return sameAs(stock, braid, sql);
        }
        Outcome expected = Outcome.of(stock, sql);
        Outcome actual = Outcome.of(braid, sql);
        boolean isMySql = stock.getMetaData().getDatabaseProductVersion().matches("[89]\\..*");
        UnaryOperator<String> byAlias = metadata -> metadata.replaceAll("table=(.)\\w*", "table=$1")
                .replaceAll(isMySql ? "catalog=\\w*(?= schema= table=[pr])" : "^$", "");
        Function<Outcome, List<String>> rows = sql.contains("ORDER BY") ? Outcome::rows : Outcome::sortedRows;
        assertThat(rows.apply(actual)).as(actual.plan()).isEqualTo(rows.apply(expected));
        assertThat(byAlias.apply(actual.metadata())).as(actual.plan()).isEqualTo(byAlias.apply(expected.metadata()));
        return actual;
    }

    private String intervals(String table, int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(id -> {
                    int start = random.nextInt(1 << 16);
                    int length = random.nextInt(1 << random.nextInt(1 + random.nextInt(17))) - 2;
                    return "(" + id + ", " + id % 3 + ", " + start + ", "
                            + (id % 97 == 0 ? "NULL" : String.valueOf(start + length)) + ")";
                })
                .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", ""));
    }

    private void check(Target target, List<KeyColumns> keys, String threshold, Supplier<String> statements, String plan)
            throws SQLException {
        String settings = target.choose("SET TIME ZONE 'Europe/Berlin'", "SET sql_mode = '', time_zone = '+01:00'");
        try (Database database = target.database()) {
            Connection stock = database.stock();
            Connection braid = database.braid(
                    "braid.threshold", threshold, "braid.snapshot", target == Target.H2 ? "none" : "auto");
            Sql.execute(stock, settings);
            Sql.execute(braid, settings);
            for (KeyColumns key : keys) {
                key.fill(stock, random);
                Sql.execute(stock, target.choose("ANALYZE", "ANALYZE TABLE points, ranges"));
                int rows = 0;
                for (int run = 0; run < JOINS_PER_KEY; run++) {
                    String sql = statements.get() + " -- " + key;
                    Outcome outcome = compare(stock, braid, sql);
                    assertThat(outcome.plan()).as(sql).containsPattern(plan);
                    rows += outcome.rows().size();
                }
                assertThat(rows).isPositive();
            }
        }
    }
}
