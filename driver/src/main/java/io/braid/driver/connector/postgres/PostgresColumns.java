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
    /** For a type {@code t} whose elements, or else itself, are {@code e}. It is NULL for one that every database has. */
    static final String TYPE_DEFINITION = """
        CASE WHEN e.oid >= 16384 OR e.typname ~ '^reg' THEN concat_ws(' ', t.typname, e.typtype, format_type(nullif(e.typbasetype, 0), e.typtypmod),
          (SELECT array_agg(enumlabel ORDER BY enumsortorder) FROM pg_catalog.pg_enum WHERE enumtypid = e.oid),
          (SELECT array_agg(attname || ' ' || format_type(atttypid, atttypmod) ORDER BY attnum) FROM pg_catalog.pg_attribute
           WHERE attrelid = e.typrelid AND attnum > 0 AND NOT attisdropped),
          (SELECT format_type(rngsubtype, NULL) FROM pg_catalog.pg_range WHERE rngtypid = e.oid)) END""";

    static final String ELEMENTS =
            "JOIN pg_catalog.pg_type e ON e.oid = CASE WHEN t.typcategory = 'A' AND t.typelem <> 0 THEN t.typelem ELSE t.oid END";

    /** For a collation {@code c}. The names of its columns differ by version. */
    static final String COLLATION_DEFINITION = """
        concat_ws(' ', c.collprovider, to_jsonb(c) ->> 'collisdeterministic',
          coalesce(to_jsonb(c) ->> 'colllocale', to_jsonb(c) ->> 'colliculocale', c.collcollate), to_jsonb(c) ->> 'collicurules')""";

    private static final String QUERY = """
        SELECT a.attname, t.typname, base.typmod,
          (SELECT string_agg(enumlabel, chr(31) ORDER BY enumsortorder) FROM pg_catalog.pg_enum WHERE enumtypid = t.oid),
          coalesce(to_jsonb(c) ->> 'collisdeterministic', 'true'), t.typtype = 'c', format_type(t.oid, base.typmod), c.collname,
          %s, CASE WHEN c.oid IS NOT NULL THEN %s END,
          EXISTS (SELECT FROM pg_catalog.pg_constraint k
                  WHERE k.conrelid = a.attrelid AND k.contype = 'p' AND NOT k.condeferrable AND a.attnum = ANY (k.conkey))
        FROM pg_catalog.pg_attribute a
        CROSS JOIN LATERAL (
          WITH RECURSIVE domains(type, typmod, depth) AS (
            SELECT a.atttypid, a.atttypmod, 0
            UNION ALL SELECT d.typbasetype, greatest(d.typtypmod, typmod), depth + 1
            FROM domains, LATERAL (SELECT * FROM pg_catalog.pg_type WHERE oid = type AND typtype = 'd' LIMIT 1) d)
          SELECT * FROM domains ORDER BY depth DESC LIMIT 1) base
        JOIN pg_catalog.pg_type t ON t.oid = base.type %s
        LEFT JOIN pg_catalog.pg_collation c ON c.oid = a.attcollation AND c.collname <> 'default'
        WHERE a.attrelid = to_regclass(%%s) AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""".formatted(TYPE_DEFINITION, COLLATION_DEFINITION, ELEMENTS);

    static final Pattern BY_CODE_POINT = Pattern.compile("(?i)C|POSIX|ucs_basic|C\\.utf-?8|pg_c_utf8");
    // A type modifier counts the four bytes of a length.
    private static final int HEADER = 4;
    private static final int MAX_SCALE = 30;

    private PostgresColumns() {}

    static List<Catalog.StoredColumn> of(String table, Predicate<String> mentioned, PostgresCatalog source)
            throws SQLException {
        List<Catalog.StoredColumn> columns = new ArrayList<>();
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
                                            ? source.rows("SELECT min(scale(%1$s)), max(scale(%1$s)) FROM %2$s"
                                                            .formatted(
                                                                    source.dialect()
                                                                            .quote(name),
                                                                    table))
                                                    .get(0)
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
            String sql;
            if (typeName.equals("inet")) {
                sql = "textin(inet_out({0}))";
            } else {
                sql = asText ? "{0}::text" : "{0}";
            }
            boolean isDeterministic = "true".equals(row.get(4));
            String collation = row.get(7);
            Catalog.Quirk quirk;
            if (!isDeterministic) {
                quirk = Catalog.Quirk.EQUALITY;
            } else if ("t".equals(row.get(5))) {
                quirk = Catalog.Quirk.NULL_TEST;
            } else {
                quirk = collation == null || BY_CODE_POINT.matcher(collation).matches() ? null : Catalog.Quirk.ORDER;
            }
            columns.add(new Catalog.StoredColumn(
                    name,
                    type,
                    sql,
                    new Catalog.Declared(
                            requireNonNull(row.get(6)),
                            collation,
                            quirk,
                            row.get(8),
                            row.get(9),
                            "t".equals(row.get(10)),
                            false,
                            false)));
        }
        boolean isBare = columns.isEmpty()
                && "t".equals(source.value("SELECT to_regclass(" + PostgresDialect.string(table) + ") IS NOT NULL"));
        return isBare ? List.of(Catalog.StoredColumn.NONE) : columns;
    }

    /** Where a column must have one scale, it takes the greatest in use. {@code scales} is the least and the greatest, if they are known. */
    private static Type unconstrained(@Nullable List<@Nullable String> scales) {
        String greatest = scales == null ? null : scales.get(1);
        int scale = greatest == null ? 0 : Math.min(MAX_SCALE, Integer.parseInt(greatest));
        if (scales != null && greatest != null && greatest.equals(scales.get(0)) && scale < MAX_SCALE) {
            return Type.numeric(Type.MAX_DIGITS, scale);
        }
        // The scale of a quotient would let values be rounded.
        return Type.numeric(Type.MAX_DIGITS, scale == Type.QUOTIENT_SCALE ? scale + 1 : scale)
                .floating();
    }
}
