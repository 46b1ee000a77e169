package io.braid.it.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.braid.it.Database;
import io.braid.it.Target;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The table {@code samples}: a column for each line of a file in {@code types}, which gives a type and its values, and
 * then {@code id}. Where a line has no more values the column is NULL, and so is all of the last row.
 */
public final class SampleTable {
    static final int ROWS = 4;

    private final Target target;
    private final List<List<String>> lines;

    public SampleTable(Target target) throws IOException {
        this.target = target;
        try (InputStream file =
                getClass().getResourceAsStream(target.choose("/types/postgres.txt", "/types/mysql.txt"))) {
            this.lines = new String(file.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> line.startsWith("numeric") && Target.postgresVersion() < 14
                            ? line.replace("'-Infinity'", "-1e100")
                            : line)
                    .map(line -> List.of(line.split(" \\| ", -1)))
                    .toList();
        }
    }

    public List<String> types() {
        return lines.stream().map(line -> line.get(0)).toList();
    }

    /** Creates a database with the table, and then runs more statements in it. */
    public Database create(String... more) throws SQLException {
        List<String> statements = new ArrayList<>(target.choose(
                List.of(
                        "CREATE TYPE mood AS ENUM ('sad', E'so\\tso')",
                        "CREATE TYPE pair AS (a int, b text)",
                        "CREATE DOMAIN positive AS int CHECK (VALUE > 0)"),
                List.of("SET sql_mode = ''")));
        statements.add(IntStream.range(0, lines.size())
                .mapToObj(column -> "c" + column + " " + lines.get(column).get(0))
                .collect(joining(", ", "CREATE TABLE samples (", ", id INT PRIMARY KEY)")));
        IntStream.rangeClosed(1, ROWS).mapToObj(this::insert).forEach(statements::add);
        statements.addAll(List.of(more));
        return target.database(statements.toArray(String[]::new));
    }

    private String insert(int id) {
        return lines.stream()
                .map(line -> id < line.size() ? line.get(id) : "NULL")
                .collect(joining(", ", "INSERT INTO samples VALUES (", ", " + id + ")"));
    }
}
