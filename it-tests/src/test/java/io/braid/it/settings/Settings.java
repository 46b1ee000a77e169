package io.braid.it.settings;

import io.braid.it.Database;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One of the files in {@code resources/settings}. */
public record Settings(List<Value> values, List<String> others) {
    /** A value that is worth trying, as {@code SET} takes it. */
    public record Value(String name, String sql) {
        public String assignment() {
            return name + " = " + sql;
        }

        /** Servers differ in the settings and the values that they have. */
        public boolean isTakenBy(Database database) throws SQLException {
            try (Connection connection = database.stock();
                    Statement statement = connection.createStatement()) {
                return !statement.execute("SET " + assignment());
            } catch (SQLException unknown) {
                return false;
            }
        }

        @Override
        public String toString() {
            return assignment();
        }
    }

    public static Settings of(Target target) {
        try (InputStream file =
                Settings.class.getResourceAsStream(target.choose("/settings/postgres.txt", "/settings/mysql.txt"))) {
            List<String> lines = new String(file.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .toList();
            return new Settings(
                    lines.stream()
                            .map(line -> line.split(" = ", 2))
                            .filter(parts -> parts.length == 2)
                            .map(parts -> new Value(parts[0], parts[1]))
                            .toList(),
                    lines.stream()
                            .filter(line -> !line.contains(" = "))
                            .flatMap(line -> Stream.of(line.split(" ", -1)))
                            .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A database's URL, with which each connection starts with these values. */
    public static JdbcUrl atLogin(Target target, Database database, List<Value> values) {
        String options = values.stream()
                .map(value -> target.choose(
                        "-c " + value.name + "=" + value.sql.replace("'", ""), value.name + "=" + value.sql))
                .collect(Collectors.joining(target.choose(" ", ",")));
        return JdbcUrl.parse(database.url())
                .withParameter(
                        target.choose("options", "sessionVariables"),
                        URLEncoder.encode(options, StandardCharsets.UTF_8));
    }

    public static boolean letsStockDriverIn(JdbcUrl url) {
        try (Connection stock = url.connect()) {
            return stock.getTransactionIsolation() != Connection.TRANSACTION_NONE;
        } catch (SQLException refused) {
            return false;
        }
    }

    /** Up to three values that the server takes. With a limit on rows, it would be open which rows a query gives. */
    public List<Value> draw(Random random, Database database) throws SQLException {
        List<Value> drawn = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            Value value = values.get(random.nextInt(values.size()));
            if (!value.name.equals("sql_select_limit") && value.isTakenBy(database)) {
                drawn.add(value);
            }
        }
        return drawn;
    }

    boolean names(String setting) {
        return others.contains(setting) || values.stream().anyMatch(value -> value.name.equals(setting));
    }

    boolean hasStarFor(String setting) {
        return others.stream()
                .anyMatch(name -> name.endsWith("*") && setting.startsWith(name.substring(0, name.length() - 1)));
    }
}
