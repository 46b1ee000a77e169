package io.braid.rewriter.dialect.mysql;

import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Implication.Scale;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Identifier;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Buckets by {@code INTERVAL}, which searches a list of constants. The repeated rows go into a derived table, on whose key
 * the server builds an index by itself.
 */
final class MySqlBuckets implements BucketSyntax {
    private static final int MOST_BOUNDARIES = 400_000;
    private static final int LONGEST_NUMBER = 27;
    private static final int LONGEST_WORD = 18;

    // A limit keeps a derived table from being merged into the query around it.
    private static final String MATERIALIZE = " LIMIT 18446744073709551615";

    private final boolean isMariaDb;

    MySqlBuckets(boolean isMariaDb) {
        this.isMariaDb = isMariaDb;
    }

    @Override
    public Phrasings phrasings() {
        return new MySqlPhrasings(isMariaDb);
    }

    @Override
    public Sql sample(Sql query, int stride) {
        return stride == 1 ? query : Sql.format("SELECT * FROM (%s) whole WHERE RAND(1) * " + stride + " < 1", query);
    }

    @Override
    public Sql inStoredOrder(Sql table) {
        return Sql.format("%s USE INDEX ()", table);
    }

    @Override
    public boolean buffersInOrder() {
        return false;
    }

    /** MariaDB's plan says that it will, and then it reads the whole table each time. */
    @Override
    public boolean searchesUnderOuterJoin() {
        return !isMariaDb;
    }

    @Override
    public Sql sampled(Sql image, Scale scale) {
        if (scale.equals(MySqlPhrasings.BYTES)) {
            return Sql.format("HEX(LEFT(%s, " + SearchTree.LONGEST_TEXT + "))", image);
        }
        return Sql.format(scale.isText() ? "LEFT(%s, " + SearchTree.LONGEST_TEXT + ")" : "%s", image);
    }

    @Override
    public double relativeCost() {
        return isMariaDb ? 1.6 : 3.3;
    }

    @Override
    public boolean writesBoundaries() {
        return true;
    }

    @Override
    public IntUnaryOperator mostBoundaries(SourceMetadata metadata, Sql statement, int searches, Sql image, Scale scale)
            throws SQLException, Declined {
        long packet = Long.parseLong(String.valueOf(
                metadata.rows(Sql.of("SELECT @@max_allowed_packet")).get(0).get(0)));
        // Half is left for any parameters' values.
        long room = ((statement.parameters().isEmpty() ? packet * 9 / 10 : packet / 2)
                        - statement.text().getBytes(StandardCharsets.UTF_8).length)
                / searches;
        long inTree = SearchTree.mostBoundaries(room, image);
        boolean isTree = scale.isText() && !scale.equals(MySqlPhrasings.BYTES);
        Declined.unless(
                (isTree ? inTree : room / LONGEST_NUMBER) >= 2,
                "max_allowed_packet leaves no room for the boundaries",
                "raise max_allowed_packet");
        // A number may gain a comma and an exponent, or zeros in place of one.
        return length -> (int)
                (isTree
                        ? inTree
                        : Math.min(MOST_BOUNDARIES, room / (scale.isText() ? LONGEST_WORD : Math.max(length + 3, 16))));
    }

    @Override
    public Boundaries boundaries(String name, Scale scale, Sql query, int stride, List<String> sample) {
        UnaryOperator<Sql> search;
        int last = Math.max(1, sample.size());
        if (scale.equals(MySqlPhrasings.BYTES)) {
            ByteSearch bytes = ByteSearch.of(sample);
            search = bytes::search;
            last = bytes.last();
        } else if (scale.isText()) {
            search = new SearchTree(sample)::search;
        } else {
            Sql list = Sql.of(
                    sample.isEmpty()
                            ? "0"
                            : sample.stream()
                                    .map(Double::parseDouble)
                                    .map(MySqlBuckets::constant)
                                    .collect(Collectors.joining(",")));
            search = image -> Sql.format("INTERVAL(%s, %s)", image, list);
        }
        // NULLIF would search twice.
        return new Boundaries(
                List.of(),
                Sql.of(String.valueOf(last)),
                image -> Sql.format("IF(%s IS NULL, NULL, %s)", image, search.apply(image)),
                search);
    }

