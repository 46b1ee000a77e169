package io.braid.it.corpus;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Mondrian's FoodMart: its tables, and the queries that a BI engine wrote for them. Both come from Maven. */
final class FoodMart {
    static final String STANDARD_QUOTES = "SET sql_mode = 'ANSI_QUOTES,PIPES_AS_CONCAT'";

    private static final Pattern STATEMENT = Pattern.compile(
            "(?:CREATE MEMORY TABLE|CREATE .*INDEX .* ON|INSERT INTO) (?:\"foodmart\"\\.)?\"(\\w+)\"(.*)");
    private static final int ROWS_PER_INSERT = 2_000;

    private FoodMart() {}

    static List<String> queries(int stride) throws IOException {
        JsonMapper json = JsonMapper.builder()
                .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
                .build();
        List<String> all = new ArrayList<>();
        try (var parser = json.createParser(FoodMart.class.getResourceAsStream("/queries.json"))) {
            while (parser.nextToken() != null) {
                if ("sql".equals(parser.currentName())) {
                    all.add(parser.nextTextValue());
                }
            }
        }
        return IntStream.iterate(0, i -> i < all.size(), i -> i + stride)
                .mapToObj(all::get)
                .toList();
    }

    /** Makes a database with the tables that the queries mention, and returns their names in {@code tables}. */
    static Database load(Target target, List<String> queries, Set<String> tables) throws SQLException, IOException {
        Set<String> mentioned = queries.stream()
                .flatMap(query -> Stream.of(query.split("\"", -1)))
                .collect(Collectors.toSet());
        Map<String, List<String>> rows = new LinkedHashMap<>();
        List<String> indexes = new ArrayList<>();
        Database database = target.database();
        try (Connection connection = database.stock();
                BufferedReader script = new BufferedReader(new InputStreamReader(
                        FoodMart.class.getResourceAsStream("/foodmart.script"), StandardCharsets.UTF_8))) {
            useStandardQuotes(target, connection);
            for (String line : script.lines().toList()) {
                Matcher parts = STATEMENT.matcher(line.replace("\"foodmart\".", ""));
                if (!parts.matches() || !mentioned.contains(parts.group(1))) {
                    continue;
                }
                if (line.startsWith("INSERT")) {
                    rows.get(parts.group(1)).add(parts.group(2).substring(" VALUES".length()));
                } else if (line.startsWith("CREATE MEMORY")) {
                    rows.put(parts.group(1), new ArrayList<>());
                    String columns = parts.group(2)
                            .replace(" DOUBLE", " DOUBLE PRECISION")
                            .replace(" TIMESTAMP", target.choose(" TIMESTAMP", " DATETIME"));
                    Sql.execute(connection, "CREATE TABLE \"" + parts.group(1) + "\"" + columns);
                } else {
                    indexes.add(parts.group());
                }
            }
            for (Map.Entry<String, List<String>> table : rows.entrySet()) {
                insert(connection, table.getKey(), table.getValue());
            }
            Sql.execute(connection, indexes.toArray(String[]::new));
            for (String table : rows.keySet()) {
                Sql.execute(connection, target.choose("ANALYZE \"", "ANALYZE TABLE \"") + table + "\"");
            }
        }
        tables.addAll(rows.keySet());
        return database;
    }

    static void useStandardQuotes(Target target, Connection connection) throws SQLException {
        if (target != Target.POSTGRES) {
            Sql.execute(connection, STANDARD_QUOTES);
        }
    }

    private static void insert(Connection connection, String table, List<String> rows) throws SQLException {
        for (int from = 0; from < rows.size(); from += ROWS_PER_INSERT) {
            String values = String.join(",", rows.subList(from, Math.min(rows.size(), from + ROWS_PER_INSERT)));
            Sql.execute(connection, "INSERT INTO \"" + table + "\" VALUES " + values);
        }
    }
}
