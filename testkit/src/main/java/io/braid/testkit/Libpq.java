package io.braid.testkit;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Commands for PostgreSQL's own client programs, such as {@code psql}. */
public final class Libpq {
    private Libpq() {}

    public static List<String> command(String program, String... arguments) throws IOException {
        return Stream.concat(Stream.of(LocalPostgres.program(program).toString()), Stream.of(arguments))
                .toList();
    }

    public static ProcessBuilder process(JdbcUrl url, String program, String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command(program, arguments));
        builder.environment().putAll(environment(url));
        return builder;
    }

    /** The variables by which they, and most other clients, find a database. */
    public static Map<String, String> environment(JdbcUrl url) {
        return Map.of(
                "PGHOST", url.host(),
                "PGPORT", String.valueOf(url.port()),
                "PGDATABASE", url.database(),
                "PGUSER", url.parameter("user"),
                "PGPASSWORD", url.parameter("password"),
                "PGCLIENTENCODING", "UTF8");
    }
}