    /** MySQL's index on a derived table is a tree, in which a lookup takes three times as long. MariaDB's is a hash table. */
    @Override
    public Optional<UnaryOperator<Sql>> forHashJoin() {
        return isMariaDb ? Optional.empty() : Optional.of(key -> Sql.format("%s + 0", key));
    }

    /** MariaDB goes through every item of the condition before each sort, unless it is in a subquery with a table. */
    @Override
    public Sql beforeSort(Sql key) {
        return isMariaDb
                ? Sql.format(
                        "(SELECT %s FROM JSON_TABLE('[0]', '$[*]' COLUMNS (braid_row FOR ORDINALITY)) braid_one)", key)
                : key;
    }

    /** Each run of such a subquery takes MariaDB a microsecond for every 6,000 of them. */
    @Override
    public int mostUnderAggregate() {
        return isMariaDb ? 20_000 : Integer.MAX_VALUE;
    }

    /** In MySQL, {@code YEAR()} is a year, which drivers read as a date, until it passes through a temporary table. A join's groups would have. */
    @Override
    public void keepTypes(Block top, Splice splice) {
        if (!isMariaDb
                && top.isGrouped()
                && top.items().stream()
                        .anyMatch(item -> item.value().callOf("year").isPresent())) {
            splice.wrap(top.span().slice(0, 1), Sql.EMPTY, Sql.of(" SQL_BUFFER_RESULT"));
        }
    }

    @Override
    public Sql withHashes(Sql bucket, List<Sql> hashes) {
        return hashes.isEmpty() ? bucket : Sql.format("%s + %s", bucket, combined(hashes));
    }

    @Override
    public boolean hidesRelation() {
        return true;
    }

    /**
     * Most {@code sql_mode}s turn a partial or invalid date into zeros as it is copied, and a {@code TIMESTAMP} in the hour that repeats moves to the first of the two. A computed number has more digits than its
     * type shows, and a copy rounds them off.
     */
    @Override
    public boolean copyMayChange(DescribedColumn column, boolean isStored) {
        return column.type().isTime() || (column.hasFraction() && !isStored);
    }

    @Override
    public Repeated repeat(Repeat repeat, Identifier alias, List<String> columns, List<DescribedColumn> checked) {
        String name = repeat.name();
        Sql list = Sql.of(String.join(", ", columns));
        // Each checked value is also copied as a double, which nothing changes.
        // MariaDB 11 gives a zero TIMESTAMP no epoch until it has been copied.
        StringBuilder originals = new StringBuilder();
        StringJoiner check = new StringJoiner(" AND ", " WHERE IF(", ", 1, ~0 + " + name + "_step)").setEmptyValue("");
        for (int i = 0; i < checked.size(); i++) {
            String value = (checked.get(i).type() == KeyType.INSTANT ? "IFNULL(UNIX_TIMESTAMP(%1$s), %1$s + 0)" : "%s")
                            .formatted(MySqlDialect.quoted(checked.get(i).name()))
                    + " + 0e0";
            originals.append(", " + value + " AS " + name + "_original_" + i);
            check.add(value + " <=> " + name + "_original_" + i);
        }
        Sql carried = Sql.format(
                "%s%s%s%s",
                list,
                Sql.of(originals.toString()),
                repeat.previousItems(true),
                repeat.hashes().isEmpty()
                        ? Sql.EMPTY
                        : Sql.format(", %s AS " + name + "_hash", combined(repeat.hashes())));
        Sql width = Sql.of(name + "_width");
        Sql first = repeat.first(Sql.of(name + "_first"), width);
        Sql last = repeat.last(Sql.of(name + "_last"), width);
        Sql low = repeat.isCostly()
                ? repeat.low().search().apply(Sql.of(name + "_low"))
                : repeat.low().bucket();
        Sql high = repeat.isCostly()
                ? repeat.high().search().apply(Sql.of(name + "_high"))
                : repeat.high().bucket();
        Searches searches = searches(List.of(low, high), List.of(name + "_first", name + "_last"));
        Sql ends = repeat.isCostly()
                ? Sql.format(
                        "images.*, %s FROM (SELECT %s, %s AS " + name + "_low, %s AS " + name + "_high",
                        searches.items(),
                        carried,
                        repeat.low().image(),
                        repeat.high().image())
                : Sql.format("%s, %s", carried, searches.items());
        Sql searched = repeat.isCostly()
                ? Sql.format("%s" + MATERIALIZE + ") images%s", repeat.where(), searches.join())
                : Sql.format("%s%s", searches.join(), repeat.where());
        // The server's index takes the columns in their order, so the key comes first.
        Sql prefix = Sql.format(
                "(SELECT %s + CAST(" + name + "_step AS SIGNED) - 1"
                        + (repeat.hashes().isEmpty() ? "" : " + " + name + "_hash") + " AS " + name + ", %s"
                        + (repeat.showsEnds() ? ", " + name + "_low, " + name + "_high" : "")
                        + repeat.previousItems(false) + " FROM (SELECT %s FROM ",
                first,
                list,
                ends);
        Sql suffix = Sql.format(
                "%s" + MATERIALIZE
                        + ") ends%s, JSON_TABLE(CONCAT('[0', REPEAT(',0', %s - (%s)), ']'), '$[*]' COLUMNS (" + name
                        + "_step FOR ORDINALITY)) steps%s" + MATERIALIZE + ") AS %s",
                searched,
                widths(repeat.cells(), width),
                last,
                first,
                Sql.of(check.toString()),
                Sql.of(alias.text()));
        return new Repeated(prefix, suffix, Sql.of(alias.text() + "." + name));
    }

