package io.braid.it;

import static io.braid.it.Sql.execute;
import static io.braid.it.Sql.metadata;
import static io.braid.it.Sql.row;
import static io.braid.it.Sql.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/**
 * Each scenario runs with the stock driver and then with Braid, on equal databases. Its assertions must hold for
 * both, and whatever it notes, where vendors differ from each other, must be the same for both.
 */
class JdbcSurfaceIT {
    private interface Scenario {
        void run(Connection connection, List<Object> notes) throws Exception;
    }

    private static final String NAMES = "SELECT name FROM pets ORDER BY id";

    @OnServers
    void preparedStatementsBindAndRebind(Target target) throws Exception {
        compare(target, (connection, notes) -> {
            PreparedStatement select =
                    connection.prepareStatement("SELECT id, name, kg, born FROM pets WHERE kg > ? AND born < ?");
            notes.add(metadata(select.getMetaData()));
            notes.add(select.getParameterMetaData().getParameterCount());
            select.setObject(2, LocalDate.of(2021, 1, 1));
            // Past the fifth run, pgjdbc changes to a server-side statement and binary values.
            for (int run = 0; run < 8; run++) {
                select.setBigDecimal(1, new BigDecimal("4.5"));
                assertThat(rows(select.executeQuery())).containsExactly("2|Rex|21.50|2019-11-30");
            }
            select.setNull(1, Types.DECIMAL);
            assertThat(rows(select.executeQuery())).isEmpty();
            select.clearParameters();
            notes.add(failure(select::executeQuery));
        });
    }

    @OnServers
    void gettersGiveTheVendorsValues(Target target) throws Exception {
        compare(target, (connection, notes) -> {
            ResultSet result = connection.createStatement().executeQuery("SELECT * FROM pets ORDER BY id");
            notes.add(metadata(result.getMetaData()));
            while (result.next()) {
                notes.add(List.of(result.getRow(), result.getLong("ID"), result.getDouble("kg"), result.wasNull()));
                notes.add(result.getObject("born", LocalDate.class));
                for (int column = 1; column <= 4; column++) {
                    notes.add(result.getObject(column));
                }
            }
            notes.add(failure(() -> result.getString(1)));
            notes.add(failure(() -> result.findColumn("owner")));
        });
    }

    @OnServers
    void callableStatementsReturnOutParameters(Target target) throws Exception {
        compare(target, (connection, notes) -> {
            execute(
                    connection,
                    target.choose(
                            "CREATE FUNCTION twice(n int, OUT doubled int) LANGUAGE sql AS 'SELECT 2 * n'",
                            "CREATE PROCEDURE twice(n INT, OUT doubled INT) SET doubled = 2 * n"));
            CallableStatement call = connection.prepareCall("{call twice(?, ?)}");
            assertThat(call.getConnection()).isSameAs(connection);
            call.setInt(1, 21);
            call.registerOutParameter(2, Types.INTEGER);
            notes.add(call.execute());
            assertThat(call.getInt(2)).isEqualTo(42);
            assertThat(call.wasNull()).isFalse();
        });
    }

    @OnServers
    void batchesReportTheirCounts(Target target) throws Exception {
        compare(target, (connection, notes) -> {
            PreparedStatement insert = connection.prepareStatement("INSERT INTO pets (name) VALUES (?)");
            for (String name : List.of("Ada", "Bo")) {
                insert.setString(1, name);
                insert.addBatch();
            }
            notes.add(Arrays.toString(insert.executeLargeBatch()));

            Statement statement = connection.createStatement();
            statement.addBatch("DELETE FROM pets");
            statement.clearBatch();
            statement.addBatch("UPDATE pets SET kg = 1 WHERE id > 3");
            statement.addBatch("DELETE FROM pets WHERE id = 1");
            assertThat(statement.executeBatch()).containsExactly(2, 1);
            assertThat(rows(connection, NAMES)).containsExactly("Rex", "Pip", "Ada", "Bo");

            statement.addBatch("INSERT INTO pets (name) VALUES ('Cy')");
            statement.addBatch("INSERT INTO pets (name) VALUES ('Rex')");
            BatchUpdateException refused = catchThrowableOfType(BatchUpdateException.class, statement::executeBatch);
            notes.add(refused.getSQLState());
            notes.add(Arrays.toString(refused.getUpdateCounts()));
        });
    }

    @OnServers
    void insertsReturnGeneratedKeys(Target target) throws Exception {
        compare(target, (connection, notes) -> {
            PreparedStatement insert =
                    connection.prepareStatement("INSERT INTO pets (name) VALUES (?)", new String[] {"id"});
            insert.setString(1, "Ada");
            assertThat(insert.executeUpdate()).isEqualTo(1);
            assertThat(rows(insert.getGeneratedKeys())).containsExactly("4");

            Statement statement = connection.createStatement();
            statement.executeUpdate("INSERT INTO pets (name) VALUES ('Bo')", Statement.RETURN_GENERATED_KEYS);
            assertThat(rows(statement.getGeneratedKeys()))
                    .singleElement()
                    .asString()
                    .startsWith("5");
        });
    }

