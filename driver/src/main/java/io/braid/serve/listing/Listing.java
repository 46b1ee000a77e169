package io.braid.serve.listing;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import io.braid.driver.buffer.Page;
import io.braid.driver.buffer.PageBuilder;
import io.braid.driver.federation.OtherCatalogs;
import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.syntax.Mentions;
import io.braid.rewriter.sql.syntax.SystemQuery;
import io.braid.serve.backend.Questions;
import io.braid.serve.listing.ListedCatalogs.Table;
import io.braid.serve.result.Outcome;
import io.braid.serve.wire.Bind;
import io.braid.serve.wire.ColumnDescription;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has the server answer a tool's query on its system tables as if they also had rows for the other catalogs and the saved views. */
public record Listing(ListedCatalogs catalogs, Questions server, StandIns standIns) {
    private static final Logger LOG = LoggerFactory.getLogger(Listing.class);

    // A schema of the server's own hides a catalog of the same name.
    private static final String TEMPLATE = """
            WITH braid_schemas AS (
              SELECT * FROM jsonb_to_recordset(%s) AS listed(oid oid, schema text)
              WHERE schema NOT IN (SELECT nspname::text FROM pg_catalog.pg_namespace)),
            braid_tables AS (
              SELECT listed.*, s.oid AS namespace
              FROM jsonb_to_recordset(%s) AS listed(oid oid, schema text, name text, view bool) JOIN braid_schemas s USING (schema)),
            braid_columns AS (
              SELECT * FROM jsonb_to_recordset(%s) AS listed(oid oid, number int2, label text, type oid, modifier int4)),
            %s
            SELECT * FROM (%s
            ) braid_listed""";

    private static final String NAMES_OWN_TABLE = """
            SELECT FROM pg_catalog.pg_class
            WHERE oid >= 16384 AND ARRAY[relname::text, oid::text] && ARRAY(SELECT jsonb_array_elements_text(%s)) LIMIT 1""";

    // The sizes of tables are volatile, and harmless.
    private static final String CALLS_OTHERS = """
            SELECT FROM pg_catalog.pg_proc
            WHERE proname::text = ANY (ARRAY(SELECT jsonb_array_elements_text(%s)))
              AND (oid >= 16384 OR (provolatile = 'v' AND proname !~ '^pg_.*_size$')) LIMIT 1""";

    // An added row has no system columns, and the settings would show the subtransaction that a listing runs in.
    private static final List<String> ONLY_AS_TYPED =
            List.of("tableoid", "xmin", "ctid", "current_setting", "pg_settings", "pg_show_all_settings");

    /** Gives a text that the server can describe, for a query that names a catalog. */
    public interface StandIns {
        String of(String query) throws SQLException;
    }

    private interface Question<T> {
        T ask() throws IOException, SQLException;
    }

    public static boolean hasSchemas(OtherCatalogs catalogs) {
        return !catalogs.names().isEmpty() || !catalogs.views().names().isEmpty();
    }

    /** Many drivers read the types as they connect, which must not cost a connection to each catalog. */
    public static boolean mayAddTo(SystemQuery query) {
        return !SystemTable.readBy(query).isEmpty()
                && !query.tableNames().get(0).equals("pg_type")
                && ONLY_AS_TYPED.stream().noneMatch(new Mentions(query.text())::hasName);
    }

    /** Empty if the query is to run as typed, as it needs no added row or fails on one. {@code texts} are those of its parameters. */
    public Optional<Outcome> run(SystemQuery query, List<Integer> types, Bind values, List<@Nullable String> texts)
            throws IOException, SQLException {
        // It may have to run twice, and what it does is rolled back.
        Traits traits = Traits.of(query.text(), catalogs.user().dialect());
        if (traits.sideEffect() != null || findsAny(CALLS_OTHERS, traits.unknownFunctions())) {
            return Optional.empty();
        }
        List<SystemTable> read = SystemTable.readBy(query);
        List<Table> tables = read.stream().allMatch(table -> table.level() == SystemTable.Level.SCHEMAS)
                ? List.of()
                : catalogs.tables();
        List<Table> described = read.stream().anyMatch(table -> table.level() == SystemTable.Level.COLUMNS)
                ? wanted(tables, constants(query, texts))
                : List.of();
        String sql = TEMPLATE.formatted(
                json(catalogs.schemas().stream()
                        .map(schema -> Map.of("oid", ListedCatalogs.oid(schema), "schema", schema))
                        .toList()),
                json(tables.stream()
                        .map(table -> Map.of(
                                "oid",
                                table.oid(),
                                "schema",
                                table.schema(),
                                "name",
                                table.name(),
                                "view",
                                table.isView()))
                        .toList()),
                json(columns(described)),
                read.stream().map(SystemTable::withQueries).collect(Collectors.joining(",\n")),
                query.withBareNames(read.stream().map(SystemTable::tableName).collect(Collectors.toSet())));
        return harmlessly(() -> server.rows(sql, types, values)).map(Listed::new);
    }

