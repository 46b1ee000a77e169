package io.braid.it.corpus;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Split;
import io.braid.it.Sql;
import io.braid.it.Tally;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import net.hydromatic.sqllogictest.ISqlTestOperation;
import net.hydromatic.sqllogictest.Main;
import net.hydromatic.sqllogictest.OptionsParser;
import net.hydromatic.sqllogictest.SltSqlStatement;
import net.hydromatic.sqllogictest.SltTestFile;
import net.hydromatic.sqllogictest.SqlTestQuery;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** SQLite's logic tests. Their own expected rows are not used: the stock driver's answer is the one to match. */
@Timeout(value = 7, unit = TimeUnit.DAYS)
class SqlLogicIT {
    private static final int SAMPLE = 250;
    private static final Pattern SAMPLE_SCRIPTS =
            Pattern.compile("select[1-4]\\.test|evidence/in|(/10|random/\\w+)/slt_good_0\\.test");

    private static final Pattern STRING_OR_TABLE = Pattern.compile("'[^']*'|\\b(?:tab|t)(\\d+)\\b(?!\\.)");

    /** One script's database, made anew for each, and the comparison to run on it. */
    private interface Script {
        void run(List<ISqlTestOperation> operations) throws SQLException;
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void givesTheStockDriversAnswers(Target target) throws Exception {
        Tally tally = new Tally("sql-logic-test on " + target);
        forEachScript(tally, operations -> {
            try (Database database = target.database()) {
                SideBySide connections = SideBySide.onOneSource("", target, database);
                SideBySide run = new SideBySide(connections.stock(), connections.braid(), tally);
                for (ISqlTestOperation operation : operations) {
                    if (operation instanceof SqlTestQuery query) {
                        run.compare(query.getQuery());
                    } else {
                        attempt(run.braid(), operation);
                    }
                }
            }
        });
        tally.conclude(
                target.splitsUnasked()
                        ? new String[] {"streamed", "partitioned", "rewritten"}
                        : new String[] {"streamed", "rewritten"});
    }

    /** Every third table is the connection's own, and a copy of the others is read from the other server. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void givesTheOwnServersAnswersAcrossDatabases(Target target) throws Exception {
        Tally tally = new Tally("sql-logic-test split on " + target);
        forEachScript(tally, operations -> {
            try (Database own = target.database();
                    Database other =
                            target.choose(Target.MYSQL, Target.POSTGRES).database()) {
                Split run = new Split(own, other, tally);
                boolean copied = false;
                for (ISqlTestOperation operation : operations) {
                    if (operation instanceof SqlTestQuery query) {
                        String split = inCatalog(query.getQuery(), target.choose(other.name(), "public"));
                        if (!split.equals(query.getQuery())) {
                            if (!copied) {
                                copyTables(run.stock(), other);
                            }
                            copied = true;
                            run.compare(query.getQuery(), split);
                        }
                    } else {
                        attempt(run.stock(), operation);
                        copied = false;
                    }
                }
            }
        });
        Split.conclude(tally);
    }

    /** Runs the scripts that {@code -Dcorpus.scripts} matches, with all their statements and some of their queries. */
    private static void forEachScript(Tally tally, Script script) throws Exception {
        String chosen = System.getProperty("corpus.scripts", System.getProperty("corpus.every") == null ? null : "");
        Pattern wanted = chosen == null ? SAMPLE_SCRIPTS : Pattern.compile(chosen);
        int stride = SideBySide.stride(SAMPLE);
        int seen = 0;
        for (String name : new TreeSet<>(Main.getTestList())) {
            if (wanted.matcher(name).find()) {
                SltTestFile file = new SltTestFile(name);
                file.parse(new OptionsParser(false, System.out, System.err).getOptions());
                List<ISqlTestOperation> operations = new ArrayList<>();
                for (ISqlTestOperation operation : file.fileContents) {
                    if (!(operation instanceof SqlTestQuery) || seen++ % stride == 0) {
                        operations.add(operation);
                    }
                }
                script.run(operations);
                if (chosen != null) {
                    System.out.println("After " + name + ", " + seen + " seen, " + tally);
                }
            }
        }
    }

    /** Some statements are meant to fail, or suit SQLite only. Either way both sides then read the same tables. */
    private static void attempt(Connection connection, ISqlTestOperation operation) {
        try {
            Sql.execute(connection, ((SltSqlStatement) operation).statement);
        } catch (SQLException rejected) {
            assertThat(rejected.getSQLState()).doesNotStartWith("08").isNotEqualTo("XX000");
        }
    }

    private static String inCatalog(String sql, String schema) {
        return STRING_OR_TABLE
                .matcher(sql)
                .replaceAll(match -> match.group(1) != null && Integer.parseInt(match.group(1)) % 3 != 2
                        ? "other." + schema + ".$0"
                        : "$0");
    }

    private static void copyTables(Connection own, Database other) throws SQLException {
        try (Connection copy = other.stock("rewriteBatchedStatements", "true", "reWriteBatchedInserts", "true")) {
            for (String row :
                    Sql.rows(own.getMetaData().getTables(own.getCatalog(), null, "%", new String[] {"TABLE"}))) {
                String table = row.split("\\|", -1)[2];
                Sql.query(own, "SELECT * FROM " + table, rows -> copy(table, rows, copy));
            }
        }
    }

    private static int[] copy(String table, ResultSet rows, Connection copy) throws SQLException {
        ResultSetMetaData columns = rows.getMetaData();
        StringJoiner definition = new StringJoiner(", ", "CREATE TABLE " + table + " (", ")");
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            definition.add(columns.getColumnName(i) + " "
                    + switch (columns.getColumnTypeName(i).toLowerCase(Locale.ROOT)) {
                        case "varchar" -> "VARCHAR(" + columns.getPrecision(i) + ")";
                        case "float8", "double" -> "DOUBLE PRECISION";
                        case "float" -> "FLOAT4";
                        default -> columns.getColumnTypeName(i);
                    });
        }
        Sql.execute(copy, "DROP TABLE IF EXISTS " + table, definition.toString());
        try (PreparedStatement insert = copy.prepareStatement(
                "INSERT INTO " + table + " VALUES (?" + ", ?".repeat(columns.getColumnCount() - 1) + ")")) {
            while (rows.next()) {
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    insert.setObject(i, rows.getObject(i));
                }
                insert.addBatch();
            }
            return insert.executeBatch();
        }
    }
}
