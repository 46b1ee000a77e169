package io.braid.it.serve;

import static io.braid.it.serve.TwoShops.ACROSS;
import static io.braid.it.serve.TwoShops.JOIN;
import static io.braid.it.serve.Wire.bind;
import static io.braid.it.serve.Wire.execute;
import static io.braid.it.serve.Wire.parse;
import static io.braid.it.serve.Wire.query;
import static io.braid.it.serve.Wire.sync;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Activity;
import io.braid.it.Eventually;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.serve.Wire.Request;
import io.braid.testkit.JdbcUrl;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The same messages to the server and to the front, which must answer them alike. {@code -Dwire.first=N} runs other seeds. */
class ProtocolIT {
    private static final int SEEDS = Integer.getInteger("wire.seeds", 6);
    private static final int BATCHES = 30;
    private static final List<String> STATEMENTS = List.of("", "", "a", "b");
    private static final List<String> PORTALS = List.of("", "", "p");

    private static TwoShops shops;

    @BeforeAll
    static void open() throws Exception {
        shops = TwoShops.open();
    }

    @AfterAll
    static void close() throws SQLException {
        shops.close();
    }

    static IntStream seeds() {
        int first = Integer.getInteger("wire.first", 1);
        return IntStream.range(first, first + SEEDS);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomBatchesAreAnsweredAlike(int seed) throws Exception {
        Random random = new Random(seed);
        List<List<Request>> batches = new ArrayList<>();
        for (int i = 0; i < BATCHES; i++) {
            batches.add(batch(random));
        }
        batches.add(List.of(query("ROLLBACK"), query("SELECT n FROM notes ORDER BY n")));

        assertAlike(batches);
    }

    @Test
    void aLaterErrorUndoesWhatBraidHasWrittenInTheSameBatch() throws Exception {
        String write = "INSERT INTO notes SELECT count(*)" + ACROSS;
        List<String> answers = assertAlike(List.of(
                List.of(query("DELETE FROM notes")),
                List.of(query("INSERT INTO notes VALUES (1); " + write + "; SELECT 1 / 0")),
                concat(
                        unnamed("INSERT INTO notes VALUES (2)"),
                        unnamed(write),
                        unnamed("SELECT 1 / 0"),
                        List.of(sync())),
                List.of(query("SELECT FROM notes"))));
        assertThat(answers).contains("C INSERT 0 1", "E 22012").endsWith("C SELECT 0", "Z I");
    }

    @Test
    void theUnnamedStatementOutlivesPlanning() throws Exception {
        List<Request> run = List.of(bind("", "", false, 7), execute("", 0), sync());
        for (String sql : List.of(
                "SELECT x AS planned FROM points WHERE id < $1 ORDER BY 1",
                "SELECT count(*)" + JOIN + " WHERE r.k <> $1",
                "SELECT c.name" + ACROSS + " WHERE p.id = $1")) {
            assertThat(assertAlike(List.of(List.of(parse("", sql), sync()), run, run, run)))
                    .noneMatch(answer -> answer.startsWith("E"));
        }
    }

    @Test
    void rowsAndErrorsComeAtAFlush() throws Exception {
        try (Wire front = Wire.loggedIn(shops.front().url())) {
            front.send(
                    parse("", "SELECT c.id" + ACROSS + " ORDER BY 1"),
                    bind("", "", false),
                    execute("", 2),
                    Request.of('H'));
            assertThat(front.until("s")).containsExactly("1 ", "2 ", "D 00010000000131", "D 00010000000132", "s ");
            front.send(execute("", 1), parse("", "SELECT nothing FROM crm.people"), Request.of('H'));
            assertThat(front.until("E")).containsExactly("D 00010000000133", "s ", "E 42703");
            assertThat(front.exchange(execute("", 0), sync())).containsExactly("Z I");
        }
    }

    /** libpq sends a Sync before it knows that the server wants rows, and another after them. */
    @Test
    void copyTakesRowsInEitherProtocol() throws Exception {
        Request across = query("SELECT count(*) FROM notes JOIN crm.people ON id = n");
        for (String row : List.of("7\n", "-7\n")) {
            List<Request> rows = List.of(Request.of('d', (Object) row.getBytes(UTF_8)), Request.of('c'));
            List<List<String>> answers = new ArrayList<>();
            for (JdbcUrl url : List.of(shops.directUrl(), shops.front().url())) {
                try (Wire wire = Wire.loggedIn(url)) {
                    wire.exchange(query("DELETE FROM notes"));
                    wire.send(concat(unnamed("COPY notes FROM STDIN"), List.of(sync()))
                            .toArray(Request[]::new));
                    List<String> seen = wire.until("G");
                    seen.addAll(
                            wire.exchange(concat(rows, List.of(sync(), across)).toArray(Request[]::new)));
                    seen.addAll(wire.exchange(concat(List.of(query("COPY notes FROM STDIN")), rows, List.of(across))
                            .toArray(Request[]::new)));
                    answers.add(seen);
                }
            }
            assertThat(answers.get(1)).isEqualTo(answers.get(0)).contains(row.startsWith("-") ? "E 23514" : "C COPY 1");
        }
    }

    @Test
    void noticesAndNotificationsReachAnIdleClient() throws Exception {
        try (Wire front = Wire.loggedIn(shops.front().url())) {
            assertThat(front.exchange(query("LISTEN channel; DO 'BEGIN RAISE NOTICE ''hello''; END'")))
                    .containsExactly("C LISTEN", "N 00000", "C DO", "Z I");
            shops.served().execute("NOTIFY channel, 'news'");
            assertThat(front.read()).isEqualTo("A channel news");
        }
    }

    @Test
    void aStandInFailsIfAnythingButBraidRunsIt() throws Exception {
        try (Wire front = Wire.loggedIn(shops.front().url())) {
            front.exchange(
                    query("DELETE FROM notes; INSERT INTO notes VALUES (1)"),
                    parse("purge", "DELETE FROM notes WHERE n NOT IN (SELECT id FROM crm.people)"),
                    sync());
            assertThat(front.exchange(query("EXECUTE purge"), query("SELECT FROM notes")))
                    .startsWith("E 22P02")
                    .contains("C SELECT 1");
        }
    }

    @Test
    void aStatementPreparedBySqlTakesTheNameOver() throws Exception {
        assertThat(assertAlike(List.of(
                        List.of(parse("a", "SELECT count(*) FROM crm.people"), sync()),
                        List.of(query("DEALLOCATE a"), query("PREPARE a AS SELECT 5")),
                        List.of(bind("", "a", false), execute("", 0), sync()))))
                .contains("D 00010000000135");
    }

    @Test
    void aQueryAfterAnErrorIsSkippedUpToTheSync() throws Exception {
        try (Wire front = Wire.loggedIn(shops.front().url())) {
            front.send(parse("", "nonsense"), Request.of('H'));
            assertThat(front.read()).isEqualTo("E 42601");
            front.send(query("SELECT 1"), sync());

            assertThat(front.until("Z")).containsExactly("Z I");
            assertThat(front.exchange(query("SELECT"))).contains("C SELECT 1");
        }
    }

    @Test
    void aStatementInAnotherEncodingIsPreparedAgainAsItWasSent() throws Exception {
        byte[] latin = "SELECT ascii('é')\0".getBytes(StandardCharsets.ISO_8859_1);
        List<Request> run = List.of(bind("", "", false), execute("", 0));

        assertThat(assertAlike(List.of(
                        List.of(query("SET client_encoding = LATIN1")),
                        concat(
                                List.of(Request.of('P', "", latin, (short) 0)),
                                run,
                                List.of(parse("a", "SELECT crm.id FROM points crm")),
                                run,
                                List.of(sync())))))
                .filteredOn("D 000100000003323333"::equals)
                .hasSize(2);
    }

    @Test
    void aRequestTooLongToReadIsRelayed() throws Exception {
        for (String sql : List.of(
                "SELECT length('" + "x".repeat(5 << 20) + "')",
                "SELECT cardinality(ARRAY[1" + ",1".repeat(250_000) + "])")) {
            assertThat(assertAlike(List.of(List.of(query(sql)), concat(unnamed(sql), List.of(sync())))))
                    .filteredOn("C SELECT 1"::equals)
                    .hasSize(2);
        }
    }

    @Test
    void startupParametersAreTheSessionsDefaults() throws Exception {
        try (Wire front = Wire.to(shops.front().url())) {
            assertThat(front.logIn(
                            shops.front().url(), Wire.VERSION_3_0, "DateStyle", "German", "TimeZone", "Asia/Tokyo"))
                    .contains("S DateStyle German, DMY", "S TimeZone Asia/Tokyo");
            assertThat(front.exchange(query("SELECT FROM crm.people"))).containsExactly("E 42P01", "Z I");
            assertThat(front.exchange(query("SET DateStyle = ISO"), query("SELECT count(*) FROM crm.people")))
                    .contains("D 000100000003333030");
            assertThat(front.exchange(query("RESET ALL"))).contains("S DateStyle German, DMY");
        }
    }

    @ParameterizedTest
    @CsvSource({"0, SELECT pg_sleep(100)", "2, SELECT pg_sleep(100)", "2, SELECT pg_sleep(100) FROM crm.people"})
    void onlyItsOwnKeyCancelsAStatement(int minorVersion, String sql) throws Exception {
        JdbcUrl url = shops.front().url();
        Activity activity = new Activity(Target.POSTGRES, shops.served());
        try (Wire front = Wire.to(url)) {
            List<String> greeting = front.logIn(url, Wire.VERSION_3_0 + minorVersion);
            boolean hasLongKeys = Target.postgresVersion() >= 18;
            assertThat(greeting.get(0).startsWith("v")).isEqualTo(minorVersion == 2 && !hasLongKeys);
            assertThat(front.key()).hasSize(minorVersion == 2 && hasLongKeys ? 36 : 8);
            String pid = String.valueOf(ByteBuffer.wrap(front.key()).getInt());
            front.send(query(sql));
            Connection observer = shops.served().stock();
            String sleeps =
                    "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";
            Eventually.within(
                    Duration.ofSeconds(30),
                    () -> assertThat(Sql.rows(observer, sleeps)).containsExactly(pid));

            byte[] wrong = front.key();
            wrong[wrong.length - 1]++;
            Wire.cancel(url, wrong);
            assertThat(activity.running()).contains(pid);

            Wire.cancel(url, front.key());
            assertThat(front.until("Z")).endsWith("E 57014", "Z I");
            assertThat(front.exchange(query("SELECT count(*) FROM crm.people"))).contains("C SELECT 1");
        }
    }

    private static List<Request> batch(Random random) {
        if (random.nextInt(4) == 0) {
            return List.of(query(Stream.generate(() -> sql(random).replace("$1", "9"))
                    .limit(1 + random.nextInt(3))
                    .collect(Collectors.joining("; "))));
        }
        List<Request> requests = new ArrayList<>();
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            String statement = pick(random, STATEMENTS);
            int first = random.nextInt(10);
            // Braid may cost a client an unnamed portal that has run, which no driver returns to.
            String portal = first < 9 ? pick(random, PORTALS) : "p";
            String sql = sql(random);
            int[] values = sql.contains("$1") ? new int[] {random.nextInt(12)} : new int[0];
            if (first < 7) {
                requests.add(Request.of('C', 'S', statement));
                requests.add(parse(statement, sql));
            }
            if (first < 9) {
                requests.add(Request.of('C', 'P', portal));
                requests.add(bind(portal, statement, random.nextBoolean(), values));
            }
            if (random.nextBoolean()) {
                requests.add(random.nextBoolean() ? Request.of('D', 'P', portal) : Request.of('D', 'S', statement));
            }
            requests.add(execute(portal, sql.startsWith("SELECT") && random.nextInt(3) == 0 ? 2 : 0));
            if (random.nextInt(5) == 0) {
                requests.add(random.nextBoolean() ? sync() : Request.of('H'));
            }
        }
        requests.add(sync());
        return requests;
    }

