package io.braid.rewriter.dialect.mysql;

import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.Column;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Identifier;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Buckets by {@code INTERVAL}, which searches a list of constants. The repeated rows go into a derived table, on whose key
 * the server builds an index by itself.
 */
final class MySqlBuckets implements BucketSyntax {
    private static final int MOST_BOUNDARIES = 100_000;
    private static final int LISTS_PER_JOIN = 5;
    private static final int BYTES_PER_BOUNDARY = 25;
    // A limit keeps a derived table from being merged into the query around it.
    private static final String MATERIALIZE = " LIMIT 18446744073709551615";

    /** As a number a time is its digits, which zero dates have too. A date lacks the last six. */
    @Override
    public Sql image(Sql value, KeyType type, KeyType comparedAs) {
        return Sql.format(type == KeyType.DATE ? "((%s) + 0e0) * 1e6" : "((%s) + 0e0)", value);
    }

    @Override
    public Sql sampled(Sql lowImage, Sql highImage, int stride) {
        return Sql.of("RAND(1) * " + stride + " < 1");
    }

    @Override
    public double relativeCost() {
        return 2.5;
    }

    @Override
    public boolean writesBoundaries() {
        return true;
    }

    @Override
    public int mostBoundaries(SourceMetadata metadata, Sql statement, int joins) throws SQLException, Declined {
        long packet = Long.parseLong(String.valueOf(
                metadata.rows(Sql.of("SELECT @@max_allowed_packet")).get(0).get(0)));
        // Half is left for the parameters' values.
        long room = packet / 2 - statement.text().getBytes(StandardCharsets.UTF_8).length;
        long most = Math.min(MOST_BOUNDARIES, room / ((long) joins * LISTS_PER_JOIN * BYTES_PER_BOUNDARY));
        Declined.unless(most >= 2, "max_allowed_packet leaves no room for the boundaries");
        return (int) most;
    }

    @Override
    public Boundaries boundaries(String name, Sql lowImage, Sql from, Sql where, int stride, List<Double> sample) {
        Sql list = Sql.of(
                sample.isEmpty()
                        ? "0"
                        : sample.stream().map(MySqlBuckets::constant).collect(Collectors.joining(",")));
        // INTERVAL gives -1 for NULL. This turns it into NULL with one search, where NULLIF would make two.
        return new Boundaries(
                List.of(),
                Sql.of(String.valueOf(Math.max(1, sample.size()))),
                image -> Sql.format("IF(%s IS NULL, NULL, INTERVAL(%s, %s))", image, image, list));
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
    public boolean copyMayChange(Column column, boolean isStored) {
        return column.type().isTime() || (column.hasFraction() && !isStored);
    }

    @Override
    public Repeated repeat(Repeat repeat, Identifier alias, List<String> columns, List<Column> checked) {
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
        Sql width = Sql.of(name + "_width");
        Sql first = repeat.first(Sql.of(name + "_first"), width);
        Sql last = repeat.last(Sql.of(name + "_last"), width);
        Sql prefix = Sql.format(
                "(SELECT %s, %s + CAST(" + name + "_step AS SIGNED) - 1 AS " + name + " FROM (SELECT %s%s, %s AS "
                        + name + "_first, %s AS " + name + "_last FROM ",
                list,
                first,
                list,
                Sql.of(originals.toString()),
                repeat.firstBucket(),
                repeat.lastBucket());
        String widths = repeat.widths().isEmpty()
                ? ""
                : ", JSON_TABLE('[" + repeat.widthList() + "]', '$[*]' COLUMNS (" + width + " INT PATH '$')) widths";
        Sql suffix = Sql.format(
                MATERIALIZE + ") ends" + widths
                        + ", JSON_TABLE(CONCAT('[0', REPEAT(',0', %s - (%s)), ']'), '$[*]' COLUMNS (" + name
                        + "_step FOR ORDINALITY)) steps%s" + MATERIALIZE + ") AS %s",
                last,
                first,
                Sql.of(check.toString()),
                Sql.of(alias.text()));
        return new Repeated(prefix, suffix, Sql.of(alias.text() + "." + name));
    }

    @Override
    public boolean needsProbe() {
        return false;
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

    private static String constant(double value) {
        String text = Double.toString(value);
        return value == (int) value || (value == (long) value && Math.abs(value) < 1e15)
                ? Long.toString((long) value)
                : text.contains("E") ? text : text + "E0";
    }
}
