package io.braid.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** The tables and queries of TPC-H, from Trino's generator. */
public final class Tpch {
    public static final int QUERIES = 22;
    public static final Set<String> TABLES =
            TpchTable.getTables().stream().map(TpchTable::getTableName).collect(Collectors.toUnmodifiableSet());

    private static final Pattern FROM_LIST = Pattern.compile("(?s)\\bFROM\\b[^()]*?(?=\\b(WHERE|GROUP|ON)\\b|[()]|$)");
    private static final Pattern TABLE = Pattern.compile("\\b(" + String.join("|", TABLES) + ")\\b");
    private static final int BYTES_PER_INSERT = 1 << 20;
    private static final Map<String, List<String>> INDEXES =
            Map.of("lineitem", List.of("l_partkey, l_suppkey"), "orders", List.of("o_custkey"));

    /** Which tables are in MySQL. The others are in PostgreSQL. */
    public enum Split {
        DIMENSIONS("customer", "part", "supplier", "nation", "region"),
        ORDERS("orders", "partsupp", "nation");

        private final String inMysql;

        Split(String... inMysql) {
            this.inMysql = String.join(" ", inMysql);
        }

        public List<String> inMysql() {
            return List.of(inMysql.split(" ", -1));
        }
    }

    private Tpch() {}

    /** A query by its number from 1, with each table's name replaced. */
    public static String query(int number, UnaryOperator<String> qualified) throws IOException {
        try (InputStream file = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
            String text = new String(requireNonNull(file).readAllBytes(), UTF_8)
                    .replaceAll("(?m)^--.*", "")
                    .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
                    .replace(";", "");
            return FROM_LIST
                    .matcher(text)
                    .replaceAll(list -> TABLE.matcher(list.group()).replaceAll(table -> qualified.apply(table.group())))
                    .strip();
        }
    }

    /** The first column of a table, which is an integer that its primary key starts with. */
    public static String key(String table) {
        return TpchTable.getTable(table).getColumns().get(0).getColumnName();
    }

    public static void load(Engine engine, Connection connection, Collection<String> tables, double scale)
            throws SQLException, IOException {
        try (Statement statement = connection.createStatement()) {
            for (String name : tables) {
                TpchTable<?> table = TpchTable.getTable(name);
                String key = "PRIMARY KEY (" + key(name)
                        + (name.equals("lineitem")
                                ? ", l_linenumber)"
                                : name.equals("partsupp") ? ", ps_suppkey)" : ")");
                String columns =
                        table.getColumns().stream().map(Tpch::definition).collect(Collectors.joining(", "));
                if (engine == Engine.POSTGRES) {
                    statement.execute("CREATE TABLE " + name + " (" + columns + ")");
                    copy(connection, name, table.createGenerator(scale, 1, 1));
                    statement.execute("ALTER TABLE " + name + " ADD " + key);
                } else {
                    statement.execute("CREATE TABLE " + name + " (" + columns + ", " + key + ")");
                    insert(statement, name, table.createGenerator(scale, 1, 1));
                }
                for (String index : INDEXES.getOrDefault(name, List.of())) {
                    statement.execute("CREATE INDEX " + name + "_by_reference ON " + name + " (" + index + ")");
                }
                statement.execute((engine == Engine.POSTGRES ? "VACUUM ANALYZE " : "ANALYZE TABLE ") + name);
            }
        }
    }

    /** The current row, with quotients cut to the 12 digits in which they must agree. */
    public static String row(ResultSet result) throws SQLException {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            boolean quotient = result.getObject(column) instanceof BigDecimal number && number.scale() > 6;
            row.add(
                    quotient
                            ? result.getBigDecimal(column)
                                    .round(new MathContext(12))
                                    .stripTrailingZeros()
                                    .toPlainString()
                            : result.getString(column));
        }
        return row.toString();
    }

    private static String definition(TpchColumn<?> column) {
        String type = switch (column.getType().getBase()) {
            case IDENTIFIER, INTEGER -> "INT";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(12, 2)";
            case VARCHAR -> "VARCHAR(" + column.getType().getPrecision().orElseThrow() + ")";
        };
        return column.getColumnName() + " " + type + " NOT NULL";
    }

    private static void copy(Connection connection, String table, Iterable<? extends TpchEntity> rows)
            throws SQLException, IOException {
        String copy = "COPY " + table + " FROM STDIN (DELIMITER '|')";
        try (Writer out =
                new OutputStreamWriter(new PGCopyOutputStream(connection.unwrap(PGConnection.class), copy), UTF_8)) {
            for (TpchEntity row : rows) {
                out.append(fields(row)).append('\n');
            }
        }
    }

    /** The generated text has no quote or backslash. */
    private static void insert(Statement statement, String table, Iterable<? extends TpchEntity> rows)
            throws SQLException {
        for (Iterator<? extends TpchEntity> next = rows.iterator(); next.hasNext(); ) {
            StringJoiner insert = new StringJoiner("'), ('", "INSERT INTO " + table + " VALUES ('", "')");
            while (next.hasNext() && insert.length() < BYTES_PER_INSERT) {
                insert.add(fields(next.next()).replace("|", "', '"));
            }
            statement.execute(insert.toString());
        }
    }

    private static String fields(TpchEntity row) {
        String line = row.toLine();
        return line.substring(0, line.length() - 1);
    }
}