    private static String sql(Random random) {
        return pick(
                random,
                List.of(
                        "BEGIN",
                        "BEGIN",
                        "COMMIT",
                        "COMMIT",
                        "ROLLBACK",
                        "SELECT 1 / ($1 % 4)",
                        "SELECT x AS c" + random.nextInt(99) + " FROM points WHERE id < $1 ORDER BY id",
                        "SELECT r.k, count(*)" + JOIN + " WHERE r.id < 40 AND r.k <> $1 GROUP BY 1 ORDER BY 1",
                        "SELECT c.name, c.paid, c.born, p.x" + ACROSS + " WHERE p.id < $1 ORDER BY p.id",
                        "SELECT sum(n), count(*) FROM notes JOIN crm.people ON id = n",
                        "INSERT INTO notes VALUES ($1 - 1)",
                        "INSERT INTO notes SELECT count(*) - 1" + ACROSS + " WHERE p.id < $1 RETURNING n",
                        "COPY (SELECT name FROM crm.people WHERE id < 3 ORDER BY id) TO STDOUT"));
    }

    /** Returns the answers, but for warnings: within a block of the front's, the server does not warn that there is none. */
    private static List<String> assertAlike(List<List<Request>> batches) throws Exception {
        List<String> all = new ArrayList<>();
        boolean wasAborted = false;
        shops.direct().execute("DELETE FROM notes");
        shops.served().execute("DELETE FROM notes");
        try (Wire direct = Wire.loggedIn(shops.directUrl());
                Wire front = Wire.loggedIn(shops.front().url())) {
            for (int i = 0; i < batches.size(); i++) {
                Request[] requests = batches.get(i).toArray(Request[]::new);
                List<String> expected = direct.exchange(requests);
                List<String> actual = front.exchange(requests);
                expected.removeIf("N 25P01"::equals);
                actual.removeIf("N 25P01"::equals);
                if (wasAborted || expected.subList(0, expected.size() - 1).contains("Z E")) {
                    // An aborted transaction cannot prepare an unnamed statement again, so a request may fail sooner.
                    Stream.of(expected, actual)
                            .forEach(answers -> answers.removeIf(answer -> answer.matches("[Etn] .*")));
                }
                assertThat(actual)
                        .as("after%n%s%n", describe(batches.subList(Math.max(0, i - 3), i + 1)))
                        .isEqualTo(expected);
                all.addAll(actual);
                wasAborted = actual.get(actual.size() - 1).equals("Z E");
            }
        }
        return all;
    }

    private static String describe(List<List<Request>> batches) {
        return batches.stream()
                .map(batch -> batch.stream()
                        .map(request ->
                                request.type() + request.fields().toString().replaceAll("(?s)(.{200}).*", "$1"))
                        .collect(Collectors.joining(" ")))
                .collect(Collectors.joining("\n"));
    }

    private static List<Request> unnamed(String sql) {
        return List.of(parse("", sql), bind("", "", false), execute("", 0));
    }

    @SafeVarargs
    private static List<Request> concat(List<Request>... parts) {
        List<Request> all = new ArrayList<>();
        for (List<Request> part : parts) {
            all.addAll(part);
        }
        return all;
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
