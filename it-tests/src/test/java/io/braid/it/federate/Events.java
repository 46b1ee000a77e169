package io.braid.it.federate;

import io.braid.it.Database;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Accounts and incidents in the own database, and the same events there and in the catalog {@code app}, which is the other kind of server. */
record Events(Target target, Database own, Database other) implements AutoCloseable {
    static final int COUNT = 3_000;

    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss");

    static Events create(Target target) throws SQLException {
        Target source = target.choose(Target.MYSQL, Target.POSTGRES);
        Database own = target.database(events(target));
        own.execute(
                "CREATE TABLE accounts (id int PRIMARY KEY, segment varchar(10), fee decimal(6, 2))",
                rows("accounts", 60, i -> "%d, %s, %d.25".formatted(i, i % 11 == 0 ? "NULL" : "'s" + i % 4 + "'", i)),
                "CREATE TABLE incidents (id int PRIMARY KEY, began %1$s, ended %1$s)"
                        .formatted(target.choose("timestamp", "datetime")),
                rows("incidents", 20, i -> i + ", " + time(140 * i) + ", " + (i == 7 ? "NULL" : time(140 * i + 9))),
                "CREATE TABLE period AS SELECT DATE '2025-03-01' AS first_day, DATE '2025-04-01' AS next_day",
                target.choose("ANALYZE", "ANALYZE TABLE accounts, incidents, period, events"));
        return new Events(target, own, source.database(events(source)));
    }

    Connection braid(String... more) throws SQLException {
        return own.braid(Stream.concat(Stream.of("braid.catalog.app.url", other.url()), Stream.of(more))
                .toArray(String[]::new));
    }

    @Override
    public void close() throws SQLException {
        try (own) {
            other.close();
        }
    }

    /** They run through both changes of the clock in 2025. Some kinds differ only in letter case or a trailing space. */
    private static String[] events(Target target) {
        List<String> kinds = List.of("'view'", "'view'", "'error'", "'Error'", "'view '", "NULL", "'login'");
        return new String[] {
            "CREATE TABLE events (id int PRIMARY KEY, account int, kind varchar(10), ms int, price decimal(8, 2), day date, at %s NOT NULL, seen %s NULL)"
                    .formatted(target.choose("timestamp(0)", "datetime"), target.choose("timestamptz(0)", "timestamp")),
            target.choose("SET TimeZone = 'UTC'", "SET time_zone = '+00:00'"),
            rows(
                    "events",
                    COUNT,
                    i -> String.join(
                            ", ",
                            String.valueOf(i),
                            i % 50 == 0 ? "NULL" : String.valueOf(i / 3 % 70),
                            kinds.get(i % 7),
                            i % 13 == 0 ? "NULL" : String.valueOf(i * 37 % 101),
                            i % 17 + ".5",
                            time(i).substring(0, "'2025-01-01".length()) + "'",
                            time(i),
                            i % 19 == 0 ? "NULL" : time(i))),
            "CREATE INDEX by_time ON events (at)",
            target.choose("ANALYZE events", "ANALYZE TABLE events")
        };
    }

    private static String time(int event) {
        return "'"
                + LocalDateTime.of(2025, 1, 1, 0, 0).plusMinutes(173L * event).format(SECONDS) + "'";
    }

    private static String rows(String table, int count, IntFunction<String> values) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(values)
                .collect(Collectors.joining("), (", "INSERT INTO " + table + " VALUES (", ")"));
    }
}
