package io.braid.rewriter.golden;

import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Overflow;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.SnapshotMode;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.TableNames;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.sql.Types;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A source with a few tables, which answers from the names in a query. The options of a case change what it can do. */
record FakeMetadata(Dialect dialect, List<String> options) implements SourceMetadata {
    private static final Map<String, Double> ROWS =
            Map.of("hits", 3e6, "geo", 4e5, "tiny", 20.0, "scratch", 3e6, "recent", 3e6, "counted", 3e6);
    private static final Map<String, String> VIEWS =
            Map.of("recent", "SELECT * FROM hits WHERE day > now()", "counted", "SELECT nextval('s'), id FROM hits");
    private static final List<DescribedColumn> POINTS = List.of(
            column("id", KeyType.INTEGER),
            column("ip", KeyType.INTEGER),
            column("day", KeyType.DATE),
            column("url", KeyType.TEXT));
    private static final List<DescribedColumn> RANGES = List.of(
            column("lo", KeyType.INTEGER),
            column("hi", KeyType.INTEGER),
            column("since", KeyType.TIMESTAMP),
            column("until", KeyType.TIMESTAMP),
            column("name", KeyType.TEXT));

    private static DescribedColumn column(String name, KeyType type) {
        return new DescribedColumn(name, type, true, Types.OTHER, type.name().toLowerCase(Locale.ROOT));
    }

    @Override
    public Object parameter(int number) {
        return 5;
    }

    @Override
    public List<DescribedColumn> describe(Sql query) {
        Span text = lex(query);
        List<DescribedColumn> all = tables(query).stream()
                .flatMap(table -> (table.equals("geo") ? RANGES : POINTS).stream())
                .toList();
        Span list = text.slice(text.find("select") + 1, text.find("from"));
        return list.is(0, "*")
                ? all
                : list.split(",").stream()
                        .map(item -> all.stream()
                                .filter(column -> item.toString().matches(".*\\b" + column.name() + "\\b.*"))
                                .findFirst()
                                .orElse(column("?", KeyType.OTHER)))
                        .toList();
    }

    @Override
    public List<List<String>> rows(Sql query) {
        if (query.text().startsWith("SELECT MIN(")) {
            return List.of(
                    query.text().contains("day") ? List.of("2025-01-01", "2025-12-31") : List.of("1", "3000000"));
        }
        if (query.text().contains("braid_low")) {
            return IntStream.range(0, 100)
                    .mapToObj(i -> List.of("" + i * 10, "" + (i * 10 + 9)))
                    .toList();
        }
        return List.of(query.text().contains("braid_keys") ? List.of("0", "4000") : List.of("16777216"));
    }

    @Override
    public boolean hasEstimates() {
        return dialect.bucketSyntax().isPresent();
    }

    @Override
    public Optional<Estimate> estimate(Sql query) throws Declined {
        requireStreaming();
        List<Double> sizes = tables(query).stream()
                .map(table -> ROWS.getOrDefault(table, 1e3))
                .toList();
        boolean lookup = query.text().matches("(?s).*\\bid = (\\d+|\\?).*");
        double rows = lookup ? 1 : sizes.stream().max(Double::compare).orElse(1.0);
        double pairs = sizes.size() < 2 || lookup || !TokenHeuristics.hasInequality(lex(query))
                ? 0
                : sizes.get(0) * sizes.get(1);
        boolean fullScan = sizes.size() == 1 && !lookup && !query.text().matches("(?s).*(GROUP|ORDER) BY.*");
        return options.contains("no-plan")
                ? Optional.empty()
                : Optional.of(new Estimate(
                        rows,
                        rows * 4,
                        new JoinEstimate(
                                pairs * 40e-9,
                                pairs * 40e-9,
                                options.contains("hashed"),
                                !query.text().contains("ORDER BY"),
                                Map.of(),
                                0,
                                "",
                                ""),
                        fullScan,
                        options.contains("parallel"),
                        Set.copyOf(tables(query))));
    }

    @Override
    public List<Long> estimateRows(List<Sql> scans) throws Declined {
        throw new Declined("no estimates");
    }

    @Override
    public TableMetadata table(Name name) {
        String table = name.last().value();
        if (!ROWS.containsKey(table) || options.contains("no-plan")) {
            return ROWS.containsKey(table) ? TableMetadata.hidden(table) : null;
        }
        boolean hasPages = dialect.name().equals("PostgreSQL");
        return new TableMetadata(
                table,
                "public." + table,
                VIEWS.get(table),
                List.of(),
                table.equals("scratch") ? "is temporary" : null,
                true,
                "id",
                hasPages ? List.of(new TableMetadata.Member(1, "public", table)) : List.of(),
                hasPages && !VIEWS.containsKey(table)
                        ? List.of(new TableMetadata.Leaf(1, table, "public." + table, 900))
                        : List.of(),
                "",
                new TableMetadata.Layout(List.of(), List.of(), hasPages));
    }

    @Override
    public long size(Name name) {
        return 300L << 20;
    }

    @Override
    public void requireHarmless(Set<String> functions) throws Declined {
        Declined.unless(!functions.contains("audit"), "audit is volatile");
    }

    @Override
    public void requireComparable(KeyType type) {}

    @Override
    public void requireStreaming() throws Declined {
        Declined.unless(hasEstimates(), "the source is unknown");
    }

    @Override
    public void requireResultPieces() {}

    @Override
    public void requireReaders(SnapshotMode mode, boolean hinted) throws Declined {
        Declined.unless(!options.contains("no-readers"), "the transaction has written");
    }

    @Override
    public boolean canHoldSnapshot() {
        return hasEstimates() && !options.contains("no-snapshot");
    }

    /** The option {@code copies} stands for a driver whose rows Braid can take over. */
    private boolean copiesRows() {
        return options.contains("copies");
    }

    @Override
    public Overflow overflow() {
        if (!copiesRows()) {
            return Overflow.BUFFERS;
        }
        return showsQuestions() ? Overflow.CONTINUES : Overflow.SPOOLS;
    }

    @Override
    public boolean showsQuestions() {
        return copiesRows() && !dialect.name().equals("PostgreSQL");
    }

    private Span lex(Sql query) {
        return Lexer.lex(query.text(), dialect.lexicalRules(false), true).all();
    }

    private List<String> tables(Sql query) {
        return TableNames.in(lex(query)).stream()
                .map(name -> name.last().value())
                .toList();
    }
}
