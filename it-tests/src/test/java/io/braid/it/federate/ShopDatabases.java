package io.braid.it.federate;

import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A made-up shop: its application in MySQL, its warehouse in PostgreSQL, and on each server a copy of the other's tables. */
final class ShopDatabases implements AutoCloseable {
    private static final Pattern SIZE =
            Pattern.compile("(?<!\\* 31\\) % |\\d)(200000|300000|20000|30000|8000|19999)\\b");

    final Database postgres;
    final Database mysql;
    final Database mysqlCopies;

    /** With {@code -Dshop.shrink=1} it has its full size. */
    ShopDatabases() throws SQLException, IOException {
        int shrink = Integer.getInteger("shop.shrink", 20);
        UnaryOperator<String> shrunk = script ->
                SIZE.matcher(script).replaceAll(size -> String.valueOf(Integer.parseInt(size.group()) / shrink));
        postgres = Target.POSTGRES.database(shrunk.apply(text("setup-postgres")), "CREATE SCHEMA shop");
        // Only MariaDB has tables of numbers.
        String application = shrunk.apply(text("setup-mysql"))
                .replaceAll("(?m)^(--|CREATE DATABASE|USE).*", "")
                .replaceAll("seq_1_to_(\\d+)", "numbers WHERE seq <= $1");
        mysql = Target.MYSQL.database(Stream.concat(
                        Stream.of(
                                "ALTER DATABASE CHARACTER SET utf8mb4",
                                "CREATE TABLE numbers (seq BIGINT PRIMARY KEY)",
                                "INSERT INTO numbers VALUES (1)"),
                        Stream.concat(
                                IntStream.iterate(1, rows -> rows < 200_000 / shrink, rows -> 2 * rows)
                                        .mapToObj(rows -> "INSERT INTO numbers SELECT seq + " + rows + " FROM numbers"),
                                Stream.of(application.split(";\n", -1)).filter(statement -> !statement.isBlank())))
                .toArray(String[]::new));
        mysqlCopies = Target.MYSQL.database("ALTER DATABASE CHARACTER SET utf8mb4");
        try (Connection warehouse = postgres.stock("reWriteBatchedInserts", "true");
                Connection shop = mysql.stock("rewriteBatchedStatements", "true")) {
            for (String table : List.of("users", "categories", "products", "orders", "SupportTicket", "active_users")) {
                TableCopies.copy(shop, table, warehouse, "shop");
            }
            for (String table : List.of("dim_customer", "fact_orders", "events", "fx_rates", "SalesTarget")) {
                TableCopies.copy(warehouse, table, shop, mysqlCopies.name());
            }
            Sql.execute(warehouse, "CREATE INDEX ON shop.orders (user_id)");
            Sql.execute(
                    shop,
                    "CREATE INDEX a ON " + mysqlCopies.name() + ".fact_orders (customer_id)",
                    "CREATE INDEX a ON " + mysqlCopies.name() + ".events (user_uuid)",
                    "CREATE INDEX a ON " + mysqlCopies.name() + ".dim_customer (public_id)");
        }
    }

    /** The queries of these files, by their names. */
    static Map<String, String> queries(String... files) throws IOException {
        Map<String, String> queries = new LinkedHashMap<>();
        for (String file : files) {
            Pattern.compile("(?s)-- name: (\\S+)\n(.*?);\n")
                    .matcher(text(file))
                    .results()
                    .forEach(query -> queries.put(query.group(1), query.group(2)));
        }
        return queries;
    }

    String across(String query) {
        return query.replaceAll("\\bshop\\.", mysql.name() + ".");
    }

    String onCopies(String query) {
        return query.replace("app.shop.", "shop.").replaceAll("`?dw`?\\.`?public`?\\.", mysqlCopies.name() + ".");
    }

    @Override
    public void close() throws SQLException {
        try (postgres;
                mysql) {
            mysqlCopies.close();
        }
    }

    private static String text(String name) throws IOException {
        try (InputStream file = ShopDatabases.class.getResourceAsStream("/shop/" + name + ".sql")) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
