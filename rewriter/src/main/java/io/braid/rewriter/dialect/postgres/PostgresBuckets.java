package io.braid.rewriter.dialect.postgres;

import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Implication.Scale;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Identifier;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * Buckets by {@code width_bucket}, over an array that the statement builds once for itself. An array in the text would be
 * copied, as text, to each parallel worker. The table keeps its place, with a lateral series beside it.
 */
final class PostgresBuckets implements BucketSyntax, BucketSyntax.Probes {
    // More would gain nothing, and push the search out of the processor's cache.
    private static final int MOST_BOUNDARIES = 1 << 20;
    private static final int MOST_TEXTS = 1 << 17;

    @Override
    public Phrasings phrasings() {
        return new PostgresPhrasings();
    }

    @Override
    public Sql sample(Sql query, int stride) {
        return stride == 1
                ? query
                : Sql.format(
                        "SELECT * FROM (SELECT *, row_number() OVER () AS braid_row FROM (%s) whole) numbered WHERE hashint8(braid_row) % "
                                + stride + " = 0",
                        query);
    }

    @Override
    public boolean writesBoundaries() {
        return false;
    }

    @Override
    public IntUnaryOperator mostBoundaries(
            SourceMetadata metadata, Sql statement, int searches, Sql image, Scale scale) {
        return length -> scale.isText() ? MOST_TEXTS : MOST_BOUNDARIES;
    }

    /** {@code width_bucket} is a binary search only in an array of a fixed width. Of the texts, that is {@code name}, which holds 63 bytes. */
    @Override
    public Boundaries boundaries(String name, Scale scale, Sql query, int stride, List<String> sample) {
        Sql collate = Sql.of(scale.isText() ? " COLLATE " + scale.collation() : "");
        Sql with = Sql.format(
                name
                        + "_bounds AS MATERIALIZED (SELECT coalesce(array_agg(bound ORDER BY bound), '{}') AS bounds FROM (SELECT braid_low"
                        + (scale.isText() ? "::name" : "")
                        + "%s AS bound FROM (%s) sampled WHERE braid_low IS NOT NULL) ends)",
                collate,
                sample(query, stride));
        String bounds = "(SELECT bounds FROM " + name + "_bounds)";
        UnaryOperator<Sql> quick = image -> Sql.format(
                "width_bucket(%s" + (scale.isText() ? "::name" : "") + "%s, " + bounds + ")", image, collate);
        return new Boundaries(
                List.of(with),
                Sql.of("(SELECT cardinality(bounds) FROM " + name + "_bounds)"),
                !scale.isText() || scale.equals(PostgresImages.BYTES)
                        ? quick
                        : image -> Sql.format(
                                "CASE WHEN octet_length(%s) < 64 THEN %s ELSE width_bucket(%s%s, (SELECT bounds::text[] FROM "
                                        + name + "_bounds)) END",
                                image,
                                quick.apply(image),
                                image,
                                collate));
    }

    @Override
    public boolean hidesRelation() {
        return false;
    }

    @Override
    public Repeated repeat(Repeat repeat, Identifier alias, List<String> columns, List<DescribedColumn> checked) {
        if (!columns.isEmpty()) {
            String name = repeat.name();
            return new Repeated(
                    Sql.format(
                            "((SELECT %s, %s AS " + name + "_low, %s AS " + name + "_high%s FROM ",
                            Sql.of(String.join(", ", columns)),
                            repeat.low().image(),
                            repeat.high().image(),
                            repeat.previousItems(true)),
                    Sql.format(
                            "%s) %s%s)",
                            repeat.where(),
                            Sql.of(alias.text()),
                            series(
                                    repeat,
                                    repeat.low().search().apply(Sql.of(name + "_low")),
                                    repeat.high().search().apply(Sql.of(name + "_high")))),
                    Sql.of(name));
        }
        return new Repeated(
                Sql.of("("),
                Sql.format(
                        "%s)",
                        series(repeat, repeat.low().bucket(), repeat.high().bucket())),
                Sql.of(repeat.name()));
    }

    @Override
    public Optional<Probes> probes() {
        return Optional.of(this);
    }

    @Override
    public Sql index(Repeat repeat, Identifier alias, Sql from) {
        String name = repeat.name();
        List<Sql> hashes = repeat.hashes();
        return Sql.format(
                name + "_rows AS MATERIALIZED (SELECT array_agg(tid) AS tids, array_agg(key) AS keys FROM (SELECT tid, "
                        + name + (hashes.isEmpty() ? "" : " + hash")
                        + " AS key FROM (SELECT %s.ctid AS tid, %s AS low, %s AS high%s FROM %s%s) ends%s"
                        + (hashes.isEmpty() ? "" : " WHERE hash IS NOT NULL") + " ORDER BY 2) listed)",
                Sql.of(alias.text()),
                repeat.low().image(),
                repeat.high().image(),
                hashes.isEmpty() ? Sql.EMPTY : Sql.format(", %s AS hash", combined(hashes)),
                from,
                repeat.where(),
                series(
                        repeat,
                        repeat.low().search().apply(Sql.of("low")),
                        repeat.high().search().apply(Sql.of("high"))));
    }

    /**
     * The keys are sorted, so two more searches find the slice of one of them. The planner would rather scan a table of a few pages whole than fetch
     * ten of its rows. A function that it thinks costly, and that runs only for a NULL key, changes its mind.
     */
    @Override
    public Sql probe(String name, Identifier alias, Sql key) {
        String keys = "(SELECT keys FROM " + name + "_rows)";
        String costly = "CASE WHEN pg_catalog.to_tsvector('pg_catalog.simple', pg_catalog.cardinality(" + keys
                + ")::text) IS NULL THEN '{}'::tid[] END";
        return Sql.format(
                "%s.ctid = ANY (coalesce(((SELECT tids FROM " + name + "_rows))[width_bucket(%s - 1, " + keys
                        + ") + 1 : width_bucket(%s, " + keys + ")], " + costly + "))",
                Sql.of(alias.text()),
                key,
                key);
    }

    @Override
    public Sql withHashes(Sql bucket, List<Sql> hashes) {
        return hashes.isEmpty() ? bucket : Sql.format("%s + %s", bucket, combined(hashes));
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

    /** A double, which is searched fastest. It holds 21 bits of hash above the 31 of a bucket. */
    private static Sql combined(List<Sql> hashes) {
        return Sql.format("((%s) & 2097151) * 2147483648::float8", Sql.join(" # ", hashes));
    }

    private static Sql series(Repeat repeat, Sql firstBucket, Sql lastBucket) {
        Sql width = Sql.of(repeat.name() + "_width");
        Cells cells = repeat.cells();
        Sql widths = cells == null
                ? Sql.EMPTY
                : Sql.format(
                        " CROSS JOIN unnest(%s) AS %s",
                        cells.usedWidths() == null
                                ? Sql.of("ARRAY" + cells.widths())
                                : Sql.format("ARRAY(%s)", cells.usedWidths()),
                        width);
        // The planner expects a thousand rows of each series. A test that always holds brings that down to five.
        return Sql.format(
                "%s JOIN LATERAL generate_series(%s, %s) AS " + repeat.name() + " ON " + repeat.name()
                        + " BETWEEN 0 AND " + Integer.MAX_VALUE,
                widths,
                repeat.first(firstBucket, width),
                repeat.last(lastBucket, width));
    }
}
