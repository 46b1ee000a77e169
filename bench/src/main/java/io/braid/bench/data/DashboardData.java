package io.braid.bench.data;

import static java.util.Objects.requireNonNull;

import io.braid.testkit.Engine;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Server;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** An application's 1,200,000 made events over 2025, and the analysts' tables that they are joined to. Each server gets them all. */
public final class DashboardData {
    public static final int EVENTS = 1_200_000;

    private static final String DATABASE = "braid_bench_dashboard";
    private static final int ACCOUNTS = 50_000;
    private static final int INCIDENTS = 500;
    private static final LocalDateTime START = LocalDateTime.of(2025, 1, 1, 0, 0);
    private static final Pattern NAMED = Pattern.compile("-- name: (\\S+)\\s+([^;]+);");

    private DashboardData() {}

    /** The database stays on its server, for the next run to reuse. */
    public static JdbcUrl on(Server server) throws SQLException {
        JdbcUrl url = server.url().withDatabase(DATABASE);
        if (Dataset.exists(server, DATABASE) && Loader.hasFinished(url)) {
            return url;
        }
        System.err.println("  loading the events into " + server.engine());
        server.dropDatabase(DATABASE);
        boolean isPostgres = server.engine() == Engine.POSTGRES;
        String time = isPostgres ? "timestamp" : "datetime";
        String id = isPostgres ? "bigint" : "bigint unsigned";
        try (Connection connection = server.createDatabase(DATABASE).connect();
                Statement statement = connection.createStatement()) {
            statement.execute(
                    ("CREATE TABLE events (id %1$s PRIMARY KEY, customer_id %1$s NOT NULL, event_type varchar(20) NOT NULL,"
                                    + " platform varchar(10) NOT NULL, duration_ms int, url varchar(100), occurred_at %2$s NOT NULL)")
                            .formatted(id, time));
            Inserts.insert(connection, "events", EVENTS, i -> event(i + 1));
            statement.execute("CREATE INDEX by_customer ON events (customer_id)");
            statement.execute("CREATE INDEX by_time ON events (occurred_at)");
            statement.execute(
                    "CREATE TABLE accounts (customer_id bigint PRIMARY KEY, segment %1$s, region %1$s, owner %1$s)"
                            .formatted(isPostgres ? "text" : "varchar(20)"));
            Inserts.insert(connection, "accounts", ACCOUNTS, i -> account(i + 1));
            statement.execute("CREATE TABLE incidents (id int, started_at %1$s, ended_at %1$s)".formatted(time));
            Inserts.insert(connection, "incidents", INCIDENTS, i -> incident(i + 1));
            statement.execute(
                    "CREATE TABLE report_params AS SELECT DATE '2025-11-01' AS period_start, DATE '2025-12-01' AS period_end");
            statement.execute(
                    (isPostgres ? "VACUUM ANALYZE" : "ANALYZE TABLE") + " events, accounts, incidents, report_params");
            statement.execute("CREATE TABLE " + Loader.FINISHED + " (unused INT)");
        }
        return url;
    }

    /** The queries of {@code narrow} or {@code tiles} by their names, in the forms for one engine. */
    public static Map<String, String> queries(String kind, Engine engine) throws IOException {
        String file = "/dashboard/" + kind + "-" + engine.name().toLowerCase(Locale.ROOT) + ".sql";
        try (InputStream text = requireNonNull(DashboardData.class.getResourceAsStream(file))) {
            Map<String, String> queries = new LinkedHashMap<>();
            NAMED.matcher(new String(text.readAllBytes(), StandardCharsets.UTF_8))
                    .results()
                    .forEach(query -> queries.put(query.group(1), query.group(2)));
            return queries;
        }
    }

    /** Six events in a row are one customer's. */
    private static List<?> event(int id) {
        return List.of(
                id,
                1 + crc("e" + id / 6) % ACCOUNTS,
                pick(crc(String.valueOf(id)), "login", "page_view", "page_view", "export", "api_call", "error"),
                pick(id, "web", "ios", "android"),
                crc("d" + id) % 5_000,
                "/app/" + pick(id, "home", "reports", "billing", "settings") + "?r=" + id % 100,
                START.plusSeconds(26L * id));
    }

    private static List<?> account(int id) {
        return List.of(
                id, pick(id, "SMB", "Mid", "Ent"), pick(id / 7, "AMER", "EMEA", "APAC", "LATAM"), "rep" + id % 40);
    }

    private static List<?> incident(int id) {
        LocalDateTime start = START.plusHours(17L * id);
        return List.of(id, start, start.plusMinutes(40));
    }

    private static String pick(long number, String... choices) {
        return choices[(int) (number % choices.length)];
    }

    private static long crc(String text) {
        CRC32 crc = new CRC32();
        crc.update(text.getBytes(StandardCharsets.UTF_8));
        return crc.getValue();
    }
}
