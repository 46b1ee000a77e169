package io.braid.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** All that one run of a query gave. The plan is empty if the connection is the stock driver's. */
public record Outcome(List<String> rows, String metadata, List<String> warnings, String plan) {
    private static final Pattern HINTS = Pattern.compile("(?i) WITH \\('[^)]*\\)");

    public static Outcome of(Connection connection, String sql, Object... parameters) throws SQLException {
        try (PlanLog log = PlanLog.open()) {
            return Sql.query(connection, sql, result -> read(result, log), parameters);
        }
    }

    public static Outcome read(ResultSet result, PlanLog log) throws SQLException {
        List<String> warnings = new ArrayList<>();
        for (SQLWarning each = result.getStatement().getWarnings(); each != null; each = each.getNextWarning()) {
            // The server's own come only once the rows have been read, and WarningsIT has those.
            if (each.getClass() == SQLWarning.class && each.getErrorCode() == 0) {
                warnings.add(each.getMessage());
            }
        }
        String metadata = Sql.metadata(result.getMetaData());
        return new Outcome(Sql.rows(result), metadata, warnings, log.last());
    }

    /** Runs a query through Braid, and checks its rows and metadata against the stock driver's without the hints. */
    public static Outcome sameAs(Connection stock, Connection braid, String sql, Object... parameters)
            throws SQLException {
        return compare(stock, braid, sql, UnaryOperator.identity(), parameters);
    }

    /** The same, but for what MySQL takes from its plan: a computed column that goes through a temporary table is writable, a text then has no scale, and an integer another width. */
    public static Outcome sameUnderAnyPlan(Target target, Connection stock, Connection braid, String sql)
            throws SQLException {
        return compare(
                stock,
                braid,
                sql,
                metadata -> target.choose(
                        metadata,
                        metadata.replaceAll(" readOnly=.*", "")
                                .replaceAll("scale=3[19]", "scale=0")
                                .replaceAll("(table= type=4 .*) precision=.* nullable", "$1 nullable")));
    }

    private static Outcome compare(
            Connection stock, Connection braid, String sql, UnaryOperator<String> compared, Object... parameters)
            throws SQLException {
        Outcome expected = of(stock, HINTS.matcher(sql).replaceAll(""), parameters);
        Outcome actual = of(braid, sql, parameters);
        boolean ordered = sql.contains("ORDER BY");
        assertThat(ordered ? actual.rows : actual.sortedRows())
                .as("%s%n%s%n", sql, actual.plan)
                .isEqualTo(ordered ? expected.rows : expected.sortedRows());
        assertThat(compared.apply(actual.metadata))
                .as("%s%n%s%n", sql, actual.plan)
                .isEqualTo(compared.apply(expected.metadata));
        return actual;
    }

    public List<String> sortedRows() {
        return rows.stream().sorted().toList();
    }

    /** Checks that the plan has these parts, and that every hint was followed. */
    public void assertRan(String... planParts) {
        assertThat(plan).contains(planParts);
        assertThat(warnings).isEmpty();
    }

    /** Checks that a partition hint was not followed, and that the user is told why. */
    public void assertReadAloneBecause(String reason) {
        assertThat(plan).contains("Remote: ").doesNotContainPattern("Partitions: \\d");
        assertThat(warnings).singleElement().asString().contains("not followed", reason);
    }
}
