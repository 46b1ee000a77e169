package io.braid.it.drivers;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.testkit.JdbcUrl;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The range join in memory, on drivers whose results do not scroll or whose statements cannot be cancelled. */
class EmbeddedSourcesIT {
    private static final String JOIN =
            "SELECT p.spot, r.name, r.price, r.since, r.lo FROM points p LEFT JOIN ranges r ON p.spot BETWEEN r.lo AND r.hi";

    @TempDir
    private Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:sqlite:DIR/db", "jdbc:duckdb:DIR/db", "jdbc:derby:DIR/db;create=true"})
    void givesTheSourcesRows(String template) throws SQLException {
        String url = template.replace("DIR", directory.toString());
        Properties properties = new Properties();
        properties.setProperty("braid.snapshot", "none");
        try (Connection stock = DriverManager.getConnection(url)) {
            Sql.execute(
                    stock,
                    "CREATE TABLE ranges (lo INTEGER, hi INTEGER, name VARCHAR(9), price DECIMAL(9, 2), since DATE)",
                    "INSERT INTO ranges VALUES (1, 10, '12', 1234567.89, '2025-03-01'), (8, 20, NULL, NULL, NULL), (30, 40, 'far', 0.5, '1999-12-31')",
                    "CREATE TABLE points (spot INTEGER)",
                    "INSERT INTO points VALUES (1), (9), (25), (40), (NULL)");
            try (Connection braid = DriverManager.getConnection(JdbcUrl.throughBraid(url), properties);
                    PlanLog log = PlanLog.open()) {
                ResultSet bystander = braid.createStatement().executeQuery("SELECT spot FROM points");
                assertThat(bystander.next()).isTrue();

                assertThat(Sql.query(braid, JOIN, EmbeddedSourcesIT::values))
                        .containsExactlyInAnyOrderElementsOf(Sql.query(stock, JOIN, EmbeddedSourcesIT::values));
                assertThat(log.last()).contains("\nRangeJoin outer");
                braid.createStatement().executeQuery(JOIN).close();

                assertThat(Sql.rows(bystander)).hasSize(4);
            }
        }
    }

    private static List<List<Object>> values(ResultSet result) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        while (result.next()) {
            rows.add(Arrays.asList(
                    result.getObject("name"),
                    result.getBigDecimal(3),
                    result.getObject(3) == null ? null : result.getDouble(3),
                    result.getObject(4),
                    result.getLong(5),
                    result.wasNull(),
                    Sql.row(result)));
        }
        return rows;
    }
}
