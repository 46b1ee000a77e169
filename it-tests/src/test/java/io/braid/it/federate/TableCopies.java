package io.braid.it.federate;

import io.braid.it.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;

/** Copies tables to the other kind of server, in the types that a person would choose for them there. */
public final class TableCopies {
    private TableCopies() {}

    /** {@code into} is a schema, or a database of MySQL's. */
    public static void copy(Connection from, String table, Connection to, String into) throws SQLException {
        boolean toPostgres = to.getMetaData().getDatabaseProductName().equals("PostgreSQL");
        String quote = toPostgres ? "\"" : "`";
        String name = into + "." + quote + table + quote;
        String otherQuote = toPostgres ? "`" : "\"";
        List<List<String>> columns = Sql.query(
                from,
                toPostgres
                        ? "SELECT column_name, column_type FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ? ORDER BY ordinal_position"
                        : "SELECT attname, coalesce((SELECT 'enum(' || string_agg(quote_literal(enumlabel), ',' ORDER BY enumsortorder) || ')' FROM pg_enum WHERE enumtypid = atttypid),"
                                + " format_type(nullif(typbasetype, 0), typtypmod), format_type(atttypid, atttypmod))"
                                + " FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = quote_ident(?)::regclass AND attnum > 0 ORDER BY attnum",
                result -> Sql.rows(result).stream()
                        .map(row -> List.of(row.split("\\|", 2)))
                        .toList(),
                table);
        StringJoiner definition = new StringJoiner(", ");
        StringJoiner values = new StringJoiner(", ");
        StringJoiner marks = new StringJoiner(", ");
        for (List<String> column : columns) {
            String source = otherQuote + column.get(0) + otherQuote;
            String declared = column.get(1);
            String type = toPostgres
                    ? onPostgres(declared)
                    : declared.equals("numeric")
                            ? "DECIMAL(65,"
                                    + Sql.rows(
                                                    from,
                                                    "SELECT coalesce(max(scale(" + source + ")), 0) FROM " + otherQuote
                                                            + table + otherQuote)
                                            .get(0)
                                    + ")"
                            : onMysql(declared);
            definition.add(quote + column.get(0) + quote + " " + type);
            values.add(
                    toPostgres
                            ? (type.equals("bytea")
                                            ? "CONCAT('\\\\x', HEX(%s))"
                                            : type.equals("timestamptz")
                                                    ? "CONCAT(%s, '+00')"
                                                    : type.equals("real") ? "%s + 0e0" : "CAST(%s AS CHAR)")
                                    .formatted(source)
                            : (declared.endsWith("with time zone")
                                            ? "%s AT TIME ZONE 'UTC'"
                                            : declared.equals("money")
                                                    ? "%s::numeric"
                                                    : declared.equals("boolean") ? "%s::int" : "%s")
                                    .formatted(source));
            marks.add(toPostgres ? "?::" + type : "?");
        }
        try (ResultSet key = from.getMetaData().getPrimaryKeys(from.getCatalog(), null, table)) {
            if (key.next()) {
                definition.add("PRIMARY KEY (" + quote + key.getString("COLUMN_NAME") + quote + ")");
            }
        }
        Sql.execute(to, "DROP TABLE IF EXISTS " + name, "CREATE TABLE " + name + " (" + definition + ")");
        Sql.execute(toPostgres ? from : to, "SET time_zone = '+00:00'");
        try (PreparedStatement insert = to.prepareStatement("INSERT INTO " + name + " VALUES (" + marks + ")")) {
            Sql.query(from, "SELECT " + values + " FROM " + otherQuote + table + otherQuote, rows -> {
                while (rows.next()) {
                    for (int i = 1; i <= columns.size(); i++) {
                        insert.setString(i, rows.getString(i));
                    }
                    insert.addBatch();
                }
                return insert.executeBatch();
            });
        }
        Sql.execute(to, (toPostgres ? "ANALYZE " : "ANALYZE TABLE ") + name);
    }

    private static String onPostgres(String type) {
        return switch (type.replaceAll("\\(.*\\)", "")) {
            case "bigint unsigned" -> "numeric(20)";
            case "int unsigned" -> "bigint";
            case "int" -> "int";
            case "tinyint", "year" -> "smallint";
            case "enum", "set", "longtext" -> "text";
            case "json" -> "jsonb";
            case "binary" -> "bytea";
            case "datetime" -> "timestamp";
            case "timestamp" -> "timestamptz";
            case "float" -> "real";
            case "double" -> "float8";
            default -> type;
        };
    }

    private static String onMysql(String type) {
        return switch (type.replaceAll("\\(.*\\)", "")) {
            case "uuid" -> "CHAR(36)";
            case "jsonb" -> "JSON";
            case "timestamp with time zone" -> "TIMESTAMP(6) NULL";
            case "timestamp without time zone" -> "DATETIME(6)";
            case "money" -> "DECIMAL(21,2)";
            case "real" -> "FLOAT";
            case "citext", "text[]", "inet", "interval", "tstzrange" -> "TEXT";
            default -> type;
        };
    }
}
