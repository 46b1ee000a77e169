package io.braid.driver.federation;

import io.braid.driver.cache.CachedView;
import io.braid.driver.cache.CachedViews;
import io.braid.driver.history.Entry;
import io.braid.driver.history.History;
import io.braid.driver.scan.LiveRows;
import io.braid.driver.support.RowSets;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.TypeMapping;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.SavedViews;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.Product;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The tables of {@code braid.runtime} for one login, as they stood when a statement first named one. */
final class RuntimeCatalog implements FragmentSource {

    private static final Type MILLIS = Type.numeric(18, 3);
    private static final List<StoredColumn> OF_QUERIES = List.of(
            column("id", Type.BIGINT),
            column("started", Type.TIMESTAMPTZ),
            column("query", Type.TEXT),
            column("way", Type.TEXT),
            column("reason", Type.TEXT),
            column("row_count", Type.BIGINT),
            column("millis", MILLIS),
            column("estimated_millis_as_typed", MILLIS),
            column("sql_state", Type.TEXT),
            column("catalog_rows", Type.BIGINT),
            column("catalog_bytes", Type.BIGINT),
            column("catalog_reads", Type.TEXT));

    private static final List<StoredColumn> OF_CACHES = List.of(
            column("view", Type.TEXT),
            column("age", MILLIS),
            column("rows", Type.BIGINT),
            column("bytes", Type.BIGINT),
            column("hits", Type.BIGINT));

    private final Dialect dialect = Dialect.of(new Product("Braid", "", ""));
    private final List<Entry> entries;

    private final List<Map.Entry<String, CachedView.Status>> caches;

    RuntimeCatalog(String login) {
        this.entries = History.of(login).entries();
        this.caches = CachedViews.of(login);
    }

    /** It is asked of every statement, so the text is searched first. */
    static boolean isNamedIn(Query query) {
        Span tokens = query.statement();
        return query.mayNameRuntime()
                && IntStream.range(0, tokens.size())
                        .anyMatch(i -> tokens.isName(i)
                                && tokens.is(i + 1, ".")
                                && tokens.is(i + 3, ".")
                                && !columnsOf(tokens.slice(i + 2, Math.min(tokens.size(), i + 5)))
                                        .isEmpty()
                                && Identifier.at(tokens, i).value().equalsIgnoreCase(SavedViews.CATALOG));
    }

    @Override
    public String name() {
        return SavedViews.CATALOG;
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public Optional<Estimate> estimate(Sql query) {
        return Optional.of(Estimate.ofScan(entries.size(), 0));
    }

    @Override
    public @Nullable TableMetadata table(Name name) {
        return null;
    }

    @Override
    public List<StoredColumn> columns(String table, Predicate<String> mentioned) {
        return columnsOf(lex(table));
    }

    @Override
    public boolean hasUnicodeCase() {
        return false;
    }

    /** It is asked only for columns, or for a 1 in place of none. */
    @Override
    public void read(Fragment.Remote query, Consumer consumer) throws SQLException {
        Span text = lex(query.sql());
        int from = text.find("from");
        List<StoredColumn> columns = columnsOf(text.slice(from + 1, from + 4));
        List<String> names = columns.stream().map(StoredColumn::name).toList();
        List<Integer> wanted = text.slice(1, from).split(",").stream()
                .map(item ->
                        item.is(1, ".") ? names.indexOf(Identifier.at(item, 2).value()) : -1)
                .toList();
        List<List<@Nullable String>> rows = new ArrayList<>();
        for (List<@Nullable String> row : columns.equals(OF_QUERIES)
                ? entries.stream().map(Entry::row).toList()
                : caches.stream().map(RuntimeCatalog::row).toList()) {
            rows.add(wanted.stream()
                    .<@Nullable String>map(index -> index < 0 ? "1" : row.get(index))
                    .toList());
        }
        try (ResultSet result = RowSets.of(
                Collections.nCopies(wanted.size(), new RowSets.Heading("c", Types.VARCHAR, "text", 0, 0)), rows)) {
            consumer.accept(new LiveRows(result, () -> null), List.of());
        }
    }

    private Span lex(String sql) {
        return Lexer.lex(sql, dialect.lexicalRules(false), false).all();
    }

    private static List<StoredColumn> columnsOf(Span name) {
        if (name.size() != 3
                || !name.isName(0)
                || !name.isName(2)
                || !Identifier.at(name, 0).value().equalsIgnoreCase(SavedViews.HISTORY_SCHEMA)) {
            return List.of();
        }
        return Map.of(SavedViews.HISTORY, OF_QUERIES, SavedViews.CACHES, OF_CACHES)
                .getOrDefault(Identifier.at(name, 2).value().toLowerCase(Locale.ROOT), List.of());
    }

    private static List<@Nullable String> row(Map.Entry<String, CachedView.Status> cache) {
        CachedView.Status status = cache.getValue();
        return Arrays.asList(
                cache.getKey(),
                BigDecimal.valueOf(status.age().toMillis(), 3).toPlainString(),
                String.valueOf(status.rows()),
                String.valueOf(status.memoryBytes() + status.diskBytes()),
                String.valueOf(status.hits()));
    }

    private static StoredColumn column(String name, Type type) {
        return new StoredColumn(name, type, TypeMapping.AS_IT_IS);
    }
}
