package io.braid.rewriter.dialect.postgres;

import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.Column;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Identifier;
import java.util.List;

/**
 * Buckets by {@code width_bucket}, over an array that the statement builds once for itself. An array in the text would be
 * copied, as text, to each parallel worker. The table keeps its place, with a lateral series beside it.
 */
final class PostgresBuckets implements BucketSyntax {
    // More would gain nothing, and push the search out of the processor's cache.
    private static final int MOST_BOUNDARIES = 1 << 20;

    @Override
    public KeyType comparedAs(KeyType a, KeyType b) {
        return a == KeyType.ADDRESS && b == KeyType.ADDRESS ? a : BucketSyntax.super.comparedAs(a, b);
    }

    /** {@code width_bucket} is quick on doubles only; on {@code numeric} and {@code inet} it is linear. */
    @Override
    public Sql image(Sql value, KeyType type, KeyType comparedAs) {
        return switch (comparedAs) {
            case TIMESTAMP -> Sql.format("date_part('epoch', (%s)::timestamp)", value);
            case INSTANT -> Sql.format("date_part('epoch', (%s)::timestamptz)", value);
            // Addresses order by family and then by network. IPv4 goes below zero; IPv6 is read as a hexadecimal
            // double.
            case ADDRESS ->
                Sql.format(
                        "CASE family(%s) WHEN 4 THEN (network(%s) - '255.255.255.255'::inet - 1)::float8"
                                + " ELSE ('0x' || encode(substring(inet_send(network(%s)) FROM 5), 'hex'))::float8 END",
                        value, value, value);
            default -> Sql.format("(%s)::float8", value);
        };
    }

    @Override
    public Sql sampled(Sql lowImage, Sql highImage, int stride) {
        return Sql.format(
                "(coalesce(hashfloat8(%s), 0) # (coalesce(hashfloat8(%s), 0) >> 1)) % " + stride + " = 0",
                lowImage,
                highImage);
    }

    @Override
    public boolean writesBoundaries() {
        return false;
    }

    @Override
    public int mostBoundaries(SourceMetadata metadata, Sql statement, int joins) {
        return MOST_BOUNDARIES;
    }

    @Override
    public Boundaries boundaries(String name, Sql lowImage, Sql from, Sql where, int stride, List<Double> sample) {
        Sql query = Sql.format(
                name + "_bounds AS MATERIALIZED (SELECT coalesce(array_agg(bound ORDER BY bound), '{}') AS bounds"
                        + " FROM (SELECT %s AS bound FROM %s%s) ends WHERE "
                        + (stride == 1 ? "bound IS NOT NULL" : "hashfloat8(bound) % " + stride + " = 0") + ")",
                lowImage,
                from,
                where);
        return new Boundaries(
                List.of(query),
                Sql.of("(SELECT cardinality(bounds) FROM " + name + "_bounds)"),
                image -> Sql.format("width_bucket(%s, (SELECT bounds FROM " + name + "_bounds))", image));
    }

    @Override
    public boolean hidesRelation() {
        return false;
    }

    @Override
    public Repeated repeat(Repeat repeat, Identifier alias, List<String> columns, List<Column> checked) {
        return new Repeated(Sql.of("("), Sql.format("%s)", series(repeat)), Sql.of(repeat.name()));
    }

    @Override
    public boolean needsProbe() {
        return true;
    }

    @Override
    public Sql probeIndex(Repeat repeat, Identifier alias, Sql from, Sql where) {
        String name = repeat.name();
        return Sql.format(
                name
                        + "_rows AS MATERIALIZED (SELECT array_agg(tid) AS tids, array_agg(key) AS keys FROM (SELECT %s.ctid AS tid, "
                        + name + " AS key FROM %s%s%s ORDER BY 2) listed)",
                Sql.of(alias.text()),
                from,
                series(repeat),
                where);
    }

    /** The keys are sorted, so two more searches find the slice of one of them. */
    @Override
    public Sql probe(String name, Identifier alias, Sql key) {
        String keys = "(SELECT keys FROM " + name + "_rows)";
        return Sql.format(
                "%s.ctid = ANY (((SELECT tids FROM " + name + "_rows))[width_bucket(%s - 1, " + keys
                        + ") + 1 : width_bucket(%s, " + keys + ")])",
                Sql.of(alias.text()),
                key,
                key);
    }

    /** Otherwise the planner may join a few points to the series alone, and do that again for each range. */
    @Override
    public Sql tied(Sql key, Sql columnOfRow) {
        return Sql.format("(%s + 0 * ((%s) IS NULL)::int)", key, columnOfRow);
    }

    @Override
    public Sql divide(Sql dividend, Sql divisor) {
        return Sql.format("%s / %s", dividend, divisor);
    }

    @Override
    public Sql rank(Sql number, List<Integer> thresholds) {
        return Sql.format("width_bucket(%s, ARRAY" + thresholds + ")", number);
    }

    private static Sql series(Repeat repeat) {
        Sql width = Sql.of(repeat.name() + "_width");
        Sql widths = repeat.widths().isEmpty()
                ? Sql.EMPTY
                : Sql.format(" CROSS JOIN unnest(ARRAY[" + repeat.widthList() + "]) AS %s", width);
        // The planner expects a thousand rows of each series. A test that always holds brings that down to five.
        return Sql.format(
                "%s JOIN LATERAL generate_series(%s, %s) AS " + repeat.name() + " ON " + repeat.name()
                        + " BETWEEN 0 AND " + Integer.MAX_VALUE,
                widths,
                repeat.first(repeat.firstBucket(), width),
                repeat.last(repeat.lastBucket(), width));
    }
}
