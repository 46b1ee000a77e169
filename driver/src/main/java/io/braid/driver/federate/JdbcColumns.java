package io.braid.driver.federate;

import io.braid.rewriter.dialect.Dialect;
import io.braid.rewriter.dialect.warehouse.Warehouse;
import io.braid.rewriter.federate.model.Catalog;
import io.braid.rewriter.federate.model.Type;
import io.braid.rewriter.federate.model.Type.Kind;
import io.braid.rewriter.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The columns of a table in a source of which we know only what JDBC tells. */
final class JdbcColumns {
    private static final int UNKNOWN_SCALE = 18;

    private static final Pattern NO_SUCH_TABLE = Pattern.compile("42000|42P01|42S02|3F000|S0002");
    private static final Pattern PLAIN_TEXT = Pattern.compile("(?i).*char.*|string|text");

    private JdbcColumns() {}

    static List<Catalog.Column> of(String table, Connection connection, Dialect dialect) throws SQLException {
        List<Catalog.Column> columns = new ArrayList<>();
        Sql query = Sql.of("SELECT * FROM " + table + " WHERE 1 = 0");
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery(query.text())) {
            ResultSetMetaData metaData = none.getMetaData();
            for (int i = 1; i <= metaData.getColumnCount(); i++) {
                String label = metaData.getColumnLabel(i);
                Type type = type(metaData, i, dialect);
                boolean isLocal = type.equals(Type.TIMESTAMPTZ)
                        && dialect instanceof Warehouse warehouse
                        && !isTrulyInstant(label, query, warehouse, connection);
                columns.add(new Catalog.Column(label, isLocal ? Type.TIMESTAMP : type, "{0}"));
            }
        } catch (SQLException e) {
            if (!(e instanceof SQLSyntaxErrorException)
                    && !NO_SUCH_TABLE.matcher(String.valueOf(e.getSQLState())).matches()) {
                throw e;
            }
            return List.of();
        }
        return columns;
    }

    private static boolean isTrulyInstant(String column, Sql query, Warehouse warehouse, Connection connection)
            throws SQLException {
        Optional<Sql> typeQuery = warehouse.timestampTypeQuery(column, query);
        if (typeQuery.isEmpty()) {
            return true;
        }
        try (Statement statement = connection.createStatement();
                ResultSet name = statement.executeQuery(typeQuery.get().text())) {
            return name.next() && warehouse.isInstant(name.getString(1));
        }
    }

    private static Type type(ResultSetMetaData metaData, int column, Dialect dialect) throws SQLException {
        String name = metaData.getColumnTypeName(column);
        int precision = metaData.getPrecision(column);
        int scale = metaData.getScale(column);
        return switch (metaData.getColumnType(column)) {
            case Types.BOOLEAN, Types.BIT -> Type.BOOLEAN;
            case Types.TINYINT, Types.SMALLINT -> Type.of(Kind.SMALLINT);
            case Types.INTEGER -> Type.INTEGER;
            case Types.BIGINT -> Type.BIGINT;
            case Types.NUMERIC, Types.DECIMAL ->
                precision > 0 && precision <= Type.MAX_DIGITS && scale >= 0
                        ? Type.numeric(precision, scale)
                        : Type.numeric(Type.MAX_DIGITS, UNKNOWN_SCALE).floating();
            case Types.REAL -> Type.of(Kind.REAL);
            case Types.FLOAT, Types.DOUBLE -> Type.DOUBLE;
            case Types.CHAR, Types.NCHAR -> Type.of(Kind.CHAR, precision);
            // Drivers also report their JSON and array types so, and those must not be compared at the source.
            case Types.VARCHAR, Types.NVARCHAR ->
                PLAIN_TEXT.matcher(name).matches() ? Type.of(Kind.VARCHAR, precision) : Type.TEXT;
            case Types.LONGVARCHAR, Types.LONGNVARCHAR, Types.CLOB, Types.NCLOB -> Type.TEXT;
            case Types.DATE -> Type.DATE;
            case Types.TIME -> Type.of(Kind.TIME);
            case Types.TIMESTAMP ->
                dialect instanceof Warehouse warehouse && warehouse.isInstant(name) ? Type.TIMESTAMPTZ : Type.TIMESTAMP;
            case Types.TIMESTAMP_WITH_TIMEZONE -> Type.TIMESTAMPTZ;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Type.of(Kind.BINARY);
            default -> Type.opaque(name);
        };
    }
}