    /** Each table's columns cost a few round trips. A query that names some tables, here or at the server, is taken to want only theirs. */
    private List<Table> wanted(List<Table> tables, Set<String> constants) throws IOException, SQLException {
        List<Table> named = tables.stream()
                .filter(table -> constants.contains(table.name()) || constants.contains(String.valueOf(table.oid())))
                .toList();
        if (!named.isEmpty()) {
            return named;
        }
        boolean namesOwnTable =
                catalogs.schemas().stream().noneMatch(constants::contains) && findsAny(NAMES_OWN_TABLE, constants);
        return namesOwnTable ? List.of() : tables;
    }

    private boolean findsAny(String question, Set<String> names) throws IOException, SQLException {
        return !names.isEmpty()
                && !server.rows(question.formatted(json(names)), List.of(), Bind.NOTHING)
                        .isEmpty();
    }

    /** With the elements of arrays, and each also without the escapes of a pattern. */
    private static Set<String> constants(SystemQuery query, List<@Nullable String> texts) {
        return Stream.concat(query.constants().stream(), texts.stream().filter(Objects::nonNull))
                .flatMap(text -> text.startsWith("{") ? Stream.of(text.split("[{}\",]")) : Stream.of(text))
                .flatMap(text -> Stream.of(text, text.replace("\\", "")))
                .collect(Collectors.toSet());
    }

    /** A table that cannot be read has none. */
    private List<Map<String, Object>> columns(List<Table> tables) throws IOException, SQLException {
        List<Map<String, Object>> rows = new ArrayList<>();
        for (Table table : tables) {
            List<ColumnDescription> columns = catalogs.columns(
                    table,
                    query -> harmlessly(() -> requireNonNull(
                                    server.describe(standIns.of(query)).columns()))
                            .orElse(List.of()));
            for (int i = 0; i < columns.size(); i++) {
                ColumnDescription column = columns.get(i);
                rows.add(Map.of(
                        "oid", table.oid(),
                        "number", i + 1,
                        "label", column.name(),
                        "type", Integer.toUnsignedLong(column.type()),
                        "modifier", column.modifier()));
            }
        }
        return rows;
    }

    /** The server keeps it from writing, and its failure leaves the client's transaction as it was. */
    private <T> Optional<T> harmlessly(Question<T> question) throws IOException, SQLException {
        boolean isInTransaction = server.backend().state().isInTransaction();
        server.execute((isInTransaction ? "SAVEPOINT braid_listing" : "BEGIN")
                + "; SET LOCAL transaction_read_only = on; SET LOCAL jit = off");
        try {
            return Optional.of(question.ask());
        } catch (SQLException e) {
            if (SqlState.QUERY_CANCELED.isOf(e)) {
                throw e;
            }
            LOG.debug("A listing goes without what has failed", e);
            return Optional.empty();
        } finally {
            server.execute(isInTransaction ? "ROLLBACK TO braid_listing; RELEASE braid_listing" : "ROLLBACK");
        }
    }

    private static String json(Object value) {
        return PostgresDialect.string(new Gson().toJson(value));
    }

    private static final class Listed implements Outcome {
        private final Iterator<List<byte @Nullable []>> rows;

        Listed(List<List<byte @Nullable []>> rows) {
            this.rows = rows.iterator();
        }

        @Override
        public @Nullable Page nextPage() {
            if (!rows.hasNext()) {
                return null;
            }
            PageBuilder page = new PageBuilder();
            while (rows.hasNext() && !page.isFull()) {
                for (byte[] cell : rows.next()) {
                    page.addCell(cell);
                }
                page.endRow();
            }
            return page.build();
        }

        @Override
        public boolean isFormatted() {
            return true;
        }
    }
}
