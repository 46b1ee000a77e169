package io.braid.it;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a query gave, whether rows or an error, for comparing runs of SQL that may be wrong.
 *
 * @param numeric for each column, whether it holds numbers
 * @param floating for each column, whether its last digits depend on the order of a sum
 */
public record Answer(
        List<List<String>> rows,
        String metadata,
        List<Boolean> numeric,
        List<Boolean> floating,
        SQLException error,
        String plan) {
    private static final int TIMEOUT_SECONDS = 60;
    private static final double TOLERANCE = 1e-11;
    private static final Set<Integer> FLOATS = Set.of(Types.REAL, Types.FLOAT, Types.DOUBLE);
    private static final Set<Integer> EXACT =
            Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.NUMERIC, Types.DECIMAL);

    public static Answer of(Connection connection, String sql) {
        try (PlanLog log = PlanLog.open()) {
            try (Statement statement = connection.createStatement()) {
                statement.setQueryTimeout(TIMEOUT_SECONDS);
                return read(statement.executeQuery(sql), log);
            } catch (SQLException e) {
                return new Answer(List.of(), "", List.of(), List.of(), e, log.last());
            }
        }
    }

    public boolean failed() {
        return error != null;
    }

    /** The way in which Braid ran it, from the plan that it logged. */
    public String way() {
        String step = plan.lines()
                .skip(1)
                .map(line -> line.replaceFirst("^[ +-]*", "").split("[ :]", 2)[0])
                .filter(word -> !word.equals("Limit"))
                .findFirst()
                .orElse("Forward");
        return switch (step) {
            case "Scan", "Merge" -> plan.matches("(?s).*Partitions: \\d.*") ? "partitioned" : "streamed";
            case "Filter" -> "filtered";
            case "RangeJoin" -> "joined in memory";
            case "Rewrite" -> "rewritten";
            case "Federate" -> "federated";
            case "Ship" -> plan.contains("Federate") ? "grouped locally" : "shipped";
            default -> "forwarded";
        };
    }

    /** How Braid's answer on the connection's own source departs from the stock driver's, if it does. */
    public Optional<String> differenceFrom(Answer stock, boolean ordered) {
        if (failed() || stock.failed()) {
            boolean same = failed() && stock.failed() && Objects.equals(error.getSQLState(), stock.error.getSQLState());
            return same ? Optional.empty() : Optional.of(summary() + ", not " + stock.summary());
        }
        // On MariaDB these follow from the server's own plan, which is just what Braid has changed.
        String ofThePlan = plan.matches("(?s).*(Filter: \\[.*Scan|\nRewrite) mysql.*")
                ? " (nullable|readOnly|writable|definitelyWritable)=\\w+"
                : "^$";
        if (!metadata.replaceAll(ofThePlan, "").equals(stock.metadata.replaceAll(ofThePlan, ""))) {
            List<String> mine = metadata.lines().toList();
            List<String> theirs = stock.metadata.lines().toList();
            return Optional.of("the metadata "
                    + mine.stream().filter(line -> !theirs.contains(line)).toList() + ", not "
                    + theirs.stream().filter(line -> !mine.contains(line)).toList());
        }
        return differenceInRows(stock, ordered, stock.floating);
    }

    /** As {@link #differenceFrom}, for a query across databases and one on copies of its tables. Only a column's origin may differ. */
    public Optional<String> differenceFromCopy(Answer copy, boolean ordered) {
        if (failed() || copy.failed()) {
            return differenceFrom(copy, ordered);
        }
        if (!types().equals(copy.types())) {
            return Optional.of("the columns " + types() + ", not " + copy.types());
        }
        return differenceInRows(copy, ordered, copy.floating);
    }

    /** MySQL chooses the size of a computed integer or text by its plan, and labels a subquery with its text. */
    public List<String> types() {
        return Stream.of(metadata.split("(?m)^(?=label=)", -1))
                .map(line -> line.strip()
                        .replaceAll("(?s) name=.* typeName=", " ")
                        .replaceFirst("(?is)\\(\\s*select .*(?= \\w+( UNSIGNED)? class=)", "")
                        .replaceAll(" class=.*", "")
                        .replaceAll(" (TINY|SMALL|MEDIUM|BIG)?INT(EGER)?( UNSIGNED)?$", " INTEGER")
                        .replaceAll(" ((VAR)?CHAR|(TINY|MEDIUM|LONG)?TEXT|ENUM)$", " TEXT")
                        .replaceAll(" TIMESTAMP$", " DATETIME"))
                .toList();
    }

    /** Ties may come in any order, so two orders that differ are compared again with the ties broken. */
    public static Optional<String> differenceInOrder(
            Connection stock,
            String sql,
            Connection braid,
            String throughBraid,
            Answer expected,
            Answer actual,
            BiFunction<Answer, Answer, Optional<String>> inOrder) {
        boolean sorted = sql.matches("(?is).*\\border by\\b(?:[^()]|\\([^()]*\\))*");
        if (!sorted || inOrder.apply(actual, expected).isEmpty()) {
            return Optional.empty();
        }
        String everyColumn = IntStream.rangeClosed(1, expected.numeric().size())
                .mapToObj(column -> ", " + column)
                .collect(Collectors.joining());
        return sql.matches("(?is).*\\blimit\\b[^()]*")
                ? inOrder.apply(actual, expected)
                : inOrder.apply(Answer.of(braid, throughBraid + everyColumn), Answer.of(stock, sql + everyColumn));
    }

    public String summary() {
        return failed() ? error.getSQLState() + " " + error.getMessage() : rows.size() + " rows";
    }

    private Optional<String> differenceInRows(Answer expected, boolean ordered, List<Boolean> byValue) {
        if (rows.size() != expected.rows.size() || numeric.size() != expected.numeric.size()) {
            return Optional.of(summary() + " of " + numeric.size() + " columns, not " + expected.summary());
        }
        List<List<String>> mine = ordered ? rows : sorted(rows, byValue);
        List<List<String>> theirs = ordered ? expected.rows : sorted(expected.rows, byValue);
        return IntStream.range(0, mine.size())
                .filter(row -> !IntStream.range(0, byValue.size())
                        .allMatch(
                                i -> agree(mine.get(row).get(i), theirs.get(row).get(i), byValue.get(i))))
                .mapToObj(row -> "the row " + mine.get(row) + ", not " + theirs.get(row))
                .findFirst();
    }

    private static boolean agree(String a, String b, boolean byValue) {
        if (Objects.equals(a, b) || a == null || b == null || !byValue) {
            return Objects.equals(a, b);
        }
        boolean whole = (a + b).chars().allMatch(c -> c == '-' || Character.isDigit(c));
        double x = Double.parseDouble(a);
        return !whole && Math.abs(x - Double.parseDouble(b)) <= TOLERANCE * Math.abs(x);
    }

    /** Numbers sort by their leading digits, so that those that agree end up side by side. */
    private static List<List<String>> sorted(List<List<String>> rows, List<Boolean> byValue) {
        record Keyed(String key, List<String> row) {}
        return rows.stream()
                .map(row -> new Keyed(
                        IntStream.range(0, row.size())
                                .mapToObj(i -> row.get(i) == null
                                        ? "\1"
                                        : byValue.get(i)
                                                ? Float.toString(Float.parseFloat(row.get(i)) + 0f)
                                                : row.get(i))
                                .collect(Collectors.joining("\0", "", "\0" + row)),
                        row))
                .sorted(Comparator.comparing(Keyed::key))
                .map(Keyed::row)
                .toList();
    }

    private static Answer read(ResultSet result, PlanLog log) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        String metadata = Sql.metadata(columns);
        List<Boolean> numeric = new ArrayList<>();
        List<Boolean> floating = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            floating.add(FLOATS.contains(columns.getColumnType(i))
                    && !columns.getColumnTypeName(i).equals("money"));
            numeric.add(floating.get(i - 1) || EXACT.contains(columns.getColumnType(i)));
        }
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
            String[] row = new String[numeric.size()];
            for (int i = 0; i < row.length; i++) {
                row[i] = result.getString(i + 1);
            }
            rows.add(Arrays.asList(row));
        }
        return new Answer(rows, metadata, numeric, floating, null, log.last());
    }
}
