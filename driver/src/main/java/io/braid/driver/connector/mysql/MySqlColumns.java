package io.braid.driver.connector.mysql;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Literals;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns of a MySQL table, as the PostgreSQL types that hold all their values. */
final class MySqlColumns {
    private static final Pattern TYPE = Pattern.compile("(?s)(\\w+)(?:\\((\\d+)(?:,(\\d+))?\\))?.*");

    // Places in a row of SHOW FULL COLUMNS.
    private static final int DECLARED = 1;
    private static final int COLLATION = 2;
    private static final int NULL = 3;
    private static final int KEY = 4;
    private static final int EXTRA = 6;
    // A decimal with more digits than DuckDB's keeps this many after the point, and the rest before it.
    private static final int WIDE_SCALE = 18;
    // In UTC, whatever the session's zone. A zero value stays what it is, and is refused when it is read.
    private static final String IN_UTC =
            "CASE WHEN {0} + 0 = 0 THEN {0} ELSE TIMESTAMPADD(MICROSECOND, UNIX_TIMESTAMP({0}) * 1000000, TIMESTAMP '1970-01-01 00:00:00') END";

    private MySqlColumns() {}

    /** MariaDB shows a {@code JSON} column as one of these. */
    static List<String> mayBeJson(List<List<@Nullable String>> shown) {
        return shown.stream()
                .filter(row -> "longtext".equals(row.get(DECLARED)) && "utf8mb4_bin".equals(row.get(COLLATION)))
                .map(row -> requireNonNull(row.get(0)))
                .toList();
    }

    /** {@code zeroDates} is Connector/J's {@code zeroDateTimeBehavior}. */
    static List<Catalog.StoredColumn> of(
            List<List<@Nullable String>> shown, Set<String> json, LexicalRules rules, String zeroDates) {
        List<Catalog.StoredColumn> columns = new ArrayList<>();
        for (List<@Nullable String> row : shown) {

            String declared = requireNonNull(row.get(DECLARED));
            Catalog.StoredColumn column =
                    column(requireNonNull(row.get(0)), json.contains(row.get(0)) ? "json" : declared, rules);
            String zero = column.type().isTime() ? zeroDate(column.type(), zeroDates) : null;
            columns.add(new Catalog.StoredColumn(
                    column.name(),
                    column.type(),
                    zero == null
                            ? column.sql()
                            : "CASE WHEN {0} + 0 = 0 THEN " + zero + " ELSE " + column.sql() + " END",
                    new Catalog.Declared(
                            declared,
                            row.get(COLLATION),
                            zero == null ? null : Catalog.Quirk.ZERO_REPLACED,
                            null,
                            null,
                            "PRI".equals(row.get(KEY)),
                            String.valueOf(row.get(EXTRA)).contains("INVISIBLE"),
                            "NO".equals(row.get(NULL)))));
        }
        return columns;
    }

    private static Catalog.StoredColumn column(String name, String declared, LexicalRules rules) {
        Matcher parts = TYPE.matcher(declared);
        String base = parts.matches() ? parts.group(1) : declared;
        int size = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
        int scale = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
        boolean unsigned = declared.contains("unsigned");
        Type type = switch (base) {
            case "tinyint" -> size == 1 ? Type.FLAG : Type.of(Kind.SMALLINT);
            case "bit" -> size == 1 ? Type.BOOLEAN : Type.numeric(20, 0);
            case "year" -> Type.of(Kind.SMALLINT);
            case "smallint" -> unsigned ? Type.INTEGER : Type.of(Kind.SMALLINT);
            case "mediumint" -> Type.INTEGER;
            case "int" -> unsigned ? Type.BIGINT : Type.INTEGER;
            case "bigint" -> unsigned ? Type.numeric(20, 0) : Type.BIGINT;
            case "decimal" ->
                size <= Type.MAX_DIGITS || scale <= WIDE_SCALE
                        ? Type.numeric(size, scale)
                        : Type.numeric(size, WIDE_SCALE).floating();
            case "float" -> Type.of(Kind.REAL);
            case "double" -> Type.DOUBLE;
            case "char" -> Type.of(Kind.CHAR, size);
            case "varchar" -> Type.of(Kind.VARCHAR, size);
            case "tinytext", "text", "mediumtext", "longtext", "set" -> Type.TEXT;
            case "enum" -> Type.enumeration("enum", labels(declared, rules));
            case "date" -> Type.DATE;
            case "datetime" -> Type.TIMESTAMP;
            case "timestamp" -> Type.TIMESTAMPTZ;
            case "time" -> Type.of(Kind.TIME);
            case "uuid" -> Type.of(Kind.UUID);
            case "json", "inet4", "inet6" -> Type.opaque(base);
            default -> Type.of(Kind.BINARY);
        };
        String sql = switch (base) {
            case "bit", "year" -> "({0} + 0)";
            case "timestamp" -> IN_UTC;
            case "uuid", "json", "inet4", "inet6", "enum", "set" -> "CONVERT({0} USING utf8mb4)";
            default -> "{0}";
        };
        return new Catalog.StoredColumn(name, type, sql);
    }

    static List<String> labels(String declared, LexicalRules rules) {
        return Literals.strings(Lexer.lex(declared, rules, false).all());
    }

    /** What the driver would give for a zero date; null if it would give an error or the date itself. */
    private static @Nullable String zeroDate(Type type, String behavior) {
        if (behavior.equalsIgnoreCase("round")) {
            return type.is(Kind.DATE) ? "DATE '0001-01-01'" : "TIMESTAMP '0001-01-01 00:00:00'";
        }
        return behavior.matches("(?i)convert_?to_?null") ? "NULL" : null;
    }
}
