package io.braid.driver.connector.postgres;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.spi.TableMetadata;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks a table up in PostgreSQL's catalog, with its partitions and children. */
final class SystemCatalog {
    // A partition that is being detached is no longer read. Servers before 14 lack that column, hence the JSON.
    // The array hides the recursion's estimate, for which any table's partitions would have the server compile this.
    private static final String QUERY = """
            SELECT c.relname, format('%%I.%%I', n.nspname, c.relname), c.relkind,
              CASE WHEN c.relpersistence = 't' THEN 'is temporary'
                   WHEN c.relrowsecurity THEN 'has row-level security'
                   WHEN c.relkind NOT IN ('r', 'p', 'v', 'm') THEN 'is not stored in this database'
                   ELSE (SELECT 'has the function ' || min(proname::text) || ', which can pass for a column'
                         FROM pg_catalog.pg_depend JOIN pg_catalog.pg_proc p ON p.oid = objid
                         WHERE refclassid = 'pg_catalog.pg_type'::regclass AND refobjid = c.reltype
                           AND classid = 'pg_catalog.pg_proc'::regclass AND proargtypes[0] = c.reltype AND provolatile <> 'i') END,
              CASE WHEN c.relkind = 'v' THEN pg_get_viewdef(c.oid) END,
              (SELECT attname FROM pg_catalog.pg_index JOIN pg_catalog.pg_attribute ON attrelid = indrelid AND attnum = indkey[0]
               WHERE indrelid = c.oid AND indisprimary),
              (SELECT md5(string_agg(attname || ' ' || atttypid || ' ' || atttypmod, ',' ORDER BY attnum)) FROM pg_catalog.pg_attribute
               WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped),
              c.oid || ' ' || coalesce(pg_relation_filenode(c.oid), 0),
              has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE') AND current_setting('server_version_num')::int >= 140000,
              pg_relation_size(c.oid) / current_setting('block_size')::int,
              pg_table_size(c.oid), c.oid, n.nspname, to_regclass('pg_catalog.pg_dist_partition') IS NOT NULL,
              CASE WHEN c.relrowsecurity THEN (SELECT string_agg(pg_get_expr(polqual, polrelid), ' AND ') FROM pg_catalog.pg_policy WHERE polrelid = c.oid) END,
              c.relkind = 'p' OR c.relam = (SELECT oid FROM pg_catalog.pg_am WHERE amname = 'heap')
            FROM unnest(ARRAY(
                WITH RECURSIVE tree(oid) AS (
                  SELECT to_regclass(%s)::oid
                  UNION SELECT inhrelid FROM pg_catalog.pg_inherits i JOIN tree ON inhparent = tree.oid
                    WHERE to_jsonb(i) ->> 'inhdetachpending' IS DISTINCT FROM 'true')
                TABLE tree)) WITH ORDINALITY members(oid, position)
              JOIN pg_catalog.pg_class c USING (oid) JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            ORDER BY position > 1, c.oid""";

    private static final List<String> SYSTEM_COLUMNS = List.of("tableoid", "ctid", "xmin", "xmax", "cmin", "cmax");

    private SystemCatalog() {}

    /** A table's facts, and the bytes that it takes up. */
    record Entry(TableMetadata metadata, long bytes) {}

    private record Member(
            String name,
            String qualifiedName,
            String kind,
            @Nullable String whyPrivate,
            @Nullable String viewDefinition,
            @Nullable String keyColumn,
            String columns,
            String storage,
            boolean readableByPage,
            long pages,
            long bytes,
            long id,
            String schema,
            boolean mayBeDistributed,
            @Nullable String policies,
            boolean isHeap) {
        static Member read(List<@Nullable String> row) {
            return new Member(
                    requireNonNull(row.get(0)),
                    requireNonNull(row.get(1)),
                    requireNonNull(row.get(2)),
                    row.get(3),
                    row.get(4),
                    row.get(5),
                    String.valueOf(row.get(6)),
                    requireNonNull(row.get(7)),
                    "t".equals(row.get(8)),
                    number(row.get(9)),
                    number(row.get(10)),
                    number(row.get(11)),
                    requireNonNull(row.get(12)),
                    "t".equals(row.get(13)),
                    row.get(14),
                    "t".equals(row.get(15)));
        }

        /** A table that has just been dropped has no size. */
        private static long number(@Nullable String text) {
            return text == null ? 0 : Long.parseLong(text);
        }

        /** All that a plan relies on. The storage changes with TRUNCATE, which an older snapshot would see as an empty table. */
        String identity() {
            return String.join(
                    " ", qualifiedName, storage, columns, String.valueOf(whyPrivate), String.valueOf(viewDefinition));
        }
    }

    static String query(String name) {
        return QUERY.formatted(PostgresDialect.string(name));
    }

    static Optional<Entry> read(String name, List<List<@Nullable String>> rows) {
        List<Member> members = rows.stream().map(Member::read).toList();
        if (members.isEmpty()) {
            return Optional.empty();
        }
        Member root = members.get(0);
        // A leaf stands in for the table, so it must have the same columns in the same order.
        boolean isHeap = members.stream().allMatch(Member::isHeap);
        boolean byPage = isHeap
                && members.stream().allMatch(member -> member.readableByPage && member.columns.equals(root.columns));
        List<TableMetadata.Leaf> leaves = members.stream()
                .filter(member -> byPage && !member.kind.equals("p"))
                .map(member -> new TableMetadata.Leaf(member.id, member.name, member.qualifiedName, member.pages))
                .toList();
        String whyPrivate = members.stream()
                .map(Member::whyPrivate)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        String identity = members.stream().map(Member::identity).collect(Collectors.joining("\n"));
        return Optional.of(new Entry(
                new TableMetadata(
                        name,
                        root.qualifiedName,
                        root.viewDefinition,
                        Stream.ofNullable(root.policies).toList(),
                        whyPrivate,
                        // Citus has no snapshot across its nodes.
                        !root.mayBeDistributed,
                        root.keyColumn,
                        members.stream()
                                .map(member -> new TableMetadata.Member(member.id, member.schema, member.name))
                                .toList(),
                        leaves,
                        identity,
                        new TableMetadata.Layout(
                                root.viewDefinition == null ? SYSTEM_COLUMNS : List.of(), List.of(), isHeap)),
                members.stream().mapToLong(Member::bytes).sum()));
    }
}
