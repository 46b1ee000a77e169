package io.braid.rewriter.rule.range;

import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.sql.Sql;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The SQL for the keys of a site's two sides: those for which a row is repeated, and the one in which a row of the other side looks. */
record BucketKeys(
        SiteInput repeated,
        SiteInput keyed,
        BucketSyntax.Boundaries boundaries,
        List<Integer> widths,
        BucketSyntax syntax) {
    private static final Sql FIRST_BUCKET = Sql.of("0");

    /** Where either operand of an inequality may be NULL to make it hold, a NULL in the other must not stop the match. */
    BucketSyntax.Edge low() {
        boolean isOpen =
                repeated.interval().low().isOpen() || keyed.interval().high().isOpen();
        return new BucketSyntax.Edge(repeated.low(), boundaries.bucket(isOpen ? FIRST_BUCKET : null));
    }

    BucketSyntax.Edge high() {
        return new BucketSyntax.Edge(repeated.high(), boundaries.bucket(isOpenAbove() ? boundaries.last() : null));
    }

    /** Null against points. With a name for their column, only the widths that the keyed side looks in are used. */
    BucketSyntax.@Nullable Cells cells(@Nullable String widthColumn) {
        return keyed.interval().isPoint()
                ? null
                : new BucketSyntax.Cells(
                        widths,
                        widthColumn == null ? null : syntax.distinct(width(), widthColumn, keyed.from(), keyed.where()),
                        this::firstCell,
                        this::lastCell);
    }

    Sql wanted() {
        if (!keyed.interval().isPoint()) {
            return lastCell(firstBucket(), width());
        }
        // A NULL point matches only a range that is in every bucket, but it must look in one.
        return repeated.interval().low().isOpen() && isOpenAbove()
                ? firstBucket()
                : boundaries.quickSearch().apply(keyed.low());
    }

    private boolean isOpenAbove() {
        return repeated.interval().high().isOpen() || keyed.interval().low().isOpen();
    }

    private Sql firstBucket() {
        return boundaries.bucket(isOpenAbove() ? FIRST_BUCKET : null).apply(keyed.low());
    }

    /** The first width that an interval of the keyed side does not outspan. */
    private Sql width() {
        Sql span = Sql.format("%s - %s", boundaries.bucket(boundaries.last()).apply(keyed.high()), firstBucket());
        List<Integer> outspanned = widths.subList(0, widths.size() - 1).stream()
                .map(width -> width == 1 ? 1 : width + 1)
                .toList();
        String choices = IntStream.range(0, widths.size())
                .mapToObj(i -> "WHEN " + i + " THEN " + widths.get(i))
                .collect(Collectors.joining(" "));
        return Sql.format("CASE %s " + choices + " END", syntax.rank(span, outspanned));
    }

    /** An interval may start a cell before the range that it overlaps, except at the narrowest width and the widest. */
    private Sql firstCell(Sql bucket, Sql width) {
        return Sql.format(
                "%s - CASE WHEN %s IN (1, " + Buckets.WIDEST + ") THEN 0 ELSE 1 END", lastCell(bucket, width), width);
    }

    private Sql lastCell(Sql bucket, Sql width) {
        return syntax.divide(Sql.format("(%s + " + Buckets.ORIGIN + ")", bucket), width);
    }
}
