package io.braid.driver.connector.postgres;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns of a PostgreSQL table. */
final class PostgresColumns {
    private static final String QUERY = """
            SELECT a.attname, base.typname, CASE WHEN t.typtype = 'd' THEN t.typtypmod ELSE a.atttypmod END,
              (SELECT string_agg(enumlabel, chr(31) ORDER BY enumsortorder) FROM pg_catalog.pg_enum WHERE enumtypid = base.oid),
              coalesce(to_jsonb(c) ->> 'collisdeterministic', 'true'), base.typtype = 'c',
              CASE WHEN base.typname !~ '^_?reg' AND (base.typnamespace = 'pg_catalog'::regnamespace OR EXISTS (
                  SELECT FROM pg_catalog.pg_depend WHERE classid = 'pg_catalog.pg_type'::regclass AND objid = base.oid AND deptype = 'e'))
                AND coalesce(c.collnamespace = 'pg_catalog'::regnamespace, true)
                THEN format_type(base.oid, CASE WHEN t.typtype = 'd' THEN t.typtypmod ELSE a.atttypmod END) END,
              nullif(c.collname, 'default')
            FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
              JOIN pg_catalog.pg_type base ON base.oid = CASE WHEN t.typtype = 'd' THEN t.typbasetype ELSE t.oid END
            LEFT JOIN pg_catalog.pg_collation c ON c.oid = a.attcollation
            WHERE a.attrelid = to_regclass(%s) AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""";
    private static final Pattern BY_CODE_POINT = Pattern.compile("(?i)C|POSIX|ucs_basic|C\\.utf-?8|pg_c_utf8");
    // A type modifier counts the four bytes of a length.
    private static final int HEADER = 4;
    private static final int MAX_SCALE = 30;

    private PostgresColumns() {}

    static List<Catalog.Column> of(String table, Predicate<String> mentioned, PostgresCatalog source)
            throws SQLException {
        List<Catalog.Column> columns = new ArrayList<>();
        for (List<@Nullable String> row : source.rows(QUERY.formatted(PostgresDialect.string(table)))) {
            String name = requireNonNull(row.get(0));
            String typeName = requireNonNull(row.get(1));
            int size = Integer.parseInt(requireNonNull(row.get(2))) - HEADER;
            String labels = row.get(3);
            Type type = switch (typeName) {
                case "bool" -> Type.BOOLEAN;
                case "int2" -> Type.of(Kind.SMALLINT);
                case "int4" -> Type.INTEGER;
                case "int8" -> Type.BIGINT;
                case "numeric" ->
                    size >= 0 && size >> 16 <= Type.MAX_DIGITS && (size & 0xFFFF) <= Type.MAX_DIGITS
                            ? Type.numeric(size >> 16, size & 0xFFFF)
                            : unconstrained(
                                    mentioned.test(name)
                                            ? source.value("SELECT max(scale("
                                                    + source.dialect().quote(name) + ")) FROM " + table)
                                            : null);
                case "float4" -> Type.of(Kind.REAL);
                case "float8" -> Type.DOUBLE;
                case "bpchar" -> Type.of(Kind.CHAR, Math.max(0, size));
                case "varchar" -> Type.of(Kind.VARCHAR, Math.max(0, size));
                case "text", "name" -> Type.TEXT;
                case "date" -> Type.DATE;
                case "timestamp" -> Type.TIMESTAMP;
                case "timestamptz" -> Type.TIMESTAMPTZ;
                case "time" -> Type.of(Kind.TIME);
                case "bytea" -> Type.of(Kind.BINARY);
                case "uuid" -> Type.of(Kind.UUID);
                default ->
                    labels == null
                            ? Type.opaque(typeName)
                            : Type.enumeration(typeName, List.of(labels.split("\037", -1)));
            };
            boolean asText = type.is(Kind.ENUM) || type.is(Kind.OPAQUE) || typeName.equals("name");
            String sql = typeName.equals("inet") ? "textin(inet_out({0}))" : asText ? "{0}::text" : "{0}";
            boolean isDeterministic = "true".equals(row.get(4));
            String collation = row.get(7);
            Catalog.Quirk quirk = !isDeterministic
                    ? Catalog.Quirk.EQUALITY
                    : "t".equals(row.get(5))
                            ? Catalog.Quirk.NULL_TEST
                            : collation == null
                                            || BY_CODE_POINT.matcher(collation).matches()
                                    ? null
                                    : Catalog.Quirk.ORDER;
            columns.add(new Catalog.Column(name, type, sql, new Catalog.Declared(row.get(6), collation, quirk)));
        }
        return columns;
    }

    /** DuckDB needs one scale for a column, so it takes the greatest in use. */
    private static Type unconstrained(@Nullable String greatestScale) {
        int scale = greatestScale == null ? 0 : Math.min(MAX_SCALE, Integer.parseInt(greatestScale));
        // The scale of a quotient would let values be rounded.
        return Type.numeric(Type.MAX_DIGITS, scale == Type.QUOTIENT_SCALE ? scale + 1 : scale)
                .floating();
    }
}
