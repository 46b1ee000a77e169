package io.braid.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A range join over {@code hits}, {@code geo} and the tables that are made from them. */
public record RangeQuery(String name, String sql) {
    /** The files of queries, which each engine has in its own SQL. */
    public enum Suite {
        BI_SHAPES,
        SLOW_AS_TYPED,
        ROUNDABOUT,
        FAST_AS_TYPED
    }

    public static List<RangeQuery> all(Suite suite, Engine engine) throws IOException {
        return Stream.of(read(engine, suite.name().replace('_', '-')).split("-- name: ", -1))
                .skip(1)
                .map(entry -> entry.split("\n", 2))
                .map(parts -> new RangeQuery(parts[0], parts[1]))
                .toList();
    }

    /** Makes and analyses the other tables. */
    public static void setUp(Engine engine, Connection connection) throws IOException, SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : Pattern.compile(";(\n|$)")
                    .splitAsStream(read(engine, "setup").strip())
                    .toList()) {
                statement.execute(sql);
                Matcher table = Pattern.compile("CREATE TABLE (\\S+)").matcher(sql);
                if (table.find()) {
                    statement.execute((engine == Engine.POSTGRES ? "VACUUM (FREEZE, ANALYZE) " : "ANALYZE TABLE ")
                            + table.group(1));
                }
            }
        }
    }

    /** Whether it makes the table {@code result}, in place of returning rows. */
    public boolean writes() {
        return sql.startsWith("CREATE");
    }

    @Override
    public String toString() {
        return name;
    }

    private static String read(Engine engine, String name) throws IOException {
        try (InputStream file = RangeQuery.class.getResourceAsStream(
                ("/range-joins/" + engine + "/" + name + ".sql").toLowerCase(Locale.ROOT))) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
