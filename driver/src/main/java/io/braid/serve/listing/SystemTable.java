package io.braid.serve.listing;

import io.braid.rewriter.sql.syntax.SystemQuery;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A system table to which rows are added, with what each added row holds. The server leaves out a column that its version lacks. */
enum SystemTable {
    PG_NAMESPACE(Level.SCHEMAS, "'oid', t.oid, 'nspname', t.schema, 'nspowner', me.oid"),
    PG_CLASS(Level.TABLES, """
            'oid', t.oid, 'relname', t.name, 'relnamespace', t.namespace, 'relkind', CASE WHEN t.view THEN 'v' ELSE 'r' END,
            'relowner', me.oid, 'reltype', 0, 'reloftype', 0, 'relam', 0, 'relfilenode', 0, 'reltablespace', 0, 'relpages', 0,
            'reltuples', -1, 'relallvisible', 0, 'reltoastrelid', 0, 'relhasindex', false, 'relisshared', false, 'relpersistence', 'p',
            'relchecks', 0, 'relhasrules', false, 'relhastriggers', false, 'relhassubclass', false, 'relrowsecurity', false,
            'relforcerowsecurity', false, 'relispopulated', true, 'relreplident', 'd', 'relispartition', false, 'relrewrite', 0"""),
    PG_TABLES(Level.BASE_TABLES, """
            'schemaname', t.schema, 'tablename', t.name, 'tableowner', me.rolname, 'hasindexes', false, 'hasrules', false,
            'hastriggers', false, 'rowsecurity', false"""),
    PG_VIEWS(Level.VIEWS, "'schemaname', t.schema, 'viewname', t.name, 'viewowner', me.rolname"),
    PG_ATTRIBUTE(Level.COLUMNS, """
            'attrelid', t.oid, 'attname', t.label, 'attnum', t.number, 'atttypid', t.type, 'atttypmod', t.modifier, 'attlen', y.typlen,
            'attbyval', y.typbyval, 'attalign', y.typalign, 'attstorage', y.typstorage, 'attcollation', y.typcollation, 'attndims', 0,
            'attcompression', '', 'attnotnull', false, 'atthasdef', false, 'atthasmissing', false, 'attidentity', '', 'attgenerated', '',
            'attisdropped', false, 'attislocal', true, 'attinhcount', 0"""),
    SCHEMATA(Level.SCHEMAS, "'catalog_name', current_database(), 'schema_name', t.schema, 'schema_owner', me.rolname"),
    TABLES(Level.TABLES, """
            'table_catalog', current_database(), 'table_schema', t.schema, 'table_name', t.name,
            'table_type', CASE WHEN t.view THEN 'VIEW' ELSE 'BASE TABLE' END, 'is_insertable_into', 'NO', 'is_typed', 'NO'"""),
    VIEWS(Level.VIEWS, """
            'table_catalog', current_database(), 'table_schema', t.schema, 'table_name', t.name, 'check_option', 'NONE',
            'is_updatable', 'NO', 'is_insertable_into', 'NO'"""),
    COLUMNS(Level.COLUMNS, """
            'table_catalog', current_database(), 'table_schema', t.schema, 'table_name', t.name, 'column_name', t.label,
            'ordinal_position', t.number, 'dtd_identifier', t.number, 'is_nullable', 'YES',
            'data_type', CASE WHEN y.typcategory = 'A' THEN 'ARRAY' WHEN y.typnamespace = 11 THEN format_type(t.type, NULL) ELSE 'USER-DEFINED' END,
            'character_maximum_length', information_schema._pg_char_max_length(t.type, t.modifier),
            'character_octet_length', information_schema._pg_char_octet_length(t.type, t.modifier),
            'numeric_precision', information_schema._pg_numeric_precision(t.type, t.modifier),
            'numeric_precision_radix', information_schema._pg_numeric_precision_radix(t.type, t.modifier),
            'numeric_scale', information_schema._pg_numeric_scale(t.type, t.modifier),
            'datetime_precision', information_schema._pg_datetime_precision(t.type, t.modifier),
            'udt_catalog', current_database(), 'udt_schema', y.typnamespace::regnamespace, 'udt_name', y.typname,
            'is_self_referencing', 'NO', 'is_identity', 'NO', 'identity_cycle', 'NO', 'is_generated', 'NEVER', 'is_updatable', 'NO'""");

    private final Level level;
    private final String values;

    /** What a table has a row for, and where those are found. */
    enum Level {
        SCHEMAS("braid_schemas t"),
        TABLES("braid_tables t"),
        BASE_TABLES("(SELECT * FROM braid_tables WHERE NOT view) t"),
        VIEWS("(SELECT * FROM braid_tables WHERE view) t"),
        COLUMNS("(braid_tables JOIN braid_columns USING (oid)) t JOIN pg_catalog.pg_type y ON y.oid = t.type");

        private final String from;

        Level(String from) {
            this.from = from;
        }
    }

    SystemTable(Level level, String values) {
        this.level = level;
        this.values = values;
    }

    static List<SystemTable> readBy(SystemQuery query) {
        List<String> names = query.tableNames();
        return Stream.of(values())
                .filter(table -> names.contains(table.tableName()))
                .toList();
    }

    Level level() {
        return level;
    }

    String tableName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** {@code WITH} queries, the last of which has the table's name, and its rows with the added ones. Some tools count on the order of columns without asking for it. */
    String withQueries() {
        String table = (tableName().startsWith("pg_") ? "pg_catalog." : "information_schema.") + tableName();
        return "braid_added_" + tableName() + " AS MATERIALIZED (SELECT added.* FROM " + level.from
                + ", pg_catalog.pg_roles me, jsonb_populate_record(NULL::" + table + ", jsonb_build_object(" + values
                + ")) added WHERE me.rolname = current_user"
                + (level == Level.COLUMNS ? " ORDER BY t.oid, t.number" : "") + "),\n" + tableName()
                + " AS NOT MATERIALIZED (SELECT * FROM " + table + " UNION ALL TABLE braid_added_" + tableName() + ")";
    }
}