    @OnServers
    void transactionsCommitAndRollBack(Target target) throws Exception {
        compare(target, (connection, notes) -> {
            notes.add(connection.getTransactionIsolation());
            connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            connection.setAutoCommit(false);
            execute(connection, "DELETE FROM pets WHERE id = 1");
            assertThat(rows(connection, NAMES)).containsExactly("Rex", "Pip");
            connection.commit();
            execute(connection, "DELETE FROM pets");
            assertThat(rows(connection, NAMES)).isEmpty();
            connection.rollback();
            assertThat(rows(connection, NAMES)).containsExactly("Rex", "Pip");
            assertThat(connection.getAutoCommit()).isFalse();
            assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_SERIALIZABLE);
        });
    }

    @OnServers
    void savepointsUndoPartOfATransaction(Target target) throws Exception {
        compare(target, (connection, notes) -> {
            connection.setAutoCommit(false);
            execute(connection, "DELETE FROM pets WHERE id = 1");
            Savepoint named = connection.setSavepoint("two_left");
            execute(connection, "DELETE FROM pets WHERE id = 2");
            Savepoint unnamed = connection.setSavepoint();
            notes.add(failure(() -> rows(connection, "SELECT * FROM missing")));
            connection.rollback(unnamed);
            assertThat(rows(connection, NAMES)).containsExactly("Pip");
            connection.rollback(named);
            connection.releaseSavepoint(named);
            connection.commit();
            assertThat(rows(connection, NAMES)).containsExactly("Rex", "Pip");
        });
    }

    @OnServers
    void largeObjectsGoInAndComeBack(Target target) throws Exception {
        String text = "größer ".repeat(30_000);
        byte[] bytes = text.getBytes(UTF_8);
        compare(target, (connection, notes) -> {
            execute(
                    connection,
                    target.choose(
                            "CREATE TABLE files (lob oid, raw bytea, body text)",
                            "CREATE TABLE files (lob LONGBLOB, raw LONGBLOB, body LONGTEXT)"));
            // PostgreSQL's large objects work only in a transaction.
            connection.setAutoCommit(false);
            PreparedStatement insert = connection.prepareStatement("INSERT INTO files VALUES (?, ?, ?)");
            insert.setBlob(1, new ByteArrayInputStream(bytes));
            insert.setBinaryStream(2, new ByteArrayInputStream(bytes), bytes.length);
            insert.setCharacterStream(3, new StringReader(text), text.length());
            insert.executeUpdate();
            connection.commit();

            ResultSet result = connection.createStatement().executeQuery("SELECT lob, raw, body FROM files");
            assertThat(result.next()).isTrue();
            Blob blob = result.getBlob(1);
            assertThat(blob.getBytes(1, (int) blob.length())).isEqualTo(bytes);
            assertThat(result.getBinaryStream(2)).hasBinaryContent(bytes);
            StringWriter body = new StringWriter();
            result.getCharacterStream(3).transferTo(body);
            assertThat(body).hasToString(text);
        });
    }

    @OnServers
    void scrollableResultsMoveBothWays(Target target) throws Exception {
        compare(target, (connection, notes) -> {
            ResultSet result = connection
                    .createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)
                    .executeQuery(NAMES);
            assertThat(result.getType()).isEqualTo(ResultSet.TYPE_SCROLL_INSENSITIVE);
            assertThat(result.last()).isTrue();
            assertThat(result.getRow()).isEqualTo(3);
            assertThat(result.previous()).isTrue();
            assertThat(row(result)).isEqualTo("Rex");
            assertThat(result.absolute(-3)).isTrue();
            assertThat(result.isFirst()).isTrue();
            assertThat(result.relative(5)).isFalse();
            result.beforeFirst();
            assertThat(rows(result)).containsExactly("Tom", "Rex", "Pip");
        });
    }

    @OnServers
    void updatableResultsWriteToTheTable(Target target) throws Exception {
        compare(target, (connection, notes) -> {
            ResultSet result = connection
                    .createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_UPDATABLE)
                    .executeQuery("SELECT id, name FROM pets ORDER BY id");
            result.next();
            result.updateString("name", "Tim");
            result.updateRow();
            result.next();
            result.deleteRow();
            result.moveToInsertRow();
            result.updateInt(1, 9);
            result.updateString(2, "Ada");
            result.insertRow();
            assertThat(rows(connection, NAMES)).containsExactly("Tim", "Pip", "Ada");
        });
    }

    @OnServers
    void oneStatementGivesSeveralResults(Target target) throws Exception {
        Scenario scenario = (connection, notes) -> {
            Statement statement = connection.createStatement();
            assertThat(statement.execute(NAMES + "; DELETE FROM pets WHERE id < 3; " + NAMES))
                    .isTrue();
            ResultSet first = statement.getResultSet();
            assertThat(rows(first)).containsExactly("Tom", "Rex", "Pip");
            assertThat(statement.getMoreResults()).isFalse();
            notes.add(first.isClosed());
            assertThat(statement.getUpdateCount()).isEqualTo(2);
            assertThat(statement.getMoreResults()).isTrue();
            assertThat(rows(statement.getResultSet())).containsExactly("Pip");
            assertThat(statement.getMoreResults()).isFalse();
            assertThat(statement.getUpdateCount()).isEqualTo(-1);
        };
        compare(target, scenario, "allowMultiQueries", "true");
    }

    @OnServers
    void statementsKeepTheirSettingsAndCloseTheirResults(Target target) throws Exception {
        compare(target, (connection, notes) -> {
            Statement statement = connection.createStatement();
            statement.setMaxRows(2);
            statement.setQueryTimeout(30);
            ResultSet first = statement.executeQuery(NAMES);
            assertThat(rows(first)).containsExactly("Tom", "Rex");
            notes.add(List.of(statement.getMaxRows(), statement.getQueryTimeout(), statement.getFetchSize()));

            ResultSet second = statement.executeQuery(NAMES);
            notes.add(first.isClosed());
            statement.closeOnCompletion();
            second.close();
            notes.add(statement.isClosed());

            statement.close();
            notes.add(failure(() -> statement.executeQuery(NAMES)));
            connection.close();
            assertThat(connection.isValid(1)).isFalse();
            notes.add(failure(() -> execute(connection, NAMES)));
        });
    }

    @OnServers
    void databaseMetadataDescribesTheSource(Target target) throws Exception {
        compare(target, (connection, notes) -> {
            DatabaseMetaData source = connection.getMetaData();
            String catalog = connection.getCatalog();
            notes.add(List.of(
                    source.getDatabaseProductName(),
                    source.getDatabaseProductVersion(),
                    source.getIdentifierQuoteString(),
                    source.supportsSavepoints()));
            List<String> columns = rows(source.getColumns(catalog, null, "pets", "%"));
            assertThat(columns).hasSize(4);
            notes.add(columns);
            notes.add(rows(source.getTables(catalog, null, "pets", null)));
            notes.add(rows(source.getPrimaryKeys(catalog, null, "pets")));
        });
    }

    @OnServers
    void errorsKeepTheirClassStateAndCode(Target target) throws Exception {
        compare(target, (connection, notes) -> {
            for (String sql : List.of(
                    "SELEC 1",
                    "SELECT * FROM missing",
                    "SELECT owner FROM pets",
                    "SELECT name FROM pets WHERE name = 'open",
                    "SELECT (SELECT id FROM pets) FROM pets",
                    "SELECT a.id FROM pets a JOIN pets b ON a.id BETWEEN b.low AND b.high",
                    "INSERT INTO pets (name) VALUES ('Rex')")) {
                notes.add(failure(() -> execute(connection, sql)));
                notes.add(failure(() -> connection.prepareStatement(sql).execute()));
            }
            assertThat(rows(connection, NAMES)).hasSize(3);
        });
    }

    @OnServers
    void warningsReachTheStatement(Target target) throws Exception {
        compare(target, (connection, notes) -> {
            Statement statement = connection.createStatement();
            statement.execute("DROP TABLE IF EXISTS missing");
            SQLWarning warning = statement.getWarnings();
            assertThat(warning.getMessage()).contains("missing");
            notes.add(warning.getSQLState());
        });
    }

    private static String failure(ThrowingCallable call) {
        SQLException failure = catchThrowableOfType(SQLException.class, call);
        assertThat((Throwable) failure).as("an SQLException").isNotNull();
        return "%s %s %d".formatted(failure.getClass().getName(), failure.getSQLState(), failure.getErrorCode());
    }

    private static void compare(Target target, Scenario scenario, String... propertyPairs) throws Exception {
        List<Object> expected = new ArrayList<>();
        List<Object> actual = new ArrayList<>();
        try (Database forStock = pets(target);
                Database forBraid = pets(target)) {
            scenario.run(forStock.stock(propertyPairs), expected);
            scenario.run(forBraid.braid(propertyPairs), actual);
            assertThat(describe(actual, forBraid)).containsExactlyElementsOf(describe(expected, forStock));
        }
    }

    private static List<String> describe(List<Object> notes, Database database) {
        return notes.stream()
                .map(note -> note == null ? "null" : note.getClass().getSimpleName() + " " + note)
                .map(note -> note.replace(database.name(), "DATABASE"))
                .toList();
    }

    private static Database pets(Target target) throws SQLException {
        return target.database(
                "CREATE TABLE pets (id %s PRIMARY KEY, name VARCHAR(20) UNIQUE, kg DECIMAL(5,2), born DATE)"
                        .formatted(target.choose("serial", "INT AUTO_INCREMENT")),
                """
                INSERT INTO pets (name, kg, born)
                VALUES ('Tom', 4.2, '2020-02-29'), ('Rex', 21.5, '2019-11-30'), ('Pip', NULL, NULL)""");
    }
}