    @Override
    public Sql distinct(Sql search, String name, Sql from, Sql where) {
        Searches searches = searches(List.of(search), List.of(name));
        return Sql.format("SELECT DISTINCT %s FROM %s%s%s", searches.items(), from, searches.join(), where);
    }

    @Override
    public Sql divide(Sql dividend, Sql divisor) {
        return Sql.format("%s DIV %s", dividend, divisor);
    }

    @Override
    public Sql rank(Sql number, List<Integer> thresholds) {
        return Sql.format(
                "INTERVAL(%s, " + thresholds.stream().map(String::valueOf).collect(Collectors.joining(", ")) + ")",
                number);
    }

    /** Searches as the items of a select list, and what must be added to its {@code FROM} clause. */
    private record Searches(Sql items, Sql join) {}

    /**
     * MySQL sets a slot aside for each constant of a select list, in every block around it too, and copies them all for each row that is sorted.
     * So the boundaries go into the argument of a table function.
     */
    private Searches searches(List<Sql> values, List<String> names) {
        if (isMariaDb) {
            return new Searches(
                    Sql.join(
                            ", ",
                            IntStream.range(0, names.size())
                                    .mapToObj(i -> Sql.format("%s AS " + names.get(i), values.get(i)))
                                    .toList()),
                    Sql.EMPTY);
        }
        String columns = IntStream.range(0, names.size())
                .mapToObj(i -> names.get(i) + " BIGINT PATH '$[" + i + "]'")
                .collect(Collectors.joining(", "));
        return new Searches(
                Sql.of(String.join(", ", names)),
                Sql.format(
                        ", JSON_TABLE(JSON_ARRAY(%s), '$' COLUMNS (" + columns + ")) braid_searched",
                        Sql.join(", ", values)));
    }

    private static Sql combined(List<Sql> hashes) {
        return Sql.format("CAST((%s) >> 1 AS SIGNED) * 2147483648", Sql.join(" ^ ", hashes));
    }

    private static Sql widths(@Nullable Cells cells, Sql column) {
        if (cells == null) {
            return Sql.EMPTY;
        }
        return cells.usedWidths() == null
                ? Sql.format(", JSON_TABLE('" + cells.widths() + "', '$[*]' COLUMNS (%s INT PATH '$')) widths", column)
                : Sql.format(", (%s) widths", cells.usedWidths());
    }

    private static String constant(double value) {
        String text = Double.toString(value);
        if (value == (int) value || (value == (long) value && Math.abs(value) < 1e15)) {
            return Long.toString((long) value);
        }
        return text.contains("E") ? text : text + "E0";
    }
}
