package io.braid.driver.federation;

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
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The table {@code braid.runtime.queries}, as it stood when a statement first named it. */
final class HistoryCatalog implements FragmentSource {

    private static final Type MILLIS = Type.numeric(18, 3);
    private static final List<StoredColumn> COLUMNS = List.of(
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

    private final Dialect dialect = Dialect.of(new Product("Braid", "", ""));
    private final List<Entry> entries;

    HistoryCatalog(History history) {
        this.entries = history.entries();
    }

    /** It is asked of every statement, so the text is searched first. */
    static boolean isNamedIn(Query query) {
        String text = query.text();
        Span tokens = query.statement();
        return (text.contains("untime") || text.contains("UNTIME"))
                && IntStream.range(0, tokens.size())
                        .anyMatch(i -> tokens.isName(i)
                                && tokens.is(i + 1, ".")
                                && tokens.is(i + 3, ".")
                                && isTable(tokens.slice(i + 2, Math.min(tokens.size(), i + 5)))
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
        return isTable(lex(table)) ? COLUMNS : List.of();
    }

    @Override
    public boolean hasUnicodeCase() {
        return false;
    }

    /** It is asked only for columns, or for a 1 in place of none. */
    @Override
    public void read(Fragment.Remote query, Consumer consumer) throws SQLException {
        Span text = lex(query.sql());
        List<String> names = COLUMNS.stream().map(StoredColumn::name).toList();
        List<Integer> wanted = text.slice(1, text.find("from")).split(",").stream()
                .map(item ->
                        item.is(1, ".") ? names.indexOf(Identifier.at(item, 2).value()) : -1)
                .toList();
        List<List<@Nullable String>> rows = new ArrayList<>();
        for (Entry entry : entries) {
            List<@Nullable String> row = entry.row();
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

    private static boolean isTable(Span name) {
        return name.size() == 3
                && name.isName(0)
                && name.isName(2)
                && Identifier.at(name, 0).value().equalsIgnoreCase(SavedViews.HISTORY_SCHEMA)
                && Identifier.at(name, 2).value().equalsIgnoreCase(SavedViews.HISTORY);
    }

    private static StoredColumn column(String name, Type type) {
        return new StoredColumn(name, type, TypeMapping.AS_IT_IS);
    }
}
