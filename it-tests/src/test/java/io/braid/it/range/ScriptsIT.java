package io.braid.it.range;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.braid.it.Answer;
import io.braid.it.Database;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Tally;
import io.braid.it.Target;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the scripts in {@code resources/range} on two databases, one through Braid, and compares them after each line. After {@code -->} a line
 * has a pattern that Braid's plan must match. {@code -Dcase=TEXT} chooses the scripts that have this in their title.
 */
class ScriptsIT {
    private static final String[] TABLES = {
        "CREATE TABLE geo (lo int, hi int, c varchar(20), w int)",
        "INSERT INTO geo VALUES (0, 9, 'a', 3), (10, 19, 'b', 7), (20, 29, 'c', 9)",
        "CREATE TABLE hits (id int PRIMARY KEY, ip int)",
        "INSERT INTO hits VALUES (1, 1), (2, 11), (3, 21), (4, 40)"
    };
    private static final String JOIN = "FROM hits h JOIN geo g ON h.ip BETWEEN g.lo AND g.hi";

    @ParameterizedTest(name = "{argumentSetName}")
    @MethodSource("scripts")
    void givesTheStockDriversAnswers(Target target, List<String> lines) throws SQLException {
        Tally tally = new Tally(target + " " + lines.get(0));
        try (Database expected = target.database(TABLES);
                Database actual = target.database(TABLES)) {
            Connection stock = expected.stock();
            Connection braid = RangeTables.eager(actual);
            for (String line : lines.subList(1, lines.size())) {
                String[] parts = line.replace("$JOIN", JOIN).split(" --> ", 2);
                String sql = parts[0].replaceFirst("^\\[\\w+] ", "");
                if (!sql.equals(parts[0]) && !isAvailable(line.substring(1, line.indexOf(']')), target)) {
                    continue;
                }
                Step wanted = Step.of(stock, sql.replaceAll(" WITH \\('[^)]*\\)", ""), expected);
                // A write that runs as typed logs no plan.
                String foreseen = parts.length > 1 && sql.matches("(WITH|UPDATE|DELETE|MERGE|CREATE) .*")
                        ? Sql.explain(braid, sql)
                        : "";
                Step got = Step.of(braid, sql, actual);
                String plan = got.plan.isEmpty() ? foreseen : got.plan;
                tally.count("run");
                if (!got.outcome.equals(wanted.outcome) || wanted.outcome.startsWith("failed")) {
                    tally.fault(sql, got.outcome + ", not " + wanted.outcome + "\n" + plan);
                } else if (parts.length > 1
                        && !Pattern.compile(parts[1]).matcher(plan).find()) {
                    tally.fault(sql, "no " + parts[1] + " in " + plan);
                }
            }
        }
        tally.conclude("run");
    }

    /** A line may start with what it needs, in square brackets: a server, a driver, or the oldest version of PostgreSQL. */
    private static boolean isAvailable(String need, Target target) {
        return switch (need) {
            case "mysql" -> Target.hasOracleMysql();
            case "connectorj" -> target == Target.MYSQL;
            default -> Target.postgresVersion() >= Integer.parseInt(need);
        };
    }

    /** What a line gave: its columns and sorted rows, a count, or an error. {@code $DB} in it is its database. */
    private record Step(String outcome, String plan) {
        static Step of(Connection connection, String line, Database database) {
            String sql = line.replace("$DB", database.name());
            if (sql.matches("(SELECT|WITH|TABLE|SHOW) (?!.*INSERT INTO).*")) {
                Answer answer = Answer.of(connection, sql);
                return new Step(
                        answer.failed()
                                ? failure(answer.error())
                                : answer.types() + " "
                                        + answer.rows().stream()
                                                .map(String::valueOf)
                                                .sorted()
                                                .toList(),
                        answer.plan());
            }
            try (PlanLog log = PlanLog.open()) {
                try (Statement statement = connection.createStatement()) {
                    return new Step(
                            statement.execute(sql)
                                    ? Sql.rows(statement.getResultSet()).stream()
                                            .sorted()
                                            .toList()
                                            .toString()
                                    : statement.getUpdateCount() + " changed",
                            log.last());
                } catch (SQLException e) {
                    return new Step(failure(e), log.last());
                }
            }
        }

        private static String failure(SQLException e) {
            return "failed with " + e.getSQLState() + " " + e.getMessage();
        }
    }

    static List<Arguments> scripts() throws IOException {
        List<Arguments> runs = new ArrayList<>();
        for (Target target : List.of(Target.POSTGRES, Target.MYSQL, Target.MARIADB)) {
            for (String file : List.of("both", target.choose("postgres", "mysql"))) {
                try (InputStream text =
                        requireNonNull(ScriptsIT.class.getResourceAsStream("/range/" + file + ".sql"))) {
                    for (String script : new String(text.readAllBytes(), StandardCharsets.UTF_8).split("\n\n", -1)) {
                        List<String> lines = script.lines().toList();
                        if (lines.get(0).contains(System.getProperty("case", ""))) {
                            runs.add(argumentSet(target + " " + lines.get(0), target, lines));
                        }
                    }
                }
            }
        }
        return runs;
    }
}
